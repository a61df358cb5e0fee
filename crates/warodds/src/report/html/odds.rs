//! The page of a fight's odds.

use maud::{Markup, html};

use super::charts::histogram::{Subject, histogram};
use super::charts::scale::{Scale, percent};
use super::charts::{bars, labels};
use super::colours::{no_winner, series};
use super::thinning::{self, thinned};
use super::{LONGEST_NAME, Page, board, named, replay, short, summarised, table_view};
use crate::common::text::counted;
use crate::odds::figures::{Distribution, Measure, Odds, Probability, UnitOdds};
use crate::replay::board::Falls;
use crate::replay::story::Replay;
use crate::report::assumptions::{Chance, roughly};
use crate::report::names::ShortNames;
use crate::report::numbers::{self, Digits};
use crate::report::selection::zero_note;
use crate::report::unfinished;

const MOST_BARS: usize = 120;
const MOST_NAMES: usize = 1000;
const MOST_HISTOGRAMS: usize = 24;
const MOST_NAMES_WITH_HISTOGRAMS: usize = 60;

/// `examples` are fights to show, each with its title.
pub fn page(odds: &Odds, examples: &[(&str, Replay)], falls: Option<&Falls>) -> Page {
    let digits = Digits::of(odds);
    let details = html! {
        @if let Some(shortfall) = odds.shortfall() { p.quiet { (shortfall) } }
        (measures(odds))
        (assumptions(odds))
        @for table in &odds.tables {
            @let titles = table.titles().map(|title| odds.about.label(&title).into());
            section.rows.declared[table.rows.len() > 1] { h2 { (short(&table.name)) } (open_table(titles, table.rows.iter().map(|row| table.cells(row)))) }
        }
        @if let Some(rounds) = &odds.rounds {
            (survival(odds, digits))
            @if let Some(falls) = falls { (board::falls(falls)) }
            (summons(odds))
            (keyed_tallies(odds))
            (health(odds, digits))
            section { h2 { "Length" (odds.scope()) } (spread("Rounds", None, rounds, "neutral", digits, 170)) (usually([rounds].into_iter())) }
        }
        @for (title, fight) in examples {
            section { h2 { (title) } p.quiet { (fight.verdict()) " · " code { (fight.about.command()) } } (replay::player(fight, 2)) }
        }
    };
    super::page(&odds.about, "odds", &numbers::method(odds), &odds.warnings, colours(odds), [verdict(odds), details])
}

pub(super) fn colours(odds: &Odds) -> usize {
    odds.wins.len() + odds.measures.len()
}

fn outcomes(odds: &Odds) -> Vec<(&str, Probability, String)> {
    let wins = odds.wins.iter().enumerate().map(|(side, (name, wins))| (name.as_str(), *wins, series(side)));
    wins.chain(odds.other_outcomes().map(|(name, chance)| (name, chance, no_winner(name == "unfinished")))).collect()
}

