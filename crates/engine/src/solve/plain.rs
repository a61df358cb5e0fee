//! Runs the instructions that need no thought, in a tight loop. Most of what the solver runs is of this kind.

use super::state::{FORGOTTEN, State};
use crate::execute::Memory;
use crate::program::listing::Instruction;
use crate::program::op::{Ask, Op, Operator, Reg};
use crate::program::{Program, cell};

/// An instruction with its operands looked up. The first number is the register that it sets, if any.
#[derive(Clone, Copy)]
pub enum Plain {
    Copy(u32, u32),
    Add(u32, u32, u32),
    Subtract(u32, u32, u32),
    Min(u32, u32, u32),
    Max(u32, u32, u32),
    Equal(u32, u32, u32),
    Less(u32, u32, u32),
    AtMost(u32, u32, u32),
    Select(u32, u32, [u32; 2]),
    /// These have where their table or array starts, and then the index.
    Lookup(u32, u32, u32),
    Load(u32, u32, u32),
    /// Questions about the active units of a group, whose members are the bits of this word.
    Any(u32, u64),
    Count(u32, u64),
    After(u32, u32, u64),
    Store {
        start: u32,
        index: u32,
        value: u32,
    },
    Jump(u32),
    /// Goes to the first place if the condition is 0, and otherwise to the second.
    Branch(u32, [u32; 2]),
    /// A comparison of two registers and the branch on it, with a bit for each of less, equal and greater that passes.
    Test(u32, [u32; 2], u8, [u32; 2]),
    /// The machine must see to it.
    Other,
}

impl Plain {
    /// An `Enter` is taken for one of a call that has no summary.
    pub fn of(program: &Program, at: usize) -> Self {
        let start = |array| program.cells(array).start as u32;
        match program.listing[at] {
            Instruction::Jump(target) => Self::Jump(target),
            Instruction::Branch { condition, when: true, target } => Self::Branch(condition.0, [at as u32 + 1, target]),
            Instruction::Branch { condition, when: false, target } => {
                Self::Branch(condition.0, [target, at as u32 + 1])
            }
            Instruction::Enter { .. } | Instruction::Op(Op::Discard { .. }) => Self::Jump(at as u32 + 1),
            Instruction::Op(Op::Copy { to, from }) => Self::Copy(to.0, from.0),
            Instruction::Op(Op::Select { to, condition, yes, no }) => Self::Select(to.0, condition.0, [no.0, yes.0]),
            Instruction::Op(Op::Lookup { to, table, index }) => {
                Self::Lookup(to.0, program.tables[table.index()].start as u32, index.0)
            }
            Instruction::Op(Op::Load { to, array, index }) => Self::Load(to.0, start(array), index.0),
            Instruction::Op(Op::Store { array, index, value }) => {
                Self::Store { start: start(array), index: index.0, value: value.0 }
            }
            Instruction::Op(Op::Query { to, ask, group, argument }) => match (ask, members_of(program, group)) {
                (Ask::Any, Some(members)) => Self::Any(to.0, members),
                (Ask::Count, Some(members)) => Self::Count(to.0, members),
                (Ask::After, Some(members)) => Self::After(to.0, argument.0, members),
                _ => Self::Other,
            },
            Instruction::Op(Op::Binary { to, operator, left, right, .. }) => {
                let make = match operator {
                    Operator::Add => Self::Add,
                    Operator::Subtract => Self::Subtract,
                    Operator::Min => Self::Min,
                    Operator::Max => Self::Max,
                    Operator::Equal => Self::Equal,
                    Operator::Less => Self::Less,
                    Operator::AtMost => Self::AtMost,
                    _ => return Self::Other,
                };
                make(to.0, left.0, right.0)
            }
            _ => Self::Other,
        }
    }
}

/// The units that are in a group while they are active, if the group is a constant and the roster fits one word.
fn members_of(program: &Program, group: Reg) -> Option<u64> {
    let roster = &program.frame.roster;
    let group = program.registers[group.index()].single()?;
    (roster.words() == 1 && !roster.rosters().contains(group)).then(|| roster.present(group, &[-1]).bits(0))
}

