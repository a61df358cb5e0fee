//! What the solver works out from the code alone: what is live where, and which calls can be summarised.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::budget::Abort;
use super::plain::{self, Plain};
use super::reductions::Reductions;
use crate::program::Program;
use crate::program::draft::ArrayKind;
use crate::program::listing::Instruction;
use crate::program::op::{ArrayId, Lead, Op, Reg, Sort, SortKey, TableId};

/// The most bits of liveness: instructions times registers.
const LARGEST_ANALYSIS: u64 = 1 << 31;

pub struct Plan {
    /// For each place where the solver can stop, the registers whose values still matter.
    pub live: Vec<Box<[Reg]>>,
    /// For each instruction, the scratch arrays that stop mattering on the way to it.
    pub dying: Vec<Box<[ArrayId]>>,
    pub plain: Vec<Plain>,
    /// By the place of their `Enter`.
    pub calls: FxHashMap<usize, Call>,
}

/// A call that touches only cells which its arguments pick out.
#[derive(Default)]
pub struct Call {
    pub end: usize,
    /// Arguments that are used as values, and not only as indexes.
    pub values: Vec<Reg>,
    pub indexes: Vec<Reg>,
    pub lookups: Vec<(TableId, Reg)>,
    pub cells: Vec<(ArrayId, Reg)>,
    /// Those of `cells` that it may change.
    pub changed: Vec<(ArrayId, Reg)>,
    pub activated: Vec<Reg>,
    /// The groups that it asks about. `None` is one that it works out itself.
    pub groups: Vec<Option<Reg>>,
    pub tallies: Vec<(ArrayId, Reg)>,
    pub results: Vec<Reg>,
}

fn successors(code: &[Instruction], at: usize) -> impl Iterator<Item = usize> {
    let next = match code[at] {
        Instruction::Halt | Instruction::Op(Op::Fail { .. }) => [None, None],
        Instruction::Jump(target) => [Some(target as usize), None],
        Instruction::Branch { target, .. } => [Some(target as usize), Some(at + 1)],
        _ => [Some(at + 1), None],
    };
    next.into_iter().flatten()
}

/// A set for each instruction. Its bits are the registers, and then the arrays.
struct Liveness<'a> {
    program: &'a Program,
    sets: Vec<FixedBitSet>,
}

impl<'a> Liveness<'a> {
    fn new(program: &'a Program) -> Self {
        let (code, first_array) = (&program.listing, program.registers.len());
        let mut live = FixedBitSet::with_capacity(first_array + program.arrays.len());
        let mut sets = vec![live.clone(); code.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for at in (0..code.len()).rev() {
                live.clear();
                for next in successors(code, at) {
                    live.union_with(&sets[next]);
                }
                match code[at] {
                    Instruction::Op(Op::Discard { array }) => live.remove(first_array + array.index()),
                    Instruction::Op(op) => {
                        if let Some(to) = op.output() {
                            live.remove(to.index());
                        }
                        op.for_each_input(|reg| live.insert(reg.index()));
                        op.for_each_array_read(|array| live.insert(first_array + array.index()));
                    }
                    Instruction::Branch { condition, .. } => live.insert(condition.index()),
                    _ => {}
                }
                if live != sets[at] {
                    sets[at].clone_from(&live);
                    changed = true;
                }
            }
        }
        Self { program, sets }
    }

    fn registers(&self, at: usize) -> impl Iterator<Item = Reg> {
        let registers = &self.program.registers;
        let live = self.sets[at].ones().take_while(|&bit| bit < registers.len());
        live.filter(|&bit| registers[bit].single().is_none()).map(|bit| Reg(bit as u32))
    }

    fn has_array(&self, at: usize, array: ArrayId) -> bool {
        self.sets[at].contains(self.program.registers.len() + array.index())
    }

