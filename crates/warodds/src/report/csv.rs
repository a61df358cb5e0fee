//! Results as tidy CSV: a row for each figure.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::bins;
use crate::common::text::visible;
use crate::odds::figures::{Distribution, Mean, Measure, Method, Odds, Probability};
use crate::roll::result::{Roll, Rolls};
use crate::study::balance::result::{Adjustment, Balance};
use crate::study::base::target::Target;
use crate::study::base::vary::{Settings, to_text};
use crate::study::compare::result::{Comparison, Difference};
use crate::study::credit::result::{Absence, Credit, Work};
use crate::study::expect::result::TestRun;
use crate::study::fights::result::{End, Heading, Row};
use crate::study::matrix::result::{Matrix, Standing};
use crate::study::rate::result::{Performance, Rating};
use crate::study::sweep::result::Sweep;
use crate::study::teams::result::Teams;
use crate::study::tune::result::Tuning;

/// A spreadsheet takes a cell that starts with one of these for a formula, unless an apostrophe comes first.
fn as_text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{}", if is_formula { "'" } else { "" }, visible(text))
}

fn write(rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("the rows are equally long");
    }
    String::from_utf8(writer.into_inner().expect("a vector takes any bytes")).expect("the cells are text")
}

fn method(method: Method, runs: Option<u64>) -> [String; 2] {
    [
        if method == Method::Exact { "exact" } else { "sampled" }.into(),
        runs.map_or(String::new(), |runs| runs.to_string()),
    ]
}

/// A figure of some odds, with the kind and the name that CSV gives it.
struct Figure<'a> {
    kind: &'static str,
    name: String,
    value: Option<Mean>,
    spread: Option<&'a Distribution>,
    runs: Option<u64>,
}

/// In the order of a sweep's rows, and then the conditions, the units, the tables and the verdict.
fn figures(odds: &Odds) -> Vec<Figure<'_>> {
    let plain = |kind, name: &str, value| Figure { kind, name: as_text(name), value, spread: None, runs: odds.runs };
    let chance = |kind, name: &str, chance: Option<Probability>| plain(kind, name, chance.map(Probability::estimate));
    let amount = |kind, name: &str, spread| Figure { spread, ..plain(kind, name, spread.map(Distribution::estimate)) };
    let mut figures: Vec<_> = odds.wins.iter().map(|(side, &wins)| chance("win", side, Some(wins))).collect();
    for (name, measure) in &odds.measures {
        let figure = match measure {
            Some(Measure::Amount(spread)) => amount("measure", name, Some(spread)),
            _ => plain("measure", name, measure.as_ref().map(Measure::estimate)),
        };
        figures.push(Figure { runs: odds.conditions.get(name).map_or(odds.runs, |met| met.runs), ..figure });
    }
    figures.push(chance("draw", "draw", Some(odds.draw)));
    figures.push(amount("rounds", "rounds", odds.rounds.as_ref()));
    figures.push(chance("unfinished", "unfinished", Some(odds.unfinished)));
    figures.extend(odds.conditions.iter().map(|(name, condition)| chance("condition", name, condition.chance)));
    for unit in &odds.units {
        figures.push(chance("survives", &unit.id, unit.survives));
        figures.push(amount("health", &unit.id, unit.health.as_ref()));
        figures.extend(unit.tallies.iter().map(|(tally, &mean)| plain("tally", &format!("{}.{tally}", unit.id), mean)));
    }
    for summon in &odds.summons {
        let name = format!("{}.{}", summon.side, summon.name);
        figures.extend([plain("summoned", &name, summon.summoned), plain("survivors", &name, summon.survivors)]);
        figures.extend(
            summon.tallies.iter().map(|(tally, &mean)| plain("summon_tally", &format!("{name}.{tally}"), mean)),
        );
    }
    for unit in &odds.units {
        let ends = unit.standings.iter();
        figures.extend(ends.map(|(word, &ends)| chance("standing", &format!("{}.{word}", unit.id), ends)));
    }
    let units = odds.units.iter().map(|unit| (unit.id.clone(), &unit.tallies_by_key));
    let summons =
        odds.summons.iter().map(|summon| (format!("{}.{}", summon.side, summon.name), &summon.tallies_by_key));
    for (owner, tallies) in units.chain(summons) {
        for (tally, keys) in tallies {
            figures.extend(
                keys.iter().map(|(key, &mean)| plain("tally_by_key", &format!("{owner}.{tally}[{key}]"), Some(mean))),
            );
        }
    }
    for (table, row) in odds.tables.iter().flat_map(|table| table.rows.iter().map(move |row| (table, row))) {
        for (column, measure) in &row.measures {
            let name = format!("{}[{}].{column}", table.name, row.number);
            figures.push(plain("table", &name, measure.as_ref().map(Measure::estimate)));
        }
    }
    figures.extend(odds.verdict.as_ref().map(|verdict| plain("verdict", &verdict.word, Some(verdict.level))));
    figures
}

