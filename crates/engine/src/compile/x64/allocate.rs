//! Gives each variable one home for its whole life: a register, or a slot in its function's frame.
//!
//! The variables that are used most choose first, and each takes a register that is free wherever it is live (priority-based
//! colouring, Chow and Hennessy 1990). A register that a call changes must be saved around that call, which may cost more than it gains.

use std::cmp::Reverse;
use std::ops::Range;

use smallvec::SmallVec;

use super::assembler::{Register, Registers, members};
use super::blocks::{Function, Instruction, Operand, Variable};
use super::convention::{self, Callee};
use super::liveness::{Life, Liveness};

/// One register serves many short lives in the time of one long one. So each use of a short one counts this many times.
const FAVOUR_FOR_SHORT_LIVES: f32 = 8.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Register(Register),
    Slot(u32),
}

pub struct Allocation {
    /// By variable. One that is never mentioned has none.
    pub homes: Vec<Option<Home>>,
    pub slots: u32,
    /// For each call in the order of the source, the registers to save, each with its slot.
    pub saved: Vec<SmallVec<[(Register, u32); 4]>>,
    /// The variables that must start as 0.
    pub zeroed: Vec<Variable>,
    /// The registers that the function may change, itself or by its calls.
    pub changes: Registers,
}

struct Call {
    /// Where it reads its arguments.
    point: u32,
    weight: f32,
    changes: Registers,
}

struct Allocator {
    allocation: Allocation,
    calls: Vec<Call>,
    /// By point.
    taken: Vec<Registers>,
    /// By variable: how often it is read and written, and those that would need no move if they shared its register.
    uses: Vec<f32>,
    partners: Vec<SmallVec<[Variable; 4]>>,
}

fn is_short(life: &Life) -> bool {
    const MOST_POINTS: usize = 24;
    life.stretches.iter().map(Range::len).sum::<usize>() <= MOST_POINTS
}

impl Allocation {
    /// `callees` has what each function that it calls can change.
    pub fn of(function: &Function, callees: &[Callee]) -> Self {
        let mut liveness = Liveness::of(function);
        let mut allocator = Allocator::new(function, callees, liveness.points());
        let used = (0..function.variables as Variable).filter(|&variable| allocator.uses[variable as usize] > 0.0);
        let lives = Vec::from_iter(used.map(|variable| (variable, liveness.life_of(variable))));
        let priority = |(variable, life): &(Variable, Life)| {
            allocator.uses[*variable as usize] * if is_short(life) { FAVOUR_FOR_SHORT_LIVES } else { 1.0 }
        };
        // The bits of a positive number have its order.
        let mut order =
            Vec::from_iter(lives.iter().enumerate().map(|(place, it)| (Reverse(priority(it).to_bits()), place)));
        order.sort_unstable();
        let mut left = Vec::new();
        for &(variable, ref life) in order.into_iter().map(|(_, place)| &lives[place]) {
            allocator.allocation.zeroed.extend(life.is_read_unset.then_some(variable));
            let among = if is_short(life) { convention::FREE } else { convention::FREE & !convention::FOR_SHORT_LIVES };
            if !allocator.give_register(variable, life, among) {
                left.push((variable, life));
            }
        }
        for (variable, life) in left {
            if !allocator.give_register(variable, life, convention::FOR_SHORT_LIVES) {
                allocator.allocation.homes[variable as usize] = Some(Home::Slot(allocator.new_slot()));
            }
        }
        allocator.allocation
    }
}

impl Allocator {
    fn new(function: &Function, callees: &[Callee], points: usize) -> Self {
        let (mut uses, mut calls) = (vec![0.0; function.variables], Vec::new());
        let mut partners = vec![SmallVec::new(); function.variables];
        for ((instruction, weight), number) in function.instructions().zip(0..) {
            instruction.for_each_input(|variable| uses[variable as usize] += weight);
            instruction.output().inspect(|&to| uses[to as usize] += weight);
            let point = 2 * number;
            match *instruction {
                Instruction::Call { function, .. } => {
                    calls.push(Call { point, weight, changes: callees[function.index()].changes })
                }
                Instruction::Help { .. } => calls.push(Call { point, weight, changes: convention::CHANGED_BY_C }),
                Instruction::Copy { to, from: Operand::Variable(from) }
                | Instruction::Binary { to, left: Operand::Variable(from), .. }
                | Instruction::Select { to, no: Operand::Variable(from), .. } => {
                    partners[to as usize].push(from);
                    partners[from as usize].push(to);
                }
                _ => {}
            }
        }
        let allocation = Allocation {
            homes: vec![None; function.variables],
            slots: 0,
            saved: vec![SmallVec::new(); calls.len()],
            zeroed: Vec::new(),
            changes: calls.iter().fold(0, |all, call| all | call.changes),
        };
        Self { allocation, calls, taken: vec![0; points], uses, partners }
    }

    fn new_slot(&mut self) -> u32 {
        self.allocation.slots += 1;
        self.allocation.slots - 1
    }

    /// Says whether one of `among` was free, and worth having.
    fn give_register(&mut self, variable: Variable, life: &Life, among: Registers) -> bool {
        let mut free = among;
        for stretch in &life.stretches {
            free &= !self.taken[stretch.start as usize..stretch.end as usize].iter().fold(0, |all, taken| all | taken);
            if free == 0 {
                return false;
            }
        }
        let (crossed, wished) = (self.calls_within(life), self.registers_of_partners(variable));
        // To save and restore is two moves, where each use of a slot is one.
        let cost = |register: Register| {
            let saving =
                crossed.iter().map(|&call| &self.calls[call]).filter(|call| call.changes & register.bit() != 0);
            (2.0 * saving.map(|call| call.weight).sum::<f32>(), wished & register.bit() == 0)
        };
        let costs = members(free).map(|register| (cost(register), register));
        let best = costs.reduce(|best, other| if other.0 < best.0 { other } else { best });
        let Some((_, register)) = best.filter(|((cost, _), _)| *cost < self.uses[variable as usize]) else {
            return false;
        };

        for stretch in &life.stretches {
            self.taken[stretch.start as usize..stretch.end as usize].iter_mut().for_each(|it| *it |= register.bit());
        }
        self.allocation.homes[variable as usize] = Some(Home::Register(register));
        self.allocation.changes |= register.bit();
        let mut slot = None;
        for call in crossed {
            if self.calls[call].changes & register.bit() != 0 {
                let slot = *slot.get_or_insert_with(|| self.new_slot());
                self.allocation.saved[call].push((register, slot));
            }
        }
        true
    }

    /// The places of the calls that it is live across.
    fn calls_within(&self, life: &Life) -> SmallVec<[usize; 8]> {
        let within = |stretch: &Range<u32>| {
            let first = self.calls.partition_point(|call| call.point < stretch.start);
            first..first + self.calls[first..].iter().take_while(|call| call.point + 1 < stretch.end).count()
        };
        life.stretches.iter().flat_map(within).collect()
    }

    fn registers_of_partners(&self, variable: Variable) -> Registers {
        let homes = self.partners[variable as usize].iter().map(|&partner| self.allocation.homes[partner as usize]);
        homes.fold(0, |all, home| if let Some(Home::Register(register)) = home { all | register.bit() } else { all })
    }
}
