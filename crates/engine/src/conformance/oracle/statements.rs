//! Runs statements.

use warodds_lang::rules::{Block, Expr, Query, Statement};

use super::value::Value;
use super::{Fight, Node, Run, Stop, failure};

/// How a block was left.
pub enum Flow {
    Onward,
    Break,
    Continue,
    Return(Value),
}

impl Flow {
    /// How the whole loop is left, if a pass that ends like this ends it.
    fn out_of_loop(self) -> Option<Self> {
        match self {
            Self::Onward | Self::Continue => None,
            Self::Break => Some(Self::Onward),
            Self::Return(_) => Some(self),
        }
    }
}

impl Fight<'_> {
    pub(super) fn block(&mut self, block: &Block) -> Run<Flow> {
        self.step()?;
        for statement in block {
            self.look_around();
            let flow = self.statement(statement)?;
            if let Statement::Let { local, name, .. } = statement {
                self.note_local(name, &self.locals[*local].clone());
            }
            self.look_around();
            match flow {
                Flow::Onward => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Onward)
    }

    fn statement(&mut self, statement: &Statement) -> Run<Flow> {
        (self.watch)(Node::Statement(statement));
        match statement {
            Statement::Let { local, value, mutable, room, .. } => {
                let value = if *mutable { self.first_value(value, room)? } else { self.value(value)? };
                self.bind(*local, value);
            }
            Statement::Assign { place, operator, value, span } => self.assign(place, *operator, value, *span)?,
            Statement::Tally { unit, field, key, amount } => self.tally(unit, *field, key.as_ref(), amount)?,
            Statement::If(condition, yes, no) => {
                let taken = if self.value(condition)?.holds() { yes } else { no };
                return self.block(taken);
            }
            Statement::While(condition, body) => {
                while self.value(condition)?.holds() {
                    if let Some(flow) = self.block(body)?.out_of_loop() {
                        return Ok(flow);
                    }
                }
            }
            Statement::Together(body, _) => return self.together(body),
            Statement::For(query, body) => return self.for_loop(query, body),
            Statement::Rounds { limit, body, at_limit, .. } => {
                return self.rounds(limit.as_ref(), body, at_limit.as_ref());
            }
            Statement::Return(None) => return Ok(Flow::Return(Value::Unset)),
            Statement::Return(Some(value)) => return Ok(Flow::Return(self.value(value)?)),
            Statement::Break => return Ok(Flow::Break),
            Statement::Continue => return Ok(Flow::Continue),
            Statement::End(None) => return Err(Stop::Ended(None)),
            Statement::End(Some(side)) => return Err(Stop::Ended(Some(self.value(side)?.row()))),
            Statement::Require(condition, message) => {
                if !self.value(condition)?.holds() {
                    return Err(failure(condition.span, self.message(message)?));
                }
            }
            Statement::Log(unit, message) => self.log(unit.as_ref(), message)?,
            Statement::Evaluate(call) => _ = self.value(call)?,
        }
        Ok(Flow::Onward)
    }

    /// Without keys, each item meets the condition at its turn. With keys, all do before the first pass.
    fn for_loop(&mut self, query: &Query, body: &Block) -> Run<Flow> {
        let mut walk = self.start_walk(query)?;
        if !query.keys.is_empty() {
            walk = self.sorted_walk(walk)?;
        }
        while self.next_match(&mut walk)?.is_some() {
            if let Some(flow) = self.block(body)?.out_of_loop() {
                return Ok(flow);
            }
        }
        Ok(Flow::Onward)
    }

    /// The limit is worked out once, and counts the rounds of earlier `rounds` too.
    fn rounds(&mut self, limit: Option<&Expr>, body: &Block, at_limit: Option<&Block>) -> Run<Flow> {
        let limit = limit.map_or(Ok(Value::None), |limit| self.value(limit))?;
        while !self.world.is_over() {
            if limit != Value::None && self.world.round >= limit.int() {
                return at_limit.map_or(Err(Stop::Ended(None)), |block| self.block(block));
            }
            self.world.round += 1;
            if let Some(flow) = self.block(body)?.out_of_loop() {
                return Ok(flow);
            }
        }
        Ok(Flow::Onward)
    }
}
