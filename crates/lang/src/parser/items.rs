//! The top level of a file: declarations and their types.

use super::{FORMAT, Parser};
use crate::datum::Datum;
use crate::diagnostic::{Errors, Result, Span};
use crate::lexer::{Kind, Token};
use crate::syntax::*;

const KEYWORDS: [&str; 38] = [
    "extends",
    "use",
    "sides",
    "enum",
    "record",
    "unit",
    "side",
    "sealed",
    "part",
    "extend",
    "param",
    "const",
    "var",
    "secret",
    "fn",
    "open",
    "replace",
    "battle",
    "summons",
    "measure",
    "table",
    "standings",
    "event",
    "events",
    "question",
    "trait",
    "on",
    "test",
    "map",
    "setup",
    "assume",
    "verdict",
    "knobs",
    "rating",
    "labels",
    "form",
    "phrase",
    "stages",
];

impl Parser<'_> {
    pub(super) fn module(&mut self) -> Result<Module> {
        let header =
            self.source.lines().map(str::trim).skip_while(|line| line.is_empty() || line.starts_with("format"));
        let mut module = Module { doc: doc_lines(header).join(" "), ..Module::default() };
        if self.eat("format") {
            self.eat("=");
            let version = self.advance();
            if version.text.parse() != Ok(FORMAT) {
                let error = version.span.error(format!("this version of warodds reads rules of format {FORMAT}"));
                return Err(error.help("a newer format needs a newer warodds"));
            }
        }
        let mut errors = Errors::default();
        while self.peek().kind != Kind::End && !errors.is_full() {
            let start = self.position;
            if errors.note(self.add_line(&mut module)).is_none() {
                self.skip_to_declaration(start);
            }
        }
        errors.finish().map(|()| module)
    }

    fn add_line(&mut self, module: &mut Module) -> Result<()> {
        let start = self.peek().span;
        if self.at("extends") || self.at("use") {
            let extends = self.advance().text == "extends";
            let import = Import { name: self.plain_text()?, span: self.since(start), extends, module: 0 };
            if extends && module.imports.iter().any(|earlier| earlier.extends) {
                return Err(import.span.error("a file can extend only one other"));
            }
            module.imports.push(import);
        } else if self.eat("test") {
            match self.library_of_tests() {
                Some(library) => self.libraries_of_tests.push(library),
                None => module.tests.push(self.test()?),
            }
        } else {
            module.items.push(self.item()?);
        }
        self.end_line()
    }

    /// After an error in what began at `start`, goes on at the next keyword that is not indented.
    fn skip_to_declaration(&mut self, start: usize) {
        (self.position, self.depth, self.bracketed) = (self.position.max(start + 1), 0, false);
        let starts_declaration = |token: Token| {
            !matches!(token.text, "var" | "secret")
                && KEYWORDS.contains(&token.text)
                && self.source[..token.span.start as usize].ends_with('\n')
        };
        while self.peek().kind != Kind::End && !starts_declaration(self.peek()) {
            self.position += 1;
        }
    }

    fn item(&mut self) -> Result<Item> {
        let keyword = self.peek();
        if !KEYWORDS.contains(&keyword.text) {
            return Err(self.expected("a declaration").suggest(keyword.text, KEYWORDS));
        }
        let start = self.advance().span;
        Ok(match keyword.text {
            "sides" => {
                let mut roles = vec![self.name()?];
                while self.eat(",") {
                    roles.push(self.name()?);
                }
                Item::Sides(roles)
            }
            "summons" => Item::Summons(self.capacity()?.ok_or_else(|| self.expected("`up to`"))?, self.eat("each")),
            "enum" | "record" | "unit" | "side" => Item::Type(self.type_declaration(keyword, Marker::None)?),
            "sealed" if self.at("enum") || self.at("record") => {
                let keyword = self.advance();
                Item::Type(self.type_declaration(keyword, Marker::Sealed)?)
            }
            "sealed" => return Err(self.expected("`enum` or `record`")),
            "part" => Item::Type(self.part_declaration(keyword)?),
            "extend" if ["enum", "record", "unit", "side"].contains(&self.peek().text) => {
                let keyword = self.advance();
                Item::Type(self.type_declaration(keyword, Marker::Extend)?)
            }
            "extend" => {
                let error = self.expected("`enum`, `record`, `unit` or `side`");
                return Err(error.help("a file builds on other rules with `extends \"…\"`"));
            }
            "event" | "question" => Item::Event(self.event(keyword.text == "question")?),
            "events" => Item::EventDepth(self.capacity()?.ok_or_else(|| self.expected("`up to`"))?),
            "trait" if self.eat("{") => Item::AllTraits(self.all_traits(start)?),
            "trait" => Item::Trait(Box::new(self.trait_declaration(start)?)),
            "on" => Item::Handler(Box::new(self.handler(start)?)),
            "measure" => self.measure_item()?,
            "table" => Item::Table(Box::new(self.table()?)),
            "standings" => Item::Standings(self.standings()?),
            "map" if self.eat_both("of", "cell") => Item::Map(self.since(start)),
            "map" => return Err(start.error("a scenario draws the map").help("the rules need only `use \"map\"`")),
            "assume" => self.assumption()?,
            "verdict" => Item::Verdict(Box::new(self.verdict()?)),
            "knobs" => Item::Knobs(Box::new(self.knobs()?)),
            "rating" => Item::Rating(self.rating()?),
            "labels" => Item::Labels(self.labels()?),
            "form" => Item::Form(Box::new(self.form()?)),
            "phrase" => Item::Phrase(self.phrase()?),
            "stages" => Item::Stages(self.stages()?),
            "setup" => Item::Setup(self.block()?),
            "replace" if self.eat("param") => {
                let name = self.name()?;
                self.expect("=").map_err(|error| error.help("only a param's default can be replaced"))?;
                Item::NewDefault(name, self.expression()?)
            }
            "param" => Item::Param(self.declaration(Role::Stat, start)?),
            "const" => Item::Const(self.declaration(Role::Stat, start)?),
            "var" => Item::Var(self.declaration(Role::Var, start)?),
            "secret" => self.expect("var").and_then(|()| self.secret(start)).map(Item::Var)?,
            "battle" => Item::Battle(start, self.block()?),
            _ => Item::Function(self.function(keyword.text, start)?),
        })
    }

    fn type_declaration(&mut self, keyword: Token, marker: Marker) -> Result<TypeDeclaration> {
        let name = match keyword.text {
            "unit" | "side" => Name { text: keyword.text.into(), span: keyword.span },
            _ => self.name()?,
        };
        self.expect("{")?;
        let members =
            if keyword.text == "enum" { Members::Variants(self.entries("}", Self::name)?) } else { self.fields()? };
        Ok(TypeDeclaration { name, marker, members })
    }

    /// Every part starts with two stats: its name, and that of the library's part whose gifts it has.
    fn part_declaration(&mut self, keyword: Token) -> Result<TypeDeclaration> {
        let mut part = self.type_declaration(keyword, Marker::Part)?;
        let span = part.name.span;
        let text_stat = |name: &str, doc: &str| Declaration {
            role: Role::Stat,
            is_secret: false,
            name: Name { text: name.into(), span },
            ty: None,
            least: None,
            most: None,
            value: Some(Expr { kind: ExprKind::Literal(Datum::Text("".into())), span }),
            key: None,
            doc: doc.into(),
        };
        if let Members::Fields(fields, _) = &mut part.members {
            fields.splice(..0, [text_stat("name", ""), text_stat("like", "The library's part that it builds on.")]);
        }
        Ok(part)
    }

    fn fields(&mut self) -> Result<Members> {
        let (mut fields, mut requirements) = (Vec::new(), Vec::new());
        self.entries("}", |parser| match parser.eat_before_more("require") {
            true => parser.requirement().map(|requirement| requirements.push(requirement)),
            false => parser.field().map(|field| fields.push(field)),
        })?;
        Ok(Members::Fields(fields, requirements))
    }

    pub(super) fn requirement(&mut self) -> Result<(Expr, String)> {
        let condition = self.expression()?;
        self.expect(",")?;
        Ok((condition, self.plain_text()?))
    }

    pub(super) fn field(&mut self) -> Result<Declaration> {
        let (start, next) = (self.peek().span, self.ahead(1));
        if self.eat_both("secret", "var") {
            return self.secret(start);
        }
        let marked = next.kind == Kind::Word && !next.starts_line;
        if marked && self.at("secret") {
            return Err(start.error("only a variable can be secret").help(format!("write `secret var {}`", next.text)));
        }
        let role = match () {
            () if marked && self.eat("var") => Role::Var,
            () if marked && self.eat("tally") => Role::Tally,
            () => Role::Stat,
        };
        self.declaration(role, start)
    }

    fn secret(&mut self, start: Span) -> Result<Declaration> {
        Ok(Declaration { is_secret: true, ..self.declaration(Role::Var, start)? })
    }

    /// `name: type in least..most = value`, where all but the name may be left out.
    fn declaration(&mut self, role: Role, start: Span) -> Result<Declaration> {
        let name = self.name()?;
        let ty = self.after(":", Self::type_name)?;
        let (mut least, mut most) = (None, None);
        if !self.at_line_end() && self.eat("in") {
            least = Some(self.range_end()?);
            self.expect("..")?;
            if !(self.at_line_end() || self.at("=") || self.at(",")) {
                most = Some(self.range_end()?);
            }
        }
        let value = self.after("=", Self::expression)?;
        let key = if role == Role::Tally && !self.at_line_end() { self.after("by", Self::type_name)? } else { None };
        Ok(Declaration { role, is_secret: false, name, ty, least, most, value, key, doc: self.doc(self.since(start)) })
    }

    fn function(&mut self, keyword: &str, start: Span) -> Result<Function> {
        if keyword != "fn" {
            let help = "a trait cannot be replaced: suppress it, and declare another that stands in for it";
            self.expect("fn").map_err(|error| if self.at("trait") { error.help(help) } else { error })?;
        }
        let name = self.name()?;
        self.expect("(")?;
        let parameters = self.entries(")", |parser| {
            let name = parser.name()?;
            parser.expect(":").map_err(|error| error.help("a parameter has a type, as in `hero: unit`"))?;
            Ok((name, parser.type_name()?))
        })?;
        let returns = self.after("->", Self::type_name)?;
        let body = match self.after("=", Self::expression)? {
            Some(value) => vec![Statement { span: value.span, kind: StatementKind::Return(Some(value)) }],
            None => self.block()?,
        };
        let (open, replaces) = (keyword == "open", keyword == "replace");
        Ok(Function { name, open, replaces, parameters, returns, body, doc: self.doc(self.since(start)) })
    }

    pub(super) fn type_name(&mut self) -> Result<TypeName> {
        let start = self.peek().span;
        let inner = |parser: &mut Self, close: &str| {
            let ty = parser.nested(true, Self::type_name)?;
            parser.expect(close).map(|()| Box::new(ty))
        };
        let kind = match () {
            () if self.eat("[") => TypeKind::List(inner(self, "]")?, self.capacity()?.map(Box::new)),
            () if self.eat_both("bag", "of") => TypeKind::Bag(Box::new(self.nested(false, Self::type_name)?)),
            () if self.eat("{") => TypeKind::Table(inner(self, ":")?, inner(self, "}")?),
            () => TypeKind::Named(self.name().map_err(|_| self.expected("a type"))?.text),
        };
        let ty = TypeName { kind, span: self.since(start) };
        Ok(if self.eat("?") {
            TypeName { kind: TypeKind::Optional(Box::new(ty)), span: self.since(start) }
        } else {
            ty
        })
    }

    pub(super) fn capacity(&mut self) -> Result<Option<Expr>> {
        self.eat_both("up", "to").then(|| self.range_end()).transpose()
    }

    /// The `##` comment at the end of a declaration's line, or else the ones right above it.
    pub(super) fn doc(&self, declaration: Span) -> String {
        let after = self.source[declaration.end as usize..].trim_start_matches([' ', '\t', ',']);
        if after.starts_with("##") {
            return doc_lines(after.lines().take(1)).concat();
        }
        let before = self.source[..declaration.start as usize].trim_end_matches([' ', '\t']);
        let Some(above) = before.strip_suffix('\n') else { return String::new() };
        let mut lines = doc_lines(above.rsplit('\n'));
        lines.reverse();
        lines.join(" ")
    }
}

fn doc_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    lines.map_while(|line| line.trim().strip_prefix("##")).map(str::trim).collect()
}
