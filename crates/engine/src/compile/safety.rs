//! Keeps compiled code inside its own memory and data, without trusting the optimiser.
//!
//! The bounds of a program are taken as claims, and proved by induction: memory and registers start within theirs, and
//! each operation keeps its result within its own if its inputs are within theirs. That is worked out here afresh, with
//! none of the optimiser's code. Where it does not follow, as for a counter that only its loop keeps small, the result
//! is clamped. Only the claims that an index or a divisor relies on need this. For a family, it holds of every member.

use super::guards::Guards;
use crate::program::Program;
use crate::program::bounds::Bounds;
use crate::program::code::for_each_op;
use crate::program::family::Varying;
use crate::program::op::{ArrayId, Ask, Draw, Op, Operator, Reg};

/// The least and the greatest value, in a type that their sums and products fit.
type Interval = [i128; 2];

const ANY: Interval = [i64::MIN as i128, i64::MAX as i128];

pub struct Safety {
    /// For each register and then each array, whether its claim is relied on.
    relied_on: Vec<bool>,
    pub guards: Guards,
}

impl Safety {
    /// # Panics
    /// If an index could be outside its array even by the claims, or memory starts outside them. That is a fault of ours.
    pub fn of(program: &Program) -> Self {
        let mut writers = vec![Vec::new(); program.registers.len() + program.arrays.len()];
        let mut waiting = Vec::new();
        for body in &*program.functions {
            for_each_op(body, &mut |op| {
                if let Some((place, _)) = written(program, op) {
                    writers[place].push(op);
                }
                if let Some((reg, allowed)) = demand(program, op) {
                    assert!(is_within(claim(program, reg), allowed), "{op:?} could reach outside its data");
                    waiting.push(reg.index());
                }
            });
        }
        let guards = Guards::of(program, |reg| writers[reg.index()].len() == 1);
        let mut relied_on = vec![false; writers.len()];
        while let Some(place) = waiting.pop() {
            if !std::mem::replace(&mut relied_on[place], true) {
                for &op in &writers[place] {
                    waiting.extend(premises(program, op));
                    waiting.extend(op.output().and_then(|to| guards.count_for(to)).map(Reg::index));
                }
            }
        }
        assert!(
            starts_within_claims(program, &relied_on[program.registers.len()..]),
            "memory starts outside its bounds"
        );
        Self { relied_on, guards }
    }

    pub fn relies_on(&self, reg: Reg) -> bool {
        self.relied_on[reg.index()]
    }

    /// The low and the high end that what `op` writes must be clamped to, if they are not proved.
    pub fn unproved(&self, program: &Program, op: Op) -> [Option<i64>; 2] {
        let Some((_, claimed)) = written(program, op).filter(|&(place, _)| self.relied_on[place]) else {
            return [None; 2];
        };
        let [low, high] = outcome(program, op);
        [(low < claimed.low.into()).then_some(claimed.low), (high > claimed.high.into()).then_some(claimed.high)]
    }
}

/// Whether the lesser of two registers is taken without their signs. The second is then a constant, and the result lies
/// from 0 to that whatever the first holds. So a loop's counter needs no clamp of its own.
pub fn caps(program: &Program, left: Reg, right: Reg) -> bool {
    let ([low, high], [cap, same]) = (claim(program, left), claim(program, right));
    low == 0 && cap == same && (0..high).contains(&cap) && high > 1
}

fn interval(bounds: Bounds) -> Interval {
    [bounds.low.into(), bounds.high.into()]
}

fn claim(program: &Program, reg: Reg) -> Interval {
    interval(program.registers[reg.index()])
}

fn is_within([low, high]: Interval, [least, most]: Interval) -> bool {
    least <= low && high <= most
}

