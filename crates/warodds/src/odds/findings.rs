//! Turns what either engine found into odds.

use indexmap::IndexMap;
use warodds_engine::sample::Figures;
use warodds_engine::{KeyedTally, Program};

use super::figures::{
    Condition, Distribution, FightVerdict, Mean, Measure, Method, Odds, Probability, SummonOdds, Table, TableRow,
    TalliesByKey, UnitOdds,
};
use crate::run::about::About;
use crate::run::plan::Plan;
use crate::run::result::Play;
use crate::scenario::fight::Matchup;
use crate::scenario::tables::Outline;

/// What an engine found. All from `holds` on is about the fights that finish, and is asked only if some do. A figure
/// with a condition is about those that meet it, likewise.
pub(super) trait Findings {
    /// A side's win, or past the last side a draw.
    fn outcome(&self, outcome: usize) -> Probability;
    fn unfinished(&self) -> Probability;
    fn cut_off(&self) -> Probability;
    fn any_finish(&self) -> bool;
    /// The sampled fights that count for a figure.
    fn runs(&self, figure: usize) -> Option<u64>;
    fn holds(&self, figure: usize) -> Probability;
    fn survives(&self, unit: usize) -> Probability;
    /// The chances that a unit ends alive, out with no health, and dead.
    fn standings(&self, unit: usize) -> [Probability; 3];
    fn mean(&self, figure: usize) -> Mean;
    fn distribution(&self, figure: usize) -> Distribution;
}

/// Sampled findings come with their seed.
pub(super) fn assemble(
    fight: &Matchup,
    program: &Program,
    findings: &impl Findings,
    seed: Option<u64>,
    play: Option<Play>,
    plan: &Plan,
) -> Odds {
    let (scenario, figures, finishes) = (fight.scenario, Figures::of(program), findings.any_finish());
    let conditions = conditions(fight, program, findings);
    let measure = |measure: usize| {
        if !finishes
            || program.frame.condition_of(figures.measure(measure)).is_some_and(|met| findings.holds(met).p == 0.0)
        {
            return None;
        }
        if fight.yes_no[measure] {
            return Some(Measure::Chance(findings.holds(figures.measure(measure))));
        }
        let (mut amount, scale) =
            (findings.distribution(figures.measure(measure)), program.frame.scale_of(figures.measure(measure)).one());
        let values = amount.histogram.iter_mut().map(|(value, _)| value);
        for value in values.chain([&mut amount.mean, &mut amount.low, &mut amount.high]) {
            *value /= scale;
        }
        Some(Measure::Amount(amount))
    };
    let rows = program.rows();
    let starters = fight.starters().filter(|_| scenario.has_details);
    let units = starters.map(|(unit, label)| (rows[unit], label)).map(|(unit, label)| UnitOdds {
        id: label.id.to_string(),
        name: label.name.clone(),
        side: scenario.sides[label.side].name.clone(),
        survives: finishes.then(|| findings.survives(unit)),
        standings: (0..)
            .zip(scenario.rules.standings.iter().flatten())
            .map(|(standing, word)| (word.clone(), finishes.then(|| findings.standings(unit)[standing])))
            .collect(),
        health: finishes.then(|| findings.distribution(figures.health(unit))),
        tallies: (0..)
            .zip(scenario.tallies())
            .map(|(tally, name)| (name.into(), finishes.then(|| findings.mean(figures.tally(tally, unit)))))
            .collect(),
        tallies_by_key: by_key(program, &|tally| finishes.then(|| findings.mean(figures.tally(tally, unit)))),
    });
    let signs = (scenario.measures.len()..).map(|sign| Some((measure(sign)?.estimate(), fight.yes_no[sign])));
    let verdict = scenario.rules.verdict.as_ref().filter(|_| fight.is_judged);
    let warnings = if scenario.has_details { scenario.plain_warnings() } else { Vec::new() };
    Odds {
        verdict: verdict.and_then(|verdict| FightVerdict::new(verdict, signs)),
        method: if seed.is_some() { Method::Sampled } else { Method::Exact },
        runs: None,
        seed,
        wins: scenario
            .sides
            .iter()
            .enumerate()
            .map(|(number, side)| (side.name.clone(), findings.outcome(number)))
            .collect(),
        draw: findings.outcome(scenario.sides.len()),
        unfinished: findings.unfinished(),
        cut_off: findings.cut_off(),
        measures: scenario
            .measures
            .iter()
            .enumerate()
            .map(|(number, (name, _))| (name.clone(), measure(number)))
            .collect(),
        conditions,
        tables: fight.tables.iter().filter_map(|outline| table(outline, &measure)).collect(),
        units: units.collect(),
        summons: if scenario.has_details { summons(fight, program, findings) } else { Vec::new() },
        rounds: (finishes && scenario.has_details).then(|| findings.distribution(Figures::ROUNDS)),
        assumptions: Vec::new(),
        partial: false,
        warnings: warnings.into_iter().chain(play.iter().flat_map(Play::warnings)).collect(),
        about: About::of_odds(scenario, seed, play.clone(), plan).into(),
        play,
        histograms: Vec::new(),
        runs_wanted: None,
    }
}

