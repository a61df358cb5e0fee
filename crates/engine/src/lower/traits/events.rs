//! Raises an event: calls the handlers of the traits in play, one after another.
//!
//! A handler may raise an event that reaches it again, and programs have no recursion. So such a handler is lowered anew
//! for each depth that it can run at, and at the rules' limit a call of one is an error.

use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::rules::{Event, Expr, Handler};
use warodds_lang::types::{RecordId, Type};

use super::copies::{Held, Visit};
use crate::lower::Lowering;
use crate::lower::loops::MOST_UNROLLED;
use crate::lower::values::{Value, Words};
use crate::program::bounds::Bounds;
use crate::program::code::{Block, Label, Scope, Statement};
use crate::program::op::{Ask, Op, Operator, Reg};

const TOO_DEEP: &str =
    "if it should end sooner, give the handler a `where`. If not, allow more with a line such as `events up to 8`";

/// An event that is under way.
struct Raised<'e> {
    declared: &'e Event,
    /// Those that a handler can change are variables.
    words: Words,
    changing: Vec<usize>,
    /// Where a handler that cancels it goes.
    exit: Label,
    /// How many loops it was raised inside.
    loops: usize,
    span: Span,
}

impl<'a> Lowering<'a> {
    pub(in crate::lower) fn raise(&mut self, number: usize, event: &Expr, span: Span) -> Result<Value> {
        let (declared, given) = (&self.rules.events[number], self.expression(event)?);
        let (given, emitted) = (self.snapshot(given), self.builder.emitted);
        let (start, raised) = self.capture(Block::new(), |this| Ok(this.start_event(declared, &given, span)))?;
        let (body, ()) = self.capture(Block::new(), |this| this.handle(&raised, &given))?;
        if body.is_empty() {
            self.builder.emitted = emitted;
            return Ok(given);
        }
        let label = self.builder.label();
        let note = self.note_event(declared, &given, span);
        self.builder.push(Statement::Scope(label, Scope::Call(note), [start, body].concat()));
        Ok(self.present_value(&raised.words))
    }