    fn dying(&self, calls: &FxHashMap<usize, Call>) -> Vec<Box<[ArrayId]>> {
        let (program, mut dying) = (self.program, vec![Vec::new(); self.sets.len()]);
        for (at, live) in self.sets.iter().enumerate() {
            let written = if let Instruction::Op(op) = program.listing[at] { op.array_written() } else { None };
            let held = live
                .ones()
                .filter_map(|bit| bit.checked_sub(program.registers.len()))
                .map(|array| ArrayId(array as u32));
            for array in held.chain(written).filter(|array| program.arrays[array.index()].kind == ArrayKind::Scratch) {
                for next in successors(&program.listing, at).filter(|&next| !self.has_array(next, array)) {
                    dying[next].push(array);
                }
            }
        }
        // A summary skips the inside of its call, and must still come to the very state that going through it would.
        for (&enter, call) in calls {
            let held = self.sets[enter].ones().filter_map(|bit| bit.checked_sub(program.registers.len()));
            let ended = held.map(|array| ArrayId(array as u32)).filter(|&array| !self.has_array(call.end, array));
            dying[call.end].extend(ended.filter(|array| program.arrays[array.index()].kind == ArrayKind::Scratch));
        }
        dying.into_iter().map(Into::into).collect()
    }
}

impl Plan {
    pub fn new(program: &Program, reductions: Reductions) -> Result<Self, Abort> {
        let code = &program.listing;
        let has_calls = code.iter().any(|instruction| matches!(instruction, Instruction::Call(_)));
        if has_calls || code.len() as u64 * (program.registers.len() + program.arrays.len()) as u64 > LARGEST_ANALYSIS {
            return Err(Abort::TooLarge);
        }
        let liveness = Liveness::new(program);
        let rolled = rolled_arrays(program);
        let mut stops = vec![false; code.len()];
        let mut calls = FxHashMap::default();
        stops[0] = true;
        for (at, instruction) in code.iter().enumerate() {
            match *instruction {
                Instruction::Op(
                    Op::Draw { .. } | Op::Sort(_) | Op::Step { .. } | Op::NextRound { .. } | Op::Choose(_),
                ) => stops[at..=at + 1].fill(true),
                Instruction::Op(Op::Load { array, .. } | Op::Lead(Lead { array, .. }))
                    if rolled.iter().flatten().any(|&other| other == array) =>
                {
                    stops[at] = true
                }
                Instruction::Enter { end, .. } if reductions.summarise_calls && reductions.tallies_apart => {
                    if let Some(call) = Call::new(&liveness, &rolled, at, end as usize) {
                        (stops[at], stops[at + 1], stops[call.end]) = (true, true, true);
                        calls.insert(at, call);
                    }
                }
                _ => {}
            }
        }
        let every = || (0..program.registers.len() as u32).map(Reg).collect();
        let live = |at: usize| match (stops[at], reductions.clear_dead) {
            (false, _) => Box::default(),
            (true, true) => liveness.registers(at).collect(),
            (true, false) => every(),
        };
        let dying = if reductions.clear_dead { liveness.dying(&calls) } else { vec![Box::default(); code.len()] };
        let plain = |at: usize| {
            if dying[at].is_empty() && !calls.contains_key(&at) { Plain::of(program, at) } else { Plain::Other }
        };
        let mut plain = Vec::from_iter((0..code.len()).map(plain));
        plain::shorten_jumps(&mut plain, &stops);
        plain::join_tests(&mut plain, &stops);
        Ok(Self { live: (0..code.len()).map(live).collect(), plain, dying, calls })
    }
}

