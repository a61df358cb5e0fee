//! Scenarios side by side, for a terminal.

use super::*;
use crate::report::compare::letter;
use crate::study::compare::result::{Comparison, Trend};

pub fn render(comparison: &Comparison) -> String {
    let mut text = format!("{}  {}\n", styled("Comparison", BOLD), styled(&format!("({})", comparison.method()), DIM));
    for (number, scenario) in comparison.scenarios.iter().enumerate() {
        text += &format!(
            "  {}  {}\n",
            styled(&letter(number).to_string(), side_style(number)),
            styled(&scenario.title, PLAIN)
        );
    }
    text.extend(comparison.circumstances().iter().map(|line| styled(line, PLAIN) + "\n"));
    text += "\n";
    text.extend(comparison.verdicts().iter().map(|verdict| styled(verdict, BOLD) + "\n"));
    let mut titles = vec![Cell::default(), right("A", side_style(0))];
    for number in 1..comparison.scenarios.len() {
        let (own, change) = (letter(number).to_string(), format!("{} − A", letter(number)));
        titles.extend([right(own, side_style(number)), right(change, DIM), Cell::default(), Cell::default()]);
    }
    let mut rows = vec![titles];
    for row in comparison.rows() {
        let mut cells = vec![label(&row.figure.name, PLAIN), right(&comparison.value(0, row.figure)[0], PLAIN)];
        for difference in row.differences {
            let Some(difference) = difference else {
                cells.extend([right("–", DIM), Cell::default(), Cell::default(), Cell::default()]);
                continue;
            };
            let ([value, _], [change, margin]) =
                (comparison.value(difference.scenario, &difference.figure), comparison.change(difference));
            let style = if matches!(difference.verdict, Trend::Noise | Trend::Same) { DIM } else { BOLD };
            cells.extend([
                right(value, PLAIN),
                right(change, style),
                left(margin, DIM),
                left(difference.verdict.word(), style),
            ]);
        }
        rows.push(cells);
    }
    format!("{text}\n{}{}", table(&rows), footnotes(comparison.notes()))
}