fn by_key(program: &Program, mean: &dyn Fn(usize) -> Option<Mean>) -> TalliesByKey {
    let of_tally = |tally: &KeyedTally| {
        let means = (tally.first..).zip(&tally.keys).filter_map(|(number, key)| Some((key.to_string(), mean(number)?)));
        (tally.name.clone(), means.filter(|(_, mean)| mean.mean != 0.0).collect())
    };
    program.frame.keyed_tallies.iter().map(of_tally).collect()
}

fn table(Outline { table, cells }: &Outline, measure: &dyn Fn(usize) -> Option<Measure>) -> Option<Table> {
    let mut rows = Vec::new();
    for cells in cells.chunk_by(|(a, _), (b, _)| a.row == b.row) {
        let mut row = TableRow { number: cells[0].0.row, labels: IndexMap::new(), measures: IndexMap::new() };
        for (cell, place) in cells {
            let column = table.columns[cell.column].0.clone();
            match place {
                Some(place) => row.measures.extend([(column, measure(*place))]),
                None => row.labels.extend([(column, cell.label.clone())]),
            }
        }
        rows.push(row);
    }
    let used = (0..table.columns.len()).filter(|&column| cells.iter().any(|(cell, _)| cell.column == column));
    let columns = used.map(|column| table.columns[column].0.clone()).collect();
    (!rows.is_empty()).then(|| Table { name: table.name.clone(), row_name: table.row_name.clone(), columns, rows })
}

/// The engines count each unit that is kept for a template on its own. The sum of their intervals errs on the wide side.
fn summons(fight: &Matchup, program: &Program, findings: &impl Findings) -> Vec<SummonOdds> {
    let figures = Figures::of(program);
    let reserves: Vec<_> =
        program.rows().into_iter().zip(&fight.units).filter(|(_, label)| label.template.is_some()).collect();
    let summons = reserves.chunk_by(|(_, a), (_, b)| (a.side, a.template) == (b.side, b.template)).map(|units| {
        let total = |figure: &dyn Fn(usize) -> Mean| {
            let add = |a: Mean, b: Mean| Mean { mean: a.mean + b.mean, low: a.low + b.low, high: a.high + b.high };
            units.iter().filter(|_| findings.any_finish()).map(|&(unit, _)| figure(unit)).reduce(add)
        };
        let tally = |tally| total(&|unit| findings.mean(figures.tally(tally, unit)));
        SummonOdds {
            name: units[0].1.name.clone(),
            side: fight.scenario.sides[units[0].1.side].name.clone(),
            summoned: tally(fight.scenario.tallies().count()),
            survivors: total(&|unit| findings.survives(unit).estimate()),
            tallies: fight.scenario.tallies().enumerate().map(|(number, name)| (name.into(), tally(number))).collect(),
            tallies_by_key: by_key(program, &tally),
        }
    });
    summons.collect()
}

fn conditions(fight: &Matchup, program: &Program, findings: &impl Findings) -> IndexMap<String, Condition> {
    let mut conditions = IndexMap::new();
    for (measure, (name, _)) in fight.scenario.measures.iter().enumerate() {
        let figure = Figures::of(program).measure(measure);
        if let Some((given, condition)) = fight.conditions[measure].clone().zip(program.frame.condition_of(figure)) {
            let chance = findings.any_finish().then(|| findings.holds(condition));
            conditions.insert(name.clone(), Condition { given, chance, runs: findings.runs(figure) });
        }
    }
    conditions
}