/// The arrays with rolled stats, in the pairs that one roll sets.
fn rolled_arrays(program: &Program) -> Vec<[ArrayId; 2]> {
    let mut owners: Vec<[ArrayId; 2]> = Vec::new();
    for roll in program.rolls.iter().filter(|roll| roll.is_read) {
        let pair = roll.cells.map(|cell| program.array_with(cell).expect("a roll sets an array"));
        add(&mut owners, pair);
    }
    owners
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

impl Call {
    fn new(liveness: &Liveness, rolled: &[[ArrayId; 2]], enter: usize, end: usize) -> Option<Self> {
        const LONGEST: usize = 5000;
        let (program, body) = (liveness.program, enter + 1..end);
        if body.len() > LONGEST
            || body.clone().flat_map(|at| successors(&program.listing, at)).any(|next| next <= enter || next > end)
        {
            return None;
        }
        // A branch only reads its condition, as `Emit` does its unit.
        let ops = program.listing[body].iter().filter_map(|instruction| match *instruction {
            Instruction::Op(op) => Some(op),
            Instruction::Branch { condition, .. } => Some(Op::Emit { unit: condition }),
            _ => None,
        });
        let mut written = FixedBitSet::with_capacity(program.registers.len());
        for to in ops.clone().filter_map(Op::output).filter(|to| program.registers[to.index()].single().is_none()) {
            written.insert(to.index());
        }
        let fixed = |reg: Reg| (!written.contains(reg.index())).then_some(reg);
        let is_own = |array: ArrayId| {
            program.arrays[array.index()].kind == ArrayKind::Scratch
                && !liveness.has_array(enter, array)
                && !liveness.has_array(end, array)
        };
        let (mut call, mut has_chance) = (Self { end, ..Self::default() }, false);
        let mut used = FixedBitSet::with_capacity(program.registers.len());
        for op in ops {
            let mut index = None;
            match op {
                Op::NextRound { .. } | Op::Choose(_) | Op::Lead(_) => return None,
                Op::Query { group, .. } => add(&mut call.groups, fixed(group)),
                Op::Draw { .. } => has_chance = true,
                Op::Sort(Sort { order, key, .. }) if key.arrays().into_iter().chain([order]).all(is_own) => {
                    has_chance |= matches!(key, SortKey::Rolled(..))
                }
                Op::Load { array, .. } | Op::Store { array, .. } | Op::Discard { array } if is_own(array) => {}
                Op::Map(call) if [call.request, call.tiles, call.answer].into_iter().all(is_own) => {}
                Op::Sort(_) | Op::Map(_) | Op::Discard { .. } => return None,
                Op::Lookup { table, index: reg, .. } if fixed(reg).is_some() => {
                    add(&mut call.lookups, (table, *index.insert(reg)))
                }
                Op::Load { array, index: reg, .. } | Op::Store { array, index: reg, .. } => {
                    let reg = *index.insert(fixed(reg)?);
                    // Reading a rolled stat may roll it, which sets its twin too.
                    let twins = rolled.iter().find(|pair| pair.contains(&array));
                    for &array in twins.map_or(&[array][..], |pair| pair) {
                        add(&mut call.cells, (array, reg));
                        if twins.is_some() || matches!(op, Op::Store { .. }) {
                            add(&mut call.changed, (array, reg));
                        }
                    }
                }
                Op::SetActive { unit, .. } => {
                    add(&mut call.activated, *index.insert(fixed(unit)?));
                    let standing = [program.frame.health, program.frame.out]
                        .into_iter()
                        .filter(|&array| !program.cells(array).is_empty());
                    for array in standing {
                        add(&mut call.cells, (array, unit));
                    }
                }
                Op::Tally { array, unit, .. } => add(&mut call.tallies, (array, *index.insert(fixed(unit)?))),
                _ => {}
            }
            if let Some(index) = index {
                add(&mut call.indexes, index);
            }
            op.for_each_input(|reg| {
                if index.take_if(|index| *index == reg).is_none() {
                    used.insert(reg.index());
                }
            });
        }
        call.results = liveness.registers(end).filter(|reg| written.contains(reg.index())).collect();
        // A result that some path leaves alone keeps the value that it came in with.
        call.values =
            liveness.registers(enter).filter(|reg| used.contains(reg.index()) || call.results.contains(reg)).collect();
        let asks_cheaply = call.groups.is_empty() || call.activated.is_empty() && program.frame.roster.words() <= 4;
        (has_chance && asks_cheaply).then_some(call)
    }
}
