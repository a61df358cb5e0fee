//! Lowers statements.

use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::rules::{self, Expr, Query};
use warodds_lang::types::Type;

use super::Lowering;
use super::context::Context;
use super::loops::Exits;
use super::values::{Binding, Join, Value};
use crate::program::bounds::Bounds;
use crate::program::code::{Block, Statement};
use crate::program::notes::SceneKind;
use crate::program::op::{Ask, Op, Operator, Reg};

impl Lowering<'_> {
    pub(super) fn block(&mut self, block: &rules::Block) -> Result<()> {
        self.naming(|this| {
            for statement in block {
                if this.builder.has_left() {
                    break;
                }
                let start = this.builder.block.len();
                this.descend(this.rules.battle_span, |this| this.statement(statement))?;
                // A name that is being declared has no value yet, so a scene may only be of what follows it.
                if !matches!(statement, rules::Statement::Let { .. }) {
                    this.note_scene(start, SceneKind::Statement);
                }
            }
            Ok(())
        })
    }

    fn statement(&mut self, statement: &rules::Statement) -> Result<()> {
        use rules::Statement::*;
        match statement {
            Let { local, name, mutable, value: expr, room } => {
                let (start, value) = (self.builder.block.len(), self.expression(expr)?);
                self.note_scene(start, SceneKind::Statement);
                let binding = if *mutable {
                    self.new_local(&value, expr, room)?
                } else {
                    let value = self.snapshot(value);
                    Binding::Fixed(self.marked_unit(value, &expr.ty))
                };
                self.note_name(name, &expr.ty, &binding);
                self.bind(*local, binding);
            }
            Assign { place, operator, value, span } => self.assign(place, *operator, value, *span)?,
            Tally { unit, field, key, amount } => self.tally(unit, *field, key.as_ref(), amount)?,
            If(condition, yes, no) => self.conditional(condition, yes, no)?,
            While(condition, body) => {
                self.forget_those_set_in(body);
                let head =
                    |this: &mut Self, done| this.word(condition).map(|holds| this.builder.break_unless(holds, done));
                self.repeat(i64::MAX, head, &mut |this, (), exits| this.loop_body(body, exits), |_| ())?;
            }
            Together(body, _) => self.together(body)?,
            For(query, body) => self.for_each(query, body)?,
            Rounds { limit, body, at_limit, span } => {
                self.forget_those_set_in(body);
                self.rounds(limit.as_ref(), body, at_limit.as_ref(), *span)?;
            }
            Return(value) => self.leave(value.as_ref())?,
            Break | Continue => {
                let exits = self.call.innermost.expect("the checker saw a loop");
                self.builder.push(Statement::Break(if let Break = statement { exits.done } else { exits.next }));
            }
            End(winner) => {
                let winner = winner.as_ref().map(|side| self.word(side)).transpose()?;
                self.end(winner);
            }
            Require(condition, message) => {
                let holds = self.word(condition)?;
                let broken = self.builder.not(holds);
                self.when(broken, |this| this.print_pieces(message).map(|()| this.fail(condition.span, "")))?;
            }
            Log(..) if self.has_scenes() => {}
            Log(unit, message) => self.log(unit.as_ref(), message)?,
            Evaluate(call) => drop(self.expression(call)?),
        }
        Ok(())
    }

    fn conditional(&mut self, condition: &Expr, yes: &rules::Block, no: &rules::Block) -> Result<()> {
        let condition = self.word(condition)?;
        if let Some(known) = self.builder.known(condition) {
            return self.block(if known == 0 { no } else { yes });
        }
        let (yes, ()) = self.capture(Block::new(), |this| this.block(yes))?;
        let (no, ()) = self.capture(Block::new(), |this| this.block(no))?;
        self.builder.branch(condition, yes, no);
        Ok(())
    }

    fn leave(&mut self, value: Option<&Expr>) -> Result<()> {
        if let Some(value) = value {
            let value = self.last_value(value)?;
            let mut result = std::mem::take(&mut self.call.result);
            // A first `return` that is in no branch or loop is the only one.
            if result.is_empty() && self.builder.depth == self.call.depth {
                result = Join::of(value);
            } else {
                self.arrive(&mut result, value, &self.call.returns.clone())?;
            }
            self.call.result = result;
        }
        self.builder.push(Statement::Break(self.call.exit));
        Ok(())
    }

    fn end(&mut self, winner: Option<Reg>) {
        let outcome = winner.unwrap_or_else(|| self.builder.constant(self.setup.sides.len() as i64));
        self.builder.assign(self.battle.outcome, outcome);
        self.builder.push(Statement::Break(self.context.battle_exit));
    }

    fn loop_body(&mut self, body: &rules::Block, exits: Exits) -> Result<()> {
        let outer = self.call.innermost.replace(exits);
        self.block(body)?;
        self.call.innermost = outer;
        Ok(())
    }

    fn for_each(&mut self, query: &Query, body: &rules::Block) -> Result<()> {
        let source = self.expression(&query.source)?;
        self.forget_those_set_in(body);
        if query.keys.is_empty() {
            let matches = self.matches(query, source, true)?;
            return self
                .each_match(query, &matches, &mut |this, item, exits| this.pass_of_loop(query, item, body, exits))
                .map(drop);
        }
        let source = self.snapshot(source);
        let matches = self.matches(query, source.clone(), false)?;
        let sorted = Value::List(self.gather(query, &matches, false)?);
        self.each(&sorted, &query.item_ty.clone().list(), &query.item_ty, &mut |this, item, exits| {
            if query.source.ty == Type::Group {
                let still_there = this.builder.query(Ask::Has, source.word(), Some(item.word()));
                this.builder.break_unless(still_there, exits.next);
            }
            this.pass_of_loop(query, item, body, exits)
        })
    }

    fn pass_of_loop(&mut self, query: &Query, item: Value, body: &rules::Block, exits: Exits) -> Result<()> {
        let with = |this: &mut Self, item| {
            let item = Binding::Fixed(this.marked_unit(item, &query.item_ty));
            this.naming(|this| {
                this.note_name(&query.item_name, &query.item_ty, &item);
                this.bind(query.item, item);
                this.loop_body(body, exits)
            })
        };
        match query.item_ty {
            Type::UNIT => self.turn(item.word(), &mut |this, unit| with(this, unit.into())),
            _ => with(self, item),
        }
    }

    fn rounds(
        &mut self,
        limit: Option<&Expr>,
        body: &rules::Block,
        at_limit: Option<&rules::Block>,
        span: Span,
    ) -> Result<()> {
        if self.context.in_rounds {
            return Err(span
                .error("`rounds` cannot run inside other `rounds`")
                .help("use `while` or `for` for the inner loop"));
        }
        let unlimited = self.builder.constant(i64::MAX);
        let inside = Context { in_rounds: true, ..self.context };
        let limit = limit.map(|limit| self.within(inside, |this| this.expression(limit))).transpose()?;
        let limit = limit.map_or(unlimited, |limit| self.builder.select(limit.word(), limit.pair()[1], unlimited));
        let limit = self.builder.snapshot(limit);
        let reached = self.builder.variable_from(Bounds::BOOL, 0);
        let head = |this: &mut Self, done| {
            // With two sides, two branches are shorter than their conjunction.
            if this.setup.sides.len() == 2 {
                for standing in this.two_sides_standing() {
                    this.builder.break_unless(standing, done);
                }
            } else {
                let over = this.over();
                this.builder.break_if(over, done);
            }
            if at_limit.is_none() {
                return this.start_round(limit);
            }
            // The engines keep only a limit that is a draw.
            let is_reached = this.builder.binary(Operator::AtMost, limit, this.battle.round);
            this.builder.assign(reached, is_reached);
            this.builder.break_if(is_reached, done);
            this.start_round(unlimited)
        };
        self.within(inside, |this| {
            this.repeat(i64::MAX, head, &mut |this, (), exits| this.loop_body(body, exits), |_| ())
        })?;
        at_limit.map_or(Ok(()), |block| self.when(reached, |this| this.block(block)))
    }

    /// The engines keep a known limit themselves, so that it does not put the round into the solver's states.
    fn start_round(&mut self, limit: Reg) -> Result<()> {
        let draw_if = |this: &mut Self, reached| {
            this.when(reached, |this| {
                this.end(None);
                Ok(())
            })
        };
        let known = self.builder.known(limit);
        if known.is_none() {
            let reached = self.builder.binary(Operator::AtMost, limit, self.battle.round);
            draw_if(self, reached)?;
        }
        let limit = known.unwrap_or(i64::MAX);
        let reached = self.builder.effect(Bounds::new(0, (limit != i64::MAX).into()), |to| Op::NextRound { to, limit });
        draw_if(self, reached)?;
        self.builder.increment(self.battle.round);
        let next = self.builder.binary_with(Operator::Add, self.battle.scripted_round, 1);
        let next = self.builder.clamp(next, self.builder.bounds(self.battle.scripted_round));
        self.builder.assign(self.battle.scripted_round, next);
        Ok(())
    }
}