fn estimate(figure: Option<Mean>) -> [String; 3] {
    figure.map_or_else(Default::default, |Mean { mean, low, high }| [mean, low, high].map(|number| number.to_string()))
}

/// A far tail would otherwise take hundreds of digits.
fn probability(p: f64) -> String {
    if p > 0.0 && p < 1e-6 { format!("{p:e}") } else { p.to_string() }
}

impl Odds {
    /// A row for each figure, and then for each value of a histogram: `kind, name, value, low, high, method, runs, at,
    /// at_least`. In a histogram, `value` is the probability of `at`.
    pub fn to_csv(&self) -> String {
        let titles = ["kind", "name", "value", "low", "high", "method", "runs", "at", "at_least"].map(String::from);
        let row = |kind: String, figure: &Figure, numbers: [String; 3], at: [String; 2]| {
            [kind, figure.name.clone()]
                .into_iter()
                .chain(numbers)
                .chain(method(self.method, figure.runs))
                .chain(at)
                .collect()
        };
        let (figures, mut rows) = (figures(self), vec![titles.to_vec()]);
        for figure in &figures {
            rows.push(row(figure.kind.into(), figure, estimate(figure.value), Default::default()));
        }
        for figure in &figures {
            let Some(spread) = figure.spread else { continue };
            for (&(at, p), at_least) in spread.histogram.iter().zip(bins::at_least(spread)) {
                let (kind, numbers) =
                    (format!("{}_histogram", figure.kind), [probability(p), String::new(), String::new()]);
                rows.push(row(kind, figure, numbers, [at.to_string(), probability(at_least)]));
            }
        }
        write(rows.into_iter())
    }
}

/// The rows of some fights, after `first` others. The very first come with the titles.
pub(crate) fn fights(heading: &Heading, first: u64, rows: &[Row]) -> String {
    let line = |cells: &mut dyn Iterator<Item = &str>| write([cells.map(as_text).collect()].into_iter());
    let sides = Vec::from_iter(heading.sides.iter().map(|side| line(&mut [side.as_str()].into_iter())));
    let titles = &mut ["run", "winner"].into_iter().chain(heading.titles.iter().map(String::as_str));
    let mut text = if first == 0 { line(titles) } else { String::new() };
    for (run, (end, figures)) in (first + 1..).zip(rows) {
        let winner = match end {
            End::Win(side) => sides[*side].trim_end_matches('\n'),
            End::Draw => "(draw)",
            End::Unfinished => "(unfinished)",
        };
        text += &format!("{run},{winner}{figures}\n");
    }
    text
}

impl Rolls {
    /// A row for each value of a total: `dice, value, p, at_least, mean, sd`. A comparison has one, with `dice` and `p`.
    pub fn to_csv(&self) -> String {
        let mut rows = vec![["dice", "value", "p", "at_least", "mean", "sd"].map(String::from)];
        for roll in &self.rolls {
            let (dice, none) = (as_text(roll.dice()), String::new);
            let Roll::Total { mean, sd, histogram, .. } = roll else {
                rows.push([dice, none(), probability(roll.value()), none(), none(), none()]);
                continue;
            };
            for (&(value, p), at_least) in histogram.iter().zip(bins::at_least(&bins::of_dice(*mean, histogram))) {
                let [p, at_least] = [p, at_least].map(probability);
                rows.push([dice.clone(), value.to_string(), p, at_least, mean.to_string(), sd.to_string()]);
            }
        }
        write(rows.into_iter().map(Vec::from))
    }
}

const FIGURE_TITLES: [&str; 7] = ["kind", "name", "value", "low", "high", "method", "runs"];

fn kind(target: &Target) -> &str {
    match (target.is_side(), target.is_measure()) {
        (true, _) => "win",
        (_, true) => "measure",
        _ => &target.name,
    }
}

/// The cells under [`FIGURE_TITLES`].
fn figure_cells(target: &Target, odds: &Odds) -> Vec<String> {
    let names = [kind(target).into(), as_text(&target.name)];
    [&names[..], &estimate(target.of(odds)), &method(odds.method, odds.runs)].concat()
}

fn value_cells(set: &Settings) -> Vec<String> {
    set.values().map(value_cell).collect()
}

fn value_cell(value: &serde_json::Value) -> String {
    if value.is_number() { value.to_string() } else { as_text(&to_text(value)) }
}

