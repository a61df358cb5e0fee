//! Events, traits and their handlers.

use super::Parser;
use crate::diagnostic::{Result, Span};
use crate::lexer::Kind;
use crate::syntax::*;

impl Parser<'_> {
    pub(super) fn event(&mut self, is_question: bool) -> Result<Event> {
        let name = self.name()?;
        let mut fields = Vec::new();
        if !self.at_line_end() {
            self.expect("{")?;
            fields = self.entries("}", Self::field)?;
        }
        Ok(Event { name, is_question, fields })
    }

    /// What follows `trait {`.
    pub(super) fn all_traits(&mut self, span: Span) -> Result<AllTraits> {
        let (mut fields, mut suppressions) = (Vec::new(), Vec::new());
        self.entries("}", |parser| match parser.eat_both("suppressed", "where") {
            true => parser.expression().map(|condition| suppressions.push(condition)),
            false => parser.field().map(|field| fields.push(field)),
        })?;
        Ok(AllTraits { span, fields, suppressions })
    }

    pub(super) fn trait_declaration(&mut self, start: Span) -> Result<Trait> {
        if self.peek().kind == Kind::Text {
            return Err(self.expected("a name").help("write `trait HeatedBody`, which scenarios call \"Heated Body\""));
        }
        let name = self.name()?;
        let bearer = if self.at_line_end() { None } else { self.after("of", Self::name)? };
        let condition = if self.at_line_end() { None } else { self.after("where", Self::expression)? };
        let mut declared = Trait {
            name,
            bearer,
            condition,
            fields: Vec::new(),
            requirements: Vec::new(),
            stacking: None,
            lasts: None,
            handlers: Vec::new(),
            doc: String::new(),
        };
        if !self.at_line_end() {
            let help = "for a trait with other stats, write a `const`, or name it under `[[traits]]` in a library";
            self.expect("{")
                .map_err(|error| if self.at("=") || self.at("extends") { error.help(help) } else { error })?;
            self.entries("}", |parser| parser.add_to_trait(&mut declared))?;
        }
        Ok(Trait { doc: self.doc(self.since(start)), ..declared })
    }

    fn add_to_trait(&mut self, declared: &mut Trait) -> Result<()> {
        let start = self.peek().span;
        let twice = |word: &str| Err(start.error(format!("this trait already says how it {word}")));
        if self.eat_before_more("on") {
            declared.handlers.push(self.handler(start)?);
        } else if self.eat_before_more("require") {
            declared.requirements.push(self.requirement()?);
        } else if self.eat_before_more("stacks") {
            if declared.stacking.replace((self.stacking()?, self.since(start))).is_some() {
                return twice("stacks");
            }
        } else if self.eat_before_more("lasts") {
            if declared.lasts.replace(self.lasts(start)?).is_some() {
                return twice("lasts");
            }
        } else {
            declared.fields.push(self.field()?);
        }
        Ok(())
    }

    fn stacking(&mut self) -> Result<Stacking> {
        if self.eat("never") {
            return Ok(Stacking::Never);
        }
        if let Some(most) = self.capacity()? {
            return Ok(Stacking::Apart(most));
        }
        if !self.eat("by") {
            return Err(self.expected("`by`, `up to` or `never`").help("as in `stacks by amount` or `stacks up to 3`"));
        }
        let mut stats = vec![self.name()?];
        while !self.at_line_end() && self.eat("and") {
            stats.push(self.name()?);
        }
        Ok(Stacking::By(stats))
    }

    fn lasts(&mut self, start: Span) -> Result<Lasts> {
        let how = "a duration counts an event, as in `lasts 2 of TurnEnd as actor`";
        let value = Some(self.range_end()?);
        self.expect("of").map_err(|error| error.help(how))?;
        let (event, role) = (self.name()?, self.role()?);
        let filter = if self.at_line_end() { None } else { self.after("where", Self::expression)? };
        let span = self.since(start);
        let int = Box::new(TypeName { kind: TypeKind::Named("int".into()), span });
        let duration = Declaration {
            is_secret: false,
            role: Role::Stat,
            name: Name { text: "duration".into(), span },
            ty: Some(TypeName { kind: TypeKind::Optional(int), span }),
            least: Some(Expr { kind: ExprKind::Literal(crate::datum::Datum::Int(1)), span }),
            most: None,
            value,
            key: None,
            doc: format!("It is lost after so many of {}.", event.text),
        };
        Ok(Lasts { duration, countdown: Handler { event, role, order: None, filter, body: Block::new(), span } })
    }

    fn role(&mut self) -> Result<Option<Name>> {
        if self.at_line_end() { Ok(None) } else { self.after("as", Self::name) }
    }

    /// What follows `on`.
    pub(super) fn handler(&mut self, start: Span) -> Result<Handler> {
        let (event, role) = (self.name()?, self.role()?);
        let mut order = self.after("order", Self::range_end)?;
        let filter = self.after("where", Self::expression)?;
        if order.is_none() {
            order = self.after("order", Self::range_end)?;
        }
        if self.at("if") || self.at("when") {
            return Err(self.expected("`{`").help("a handler's condition follows `where`"));
        }
        let span = self.since(start);
        Ok(Handler { event, role, order, filter, body: self.block()?, span })
    }
}
