//! The order of the units, in a fight where summons can enter anywhere in it.
//!
//! Those that have entered are a list with links both ways. Besides the units, it has a node before each side and one
//! after the last. A walk over a group goes along that list and asks of each unit whether it is a member.

use warodds_lang::diagnostic::Result;

use super::Lowering;
use super::loops::Pass;
use super::values::Value;
use crate::program::bounds::Bounds;
use crate::program::code::{Scope, Statement};
use crate::program::draft::ArrayKind;
use crate::program::op::{ArrayId, Ask, Operator, Reg, TableId};

#[derive(Clone, Copy)]
pub struct Order {
    /// By node.
    pub next: ArrayId,
    pub previous: ArrayId,
    /// By unit.
    pub has_entered: ArrayId,
    /// By group, the nodes that all its members lie between.
    ends: [TableId; 2],
}

impl<'a> Lowering<'a> {
    pub(super) fn create_order(&mut self) {
        let (starts, roster) = (self.setup.starts(), self.builder.frame.roster.clone());
        if !starts.contains(&false) {
            return;
        }
        let (units, sides) = (roster.units(), roster.sides.len());
        let links = |filled: &[bool], is_backwards: bool| {
            let mut nodes = Vec::new();
            for (side, members) in roster.sides.iter().enumerate() {
                nodes.push(units + side);
                nodes.extend(members.clone().filter(|&unit| starts[unit] && filled[unit]));
            }
            nodes.push(units + sides);
            if is_backwards {
                nodes.reverse();
            }
            let mut links = vec![0; units + sides + 1];
            nodes.windows(2).for_each(|pair| links[pair[0]] = pair[1] as i64);
            links
        };
        let [next, previous] = [false, true].map(|is_backwards| {
            let entries = roster.by_member(|filled| links(filled, is_backwards));
            self.builder.array_of(ArrayKind::Rows, entries, Bounds::indexes(units + sides + 1))
        });
        let has_entered =
            self.builder.array(ArrayKind::Rows, starts.into_iter().map(i64::from).collect(), Bounds::BOOL);
        self.builder.vacate(has_entered);
        let side_of = |unit: i64| roster.sides.partition_point(|side| side.end <= unit as usize);
        let extents: Vec<Bounds> =
            (0..=roster.groups().high).map(|group| roster.extent(Bounds::exactly(group))).collect();
        let ends = [
            self.builder.table(extents.iter().map(|extent| (units + side_of(extent.low)) as i64).collect()),
            self.builder.table(extents.iter().map(|extent| (units + side_of(extent.high) + 1) as i64).collect()),
        ];
        self.order = Some(Order { next, previous, has_entered, ends });
    }

    pub(super) fn has_entered(&mut self, unit: Reg) -> Reg {
        match self.order {
            Some(order) => self.builder.load(order.has_entered, unit),
            None => self.is_filled(unit),
        }
    }

    /// Puts a unit between a node and the next.
    pub(super) fn link(&mut self, order: Order, unit: Reg, before: Reg) {
        let after = self.builder.load(order.next, before);
        for (links, from, to) in [
            (order.next, before, unit),
            (order.next, unit, after),
            (order.previous, after, unit),
            (order.previous, unit, before),
        ] {
            self.builder.store(links, from, to);
        }
    }

    pub(super) fn unlink(&mut self, order: Order, unit: Reg) {
        let [before, after] = [order.previous, order.next].map(|links| self.builder.load(links, unit));
        self.builder.store(order.next, before, after);
        self.builder.store(order.previous, after, before);
    }

    /// Goes through the members of a group, or only those after a unit. Each pass goes on from where its unit is then.
    pub(super) fn walk(
        &mut self,
        order: Order,
        group: Reg,
        after: Option<Reg>,
        pass: Pass<'_, 'a, Value>,
    ) -> Result<()> {
        let (roster, groups) = (&self.builder.frame.roster, self.builder.bounds(group));
        let (units, extent, last) =
            (roster.units() as i64, roster.extent(groups), (roster.units() + roster.sides.len()) as i64);
        let [start, end] = match after {
            Some(unit) => [unit, self.builder.constant(last)],
            None => order.ends.map(|ends| self.builder.lookup(ends, group)),
        };
        let cursor = self.builder.variable(Bounds::new(0, last), start);
        let head = |this: &mut Self, done| {
            let found = this.builder.label();
            this.scope(found, Scope::Loop, |this| {
                let node = this.builder.load(order.next, cursor);
                this.builder.assign(cursor, node);
                let is_end = this.builder.binary(Operator::Equal, node, end);
                this.builder.break_if(is_end, done);
                let (is_unit, unit) = (
                    this.builder.binary_with(Operator::Less, node, units),
                    this.builder.binary_with(Operator::Min, node, units - 1),
                );
                let is_member = this.builder.query(Ask::Has, group, Some(unit));
                let is_member = this.builder.binary(Operator::Min, is_unit, is_member);
                this.builder.break_if(is_member, found);
                Ok(())
            })?;
            let node = this.builder.copy(cursor);
            Ok(Value::from(this.builder.clamp(node, extent)))
        };
        // A summon that falls can enter again further on, so the passes have no bound.
        self.repeat(i64::MAX, head, pass, |_| ())
    }

    /// A group that can be a roster holds only those that have entered.
    pub(super) fn count_members(&mut self, group: Reg) -> Result<Reg> {
        let (roster, groups) = (&self.builder.frame.roster, self.builder.bounds(group));
        let Some(order) = self.order.filter(|_| groups.high >= roster.first_roster()) else {
            return Ok(self.builder.query(Ask::Count, group, None));
        };
        let count = self.builder.variable_from(Bounds::new(0, roster.largest(groups) as i64), 0);
        self.walk(order, group, None, &mut |this, _, _| {
            this.builder.increment(count);
            Ok(())
        })?;
        Ok(count)
    }

    /// Asks for a member. If there is none, the answer is some unit that the group could hold.
    pub(super) fn member(&mut self, ask: fn(u32) -> Ask, group: Reg, argument: Option<Reg>) -> Result<Reg> {
        let Some(order) = self.order else { return Ok(self.builder.member(ask, group, argument)) };
        let extent = self.builder.frame.roster.extent(self.builder.bounds(group));
        let (first, after) = match ask(0) {
            Ask::Next(_) => (self.member(Ask::First, group, None)?, argument),
            _ => (self.builder.constant(extent.low), None),
        };
        let (found, passed) =
            (self.builder.variable(extent, first), self.builder.variable_from(Bounds::new(0, i64::MAX), 0));
        self.walk(order, group, after, &mut |this, unit, exits| {
            this.builder.assign(found, unit.word());
            match (ask(0), argument) {
                (Ask::Last(_), _) => {}
                (Ask::Nth(_), Some(place)) => {
                    let is_it = this.builder.binary(Operator::Equal, passed, place);
                    this.builder.break_if(is_it, exits.done);
                    this.builder.increment(passed);
                }
                _ => this.builder.push(Statement::Break(exits.done)),
            }
            Ok(())
        })?;
        Ok(found)
    }
}