    fn start_event(&mut self, declared: &'a Event, given: &Value, span: Span) -> Raised<'a> {
        let changing = declared.changing.iter().filter_map(|&field| self.words_of_stat(declared.record, field));
        let changing = Vec::from_iter(changing.flatten());
        let (bounds, mut words) = (self.word_bounds(&Type::Record(declared.record)), Words::from(given.words()));
        for &word in &changing {
            words[word] = self.builder.variable(bounds[word], words[word]);
            self.hold(words[word], given.words()[word]);
        }
        Raised { declared, words, changing, exit: self.builder.label(), loops: self.context.loops, span }
    }

    fn handle(&mut self, raised: &Raised, given: &Value) -> Result<()> {
        self.scope(raised.exit, Scope::Plain, |this| {
            let is_cancelled = this.stat(given, raised.declared.record, raised.declared.cancelled()).word();
            this.builder.break_if(is_cancelled, raised.exit);
            raised.declared.handlers.iter().try_for_each(|handler| this.hear(raised, handler))
        })?;
        for countdown in &raised.declared.countdowns {
            let number = countdown.owner.expect("only a trait lasts");
            self.each_hearer(raised, countdown, &mut |this, held| match held.is_innate {
                true => Ok(()),
                false => this.call_for_copy(number, countdown.function, held, raised).map(drop),
            })?;
        }
        Ok(())
    }

    fn hear(&mut self, raised: &Raised, handler: &Handler) -> Result<()> {
        let Some(number) = handler.owner else {
            let event = self.event_now(raised);
            let left = self.call_handler(handler.function, vec![event], raised.span)?;
            self.take_changes(raised, &left);
            return Ok(());
        };
        self.each_hearer(raised, handler, &mut |this, held| {
            let left = this.call_for_copy(number, handler.function, held, raised)?;
            this.take_changes(raised, &left);
            Ok(())
        })
    }

    /// In a loop over bearers, an earlier one may have changed it.
    fn event_now(&mut self, raised: &Raised) -> Value {
        if self.context.loops > raised.loops {
            raised.changing.iter().for_each(|&word| self.forget(raised.words[word]));
        }
        self.present_value(&raised.words)
    }

    fn take_changes(&mut self, raised: &Raised, left: &Value) {
        for &word in &raised.changing {
            self.set_variable(raised.words[word], left.words()[word]);
        }
        let is_cancelled = self.stat(left, raised.declared.record, raised.declared.cancelled()).word();
        self.builder.break_if(is_cancelled, raised.exit);
    }

    fn each_hearer(&mut self, raised: &Raised, handler: &Handler, visit: Visit<'_, 'a>) -> Result<()> {
        let (number, span) = (handler.owner.expect("it is a trait's"), raised.span);
        let may_be_innate = self.may_be_innate(number, span)?;
        let holders = self.state.traits[number].and_then(|copies| copies.holders);
        if holders.is_none() && !may_be_innate {
            return Ok(());
        }
        let Some(role) = handler.role else {
            let holders = holders.filter(|_| !may_be_innate);
            return self.each_active_bearer(number, holders, &mut |this, bearer| {
                this.each_held(number, &bearer.into(), span, visit)
            });
        };
        let bearer = self.stat(&Value::Words(raised.words.clone()), raised.declared.record, role);
        let bearer = self.snapshot(bearer);
        let (is_given, bearer) = match self.rules.record(raised.declared.record).fields[role].ty {
            Type::Optional(_) => bearer.split(),
            _ => (self.builder.constant(1), bearer),
        };
        self.when(is_given, |this| this.each_held(number, &bearer, span, visit))
    }

    /// Every side, or every active unit in order. If only `holders` can have the trait, others may be passed over.
    fn each_active_bearer(
        &mut self,
        number: usize,
        holders: Option<Bounds>,
        visit: &mut dyn FnMut(&mut Self, Reg) -> Result<()>,
    ) -> Result<()> {
        if self.rules.traits[number].bearer == RecordId::SIDE {
            let sides = self.builder.constant(self.setup.sides.len() as i64);
            return self.count_up(sides, &mut |this, side, _| visit(this, side));
        }
        let everybody = self.builder.constant(self.builder.frame.roster.everybody());
        let Some(few) = holders.and_then(|holders| self.few_holders(number, holders)) else {
            return self
                .each(&everybody.into(), &Type::Group, &Type::UNIT, &mut |this, unit, _| visit(this, unit.word()));
        };
        for unit in few {
            let unit = self.builder.constant(unit as i64);
            let is_active = self.builder.query(Ask::Has, everybody, Some(unit));
            self.when(is_active, |this| visit(this, unit))?;
        }
        Ok(())
    }

    /// The units that can have a trait, if they are few and none is a summon, which could enter anywhere in the order.
    fn few_holders(&self, number: usize, holders: Bounds) -> Option<Vec<usize>> {
        let (copies, given) = (self.state.traits[number]?, self.capacities.traits.of(number).given);
        let is_listed = &self.builder.tables[copies.is_listed.index()];
        let can_have = |&unit: &usize| {
            is_listed.known(unit * copies.width as usize) != Some(0)
                || given.is_some_and(|given| given.contains(unit as i64))
        };
        let units = Vec::from_iter(holders.as_indexes().filter(can_have).take(MOST_UNROLLED as usize / 2 + 1));
        let starts = self.order.map(|_| self.setup.starts());
        let is_summon = |&unit: &usize| starts.as_ref().is_some_and(|starts| !starts[unit]);
        (units.len() <= MOST_UNROLLED as usize / 2 && !units.iter().any(is_summon)).then_some(units)
    }

    fn call_for_copy(&mut self, number: usize, function: usize, held: Held, raised: &Raised) -> Result<Value> {
        let event = self.event_now(raised);
        let call =
            |this: &mut Self| this.call_handler(function, vec![held.copy.into(), held.bearer, event], raised.span);
        if held.is_innate || !self.rules.functions[function].may_change() {
            return call(self);
        }
        self.keeping_values(number, held.copy, call)
    }

    /// Runs a trait's `on gain` or `on loss`.
    pub(super) fn run_hooks(&mut self, number: usize, copy: Reg, hooks: &[usize], span: Span) -> Result<()> {
        if hooks.is_empty() {
            return Ok(());
        }
        let bearer = self.bearer_of(number, copy);
        self.keeping_values(number, copy, |this| {
            hooks.iter().try_for_each(|&hook| this.call_handler(hook, vec![copy.into(), bearer.into()], span).map(drop))
        })
    }

    /// If the copy is lost inside `lower`, it is cleared only afterwards.
    fn keeping_values<T>(&mut self, number: usize, copy: Reg, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let Some(changing) = self.state.traits[number].and_then(|copies| copies.changing) else { return lower(self) };
        let (body, value) = self.capture(Block::new(), lower)?;
        if body.is_empty() {
            return Ok(value);
        }
        let before = self.builder.load(changing.running, copy);
        let during = self.builder.binary_with(Operator::Add, before, 1);
        self.builder.store(changing.running, copy, during);
        self.builder.block.extend(body);
        self.builder.store(changing.running, copy, before);
        self.blank_if_gone(number, changing, copy).map(|()| value)
    }

    fn call_handler(&mut self, function: usize, arguments: Vec<Value>, span: Span) -> Result<Value> {
        let (declared, depth) = (&self.rules.functions[function], self.rules.event_depth);
        self.calls.nest_handlers(1);
        if self.calls.handlers.len() == depth {
            self.print_text(&format!("this handler would be inside {depth} others"));
            let site = self.builder.site(declared.span, ", and the rules allow no more", Some(TOO_DEEP));
            self.builder.op(Op::Fail { site });
            return Ok(self.placeholder(&declared.returns));
        }
        let is_reentered = self.calls.handlers.contains(&function);
        self.calls.handlers.push(function);
        let value = match is_reentered {
            true => self.share_unless_small(function, &arguments, span),
            false => self.call_with(function, arguments, span),
        };
        self.calls.handlers.pop();
        value
    }
}