/// Sends each jump past the jumps and the empty instructions that it leads to, as far as a place where the solver `stops`.
pub fn shorten_jumps(code: &mut [Plain], stops: &[bool]) {
    // Going backwards, what lies ahead is short already. A jump back takes a few steps.
    const MOST_STEPS: usize = 4;
    for at in (0..code.len()).rev() {
        let onward = |place: u32| match code[place as usize] {
            Plain::Jump(target) if !stops[place as usize] => target,
            _ => place,
        };
        let far = |place: u32| (0..MOST_STEPS).fold(place, |place, _| onward(place));
        code[at] = match code[at] {
            Plain::Jump(target) => Plain::Jump(far(target)),
            Plain::Branch(condition, places) => Plain::Branch(condition, places.map(far)),
            other => other,
        };
    }
}

/// Has each comparison make the branch that follows it, unless the solver `stops` between them.
pub fn join_tests(code: &mut [Plain], stops: &[bool]) {
    for at in (1..code.len()).filter(|&at| !stops[at]) {
        let (to, sides, passing) = match code[at - 1] {
            Plain::Less(to, left, right) => (to, [left, right], 0b001),
            Plain::AtMost(to, left, right) => (to, [left, right], 0b011),
            Plain::Equal(to, left, right) => (to, [left, right], 0b010),
            _ => continue,
        };
        if let Plain::Branch(condition, places) = code[at]
            && condition == to
        {
            code[at - 1] = Plain::Test(to, sides, passing, places);
        }
    }
}

/// Runs from `at` to `end`, or to what is not plain: an overflow, or a cell that is unrolled or forgotten. Gives that place, and
/// how many instructions it ran.
#[inline]
pub fn run(code: &[Plain], data: &[i64], state: &mut State, mut at: usize, end: usize) -> (usize, u64) {
    let (registers, cells, mut count) = (&mut state.registers[..], &mut state.cells, 0);
    while at != end {
        let get = |reg: u32| registers[reg as usize];
        let cell = |start: u32, index: u32| start as usize + get(index) as usize;
        let active = |members: u64| cells.cells()[cell::ACTIVE] as u64 & members;
        count += 1;
        let (to, value) = match code[at] {
            Plain::Copy(to, from) => (to, get(from)),
            Plain::Add(to, a, b) if let Some(sum) = get(a).checked_add(get(b)) => (to, sum),
            Plain::Subtract(to, a, b) if let Some(difference) = get(a).checked_sub(get(b)) => (to, difference),
            Plain::Min(to, a, b) => (to, get(a).min(get(b))),
            Plain::Max(to, a, b) => (to, get(a).max(get(b))),
            Plain::Equal(to, a, b) => (to, (get(a) == get(b)).into()),
            Plain::Less(to, a, b) => (to, (get(a) < get(b)).into()),
            Plain::AtMost(to, a, b) => (to, (get(a) <= get(b)).into()),
            Plain::Select(to, condition, arms) => (to, get(arms[usize::from(get(condition) != 0)])),
            Plain::Lookup(to, start, index) => (to, data[cell(start, index)]),
            Plain::Load(to, start, index) if cells.cells()[cell(start, index)] > FORGOTTEN => {
                (to, cells.cells()[cell(start, index)])
            }
            Plain::Any(to, members) => (to, (active(members) != 0).into()),
            Plain::Count(to, members) => (to, active(members).count_ones().into()),
            Plain::After(to, unit, members) => {
                let later = active(members) & u64::MAX.unbounded_shl(get(unit).saturating_add(1).clamp(0, 64) as u32);
                (to, if later == 0 { -1 } else { later.trailing_zeros().into() })
            }
            Plain::Store { start, index, value } => {
                cells.write(cell(start, index), get(value));
                at += 1;
                continue;
            }
            Plain::Jump(target) => {
                at = target as usize;
                continue;
            }
            Plain::Branch(condition, [no, yes]) => {
                at = branch(get(condition) != 0, [no, yes]);
                continue;
            }
            Plain::Test(to, [left, right], passing, [no, yes]) => {
                let passes = passing >> (get(left).cmp(&get(right)) as i8 + 1) & 1;
                (registers[to as usize], count) = (passes.into(), count + 1);
                at = branch(passes != 0, [no, yes]);
                continue;
            }
            _ => return (at, count - 1),
        };
        registers[to as usize] = value;
        at += 1;
    }
    (at, count)
}

/// With a select in place of a jump, the next instruction would wait for the condition, where the processor could guess it.
#[inline(always)]
fn branch(holds: bool, [no, yes]: [u32; 2]) -> usize {
    if holds {
        std::hint::black_box(());
        return yes as usize;
    }
    no as usize
}
