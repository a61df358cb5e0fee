//! Keeps every value that a register can have, where it follows from one other register with few values.
//!
//! Bounds alone lose too much. The attacks of eight orcs lie in rows among others, but each of those rows has the same
//! bonus to hit, and that is then a constant.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::program::bounds::Bounds;
use crate::program::op::Reg;

/// Each operation on a tabulated register costs lowering this many more, at most.
const MOST_VALUES: u64 = 128;

/// A value for each that `base` can have, in order.
#[derive(Clone)]
pub struct Tabulated {
    base: Reg,
    values: Rc<[i64]>,
}

#[derive(Clone, Default)]
pub struct Tabulation(FxHashMap<Reg, Tabulated>);

impl Tabulated {
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.values.iter().copied()).unwrap_or(Bounds::ANY)
    }
}

impl Tabulation {
    pub fn insert(&mut self, reg: Reg, tabulated: Tabulated) {
        self.0.insert(reg, tabulated);
    }

    /// Makes a base of a register that is never assigned to, unless it follows from one already.
    pub fn start(&mut self, base: Reg, bounds: Bounds) {
        if (1..MOST_VALUES).contains(&bounds.high.abs_diff(bounds.low)) {
            self.0.entry(base).or_insert_with(|| Tabulated { base, values: (bounds.low..=bounds.high).collect() });
        }
    }

    /// What `apply` makes of `inputs`, if all of them are constants or follow from one base.
    pub fn apply<const N: usize>(
        &self,
        inputs: [Reg; N],
        registers: &[Bounds],
        apply: impl Fn([i64; N]) -> Option<i64>,
    ) -> Option<Tabulated> {
        let (mut columns, mut first) = ([None; N], None);
        for (column, reg) in columns.iter_mut().zip(inputs) {
            if registers[reg.index()].single().is_none() {
                let tabulated = self.0.get(&reg)?;
                if first.get_or_insert(tabulated).base != tabulated.base {
                    return None;
                }
                *column = Some(&tabulated.values);
            }
        }
        let Tabulated { base, values } = first?;
        let row = |row: usize| {
            std::array::from_fn(|input| {
                columns[input].map_or(registers[inputs[input].index()].low, |values| values[row])
            })
        };
        Some(Tabulated {
            base: *base,
            values: (0..values.len()).map(|number| apply(row(number))).collect::<Option<_>>()?,
        })
    }
}
