//! A profile, for a terminal.

use super::*;
use crate::report::profile::{NOTE, PART_TITLES};
use crate::study::profile::result::Profile;

const MOST_PARTS: usize = 25;

pub fn render(profile: &Profile) -> String {
    let row = |cells: [String; 6], first: Cell, style| {
        let figures = cells[1..5].iter().map(|cell| right(cell, style));
        Vec::from_iter([first].into_iter().chain(figures).chain([left(&cells[5], DIM)]))
    };
    let mut parts = vec![row(PART_TITLES.map(String::from), left(PART_TITLES[0], BOLD), DIM)];
    parts.extend(
        profile.parts.iter().take(MOST_PARTS).map(|part| row(profile.cells(part), label(&part.name, PLAIN), PLAIN)),
    );
    let mut text =
        format!("{}\n{}\n\n{}", heading(&profile.about, &profile.method()), profile.summary(), table(&parts));
    if !profile.traits.is_empty() {
        let mut rows = vec![vec![left("Traits", BOLD)]];
        for own in &profile.traits {
            let bar = left(bar(profile.share(own.work), BAR_WIDTH), side_style(0));
            rows.push(vec![label(&own.name, PLAIN), right(profile.percent(own.work), PLAIN), bar]);
        }
        text += &format!("\n{}", table(&rows));
    }
    let more = profile.parts.len().checked_sub(MOST_PARTS + 1).map(|more| format!("The JSON has {} more.", more + 1));
    text + &footnotes([NOTE.into()].into_iter().chain(more))
}
