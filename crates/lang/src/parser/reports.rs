//! What rules add to a report: tables, assumptions, a verdict, knobs, and words for how units end.

use super::Parser;
use crate::diagnostic::Result;
use crate::lexer::Kind;
use crate::syntax::{Cell, Column, Item, Knobs, MeasureOfEach, Name, Sign, Table, Verdict};

impl Parser<'_> {
    pub(super) fn quoted_name(&mut self) -> Result<Name> {
        let span = self.peek().span;
        Ok(Name { text: self.plain_text()?, span })
    }

    /// What follows `measure`.
    pub(super) fn measure_item(&mut self) -> Result<Item> {
        if self.ahead(1).text != "for" {
            let name = self.quoted_name()?;
            self.expect("=")?;
            let (formula, given) = self.measure()?;
            return Ok(Item::Measure(name, formula, given));
        }
        let (span, name) = (self.peek().span, self.template()?);
        self.expect("for")?;
        let items = self.query()?;
        self.expect("=")?;
        let (formula, given) = self.measure()?;
        Ok(Item::MeasureOfEach(Box::new(MeasureOfEach { name, span, items, formula, given })))
    }

    /// What follows `assume`.
    pub(super) fn assumption(&mut self) -> Result<Item> {
        let param = self.name()?;
        self.expect("{")?;
        let alternative = |this: &mut Self| {
            let label = this.quoted_name()?;
            this.expect("=").map_err(|error| error.help("write each alternative as `\"it rains\" = true`"))?;
            Ok((label, this.expression()?))
        };
        Ok(Item::Assumption(param, self.entries("}", alternative)?))
    }

    fn quoted_names(&mut self) -> Result<Vec<Name>> {
        let mut names = vec![self.quoted_name()?];
        while self.eat(",") {
            names.push(self.quoted_name()?);
        }
        Ok(names)
    }

    pub(super) fn verdict(&mut self) -> Result<Verdict> {
        let (words, condition) = (self.quoted_names()?, self.after("where", Self::expression)?);
        self.expect("{")?;
        Ok(Verdict { words, condition, signs: self.entries("}", Self::sign)? })
    }

    fn sign(&mut self) -> Result<Sign> {
        const HOW: &str = "write each sign as `\"a death\" = any(u in units where not u.alive) from { \"hard\" = 5% }`";
        let name = self.quoted_name()?;
        self.expect("=").map_err(|error| error.help(HOW))?;
        let (formula, given) = self.measure()?;
        self.expect("from").and_then(|_| self.expect("{")).map_err(|error| error.help(HOW))?;
        let threshold = |this: &mut Self| {
            let word = this.quoted_name()?;
            this.expect("=").map_err(|error| error.help(HOW))?;
            Ok((word, this.expression()?))
        };
        Ok(Sign { name, formula, given, thresholds: self.entries("}", threshold)? })
    }

    pub(super) fn knobs(&mut self) -> Result<Knobs> {
        Ok(Knobs { varied: self.quoted_names()?, units: self.after("for", Self::query)? })
    }

    pub(super) fn table(&mut self) -> Result<Table> {
        let name = self.quoted_name()?;
        self.expect("for")?;
        let rows = self.query()?;
        self.expect("{")?;
        Ok(Table { name, rows, columns: self.entries("}", Self::column)? })
    }

    fn column(&mut self) -> Result<Column> {
        let name = self.quoted_name()?;
        self.expect("=")?;
        let cell = if self.peek().kind == Kind::Text {
            Cell::Label(self.template()?)
        } else {
            let (formula, given) = self.measure()?;
            Cell::Measure(formula, given)
        };
        Ok(Column { name, cell, filter: self.after("where", Self::expression)? })
    }

    pub(super) fn standings(&mut self) -> Result<[String; 3]> {
        let span = self.peek().span;
        let mut words = vec![self.plain_text()?];
        while self.eat(",") {
            words.push(self.plain_text()?);
        }
        match <[String; 3]>::try_from(words) {
            Ok(words) if words[0] != words[1] && words[1] != words[2] && words[0] != words[2] => Ok(words),
            _ => Err(self
                .since(span)
                .error("`standings` takes three different words")
                .help("they are for a unit that is alive, one that is out with no health, and one that is dead")),
        }
    }
}
