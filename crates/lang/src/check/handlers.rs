//! Turns each handler into a function, and checks `raise` and `ask`.
//!
//! A handler gets its event as a value that never changes, so that lowering keeps all it knows of the event's units.
//! Each `var` field is copied to a local, and the function gives back the event with those filled in.

use super::checker::{Checker, Code, Items, Pending};
use super::effects::{Deed, Restriction, Use};
use super::{Body, builtin, word};
use crate::datum::Datum;
use crate::diagnostic::{Errors, Result, Span};
use crate::fitted;
use crate::order::Order;
use crate::rules::*;
use crate::syntax::{self, Item, Name};
use crate::types::{RecordId, Type};

/// The role of a handler that hears an event whoever is in it.
const ANYONE: &str = "anyone";

/// The event of the handler that is being checked.
#[derive(Clone)]
pub struct Handled {
    pub record: RecordId,
    pub local: usize,
    /// Each `var` field, and the local that holds it.
    pub variables: Vec<(usize, usize)>,
}

impl<'a> Checker<'a> {
    pub fn declare_handlers(&mut self, items: &Items<'a>) -> Result<()> {
        let (mut errors, mut ordered, mut traits) = (Errors::default(), Vec::new(), 0..);
        for &(module, item) in items {
            self.module = module;
            let (owner, handlers) = match item {
                Item::Handler(handler) => (None, std::slice::from_ref(&**handler)),
                Item::Trait(syntax) => {
                    let number = traits.next().expect("the range has no end");
                    errors.note(self.declare_condition_and_countdown(number, syntax));
                    (Some(number), &syntax.handlers[..])
                }
                Item::AllTraits(syntax) => {
                    syntax.suppressions.iter().for_each(|condition| self.declare_suppression(condition));
                    continue;
                }
                _ => continue,
            };
            for handler in handlers {
                ordered.extend(errors.note(self.declare_handler(owner, handler)).flatten());
            }
        }
        ordered.order_by_key(|&(order, ..)| order);
        for (_, event, handler) in ordered {
            self.rules.events[event].handlers.push(handler);
        }
        errors.finish()
    }

    fn declare_suppression(&mut self, condition: &'a syntax::Expr) {
        let any = self.rules.trait_type().expect("this declares the type");
        let parameters = vec![("self".into(), any), ("bearer".into(), Type::UNIT)];
        let function =
            Function { parameters, returns: Type::Bool, ..part_of_trait("suppressed".into(), condition.span) };
        let function = self.add_function(function, None, Code::Suppression(condition));
        self.rules.suppressions.push(function);
    }

