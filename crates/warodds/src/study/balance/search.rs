//! Looks for the builds. It first makes the units equally strong, then mends the matches that are still uneven, and then takes back what it can.

use indexmap::IndexSet;
use warodds_lang::order::Order;

use super::arena::{Arena, Fighter, Table, mean_of};
use super::dials::{Build, Dial};
use super::result::BalanceGoal;
use crate::common::error::Result;

const LEVELLING_ROUNDS: usize = 14;
const MENDING_ROUNDS: usize = 60;
const RETREATING_ROUNDS: usize = 3;
/// A round of mending tries other builds for this many of the most uneven units.
const MENDED_AT_ONCE: usize = 12;
/// Each build meets this many foes, and this many of the best then meet all.
const SCREENING_FOES: usize = 4;
const FINALISTS: usize = 3;

pub(super) struct Search<'s, 'a> {
    pub arena: &'s mut Arena<'a>,
    pub dials: &'s [Vec<Dial>],
    /// It is narrower than the user's, to allow for luck.
    pub goal: BalanceGoal,
    pub builds: Vec<Build>,
    pub table: Table,
}

/// The builds to try in place of one.
type Moves = fn(&[Dial], &Build) -> Vec<Build>;

/// How uneven the units are, and then how much they are changed. The lower is the better.
type Cost = (f64, f64);

/// Finds how much each dial matters, and which way, from a match of its unit against itself.
pub(super) fn find_slopes(arena: &mut Arena, dials: &mut [Vec<Dial>]) -> Result<()> {
    const NUDGE: f64 = 0.1;
    let mut trials = Vec::new();
    for (unit, own) in dials.iter().enumerate() {
        for (number, dial) in own.iter().enumerate() {
            let nudged = |share: f64| (unit, with(&unchanged(own), number, dial.moved(dial.own, share)));
            trials.push((number, [nudged(NUDGE), nudged(-NUDGE)]));
        }
    }
    arena.fight(dials, trials.iter().map(|(_, pair)| pair.clone()))?;
    for (number, [more, less]) in trials {
        let (dial, score) =
            (&mut dials[more.0][number], arena.score(&more, &less).map_or(0.5, |score| score.mean.clamp(0.01, 0.99)));
        let change = dial.shares[more.1[number]] - dial.shares[less.1[number]];
        dial.slope = if change > 0.0 { libm::log(score / (1.0 - score)) / change } else { 0.0 };
    }
    // A small change may pass no threshold of the rules. The same stat of the other units then says what it does.
    let all = Vec::from_iter(dials.iter().flatten().map(|dial| (dial.stat.clone(), dial.slope)));
    for dial in dials.iter_mut().flatten() {
        let alike = Vec::from_iter(all.iter().filter(|(stat, _)| *stat == dial.stat).map(|&(_, slope)| slope));
        dial.slope = (dial.slope + alike.iter().sum::<f64>() / alike.len() as f64) / 2.0;
    }
    Ok(())
}

pub(super) fn unchanged(dials: &[Dial]) -> Build {
    dials.iter().map(|dial| dial.own).collect()
}

fn with(build: &Build, dial: usize, place: usize) -> Build {
    let mut build = build.clone();
    build[dial] = place;
    build
}

/// Every dial goes the same part of the way to its weak end at -1, or its strong end at 1. A fine dial makes up for the rounding of a coarse one.
fn of_strength(dials: &[Dial], strength: f64) -> Build {
    let (mut order, mut build, mut owed) = (Vec::from_iter(0..dials.len()), unchanged(dials), 0.0);
    order.order_by(|&a, &b| dials[b].coarseness().total_cmp(&dials[a].coarseness()));
    for number in order.into_iter().filter(|&number| dials[number].slope != 0.0) {
        let dial = &dials[number];
        let end = if dial.slope * strength > 0.0 { dial.shares[dial.shares.len() - 1] } else { dial.shares[0] };
        let wanted = strength.abs() * end + owed / dial.slope;
        build[number] = dial.nearest(wanted);
        owed = dial.slope * (wanted - dial.shares[build[number]]);
    }
    build
}

