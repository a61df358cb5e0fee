//! The odds of a fight, for a terminal.

use anstyle::Style;

use super::histogram::histogram;
use super::*;
use crate::odds::figures::{Distribution, Histogram, Measure, Odds, Probability, Table, UnitOdds};
use crate::report::assumptions::Chance;
use crate::report::numbers::{self, Digits};
use crate::report::tallies::KeyedTable;

/// Beyond this many units, namesakes share a row.
const MOST_LISTED: usize = 24;

pub fn render(odds: &Odds) -> String {
    let digits = Digits::of(odds);
    let mut text = verdict(odds) + &format!("{}\n{}", heading(&odds.about, &numbers::method(odds)), summary(odds));
    if !odds.assumptions.is_empty() {
        text += &format!("\n{}", assumptions(odds));
    }
    for own in &odds.tables {
        text += &format!("\n{}", own_table(own));
    }
    if odds.rounds.is_some() {
        text += &format!("\n{}", table(&units(odds, digits)));
    }
    text += &summons(odds);
    text.extend(odds.keyed_tables().into_iter().map(keyed_tally));
    for figure in &odds.histograms {
        text += &format!("\n{}", spread(odds, figure));
    }
    let margins = (!digits.exact).then(|| "± is a 95% interval, in percentage points for a chance.".into());
    text + &footnotes(
        margins.into_iter().chain(odds.note_on_assumptions()).chain(odds.shortfall()).chain(usually(odds)),
    )
}

/// Its line and a blank one, if it has one.
pub(super) fn verdict(odds: &Odds) -> String {
    let line = |[word, rest]: [String; 2]| format!("Verdict: {}{}\n\n", styled(&word, BOLD), styled(&rest, PLAIN));
    odds.verdict_in_words().map(line).unwrap_or_default()
}

/// Says what "usually" means, if the summary has the word.
pub(super) fn usually(odds: &Odds) -> Option<String> {
    let amounts = odds.shown_measures().filter_map(|(_, measure)| match measure {
        Measure::Amount(amount) => Some(amount),
        Measure::Chance(_) => None,
    });
    numbers::explain_usually(amounts.chain(&odds.rounds)).map(String::from)
}

/// The outcomes, the measures and the length of the fight.
pub(super) fn summary(odds: &Odds) -> String {
    let digits = Digits::of(odds);
    let chance = |figure: Chance, chance: &Probability, style: Style, digits: Digits| {
        vec![
            label(figure.name(), PLAIN),
            right(digits.percent(chance.p), BOLD),
            left(digits.remark(chance.estimate()), DIM),
            left(odds.range_of(figure).unwrap_or_default(), PLAIN),
            left(bar(chance.p, BAR_WIDTH), style),
        ]
    };
    let amount = |name: &str, amount: &Distribution, digits: Digits| {
        let mean = amount.estimate();
        vec![
            label(name, PLAIN),
            right(digits.amount(mean), BOLD),
            left(digits.amount_margin(mean), DIM),
            Cell::default(),
            left(numbers::usual_range(amount), DIM),
        ]
    };
    let mut rows = vec![vec![left("Wins", BOLD)]];
    rows.extend(
        odds.wins
            .iter()
            .enumerate()
            .map(|(side, (name, wins))| chance(Chance::Win(name), wins, side_style(side), digits)),
    );
    rows.extend(
        odds.other_outcomes().map(|(name, other)| chance(Chance::Win(&format!("({name})")), &other, DIM, digits)),
    );
    let Some(rounds) = &odds.rounds else { return table(&rows) };
    let scope = odds.scope();
    if !odds.measures.is_empty() {
        rows.extend([vec![], vec![left(format!("Measures{scope}"), BOLD)]]);
    }
    let given = |name: &str| odds.given(name).map(|given| vec![left(format!("    {given}"), DIM)]);
    for (name, measure) in odds.shown_measures() {
        rows.push(match measure {
            Measure::Chance(holds) => {
                chance(Chance::Measure(name), holds, AnsiColor::Green.on_default(), odds.digits_of(name))
            }
            Measure::Amount(spread) => amount(name, spread, odds.digits_of(name)),
        });
        rows.extend(given(name));
    }
    for name in odds.unmet_measures() {
        rows.push(vec![label(name, PLAIN), right("–", BOLD)]);
        rows.extend(given(name));
    }
    rows.extend(odds.zero_note().map(|note| vec![left(format!("  {note}"), DIM)]));
    rows.extend([vec![], vec![left(format!("Length{scope}"), BOLD)], amount("rounds", rounds, digits)]);
    table(&rows)
}

fn assumptions(odds: &Odds) -> String {
    let chances = odds.headline_chances();
    let titles = chances.iter().map(|chance| right(shortened(chance.name(), LONGEST_NAME / 2), DIM));
    let titles = odds.verdict.iter().map(|_| left("verdict", DIM)).chain(titles);
    let mut rows =
        vec![Vec::from_iter([left("Assumptions", BOLD)].into_iter().chain(titles).chain([left("param", DIM)]))];
    for other in &odds.assumptions {
        let cells = chances.iter().map(|&chance| right(other.cell(chance), PLAIN));
        let cells = odds.verdict.iter().map(|_| left(other.odds.word(), PLAIN)).chain(cells);
        let words = label(&format!("if {}", other.label), PLAIN);
        rows.push([words].into_iter().chain(cells).chain([left(other.setting(), DIM)]).collect());
    }
    table(&rows)
}

