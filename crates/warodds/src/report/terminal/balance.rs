//! The changes that balance a library, for a terminal.

use super::*;
use crate::report::numbers::Digits;
use crate::study::balance::result::Balance;

pub fn render(balance: &Balance) -> String {
    let mut rows = vec![vec![left("Unit", BOLD), right("score was", DIM), right("is", DIM), left("changes", DIM)]];
    rows.extend(balance.units.iter().map(|unit| {
        let [before, after] = [unit.before, unit.score].map(|score| Digits::ROUGH.percent(score));
        vec![
            label(&unit.name, PLAIN),
            right(before, PLAIN),
            right(after, BOLD),
            left(balance.changes_of(&unit.name), PLAIN),
        ]
    }));
    let verdict: String = balance.obstacles().iter().map(|line| styled(line, PLAIN) + "\n").collect();
    let mut text = format!(
        "{}\n{}\n{verdict}\n{}",
        heading(&balance.about, &balance.method()),
        styled(&balance.verdict(), BOLD),
        table(&rows)
    );
    let uneven = balance.uneven_matches();
    if !uneven.is_empty() {
        let mut rows = vec![vec![left("Most uneven", BOLD), right("score was", DIM), right("is", DIM)]];
        rows.extend(
            uneven
                .into_iter()
                .map(|[names, before, after]| vec![label(&names, PLAIN), right(before, PLAIN), right(after, BOLD)]),
        );
        text += &format!("\n{}", table(&rows));
    }
    text + &footnotes(["A score counts a win as 100% and a draw as 50%, over both sides of the table.".into()])
}
