//! What rules add to a report: tables, assumptions, a verdict, knobs, a rating, and words for how units end.

use super::Parser;
use crate::diagnostic::Result;
use crate::lexer::Kind;
use crate::syntax::{Cell, Column, Expr, Item, Knobs, MeasureOfEach, Name, Rating, Sign, Table, Verdict};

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
        Ok(Item::Assumption(param, self.named_values("write each alternative as `\"it rains\" = true`")?))
    }

    /// The rest of `{ "hard" = 5%, … }`. `how` is the help for an entry with no `=`.
    fn named_values(&mut self, how: &str) -> Result<Vec<(Name, Expr)>> {
        self.entries("}", |this| {
            let name = this.quoted_name()?;
            this.expect("=").map_err(|error| error.help(how))?;
            Ok((name, this.expression()?))
        })
    }

    fn quoted_names(&mut self) -> Result<Vec<Name>> {
        self.some(Self::quoted_name)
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
        Ok(Sign { name, formula, given, thresholds: self.named_values(HOW)? })
    }

    pub(super) fn knobs(&mut self) -> Result<Knobs> {
        Ok(Knobs { varied: self.quoted_names()?, units: self.after("for", Self::query)? })
    }

    pub(super) fn rating(&mut self) -> Result<Rating> {
        Ok(Rating { column: self.quoted_name()?, kept: self.after("keeping", Self::quoted_names)?.unwrap_or_default() })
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
        let words = Vec::from_iter(self.quoted_names()?.into_iter().map(|word| word.text));
        match <[String; 3]>::try_from(words) {
            Ok(words) if words[0] != words[1] && words[1] != words[2] && words[0] != words[2] => Ok(words),
            _ => Err(self
                .since(span)
                .error("`standings` takes three different words")
                .help("they are for a unit that is alive, one that is out with no health, and one that is dead")),
        }
    }
}
