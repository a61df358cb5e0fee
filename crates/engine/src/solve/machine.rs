//! Expands a state: runs the code from it, down every branch of the next chance, to the states that follow.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::budget::{Abort, Budget, cost};
use super::flow::Expander;
use super::graph::{Edges, Graph, Kind, NodeId, sink};
use super::junctions::Junctions;
use super::memo::Summaries;
use super::plain;
use super::plan::Plan;
use super::reductions::Reductions;
use super::rolled_sorts;
use super::state::{FORGOTTEN, State, UNROLLED};
use super::tallies::TallyWatch;
use crate::execute::{self, Memory};
use crate::program::bounds::Bounds;
use crate::program::listing::Instruction;
use crate::program::op::{ArrayId, Choice, Draw, Lead, Op, Reg, Sort, SortKey};
use crate::program::{Program, Roll, Secrecy, cell};
use crate::random::Stream;
use crate::sorting;

/// A path with no chance in it stops after this many steps, so that a loop with no end shows as a cycle.
const LONGEST_PATH: u32 = 1024;

pub struct Machine<'a, 'b> {
    pub program: &'a Program,
    pub plan: &'a Plan,
    pub reductions: Reductions,
    pub budget: &'a mut Budget<'b>,
    pub state: State,
    pub summaries: Summaries,
    /// How many summaries are being worked out, one inside another. In one, tallies are part of the state.
    pub nesting: usize,
    /// The arrays whose entries for dead units are dropped.
    forgettable: &'a [ArrayId],
    roll_at: FxHashMap<usize, usize>,
    /// The units that may have died on this path, and what has been tallied on it.
    pub fallen: Vec<usize>,
    pub tallied: Vec<(u32, f64)>,
    pub tally_watch: TallyWatch,
    /// For each node, its chance to finish. With these, a tally counts only as far as its fight finishes.
    pub finishing: Vec<f64>,
    pub chooser: Chooser<'a>,
    junctions: Junctions,
}

/// What happens at a choice.
#[derive(Clone, Copy)]
pub enum Chooser<'a> {
    /// A path stops there, and nothing is tallied.
    Open,
    /// It takes the options that `take` gives for the state's fingerprint, which has no tallies in it.
    Fixed { take: &'a dyn Fn(u128) -> Mix, sees_round: bool },
}

/// The places of some options, each with its chance.
pub type Mix = SmallVec<[(usize, f64); 3]>;

impl Chooser<'_> {
    pub const DEFAULTS: Self = Self::Fixed { take: &|_| smallvec![(0, 1.0)], sees_round: false };
}

/// Whether a choice has a state of its own in the graph of best play. Among secrets, the views do a marker's work.
fn stops_at(program: &Program, choice: Choice) -> bool {
    !choice.is_marker() || choice.decision == Choice::OPENS && program.frame.secrecy == Secrecy::Together
}

/// One way on from a state.
#[derive(Clone, Copy)]
pub struct Path {
    pub chance: f64,
    /// How many ways it has split into so far.
    pub splits: usize,
    /// Whether it starts with one option of an open choice.
    pub is_option: bool,
    /// Those of the node being expanded, which are still open.
    pub edges: Edges,
}

impl<'a, 'b> Machine<'a, 'b> {
    pub fn new(
        program: &'a Program,
        plan: &'a Plan,
        reductions: Reductions,
        forgettable: &'a [ArrayId],
        budget: &'a mut Budget<'b>,
    ) -> Self {
        let roll_at =
            program.rolls.iter().enumerate().flat_map(|(number, roll)| roll.cells.map(|cell| (cell, number))).collect();
        let (state, summaries) = (State::new(program), Summaries::default());
        Self {
            program,
            plan,
            reductions,
            budget,
            state,
            summaries,
            nesting: 0,
            forgettable,
            roll_at,
            fallen: Vec::new(),
            tallied: Vec::new(),
            tally_watch: TallyWatch::default(),
            finishing: Vec::new(),
            chooser: Chooser::DEFAULTS,
            junctions: Junctions::new(program.listing.len()),
        }
    }

