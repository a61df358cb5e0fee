//! The best play explained, for a terminal.

use super::*;
use crate::report::plan::OPTION_TITLES;
use crate::study::plan::result::{Decision, GamePlan};

const LONGEST_LINE: usize = 200;

pub fn render(plan: &GamePlan) -> String {
    let mut text = heading(&plan.about, &plan.method()) + "\n";
    for side in &plan.sides {
        text += &(styled(&side.verdict(plan), BOLD) + "\n");
    }
    for finding in plan.findings() {
        text += &format!("  {}\n", styled(&finding, PLAIN));
    }
    for (title, rows) in plan.mixing() {
        text += &format!("\n{}\n", styled(&title, BOLD));
        for [known, advice] in rows {
            text += &format!("  {}: {}\n", styled(&shortened(&known, LONGEST_LINE), PLAIN), styled(&advice, BOLD));
        }
    }
    for decision in &plan.decisions {
        text += &format!("\n{}  {}\n", styled(&decision.title(plan), BOLD), styled(&decision.summary(), PLAIN));
        text += &table(&options(plan, decision));
    }
    if !plan.mistakes.is_empty() {
        text += &format!("\n{}\n", styled("Where the default loses most", BOLD));
    }
    for mistake in &plan.mistakes {
        text += &format!("  {}  {}\n", styled(&mistake.title(plan), BOLD), styled(&mistake.summary(plan), PLAIN));
        text += &format!("    {}\n", styled(&shortened(&mistake.example(), LONGEST_LINE), PLAIN));
        for line in mistake.situation() {
            text += &format!("      {}\n", styled(&shortened(&line, LONGEST_LINE), DIM));
        }
    }
    text + &footnotes(plan.notes())
}

fn options(plan: &GamePlan, decision: &Decision) -> Vec<Vec<Cell>> {
    let row = |cells: &[String], style| {
        let figures = cells[1..cells.len() - 1].iter().map(|cell| right(cell, style));
        [label(&cells[0], style)].into_iter().chain(figures).chain([left(&cells[cells.len() - 1], DIM)]).collect()
    };
    let rows = decision.options.iter().map(|option| row(&option.cells(plan), PLAIN));
    [row(&OPTION_TITLES.map(String::from), DIM)].into_iter().chain(rows).collect()
}
