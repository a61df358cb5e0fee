//! Packs a draft into a program: gives a place to each register, array and table that its code still uses.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::program::bounds::Bounds;
use crate::program::code::{self, Block, Statement};
use crate::program::draft::{ArrayKind, Draft};
use crate::program::family::{Entries, Family, Varying};
use crate::program::leaders::Leaders;
use crate::program::listing::{self, Calls};
use crate::program::op::{ArrayId, Op, Reg};
use crate::program::vacancies::words_of;
use crate::program::{Array, Program, Purpose, Roll, cell, pauses};
use crate::random::lay_out_dice;

/// The solver needs every call filled in, and could not plan more statements than this.
const MOST_FILLED_IN: u64 = 300_000;

pub fn pack(mut draft: Draft, purpose: Purpose) -> Program {
    let registers = match purpose {
        Purpose::Trace => draft.registers.clone(),
        _ => renumber_registers(&mut draft.functions, &draft.registers),
    };
    let used = Used::by(&draft);

    let units = draft.frame.roster.units();
    let counts = engine_cells(&draft);
    let mut memory = counts.values;
    let mut arrays =
        Vec::from_iter(draft.arrays.iter().map(|it| Array { cells: 0..0, kind: it.kind, bounds: it.bounds }));
    let mut place = |memory: &mut Vec<i64>, some: &[ArrayId]| {
        for array in some.iter().map(|array| array.index()) {
            arrays[array].cells = append(memory, if used.arrays[array] { &draft.arrays[array].initial } else { &[] });
        }
    };
    // What each run must reset comes first. A scratch array is written before it is read, and so is a register.
    let is_reset = |array: &ArrayId| {
        purpose != Purpose::Sample
            || used.written[array.index()] && draft.arrays[array.index()].kind != ArrayKind::Scratch
    };
    let (reset, others): (Vec<_>, Vec<_>) = (0..draft.arrays.len() as u32).map(ArrayId).partition(is_reset);
    place(&mut memory, &reset);
    let leaders = match draft.frame.roster.words() {
        words @ 2.. if purpose == Purpose::Sample => Leaders::add_to(&mut memory, &draft.functions, &registers, words),
        _ => Leaders::default(),
    };
    let end_of_reset = memory.len();
    place(&mut memory, &others);

    let rolls = place_rolls(&draft, &arrays, append(&mut memory, &[0]).start, purpose);
    let mut register_cells = FxHashMap::default();
    let mut pauses = (purpose == Purpose::Search).then(|| pauses::find(&draft.functions, registers.len()));
    if matches!(purpose, Purpose::Sample | Purpose::Search) {
        let mut shared = code::shared_registers(&draft.functions, registers.len());
        for pause in pauses.iter_mut().flatten() {
            pause.held.retain(|reg| registers[reg.index()].single().is_none());
            for reg in &pause.held {
                shared[reg.index()] = true;
            }
        }
        for (reg, bounds) in
            registers.iter().enumerate().filter(|&(reg, bounds)| shared[reg] && bounds.single().is_none())
        {
            register_cells.insert(Reg(reg as u32), append(&mut memory, &[bounds.clamp(0)]).start);
        }
    }

    let mut data = Vec::new();
    let tables = draft.tables.iter().zip(used.tables);
    let tables: Vec<_> =
        tables.map(|(table, used)| append(&mut data, if used { &table.values } else { &[] })).collect();
    let groups_start = data.len();
    if units <= 64 {
        let mask = |group| draft.frame.roster.members(group).into_iter().fold(0, |mask, unit| mask | 1 << unit);
        data.extend((0..=draft.frame.roster.groups_and_subsets().high).map(mask));
    }
    let dice_start = append(&mut data, &lay_out_dice(&draft.frame.dice)).start;

    let cells = arrays.iter().map(|array| &array.cells);
    let family = draft.is_family.then(|| Family {
        members: draft.members,
        data: Varying::placed(draft.tables.iter().map(|table| &table.varying).zip(&tables)),
        memory: [counts.varying, Varying::placed(draft.arrays.iter().map(|array| &array.varying).zip(cells))].concat(),
        rolls: rolls.clone(),
        #[cfg(feature = "native")]
        code: Default::default(),
    });

    let Draft { functions, frame, .. } = draft;
    let size_filled_in = code::size_filled_in(&functions);
    let fills_in = matches!(purpose, Purpose::Solve | Purpose::Follow) && size_filled_in <= MOST_FILLED_IN;
    let listing = listing::list(&functions, if fills_in { Calls::FilledIn } else { Calls::Kept });
    let program = Program {
        functions: functions.into(),
        listing: listing.into(),
        size_filled_in,
        registers: registers.into(),
        register_cells: register_cells.into(),
        arrays: arrays.into(),
        arrays_in_order: [reset, others].concat().into(),
        leaders,
        pauses,
        cells_reset: if purpose == Purpose::Sample { end_of_reset } else { memory.len() },
        memory,
        rolls,
        data,
        tables: tables.into(),
        dice_start,
        groups_start,
        watch: None,
        family: family.map(Arc::new),
        frame,
    };
    if program.family.is_some() { program.bind(0) } else { program }
}