    /// The roll that a cell still waits for.
    #[inline]
    pub fn unrolled(&self, cell: usize) -> Option<&'a Roll> {
        (self.state.cell(cell) == UNROLLED)
            .then(|| self.roll_at.get(&cell))
            .flatten()
            .map(|&roll| &self.program.rolls[roll])
    }

    pub fn load(&mut self, graph: &Graph, node: NodeId) {
        self.state.rewind(graph.base);
        self.state.apply(&self.plan.live[graph.node(node).at as usize], graph.saved(node));
        self.budget.work += graph.saved(node).len() as u64;
    }

    /// The node of the present state, if it were at `at`.
    #[inline]
    pub fn node_here(&mut self, graph: &mut Graph, at: usize, edge: Option<(Edges, f64)>) -> NodeId {
        let fingerprint = self.state.fingerprint(at, &self.plan.live[at]);
        loop {
            match graph.reach(fingerprint, edge) {
                Some(node) => return node,
                None => self.add_node(graph, at, fingerprint),
            }
        }
    }

    #[inline(never)]
    fn add_node(&mut self, graph: &mut Graph, at: usize, fingerprint: u128) {
        let kind = match self.program.listing[at] {
            _ if at == graph.end => Kind::Terminal,
            Instruction::Op(Op::NextRound { .. }) => Kind::Gate,
            _ => Kind::Inner,
        };
        let (live, base, state) = (&*self.plan.live[at], graph.base, &mut self.state);
        graph.add(fingerprint, at, kind, |saved| state.save(base, live, saved));
    }

    /// Ends a path at a state.
    #[inline]
    pub fn arrive(&mut self, graph: &mut Graph, at: usize, path: Path) -> Result<(), Abort> {
        let program = self.program;
        self.drop_dying(at);
        for &unit in self.fallen.iter().filter(|_| !self.forgettable.is_empty()) {
            let is_dead = [program.frame.health, program.frame.out].iter().all(|&array| {
                let cells = program.cells(array);
                cells.is_empty() || self.state.cell(cells.start + unit) == 0
            });
            if is_dead {
                for &array in self.forgettable {
                    self.state.cells.write(program.cell(array, unit as i64), FORGOTTEN);
                }
            }
        }
        let target = self.node_here(graph, at, Some((path.edges, path.chance)));
        let weight = path.chance * self.finishing.get(target as usize).filter(|_| self.nesting == 0).unwrap_or(&1.0);
        for &(cell, amount) in &self.tallied {
            graph.reward(cell, weight * amount);
        }
        self.spend(cost::EDGE + 2 * self.tallied.len() as u64, graph)
    }

    /// Ends the path of an option at a draw, and notes whether it met another there.
    fn join(&mut self, graph: &mut Graph, at: usize, path: Path) -> Result<(), Abort> {
        let nodes = graph.nodes.len();
        self.arrive(graph, at, path)?;
        self.junctions.note(at, graph.nodes.len() == nodes);
        Ok(())
    }

    #[inline(always)]
    fn drop_dying(&mut self, at: usize) {
        if !self.plan.dying[at].is_empty() {
            self.drop_arrays(at);
        }
    }

    #[cold]
    fn drop_arrays(&mut self, at: usize) {
        for &array in &self.plan.dying[at] {
            self.state.clear(self.program, array);
            self.budget.work += self.program.cells(array).len() as u64;
        }
    }

    /// Takes each of `count` ways from the state at `at`, and comes back to that state in between.
    #[inline]
    pub fn split(
        &mut self,
        at: usize,
        count: usize,
        mut way: impl FnMut(&mut Self, usize) -> Result<(), Abort>,
    ) -> Result<(), Abort> {
        let live = &*self.plan.live[at];
        let mut registers = SmallVec::<[i64; 16]>::new();
        live.iter().for_each(|&reg| registers.push(self.state.get(reg)));
        let (mark, fallen, tallied) = (self.state.mark(), self.fallen.len(), self.tallied.len());
        (0..count).try_for_each(|number| {
            way(self, number)?;
            self.state.rewind(mark);
            self.state.restore(live, &registers);
            self.fallen.truncate(fallen);
            self.tallied.truncate(tallied);
            Ok(())
        })
    }

    pub fn tally(&mut self, cell: usize, amount: f64) {
        self.tally_watch.note(amount, self.tallied.len() + 1);
        if self.nesting > 0 {
            // The call may fail before its summary is done, so its total is noted as it grows.
            let total = self.state.cell(cell).saturating_add(amount as i64);
            self.tally_watch.note(total as f64, 1);
            self.state.cells.write(cell, total);
        } else if amount != 0.0 && matches!(self.chooser, Chooser::Fixed { .. }) {
            self.tallied.push((cell as u32, amount));
        }
    }

    /// Runs from `at` to the next states. A path splits once: at a second chance it stops, so that states can merge.
    pub fn follow(&mut self, graph: &mut Graph, mut at: usize, path: Path) -> Result<(), Abort> {
        let (program, mut steps, mut line) = (self.program, 0, String::new());
        if !self.reductions.roll_late
            && let Some(roll) = program.rolls.iter().find(|roll| self.state.cell(roll.cells[0]) == UNROLLED)
        {
            return self.roll_stat(graph, at, roll, path);
        }
        loop {
            let count;
            (at, count) = plain::run(&self.plan.plain, &program.data, &mut self.state, at, graph.end);
            self.budget.work += count * cost::PLAIN + cost::INSTRUCTION;
            if at == graph.end {
                break;
            }
            self.drop_dying(at);
            let op = match &program.listing[at] {
                Instruction::Op(op) => op,
                Instruction::Jump(target) => {
                    at = *target as usize;
                    continue;
                }
                &Instruction::Branch { condition, when, target } => {
                    at = if (self.state.get(condition) != 0) == when { target as usize } else { at + 1 };
                    continue;
                }
                Instruction::Enter { .. } if self.call(graph, at, path)? => return Ok(()),
                Instruction::Enter { .. } => {
                    at += 1;
                    continue;
                }
                Instruction::Call(_) => unreachable!("the plan refuses a program with calls"),
                Instruction::Halt => break,
            };
            match *op {
                Op::NextRound { .. } => break,
                Op::Choose(choice) if !stops_at(program, choice) => self.choose(at, choice, 0),
                Op::Choose(choice) => {
                    let Chooser::Fixed { take, .. } = self.chooser else { break };
                    match take(self.as_seen(at))[..] {
                        [(place, _)] => self.choose(at, choice, place),
                        _ if path.splits > 1 => break,
                        ref mix => {
                            return self.split(at, mix.len(), |this, way| {
                                this.choose(at, choice, mix[way].0);
                                this.follow(graph, at + 1, path.split(mix.len(), mix[way].1))
                            });
                        }
                    }
                }
                // A state does not hold the start of a message.
                Op::Step { .. } if steps >= LONGEST_PATH && line.is_empty() => break,
                Op::Step { .. } => steps += 1,
                Op::Draw { to, draw } => match self.certain(draw) {
                    Some(value) => self.state.registers[to.index()] = value,
                    None if path.splits > 1 => break,
                    None if path.is_option && self.junctions.is_open(at) => return self.join(graph, at, path),
                    None => return self.draw(graph, at, to, draw, path),
                },
                Op::Sort(Sort { key: SortKey::Rolled(..), .. }) if path.splits > 1 => break,
                Op::Sort(sort @ Sort { key: SortKey::Rolled(..), .. }) => {
                    return self.rolled_sort(graph, at, sort, path);
                }
                Op::Sort(sort) => {
                    sorting::sort(sort, self.state.get(sort.len), program, &mut self.state.cells, &mut Stream(0))
                }
                Op::Tally { array, unit, amount, site } if !self.reductions.tallies_apart => {
                    let cell = program.cell(array, self.state.get(unit));
                    let total = self.state.cell(cell).checked_add(self.state.get(amount));
                    self.state.cells.write(cell, total.ok_or_else(|| Abort::Failed(program.frame.failure(site, "")))?);
                }
                Op::Tally { array, unit, amount, .. } => {
                    self.tally(program.cell(array, self.state.get(unit)), self.state.get(amount) as f64)
                }
                Op::Load { to, array, index } => {
                    let cell = program.cell(array, self.state.get(index));
                    if let Some(roll) = self.unrolled(cell) {
                        return self.roll_stat(graph, at, roll, path);
                    }
                    match self.state.cell(cell) {
                        FORGOTTEN if self.forgettable.contains(&array) => return Err(Abort::Remember(array)),
                        value => self.state.registers[to.index()] = value,
                    }
                }
                Op::Map(call) => {
                    let (number, work) = execute::ask_map(call, program, &mut self.state.cells);
                    self.state.registers[call.to.index()] = number;
                    self.budget.work += work;
                }
                Op::Lead(lead) => {
                    let (group, cells) = (self.state.get(lead.group), self.state.cells.cells());
                    let mut entries =
                        Lead::members(group, program, cells).map(|unit| program.cell(lead.array, unit as i64));
                    let is_missing = |&cell: &usize| {
                        self.unrolled(cell).is_some()
                            || cells[cell] == FORGOTTEN && self.forgettable.contains(&lead.array)
                    };
                    let missing = entries.find(is_missing).map(|cell| self.unrolled(cell));
                    drop(entries);
                    self.budget.work += program.frame.roster.units() as u64;
                    match missing {
                        Some(Some(roll)) => return self.roll_stat(graph, at, roll, path),
                        Some(None) => return Err(Abort::Remember(lead.array)),
                        None => self.state.registers[lead.to.index()] = lead.search(group, program, cells),
                    }
                }
                _ => {
                    if let Op::SetActive { unit, active: false } = *op {
                        self.fallen.push(self.state.get(unit) as usize);
                    }
                    let done =
                        execute::execute(op, program, &mut self.state.registers, &mut self.state.cells, &mut line);
                    done.map_err(|site| Abort::Failed(program.frame.failure(site, &line)))?;
                }
            }
            at += 1;
        }
        self.arrive(graph, at, path)
    }

    pub fn choose(&mut self, at: usize, choice: Choice, place: usize) {
        let fingerprint = if choice.decision == Choice::OPENS { self.as_seen(at) } else { 0 };
        self.state.choose(self.program, choice, place, fingerprint);
    }

    /// The fingerprint of the present state without its tallies, and perhaps without its round.
    fn as_seen(&self, at: usize) -> u128 {
        let sees_round = !matches!(self.chooser, Chooser::Fixed { sees_round: false, .. });
        let tallies = self.program.frame.tallies.iter().filter(|_| !self.reductions.tallies_apart);
        let mut fingerprint = self.state.fingerprint(at, &self.plan.live[at]);
        for cell in tallies.flat_map(|&array| self.program.cells(array)).chain((!sees_round).then_some(cell::ROUNDS)) {
            fingerprint = fingerprint.wrapping_add(self.state.change_of_cell(cell, 0));
        }
        fingerprint
    }

    fn certain(&self, draw: Draw) -> Option<i64> {
        self.program.frame.draw_bounds(draw, |reg| Bounds::exactly(self.state.get(reg))).single()
    }

    fn draw(&mut self, graph: &mut Graph, at: usize, to: Reg, draw: Draw, path: Path) -> Result<(), Abort> {
        let mut each = |this: &mut Self, count: usize, outcome: &dyn Fn(usize) -> (i64, f64)| {
            this.split(at, count, |this, number| {
                let (value, chance) = outcome(number);
                this.state.registers[to.index()] = value;
                if chance > 0.0 { this.follow(graph, at + 1, path.split(count, chance)) } else { Ok(()) }
            })
        };
        match draw {
            Draw::Below(count) => {
                let count = self.state.get(count) as u64;
                self.budget.afford(count)?;
                let count = usize::try_from(count).map_err(|_| Abort::TooLarge)?;
                each(self, count, &|number| (number as i64, 1.0 / count as f64))
            }
            Draw::Chance(top, bottom) => {
                let [top, bottom] = [top, bottom].map(|reg| self.state.get(reg));
                each(self, 2, &|number| (number as i64, [bottom - top, top][number] as f64 / bottom as f64))
            }
            Draw::Dice(dice) => {
                let faces = &self.program.frame.dice[self.state.get(dice) as usize];
                each(self, faces.probabilities().len(), &|number| {
                    (faces.lowest() + number as i64, faces.probabilities()[number])
                })?;
                graph.lead_to(sink::LOST, path.chance * faces.lost);
                Ok(())
            }
        }
    }

    /// Rolls a stat as it is first read, and then goes on with that read.
    fn roll_stat(&mut self, graph: &mut Graph, at: usize, roll: &Roll, path: Path) -> Result<(), Abort> {
        if path.splits > 1 {
            return self.arrive(graph, at, path);
        }

        let faces = &self.program.frame.dice[roll.dice];
        let outcomes: Vec<_> = faces.outcomes().collect();
        graph.lead_to(sink::LOST, path.chance * faces.lost);
        self.split(at, outcomes.len(), |this, number| {
            let (value, chance) = outcomes[number];
            for cell in roll.cells {
                if this.state.cell(cell) == UNROLLED {
                    this.state.cells.write(cell, value + roll.modifier);
                }
            }
            this.follow(graph, at, path.split(outcomes.len(), chance))
        })
    }

    fn rolled_sort(&mut self, graph: &mut Graph, at: usize, sort: Sort, path: Path) -> Result<(), Abort> {
        let (program, len) = (self.program, self.state.get(sort.len));
        let items: Vec<_> = sorting::keyed_items(sort, len, program, self.state.cells.cells()).collect();
        let keys: Vec<_> =
            items.iter().map(|&([dice, modifier], _)| (&*program.frame.dice[dice as usize], modifier)).collect();
        graph.lead_to(sink::LOST, path.chance * keys.iter().map(|(faces, _)| faces.lost).sum::<f64>());
        let orderings = rolled_sorts::orderings(&keys, sort.descending, self.budget)?;
        self.split(at, orderings.len(), |this, number| {
            let (places, chance) = &orderings[number];
            for (cell, &place) in program.cells(sort.order).zip(places) {
                this.state.cells.write(cell, items[usize::from(place)].1);
            }
            this.follow(graph, at + 1, path.split(orderings.len(), *chance))
        })
    }
}

