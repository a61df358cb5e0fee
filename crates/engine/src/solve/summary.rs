//! Solves a call once for each set of values that it reads, and then only applies the outcomes.
//!
//! The key holds what the call reads and not whose it is, so an attack by one of ten equal units serves all ten.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::budget::{Abort, cost};
use super::flow::Flow;
use super::graph::{Graph, sink};
use super::machine::{Machine, Path};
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
        let cells = self.cells_of(&call.changed);
        let (tallies, units) = (
            self.cells_of(&call.tallies),
            call.activated.iter().map(|&unit| self.state.get(unit) as usize).collect::<SmallVec<[_; 4]>>(),
        );
        let width = cells.len() + units.len() + call.results.len();
        let goes_on = cells.is_empty() && path.split(summary.chances.len(), 1.0).splits <= MOST_SPLITS;
        let apply = |this: &mut Self, graph: &mut Graph, outcome: usize| {
            let (values, rest) = summary.words[outcome * width..][..width].split_at(cells.len());
            for (&cell, &value) in cells.iter().zip(values) {
                this.state.cells.write(cell, value);
            }
            for (&unit, &active) in units.iter().zip(rest) {
                set_active(&mut this.state.cells, unit, active);
                this.fallen.extend((active == 0).then_some(unit));
            }
            this.state.restore(&call.results, &rest[units.len()..]);
            for (&cell, &amount) in tallies.iter().zip(&summary.tallies[outcome * tallies.len()..]) {
                this.tally(cell, amount);
            }
            let path = path.split(summary.chances.len(), summary.chances[outcome]);
            if goes_on { this.follow(graph, call.end, path) } else { this.arrive(graph, call.end, path) }
        };
        let left = if goes_on {
            (0..summary.chances.len()).collect()
        } else {
            self.link_known(graph, call, &summary, path, [&cells, &units, &tallies])
        };
        self.split(at, left.len(), |this, place| apply(this, graph, left[place]))?;
        for sink in [sink::LOST, sink::ENDLESS, sink::UNPROVED] {
            graph.lead_to(sink, path.chance * summary.sinks[sink as usize]);
        }
        Ok(true)
    }

    /// Most outcomes lead to a state that has been met. Its fingerprint follows from what the outcome changes, so its
    /// edge is made without going there. Gives the outcomes that are left, among them those with something to forget.
    fn link_known(
        &mut self,
        graph: &mut Graph,
        call: &Call,
        summary: &Summary,
        path: Path,
        [cells, units, tallies]: [&[usize]; 3],
    ) -> SmallVec<[usize; 8]> {
        let repeats = |items: &[usize]| (1..items.len()).any(|place| items[..place].contains(&items[place]));
        let is_plain = (self.nesting == 0 && self.finishing.is_empty()
            || tallies.is_empty() && self.tallied.is_empty())
            && !repeats(cells)
            && !repeats(units);
        if !is_plain {
            return (0..summary.chances.len()).collect();
        }
        // All fingerprints come first, so that the processor can wait for several lookups at once.
        let mut fingerprints = std::mem::take(&mut self.summaries.spare_fingerprints);
        self.write_fingerprints(call, summary, [cells, units], &mut fingerprints);
        let (mut left, mut linked, mut gained) =
            (SmallVec::new(), 0.0, SmallVec::<[f64; 8]>::from_elem(0.0, tallies.len()));
        let gained = &mut gained[..];
        for (outcome, (&fingerprint, share)) in fingerprints.iter().zip(&summary.chances).enumerate() {
            let chance = path.chance * share;
            if graph.reach(fingerprint, Some((path.first_edge, chance))).is_none() {
                left.push(outcome);
                continue;
            }
            linked += chance;
            for (gain, amount) in gained.iter_mut().zip(&summary.tallies[outcome * tallies.len()..]) {
                *gain += chance * amount;
            }
        }
        self.summaries.spare_fingerprints = fingerprints;
        for &(cell, amount) in &self.tallied {
            path.reward(graph, cell, linked * amount);
        }
        for (&cell, &gain) in tallies.iter().zip(&*gained) {
            path.reward(graph, cell as u32, gain);
        }
        self.budget.work += cost::EDGE / 2 * summary.chances.len() as u64;
        left
    }

    /// Those of the states that the outcomes lead to. Each is that with a 0 for every word of an outcome, plus its terms.
    fn write_fingerprints(&self, call: &Call, summary: &Summary, [cells, units]: [&[usize]; 2], to: &mut Vec<u128>) {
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
        to.resize(summary.chances.len(), blank);
        for (place, &key) in keys.iter().enumerate() {
            for (fingerprint, words) in to.iter_mut().zip(summary.words.chunks_exact(width)) {
                *fingerprint = fingerprint.wrapping_add(term(words[place].into(), key));
            }
        }
    }

    #[inline]
    fn cells_of(&self, places: &[(ArrayId, Reg)]) -> SmallVec<[usize; 8]> {
        let mut cells = SmallVec::new();
        places.iter().for_each(|&(array, index)| cells.push(self.program.cell(array, self.state.get(index))));
        cells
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
        for cell in self.cells_of(&call.cells) {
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
                8 * (key.len() + summary.chances.len() + summary.words.len() + summary.tallies.len()) as u64 + 256;
            memo.known.insert(key[..].into(), summary.clone());
        }
        Ok(summary)
    }

    /// `None` if the call has too many states.
    fn summarise(&mut self, at: usize, call: &Call) -> Result<Option<Summary>, Abort> {
        let (cells, tallies) = (self.cells_of(&call.changed), self.cells_of(&call.tallies));
        let units: Vec<usize> = call.activated.iter().map(|&unit| self.state.get(unit) as usize).collect();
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
        Ok(Some(summary))
    }
}