fn spread(odds: &Odds, figure: &Histogram) -> String {
    let (title, condition, given, style) = match figure {
        Histogram::Measure(name) => {
            (name.clone(), odds.conditions.get(name), odds.given(name), AnsiColor::Green.on_default())
        }
        Histogram::Rounds => ("Rounds".into(), None, None, AnsiColor::Green.on_default()),
        Histogram::Health(id) => {
            let side =
                odds.units.iter().find(|unit| unit.id == *id).and_then(|unit| odds.wins.get_index_of(&unit.side));
            (format!("{id} health"), None, None, side_style(side.unwrap_or(0)))
        }
    };
    let title = styled(&format!("{}{}", shortened(&title, LONGEST_LABEL), odds.scope()), BOLD);
    let given = given.map(|given| format!("  {}\n", styled(&given, DIM))).unwrap_or_default();
    let Some(distribution) = figure.of(odds) else { return format!("{title}  no fight counts for it\n{given}") };
    let finished = odds.runs.map(|runs| (runs as f64 * (1.0 - odds.unfinished.p)).round() as u64);
    let runs = condition.map_or(finished, |condition| condition.runs);
    let mean = Digits::for_runs(runs).figure(distribution.estimate(), false).join(" ");
    format!("{title}  mean {}\n{given}{}", mean.trim_end(), histogram(distribution, runs, style))
}

fn own_table(own: &Table) -> String {
    let line = |cells: &mut dyn Iterator<Item = String>, style| {
        let cell = |(place, text): (usize, String)| match place.checked_sub(1).map(|column| &own.columns[column]) {
            None => label(&text, style),
            Some(column) if own.rows.iter().any(|row| row.labels.contains_key(column)) => left(text, style),
            Some(_) => right(text, style),
        };
        cells.enumerate().map(cell).collect()
    };
    let mut rows = vec![vec![left(shortened(&own.name, LONGEST_LABEL), BOLD)], line(&mut own.titles(), DIM)];
    rows.extend(own.rows.iter().map(|row| line(&mut own.cells(row), PLAIN)));
    table(&rows)
}

fn units(odds: &Odds, digits: Digits) -> Vec<Vec<Cell>> {
    let (tallies, names) = (odds.shown_tallies(), odds.short_names(LONGEST_NAME));
    let standings = odds.shown_standings();
    let mut titles: Vec<_> = standings.iter().map(|word| shortened(word, LONGEST_NAME)).collect();
    if standings.is_empty() {
        titles.extend(["survives".into(), String::new()]);
    }
    titles.extend(["health".into()].into_iter().chain(tallies.iter().map(|tally| tally.replace('_', " "))));
    let mut rows = Vec::new();
    // The scope takes a line of its own, so as not to widen the first column.
    let mut title = left(format!("Units{}", odds.scope()), BOLD);
    if odds.any_unfinished() {
        rows.push(vec![std::mem::take(&mut title)]);
    }
    rows.push([title].into_iter().chain(titles.iter().map(|title| right(title, DIM))).collect());
    let grouped = odds.units.len() > MOST_LISTED;
    for group in odds.units.chunk_by(|a, b| grouped && (&a.name, &a.side) == (&b.name, &b.side)) {
        let mean = |figure: &dyn Fn(&UnitOdds) -> Option<f64>| {
            group.iter().filter_map(figure).sum::<f64>() / group.len() as f64
        };
        let name = match group {
            [unit] => names.unit(&unit.id, &unit.name),
            _ => format!("{} ×{} (mean)", names.of(&group[0].name), group.len()),
        };
        let remark = group[0].survives.filter(|_| group.len() == 1).map(|survives| digits.remark(survives.estimate()));
        let mut row = vec![label(&name, side_style(odds.wins.get_index_of(&group[0].side).unwrap_or(0)))];
        for &word in &standings {
            row.push(right(digits.percent(mean(&|unit| Some(unit.standings[word]?.p))), PLAIN));
        }
        if standings.is_empty() {
            row.push(right(digits.percent(mean(&|unit| Some(unit.survives?.p))), PLAIN));
            row.push(left(remark.unwrap_or_default(), DIM));
        }
        row.push(right(format!("{:.1}", mean(&|unit| Some(unit.health.as_ref()?.mean))), PLAIN));
        row.extend(
            tallies.iter().map(|&tally| right(format!("{:.2}", mean(&|unit| Some(unit.tallies[tally]?.mean))), PLAIN)),
        );
        rows.push(row);
    }
    rows
}

fn keyed_tally(KeyedTable { titles: [tally, by, mean, share], rows, more }: KeyedTable) -> String {
    let mut lines = vec![vec![left(tally, BOLD), left(by, DIM), right(mean, DIM), right(share, DIM)]];
    for (side, [unit, key, mean, share]) in rows {
        lines.push(vec![label(&unit, side_style(side)), left(key, PLAIN), right(mean, PLAIN), right(share, PLAIN)]);
    }
    lines.extend((more > 0).then(|| vec![left(format!("  … and {more} more, in the JSON"), DIM)]));
    format!("\n{}", table(&lines))
}

fn summons(odds: &Odds) -> String {
    let (titles, summons) = odds.summons_table();
    if summons.is_empty() {
        return String::new();
    }
    let mut rows = vec![Vec::from_iter(
        [left("Summons, per fight", BOLD)].into_iter().chain(titles.into_iter().map(|title| right(title, DIM))),
    )];
    for (side, cells) in summons {
        let name = label(&cells[0], side_style(side));
        rows.push([name].into_iter().chain(cells.into_iter().skip(1).map(|cell| right(cell, PLAIN))).collect());
    }
    format!("\n{}", table(&rows))
}
