//! Who and what does a side's work, for a terminal.

use super::*;
use crate::report::credit::Sheet;
use crate::study::credit::result::Credit;

pub fn render(credit: &Credit) -> String {
    let mut text = format!("{}\n{}\n", heading(&credit.about, &credit.method()), styled(&credit.verdict(), BOLD));
    for sheets in [vec![credit.by_unit()], credit.by_part(), vec![credit.by_round()]] {
        let sheets = sheets.iter().filter(|sheet| !sheet.rows.is_empty());
        text += &table(&Vec::from_iter(sheets.flat_map(rows)));
    }
    text + &footnotes(Credit::KEY.map(String::from))
}

/// After a blank line. A column with no title has margins.
fn rows(Sheet { titles, rows }: &Sheet) -> Vec<Vec<Cell>> {
    let figures = |cells: &[String], style| {
        let cells = cells.iter().zip(titles).skip(1);
        Vec::from_iter(cells.map(|(cell, title)| match title.as_str() {
            "" => left(cell, DIM),
            _ => right(shortened(cell, LONGEST_NAME / 2), style),
        }))
    };
    let head = [vec![left(shortened(&titles[0], LONGEST_NAME), BOLD)], figures(titles, DIM)].concat();
    let body = rows.iter().map(|row| [vec![label(&row[0], PLAIN)], figures(row, PLAIN)].concat());
    [Vec::new(), head].into_iter().chain(body).collect()
}