/// The likeliest outcome, as a sentence.
pub(crate) fn headline(odds: &Odds) -> Markup {
    let (digits, (name, chance, is_victory)) = (Digits::of(odds), likeliest(odds));
    let (names, is_unfinished) =
        (ShortNames::new(odds.wins.keys().map(String::as_str), LONGEST_NAME), !is_victory && name == "unfinished");
    html! {
        @if is_victory { "Victory goes to " b { (names.of(name)) } " in " } @else if !is_unfinished { "It is a draw in " }
        b #headline { (digits.percent(chance.p)) } " of fights"
        @if is_unfinished { " " (unfinished::fate([odds].into_iter())) }
        @if !digits.exact { span.quiet { " (" (digits.remark(chance.estimate())) " points)" } } "."
        @if let Some(range) = odds.range_of(Chance::Win(name)).filter(|_| is_victory) { " " span #range { "On other assumptions it is " (range) "." } }
    }
}

/// Its name and its chance, and whether it is a side's victory.
fn likeliest(odds: &Odds) -> (&str, Probability, bool) {
    let outcomes = outcomes(odds);
    let place = (0..outcomes.len()).rev().max_by(|&a, &b| outcomes[a].1.p.total_cmp(&outcomes[b].1.p)).unwrap_or(0);
    (outcomes[place].0, outcomes[place].1, place < odds.wins.len())
}

pub(super) fn verdict(odds: &Odds) -> Markup {
    let (digits, outcomes) = (Digits::of(odds), outcomes(odds));
    let leads_unfinished = matches!(likeliest(odds), ("unfinished", _, false));
    let fate = unfinished::fate([odds].into_iter());
    let names = ShortNames::new(odds.wins.keys().map(String::as_str), LONGEST_NAME);
    let starts = outcomes.iter().scan(0.0, |end, (_, chance, _)| Some(std::mem::replace(end, *end + chance.p)));
    let parts: Vec<_> = outcomes.iter().zip(starts).collect();
    html! {
        @if let Some([word, rest]) = odds.verdict_in_words() { p #verdict { "Verdict: " b { (word) } (rest) } }
        p.verdict { (headline(odds)) }
        @if odds.any_unfinished() && !leads_unfinished { p #unfinished { (digits.percent(odds.unfinished.p)) " of fights " (fate) "." } }
        div.whole.chart { svg width="100%" height="40" role="img" aria-label="How the fights end" {
            @for ((name, chance, class), start) in &parts {
                rect class={ "fill part " (class) } x=(percent(*start)) width=(percent(chance.p)) height="40" { title { (name) ": " (digits.percent(chance.p)) } }
            }
            @for ((_, chance, _), start) in parts.iter().take(parts.len() - 1).filter(|_| !digits.exact) {
                line.whisker x1=(percent(start + chance.low)) x2=(percent(start + chance.high)) y1="20" y2="20" {}
            }
            (labels::numbers(&Scale::chances(1.0)))
        } }
        ul.key { @for (name, chance, class) in &outcomes {
            li.outcome { span class={ "swatch " (class) } {} (named(&names.of(name), name)) " " b { (digits.percent(chance.p)) } " " span.quiet { (digits.remark(chance.estimate())) } }
        } }
        (table_view(&["Outcome", "Chance", "Low", "High"], outcomes.iter().map(|(name, chance, _)| chance_cells(name, chance))))
    }
}

fn chance_cells(name: &str, chance: &Probability) -> Vec<String> {
    [name.to_owned()]
        .into_iter()
        .chain([chance.p, chance.low, chance.high].map(|p| format!("{}%", numbers::significant(100.0 * p, 8))))
        .collect()
}

fn chance_row([short, name]: [&str; 2], chance: &Probability, class: &str, digits: Digits) -> Markup {
    let [value, remark] = digits.figure(chance.estimate(), true);
    html! { div.row {
        (named(short, name))
        span.value { b { (value) } " " span.quiet { (remark) } }
        (bars::bar(&Scale::chances(1.0), 0.0, chance.estimate(), class, &format!("{name}: {value} {remark}")))
    } }
}

fn spread(
    name: &str,
    given: Option<String>,
    distribution: &Distribution,
    class: &str,
    digits: Digits,
    height: u32,
) -> Markup {
    let [mean, margin] = digits.figure(distribution.estimate(), false);
    html! { figure {
        figcaption { b { (name) } " " span.quiet { "mean " (mean) " " (margin) " · " (numbers::usual_range(distribution)) } }
        (condition(given))
        (histogram(distribution, Subject { name, counts: "fights" }, class, digits, height))
    } }
}

fn condition(given: Option<String>) -> Markup {
    html! { @if let Some(given) = given { p.quiet.given { (given) } } }
}

fn usually<'a>(shown: impl Iterator<Item = &'a Distribution>) -> Markup {
    html! { @if let Some(meaning) = numbers::explain_usually(shown) { p.quiet { (meaning) } } }
}

pub(super) fn measures(odds: &Odds) -> Markup {
    let (zeros, unmet) = (odds.zero_note(), odds.unmet_measures().collect::<Vec<_>>());
    let (mut chances, mut amounts) = (Vec::new(), Vec::new());
    for (name, measure) in odds.shown_measures() {
        match measure {
            Measure::Chance(chance) => chances.push((name, chance)),
            Measure::Amount(amount) => amounts.push((name, amount)),
        }
    }
    let class = |name: &str| series(odds.wins.len() + odds.measures.get_index_of(name).unwrap_or(0));
    let names = ShortNames::new(odds.measures.keys().map(String::as_str), 2 * LONGEST_NAME);
    html! { @if !chances.is_empty() || !amounts.is_empty() || zeros.is_some() || !unmet.is_empty() { section #measures {
        h2 { "Measures" (odds.scope()) }
        @for (name, chance) in &chances {
            (chance_row([&names.of(name), name], chance, &class(name), odds.digits_of(name)))
            (condition(odds.given(name)))
            (condition(odds.range_of(Chance::Measure(name)).map(|range| format!("{range} on other assumptions"))))
        }
        @if !chances.is_empty() {
            (bars::axis(&Scale::chances(1.0), "Share of fights"))
            (table_view(&["Measure", "Chance", "Low", "High"], chances.iter().map(|(name, chance)| chance_cells(name, chance))))
        }
        div.cards { @for (name, amount) in amounts.iter().take(MOST_HISTOGRAMS) { (spread(&names.of(name), odds.given(name), amount, &class(name), odds.digits_of(name), 120)) } }
        @if amounts.len() > MOST_HISTOGRAMS { (summarised(&format!("{} are only in the JSON.", counted(amounts.len() - MOST_HISTOGRAMS, "more measure")))) }
        @for name in unmet { p { b { (names.of(name)) } " has no value" } (condition(odds.given(name))) }
        @if let Some(note) = zeros { p.quiet { (note) } }
        (usually(amounts.iter().map(|(_, amount)| *amount)))
    } } }
}

fn assumptions(odds: &Odds) -> Markup {
    let chances = odds.headline_chances();
    html! { @if let Some(note) = odds.note_on_assumptions() { section #assumptions {
        h2 { "What this rests on" }
        div.scroll tabindex="0" { table {
            thead { tr { th scope="col" { "Assumption" } @if odds.verdict.is_some() { th scope="col" { "Verdict" } } @for chance in &chances { th scope="col" { (short(chance.name())) } } th scope="col" { "Param" } } }
            tbody {
                tr { td { "As it is" } @if odds.verdict.is_some() { td { b { (odds.word()) } } } @for chance in &chances { td { b { (chance.of(odds).map(|it| roughly(it.p)).unwrap_or_default()) } } } td {} }
                @for other in &odds.assumptions { tr {
                    td { "If " (short(&other.label)) }
                    @if odds.verdict.is_some() { td { (other.odds.word()) } }
                    @for &chance in &chances { td { (other.cell(chance)) } }
                    td { code { (short(&other.setting())) } }
                } }
            }
        } }
        p.quiet { (note) }
    } } }
}