/// Each dial a little and further, and each traded for another so that the unit stays about as strong.
fn neighbours(dials: &[Dial], build: &Build) -> Vec<Build> {
    let mut found = Vec::new();
    for (number, dial) in dials.iter().enumerate() {
        found.extend([-0.06, -0.01, 0.01, 0.06].map(|share| with(build, number, dial.moved(build[number], share))));
        for (other, finer) in
            dials.iter().enumerate().filter(|(_, other)| other.slope != 0.0 && other.coarseness() < dial.coarseness())
        {
            for place in [-0.2, -0.05, 0.05, 0.2].map(|share| dial.moved(build[number], share)) {
                let gain = dial.slope * (dial.shares[place] - dial.shares[build[number]]);
                let paid = |part: f64| finer.nearest(finer.shares[build[other]] - part * gain / finer.slope);
                found.extend([0.7, 1.0, 1.4].map(|part| with(&with(build, number, place), other, paid(part))));
            }
        }
    }
    found
}

/// The unit as it was, and each dial some of the way back.
fn retreats(dials: &[Dial], build: &Build) -> Vec<Build> {
    let changed = dials.iter().enumerate().filter(|&(number, dial)| build[number] != dial.own);
    let back =
        changed.map(|(number, dial)| with(build, number, dial.moved(build[number], -dial.shares[build[number]] / 4.0)));
    back.chain([unchanged(dials)]).collect()
}

impl Search<'_, '_> {
    pub fn is_even(&self) -> bool {
        self.unevenness(&self.table) == 0.0
    }

    fn excess_of(&self, row: &[f64]) -> f64 {
        let squared = |score: f64| self.goal.excess(score) * self.goal.excess(score);
        if self.goal.is_of_matchups { row.iter().map(|&score| squared(score)).sum() } else { squared(mean_of(row)) }
    }

    fn unevenness(&self, table: &Table) -> f64 {
        table.iter().map(|row| self.excess_of(row)).sum()
    }

    fn cost(&self, table: &Table, builds: &[Build]) -> Cost {
        let shares = self
            .dials
            .iter()
            .zip(builds)
            .flat_map(|(dials, build)| dials.iter().zip(build).map(|(dial, &place)| dial.shares[place]));
        (self.unevenness(table), shares.map(|share| share * share).sum())
    }

    /// Takes `builds` if they are better. Gives their table, unless the rules fail with them.
    fn offer(&mut self, builds: &[Build]) -> Result<Option<Table>> {
        let Ok(table) = self.arena.table(self.dials, builds)? else { return Ok(None) };
        if self.cost(&table, builds) < self.cost(&self.table, &self.builds) {
            (self.builds, self.table) = (builds.to_vec(), table.clone());
        }
        Ok(Some(table))
    }

    /// Each unit's strength moves towards an even score, by a step that is halved whenever it has gone too far.
    pub fn level(&mut self) -> Result<()> {
        let (mut strengths, mut steps, mut table) =
            (vec![0.0; self.builds.len()], vec![0.0; self.builds.len()], self.table.clone());
        for _ in 0..LEVELLING_ROUNDS {
            if self.is_even() {
                break;
            }
            for ((strength, step), row) in strengths.iter_mut().zip(&mut steps).zip(&table) {
                let lack = 0.5 - mean_of(row);
                let most = if *step == 0.0 {
                    0.4
                } else if *step * lack > 0.0 {
                    1.2 * f64::abs(*step)
                } else {
                    f64::abs(*step) / 2.0
                };
                *step = most.min(2.0 * lack.abs()).copysign(lack);
                *strength = f64::clamp(*strength + *step, -1.0, 1.0);
            }
            // Only the differences matter, so they are kept around no change as far as the ranges allow.
            let (least, most) =
                strengths.iter().fold((0.0, 0.0), |(least, most): (f64, f64), &it| (least.min(it), most.max(it)));
            let drift = (strengths.iter().sum::<f64>() / strengths.len() as f64).clamp(most - 1.0, least + 1.0);
            strengths.iter_mut().for_each(|strength| *strength = (*strength - drift).clamp(-1.0, 1.0));
            let builds = Vec::from_iter(
                self.dials.iter().zip(&strengths).map(|(dials, &strength)| of_strength(dials, strength)),
            );
            let Some(next) = self.offer(&builds)? else { break };
            table = next;
        }
        Ok(())
    }

