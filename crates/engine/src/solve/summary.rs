//! Solves a call once for each set of values that it reads, and then only applies the outcomes.
//!
//! The key holds what the call reads and not whose it is, so an attack by one of ten equal units serves all ten.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::budget::{Abort, cost};
use super::flow::Flow;
use super::graph::{Graph, sink};
use super::machine::{Chooser, Machine, Path};
use super::memo::Summary;
use super::plan::Call;
use super::state::term;
use crate::execute::{Memory, set_active};
use crate::program::cell;
use crate::program::op::{ArrayId, Reg};

/// A call with more states than this is not worth a summary.
const MOST_STATES: usize = 200_000;
/// Nor is one that has cost this much work and is still mostly asked for new values.
const PATIENCE: u64 = 200_000_000;
/// A path that has split at most this many ways, as in picking a target, goes on into the next call without a stop.
const MOST_SPLITS: usize = 4;

/// What a call may change, with the arguments that it has now.
#[derive(Default)]
struct Places {
    cells: SmallVec<[usize; 8]>,
    /// Those that it may make active or not.
    units: SmallVec<[usize; 4]>,
    tallies: SmallVec<[usize; 8]>,
}

impl<'a> Machine<'a, '_> {
    /// Takes the path through the call at `at` by its summary. Says whether it did.
    pub fn call(&mut self, graph: &mut Graph, at: usize, path: Path) -> Result<bool, Abort> {
        let Some(call) = self.plan.calls.get(&at) else { return Ok(false) };
        if self.summaries.by_call.get(&at).is_some_and(|memo| memo.abandoned) {
            return Ok(false);
        }
        if path.splits > MOST_SPLITS {
            return self.arrive(graph, at, path).map(|()| true);
        }
        let Some(summary) = self.summary(at, call)? else { return Ok(false) };
        let mut places = Places::default();
        self.locate(call, &mut places);
        let outcomes = summary.chances.len();
        let goes_on = places.cells.is_empty() && path.split(outcomes, 1.0).splits <= MOST_SPLITS;
        if goes_on || !self.can_link(&places) {
            self.split(at, outcomes, |this, outcome| {
                this.take_outcome(call, &summary, &places, outcome);
                for (&cell, &amount) in places.tallies.iter().zip(&summary.tallies[outcome * places.tallies.len()..]) {
                    this.tally(cell, amount);
                }
                let path = path.split(outcomes, summary.chances[outcome]);
                if goes_on { this.follow(graph, call.end, path) } else { this.arrive(graph, call.end, path) }
            })?;
        } else {
            self.reward_all(graph, &summary, &places, path);
            let (left, tallied) =
                (self.link_known(graph, call, &summary, path, &places), std::mem::take(&mut self.tallied));
            self.split(at, left.len(), |this, place| {
                this.take_outcome(call, &summary, &places, left[place]);
                this.arrive(graph, call.end, path.split(outcomes, summary.chances[left[place]]))
            })?;
            self.tallied = tallied;
        }
        for sink in [sink::LOST, sink::ENDLESS, sink::UNPROVED] {
            graph.lead_to(sink, path.chance * summary.sinks[sink as usize]);
        }
        Ok(true)
    }

    #[inline]
    fn locate(&self, call: &Call, places: &mut Places) {
        call.changed.iter().for_each(|&place| places.cells.push(self.cell_at(place)));
        call.tallies.iter().for_each(|&place| places.tallies.push(self.cell_at(place)));
        call.activated.iter().for_each(|&unit| places.units.push(self.state.get(unit) as usize));
    }

    #[inline]
    fn cell_at(&self, (array, index): (ArrayId, Reg)) -> usize {
        self.program.cell(array, self.state.get(index))
    }

    /// Makes all the changes of one outcome but its tallies.
    #[inline]
    fn take_outcome(&mut self, call: &Call, summary: &Summary, Places { cells, units, .. }: &Places, outcome: usize) {
        let width = cells.len() + units.len() + call.results.len();
        let (values, rest) = summary.words[outcome * width..][..width].split_at(cells.len());
        for (&cell, &value) in cells.iter().zip(values) {
            self.state.cells.write(cell, value);
        }
        for (&unit, &active) in units.iter().zip(rest) {
            set_active(&mut self.state.cells, unit, active);
            self.fallen.extend((active == 0).then_some(unit));
        }
        self.state.restore(&call.results, &rest[units.len()..]);
    }

    /// Whether the outcomes can be linked without going to each. No two words may be for one cell, and a tally must count
    /// the same whichever state it leads to.
    fn can_link(&self, Places { cells, units, tallies }: &Places) -> bool {
        let repeats = |items: &[usize]| (1..items.len()).any(|place| items[..place].contains(&items[place]));
        (self.nesting == 0 && self.finishing.is_empty() || tallies.is_empty() && self.tallied.is_empty())
            && !repeats(cells)
            && !repeats(units)
    }

    /// Counts the tallies of every outcome at once, with those of the path so far.
    fn reward_all(&mut self, graph: &mut Graph, summary: &Summary, places: &Places, path: Path) {
        self.tally_watch.note(0.0, self.tallied.len() + places.tallies.len());
        if matches!(self.chooser, Chooser::Open) {
            return;
        }
        for &(cell, amount) in &self.tallied {
            graph.reward(cell, path.chance * summary.returning * amount);
        }
        for (&cell, &mean) in places.tallies.iter().zip(&summary.mean_tallies) {
            graph.reward(cell as u32, path.chance * mean);
        }
    }

    /// Most outcomes lead to a state that has been met. Its fingerprint follows from what the outcome changes, so its
    /// edge is made without going there. Gives the outcomes that are left, among them those with something to forget.
    fn link_known(
        &mut self,
        graph: &mut Graph,
        call: &Call,
        summary: &Summary,
        path: Path,
        places: &Places,
    ) -> SmallVec<[usize; 8]> {
        // All fingerprints come first, so that the processor can wait for several lookups at once.
        let mut fingerprints = std::mem::take(&mut self.summaries.spare_fingerprints);
        self.write_fingerprints(call, summary, places, &mut fingerprints);
        let mut left = SmallVec::new();
        for (outcome, (&fingerprint, share)) in fingerprints.iter().zip(&summary.chances).enumerate() {
            if graph.reach(fingerprint, Some((path.edges, path.chance * share))).is_none() {
                left.push(outcome);
            }
        }
        self.summaries.spare_fingerprints = fingerprints;
        self.budget.work += cost::EDGE / 2 * summary.chances.len() as u64;
        left
    }

    /// Those of the states that the outcomes lead to. Each is that with a 0 for every word of an outcome, plus its terms.
    fn write_fingerprints(&self, call: &Call, summary: &Summary, places: &Places, to: &mut Vec<u128>) {
        let Places { cells, units, .. } = places;
        let (state, width) = (&self.state, cells.len() + units.len() + call.results.len());
        let (mut blank, mut keys) =
            (state.fingerprint(call.end, &self.plan.live[call.end]), SmallVec::<[u128; 8]>::new());
        let mut add = |key: u128, now: i64| {
            blank = blank.wrapping_sub(term(now.into(), key));
            keys.push(key);
        };
        cells.iter().for_each(|&cell| add(state.key_of_cell(cell), state.cell(cell)));
        for &unit in units {
            let (word, bit) = (cell::ACTIVE + unit / 64, unit % 64);
            add(term((1i64 << bit).into(), state.key_of_cell(word)), state.cell(word) >> bit & 1);
        }
        call.results.iter().for_each(|&reg| add(state.key_of_register(reg), state.get(reg)));
        to.clear();
        let keys = &keys[..];
        to.extend((0..summary.chances.len()).map(|outcome| {
            let words = summary.words[outcome * width..][..width].iter().zip(keys);
            words.fold(blank, |sum, (&word, &key)| sum.wrapping_add(term(word.into(), key)))
        }));
    }

    fn write_key(&self, call: &Call, key: &mut Vec<i64>) {
        let (program, state) = (self.program, &self.state);
        key.clear();
        key.extend(call.values.iter().map(|&reg| state.get(reg)));
        key.push((self.nesting > 0).into());
        key.extend(
            call.lookups
                .iter()
                .map(|&(table, index)| program.data[program.tables[table.index()].start + state.get(index) as usize]),
        );
        // Which of the indexes are equal, and so name the same cells.
        key.extend(
            call.indexes.iter().map(|&reg| {
                call.indexes.iter().take_while(|&&other| state.get(other) != state.get(reg)).count() as i64
            }),
        );
        for group in &call.groups {
            let (roster, active) = (&program.frame.roster, &state.cells.cells()[cell::ACTIVE..]);
            let members = roster.present(group.map_or(roster.everybody(), |group| state.get(group)), active);
            key.extend(members.words().map(|word| members.bits(word) as i64));
        }
        for cell in call.cells.iter().map(|&place| self.cell_at(place)) {
            key.push(state.cell(cell));
            if let Some(roll) = self.unrolled(cell) {
                key.extend([roll.dice as i64, roll.modifier]);
            }
        }
    }

    fn summary(&mut self, at: usize, call: &'a Call) -> Result<Option<Rc<Summary>>, Abort> {
        let mut key = std::mem::take(&mut self.summaries.spare_key);
        self.write_key(call, &mut key);
        self.budget.work += cost::EDGE;
        let memo = self.summaries.by_call.entry(at).or_default();
        if let Some(summary) = memo.known.get(&key[..]) {
            memo.hits += 1;
            self.summaries.spare_key = key;
            return Ok(Some(summary.clone()));
        }
        let (work, mut summary) = (self.budget.work, None);
        let outer = (std::mem::take(&mut self.fallen), std::mem::take(&mut self.tallied));
        self.split(at, 1, |this, _| this.summarise(at, call).map(|solved| summary = solved.map(Rc::new)))?;
        (self.fallen, self.tallied) = outer;
        let memo = self.summaries.by_call.entry(at).or_default();
        memo.work += self.budget.work - work;
        memo.abandoned = summary.is_none() || memo.work > PATIENCE && memo.hits < memo.known.len();
        if let Some(summary) = &summary {
            self.summaries.bytes +=
                8 * (key.len() + summary.chances.len() + summary.words.len() + summary.tallies.len()) as u64 + 320;
            memo.known.insert(key[..].into(), summary.clone());
        }
        Ok(summary)
    }

    /// `None` if the call has too many states.
    fn summarise(&mut self, at: usize, call: &Call) -> Result<Option<Summary>, Abort> {
        let mut places = Places::default();
        self.locate(call, &mut places);
        let Places { cells, units, tallies } = places;
        let before: Vec<i64> = tallies.iter().map(|&cell| self.state.cell(cell)).collect();
        let (mut graph, mut flow) = (Graph::new(self.state.mark(), call.end), Flow::new(true));
        self.budget.work += cost::SUMMARY;
        self.nesting += 1;
        let start = self.node_here(&mut graph, at + 1, None);
        flow.pour(&graph, start, 1.0);
        let settled = flow.settle(self, &mut graph, Some(MOST_STATES))?;
        self.nesting -= 1;
        if !settled {
            return Ok(None);
        }
        let mut summary = Summary { sinks: flow.sinks(), ..Summary::default() };
        let mut numbers: FxHashMap<SmallVec<[i64; 8]>, usize> = FxHashMap::default();
        for terminal in graph.terminals() {
            let chance = flow.visits(terminal);
            if chance == 0.0 {
                continue;
            }
            self.load(&graph, terminal);
            let state = &self.state;
            let active = units.iter().map(|unit| state.cell(cell::ACTIVE + unit / 64) >> (unit % 64) & 1);
            let mut words: SmallVec<[i64; 8]> = cells
                .iter()
                .map(|&cell| state.cell(cell))
                .chain(active)
                .chain(call.results.iter().map(|&reg| state.get(reg)))
                .collect();
            // A cell that two arguments name is counted for the first.
            let gain = |(place, cell): (usize, &usize)| {
                if tallies[..place].contains(cell) { 0 } else { state.cell(*cell).saturating_sub(before[place]) }
            };
            let (width, gains) = (words.len(), tallies.iter().enumerate().map(gain));
            for gain in gains.clone() {
                self.tally_watch.note(gain as f64, 1);
            }
            // Inside another summary, tallies are part of the state, so outcomes that differ in them stay apart.
            words.extend(gains.clone().filter(|_| self.nesting > 0));
            let outcome = *numbers.entry(words.clone()).or_insert_with(|| {
                summary.words.extend(&words[..width]);
                summary.tallies.extend(gains.clone().map(|gain| gain as f64));
                summary.chances.push(0.0);
                summary.chances.len() - 1
            });
            summary.chances[outcome] += chance;
            let share = chance / summary.chances[outcome];
            for (mean, gain) in summary.tallies[outcome * tallies.len()..].iter_mut().zip(gains) {
                *mean += share * (gain as f64 - *mean);
            }
        }
        summary.add_up(tallies.len());
        Ok(Some(summary))
    }
}
