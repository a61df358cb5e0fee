//! What compiled code asks for in place of long inline code. Each does just what the interpreter does.

use crate::fuel::Tank;
use crate::program::Program;
use crate::program::op::{Op, Operator};
use crate::program::real::Real;
use crate::random::Stream;
use crate::sorting;

/// Compiled code is given its address, and hands that back.
pub struct Host<'a> {
    pub program: &'a Program,
    pub called_out: &'a [Op],
    pub tank: &'a Tank<'a>,
}

pub extern "C" fn gcd(left: i64, right: i64) -> i64 {
    Operator::Gcd.apply(left, right).unwrap_or(1)
}

pub extern "C" fn root(left: i64, right: i64) -> i64 {
    Operator::Root.apply(left, right).unwrap_or(0)
}

pub extern "C" fn ratio(left: i64, right: i64) -> i64 {
    Operator::Ratio.apply(left, right).unwrap_or(i64::MIN)
}

pub extern "C" fn real(operator: usize, left: i64, right: i64) -> i64 {
    Real::OPERATORS[operator].apply(left, right).unwrap_or(i64::MIN)
}

impl Host<'_> {
    #[inline]
    pub fn run_op(&self, memory: &mut [i64], number: usize, first: i64, second: i64) -> i64 {
        let program = self.program;
        match self.called_out[number] {
            Op::Query { ask, .. } => {
                program.frame.roster.present(first, &memory[program.active_cells()]).answer(ask, second)
            }
            Op::Lead(lead) => lead.recall(first, program, memory),
            Op::Map(call) => crate::execute::ask_map(call, program, memory).0,
            Op::Sort(how) => {
                let mut stream = Stream(second as u64);
                sorting::sort(how, first, program, memory, &mut stream);
                stream.0 as i64
            }
            _ => unreachable!("no other operation is called out"),
        }
    }
}