    pub fn mend(&mut self) -> Result<()> {
        for _ in 0..MENDING_ROUNDS {
            let mut units =
                Vec::from_iter((0..self.builds.len()).filter(|&unit| self.excess_of(&self.table[unit]) > 0.0));
            units.order_by(|&a, &b| self.excess_of(&self.table[b]).total_cmp(&self.excess_of(&self.table[a])));
            let before = self.unevenness(&self.table);
            for some in units.chunks(MENDED_AT_ONCE).take(2) {
                if self.improve(some, neighbours)? {
                    break;
                }
            }
            if self.unevenness(&self.table) >= 0.99 * before {
                break;
            }
        }
        Ok(())
    }

    pub fn retreat(&mut self) -> Result<()> {
        let units = Vec::from_iter(0..self.builds.len());
        for _ in 0..RETREATING_ROUNDS {
            if !self.improve(&units, retreats)? {
                break;
            }
        }
        Ok(())
    }

    /// The few other builds of each of `units` that do best against some of the field: its hardest and easiest foes, and some between.
    fn screened(&mut self, units: &[usize], others: Moves) -> Result<Vec<Fighter>> {
        let mut trials = Vec::new();
        for &unit in units {
            let mut field = Vec::from_iter((0..self.builds.len()).filter(|&other| other != unit));
            field.order_by(|&a, &b| self.table[unit][a].total_cmp(&self.table[unit][b]));
            let foes = IndexSet::<usize>::from_iter(
                (0..SCREENING_FOES).map(|step| field[step * (field.len() - 1) / (SCREENING_FOES - 1)]),
            );
            let builds = IndexSet::<Build>::from_iter(others(&self.dials[unit], &self.builds[unit]));
            let builds = Vec::from_iter(
                builds.into_iter().filter(|build| *build != self.builds[unit]).map(|build| (unit, build)),
            );
            trials.push((builds, Vec::from_iter(foes.into_iter().map(|foe| (foe, self.builds[foe].clone())))));
        }
        let many = || trials.iter().filter(|(builds, _)| builds.len() > FINALISTS);
        let pairs = many()
            .flat_map(|(builds, foes)| builds.iter().flat_map(|new| foes.iter().map(|foe| [new.clone(), foe.clone()])));
        self.arena.fight(self.dials, pairs)?;
        for (builds, foes) in trials.iter_mut().filter(|(builds, _)| builds.len() > FINALISTS) {
            let miss = |new: &Fighter| {
                let leads = foes.iter().map(|foe| self.arena.score(new, foe).map_or(1.0, |score| score.mean - 0.5));
                if self.goal.is_of_matchups {
                    leads.map(|lead| lead * lead * lead * lead).sum()
                } else {
                    leads.sum::<f64>().abs()
                }
            };
            builds.order_by(|a, b| miss(a).total_cmp(&miss(b)));
            builds.truncate(FINALISTS);
        }
        Ok(trials.into_iter().flat_map(|(builds, _)| builds).collect())
    }

    /// Finds the best other build of each of `units`, with the rest as they are, and takes those that help together. Says whether any did.
    fn improve(&mut self, units: &[usize], others: Moves) -> Result<bool> {
        let (old, before) = (self.builds.clone(), self.cost(&self.table, &self.builds));
        let field = |unit: usize| old.iter().cloned().enumerate().filter(move |&(other, _)| other != unit);
        let tried = self.screened(units, others)?;
        self.arena.fight(self.dials, tried.iter().flat_map(|new| field(new.0).map(|other| [new.clone(), other])))?;
        let mut better = Vec::from_iter(tried.iter().filter_map(|new| {
            let (mut table, mut builds) = (self.table.clone(), old.clone());
            for other in field(new.0) {
                let score = self.arena.score(new, &other).ok()?.mean;
                (table[new.0][other.0], table[other.0][new.0]) = (score, 1.0 - score);
            }
            builds[new.0] = new.1.clone();
            Some((self.cost(&table, &builds), new)).filter(|(cost, _)| *cost < before)
        }));
        better.order_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut seen = rustc_hash::FxHashSet::default();
        better.retain(|(_, new)| seen.insert(new.0));
        // Only the matches among the new builds are still unknown. With those, each can be taken or left in turn.
        let pairs = better
            .iter()
            .enumerate()
            .flat_map(|(place, (_, a))| better[..place].iter().map(|(_, b)| [(*a).clone(), (*b).clone()]));
        self.arena.fight(self.dials, pairs)?;
        for (_, (unit, build)) in &better {
            let mut builds = self.builds.clone();
            builds[*unit] = build.clone();
            self.offer(&builds)?;
        }
        Ok(!better.is_empty())
    }
}
