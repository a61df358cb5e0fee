//! What each unit adds to a team, for a terminal.

use super::*;
use crate::odds::figures::Mean;
use crate::report::numbers::Digits;
use crate::report::rosters::points;
use crate::study::teams::result::Teams;

pub fn render(teams: &Teams) -> String {
    let titles =
        |title: &str, figure: &str| vec![left(title, BOLD), right(figure, DIM), Cell::default(), right("score", DIM)];
    let row = |name: &str, figure: Mean, score: Mean| {
        let [figure, margin] = points(figure);
        let shown = Digits::ROUGH.percent(score.mean);
        vec![
            label(name, PLAIN),
            right(figure, BOLD),
            left(margin, DIM),
            right(shown, PLAIN),
            left(bar(score.mean, 20), side_style(0)),
        ]
    };
    let mut rows = vec![titles("Unit", "effect")];
    rows.extend(teams.units.iter().map(|unit| row(&unit.name, unit.effect, unit.score)));
    let pairs = teams.clear_pairs();
    for (title, pairs) in &pairs {
        rows.extend([vec![], titles(title, "synergy")]);
        rows.extend(pairs.iter().map(|pair| row(&pair.units.join(" and "), pair.synergy, pair.score)));
    }
    let none = if pairs.is_empty() {
        "\nNo pair clearly does better or worse together than its units do apart.\n"
    } else {
        ""
    };
    format!(
        "{}\n{}{none}{}",
        heading(&teams.about, &teams.method()),
        table(&rows),
        footnotes(Teams::KEY.map(String::from))
    )
}
