//! The items that a query goes through. A filter on a group becomes a smaller group where it can, and then needs no loop.
//!
//! The filter is lowered once, for any unit. What it works out with no regard to that unit moves ahead of the loop, and is a
//! switch if it has few values. For each setting of the switches, the filter is then [tried](super::trials) on each kind of unit.
//! So `where foe.rank == front or not any(ally in foe.allies where ally.rank == front)` picks one of two sets.

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::Result;
use warodds_lang::rules::Query;
use warodds_lang::types::Type;

use super::context::Context;
use super::loops::{MOST_UNROLLED, Pass};
use super::values::{Binding, Value};
use super::{Lowering, trials, turns};
use crate::program::bounds::Bounds;
use crate::program::code::{self, Block, Statement};
use crate::program::op::{Op, Operator, Reg};

const MOST_SETTINGS: u64 = 16;
const MOST_VALUES_UNROLLED: i64 = 24;

pub struct Matches {
    pub source: Value,
    filter: Filter,
}

enum Filter {
    AsWritten,
    /// Every item of the source passes.
    Passed,
    /// Code that sets `passes` for `unit`, in a loop of at most `most` passes.
    Lowered {
        unit: Reg,
        code: Block,
        passes: Reg,
        most: i64,
    },
}

impl Matches {
    pub fn as_written(query: &Query, source: Value) -> Self {
        Self { source, filter: if query.filter.is_some() { Filter::AsWritten } else { Filter::Passed } }
    }

    pub fn is_unfiltered(&self) -> bool {
        matches!(self.filter, Filter::Passed)
    }
}

impl<'a> Lowering<'a> {
    /// Goes through the items that pass the filter, each bound to its name. Says whether there can be any.
    pub(super) fn each_match(&mut self, query: &Query, matches: &Matches, pass: Pass<'_, 'a, Value>) -> Result<bool> {
        self.each_with_verdict(query, matches, true, pass)
    }

    /// The same for those that pass, or for those that fail. If there can be none, no loop is left.
    pub(super) fn each_with_verdict(
        &mut self,
        query: &Query,
        matches: &Matches,
        passes: bool,
        pass: Pass<'_, 'a, Value>,
    ) -> Result<bool> {
        let (mut since, mut can_be_any) = (self.checkpoint(), false);
        let (code, ()) = self.capture(Block::new(), |this| {
            this.each_tested(query, matches, &mut |this, (item, kept), exits| {
                let is_wanted = if passes { kept } else { this.builder.not(kept) };
                this.when(is_wanted, |this| {
                    can_be_any = true;
                    pass(this, item, exits)
                })
            })
        })?;
        if let Filter::Lowered { unit, .. } = matches.filter {
            since.register = unit;
        }
        if can_be_any || !since.has_no_effect(&code) {
            self.builder.block.extend(code);
        } else {
            self.builder.emitted = since.emitted;
        }
        Ok(can_be_any)
    }

    /// Goes through the items of the source, each with whether it passes.
    fn each_tested(&mut self, query: &Query, matches: &Matches, pass: Pass<'_, 'a, (Value, Reg)>) -> Result<()> {
        // Written out for each value of an enum, the use of a table's entry folds wherever nothing sets that entry.
        let most_unrolled = if let Type::Enum(_) = query.item_ty { MOST_VALUES_UNROLLED } else { MOST_UNROLLED };
        let mut test = |this: &mut Self, item, exits| {
            let item = this.marked_unit(item, &query.item_ty);
            this.bind(query.item, Binding::Fixed(item.clone()));
            let kept = match &matches.filter {
                Filter::AsWritten => this.keeps(query, &item)?,
                Filter::Passed => this.builder.constant(1),
                Filter::Lowered { unit, code, passes, .. } => {
                    this.builder.assign(*unit, item.word());
                    this.builder.block.extend_from_slice(code);
                    *passes
                }
            };
            pass(this, (item, kept), exits)
        };
        let each: Pass<'_, 'a, Value> = &mut |this, item, exits| {
            this.within(Context { most_unrolled: MOST_UNROLLED, ..this.context }, |this| test(this, item, exits))
        };
        self.within(Context { most_unrolled, ..self.context }, |this| match matches.filter {
            Filter::Lowered { most, .. } => this.each_member(matches.source.word(), most, each),
            _ => this.each(&matches.source, &query.source.ty, &query.item_ty, each),
        })
    }

    /// Binds an item to its name, and gives whether it passes the filter.
    pub(super) fn keeps(&mut self, query: &Query, item: &Value) -> Result<Reg> {
        self.bind(query.item, Binding::Fixed(item.clone()));
        match &query.filter {
            Some(filter) => self.word(filter),
            None => Ok(self.builder.constant(1)),
        }
    }

