//! The ranking of a library, for a terminal.

use super::*;
use crate::report::numbers::Digits;
use crate::report::unfinished::Stalls;
use crate::study::matrix::result::Matrix;

pub fn render(matrix: &Matrix) -> String {
    const MOST_COLUMNS: usize = 16;
    let [_, columns] = matrix.rows_and_columns();
    let columns = if columns.len() <= MOST_COLUMNS { columns } else { 0..0 };
    let (names, stalls) = (matrix.short_names(LONGEST_NAME), Stalls::of(matrix));
    let mut titles = vec![Cell::default(), left("Unit", BOLD), right("score", DIM), Cell::default()];
    titles.extend(matrix.worth_titles().iter().map(|title| right(title, DIM)));
    titles.push(right(if matrix.ranking.iter().any(|unit| unit.dominated) { "dominated by" } else { "" }, DIM));
    titles.push(right(if stalls.any() { "unfinished" } else { "" }, DIM));
    titles.extend(columns.clone().map(|rank| right(format!("v {}", rank + 1), DIM)));
    let mut rows = vec![titles];
    for (rank, unit) in matrix.ranking.iter().enumerate() {
        if rank > 0 && unit.list != matrix.ranking[rank - 1].list {
            rows.push(vec![Cell::default(), left("Against", BOLD)]);
        }
        let count = if unit.count == 1 { String::new() } else { format!(" ×{}", unit.count) };
        let mut row = vec![
            right((rank + 1).to_string(), DIM),
            left(names.of(&unit.name) + &count, PLAIN),
            right(unit.shown_score(), BOLD),
            left(bar(unit.score, 12), side_style(unit.list)),
        ];
        row.extend(unit.worth(matrix).iter().map(|cell| right(cell, PLAIN)));
        row.push(right(unit.dominated_by.as_deref().map(|name| shortened(name, 20)).unwrap_or_default(), DIM));
        row.push(right(stalls.overall(rank).map_or(String::new(), |share| Digits::ROUGH.percent(share)), PLAIN));
        row.extend(columns.clone().filter(|_| unit.list == 0).map(|other| {
            let mark = if stalls.between(rank, other).is_some() { "*" } else { "" };
            unit.against[other].map_or(right("–", DIM), |score| shaded(&format!("{mark}{:.0}", 100.0 * score), score))
        }));
        rows.push(row);
    }
    let unfinished = matrix.unfinished_note().map(|note| if columns.is_empty() { note } else { format!("* {note}") });
    let notes: String = matrix.notes().iter().chain(&unfinished).map(|note| styled(note, BOLD) + "\n").collect();
    let score = "A score counts a win as 100% and a draw as 50%, over both sides of the table.".to_owned();
    let key: String = [score].into_iter().chain(matrix.key()).map(|line| styled(&line, DIM) + "\n").collect();
    format!("{}\n{}\n{notes}{key}", heading(&matrix.about, &matrix.method()), table(&rows))
}
