//! What can be assigned to.

use super::Body;
use super::effects::{Deed, Restriction};
use crate::diagnostic::{Result, Span};
use crate::rules::*;
use crate::types::{RecordId, Type};

impl Place {
    /// Whether the entries of its part, of type `ty`, are in the variable too. A table inside it is only pointed to.
    pub(super) fn holds_entries(&self, ty: &Type) -> bool {
        matches!(ty, Type::List(_)) || self.steps.is_empty()
    }

    /// Goes on to an entry of its part, of type `ty`.
    pub(super) fn enter(&mut self, ty: &Type, index: Expr) {
        self.steps.push(Step::Entry(index));
        if let Type::List(_) = ty {
            self.room = self.room.inner();
        }
    }
}

impl Body<'_> {
    /// What `target` reads, as something to change.
    pub(super) fn place(&mut self, target: Expr) -> Result<Place> {
        let span = target.span;
        let place = self.path_to(target)?;
        // Not even a local, whose change in a message would show in the replay alone.
        if !matches!(place.variable, Variable::Local(_)) || self.restriction == Some(Restriction::Log) {
            self.note_effect(Effect::Change, span);
        }
        Ok(place)
    }

    fn path_to(&mut self, Expr { kind, ty, span }: Expr) -> Result<Place> {
        let is_start = |record: RecordId, field| match record {
            RecordId::UNIT => field < unit_field::BUILT_IN || self.found.starts.contains(&span),
            _ if self.rules.is_cell(&Type::Record(record)) => field < map::cell_field::TILE,
            _ => field < self.rules.shared_trait_fields(),
        };
        let has_twins = |record| {
            record == RecordId::UNIT
                || matches!(self.rules.record(record).kind, RecordKind::TraitCopies(_) | RecordKind::Cell)
        };
        let help = match kind {
            ExprKind::Read(place) => return Ok(place),
            ExprKind::Stat(_, record, field) if has_twins(record) && is_start(record, field) => {
                "this stays as the scenario gives it"
            }
            // The code is checked again, and this is then a read of the stat's twin.
            ExprKind::Stat(owner, record, field) if has_twins(record) => {
                if let RecordKind::TraitCopies(number) = self.rules.record(record).kind {
                    self.require_changeable(number, span)?;
                }
                self.found.changing.push((record, field));
                let room = self.rules.record(record).fields[field].room.clone();
                return Ok(Place { variable: Variable::Field(owner, record, field), steps: Vec::new(), ty, room });
            }
            ExprKind::Stat(_, record, _) if Some(record) == self.rules.any_trait => {
                "this stays as the scenario gives it"
            }
            ExprKind::Stat(owner, record, _)
                if matches!(
                    (&owner.kind, self.rules.record(record).kind),
                    (ExprKind::Local(_), RecordKind::Event(_))
                ) =>
            {
                "a handler can change only the fields that the event declares with `var`, and can `cancel` it"
            }
            ExprKind::Builtin(Builtin::Traits(_), _) => "use `give` and `lose`",
            ExprKind::Stat(_, RecordId::SIDE | RecordId::PARAMS, _) => {
                "this stays as the scenario gives it: declare a `var` that starts from it"
            }
            ExprKind::Stat(owner, record, field) => {
                self.give(record, field, span)?;
                let mut place = self.path_to(*owner)?;
                place.steps.push(Step::Stat(record, field));
                return Ok(place);
            }
            ExprKind::Index(owner, index) => {
                let container = owner.ty.clone();
                let mut place = self.path_to(*owner)?;
                if place.holds_entries(&container) {
                    place.enter(&container, *index);
                    return Ok(place);
                }
                "a table inside a list or a record can be replaced only as a whole"
            }
            ExprKind::Local(_) => "only a name declared with `var` can change, and a function gets copies",
            ExprKind::Builtin(Builtin::Unwrap, _) => "copy it to a `var`, change that, and assign it back",
            _ => "only a `var`, or a unit's stats, `health` and `out`, can change",
        };
        Err(span.error("this cannot be assigned to").help(help))
    }

    /// Notes that a record's stat is given in a fight.
    pub(super) fn give(&mut self, record: RecordId, field: usize, span: Span) -> Result<()> {
        let Field { name, ty, .. } = &self.rules.record(record).fields[field];
        if ty.item().is_some() || *ty.present() == Type::Record(record) {
            let error =
                span.error(format!("`{name}` is {}, which a record cannot be given in a fight", self.quoted(ty)));
            return Err(error.help("give it a constant, or keep what changes in a `var`"));
        }
        self.note(Deed::Give(record, field), span);
        Ok(())
    }
}
