//! Gives each value of a variable a register of its own, where all are set one after another in one block.
//!
//! `selects` leaves many such variables, and the other passes can do most with a register that is set only once.

use super::copies::count_writes;
use crate::program::code::{self, Block, Statement};
use crate::program::draft::Draft;
use crate::program::op::Reg;

#[derive(Clone, Copy)]
enum Life {
    Unseen,
    /// It starts with a write, and is set only in the block with this number, and read only inside that.
    InBlock(usize),
    Tangled,
}

pub fn split_variables(draft: &mut Draft) {
    let (writes, count) = (count_writes(draft), draft.registers.len());
    let shared = code::shared_registers(&draft.functions, count);
    let lives = (0..count).map(|reg| if writes[reg] > 1 && !shared[reg] { Life::Unseen } else { Life::Tangled });
    let mut survey = Survey { lives: lives.collect(), is_open: Vec::new() };
    let mut functions = std::mem::take(&mut draft.functions);
    functions.iter().for_each(|body| survey.block(body));
    let mut names = Vec::from_iter((0..count as u32).map(Reg));
    for body in &mut functions {
        code::for_each_statement_mut(body, &mut |statement| match statement {
            Statement::Op(op) => {
                op.for_each_input_mut(|reg| *reg = names[reg.index()]);
                if let Some(to) = op.output_mut().filter(|to| matches!(survey.lives[to.index()], Life::InBlock(_))) {
                    names[to.index()] = draft.register(draft.registers[to.index()]);
                    *to = names[to.index()];
                }
            }
            Statement::If(condition, ..) => *condition = names[condition.index()],
            _ => {}
        });
    }
    draft.functions = functions;
}

struct Survey {
    lives: Vec<Life>,
    /// For each block so far, whether the survey is still inside it.
    is_open: Vec<bool>,
}

impl Survey {
    fn block(&mut self, block: &Block) {
        let own = self.is_open.len();
        self.is_open.push(true);
        for statement in block {
            match *statement {
                Statement::Op(op) => {
                    op.for_each_input(|reg| self.read(reg));
                    if let Some(life) = op.output().map(|to| &mut self.lives[to.index()]) {
                        let fits = matches!(*life, Life::Unseen) || matches!(*life, Life::InBlock(it) if it == own);
                        *life = if fits { Life::InBlock(own) } else { Life::Tangled };
                    }
                }
                Statement::If(condition, ..) => self.read(condition),
                _ => {}
            }
            statement.blocks().for_each(|inner| self.block(inner));
        }
        self.is_open[own] = false;
    }

    fn read(&mut self, reg: Reg) {
        if !matches!(self.lives[reg.index()], Life::InBlock(block) if self.is_open[block]) {
            self.lives[reg.index()] = Life::Tangled;
        }
    }
}
