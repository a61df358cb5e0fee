//! Joins each result to its reports.

use super::host;
use crate::odds::figures::Odds;
use crate::replay::examples::{self, Stage};
use crate::replay::falls;
use crate::replay::story::Replay;
use crate::report::{html, json, terminal};
use crate::roll::result::Rolls;
use crate::study::advise::result::Advice;
use crate::study::balance::result::Balance;
use crate::study::compare::result::Comparison;
use crate::study::credit::result::Credit;
use crate::study::expect::result::TestRun;
use crate::study::matrix::result::Matrix;
use crate::study::plan::result::GamePlan;
use crate::study::profile::result::Profile;
use crate::study::rate::result::Rating;
use crate::study::sweep::result::Sweep;
use crate::study::teams::result::Teams;
use crate::study::tune::result::Tuning;

/// The forms that every result can take.
pub trait Report: private::Sealed {
    /// The JSON that the command prints with `--json`.
    fn to_json(&self) -> String;

    /// Text for a terminal, with ANSI styles.
    fn to_ansi(&self) -> String;

    /// The same text with no styles.
    fn to_text(&self) -> String {
        anstream::adapter::strip_str(&self.to_ansi()).to_string()
    }

    /// One page with charts, which needs no other file and no network.
    fn to_html(&self) -> String;

    /// What to know before trusting it.
    fn warnings(&self) -> &[String];
}

mod private {
    pub trait Sealed {}
}

macro_rules! reports {
    ($($result:ty => $text:path, $page:path;)*) => {$(
        impl private::Sealed for $result {}

        impl Report for $result {
            fn to_json(&self) -> String {
                json::to_json(self)
            }

            fn to_ansi(&self) -> String {
                $text(self)
            }

            fn to_html(&self) -> String {
                $page(self).whole()
            }

            fn warnings(&self) -> &[String] {
                &self.warnings
            }
        }
    )*};
}

reports! {
    Odds => terminal::odds::render, odds_page;
    Replay => terminal::replay::render, html::replay::page;
    Sweep => terminal::sweep::render, html::sweep::page;
    Tuning => terminal::tune::render, html::tune::page;
    Advice => terminal::advise::render, html::advise::page;
    Credit => terminal::credit::render, html::credit::page;
    Rating => terminal::rate::render, html::rate::page;
    Matrix => terminal::matrix::render, html::matrix::page;
    Teams => terminal::teams::render, html::teams::page;
    Balance => terminal::balance::render, html::balance::page;
    GamePlan => terminal::plan::render, html::plan::page;
    Comparison => terminal::compare::render, html::compare::page;
    TestRun => terminal::expect::render, html::expect::page;
    Profile => terminal::profile::render, html::profile::page;
    Rolls => terminal::roll::render, html::roll::page;
}

/// The example fights can take a second to find, and so can the heat map, so they are found only for a page.
pub(super) fn odds_page(odds: &Odds) -> html::Page {
    const INSTRUCTIONS: u64 = 200_000_000;
    match Stage::of(odds, host::cores()) {
        Some(stage) => html::odds::page(odds, &examples::of(odds, &stage), falls::count(&stage, INSTRUCTIONS).as_ref()),
        None => html::odds::page(odds, &[], None),
    }
}