fn roster(odds: &Odds) -> impl Iterator<Item = (&str, &str)> {
    odds.units.iter().map(|unit| (unit.side.as_str(), unit.name.as_str()))
}

fn side_class(odds: &Odds, unit: &UnitOdds) -> String {
    series(odds.wins.get_index_of(&unit.side).unwrap_or(0))
}

fn survival(odds: &Odds, digits: Digits) -> Markup {
    let (names, tallies) = (odds.short_names(LONGEST_NAME), odds.shown_tallies());
    let [charted, listed] = [MOST_BARS, MOST_NAMES].map(|most| thinned(roster(odds), most, MOST_NAMES));
    let standings = odds.shown_standings();
    let mut titles = vec![
        odds.about.heading("unit"),
        "Side".into(),
        "Survives".into(),
        format!("Mean {}", odds.about.label("health")),
    ];
    titles.extend(standings.iter().map(|word| short(word)));
    titles.extend(tallies.iter().map(|tally| tally.replace('_', " ")));
    let rows = listed.iter().map(|&place| &odds.units[place]).filter_map(|unit| {
        let own = [
            names.unit(&unit.id, &unit.name),
            short(&unit.side),
            digits.percent(unit.survives?.p),
            format!("{:.2}", unit.health.as_ref()?.mean),
        ];
        let means = tallies.iter().filter_map(|&tally| unit.tallies[tally]);
        let ends = standings.iter().filter_map(|&word| Some(digits.percent(unit.standings[word]?.p)));
        Some(own.into_iter().chain(ends).chain(means.map(|tally| format!("{:.2}", tally.mean))).collect())
    });
    let heading = standings.first().map_or("Who survives".into(), |word| format!("Who ends {}", short(word)));
    let axis = standings.first().map_or("Chance to survive".into(), |word| format!("Chance to end {}", short(word)));
    html! { section #units {
        h2 { (heading) (odds.scope()) }
        ul.key { @for (number, side) in odds.wins.keys().enumerate() { li { span class={ "swatch " (series(number)) } {} (short(side)) } } }
        @for unit in charted.iter().map(|&place| &odds.units[place]) {
            @if let Some(chance) = unit.standings.values().next().unwrap_or(&unit.survives) {
                (chance_row([&names.unit(&unit.id, &unit.name), &unit.id], chance, &side_class(odds, unit), digits))
                (other_standings(unit, digits))
            }
        }
        (bars::axis(&Scale::chances(1.0), &axis))
        @if let Some(summary) = thinning::summary(roster(odds), &charted) { (summarised(&summary)) }
        (table_view(&titles, rows))
        @if listed.len() < odds.units.len() { (summarised(&format!("the table has {}, and the JSON has all.", counted(listed.len(), "unit")))) }
    } }
}

