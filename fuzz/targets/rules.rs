//! Any text is checked as rules or refused, with an error that can be shown.
#![no_main]

warodds_fuzz::text_target!(test);

fn test(text: &str) {
    if let Err(error) = warodds::starter(warodds_fuzz::save("game.rules", text)) {
        assert!(error.place().is_some(), "{error}");
        error.to_ansi();
    }
}
