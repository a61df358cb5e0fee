//! The answer of a search, for a terminal.

use super::*;
use crate::report::numbers::method;
use crate::study::tune::goal::Goal;
use crate::study::tune::result::{Best, Tuning};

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
    let flags = match &tuning.best.lineup {
        Some(lineup) => format!("{}\n  {}", styled(lineup, PLAIN), styled(&tuning.flags(), DIM)),
        None => styled(&tuning.flags(), PLAIN),
    };
    let answer = format!("\n{}:\n  {flags}\n{spending}\n", styled(tuning.verdict(), BOLD));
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

/// A lineup is too long for a cell of a table.
fn other_lineup(tuning: &Tuning, best: &Best) -> String {
    let figure = |goal: &Goal| format!("{} {}", goal.name, best.figure(goal).join(" ").trim_end());
    let spent = best.spent.keys().zip(best.labels().skip(1)).map(|(name, spent)| format!("{name} {spent}"));
    let figures = Vec::from_iter(tuning.shortlist_goals().into_iter().map(figure).chain(spent)).join(", ");
    let remark = styled(tuning.remark(best), outcome_style(tuning.remark(best)));
    let lineup = styled(best.lineup.as_deref().unwrap_or_default(), PLAIN);
    let figures = format!("{}  {remark}", styled(&figures, PLAIN));
    format!("\n{} {lineup}\n  {}\n  {}\n", styled("Or:", BOLD), figures.trim_end(), styled(&best.flags(), DIM))
}

fn shortlist(tuning: &Tuning) -> String {
    if tuning.top.len() == 1 {
        return String::new();
    }
    if tuning.best.lineup.is_some() {
        return tuning.top[1..].iter().map(|best| other_lineup(tuning, best)).collect();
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