    /// A module may leave the raising to the file with the battle.
    pub fn warn_of_unraised_events<'u>(&mut self, uses: impl Iterator<Item = &'u Use>) {
        let raised =
            Vec::from_iter(uses.filter_map(|used| if let Deed::Event(it) = used.deed { Some(it) } else { None }));
        for (number, event) in self.rules.events.iter().enumerate().filter(|_| self.rules.has_battle) {
            // A measure can ask a question.
            let first = event.handlers.iter().chain(&event.countdowns).next().filter(|_| !event.is_question);
            if let Some(handler) = first.filter(|_| !raised.contains(&number)) {
                let name = &self.rules.record(event.record).name;
                let warning = self.rules.functions[handler.function].span.error(format!("nothing raises `{name}`"));
                self.rules.warnings.push(warning.help("no event is built in: `raise` it where it happens"));
            }
        }
    }

    fn declare_condition_and_countdown(&mut self, number: usize, syntax: &'a syntax::Trait) -> Result<()> {
        let Trait { name, bearer, .. } = self.rules.traits[number].clone();
        if let Some(condition) = &syntax.condition {
            let parameters = vec![("bearer".into(), Type::Record(bearer))];
            let function =
                Function { parameters, returns: Type::Bool, ..part_of_trait(format!("{name} where"), condition.span) };
            let condition = self.add_function(function, Some(number), Code::Condition(condition));
            self.rules.traits[number].innate = Some(Innate { condition, stats: self.rules.constants.len() });
            self.rules
                .constants
                .push((self.rules.trait_type().expect("this is a trait"), Datum::Named(name.as_str().into())));
        }
        let Some(syntax::Lasts { countdown, .. }) = &syntax.lasts else { return Ok(()) };
        let event = self.event_named(&countdown.event)?;
        if self.rules.events[event].is_question {
            return Err(countdown.event.span.error("a duration counts an event, and this is a question"));
        }
        let (role, parameters) =
            (self.role(Some(number), event, countdown)?, self.parameters(Some(number), Some(event)));
        let function = Function { parameters, ..part_of_trait(format!("{name} lasts"), countdown.span) };
        let function = self.add_function(function, Some(number), Code::Countdown(countdown));
        self.rules.events[event].countdowns.push(Handler { function, owner: Some(number), role });
        Ok(())
    }

    /// Gives its order, its event and itself, unless it is for `gain` or `loss`.
    fn declare_handler(
        &mut self,
        owner: Option<usize>,
        syntax: &'a syntax::Handler,
    ) -> Result<Option<(i64, usize, Handler)>> {
        let title = format!("on {}", syntax.event.text);
        let title = owner.map_or(title.clone(), |number| format!("{} {title}", self.rules.traits[number].name));
        let is_hook = matches!(syntax.event.text.as_str(), "gain" | "loss") && self.event_named(&syntax.event).is_err();
        if let Some(number) = owner.filter(|_| is_hook) {
            if syntax.role.is_some() || syntax.order.is_some() {
                return Err(syntax.span.error(format!("`on {}` takes no `as` and no `order`", syntax.event.text)));
            }
            let function = Function { parameters: self.parameters(owner, None), ..part_of_trait(title, syntax.span) };
            let function = self.add_function(function, owner, Code::Handler(syntax, None));
            let Trait { on_gain, on_loss, .. } = &mut self.rules.traits[number];
            if syntax.event.text == "gain" { on_gain } else { on_loss }.push(function);
            return Ok(None);
        }
        let event = self.event_named(&syntax.event)?;
        let (role, order) = (self.role(owner, event, syntax)?, self.order(syntax)?);
        let (parameters, returns) =
            (self.parameters(owner, Some(event)), Type::Record(self.rules.events[event].record));
        let function = Function { parameters, returns, ..part_of_trait(title, syntax.span) };
        let function = self.add_function(function, owner, Code::Handler(syntax, Some(event)));
        Ok(Some((order, event, Handler { function, owner, role })))
    }

    fn add_function(&mut self, function: Function, owner: Option<usize>, code: Code<'a>) -> usize {
        self.rules.functions.push(Function { owner, ..function });
        self.pending.push(Pending { module: self.module, owner, code });
        self.rules.functions.len() - 1
    }

    fn parameters(&self, owner: Option<usize>, event: Option<usize>) -> Vec<(String, Type)> {
        let owner = owner.map(|number| &self.rules.traits[number]);
        let of_trait = owner.into_iter().flat_map(|owner| [("self", owner.copies), ("bearer", owner.bearer)]);
        let all = of_trait.chain(event.map(|event| ("event", self.rules.events[event].record)));
        all.map(|(name, record)| (name.into(), Type::Record(record))).collect()
    }

    fn event_named(&self, name: &Name) -> Result<usize> {
        let body = self.body();
        if let Some((_, Type::Record(id))) = body.type_named(name)?
            && let RecordKind::Event(event) = self.rules.record(id).kind
        {
            return Ok(event);
        }
        let known = self.rules.events.iter().map(|event| self.rules.record(event.record).name.as_str());
        let error = name.span.error(format!("there is no event `{}`", name.text));
        let error = error.suggest(&name.text, known.chain(["gain", "loss"]));
        Err(body.or_out_of_sight(error, self.rules.names.types.origins(&name.text)))
    }

    /// Where the event has a field that could be the bearer, the handler must say whether it means one.
    fn role(&self, owner: Option<usize>, event: usize, syntax: &syntax::Handler) -> Result<Option<usize>> {
        let Some(bearer) = owner.map(|number| self.rules.traits[number].bearer) else {
            return match &syntax.role {
                Some(role) => Err(role.span.error("outside a trait, a handler has no bearer, and so no `as`")),
                None => Ok(None),
            };
        };
        let Record { name, fields, .. } = self.rules.record(self.rules.events[event].record);
        let roles =
            Vec::from_iter((0..fields.len()).filter(|&field| *fields[field].ty.present() == Type::Record(bearer)));
        let (written, may_be_anyone) = (syntax.role.as_ref().map(|role| role.text.as_str()), bearer < RecordId::PARAMS);
        if let Some(&role) = roles.iter().find(|&&role| Some(fields[role].name.as_str()) == written) {
            return Ok(Some(role));
        }
        if may_be_anyone && (written == Some(ANYONE) || written.is_none() && roles.is_empty()) {
            return Ok(None);
        }
        let ways = roles.iter().map(|&role| fields[role].name.as_str()).chain(may_be_anyone.then_some(ANYONE));
        let ways = Vec::from_iter(ways.map(|way| format!("`as {way}`")));
        let kind = &self.rules.record(bearer).name;
        let error = match &syntax.role {
            Some(role) => role.span.error(format!("`{name}` has no {kind} called `{}`", role.text)),
            None if ways.is_empty() => syntax.event.span.error(format!("`{name}` has no {kind} to be the bearer")),
            None => syntax.event.span.error(format!("say which {kind} of `{name}` is the bearer")),
        };
        Err(if ways.is_empty() { error } else { error.help(format!("write {}", ways.join(" or "))) })
    }

    fn order(&self, syntax: &syntax::Handler) -> Result<i64> {
        let Some(order) = &syntax.order else { return Ok(0) };
        match self.body().evaluate(order, None)?.1 {
            Datum::Int(order) => Ok(order),
            _ => Err(order.span.error("an order is a whole number")),
        }
    }
}

