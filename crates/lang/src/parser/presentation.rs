//! `labels`, `form`, `phrase` and `stages`: how the rules' units are shown to people.

use super::Parser;
use crate::diagnostic::Result;
use crate::lexer::Kind;
use crate::operators::Piece;
use crate::presentation::Menu;
use crate::syntax::{Expr, ExprKind, Form, Name, Narrowing, Phrase, Stages};

const LINES_OF_A_FORM: [&str; 7] = ["figures", "filters", "shows", "narrow", "menu", "imports", "new"];

impl Parser<'_> {
    pub(super) fn labels(&mut self) -> Result<Vec<(Name, String)>> {
        self.expect("{")?;
        self.entries("}", |this| {
            let name = this.name()?;
            this.expect("=").map_err(|error| error.help("write each label as `health = \"hit points\"`"))?;
            Ok((name, this.plain_text()?))
        })
    }

    pub(super) fn form(&mut self) -> Result<Form> {
        let mut form = Form { noun: self.plain_text()?, level: self.after("with", Self::name)?, ..Form::default() };
        if form.level.is_some() {
            form.levels = self.after("from", Self::name)?;
        }
        self.expect("{")?;
        self.entries("}", |this| this.add_to_form(&mut form))?;
        Ok(form)
    }

    fn add_to_form(&mut self, form: &mut Form) -> Result<()> {
        let word = self.peek();
        if word.kind == Kind::Text {
            let title = self.plain_text()?;
            self.expect(":").map_err(|error| error.help("write a group as `\"Defence\": armour, health`"))?;
            form.groups.push((title, self.some(Self::name)?));
            return Ok(());
        }
        if !LINES_OF_A_FORM.contains(&word.text) {
            let error = self.expected("the title of a group, or a line such as `figures health`");
            return Err(error.suggest(word.text, LINES_OF_A_FORM));
        }
        match self.advance().text {
            "figures" => form.figures = self.some(Self::name)?,
            "filters" => form.filters = self.some(Self::name)?,
            "shows" => form.shown = self.some(Self::name)?,
            "imports" => form.import = Some(self.quoted_name()?),
            "menu" => {
                let condition = |this: &mut Self| {
                    let is_wanted = !this.eat("not");
                    Ok((this.name()?, is_wanted))
                };
                let (stat, only) = (self.name()?, self.after("where", condition)?);
                form.menus.push(Menu { stat, only, sections: self.after("by", Self::name)? });
            }
            "narrow" => {
                let (stat, other) = (self.name()?, self.expect("to").and_then(|()| self.name())?);
                form.narrowings.push(Narrowing { stat, other, key: self.expect("by").and_then(|()| self.name())? });
            }
            _ => {
                let span = self.scenario_value()?;
                form.blank = Some(Name { text: self.source[span.bytes()].into(), span });
            }
        }
        Ok(())
    }

    pub(super) fn phrase(&mut self) -> Result<Phrase> {
        let record = self.name()?;
        self.expect("{")?;
        Ok(Phrase { record, clauses: self.entries("}", Self::clause)? })
    }

    fn clause(&mut self) -> Result<Vec<Piece<Name>>> {
        let (span, pieces) = (self.peek().span, self.template()?);
        if pieces.len() == 1 {
            return Err(span.error("a clause needs a stat, as in \"{damage} damage\""));
        }
        let named = |piece| match piece {
            Piece::Text(text) => Ok(Piece::Text(text)),
            Piece::Value(Expr { kind: ExprKind::Name(text), span, .. }) => Ok(Piece::Value(Name { text, span })),
            Piece::Value(Expr { span, .. }) => Err(span.error("a phrase takes only the name of a stat here")),
        };
        pieces.into_iter().map(named).collect()
    }

    pub(super) fn stages(&mut self) -> Result<Stages> {
        let pauses = |this: &mut Self| Ok([this.name()?, this.expect("or").and_then(|()| this.name())?]);
        Ok(Stages { stat: self.name()?, pauses: self.after("after", pauses)? })
    }
}