/// How a unit ends otherwise, if that may be short of death.
fn other_standings(unit: &UnitOdds, digits: Digits) -> Markup {
    let others: Vec<_> =
        unit.standings.iter().skip(1).filter_map(|(word, chance)| Some((word, (*chance)?.p))).collect();
    let parts: Vec<_> = others.iter().map(|(word, p)| format!("{} {}", short(word), digits.percent(*p))).collect();
    condition(others.first().filter(|(_, p)| *p > 0.0).map(|_| parts.join(", ")))
}

fn summons(odds: &Odds) -> Markup {
    let (titles, rows) = odds.summons_table();
    html! { @if !rows.is_empty() { section #summons {
        h2 { "Summons" (odds.scope()) }
        p.quiet { "Means for one fight, for all of a name together." }
        (open_table([odds.about.label("unit").into()].into_iter().chain(titles), rows.into_iter().map(|(_, cells)| cells)))
    } } }
}

fn keyed_tallies(odds: &Odds) -> Markup {
    html! { @for table in odds.keyed_tables() { section.rows {
        @let [tally, titles @ ..] = table.titles;
        h2 { "Tally: " (short(&tally)) (odds.scope()) }
        (open_table([odds.about.label("unit").into()].into_iter().chain(titles), table.rows.into_iter().map(|(_, cells)| cells)))
        @if table.more > 0 { (summarised(&format!("{} smaller rows are only in the JSON.", table.more))) }
    } } }
}

fn open_table(
    titles: impl Iterator<Item = String>,
    rows: impl Iterator<Item = impl IntoIterator<Item = String>>,
) -> Markup {
    html! { div.scroll tabindex="0" { table {
        thead { tr { @for title in titles { th scope="col" { (short(&title)) } } } }
        tbody { @for cells in rows { tr { @for cell in cells { td { (cell) } } } } }
    } } }
}

fn health(odds: &Odds, digits: Digits) -> Markup {
    let names = odds.short_names(LONGEST_NAME);
    let label = |unit: &UnitOdds| names.unit(&unit.id, &unit.name);
    let places = thinned(roster(odds), MOST_HISTOGRAMS, MOST_NAMES_WITH_HISTOGRAMS);
    let shown = places.iter().map(|&place| &odds.units[place]).filter_map(|unit| Some((unit, unit.health.as_ref()?)));
    let (zeros, others): (Vec<_>, Vec<_>) = shown.partition(|(_, health)| health.mean == 0.0);
    html! { section #health {
        h2 { (odds.about.heading("health")) " at the end" (odds.scope()) }
        div.cards { @for (unit, health) in &others { (spread(&format!("{} {}", label(unit), odds.about.label("health")), None, health, &side_class(odds, unit), digits, 100)) } }
        @if let Some(note) = zero_note(zeros.iter().map(|(unit, _)| label(unit)), !digits.exact) { p.quiet { (note) } }
        (usually(others.iter().map(|(_, health)| *health)))
        @if let Some(summary) = thinning::summary(roster(odds), &places) { (summarised(&summary)) }
    } }
}