    /// With `has_body`, other code runs between the items, and may change what the filter reads.
    pub(super) fn matches(&mut self, query: &Query, source: Value, has_body: bool) -> Result<Matches> {
        if query.source.ty != Type::Group || query.filter.is_none() || self.order.is_some() || self.marks.is_some() {
            return Ok(Matches::as_written(query, source));
        }
        let (roster, groups) = (&self.builder.frame.roster, self.builder.bounds(source.word()));
        if roster.rosters().overlaps(groups) {
            return Ok(Matches::as_written(query, source));
        }
        let (units, most) = (roster.extent(groups), roster.largest(groups) as i64);
        let (group, unit) = (self.builder.snapshot(source.word()), self.builder.register(units));
        let test = |this: &mut Self| this.capture(Block::new(), |this| this.keeps(query, &unit.into()));
        let (mut code, passes) = self.within(self.inside_loop(most).0, test)?;

        let is_steady = !has_body && !query.clauses().any(|clause| self.rules.may_change(clause));
        let mut switches = vec![group];
        switches.extend(self.hoist(&mut code, unit, passes, is_steady).into_iter().filter(|&reg| reg != group));
        let (group, is_exact) = self.narrowed(&switches, unit, &code, passes).unwrap_or((group, false));
        let filter = if is_exact { Filter::Passed } else { Filter::Lowered { unit, code, passes, most } };
        Ok(Matches { source: group.into(), filter })
    }

    /// Emits what `code` works out in the same way for every unit. Gives the inputs of the rest that have two values.
    fn hoist(&mut self, code: &mut Block, unit: Reg, result: Reg, is_steady: bool) -> Vec<Reg> {
        let mut writes: FxHashMap<Reg, usize> = [(unit, 2)].into_iter().collect();
        code::for_each_op(code, &mut |op| {
            if let Some(to) = op.output() {
                *writes.entry(to).or_default() += 1;
            }
        });
        let mut has_call = false;
        code::for_each_statement(code, &mut |statement| has_call |= matches!(statement, Statement::Call(_)));
        if has_call {
            // A shared function sets registers out of sight.
            return Vec::new();
        }
        let builder = &self.builder;
        let is_fixed = |reg: Reg, writes: &FxHashMap<Reg, usize>| {
            builder.known(reg).is_some() || !writes.contains_key(&reg) && (is_steady || !builder.is_assignable(reg))
        };
        let mut hoisted = Block::new();
        code::retain_ops(code, &mut |op| {
            // To the solver, a load may be a roll, so none is made that the rules would not make.
            let mut moves = op.is_pure()
                && !matches!(op, Op::Load { .. } | Op::Lead(_))
                && (is_steady || !matches!(op, Op::Query { .. }));
            op.for_each_input(|reg| moves &= is_fixed(reg, &writes));
            // Registers made after `unit` are the filter's own.
            let is_own = |to: Reg| to > unit && writes[&to] == 1 && !builder.is_assignable(to);
            let Some(to) = op.output().filter(|&to| moves && is_own(to)) else { return true };
            writes.remove(&to);
            hoisted.push(Statement::Op(op));
            false
        });
        let mut switches = Vec::new();
        let mut note = |reg: Reg| {
            let Bounds { low, high } = builder.bounds(reg);
            if high.abs_diff(low) == 1 && is_fixed(reg, &writes) && !switches.contains(&reg) {
                switches.push(reg);
            }
        };
        code::for_each_register(code, &mut note);
        note(result);
        self.builder.block.append(&mut hoisted);
        switches
    }

    /// The group of the units that may pass, if that tells anything, and whether all of them do. The first switch is the source.
    fn narrowed(&mut self, switches: &[Reg], unit: Reg, code: &Block, passes: Reg) -> Option<(Reg, bool)> {
        let mut settings: Vec<Vec<(Reg, Bounds)>> = vec![Vec::new()];
        for &switch in switches {
            let Bounds { low, high } = self.builder.bounds(switch);
            if settings.len() as u64 * (high.abs_diff(low) + 1) > MOST_SETTINGS {
                break;
            }
            let with = |setting: &Vec<_>, value| [&setting[..], &[(switch, Bounds::exactly(value))]].concat();
            settings =
                settings.iter().flat_map(|setting| (low..=high).map(move |value| with(setting, value))).collect();
        }
        let (mut subsets, mut is_exact, mut leaves_out) = (Vec::new(), true, false);
        for setting in &settings {
            let spans = self.builder.frame.roster.spans(setting.first()?.1.low);
            let spans = spans.into_iter().map(|span| Bounds::new(span.start as i64, span.end as i64 - 1));
            let mut kinds: Vec<Bounds> =
                spans.flat_map(|span| turns::runs_within(&self.data.unit_kinds, span)).collect();
            kinds.retain(|&kind| {
                let given = [&setting[..], &[(unit, kind)]].concat();
                let verdict = trials::result_of(code, passes, &given, &self.builder).and_then(Bounds::single);
                is_exact &= verdict.is_some();
                leaves_out |= verdict == Some(0);
                verdict != Some(0)
            });
            subsets.push(kinds);
        }
        if !leaves_out {
            return is_exact.then_some((switches[0], true));
        }
        if subsets.iter().all(|subset| *subset == subsets[0]) {
            let group = self.builder.frame.roster.add_subsets(&subsets[..1]).low;
            return Some((self.builder.constant(group), is_exact));
        }
        let mut number = self.builder.constant(0);
        for &(switch, _) in &settings[0] {
            let Bounds { low, high } = self.builder.bounds(switch);
            let digit = self.builder.binary_with(Operator::Subtract, switch, low);
            let shifted = self.builder.binary_with(Operator::Multiply, number, high - low + 1);
            number = self.builder.binary(Operator::Add, shifted, digit);
        }
        let first = self.builder.frame.roster.add_subsets(&subsets).low;
        Some((self.builder.binary_with(Operator::Add, number, first), is_exact))
    }
}