/// The [cells](cell) that come before the arrays. Units that wait to be summoned start with no health, and so do vacancies.
fn engine_cells(draft: &Draft) -> Entries {
    let (roster, health) = (&draft.frame.roster, &draft.arrays[draft.frame.health.index()]);
    let is_alive = |row: usize| Varying::at(&health.varying, row).map_or(health.initial[row], |it| it.bounds.high) > 0;
    roster.by_member(|filled| {
        let active = Vec::from_iter((0..filled.len()).map(|row| filled[row] && is_alive(row)));
        let filled = if roster.vacancies.is_some() { filled } else { &[] };
        [vec![0; cell::ACTIVE], words_of(&active), words_of(filled)].concat()
    })
}

fn append(to: &mut Vec<i64>, values: &[i64]) -> Range<usize> {
    to.extend(values);
    to.len() - values.len()..to.len()
}

/// Numbers the registers in the order that the code uses them, and gives their bounds.
fn renumber_registers(functions: &mut [Block], bounds: &[Bounds]) -> Vec<Bounds> {
    let (mut kept, mut numbers) = (Vec::new(), vec![None; bounds.len()]);
    let mut renumber = |reg: &mut Reg| {
        *reg = *numbers[reg.index()].get_or_insert_with(|| {
            kept.push(bounds[reg.index()]);
            Reg(kept.len() as u32 - 1)
        });
    };
    for body in functions {
        code::for_each_statement_mut(body, &mut |statement| match statement {
            Statement::Op(op) => {
                op.for_each_input_mut(&mut renumber);
                if let Some(to) = op.output_mut() {
                    renumber(to);
                }
            }
            Statement::If(condition, ..) => renumber(condition),
            _ => {}
        });
    }
    kept
}

/// For each array and each table, whether the code or a report uses it, and for each array whether the code writes to it.
struct Used {
    arrays: Vec<bool>,
    tables: Vec<bool>,
    written: Vec<bool>,
}

impl Used {
    fn by(draft: &Draft) -> Self {
        let [mut arrays, mut tables, mut written] =
            [draft.arrays.len(), draft.tables.len(), draft.arrays.len()].map(|count| vec![false; count]);
        arrays[draft.frame.health.index()] = true;
        arrays[draft.frame.results.index()] = true;
        for body in &draft.functions {
            code::for_each_op(body, &mut |op| {
                op.for_each_array_read(|array| arrays[array.index()] = true);
                if let Some(array) = op.array_written() {
                    (arrays[array.index()], written[array.index()]) = (true, true);
                }
                if let Op::Lookup { table, .. } = op {
                    tables[table.index()] = true;
                }
            });
        }
        Self { arrays, tables, written }
    }
}

/// A stat that nothing reads is still rolled, into the cell `spare`, to keep the stream in step. The solver has none.
fn place_rolls(draft: &Draft, arrays: &[Array], spare: usize, purpose: Purpose) -> Vec<Roll> {
    let mut rolls = Vec::new();
    for roll in &draft.rolls {
        let used = roll.arrays.iter().map(|array| &arrays[array.index()].cells).filter(|cells| !cells.is_empty());
        let cells: Vec<usize> = used.map(|cells| cells.start + roll.row).collect();
        let is_read = !cells.is_empty();
        if purpose != Purpose::Solve || is_read {
            let cells = [cells.first(), cells.last()].map(|cell| cell.copied().unwrap_or(spare));
            rolls.push(Roll {
                dice: roll.dice,
                modifier: roll.modifier,
                cells,
                is_read,
                members: roll.members.clone(),
            });
        }
    }
    rolls
}
