//! What the operations do to registers and memory. The replay and the solver share this.

use crate::map::with_answer;
use crate::program::op::{Draw, MapCall, Op, Reg, SiteId};
use crate::program::{Program, cell};
use crate::random::Stream;

/// Memory, as one engine keeps it.
pub trait Memory {
    fn cells(&self) -> &[i64];
    fn write(&mut self, cell: usize, value: i64);
}

impl Memory for [i64] {
    fn cells(&self) -> &[i64] {
        self
    }

    fn write(&mut self, cell: usize, value: i64) {
        self[cell] = value;
    }
}

/// Runs `op` if it only computes, loads, stores or prints. The caller sees to the others.
#[inline(always)]
pub fn execute(
    op: &Op,
    program: &Program,
    registers: &mut [i64],
    memory: &mut (impl Memory + ?Sized),
    line: &mut String,
) -> Result<(), SiteId> {
    let get = |reg: Reg| registers[reg.index()];
    let (to, value) = match *op {
        Op::Copy { to, from } => (to, get(from)),
        Op::Binary { to, operator, left, right, site } => match (operator.apply(get(left), get(right)), site) {
            (Some(value), _) => (to, value),
            (None, Some(site)) => return Err(site),
            (None, None) => unreachable!("an unchecked operation overflowed"),
        },
        Op::Select { to, condition, yes, no } => (to, get(if get(condition) != 0 { yes } else { no })),
        Op::Lookup { to, table, index } => {
            (to, program.data[program.tables[table.index()].clone()][get(index) as usize])
        }
        Op::Load { to, array, index } => (to, memory.cells()[program.cell(array, get(index))]),
        Op::Query { to, ask, group, argument } => {
            (to, program.frame.roster.present(get(group), &memory.cells()[cell::ACTIVE..]).answer(ask, get(argument)))
        }
        Op::Lead(lead) => (lead.to, lead.search(get(lead.group), program, memory.cells())),
        Op::Map(call) => (call.to, ask_map(call, program, memory).0),
        Op::Store { array, index, value } => {
            memory.write(program.cell(array, get(index)), get(value));
            return Ok(());
        }
        Op::SetActive { unit, active } => {
            set_active(memory, get(unit) as usize, active.into());
            return Ok(());
        }
        Op::Print { phrase, words } => {
            program.frame.phrases[phrase.index()].write(words.map(get), line);
            return Ok(());
        }
        Op::Fail { site } => return Err(site),
        _ => return Ok(()),
    };
    debug_assert_eq!(program.registers[to.index()].clamp(value), value, "{op:?} left its bounds");
    registers[to.index()] = value;
    Ok(())
}

/// Gives the answer's number, and about how many operations it took.
#[inline(never)]
pub fn ask_map(call: MapCall, program: &Program, memory: &mut (impl Memory + ?Sized)) -> (i64, u64) {
    let board = program.frame.board.as_deref().expect("only a fight with a map asks it");
    let (request, tiles) =
        (program.cells(call.request), (call.tiles != call.request).then(|| program.cells(call.tiles)));
    with_answer(
        (board, call.function),
        memory,
        |memory| (&memory.cells()[request], tiles.map(|tiles| &memory.cells()[tiles])),
        |memory, answer| {
            for (place, &cell) in program.cells(call.answer).zip(answer.cells) {
                memory.write(place, cell.into());
            }
            (answer.number, answer.work)
        },
    )
}

#[inline(always)]
pub fn draw(draw: Draw, program: &Program, registers: &[i64], stream: &mut Stream) -> i64 {
    let get = |reg: Reg| registers[reg.index()];
    match draw {
        Draw::Below(count) => stream.below(get(count)),
        Draw::Chance(top, bottom) => (stream.below(get(bottom)) < get(top)).into(),
        Draw::Dice(dice) => program.roll(get(dice) as usize, stream),
    }
}

#[inline]
pub fn set_active(memory: &mut (impl Memory + ?Sized), unit: usize, active: i64) {
    let (cell, bit) = (cell::ACTIVE + unit / 64, unit % 64);
    memory.write(cell, memory.cells()[cell] & !(1 << bit) | active << bit);
}
