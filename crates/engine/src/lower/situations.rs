//! Says in words how a fight stands at a choice. As with a log line, only a replay runs this.

use warodds_lang::diagnostic::Result;
use warodds_lang::rules::{Expr, ExprKind, FieldKind, Owner, Place, Room, Step, Variable};
use warodds_lang::types::{RecordId, Type};

use super::Lowering;
use super::values::{Binding, Value};
use crate::program::code::Scope;
use crate::program::op::{Operator, Reg};

impl Lowering<'_> {
    /// Prints lines that the choice which follows takes: its owner, the variables in scope, and each active unit.
    pub(super) fn describe_situation(&mut self, owner: &Owner, who: Reg) -> Result<()> {
        let (label, span) = (self.builder.label(), owner.who.span);
        self.scope(label, Scope::Log, |this| {
            this.print(&who.into(), &owner.who.ty)?;
            this.print_text("\n");
            for (id, global) in this.rules.globals.iter().enumerate() {
                this.describe_variable(&global.name, Variable::Global(id), &global.ty)?;
            }
            for (name, local) in &owner.locals {
                this.describe(name, local)?;
            }
            let (local, everybody) =
                (this.call.locals.len(), this.builder.constant(this.builder.frame.roster.everybody()));
            this.each(&everybody.into(), &Type::Group, &Type::UNIT, &mut |this, unit, _| {
                this.print_text("\n");
                this.print(&unit, &Type::UNIT)?;
                let health = this.builder.load(this.builder.frame.health, unit.word());
                this.print_text(": health ");
                this.print(&health.into(), &Type::Int)?;
                this.bind(local, Binding::Fixed(unit));
                for (index, field) in this.rules.record(RecordId::UNIT).fields.iter().enumerate() {
                    let is_variable = matches!(field.kind, FieldKind::Var(_)) && !field.name.is_empty();
                    if let Some(index) = field.twin.or(is_variable.then_some(index)) {
                        let unit = Box::new(Expr { kind: ExprKind::Local(local), ty: Type::UNIT, span });
                        this.describe_variable(&field.name, Variable::Field(unit, RecordId::UNIT, index), &field.ty)?;
                    }
                }
                Ok(())
            })
        })
    }

    fn describe_variable(&mut self, name: &str, variable: Variable, ty: &Type) -> Result<()> {
        let span = self.rules.battle_span;
        let read = |steps, part: &Type| {
            let place = Place { variable: variable.clone(), steps, ty: ty.clone(), room: Room::default() };
            Expr { kind: ExprKind::Read(place), ty: part.clone(), span }
        };
        let Type::Table(key, entry) = ty else { return self.describe(name, &read(Vec::new(), ty)) };
        for (number, variant) in
            (0..).zip(self.rules.variants(*key)).filter(|_| self.is_worth_showing(entry)).collect::<Vec<_>>()
        {
            let key = Expr { kind: ExprKind::Word(number), ty: Type::Enum(*key), span };
            self.describe(&format!("{name}.{variant}"), &read(vec![Step::Entry(key)], entry))?;
        }
        Ok(())
    }

    /// Prints `, name value`, unless the value is 0, false, missing or empty.
    fn describe(&mut self, name: &str, expr: &Expr) -> Result<()> {
        if !self.is_worth_showing(&expr.ty) {
            return Ok(());
        }
        let value = self.expression(expr)?;
        let word = match (&expr.ty, &value) {
            (Type::Enum(_) | Type::Record(_), _) => self.builder.constant(1),
            (_, Value::List(_)) => self.len(&value, &expr.ty)?,
            _ => value.word(),
        };
        let is_something = self.builder.binary_with(Operator::Unequal, word, 0);
        self.when(is_something, |this| {
            this.print_text(&format!(", {name}"));
            if expr.ty == Type::Bool {
                return Ok(());
            }
            let [open, close] = if expr.ty.item().is_some() { [" (", ")"] } else { [" ", ""] };
            this.print_text(open);
            this.print(&value, &expr.ty).map(|()| this.print_text(close))
        })
    }

    /// Units are left out, since each has a line of its own, and so are the lists that a function works with.
    fn is_worth_showing(&self, ty: &Type) -> bool {
        match ty {
            Type::Int | Type::Number | Type::Real | Type::Bool | Type::Enum(_) => true,
            Type::Record(id) => ty.can_be_named() && self.rules.record(*id).name_field().is_some(),
            Type::Optional(inner) | Type::Bag(inner) => self.is_worth_showing(inner),
            Type::List(inner) => **inner == Type::Int,
            _ => false,
        }
    }
}
