//! Says in words how a fight stands at a choice. As with a log line, only a replay runs this.

use warodds_lang::diagnostic::Result;
use warodds_lang::rules::{Expr, ExprKind, FieldKind, Owner, Place, Room, Step, Variable};
use warodds_lang::types::{RecordId, Type};

use super::Lowering;
use super::values::{Binding, Value};
use crate::program::code::Scope;
use crate::program::op::{Operator, Reg};

/// Whose variable is described, which says how much of it is worth the words.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Keeper {
    Other,
    Side,
    Secret,
}

impl Lowering<'_> {
    /// Prints lines that the choice which follows takes: its owner, its side's secrets, the open variables in scope, each
    /// side and each active unit.
    pub(super) fn describe_situation(&mut self, owner: &Owner, [who, side]: [Reg; 2]) -> Result<()> {
        let label = self.builder.label();
        self.scope(label, Scope::Log, |this| {
            this.print(&who.into(), &owner.who.ty)?;
            this.print_text("\n");
            this.describe_secrets(side)?;
            this.print_text("\n");
            // A local name may hold a secret.
            this.describe_open_state(if this.views.is_some() { &[] } else { &owner.locals })
        })
    }

    /// Prints how the fight stands as a `together` starts, which is all that its players see.
    pub(super) fn describe_opening(&mut self) -> Result<()> {
        let label = self.builder.label();
        self.scope(label, Scope::Log, |this| this.describe_open_state(&[]))
    }

    fn describe_secrets(&mut self, side: Reg) -> Result<()> {
        if self.views.is_none() {
            return Ok(());
        }
        self.describe_fields(RecordId::SIDE, side.into(), true)?;
        let has_company = self.setup.sides.iter().any(|side| side.units.len() > 1);
        self.each(&side.into(), &Type::Group, &Type::UNIT, &mut |this, unit, _| {
            if has_company {
                this.print_text("\t");
                this.print(&unit, &Type::UNIT)?;
            }
            this.describe_fields(RecordId::UNIT, unit, true)
        })
    }

    fn describe_open_state(&mut self, locals: &[(String, Expr)]) -> Result<()> {
        for (id, global) in self.rules.globals.iter().enumerate().filter(|(_, global)| !global.is_secret) {
            self.describe_variable(&global.name, Variable::Global(id), &global.ty, Keeper::Other)?;
        }
        for (name, local) in locals {
            self.describe(name, local, Keeper::Other)?;
        }
        let has_variables =
            self.rules.record(RecordId::SIDE).fields.iter().any(|it| matches!(it.kind, FieldKind::Var(_)));
        for side in (0..self.setup.sides.len()).filter(|_| has_variables) {
            let side = Value::from(self.builder.constant(side as i64));
            self.print_text("\n");
            self.print(&side, &Type::SIDE)?;
            self.print_text(":");
            self.describe_fields(RecordId::SIDE, side, false)?;
        }
        let everybody = self.builder.constant(self.builder.frame.roster.everybody());
        self.each(&everybody.into(), &Type::Group, &Type::UNIT, &mut |this, unit, _| {
            this.print_text("\n");
            this.print(&unit, &Type::UNIT)?;
            let health = this.builder.load(this.builder.frame.health, unit.word());
            this.print_text(": health ");
            this.print(&health.into(), &Type::Int)?;
            this.describe_fields(RecordId::UNIT, unit, false)
        })
    }

    /// The variables of a unit or a side that are secret, or those that are not.
    fn describe_fields(&mut self, record: RecordId, row: Value, are_secret: bool) -> Result<()> {
        let (local, span) = (self.call.locals.len(), self.rules.battle_span);
        self.bind(local, Binding::Fixed(row));
        for (index, field) in self.rules.record(record).fields.iter().enumerate() {
            let is_variable = matches!(field.kind, FieldKind::Var(_)) && !field.name.is_empty();
            if let Some(index) = field.twin.or(is_variable.then_some(index)).filter(|_| field.is_secret == are_secret) {
                let row = Box::new(Expr { kind: ExprKind::Local(local), ty: Type::Record(record), span });
                let keeper = match record {
                    _ if are_secret => Keeper::Secret,
                    RecordId::SIDE => Keeper::Side,
                    _ => Keeper::Other,
                };
                self.describe_variable(&field.name, Variable::Field(row, record, index), &field.ty, keeper)?;
            }
        }
        Ok(())
    }

    fn describe_variable(&mut self, name: &str, variable: Variable, ty: &Type, keeper: Keeper) -> Result<()> {
        let span = self.rules.battle_span;
        let read = |steps, part: &Type| {
            let place = Place { variable: variable.clone(), steps, ty: ty.clone(), room: Room::default() };
            Expr { kind: ExprKind::Read(place), ty: part.clone(), span }
        };
        let Type::Table(key, entry) = ty else { return self.describe(name, &read(Vec::new(), ty), keeper) };
        for (number, variant) in
            (0..).zip(self.rules.variants(*key)).filter(|_| self.is_worth_showing(entry, keeper)).collect::<Vec<_>>()
        {
            let key = Expr { kind: ExprKind::Word(number), ty: Type::Enum(*key), span };
            self.describe(&format!("{name}.{variant}"), &read(vec![Step::Entry(key)], entry), keeper)?;
        }
        Ok(())
    }

    /// Prints `, name value`, unless the value is 0, false, missing or empty and is no secret.
    fn describe(&mut self, name: &str, expr: &Expr, keeper: Keeper) -> Result<()> {
        if !self.is_worth_showing(&expr.ty, keeper) {
            return Ok(());
        }
        let value = self.expression(expr)?;
        let word = match (&expr.ty, &value) {
            (Type::Bool, _) if keeper == Keeper::Secret => {
                let is_false = self.builder.not(value.word());
                self.print_if(is_false, &format!(", not {name}"))?;
                value.word()
            }
            _ if keeper == Keeper::Secret => self.builder.constant(1),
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

    /// The lists that a function works with are left out. So are units, unless they are a side's own or a secret.
    fn is_worth_showing(&self, ty: &Type, keeper: Keeper) -> bool {
        match ty {
            Type::Record(RecordId::UNIT) => keeper != Keeper::Other,
            Type::Int | Type::Number | Type::Real | Type::Bool | Type::Enum(_) => true,
            Type::Record(id) => ty.can_be_named() && self.rules.record(*id).name_field().is_some(),
            Type::Optional(inner) | Type::Bag(inner) => self.is_worth_showing(inner, keeper),
            Type::List(inner) => **inner == Type::Int,
            _ => false,
        }
    }
}
