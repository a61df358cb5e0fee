//! Lowers log lines and the messages of failures.

use std::sync::Arc;

use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::rules::{Expr, Piece};
use warodds_lang::types::Type;

use super::Lowering;
use super::values::Value;
use crate::program::bounds::Bounds;
use crate::program::code::Scope;
use crate::program::op::{Op, PhraseId, Reg};
use crate::program::phrases::Phrase;

impl Lowering<'_> {
    pub(super) fn log(&mut self, unit: Option<&Expr>, pieces: &[Piece<Expr>]) -> Result<()> {
        let label = self.builder.label();
        self.scope(label, Scope::Log, |this| {
            let (unit, cells) = (unit.filter(|it| it.ty == Type::UNIT), unit.filter(|it| it.ty != Type::UNIT));
            cells.map_or(Ok(()), |cells| this.mark_cells(cells))?;
            let unit = unit.map(|unit| this.word(unit)).transpose()?.unwrap_or_else(|| this.builder.constant(-1));
            this.print_pieces(pieces)?;
            this.builder.op(Op::Emit { unit });
            Ok(())
        })
    }

    pub(super) fn fail(&mut self, span: Span, message: &'static str) {
        let site = self.builder.site(span, message, None);
        self.builder.op(Op::Fail { site });
    }

    /// Works every value out before printing any, since working one out can fail with a message of its own.
    pub(super) fn print_pieces(&mut self, pieces: &[Piece<Expr>]) -> Result<()> {
        let mut values = Vec::new();
        for piece in pieces {
            let Piece::Value(expr) = piece else { continue };
            // The solver rolls a stat as it is first read, which it cannot do in the middle of a message.
            let value = self.expression(expr)?;
            values.push(self.copied(value, &expr.ty)?);
        }
        values.reverse();
        for piece in pieces {
            match piece {
                Piece::Text(text) => self.print_text(text),
                Piece::Value(expr) => values.pop().map_or(Ok(()), |value| self.print(&value, &expr.ty))?,
            }
        }
        Ok(())
    }

    pub(super) fn phrase(&mut self, phrase: Phrase, words: &[Reg]) {
        let zero = self.builder.constant(0);
        self.builder.frame.phrases.push(phrase);
        let phrase = PhraseId(self.builder.frame.phrases.len() as u32 - 1);
        self.builder.op(Op::Print { phrase, words: [0, 1].map(|word| words.get(word).copied().unwrap_or(zero)) });
    }

    pub(super) fn print_text(&mut self, text: &str) {
        if !text.is_empty() {
            self.phrase(Phrase::Text(text.into()), &[]);
        }
    }

    pub(super) fn print(&mut self, value: &Value, ty: &Type) -> Result<()> {
        let phrase = match ty {
            Type::Optional(inner) => {
                let (present, value) = value.split();
                let missing = self.builder.not(present);
                self.when(present, |this| this.print(&value, inner))?;
                return self.print_if(missing, "none");
            }
            Type::List(item) | Type::Bag(item) => {
                let (later, one) = (self.builder.variable_from(Bounds::BOOL, 0), self.builder.constant(1));
                let [open, close] = if item.item().is_some() { ["[", "]"] } else { ["", ""] };
                return self.each(value, ty, item, &mut |this, value, _| {
                    this.print_if(later, ", ")?;
                    this.builder.assign(later, one);
                    this.print_text(open);
                    this.print(&value, item).map(|()| this.print_text(close))
                });
            }
            _ => self.phrase_for(ty),
        };
        let words = self.printed_words(value, ty);
        self.phrase(phrase, words.words());
        Ok(())
    }

    /// How to read the [printed words](Self::printed_words) of a value that is no list and not optional.
    pub(super) fn phrase_for(&mut self, ty: &Type) -> Phrase {
        let sides = &self.setup.sides;
        match ty {
            Type::Number => Phrase::Number,
            Type::Real => Phrase::Real,
            Type::Dice => Phrase::Dice(self.data.notations.clone()),
            Type::Text => Phrase::Name(self.data.texts.clone()),
            Type::Template => Phrase::Name(self.setup.catalog.templates.iter().cloned().chain(["".into()]).collect()),
            Type::Bool => Phrase::Name(["false", "true"].map(Arc::from).into()),
            Type::Enum(id) => {
                Phrase::Name(self.rules.variants(*id).iter().map(|variant| variant.as_str().into()).collect())
            }
            &Type::SIDE => Phrase::Name(sides.iter().map(|side| side.name.clone()).collect()),
            &Type::UNIT => {
                let ids = || sides.iter().flat_map(|side| &side.units).map(|unit| unit.id.clone()).collect();
                Phrase::Name(self.lookups.unit_names.get_or_insert_with(ids).clone())
            }
            &Type::Record(id) if self.rules.record(id).name_field().is_some() => self.phrase_for(&Type::Text),
            _ => Phrase::Int,
        }
    }

    /// A record is printed as its name.
    pub(super) fn printed_words(&mut self, value: &Value, ty: &Type) -> Value {
        match *ty {
            Type::Record(id)
                if ty.can_be_named()
                    && let Some(name) = self.rules.record(id).name_field() =>
            {
                self.stat(value, id, name)
            }
            _ => value.clone(),
        }
    }

    pub(super) fn print_if(&mut self, condition: Reg, text: &str) -> Result<()> {
        self.when(condition, |this| {
            this.print_text(text);
            Ok(())
        })
    }
}
