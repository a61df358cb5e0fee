//! Structured code: operations in blocks, loops and functions, with no jumps and no recursion.
//!
//! Since no function is ever running twice, all share one set of registers. A caller copies its arguments to the
//! registers that the function reads, and its results from those that it writes.

use super::notes::CallId;
use super::op::{FunctionId, Op, Reg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub enum Statement {
    Op(Op),
    If(Reg, Block, Block),
    Scope(Label, Scope, Block),
    /// Leaves the scope with this label, which is in the same function.
    Break(Label),
    Call(FunctionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Plain,
    /// Repeats until it is left.
    Loop,
    /// The body of one of the rules' functions, or the handlers of an event. The solver may summarise it.
    Call(CallId),
    /// Only a replay runs it, and nothing in it can affect the fight.
    Log,
}

impl Statement {
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let blocks = match self {
            Self::If(_, yes, no) => [Some(yes), Some(no)],
            Self::Scope(_, _, body) => [Some(body), None],
            Self::Op(_) | Self::Break(_) | Self::Call(_) => [None, None],
        };
        blocks.into_iter().flatten()
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        let blocks = match self {
            Self::If(_, yes, no) => [Some(yes), Some(no)],
            Self::Scope(_, _, body) => [Some(body), None],
            Self::Op(_) | Self::Break(_) | Self::Call(_) => [None, None],
        };
        blocks.into_iter().flatten()
    }
}

/// Visits each statement before those inside it. It does not go into the functions that are called.
/// Every pass runs this several times, so it matches on the statement itself and makes no iterator of its `blocks`.
pub fn for_each_statement(block: &[Statement], visit: &mut impl FnMut(&Statement)) {
    for statement in block {
        visit(statement);
        match statement {
            Statement::If(_, yes, no) => [yes, no].into_iter().for_each(|arm| for_each_statement(arm, visit)),
            Statement::Scope(_, _, body) => for_each_statement(body, visit),
            Statement::Op(_) | Statement::Break(_) | Statement::Call(_) => {}
        }
    }
}

pub fn for_each_statement_mut(block: &mut [Statement], visit: &mut impl FnMut(&mut Statement)) {
    for statement in block {
        visit(statement);
        match statement {
            Statement::If(_, yes, no) => [yes, no].into_iter().for_each(|arm| for_each_statement_mut(arm, visit)),
            Statement::Scope(_, _, body) => for_each_statement_mut(body, visit),
            Statement::Op(_) | Statement::Break(_) | Statement::Call(_) => {}
        }
    }
}

pub fn for_each_op(block: &[Statement], visit: &mut impl FnMut(Op)) {
    for_each_statement(block, &mut |statement| {
        if let Statement::Op(op) = statement {
            visit(*op);
        }
    });
}

/// Removes the operations that `keeps` does not, at any depth.
pub fn retain_ops(block: &mut Block, keeps: &mut impl FnMut(Op) -> bool) {
    block.retain_mut(|statement| {
        for inner in statement.blocks_mut() {
            retain_ops(inner, keeps);
        }
        if let Statement::Op(op) = statement { keeps(*op) } else { true }
    });
}

/// Visits each register every time that it is read or written.
pub fn for_each_register(block: &[Statement], visit: &mut impl FnMut(Reg)) {
    for_each_statement(block, &mut |statement| match *statement {
        Statement::Op(op) => {
            op.for_each_input(&mut *visit);
            if let Some(to) = op.output() {
                visit(to);
            }
        }
        Statement::If(condition, ..) => visit(condition),
        _ => {}
    });
}

/// How many statements it has, at any depth.
pub fn size(block: &[Statement]) -> usize {
    let mut size = 0;
    for_each_statement(block, &mut |_| size += 1);
    size
}

/// How many statements the first function would have with every call filled in.
pub fn size_filled_in(functions: &[Block]) -> u64 {
    size_filled_in_but_for(functions, &[])
}

/// The same, where a call of any of `kept` stays one statement.
pub fn size_filled_in_but_for(functions: &[Block], kept: &[FunctionId]) -> u64 {
    fn of(function: usize, functions: &[Block], known: &mut [Option<u64>]) -> u64 {
        if let Some(size) = known[function] {
            return size;
        }
        let mut size = 0u64;
        for_each_statement(&functions[function], &mut |statement| {
            let own = if let Statement::Call(callee) = statement { of(callee.index(), functions, known) } else { 1 };
            size = size.saturating_add(own);
        });
        *known[function].insert(size)
    }
    let mut known = vec![None; functions.len()];
    kept.iter().for_each(|function| known[function.index()] = Some(1));
    of(0, functions, &mut known)
}

pub fn leaves(block: &[Statement], label: Label) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Break(target) => *target == label,
        _ => statement.blocks().any(|inner| leaves(inner, label)),
    })
}

/// For each of `count` registers, whether more than one function uses it.
pub fn shared_registers(functions: &[Block], count: usize) -> Vec<bool> {
    let (mut shared, mut last_user) = (vec![false; count], vec![None; count]);
    for (function, body) in functions.iter().enumerate().filter(|_| functions.len() > 1) {
        for_each_register(body, &mut |reg| {
            shared[reg.index()] |= last_user[reg.index()].replace(function).is_some_and(|other| other != function);
        });
    }
    shared
}
