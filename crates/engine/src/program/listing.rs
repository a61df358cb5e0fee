//! Code as a list with jumps, so that one number says where a fight has got to. The interpreter and the solver run this.

use super::code::{Block, Scope};
use super::op::{FunctionId, Op, Reg};
use super::walk::{Visitor, walk};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    Op(Op),
    Jump(u32),
    /// Jumps if the condition is `when`.
    Branch {
        condition: Reg,
        when: bool,
        target: u32,
    },
    /// A call or a log runs from here to just before `end`.
    Enter {
        scope: Scope,
        end: u32,
    },
    /// Runs the function that starts here, up to its `Halt`.
    Call(u32),
    /// Ends a function, or the fight.
    Halt,
}

/// What a listing makes of the rules' calls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Calls {
    Kept,
    /// Every call has its own copy of the code, after an `Enter`.
    FilledIn,
}

/// The fight starts at instruction 0.
pub fn list(functions: &[Block], calls: Calls) -> Vec<Instruction> {
    let mut lister = Lister { functions, calls, code: Vec::new(), open: Vec::new() };
    let mut starts = Vec::new();
    for function in if calls == Calls::Kept { functions } else { &functions[..1] } {
        starts.push(lister.code.len() as u32);
        walk(function, &mut lister);
        lister.code.push(Instruction::Halt);
    }
    for instruction in &mut lister.code {
        if let Instruction::Call(callee) = instruction {
            *callee = starts[*callee as usize];
        }
    }
    shorten_jumps(&mut lister.code);
    lister.code
}

struct Lister<'a> {
    functions: &'a [Block],
    calls: Calls,
    code: Vec<Instruction>,
    open: Vec<OpenScope>,
}

struct OpenScope {
    start: u32,
    /// The instructions that wait to know where it ends.
    waiting: Vec<usize>,
}

impl Lister<'_> {
    fn push_waiting(&mut self, instruction: Instruction, depth: usize) {
        let scope = self.open.len() - 1 - depth;
        self.open[scope].waiting.push(self.code.len());
        self.code.push(instruction);
    }
}

impl Visitor for Lister<'_> {
    fn open(&mut self, scope: Scope) {
        self.open.push(OpenScope { start: self.code.len() as u32, waiting: Vec::new() });
        let is_filled_in = scope == Scope::Call(None) && self.calls == Calls::FilledIn;
        if is_filled_in || matches!(scope, Scope::Log | Scope::Call(Some(_))) {
            self.push_waiting(Instruction::Enter { scope, end: 0 }, 0);
        }
    }

    fn close(&mut self, scope: Scope) {
        let OpenScope { start, waiting } = self.open.pop().expect("a scope is open");
        if scope == Scope::Loop {
            self.code.push(Instruction::Jump(start));
        }
        let end = self.code.len() as u32;
        for at in waiting {
            self.code[at].aim_at(end);
        }
    }

    fn leave(&mut self, depth: usize) {
        self.push_waiting(Instruction::Jump(0), depth);
    }

    fn leave_if(&mut self, condition: Reg, when: bool, depth: usize) {
        self.push_waiting(Instruction::Branch { condition, when, target: 0 }, depth);
    }

    fn op(&mut self, op: Op) {
        self.code.push(Instruction::Op(op));
    }

    fn call(&mut self, function: FunctionId) {
        match self.calls {
            Calls::Kept => self.code.push(Instruction::Call(function.0)),
            Calls::FilledIn => walk(&self.functions[function.index()], self),
        }
    }
}

impl Instruction {
    fn aim_at(&mut self, place: u32) {
        if let Self::Jump(target) | Self::Branch { target, .. } | Self::Enter { end: target, .. } = self {
            *target = place;
        }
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
            code[at].aim_at(further);
        }
    }
}
