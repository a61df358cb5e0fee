//! Any text is read as a sheet of `d20` units or refused, with an error that can be shown.
#![no_main]

warodds_fuzz::text_target!(test);

fn test(text: &str) {
    match warodds::check(warodds_fuzz::save("units.csv", text), Some("d20".as_ref())) {
        Ok(checked) => assert!(!checked.warnings.concat().contains(char::is_control), "{checked:?}"),
        Err(error) => {
            assert!(error.place().is_some(), "{error}");
            error.to_ansi();
        }
    }
}
