//! Checks what rules say about judging and changing a fight: their verdict, their knobs and their rating.

use super::effects::Restriction;
use super::{Body, builtin};
use crate::diagnostic::Result;
use crate::rules::guidance::{Knobs, Rating, Sign, Verdict};
use crate::rules::tables::OUTLINE;
use crate::rules::{Block, Builtin, FieldKind, Piece, Statement};
use crate::syntax::{self, Name};
use crate::types::{RecordId, Type};

impl Body<'_> {
    pub(super) fn verdict(&mut self, syntax: &syntax::Verdict) -> Result<Verdict> {
        for (place, word) in syntax.words.iter().enumerate() {
            if syntax.words[..place].iter().any(|earlier| earlier.text.eq_ignore_ascii_case(&word.text)) {
                return Err(word.span.error(format!("this verdict already has the word `{}`", word.text)));
            }
        }
        let mut signs = Vec::<Sign>::new();
        for sign in &syntax.signs {
            if signs.iter().any(|earlier| earlier.name == sign.name.text) {
                return Err(sign.name.span.error(format!("this verdict already goes by `{}`", sign.name.text)));
            }
            signs.push(self.sign(sign, &syntax.words)?);
        }
        self.restriction = Some(Restriction::Formula);
        let line = Statement::Log(None, vec![Piece::Text(format!("{OUTLINE}0 0 "))]);
        let outline = match &syntax.condition {
            Some(condition) => Statement::If(self.condition(condition)?, vec![line], Block::new()),
            None => line,
        };
        let words = syntax.words.iter().map(|word| word.text.clone()).collect();
        Ok(Verdict { span: syntax.words[0].span, words, signs, outline: vec![outline] })
    }

    fn sign(&mut self, syntax: &syntax::Sign, words: &[Name]) -> Result<Sign> {
        let (formula, mut thresholds) =
            (self.cell(&syntax.formula, syntax.given.as_ref())?, Vec::<(usize, f64)>::new());
        for (word, value) in &syntax.thresholds {
            let known = words.iter().map(|word| word.text.as_str());
            let place = known.clone().position(|other| other == word.text).ok_or_else(|| {
                word.span.error(format!("this verdict has no word `{}`", word.text)).suggest(&word.text, known)
            })?;
            let least = self.evaluate(value, Some(&Type::Real))?.1.as_float().unwrap_or(0.0);
            if place == 0 {
                return Err(word.span.error("the first word needs no threshold: it holds where none is reached"));
            }
            if thresholds.last().is_some_and(|&(last, lower)| place <= last || least <= lower) {
                let error = word.span.error("thresholds rise, in the order of the words");
                return Err(error.help("for a figure that falls, go by its opposite, as with `not`"));
            }
            if formula.value.ty == Type::Bool && !(least > 0.0 && least <= 1.0) {
                return Err(value.span.error("this is for a chance, so it is above 0% and at most 100%"));
            }
            thresholds.push((place, least));
        }
        Ok(Sign { name: syntax.name.text.clone(), formula, thresholds })
    }

    /// What a scenario calls the stats of a record.
    fn keys_of(&self, record: RecordId) -> impl Iterator<Item = &str> + Clone {
        let stats = self.rules.record(record).fields.iter().filter(|field| matches!(field.kind, FieldKind::Stat(_)));
        stats.map(|field| field.key.as_str()).map(|key| key.strip_prefix("start_").unwrap_or(key))
    }

    pub(super) fn rating(&self, syntax: &syntax::Rating) -> Result<Rating> {
        let keys = self.keys_of(RecordId::UNIT);
        if let Some(Name { text, span }) = syntax.kept.iter().find(|kept| keys.clone().all(|key| key != kept.text)) {
            return Err(span.error(format!("`{text}` is no stat of a unit")).suggest(text, keys));
        }
        Ok(Rating {
            column: syntax.column.text.clone(),
            kept: syntax.kept.iter().map(|key| key.text.clone()).collect(),
        })
    }

    pub(super) fn knobs(&mut self, syntax: &syntax::Knobs) -> Result<Knobs> {
        let (of, own) = if syntax.units.is_some() { (RecordId::UNIT, "count") } else { (RecordId::PARAMS, "") };
        let keys = Vec::from_iter(self.keys_of(of).chain([own]).filter(|key| !key.is_empty()));
        for Name { text, span } in &syntax.varied {
            let Some((path, _)) = text.split_once('=') else {
                return Err(span.error("a knob is a path and its values, as in \"health=-50%..+50%:10%\""));
            };
            let key = path.split(['.', '[', '+', '-']).next().unwrap_or_default().trim();
            if !keys.contains(&key) {
                let what = if of == RecordId::UNIT { "stat of a unit" } else { "param" };
                return Err(span.error(format!("`{key}` is no {what}")).suggest(key, keys));
            }
        }
        let outline = syntax.units.as_ref().map(|units| self.list_of_units(units)).transpose()?;
        let varied = syntax.varied.iter().map(|knob| knob.text.clone()).collect();
        Ok(Knobs { span: syntax.varied[0].span, varied, outline })
    }

    fn list_of_units(&mut self, syntax: &syntax::Query) -> Result<Block> {
        self.restriction = Some(Restriction::Formula);
        let (units, span) = (self.query(syntax)?, syntax.source.span);
        if units.item_ty != Type::UNIT || units.value.is_some() || units.weight.is_some() {
            return Err(span.error("knobs are for some units, with at most a `where`"));
        }
        let word = builtin(Builtin::WordOf, [self.local(units.item, span)], Type::Int, span);
        let line = vec![Piece::Text(format!("{OUTLINE}0 ")), Piece::Value(word), Piece::Text(" ".into())];
        Ok(vec![Statement::For(Box::new(units), vec![Statement::Log(None, line)])])
    }
}
