//! The page of a profile: a bar for each part that does much of the work.

use maud::{Markup, html};

use super::charts::bars;
use super::charts::scale::Scale;
use super::{Page, named, short, table_view};
use crate::odds::figures::Mean;
use crate::report::profile::{NOTE, PART_TITLES};
use crate::study::profile::result::Profile;

const MOST_BARS: usize = 25;

pub fn page(profile: &Profile) -> Page {
    let answer = html! { p.verdict #headline { (profile.summary()) } p.quiet { (NOTE) } };
    let details = html! {
        section {
            h2 { "Own work" }
            (shares(profile, profile.parts.iter().map(|part| (&part.name, part.own_work))))
            (table_view(&PART_TITLES, profile.parts.iter().map(|part| profile.cells(part).into())))
        }
        @if !profile.traits.is_empty() {
            section { h2 { "Traits" } (shares(profile, profile.traits.iter().map(|own| (&own.name, own.work)))) }
        }
    };
    super::page(&profile.about, "profile", &profile.method(), &profile.warnings, 1, [answer, details])
}

fn shares<'p>(profile: &Profile, works: impl Iterator<Item = (&'p String, f64)>) -> Markup {
    let scale = Scale::chances(1.0);
    html! {
        @for (name, work) in works.take(MOST_BARS) {
            @let (share, text) = (profile.share(work), profile.percent(work));
            div.row.wide {
                (named(&short(name), name)) span.value { (text) }
                (bars::bar(&scale, 0.0, Mean { mean: share, low: share, high: share }, "s0", &text))
            }
        }
        div.wide { (bars::axis(&scale, "Share of a fight's work")) }
    }
}
