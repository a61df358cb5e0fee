//! Tries a piece of code before the fight, with bounds in place of values, to see what a filter makes of some units.

use rustc_hash::FxHashMap;

use super::builder::Builder;
use crate::program::bounds::Bounds;
use crate::program::code::{Block, Label, Scope, Statement};
use crate::program::op::{Op, Reg};

/// The result of code that does nothing else, given some of its inputs. Where a branch can go either way, it goes both.
pub fn result_of(code: &Block, result: Reg, given: &[(Reg, Bounds)], builder: &Builder) -> Option<Bounds> {
    let mut trial = Trial { builder, values: given.iter().copied().collect(), left: Vec::new() };
    (trial.block(code)? && trial.left.is_empty()).then(|| trial.get(result))
}

struct Trial<'a> {
    builder: &'a Builder,
    /// All that each register has been set to.
    values: FxHashMap<Reg, Bounds>,
    /// The open scopes that a `Break` has left.
    left: Vec<Label>,
}

impl Trial<'_> {
    fn get(&self, reg: Reg) -> Bounds {
        self.values.get(&reg).copied().unwrap_or(self.builder.bounds(reg))
    }

    /// Whether its end can be reached, or `None` if it can have an effect.
    fn block(&mut self, block: &Block) -> Option<bool> {
        for statement in block {
            let goes_on = match statement {
                Statement::Op(op) => self.op(*op).map(|()| true)?,
                Statement::If(condition, yes, no) => {
                    let condition = self.get(*condition);
                    (condition.high != 0 && self.block(yes)?) | (condition.low == 0 && self.block(no)?)
                }
                Statement::Scope(label, Scope::Plain | Scope::Call(_), body) => {
                    let goes_on = self.block(body)? || self.left.contains(label);
                    self.left.retain(|left| left != label);
                    goes_on
                }
                Statement::Break(label) => {
                    self.left.push(*label);
                    false
                }
                Statement::Scope(..) | Statement::Call(_) => return None,
            };
            if !goes_on {
                return Some(false);
            }
        }
        Some(true)
    }

    fn op(&mut self, op: Op) -> Option<()> {
        let to = op.output().filter(|&to| !self.builder.is_assignable(to))?;
        let value = match op {
            Op::Copy { from, .. } => self.get(from),
            Op::Binary { operator, left, right, .. } => match operator.bounds(self.get(left), self.get(right)) {
                (value, false) => value,
                (_, true) => return None,
            },
            Op::Select { condition, yes, no, .. } => match self.get(condition).single() {
                Some(known) => self.get(if known == 0 { no } else { yes }),
                None => self.get(yes).hull(self.get(no)),
            },
            Op::Lookup { table, index, .. } => self.builder.tables[table.index()].bounds_at(self.get(index)),
            Op::Load { .. } | Op::Query { .. } | Op::Lead(_) => Bounds::ANY,
            _ => return None,
        };
        let value = value.clamped_to(self.builder.bounds(to));
        self.values.entry(to).and_modify(|earlier| *earlier = earlier.hull(value)).or_insert(value);
        Some(())
    }
}
