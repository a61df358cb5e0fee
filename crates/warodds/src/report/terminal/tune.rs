//! The answer of a search, for a terminal.

use super::*;
use crate::report::numbers::method;
use crate::study::tune::result::Tuning;

pub fn render(tuning: &Tuning) -> String {
    let mut goals = vec![vec![left("Goals", BOLD), right("wanted", DIM), right("found", DIM)]];
    goals.extend(tuning.goals.iter().map(|goal| {
        let ([value, margin], outcome) = (tuning.best.figure(goal), goal.outcome());
        let verdict = left(format!("{outcome}{}", tuning.scope(goal)).trim_start_matches(", "), outcome_style(outcome));
        vec![label(&goal.name, PLAIN), right(goal.aim(), PLAIN), right(value, BOLD), left(margin, DIM), verdict]
    }));
    let these = if tuning.top.len() > 1 { "the first" } else { "these values" };
    let how = match tuning.best.odds.runs {
        None => format!("With {these}, exactly:"),
        Some(_) => format!("With {these}, on fresh runs ({}):", method(&tuning.best.odds)),
    };
    let spending = tuning.spending().map(|spending| styled(&format!("  {spending}"), DIM) + "\n").unwrap_or_default();
    let answer = format!("\n{}:\n  {}\n{spending}\n", styled(tuning.verdict(), BOLD), styled(&tuning.flags(), PLAIN));
    heading(&tuning.about, &tuning.method())
        + &answer
        + &table(&goals)
        + &shortlist(tuning)
        + &format!("\n{}\n", styled(&how, DIM))
        + &odds::verdict(&tuning.best.odds)
        + &odds::summary(&tuning.best.odds)
        + &footnotes(odds::usually(&tuning.best.odds))
}

fn outcome_style(outcome: &str) -> Style {
    match outcome {
        "reached" => AnsiColor::Green.on_default(),
        "missed" | "misses" => AnsiColor::Red.on_default(),
        _ => AnsiColor::Yellow.on_default(),
    }
}

fn shortlist(tuning: &Tuning) -> String {
    if tuning.top.len() == 1 {
        return String::new();
    }
    let (goals, mut titles) = (tuning.shortlist_goals(), vec![left("Best", BOLD)]);
    let is_number: Vec<bool> = tuning.best.set.values().map(|value| value.is_number()).collect();
    let cell = |column: usize, text: &str, style| Cell {
        right_aligned: is_number.get(column).is_none_or(|&is_number| is_number),
        ..left(shortened(text, LONGEST_NAME), style)
    };
    titles.extend(tuning.label_titles().enumerate().map(|(column, title)| cell(column, title, DIM)));
    titles.extend(goals.iter().flat_map(|goal| [right(shortened(&goal.name, LONGEST_NAME), DIM), Cell::default()]));
    let mut rows = vec![titles];
    for (place, best) in (1..).zip(&tuning.top) {
        let mut row = vec![right(place.to_string(), DIM)];
        row.extend(best.labels().enumerate().map(|(column, value)| cell(column, &value, PLAIN)));
        for [value, margin] in goals.iter().map(|goal| best.figure(goal)) {
            row.extend([right(value, BOLD), left(margin, DIM)]);
        }
        row.push(left(tuning.remark(best), outcome_style(tuning.remark(best))));
        rows.push(row);
    }
    format!("\n{}", table(&rows))
}
