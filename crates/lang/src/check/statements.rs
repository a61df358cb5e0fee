//! Checks statements.

use super::Body;
use super::conversions::unwrapped;
use super::effects::Restriction;
use crate::diagnostic::{Errors, Result, Span};
use crate::rules::*;
use crate::syntax::{self, StatementKind as Written, TypeName};
use crate::types::Type;

impl Body<'_> {
    pub(super) fn function(&mut self, id: usize, syntax: &syntax::Function, base: Option<usize>) -> Result<Block> {
        let function = &self.rules.functions[id];
        (self.base, self.returns) = (base, function.returns.clone());
        for ((name, _), (_, ty)) in syntax.parameters.iter().zip(&function.parameters) {
            if self.locals.iter().any(|local| local.name == name.text) {
                return Err(name.span.error(format!("`{}` is already a parameter", name.text)));
            }
            self.declare(name, ty.clone(), false)?;
        }
        let body = self.block(&syntax.body)?;
        if self.returns != Type::Nothing && !always_leaves(&body) {
            return Err(syntax.name.span.error(format!("`{}` can reach its end without a `return`", function.name)));
        }
        Ok(body)
    }

    pub(super) fn block(&mut self, syntax: &syntax::Block) -> Result<Block> {
        self.scoped(|body| {
            body.warn_of_code_after_limit(syntax);
            let (mut block, mut errors) = (Block::with_capacity(syntax.len()), Errors::default());
            for statement in syntax {
                match errors.note(body.statement(statement)) {
                    Some(statement) => block.push(statement),
                    // Each use of its name would be an error too.
                    None if matches!(statement.kind, Written::Let { .. }) => break,
                    None => {}
                }
            }
            errors.finish().map(|()| block)
        })
    }

    fn loop_body(&mut self, syntax: &syntax::Block) -> Result<Block> {
        self.scoped(|body| {
            body.in_loop = true;
            body.block(syntax)
        })
    }

    fn together(&mut self, syntax: &syntax::Block, span: Span) -> Result<Statement> {
        let body = self.scoped(|body| {
            (body.in_loop, body.in_together) = (false, true);
            body.block(syntax)
        })?;
        self.warn_of_unseen_roll(&body);
        Ok(Statement::Together(body, span))
    }

    /// The first value of a `var`.
    pub(super) fn variable(&mut self, declared: Option<&TypeName>, syntax: &syntax::Expr) -> Result<Expr> {
        let value = self.initial(declared, syntax)?;
        self.require_storable(&value).map(|()| value)
    }

    pub(super) fn require_storable(&self, value: &Expr) -> Result<()> {
        match &value.ty {
            Type::Table(_, entry) if matches!(entry.present(), Type::Table(..)) => {
                Err(value.span.error("a `var` table cannot hold tables"))
            }
            Type::Optional(inner) if matches!(**inner, Type::Table(..)) => {
                Err(value.span.error("a `var` table cannot be optional"))
            }
            _ => Ok(()),
        }
    }

    fn initial(&mut self, declared: Option<&TypeName>, syntax: &syntax::Expr) -> Result<Expr> {
        let Some(declared) = declared else { return self.expression(syntax, None) };
        let ty = self.resolve_type(declared)?;
        match ty {
            Type::Table(..) if self.evaluate(syntax, Some(&ty)).is_ok() => self.evaluated(syntax, Some(&ty)),
            _ => self.typed(syntax, &ty),
        }
    }

    fn statement(&mut self, syntax: &syntax::Statement) -> Result<Statement> {
        let span = syntax.span;
        if matches!(syntax.kind, Written::Rounds(..) | Written::Together(_) | Written::Win(_) | Written::Draw) {
            self.note_effect(Effect::Change, span);
        }
        let leaves = match syntax.kind {
            Written::Break | Written::Continue => !self.in_loop,
            _ => matches!(syntax.kind, Written::Return(_) | Written::Cancel | Written::Rounds(..)),
        };
        if leaves && self.in_together {
            let error = span.error("this cannot stand inside `together`, which must come to its end");
            return Err(error.help("keep each choice in a variable there, and act on it after the block"));
        }
        Ok(match &syntax.kind {
            Written::Let { mutable, name, ty, value } => {
                let value =
                    if *mutable { self.variable(ty.as_ref(), value)? } else { self.initial(ty.as_ref(), value)? };
                let room = self.room(ty.as_ref())?;
                let local = self.declare(name, value.ty.clone(), *mutable)?;
                self.locals[local].room = room.clone();
                Statement::Let { local, name: name.text.clone(), mutable: *mutable, value, room }
            }
            Written::Assign { target, operator, value } => self.assignment(target, *operator, value, span)?,
            Written::If(condition, yes, no) => {
                let mut errors = Errors::default();
                match (
                    errors.note(self.condition(condition)),
                    errors.note(self.block(yes)),
                    errors.note(self.block(no)),
                ) {
                    (Some(condition), Some(yes), Some(no)) => Statement::If(condition, yes, no),
                    _ => return Err(errors.finish().expect_err("a part failed")),
                }
            }
            Written::While(condition, body) => Statement::While(self.condition(condition)?, self.loop_body(body)?),
            Written::Together(body) => self.together(body, span)?,
            Written::For(query, body) => match (&query.value, &query.weight) {
                (Some(value), _) => return Err(value.span.error("`for` takes no `of`")),
                (_, Some(weight)) => return Err(weight.span.error("only `random` takes `weighted`")),
                _ => self.scoped(|this| Ok(Statement::For(Box::new(this.query(query)?), this.loop_body(body)?)))?,
            },
            Written::Rounds(None, _, Some(_)) => {
                let error = span.error("these `rounds` have no limit, so their `else` can never happen");
                return Err(error.help("give one, as in `rounds 5 { … } else { … }`"));
            }
            Written::Rounds(limit, body, at_limit) => {
                let limit = limit.as_ref().map(|limit| self.typed(limit, &Type::Int.optional())).transpose()?;
                let body = self.loop_body(body)?;
                let at_limit = at_limit.as_ref().map(|block| self.block(block)).transpose()?;
                Statement::Rounds { limit, body, at_limit, span }
            }
            Written::Match(subject, arms) => self.match_statement(subject, arms, span)?,
            Written::Return(None) if self.handled.is_some() => Statement::Return(self.event_as_left(false, span)),
            Written::Return(Some(value)) if self.handled.is_some() => {
                return Err(value.span.error("a handler gives no value").help("assign to a `var` field of `event`"));
            }
            Written::Cancel if self.handled.is_some() => Statement::Return(self.event_as_left(true, span)),
            Written::Cancel => return Err(span.error("only the handler of an event can `cancel` it")),
            Written::Expect(condition) => self.expectation(condition)?,
            Written::Return(value) => Statement::Return(self.returned(value.as_ref(), span)?),
            Written::Break | Written::Continue if !self.in_loop => return Err(span.error("this is not inside a loop")),
            Written::Break => Statement::Break,
            Written::Continue => Statement::Continue,
            Written::Win(side) => Statement::End(Some(self.typed(side, &Type::SIDE)?)),
            Written::Draw => Statement::End(None),
            Written::Require(condition, message) => {
                Statement::Require(self.condition(condition)?, self.message(None, message)?.1)
            }
            Written::Log(unit, message) => {
                let (unit, message) = self.message(unit.as_ref(), message)?;
                Statement::Log(unit, message)
            }
            Written::Evaluate(call) => {
                let call = self.expression_or_table(call, None)?;
                let is_deed = match call.kind {
                    ExprKind::Call(..) | ExprKind::Change(..) | ExprKind::Give(_) => true,
                    ExprKind::Builtin(Builtin::Summon(_) | Builtin::Lose(_) | Builtin::LoseCopy(_), _) => true,
                    ExprKind::Raise(event, _) => !self.rules.events[event].is_question,
                    _ => false,
                };
                if !is_deed {
                    let is_event = matches!(self.rules.kind_of(&call.ty), RecordKind::Event(_));
                    let help = if is_event { "`raise` it, or keep it with `let`" } else { "keep it with `let`" };
                    return Err(span.error("this value is not used").help(help));
                }
                Statement::Evaluate(call)
            }
        })
    }

    fn returned(&mut self, value: Option<&syntax::Expr>, span: Span) -> Result<Option<Expr>> {
        match (value, self.returns.clone()) {
            (None, Type::Nothing) => Ok(None),
            (None, ty) => Err(span.error(format!("this must return {}", self.quoted(&ty)))),
            (Some(value), Type::Nothing) => {
                let found = self.expression(value, None)?.ty;
                let help = format!("a function that gives a value says so: `-> {}`", self.rules.type_name(&found));
                Err(value.span.error("no value is expected back from here").help(help))
            }
            (Some(value), ty) => self.typed(value, &ty).map(Some),
        }
    }

    fn assignment(
        &mut self,
        target: &syntax::Expr,
        operator: Option<Arithmetic>,
        value: &syntax::Expr,
        span: Span,
    ) -> Result<Statement> {
        if operator == Some(Arithmetic::Add)
            && let Some(tally) = self.add_to_tally(target, value, span)?
        {
            return Ok(tally);
        }
        let (is_plain, target) = (is_path(target), self.expression(target, None)?);
        if let (Some(operator), true, true) = (operator, is_plain, target.ty == Type::Int.optional()) {
            let new = self.typed(value, &Type::Int)?;
            let new = self.arithmetic(operator, unwrapped(target.clone()), new, span)?;
            let value = self.convert(new, &target.ty)?;
            return Ok(Statement::Assign { place: self.place(target)?, operator: None, value, span });
        }
        if let ExprKind::Builtin(Builtin::Copies, _) = target.kind {
            return self.assign_copies(target, operator, value, span);
        }
        let (ty, target_span) = (target.ty.clone(), target.span);
        let place = self.place(target)?;
        if let (Some(operator), Some(_)) = (operator, ty.item()) {
            return self.add_or_remove(place, ty, operator, value, span);
        }
        let operand = match (operator, &ty) {
            (None, _) | (_, Type::Int | Type::Number | Type::Real) => &ty,
            (Some(Arithmetic::Add | Arithmetic::Subtract), Type::Dice | Type::Enum(_)) => &Type::Int,
            _ => return Err(self.mismatch(target_span, &ty, &Type::Int)),
        };
        Ok(Statement::Assign { place, operator, value: self.typed(value, operand)?, span })
    }

    pub(super) fn message(
        &mut self,
        unit: Option<&syntax::Expr>,
        pieces: &[Piece<syntax::Expr>],
    ) -> Result<(Option<Expr>, Vec<Piece<Expr>>)> {
        self.scoped(|body| {
            body.restriction = Some(Restriction::Log);
            let unit = unit.map(|unit| body.marked(unit)).transpose()?;
            let pieces = pieces.iter().map(|piece| match piece {
                Piece::Text(text) => Ok(Piece::Text(text.clone())),
                Piece::Value(value) => body.printable(value).map(Piece::Value),
            });
            Ok((unit, pieces.collect::<Result<_>>()?))
        })
    }

    /// A unit, a cell, or a list of cells.
    fn marked(&mut self, syntax: &syntax::Expr) -> Result<Expr> {
        let value = self.plain(syntax, Some(&Type::UNIT))?;
        if self.rules.is_cell(value.ty.item().unwrap_or(&value.ty)) {
            Ok(value)
        } else {
            self.convert(value, &Type::UNIT)
        }
    }

    fn printable(&mut self, syntax: &syntax::Expr) -> Result<Expr> {
        let value = self.expression(syntax, None)?;
        if self.can_print(&value.ty) {
            return Ok(value);
        }
        let error = value.span.error(format!("{} cannot be printed", self.quoted(&value.ty)));
        Err(error.help("print one of its fields; a record with a `name` is printed as that"))
    }

    pub(super) fn can_print(&self, ty: &Type) -> bool {
        match ty {
            Type::Optional(inner) | Type::List(inner) | Type::Bag(inner) => self.can_print(inner),
            Type::Record(id) => self.rules.record(*id).name_field().is_some(),
            Type::Nothing | Type::Range | Type::Group | Type::Table(..) => false,
            _ => true,
        }
    }
}

/// Whether it is only names and fields, and so can be worked out twice.
fn is_path(syntax: &syntax::Expr) -> bool {
    match &syntax.kind {
        syntax::ExprKind::Field(owner, _) => is_path(owner),
        kind => matches!(kind, syntax::ExprKind::Name(_)),
    }
}

/// Whether no path runs off the end of the block.
fn always_leaves(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Return(_) | Statement::End(_) => true,
        Statement::If(Expr { kind: ExprKind::Word(1), .. }, yes, _) => always_leaves(yes),
        Statement::If(_, yes, no) => always_leaves(yes) && always_leaves(no),
        Statement::While(Expr { kind: ExprKind::Word(1), .. }, body) => !breaks(body),
        Statement::Together(body, _) => always_leaves(body),
        _ => false,
    })
}

fn breaks(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Break => true,
        Statement::If(_, yes, no) => breaks(yes) || breaks(no),
        Statement::Rounds { at_limit: Some(at_limit), .. } => breaks(at_limit),
        _ => false,
    })
}
