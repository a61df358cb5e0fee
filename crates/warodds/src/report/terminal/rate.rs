//! A unit's rating, for a terminal.

use super::*;
use crate::study::rate::result::{Performance, Rating};

pub fn render(rating: &Rating) -> String {
    let ([before, after], value) = (rating.verdict(), rating.value());
    let setting = rating.setting().map(|setting| styled(&setting, PLAIN) + "\n").unwrap_or_default();
    let answer = format!("\n{}{}\n{setting}", styled(&(before + &value), BOLD), styled(&after, PLAIN));
    let figures =
        |cells: &[String], style| Vec::from_iter(cells.iter().map(|it| right(shortened(it, LONGEST_NAME), style)));
    let titles = Vec::from_iter([rating.by.as_str()].into_iter().chain(Performance::TITLES).map(String::from));
    let mut nearest = vec![[vec![left("Nearest", BOLD)], figures(&titles, DIM)].concat()];
    for (is_own, row) in rating.neighbours() {
        let style = if is_own { BOLD } else { PLAIN };
        nearest.push([vec![label(&row[0], style)], figures(&row[1..], style)].concat());
    }
    let (titles, trials) = rating.tried();
    let mut tried = vec![Vec::new(), figures(&titles, DIM)];
    tried.extend(trials.iter().map(|row| figures(row, PLAIN)));
    let tried = if trials.is_empty() { String::new() } else { table(&tried) };
    let (heading, key) = (heading(&rating.about, &rating.method()), footnotes(Rating::KEY.map(String::from)));
    format!("{heading}{answer}\n{}{tried}{key}", table(&nearest))
}