impl Sweep {
    /// A row for each point and figure: the varied values, then `kind, name, value, low, high, method, runs, error`.
    pub fn to_csv(&self) -> String {
        let paths = self.axes.iter().map(|(path, _)| as_text(path));
        let mut rows = vec![paths.chain(FIGURE_TITLES.into_iter().chain(["error"]).map(String::from)).collect()];
        for point in &self.points {
            let (values, error) = (value_cells(&point.set), [point.error.as_deref().map(as_text).unwrap_or_default()]);
            let Some(odds) = &point.odds else {
                rows.push([&values[..], &FIGURE_TITLES.map(|_| String::new()), &error].concat());
                continue;
            };
            rows.extend(self.targets.iter().map(|target| [&values[..], &figure_cells(target, odds), &error].concat()));
        }
        write(rows.into_iter())
    }
}

impl Tuning {
    /// A row for each of the top points and each figure: `rank`, the varied values, what is spent, `reached`, then `kind,
    /// name, value, low, high, method, runs`.
    pub fn to_csv(&self) -> String {
        let titles = ["rank"].into_iter().chain(self.label_titles().map(String::as_str)).chain(["reached"]);
        let mut rows = vec![titles.chain(FIGURE_TITLES).map(as_text).collect()];
        for (rank, best) in (1..).zip(&self.top) {
            let mut start = [vec![format!("{rank}")], value_cells(&best.set)].concat();
            start.extend(best.spent.values().map(f64::to_string).chain([best.reached.to_string()]));
            rows.extend(self.targets.iter().map(|target| [&start[..], &figure_cells(target, &best.odds)].concat()));
        }
        write(rows.into_iter())
    }
}

impl Matrix {
    /// A row for each match: `first, second, first_wins, second_wins, draw, unfinished, method, runs`, and then the first
    /// unit's `count, score, share, dominated_by, cost, spent, fair_cost`.
    pub fn to_csv(&self) -> String {
        let titles = "first second first_wins second_wins draw unfinished method runs \
                      count score share dominated_by cost spent fair_cost";
        let standings: FxHashMap<&str, &Standing> =
            self.ranking.iter().map(|unit| (unit.name.as_str(), unit)).collect();
        let number = |number: Option<f64>| number.map(|number| number.to_string()).unwrap_or_default();
        let rows = self.matches.iter().map(|played| {
            let (unit, mut row) =
                (standings[played.first.as_str()], vec![as_text(&played.first), as_text(&played.second)]);
            row.extend(
                [played.first_wins, played.second_wins, played.draw, played.unfinished]
                    .map(|chance| chance.p.to_string()),
            );
            row.extend(method(played.method, played.runs));
            row.extend([Some(unit.count as f64), Some(unit.score), unit.share].map(number));
            row.push(unit.dominated_by.as_deref().map(as_text).unwrap_or_default());
            row.extend([unit.cost, unit.spent, unit.fair_cost].map(number));
            row
        });
        write([titles.split(' ').map(String::from).collect()].into_iter().chain(rows))
    }
}

impl Balance {
    /// A row for each change: `unit, stat, from, to, share, score_before, score`. A unit with none has one, with no stat.
    pub fn to_csv(&self) -> String {
        let mut rows =
            vec![["unit", "stat", "from", "to", "share", "score_before", "score"].map(String::from).to_vec()];
        for unit in &self.units {
            let changes = self.changes.iter().filter(|change| change.unit == unit.name);
            let cells =
                |it: &Adjustment| [as_text(&it.stat), value_cell(&it.from), value_cell(&it.to), it.share.to_string()];
            let mut changes = Vec::from_iter(changes.map(cells));
            changes.resize(changes.len().max(1), Default::default());
            let (name, scores) = ([as_text(&unit.name)], [unit.before, unit.score].map(|score| score.to_string()));
            rows.extend(changes.iter().map(|change| [&name[..], change, &scores].concat()));
        }
        write(rows.into_iter())
    }
}

impl Teams {
    /// A row for each unit and each pair: `unit, with, effect, low, high, score`. A pair's effect is its synergy.
    pub fn to_csv(&self) -> String {
        let row = |names: [&str; 2], effect: Mean, score: Mean| {
            [&names.map(as_text)[..], &estimate(Some(effect)), &[score.mean.to_string()]].concat()
        };
        let units = self.units.iter().map(|unit| row([&unit.name, ""], unit.effect, unit.score));
        let pairs = self.pairs.iter().map(|pair| row([&pair.units[0], &pair.units[1]], pair.synergy, pair.score));
        let titles = ["unit", "with", "effect", "low", "high", "score"].map(String::from).to_vec();
        write([titles].into_iter().chain(units).chain(pairs))
    }
}

