//! Results made ready to read: as text for a terminal, and as JSON.

mod json;
mod numbers;
mod terminal;

use crate::scenario::Scenario;

/// The forms that every result can take.
pub trait Report: private::Sealed {
    /// The JSON that the command prints with `--json`.
    fn to_json(&self) -> String;

    /// Text for a terminal, with ANSI styles. `scenario` is the one that the result is about.
    fn to_ansi(&self, scenario: &Scenario) -> String;

    /// What to know before trusting it.
    fn warnings(&self) -> &[String];
}

mod private {
    pub trait Sealed {}
}

macro_rules! reports {
    ($($result:ty => $module:ident),*) => {$(
        impl private::Sealed for $result {}

        impl Report for $result {
            fn to_json(&self) -> String {
                json::to_json(self)
            }

            fn to_ansi(&self, scenario: &Scenario) -> String {
                terminal::$module::render(self, scenario)
            }

            fn warnings(&self) -> &[String] {
                &self.warnings
            }
        }
    )*};
}

reports!(crate::Odds => odds, crate::Replay => replay);
