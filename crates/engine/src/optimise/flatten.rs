//! Lays a draft out: code as a list with jumps, and only the registers, arrays and tables that it uses.

use rustc_hash::FxHashMap;

use super::Purpose;
use crate::program::bounds::Bounds;
use crate::program::draft::{Block, Draft, Scope, Statement};
use crate::program::op::{Op, Reg};
use crate::program::{Array, Instruction, Program, Roll, cell};
use crate::random::lay_out_dice;

pub fn flatten(draft: Draft, purpose: Purpose) -> Program {
    let mut flattener = Flattener {
        draft: &draft,
        purpose,
        code: Vec::new(),
        breaks: FxHashMap::default(),
        registers: Vec::new(),
        numbers: FxHashMap::default(),
    };
    flattener.block(&draft.body);
    flattener.code.push(Instruction::Halt);
    let Flattener { mut code, registers, .. } = flattener;
    shorten_jumps(&mut code);

    let (mut used_arrays, mut used_tables) = (vec![false; draft.arrays.len()], vec![false; draft.tables.len()]);
    [draft.frame.health, draft.frame.results].iter().for_each(|array| used_arrays[array.index()] = true);
    for instruction in &code {
        let &Instruction::Op(op) = instruction else { continue };
        op.for_each_array_read(|array| used_arrays[array.index()] = true);
        op.array_written().into_iter().for_each(|array| used_arrays[array.index()] = true);
        if let Op::Lookup { table, .. } = op {
            used_tables[table.index()] = true;
        }
    }
    let append = |to: &mut Vec<i64>, values: &[i64], used: bool| {
        to.extend(if used { values } else { &[] });
        to.len() - if used { values.len() } else { 0 }..to.len()
    };

    let units = draft.frame.roster.units();
    let mut memory = vec![0; cell::ACTIVE];
    memory.extend((0..units).step_by(64).map(|first| (u64::MAX >> (first + 64).saturating_sub(units)) as i64));
    let arrays = draft.arrays.iter().zip(used_arrays);
    let arrays: Vec<_> = arrays
        .map(|(array, used)| Array {
            cells: append(&mut memory, &array.initial, used),
            kind: array.kind,
            bounds: array.bounds,
        })
        .collect();
    // A stat that nothing reads is still rolled, to keep the stream in step. It goes to a cell of its own.
    let spare = append(&mut memory, &[0], true).start;
    let rolls = draft.rolls.iter().map(|roll| {
        let cells = roll.arrays.iter().map(|array| &arrays[array.index()].cells).filter(|cells| !cells.is_empty());
        let cells: Vec<usize> = cells.map(|cells| cells.start + roll.row).collect();
        Roll {
            dice: roll.dice,
            modifier: roll.modifier,
            cells: [cells.first(), cells.last()].map(|cell| cell.copied().unwrap_or(spare)),
        }
    });
    let rolls = rolls.filter(|roll| purpose != Purpose::Solve || roll.cells[0] != spare).collect();

    let mut data = Vec::new();
    let tables =
        draft.tables.iter().zip(used_tables).map(|(table, used)| append(&mut data, &table.values, used)).collect();
    let groups_start = data.len();
    if units <= 64 {
        let mask = |group| draft.frame.roster.members(group).fold(0, |mask, unit| mask | 1 << unit);
        data.extend((0..=draft.frame.roster.groups().high).map(mask));
    }
    let dice_start = append(&mut data, &lay_out_dice(&draft.frame.dice), true).start;
    Program { code, registers, arrays, memory, rolls, data, tables, dice_start, groups_start, frame: draft.frame }
}

struct Flattener<'a> {
    draft: &'a Draft,
    purpose: Purpose,
    code: Vec<Instruction>,
    /// For each open scope, the jumps that wait for its end.
    breaks: FxHashMap<u32, Vec<usize>>,
    registers: Vec<Bounds>,
    numbers: FxHashMap<Reg, Reg>,
}

fn target_of(instruction: &mut Instruction) -> Option<&mut u32> {
    match instruction {
        Instruction::Jump(target) | Instruction::Branch { target, .. } | Instruction::Enter { end: target, .. } => {
            Some(target)
        }
        _ => None,
    }
}

impl Flattener<'_> {
    fn renumber(&mut self, reg: Reg) -> Reg {
        *self.numbers.entry(reg).or_insert_with(|| {
            self.registers.push(self.draft.registers[reg.index()]);
            Reg(self.registers.len() as u32 - 1)
        })
    }

    fn push(&mut self, instruction: Instruction) -> usize {
        self.code.push(instruction);
        self.code.len() - 1
    }

    fn land(&mut self, jump: usize) {
        let here = self.code.len() as u32;
        target_of(&mut self.code[jump]).into_iter().for_each(|target| *target = here);
    }

    fn block(&mut self, block: &Block) {
        for statement in block {
            match statement {
                &Statement::Op(mut op) => {
                    op.for_each_input_mut(|reg| *reg = self.renumber(*reg));
                    op.output_mut().into_iter().for_each(|reg| *reg = self.renumber(*reg));
                    self.push(Instruction::Op(op));
                }
                Statement::If(condition, yes, no) => self.branch(*condition, yes, no),
                Statement::Scope(label, scope, body) => {
                    let marked = matches!((scope, self.purpose), (Scope::Log, _) | (Scope::Call, Purpose::Solve));
                    let marker = marked.then(|| self.push(Instruction::Enter { scope: *scope, end: 0 }));
                    let start = self.code.len() as u32;
                    self.block(body);
                    if *scope == Scope::Loop {
                        self.push(Instruction::Jump(start));
                    }
                    self.breaks.remove(&label.0).into_iter().flatten().chain(marker).for_each(|jump| self.land(jump));
                }
                Statement::Break(label) => {
                    let jump = self.push(Instruction::Jump(0));
                    self.breaks.entry(label.0).or_default().push(jump);
                }
            }
        }
    }

    fn branch(&mut self, condition: Reg, yes: &Block, no: &Block) {
        let condition = self.renumber(condition);
        for (when, taken, other) in [(true, yes, no), (false, no, yes)] {
            if let [Statement::Break(label)] = taken[..] {
                let jump = self.push(Instruction::Branch { condition, when, target: 0 });
                self.breaks.entry(label.0).or_default().push(jump);
                return self.block(other);
            }
        }
        let (when, first, second) = if yes.is_empty() { (true, no, yes) } else { (false, yes, no) };
        let mut skip = self.push(Instruction::Branch { condition, when, target: 0 });
        self.block(first);
        if !second.is_empty() {
            let over = self.push(Instruction::Jump(0));
            self.land(std::mem::replace(&mut skip, over));
            self.block(second);
        }
        self.land(skip);
    }
}

/// A jump to a forward jump goes straight to where that one does, unless it would pass the end of a marked scope.
fn shorten_jumps(code: &mut [Instruction]) {
    let mut ends_scope = vec![false; code.len()];
    for instruction in &*code {
        if let Instruction::Enter { end, .. } = *instruction {
            ends_scope[end as usize] = true;
        }
    }
    for at in (0..code.len()).rev() {
        if let Instruction::Jump(target) | Instruction::Branch { target, .. } = code[at]
            && let Instruction::Jump(further) = code[target as usize]
            && further > target
            && !ends_scope[target as usize]
        {
            target_of(&mut code[at]).into_iter().for_each(|target| *target = further);
        }
    }
}
