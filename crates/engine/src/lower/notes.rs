//! Takes [`Notes`](crate::program::notes::Notes), if this lowering is for a trace or a profile. Nothing here emits code.

use std::sync::Arc;

use warodds_lang::diagnostic::Span;
use warodds_lang::rules::{Event, RecordKind, Trait};
use warodds_lang::types::{RecordId, Type};

use super::Lowering;
use super::rows::Column;
use super::values::{Binding, Value};
use crate::program::notes::{Call, CallId, Named};
use crate::program::op::Reg;
use crate::program::phrases::Phrase;

impl Lowering<'_> {
    /// Notes a name until the end of the [`naming`](Self::naming) that it is in.
    pub(super) fn note_name(&mut self, name: &str, ty: &Type, binding: &Binding) {
        if self.builder.notes.is_none() || name.is_empty() {
            return;
        }
        let named = match binding {
            Binding::Fixed(value) => self.named(name, ty, value),
            Binding::Registers(words) => self.named(name, ty, &Value::Words(words.clone())),
            Binding::Stored(_) => Vec::new(),
        };
        self.builder.in_scope.extend(named);
    }

    pub(super) fn naming<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let names = self.builder.in_scope.len();
        let value = lower(self);
        self.builder.in_scope.truncate(names);
        value
    }

    /// A handler shows its bearer, since its event has a note of its own.
    pub(super) fn note_call(
        &mut self,
        function: usize,
        arguments: &[Value],
        result: &Value,
        span: Option<Span>,
    ) -> CallId {
        self.builder.notes.as_ref()?;
        let (declared, mut shown) = (&self.rules.functions[function], Vec::new());
        for ((name, ty), value) in declared.parameters.iter().zip(arguments) {
            if !declared.is_handler || name == "bearer" {
                shown.extend(self.named(name, ty, value));
            }
        }
        let results = match self.rules.kind_of(&declared.returns) {
            RecordKind::Event(event) if declared.is_handler => self.changing_fields(&self.rules.events[event], result),
            _ => self.named("", &declared.returns, result),
        };
        self.add_call(Call { title: declared.name.clone(), function: Some(function), span, arguments: shown, results })
    }

    pub(super) fn note_event(&mut self, event: &Event, given: &Value, span: Span) -> CallId {
        self.builder.notes.as_ref()?;
        let record = self.rules.record(event.record);
        let title = format!("{} {}", if event.is_question { "ask" } else { "raise" }, record.name);
        let arguments = self.fields(event.record, 0..event.cancelled(), given);
        self.add_call(Call { title, function: None, span: Some(span), arguments, results: Vec::new() })
    }

    /// `verb` is what happens to the trait. `stats` are those that a gift sets.
    pub(super) fn note_change_of_trait(
        &mut self,
        (verb, declared): (&str, &Trait),
        bearer: Reg,
        stats: &[(usize, Value)],
        span: Span,
    ) -> CallId {
        self.builder.notes.as_ref()?;
        let mut arguments = self.named("bearer", &Type::Record(declared.bearer), &bearer.into());
        for (field, value) in stats {
            let field = &self.rules.record(declared.stats).fields[*field];
            arguments.extend(self.named(&field.name, &field.ty, value));
        }
        let title = format!("{verb} {}", declared.name);
        self.add_call(Call { title, function: None, span: Some(span), arguments, results: Vec::new() })
    }

    fn add_call(&mut self, call: Call) -> CallId {
        let calls = &mut self.builder.notes.as_mut().filter(|notes| notes.scenes.is_none())?.calls;
        calls.push(call);
        Some(calls.len() as u32 - 1)
    }

    fn changing_fields(&mut self, event: &Event, value: &Value) -> Vec<Named> {
        self.fields(event.record, event.changing.iter().copied(), value)
    }

    /// Those of `fields` that can be read with no code.
    pub(super) fn fields(&mut self, id: RecordId, fields: impl Iterator<Item = usize>, value: &Value) -> Vec<Named> {
        let mut named = Vec::new();
        for index in fields {
            let field = &self.rules.record(id).fields[index];
            let is_constant = self.data.stats[id.0][index].iter().all(|column| matches!(column, Column::Table(_)));
            if field.is_made || is_constant && self.builder.known(value.word()).is_some() && field.ty.item().is_none() {
                let stat = self.stat(value, id, index);
                named.extend(self.named(&field.name, &field.ty, &stat));
            }
        }
        named
    }

    /// It is empty for a value that cannot be shown in a word or two, such as a list.
    pub(super) fn named(&mut self, name: &str, ty: &Type, value: &Value) -> Vec<Named> {
        let (is_there, words) = match (ty, value.words()) {
            (_, []) => return Vec::new(),
            (Type::Optional(_), [flag, words @ ..]) => (Some(*flag), words),
            (_, words) => (None, words),
        };
        let phrase = match *ty.present() {
            Type::Range | Type::Group | Type::Table(..) => return Vec::new(),
            Type::Record(id) if id > RecordId::PARAMS => match self.names_of_rows(id) {
                Some(names) => Phrase::Name(names),
                None => return Vec::new(),
            },
            ref plain => self.phrase_for(plain),
        };
        let words = [words[0], words[words.len().min(2) - 1]];
        vec![Named { name: name.into(), ty: ty.present().clone(), phrase, is_there, words }]
    }

    fn names_of_rows(&self, id: RecordId) -> Option<Arc<[Arc<str>]>> {
        let field = self.rules.record(id).name_field().filter(|&field| !self.rules.record(id).fields[field].is_made)?;
        let [Column::Table(names)] = self.data.stats[id.0][field][..] else { return None };
        Some(
            self.builder.tables[names.index()]
                .values
                .iter()
                .map(|&name| self.data.texts[name as usize].clone())
                .collect(),
        )
    }
}