fn part_of_trait(name: String, span: Span) -> Function {
    Function { name, span, is_handler: true, ..Function::default() }
}

impl Body<'_> {
    pub(super) fn pending(&mut self, id: usize, Pending { owner, code, .. }: Pending) -> Result<Block> {
        let (function, owner) = (&self.rules.functions[id], owner.map(|number| (number, &self.rules.traits[number])));
        let (syntax, event) = match (code, owner) {
            (Code::Condition(condition), Some((_, owner))) => return self.innate_condition(owner.bearer, condition),
            (Code::Suppression(condition), _) => return self.suppression(condition),
            (Code::Handler(syntax, event), _) => (syntax, event),
            (Code::Countdown(syntax), _) => (syntax, None),
            (Code::Condition(_), None) => unreachable!("only a trait has a `where`"),
        };
        for (name, ty) in &function.parameters {
            self.declare(&Name { text: name.clone(), span: syntax.span }, ty.clone(), false)?;
        }
        self.owner = owner.map(|(_, owner)| owner.copies);
        let mut block = event.map_or(Ok(Block::new()), |event| self.start_handling(event, syntax.span))?;
        let mut filter = syntax.filter.as_ref().map(|filter| self.condition(filter)).transpose()?;
        if let Some(((number, _), _)) = owner.zip(event) {
            filter = self.unless_suppressed(number, filter, syntax.span);
        }
        let body = match (code, owner) {
            (Code::Countdown(..), Some((number, _))) => self.countdown(number, syntax.span),
            _ => self.block(&syntax.body)?,
        };
        match filter {
            Some(filter) => block.push(Statement::If(filter, body, Block::new())),
            None => block.extend(body),
        }
        block.extend(self.event_as_left(false, syntax.span).map(|event| Statement::Return(Some(event))));
        Ok(fitted(block))
    }

    fn start_handling(&mut self, event: usize, span: Span) -> Result<Block> {
        let Event { record, is_question, ref changing, .. } = self.rules.events[event];
        let (mut handled, mut block) =
            (Handled { record, local: self.locals.len() - 1, variables: Vec::new() }, Block::new());
        for &field in &changing[..changing.len() - 1] {
            let whole = Box::new(Expr { kind: ExprKind::Local(handled.local), ty: Type::Record(record), span });
            let ty = self.rules.record(record).fields[field].ty.clone();
            let local = self.declare(&Name { text: String::new(), span }, ty.clone(), true)?;
            let (name, value) = (
                format!("event.{}", self.rules.record(record).fields[field].name),
                Expr { kind: ExprKind::Stat(whole, record, field), ty, span },
            );
            block.push(Statement::Let { local, name, mutable: true, value, room: Room::default() });
            handled.variables.push((field, local));
        }
        (self.handled, self.restriction) = (Some(handled), is_question.then_some(Restriction::Answer));
        Ok(block)
    }

    /// The event of this handler, with all the changes so far.
    pub(super) fn event_as_left(&self, is_cancelled: bool, span: Span) -> Option<Expr> {
        let Handled { record, local, variables } = self.handled.as_ref()?;
        let (ty, cancelled) = (Type::Record(*record), self.rules.record(*record).fields.len() - 1);
        let changed = variables.iter().map(|&(field, local)| (field, self.local(local, span)));
        let changed = changed.chain([(cancelled, word(is_cancelled.into(), Type::Bool, span))]).collect();
        let given = Expr { kind: ExprKind::Local(*local), ty: ty.clone(), span };
        Some(Expr { kind: ExprKind::Make(Box::new(given), *record, changed), ty, span })
    }

    /// `event.name` in a handler, if that is what this is.
    pub(super) fn field_of_event(&mut self, owner: &syntax::Expr, name: &Name, span: Span) -> Result<Option<Expr>> {
        let (syntax::ExprKind::Name(text), Some(handled)) = (&owner.kind, self.handled.clone()) else {
            return Ok(None);
        };
        if self.locals.iter().rposition(|local| local.name == *text) != Some(handled.local) {
            return Ok(None);
        }
        let field = self.field_named(handled.record, name)?.map(|(_, field)| field);
        match handled.variables.iter().find(|(variable, _)| Some(*variable) == field) {
            Some(&(_, local)) => Ok(Some(self.local(local, span))),
            None => self.field_of(self.local(handled.local, owner.span), name, span).map(Some),
        }
    }

    /// `if duration { duration -= 1; if duration <= 0 { lose() } }`.
    fn countdown(&mut self, number: usize, span: Span) -> Block {
        let Trait { copies, duration, .. } = self.rules.traits[number];
        let twin = duration.and_then(|field| self.rules.record(copies).fields[field].twin).expect("a duration changes");
        let (ty, variable) = (Type::Int.optional(), Variable::Field(Box::new(self.local(0, span)), copies, twin));
        let place = Place { variable, steps: Vec::new(), ty: ty.clone(), room: Room::default() };
        let duration = Expr { kind: ExprKind::Read(place.clone()), ty: ty.clone(), span };
        let (left, one) = (builtin(Builtin::Unwrap, [duration.clone()], Type::Int, span), word(1, Type::Int, span));
        let is_last = builtin(Builtin::Compare(Comparison::AtMost), [left.clone(), one.clone()], Type::Bool, span);
        let fewer = builtin(Builtin::Arithmetic(Arithmetic::Subtract), [left, one], Type::Int, span);
        let count = Statement::Assign { place, operator: None, value: builtin(Builtin::Wrap, [fewer], ty, span), span };
        let lose = Statement::Evaluate(self.lose_copy(number, self.local(0, span), span));
        let is_timed = builtin(Builtin::IsPresent, [duration], Type::Bool, span);
        vec![Statement::If(is_timed, vec![Statement::If(is_last, vec![lose], vec![count])], Block::new())]
    }

    pub(super) fn raise(&mut self, keyword: &Name, syntax: &syntax::Expr, span: Span) -> Result<Expr> {
        let value = match &syntax.kind {
            // An event with no fields needs no brackets.
            syntax::ExprKind::Name(text) if !self.has_value(text, syntax.span) => {
                self.record(&Name { text: text.clone(), span: syntax.span }, &[], syntax.span)?
            }
            _ => self.plain(syntax, None)?,
        };
        let RecordKind::Event(event) = self.rules.kind_of(&value.ty) else {
            return Err(value.span.error(format!("expected an event, found {}", self.quoted(&value.ty))));
        };
        let is_question = self.rules.events[event].is_question;
        if is_question != (keyword.text == "ask") {
            let (kind, word) = if is_question { ("a question", "ask") } else { ("an event", "raise") };
            return Err(keyword.span.error(format!("{} is {kind}: write `{word}`", self.quoted(&value.ty))));
        }
        self.note(Deed::Raise, span);
        self.note(Deed::Event(event), span);
        if !is_question {
            self.note_effect(Effect::Change, span);
        }
        Ok(Expr { ty: value.ty.clone(), kind: ExprKind::Raise(event, Box::new(value)), span })
    }
}