impl Credit {
    /// A row for each figure: `unit, part, round, figure, value, low, high`. The whole side's figures have no unit, and
    /// those of no unit have the side's name.
    pub fn to_csv(&self) -> String {
        let mut rows = vec![["unit", "part", "round", "figure", "value", "low", "high"].map(String::from).to_vec()];
        let mut add = |place: [&str; 3], work: &Work, absence: &Absence, uses: Option<Mean>| {
            let [without, worth] = [absence.without, absence.worth].map(|chance| chance.map(Probability::estimate));
            let others = [("uses", uses), ("without", without), ("worth", worth)];
            for (name, figure) in work.figures().chain(others.into_iter().filter_map(|(name, it)| Some((name, it?)))) {
                rows.push([&place.map(as_text)[..], &[as_text(name)], &estimate(Some(figure))].concat());
            }
        };
        for unit in self.units.iter().chain([&self.rest]) {
            add([&unit.name, "", ""], &unit.work, &unit.absence, None);
            for part in &unit.parts {
                add([&unit.name, &part.name, ""], &part.work, &part.absence, Some(part.uses));
            }
            for (round, work) in self.rounds.iter().zip(&unit.rounds) {
                add([&unit.name, "", &round.round.to_string()], work, &Absence::default(), None);
            }
        }
        for round in &self.rounds {
            add(["", "", &round.round.to_string()], &round.work, &Absence::default(), None);
        }
        write(rows.into_iter())
    }
}

impl Rating {
    /// A row for the unit and then for each known one, nearest first: `unit, value, low, high, score, health_left,
    /// foes_health_left, prowess`. Only the unit's own value has an interval.
    pub fn to_csv(&self) -> String {
        let row = |name: &str, value: [String; 3], it: Performance| {
            let figures = [it.score.mean, it.health_left.mean, it.foes_health_left.mean, it.prowess];
            [&[as_text(name)][..], &value, &figures.map(|figure| figure.to_string())].concat()
        };
        let known = self
            .nearest
            .iter()
            .map(|it| row(&it.name, [it.value.to_string(), String::new(), String::new()], it.showing));
        let titles = ["unit", "value", "low", "high", "score", "health_left", "foes_health_left", "prowess"];
        let own = row(&self.unit, estimate(Some(self.rating)), self.showing);
        write([titles.map(String::from).to_vec(), own].into_iter().chain(known))
    }
}

impl Comparison {
    /// A row for each scenario and shared figure: `scenario, title`, then `kind, name, value, low, high, method, runs`, then
    /// `delta, delta_low, delta_high, verdict`, which the first scenario leaves empty.
    pub fn to_csv(&self) -> String {
        let titles =
            [&["scenario", "title"][..], &FIGURE_TITLES, &["delta", "delta_low", "delta_high", "verdict"]].concat();
        let row = |number: usize, figure: &Target, difference: Option<&Difference>| {
            let (scenario, verdict) = (&self.scenarios[number], difference.map_or("", |it| it.verdict.word()));
            let (start, delta) =
                ([number.to_string(), as_text(&scenario.title)], estimate(difference.map(|it| it.delta.estimate())));
            [&start[..], &figure_cells(figure, &scenario.odds), &delta, &[verdict.into()]].concat()
        };
        let firsts: IndexSet<_> = self.differences.iter().map(|it| row(0, &it.base, None)).collect();
        let others = self.differences.iter().map(|it| row(it.scenario, &it.figure, Some(it)));
        write([titles.into_iter().map(String::from).collect()].into_iter().chain(firsts).chain(others))
    }
}

impl TestRun {
    /// A row for each expectation and each test of the rules, or for a file with an error: `file, name, expected, value, low, high, method, runs,
    /// verdict, error`.
    pub fn to_csv(&self) -> String {
        let titles = ["file", "name", "expected", "value", "low", "high", "method", "runs", "verdict", "error"];
        let mut rows = vec![titles.map(String::from).to_vec()];
        for file in &self.files {
            let (path, how) = ([as_text(&file.path)], file.method.map(|it| method(it, file.runs)).unwrap_or_default());
            for test in &file.expectations {
                let (names, end) =
                    ([as_text(&test.name), as_text(&test.expected)], [test.verdict.word().into(), String::new()]);
                rows.push([&path[..], &names, &estimate(test.value), &how, &end].concat());
            }
            for test in &file.tests {
                let end = [test.verdict().word().into(), as_text(test.failure.as_deref().unwrap_or_default())];
                rows.push([&path[..], &[as_text(&test.name)], &vec![String::new(); 6], &end].concat());
            }
            rows.extend(
                file.error
                    .as_deref()
                    .map(|error| [&path[..], &vec![String::new(); 7], &["error".into(), as_text(error)]].concat()),
            );
        }
        write(rows.into_iter())
    }
}