fn spanning(values: impl IntoIterator<Item = i128>) -> Interval {
    values.into_iter().fold([i128::MAX, i128::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

fn place_of(program: &Program, array: ArrayId) -> usize {
    program.registers.len() + array.index()
}

/// The register or array that `op` puts a new value in, and its claim. A sort only moves an array's values about.
fn written(program: &Program, op: Op) -> Option<(usize, Bounds)> {
    match op {
        Op::Store { array, .. } | Op::Tally { array, .. } => {
            Some((place_of(program, array), program.arrays[array.index()].bounds))
        }
        // A constant is never read back from where it was written.
        _ => op
            .output()
            .map(|to| (to.index(), program.registers[to.index()]))
            .filter(|(_, bounds)| bounds.single().is_none()),
    }
}

/// The input that `op` would go astray or trap without, and what it must be. Helpers check their own indexes.
fn demand(program: &Program, op: Op) -> Option<(Reg, Interval)> {
    let indexes = |len: usize| [0, len as i128 - 1];
    // The answer for an empty group serves the code as a sentinel, and so as an index.
    let assert_is_unit =
        |unit: u32| assert!((unit as usize) < program.frame.roster.units(), "{op:?} could reach outside its data");
    Some(match op {
        Op::Lookup { table, index, .. } => (index, indexes(program.tables[table.index()].len())),
        Op::Load { array, index, .. } | Op::Store { array, index, .. } | Op::Tally { array, unit: index, .. } => {
            (index, indexes(program.cells(array).len()))
        }
        Op::SetActive { unit, .. } => (unit, indexes(program.frame.roster.units())),
        Op::Query { ask, group, .. } => {
            if let Ask::First(otherwise) | Ask::Last(otherwise) | Ask::Next(otherwise) | Ask::Nth(otherwise) = ask {
                assert_is_unit(otherwise);
            }
            (group, interval(program.frame.roster.groups_and_subsets()))
        }
        Op::Lead(lead) => {
            assert_is_unit(lead.otherwise);
            assert_eq!(
                program.cells(lead.array).len(),
                program.frame.roster.units(),
                "{op:?} needs an entry for each unit"
            );
            (lead.group, interval(program.frame.roster.groups_and_subsets()))
        }
        // The map writes any of its cells there.
        Op::Map(call) => {
            let cells = program.frame.board.as_ref().map_or(0, |board| board.len());
            let is_claimed = program.arrays[call.answer.index()].bounds.covers(Bounds::indexes(cells));
            assert!(is_claimed, "{op:?} could write what its array does not hold");
            return None;
        }
        Op::Draw { draw: Draw::Dice(dice), .. } => (dice, indexes(program.frame.dice.len())),
        // One that is claimed to be at least 1 is not tested.
        Op::Binary { operator: Operator::FloorDivide | Operator::Modulo, right, .. }
            if claim(program, right)[0] >= 1 =>
        {
            (right, ANY)
        }
        _ => return None,
    })
}

/// The registers and arrays whose claims [`outcome`] goes by, besides those that `op` demands.
fn premises(program: &Program, op: Op) -> Vec<usize> {
    match op {
        Op::Copy { from, .. } | Op::Store { value: from, .. } | Op::Draw { draw: Draw::Below(from), .. } => {
            vec![from.index()]
        }
        Op::Binary { operator: Operator::Equal | Operator::Unequal | Operator::Less | Operator::AtMost, .. } => {
            Vec::new()
        }
        Op::Binary { operator: Operator::Min, left, right, .. } if caps(program, left, right) => Vec::new(),
        Op::Binary { left: first, right: second, .. } | Op::Select { yes: first, no: second, .. } => {
            vec![first.index(), second.index()]
        }
        Op::Load { array, .. } => vec![place_of(program, array)],
        _ => Vec::new(),
    }
}

/// All that `op` can write, if its inputs keep to their claims.
fn outcome(program: &Program, op: Op) -> Interval {
    let of = |reg| claim(program, reg);
    let numbers = |reg| of(reg)[0] as usize..=of(reg)[1] as usize;
    match op {
        Op::Copy { from, .. } | Op::Store { value: from, .. } => of(from),
        Op::Binary { operator: Operator::Min, left, right, .. } if caps(program, left, right) => [0, of(right)[1]],
        Op::Binary { operator, left, right, site, .. } => match arithmetic(operator, of(left), of(right)) {
            exact if is_within(exact, ANY) => exact,
            [low, high] if site.is_some() => [low.max(ANY[0]), high.min(ANY[1])],
            _ => ANY,
        },
        Op::Select { yes, no, .. } => spanning(of(yes).into_iter().chain(of(no))),
        Op::Lookup { table, index, .. } => {
            let (table, rows) = (program.tables[table.index()].clone(), numbers(index));
            let places = table.start + rows.start()..=table.start + rows.end();
            let varying = program.family.iter().flat_map(|family| Varying::within(&family.data, places.clone()));
            let values = program.data[table][rows].iter().chain(varying.flat_map(|entry| &*entry.values));
            spanning(values.map(|&value| value.into()))
        }
        Op::Load { array, .. } => interval(program.arrays[array.index()].bounds),
        Op::Query { ask, group, .. } => answer(program, ask, numbers(group)),
        Op::Lead(lead) => answer(program, Ask::First(lead.otherwise), numbers(lead.group)),
        Op::Draw { draw: Draw::Below(count), .. } => [0, of(count)[1].max(1) - 1],
        Op::Draw { draw: Draw::Dice(dice), .. } => spanning(
            program.frame.dice[numbers(dice)].iter().flat_map(|faces| [faces.lowest().into(), faces.highest().into()]),
        ),
        Op::Draw { draw: Draw::Chance(..), .. } | Op::NextRound { .. } => [0, 1],
        _ => ANY,
    }
}

fn arithmetic(operator: Operator, [a, b]: Interval, [c, d]: Interval) -> Interval {
    let [least_divisor, greatest_divisor] = [c.max(1), d.max(1)];
    match operator {
        Operator::Add => [a + c, b + d],
        Operator::Subtract => [a - d, b - c],
        Operator::Multiply => spanning([a * c, a * d, b * c, b * d]),
        Operator::FloorDivide => spanning(
            [a, b].into_iter().flat_map(|top| [top.div_euclid(least_divisor), top.div_euclid(greatest_divisor)]),
        ),
        Operator::Modulo => [0, greatest_divisor - 1],
        Operator::Gcd => [1, greatest_divisor],
        Operator::Min => [a.min(c), b.min(d)],
        Operator::Max => [a.max(c), b.max(d)],
        Operator::Equal | Operator::Unequal | Operator::Less | Operator::AtMost => [0, 1],
        Operator::Ratio | Operator::Root | Operator::Real(_) | Operator::Hash => ANY,
    }
}

fn answer(program: &Program, ask: Ask, groups: std::ops::RangeInclusive<usize>) -> Interval {
    let spans = groups.map(|group| program.frame.roster.spans(group as i64));
    let otherwise = match ask {
        Ask::Any | Ask::Has => return [0, 1],
        Ask::Count => return [0, spans.map(|[first, second]| first.len() + second.len()).max().unwrap_or(0) as i128],
        Ask::After => -1,
        Ask::First(unit) | Ask::Last(unit) | Ask::Next(unit) | Ask::Nth(unit) => unit.into(),
    };
    let ends =
        spans.flatten().filter(|span| !span.is_empty()).flat_map(|span| [span.start as i128, span.end as i128 - 1]);
    spanning(ends.chain([otherwise]))
}

/// `relied_on` has an entry for each array.
fn starts_within_claims(program: &Program, relied_on: &[bool]) -> bool {
    let holds = |cell: usize, values: Interval| match program.array_with(cell) {
        Some(array) if relied_on[array.index()] => is_within(values, interval(program.arrays[array.index()].bounds)),
        _ => true,
    };
    let relied_cells = program
        .arrays
        .iter()
        .zip(relied_on)
        .filter(|(_, relied_on)| **relied_on)
        .flat_map(|(array, _)| array.cells.clone());
    let mut shared = program.register_cells.iter();
    let mut varying = program.family.iter().flat_map(|family| &family.memory);
    let rolls = program.family.as_ref().map_or(&program.rolls, |family| &family.rolls);
    let mut rolled = rolls.iter().flat_map(|roll| roll.cells.map(|cell| (cell, roll)));
    relied_cells.into_iter().all(|cell| holds(cell, [program.memory[cell].into(); 2]))
        && varying.all(|entry| holds(entry.row, spanning(entry.values.iter().map(|&value| value.into()))))
        && shared.all(|(&reg, &cell)| is_within([program.memory[cell].into(); 2], claim(program, reg)))
        && rolled.all(|(cell, roll)| {
            let faces = &program.frame.dice[roll.dice];
            holds(cell, [faces.lowest(), faces.highest()].map(|face| i128::from(face) + i128::from(roll.modifier)))
        })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use warodds_lang::datum::Datum;
    use warodds_lang::diagnostic::FileId;

    use super::*;
    use crate::program::code::{Statement, for_each_statement_mut};
    use crate::sample::Sampler;
    use crate::{Purpose, Setup, Side, Unit};

    /// A fight in which a unit's health becomes an item of a list, at a place that a long loop works out.
    fn program() -> Program {
        program_of(
            "const row = [1, 2, 3]\nbattle { var far = 1\nfor k in 1..100 { far += 1_000_000_000 * roll(d2) }\n\
             first(units).health = row[min(far, 3)]\n\
             min(u in units by u.health).health += 0 }",
        )
    }

    fn program_of(text: &str) -> Program {
        let rules = warodds_lang::check(&[warodds_lang::parse(text, FileId(0)).unwrap()]).unwrap();
        let side = |name: &str| {
            let stats = [Datum::Text(name.into()), Datum::Int(1)].into_iter().collect();
            Side {
                name: name.into(),
                stats: [Datum::Text(name.into())].into_iter().collect(),
                units: vec![Unit { id: name.into(), stats, template: None, span: Default::default() }],
                reserves: Vec::new(),
            }
        };
        let (params, sides) = (Datum::Parts([].into()), vec![side("a"), side("b")]);
        crate::lower(&Setup {
            rules: &rules,
            params,
            sides,
            catalog: &Default::default(),
            measures: &[],
            reports_tallies: true,
            moves: &[],
            best: &[],
            aim: None,
        })
        .unwrap()
        .program(Purpose::Sample)
    }

    #[test]
    fn a_false_claim_cannot_lead_outside_the_data() {
        // As an optimiser would that took every number for a small one, and dropped the clamps and tests on them.
        let mut program = program();
        let constant = |reg: Reg| program.registers[reg.index()].single();
        for_each_statement_mut(&mut Arc::make_mut(&mut program.functions)[0], &mut |statement| {
            if let Statement::Op(Op::Binary { to, operator, left, right, .. }) = *statement {
                match (operator, constant(left), constant(right)) {
                    (Operator::Min, _, Some(3)) => *statement = Statement::Op(Op::Copy { to, from: left }),
                    (Operator::Less, Some(3), _) => {
                        *statement = Statement::Op(Op::Binary { to, operator, left, right: left, site: None })
                    }
                    _ => {}
                }
            }
        });
        let sampler = Sampler::new(&program, 1000);
        assert!(sampler.compile());
        assert_eq!(sampler.fighter().fight(1, 0).unwrap().unwrap().health(0), 3);
    }

    #[test]
    fn a_false_claim_on_a_count_cannot_lead_its_loop_outside_the_data() {
        let mut program = program_of(
            "const row = [1, 10, 100]\nbattle { var far = 1\nfor k in 1..100 { far += 1_000 * roll(d2) }\n\
             for k in 1..min(far, 3) { first(units).health += row[k] } }",
        );
        // The count becomes about 150,000, and is still claimed to be at most 3.
        let (registers, mut index) = (program.registers.clone(), None);
        for_each_statement_mut(&mut Arc::make_mut(&mut program.functions)[0], &mut |statement| {
            if let Statement::Op(Op::Binary { to, operator: Operator::Min, left, right, .. }) = *statement {
                match registers[right.index()].single() {
                    Some(3) => *statement = Statement::Op(Op::Copy { to, from: left }),
                    Some(2) => index = Some(to),
                    _ => {}
                }
            }
        });
        assert!(Safety::of(&program).guards.count_for(index.unwrap()).is_some(), "the loop has no clamp of its own");
        let sampler = Sampler::new(&program, 1_000_000);
        assert!(sampler.compile());
        assert_eq!(sampler.fighter().fight(1, 0).unwrap().unwrap().health(0), 112);
    }

    #[test]
    #[should_panic(expected = "could reach outside its data")]
    fn a_leader_of_nobody_must_be_a_unit() {
        let mut program = program();
        for_each_statement_mut(&mut Arc::make_mut(&mut program.functions)[0], &mut |statement| {
            if let Statement::Op(Op::Lead(lead)) = statement {
                lead.otherwise = 2;
            }
        });
        Safety::of(&program);
    }

    #[test]
    #[should_panic(expected = "could reach outside its data")]
    fn an_index_that_is_too_wide_by_its_own_claim_is_refused() {
        let mut program = program();
        for table in Arc::make_mut(&mut program.tables).iter_mut().filter(|table| table.len() > 1) {
            table.end -= 1;
        }
        Safety::of(&program);
    }
}