impl<'b> Expander<'b> for Machine<'_, 'b> {
    fn expand(&mut self, graph: &mut Graph, node: NodeId) -> Result<(), Abort> {
        self.load(graph, node);
        let path = Path::starting(graph);
        let mut at = graph.node(node).at as usize;
        if let Instruction::Op(Op::NextRound { to, limit }) = self.program.listing[at] {
            self.state.next_round(to, limit, self.reductions.rounds_apart);
            at += 1;
        }
        self.fallen.clear();
        self.tallied.clear();
        self.follow(graph, at, path)?;
        graph.finish(node, path.edges);
        self.budget.states += 1;
        self.spend(cost::NODE, graph)
    }

    fn budget(&mut self) -> &mut Budget<'b> {
        self.budget
    }

    #[inline]
    fn spend(&mut self, work: u64, graph: &Graph) -> Result<(), Abort> {
        self.budget.spend(work, graph, self.summaries.bytes)
    }
}

impl Path {
    /// Its edges come after all that the graph has.
    pub fn starting(graph: &Graph) -> Self {
        Self { chance: 1.0, splits: 1, is_option: false, edges: graph.open_edges() }
    }

    /// Even a single way counts as a split, which bounds how deep paths nest.
    #[inline]
    pub fn split(self, ways: usize, chance: f64) -> Self {
        Self { chance: self.chance * chance, splits: self.splits.saturating_mul(ways.max(2)), ..self }
    }
}
