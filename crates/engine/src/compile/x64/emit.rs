//! Chooses the processor's instructions for a function whose variables have their homes.
//!
//! A result is made in its own register, or else in `rax`. `rdx` holds an index that has no register, or a constant that an
//! instruction cannot take, and only from when that operand is asked for until the next one is.

use rustc_hash::FxHashMap;

use super::allocate::{Allocation, Home};
use super::assembler::Register::{self, Rax, Rdx, Rsp};
use super::assembler::{Arithmetic, Assembler, Count, Label, Place, Shift};
use super::blocks::{Base, BlockId, Condition, Function, Instruction, Operand, Relation, Variable, Word};
use super::convention::{self, Callee};
use crate::compile::backend::{Binary, Helper, Unary};
use crate::compile::helpers::{self, Argument};

struct Emitter<'a> {
    code: &'a mut Assembler,
    allocation: &'a Allocation,
    callees: &'a [Callee],
    /// In bytes.
    frame: i32,
    blocks: Vec<Label>,
    /// By status, the code that ends the function with it.
    exits: FxHashMap<i64, Label>,
    /// The place of the next call among those of the source.
    call: usize,
}

pub fn function(
    function: &Function,
    allocation: &Allocation,
    callees: &[Callee],
    needs_host: bool,
    code: &mut Assembler,
) {
    let blocks = function.blocks.iter().map(|_| code.label()).collect();
    let (frame, exits) = (convention::size_of_frame(allocation.slots), FxHashMap::default());
    let mut emitter = Emitter { code, allocation, callees, frame, blocks, exits, call: 0 };
    emitter.enter(function, needs_host);

    let is_call = |it: &&Instruction| matches!(it, Instruction::Call { .. } | Instruction::Help { .. });
    let calls_in = |block: BlockId| function.blocks[block].instructions.iter().filter(is_call).count();
    let first_calls =
        function.order.iter().scan(0, |calls, &block| Some(std::mem::replace(calls, *calls + calls_in(block))));
    let mut layout = Vec::from_iter(function.order.iter().copied().zip(first_calls));
    layout.sort_by_key(|&(block, _)| function.blocks[block].is_cold);
    for (place, &(block, first_call)) in layout.iter().enumerate() {
        let next = layout.get(place + 1).map(|&(next, _)| next);
        emitter.code.place(emitter.blocks[block]);
        emitter.call = first_call;
        function.blocks[block].instructions.iter().for_each(|instruction| emitter.instruction(instruction, next));
    }
    for (status, label) in std::mem::take(&mut emitter.exits) {
        emitter.code.place(label);
        emitter.exit(Operand::Constant(status));
    }
}

fn small(operand: Operand) -> Option<i32> {
    if let Operand::Constant(number) = operand { number.try_into().ok() } else { None }
}

