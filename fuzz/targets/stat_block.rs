//! Any text is read as stat blocks or refused. What is read is a library that the `d20` rules can be held against.
#![no_main]

warodds_fuzz::text_target!(test);

fn test(text: &str) {
    match warodds::import_monsters(warodds_fuzz::save("monsters.md", text)) {
        Ok(library) => {
            assert!(!library.contains(|c: char| c.is_control() && c != '\n'), "{library:?}");
            if let Err(error) = warodds::check(warodds_fuzz::save("monsters.toml", &library), None) {
                assert!(!error.message().contains("not valid TOML"), "{error}");
            }
        }
        Err(error) => {
            assert!(error.place().is_some(), "{error}");
            error.to_ansi();
        }
    }
}