impl Emitter<'_> {
    fn enter(&mut self, function: &Function, needs_host: bool) {
        const PAGE: usize = 4096;
        self.code.arithmetic_with(Arithmetic::Subtract, Rsp.into(), self.frame);
        // A stack grows by one page at a time, so a large frame must touch each in turn.
        for offset in (0..=self.frame).rev().step_by(PAGE).skip(1).chain((self.frame > PAGE as i32).then_some(0)) {
            self.code.test(Rax, convention::in_frame(offset));
        }
        if needs_host {
            self.code.store(convention::HOST, Rax);
        }
        if function.counts {
            self.code.store(convention::in_frame(convention::COUNTERS.offset), Rdx);
        }
        for &variable in &self.allocation.zeroed {
            self.copy(self.home(variable), Operand::Constant(0));
        }
    }

    /// `next` is the block that comes after this one.
    fn instruction(&mut self, instruction: &Instruction, next: Option<BlockId>) {
        match *instruction {
            Instruction::Copy { to, from } => self.copy(self.home(to), from),
            Instruction::Unary { to, operator, value } => {
                let count = match operator {
                    Unary::CountOnes => Count::Ones,
                    Unary::LeadingZeros => Count::LeadingZeros,
                    Unary::TrailingZeros => Count::TrailingZeros,
                };
                let (target, value) = (self.target(to), self.place(value));
                self.code.count(count, target, value);
                self.code.store(self.home(to), target);
            }
            Instruction::Binary { to, operator, left, right, status } => {
                let result = self.binary(self.target(to), operator, [left, right], status.is_some());
                status.inspect(|&status| self.exit_if(Relation::Overflow, status));
                self.code.store(self.home(to), result);
            }
            Instruction::Flag { to, condition } => {
                let (relation, target) = (self.compare(condition), self.target(to));
                self.code.load_flag(relation, target);
                self.code.store(self.home(to), target);
            }
            Instruction::Select { to, condition, yes, no } => self.select(to, condition, [yes, no]),
            // Only a word needs `rdx`, and a value that is stored is never one.
            Instruction::Store { word, value } => {
                let place = self.word(word);
                self.copy(place, value);
            }
            Instruction::Call { to, function } => self.around_call(to, |this| {
                let callee = &this.callees[function.index()];
                if callee.needs_host {
                    this.code.load(Rax, convention::HOST);
                }
                this.code.call(callee.start);
            }),
            Instruction::Help { to, helper, first, second } => {
                self.around_call(to, |this| this.call_helper(helper, [first, second]))
            }
            Instruction::ExitIf { condition, status } => {
                let relation = self.compare(condition);
                self.exit_if(relation, status);
            }
            Instruction::Jump(block) => self.go_to(block, next),
            Instruction::Branch { condition, yes, no } => {
                let (condition, yes, no) =
                    if Some(yes) == next { (condition.opposite(), no, yes) } else { (condition, yes, no) };
                let relation = self.compare(condition);
                self.code.jump_if(relation, self.blocks[yes]);
                self.go_to(no, next);
            }
            Instruction::Exit(status) => self.exit(status),
        }
    }

    fn home(&self, variable: Variable) -> Place {
        match self.allocation.homes[variable as usize].expect("each variable that is mentioned has a home") {
            Home::Register(register) => register.into(),
            Home::Slot(slot) => convention::slot(slot),
        }
    }

    /// Where to make a variable's new value.
    fn target(&self, variable: Variable) -> Register {
        if let Place::Register(register) = self.home(variable) { register } else { Rax }
    }

    fn is_in(&self, operand: Operand, register: Register) -> bool {
        matches!(operand, Operand::Variable(variable) if self.home(variable) == register.into())
    }

    fn needs(&self, operand: Operand, register: Register) -> bool {
        operand.variable().is_some_and(|variable| self.home(variable) == register.into())
    }

    fn word(&mut self, Word { base, offset, index }: Word) -> Place {
        let base = match base {
            Base::Memory => convention::MEMORY,
            Base::Data => convention::DATA,
            Base::Frame => Rsp,
        };
        Place::Memory { base, index: index.map(|index| self.in_register(Operand::Variable(index), Rdx)), offset }
    }

    fn place(&mut self, operand: Operand) -> Place {
        match operand {
            Operand::Constant(_) => self.in_register(operand, Rdx).into(),
            Operand::Variable(variable) => self.home(variable),
            Operand::Word(word) => self.word(word),
        }
    }

    /// Its own register if it has one, and otherwise `scratch`.
    fn in_register(&mut self, operand: Operand, scratch: Register) -> Register {
        if let Operand::Variable(variable) = operand
            && let Place::Register(register) = self.home(variable)
        {
            return register;
        }
        self.load(scratch, operand);
        scratch
    }

    fn load(&mut self, to: Register, from: Operand) {
        if let Operand::Constant(number) = from {
            return self.code.load_number(to, number);
        }
        let from = self.place(from);
        self.code.load(to, from);
    }

    fn copy(&mut self, to: Place, from: Operand) {
        match (to, small(from)) {
            (Place::Register(to), _) => self.load(to, from),
            (_, Some(number)) => self.code.store_number(to, number),
            (_, None) => {
                let from = self.in_register(from, Rax);
                self.code.store(to, from);
            }
        }
    }

    /// Sets the flags, and gives what they show if the condition holds.
    fn compare(&mut self, Condition { relation, left, right, is_of_common_bits }: Condition) -> Relation {
        match small(right) {
            Some(number) if is_of_common_bits => {
                let left = self.place(left);
                self.code.test_with(left, number);
            }
            Some(number) => match self.place(left) {
                Place::Register(register) if number == 0 => self.code.test(register, register.into()),
                place => self.code.arithmetic_with(Arithmetic::Compare, place, number),
            },
            _ => {
                let (left, right) = (self.in_register(left, Rax), self.place(right));
                match is_of_common_bits {
                    true => self.code.test(left, right),
                    false => self.code.arithmetic(Arithmetic::Compare, left, right),
                }
            }
        }
        relation
    }

    fn select(&mut self, to: Variable, condition: Condition, [yes, no]: [Operand; 2]) {
        let (relation, target) = (self.compare(condition), self.target(to));
        let (relation, yes, no) =
            if self.is_in(yes, target) { (relation.opposite(), no, yes) } else { (relation, yes, no) };
        self.load(target, no);
        let yes = self.place(yes);
        self.code.load_if(relation, target, yes);
        self.code.store(self.home(to), target);
    }

    /// Gives the register that has the result, which is `target` if that can be done. If it `is_checked`, the flags show any overflow.
    fn binary(
        &mut self,
        target: Register,
        operator: Binary,
        [left, right]: [Operand; 2],
        is_checked: bool,
    ) -> Register {
        use Binary::*;
        let commutes = matches!(operator, Add | Multiply | And | Or | Xor | Min | MinUnsigned | Max);
        // A conditional move takes no constant, so there it is best loaded first.
        let constant = if matches!(operator, Min | MinUnsigned | Max) { right } else { left };
        let is_better_swapped =
            !self.is_in(left, target) && (self.is_in(right, target) || matches!(constant, Operand::Constant(_)));
        let [left, right] = if commutes && is_better_swapped { [right, left] } else { [left, right] };
        match (operator, small(right)) {
            (Multiply, Some(number)) => {
                let left = self.place(left);
                self.code.multiply_by(target, left, number);
                target
            }
            (Add, Some(number)) if !is_checked => {
                let left = self.in_register(left, target);
                self.code.load_sum(target, left, number);
                target
            }
            (MultiplyHigh, _) => {
                self.load(Rax, left);
                let right = self.place(right);
                self.code.multiply_wide(right);
                Rdx
            }
            (DivideUnsigned, _) => {
                self.load(Rax, left);
                let divisor = self.place(right);
                self.code.load_number(Rdx, 0);
                self.code.divide_wide(divisor);
                Rax
            }
            _ => {
                let target = if self.needs(right, target) && !self.is_in(left, target) { Rax } else { target };
                self.load(target, left);
                self.apply(target, operator, right);
                target
            }
        }
    }

    /// `target` has the left operand.
    fn apply(&mut self, target: Register, operator: Binary, right: Operand) {
        match operator {
            Binary::Add => self.arithmetic(Arithmetic::Add, target, right),
            Binary::Subtract => self.arithmetic(Arithmetic::Subtract, target, right),
            Binary::And => self.arithmetic(Arithmetic::And, target, right),
            Binary::Or => self.arithmetic(Arithmetic::Or, target, right),
            Binary::Xor => self.arithmetic(Arithmetic::Xor, target, right),
            Binary::AndNot => {
                self.load(Rdx, right);
                self.code.not(Rdx);
                self.code.arithmetic(Arithmetic::And, target, Rdx.into());
            }
            Binary::Multiply => {
                let right = self.place(right);
                self.code.multiply(target, right);
            }
            Binary::ShiftLeft => self.shift(Shift::Left, target, right),
            Binary::ShiftRight => self.shift(Shift::Right, target, right),
            Binary::ShiftRightSigned => self.shift(Shift::RightSigned, target, right),
            Binary::Min => self.replace_if(Relation::Greater, target, right),
            Binary::MinUnsigned => self.replace_if(Relation::Above, target, right),
            Binary::Max => self.replace_if(Relation::Less, target, right),
            _ => unreachable!("the others are flags, or need more than one register"),
        }
    }

    fn arithmetic(&mut self, operator: Arithmetic, target: Register, right: Operand) {
        if let Some(number) = small(right) {
            return self.code.arithmetic_with(operator, target.into(), number);
        }
        let right = self.place(right);
        self.code.arithmetic(operator, target, right);
    }

    fn shift(&mut self, shift: Shift, target: Register, bits: Operand) {
        if let Operand::Constant(bits) = bits {
            return self.code.shift_by(shift, target, bits as u8 % 64);
        }
        let bits = self.in_register(bits, Rdx);
        self.code.shift(shift, target, bits);
    }

    /// Takes `other` in place of what `target` has, if that stands in this relation to it.
    fn replace_if(&mut self, relation: Relation, target: Register, other: Operand) {
        let other = self.in_register(other, Rdx).into();
        self.code.arithmetic(Arithmetic::Compare, target, other);
        self.code.load_if(relation, target, other);
    }

    fn around_call(&mut self, to: Variable, call: impl FnOnce(&mut Self)) {
        let saved = &self.allocation.saved[self.call];
        self.call += 1;
        saved.iter().for_each(|&(register, slot)| self.code.store(convention::slot(slot), register));
        call(self);
        saved.iter().for_each(|&(register, slot)| self.code.load(register, convention::slot(slot)));
        self.code.store(self.home(to), Rax);
    }

    /// The two values go by way of the scratch registers, since each may be where another argument belongs.
    fn call_helper(&mut self, helper: Helper, [first, second]: [Operand; 2]) {
        let (address, leading) = helpers::of(helper);
        self.load(Rax, first);
        self.load(Rdx, second);
        self.code.store(convention::argument(leading.len() + 1), Rdx);
        self.code.store(convention::argument(leading.len()), Rax);
        for (number, argument) in leading.into_iter().enumerate() {
            match argument {
                Argument::Host => self.code.load(Rax, convention::HOST),
                Argument::Memory => self.code.load(Rax, convention::MEMORY.into()),
                Argument::Number(value) => self.code.load_number(Rax, value),
            }
            self.code.store(convention::argument(number), Rax);
        }
        self.code.load_number(Rax, address as i64);
        self.code.call_rax();
    }

    fn go_to(&mut self, block: BlockId, next: Option<BlockId>) {
        if Some(block) != next {
            self.code.jump(self.blocks[block]);
        }
    }

    fn exit_if(&mut self, relation: Relation, status: i64) {
        let exit = *self.exits.entry(status).or_insert_with(|| self.code.label());
        self.code.jump_if(relation, exit);
    }

    fn exit(&mut self, status: Operand) {
        self.load(Rax, status);
        self.code.arithmetic_with(Arithmetic::Add, Rsp.into(), self.frame);
        self.code.ret();
    }
}
