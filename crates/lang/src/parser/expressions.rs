//! Expressions, by precedence climbing.

use super::Parser;
use crate::datum::Datum;
use crate::diagnostic::{Result, Span};
use crate::dice::Dice;
use crate::lexer::Kind;
use crate::number;
use crate::operators::{Arithmetic, Comparison, Reduction};
use crate::syntax::*;

const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const SUM: u8 = 6;
const SIGN: u8 = 8;

fn binary_operator(text: &str) -> Option<(Operator, u8)> {
    Some(match text {
        "or" => (Operator::Or, 1),
        "and" => (Operator::And, 2),
        "==" => (Operator::Compare(Comparison::Equal), COMPARISON),
        "!=" => (Operator::Compare(Comparison::Unequal), COMPARISON),
        "<" => (Operator::Compare(Comparison::Less), COMPARISON),
        "<=" => (Operator::Compare(Comparison::AtMost), COMPARISON),
        ">" => (Operator::Compare(Comparison::Greater), COMPARISON),
        ">=" => (Operator::Compare(Comparison::AtLeast), COMPARISON),
        "in" => (Operator::In, COMPARISON),
        ".." => (Operator::Range, 5),
        "+" => (Operator::Arithmetic(Arithmetic::Add), SUM),
        "-" => (Operator::Arithmetic(Arithmetic::Subtract), SUM),
        "*" => (Operator::Arithmetic(Arithmetic::Multiply), 7),
        "/" => (Operator::Arithmetic(Arithmetic::Divide), 7),
        "mod" => (Operator::Arithmetic(Arithmetic::Modulo), 7),
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.tighter_than(0)
    }

    pub(super) fn range_end(&mut self) -> Result<Expr> {
        self.tighter_than(SUM - 1)
    }

    fn boxed(&mut self) -> Result<Box<Expr>> {
        self.expression().map(Box::new)
    }

    fn node(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    fn continues_line(&self) -> bool {
        self.bracketed || !self.peek().starts_line || self.at("and") || self.at("or")
    }

    fn tighter_than(&mut self, floor: u8) -> Result<Expr> {
        self.nested(self.bracketed, |parser| {
            let start = parser.peek().span;
            let mut left = parser.prefixed()?;
            let mut compared = false;
            while parser.continues_line() {
                let negated = parser.at("not") && parser.ahead(1).text == "in";
                let token = parser.ahead(usize::from(negated));
                let Some((operator, level)) = binary_operator(token.text).filter(|&(_, level)| level > floor) else {
                    break;
                };
                if std::mem::replace(&mut compared, level == COMPARISON) && level == COMPARISON {
                    return Err(token.span.error("comparisons do not chain").help("join them with `and`"));
                }
                parser.position += 1 + usize::from(negated);
                parser.deepen()?;
                let right = parser.tighter_than(level)?;
                left = parser.node(start, ExprKind::Binary(operator, Box::new(left), Box::new(right)));
                if negated {
                    left = parser.node(start, ExprKind::Not(Box::new(left)));
                }
            }
            Ok(left)
        })
    }

    fn at_choice(&self) -> bool {
        let words = [2, 3, 4].map(|distance| self.ahead(distance).text);
        self.at("choose") && (words[0] == "in" || words == ["or", "none", "in"])
    }

    fn choice(&mut self) -> Result<Choice> {
        self.expect("choose")?;
        let name = self.name()?;
        let may_pass = self.eat("or") && self.eat("none");
        self.expect("in")?;
        let mut options = self.expression()?;
        if let Some(filter) = self.after("where", Self::expression)? {
            let (span, list) = (options.span, Name { text: "list".into(), span: name.span });
            let query = Query {
                item: name.clone(),
                source: options,
                filter: Some(filter),
                keys: Vec::new(),
                weight: None,
                value: None,
            };
            options = self.node(span, ExprKind::Query(list, Box::new(query)));
        }
        let owner = self.after("for", Self::expression)?;
        self.expect("else").map_err(|error| error.help("`else` gives the choice to make when nobody else does"))?;
        let default = self.expression()?;
        if self.at("for") && !self.at_line_end() {
            return Err(self.peek().span.error("the owner of a choice goes before its `else`"));
        }
        Ok(Choice { name, may_pass, options, owner, default })
    }

    fn prefixed(&mut self) -> Result<Expr> {
        let start = self.peek().span;
        let kind = if self.eat("not") {
            ExprKind::Not(Box::new(self.tighter_than(NOT - 1)?))
        } else if self.eat("-") {
            ExprKind::Negate(Box::new(self.tighter_than(SIGN)?))
        } else if self.eat("if") {
            let condition = self.boxed()?;
            self.expect("then").map_err(|error| error.help("a value is chosen with `if a then b else c`"))?;
            let yes = self.boxed()?;
            self.expect("else")?;
            ExprKind::If(condition, yes, self.boxed()?)
        } else if self.at_choice() {
            ExprKind::Choose(Box::new(self.choice()?))
        } else if self.at_raise() {
            return self.raise();
        } else if self.at_match() {
            let (subject, arms) = self.arms(|parser| parser.expect(":").and_then(|()| parser.expression()))?;
            ExprKind::Match(Box::new(subject), arms)
        } else {
            return self.suffixed();
        };
        Ok(self.node(start, kind))
    }

    fn at_raise(&self) -> bool {
        (self.at_word_before_value("raise") || self.at_word_before_value("ask"))
            && !matches!(self.ahead(1).text, "for" | "given")
    }

    /// In `raise Hit(…).damage`, the field is of the event as its handlers leave it.
    fn raise(&mut self) -> Result<Expr> {
        let keyword = self.name()?;
        let (start, event) = (keyword.span, self.atom()?);
        let raised = self.node(start, ExprKind::Raise(keyword, Box::new(event)));
        self.with_suffixes(start, raised)
    }

    pub(super) fn at_match(&self) -> bool {
        self.at_word_before_value("match")
    }

    /// A value that is called as the keyword is never followed by a name.
    fn at_word_before_value(&self, keyword: &str) -> bool {
        const CLAUSES: [&str; 8] = ["not", "then", "else", "where", "by", "of", "descending", "weighted"];
        let next = self.ahead(1);
        self.at(keyword)
            && next.kind == Kind::Word
            && !next.starts_line
            && binary_operator(next.text).is_none()
            && !CLAUSES.contains(&next.text)
    }

    /// `match subject { a, b BODY … }`.
    pub(super) fn arms<T>(&mut self, body: impl Fn(&mut Self) -> Result<T>) -> Result<(Expr, Vec<Arm<T>>)> {
        self.expect("match")?;
        let subject = self.expression()?;
        self.expect("{")?;
        let arms = self.entries("}", |parser| {
            let mut values = vec![parser.name()?];
            while parser.eat(",") {
                values.push(parser.name()?);
            }
            Ok(Arm { values, body: body(parser)? })
        })?;
        Ok((subject, arms))
    }

    fn suffixed(&mut self) -> Result<Expr> {
        let (start, value) = (self.peek().span, self.atom()?);
        self.with_suffixes(start, value)
    }

    fn with_suffixes(&mut self, start: Span, mut value: Expr) -> Result<Expr> {
        loop {
            let kind = if self.eat(".") {
                let name = self.name()?;
                if self.at("(") && self.peek().span.start == name.span.end {
                    let error = name.span.error("a value has fields, and no methods");
                    return Err(error.help("call a function, as in `count(foes)`; `list(u in … where …)` makes a list"));
                }
                ExprKind::Field(Box::new(value), name)
            } else if !self.peek().starts_line && self.eat("[") {
                ExprKind::Index(Box::new(value), Box::new(self.closed_by("]", Self::expression)?))
            } else {
                return Ok(value);
            };
            self.deepen()?;
            value = self.node(start, kind);
        }
    }

    fn closed_by<T>(&mut self, close: &str, part: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let inner = self.nested(true, part)?;
        self.expect(close).map(|()| inner)
    }

    fn atom(&mut self) -> Result<Expr> {
        let token = self.peek();
        let kind = match token.kind {
            Kind::Number => ExprKind::Literal(
                literal(self.advance().text).map_err(|why| token.span.error(why.describe(token.text)))?,
            ),
            Kind::Dice => {
                ExprKind::Literal(Datum::Dice(Dice::parse(self.advance().text).map_err(|why| token.span.error(why))?))
            }
            Kind::Text => ExprKind::Literal(Datum::Text(self.plain_text()?.into())),
            Kind::Word => self.word()?,
            _ if self.eat("(") => self.closed_by(")", Self::expression)?.kind,
            _ if self.eat("[") => ExprKind::List(self.entries("]", Self::expression)?),
            _ if self.eat("{") => ExprKind::Table(self.entries("}", |parser| parser.labelled(":"))?),
            _ => return Err(self.expected("a value")),
        };
        Ok(self.node(token.span, kind))
    }

    fn labelled(&mut self, separator: &str) -> Result<(Name, Expr)> {
        let label = self.name()?;
        self.expect(separator)?;
        Ok((label, self.expression()?))
    }

    fn word(&mut self) -> Result<ExprKind> {
        let name = self.name()?;
        if self.peek().starts_line || !self.eat("(") {
            return Ok(match name.text.as_str() {
                "true" | "false" => ExprKind::Literal(Datum::Bool(name.text == "true")),
                "none" => ExprKind::Literal(Datum::None),
                _ => ExprKind::Name(name.text),
            });
        }
        let second = if self.peek().kind == Kind::Word { self.ahead(1).text } else { "" };
        Ok(match second {
            "in" if Reduction::named(&name.text).is_some() => {
                ExprKind::Query(name, Box::new(self.closed_by(")", Self::query)?))
            }
            "=" => ExprKind::Record(name, self.entries(")", |parser| parser.labelled("="))?),
            _ => match self.entries(")", Self::argument) {
                Err(_) if second == "in" && ["where", "by", "of", "weighted"].contains(&self.peek().text) => {
                    let names = Reduction::NAMES.map(|(known, _)| known);
                    let error = name.span.error(format!("there is no query called `{}`", name.text));
                    return Err(error.help(format!("a query is one of: {}", names.join(", "))));
                }
                arguments => ExprKind::Call(name, arguments?),
            },
        })
    }

    fn argument(&mut self) -> Result<Expr> {
        let start = self.peek().span;
        if self.peek().kind != Kind::Word || self.ahead(1).text != "=" {
            return self.expression();
        }
        let (label, value) = self.labelled("=")?;
        Ok(self.node(start, ExprKind::Labelled(label, Box::new(value))))
    }

    pub(super) fn query(&mut self) -> Result<Query> {
        let item = self.name()?;
        self.expect("in")?;
        let source = self.expression()?;
        let filter = self.after("where", Self::expression)?;
        let mut keys = Vec::new();
        while self.eat(if keys.is_empty() { "by" } else { "," }) {
            keys.push((self.expression()?, self.eat("descending")));
        }
        let weight = self.after("weighted", Self::expression)?;
        Ok(Query { item, source, filter, keys, weight, value: self.after("of", Self::expression)? })
    }
}

/// One with a point or an exponent is a real if it cannot be held exactly.
fn literal(text: &str) -> std::result::Result<Datum, number::NumberError> {
    match number::parse(text) {
        Ok(value) if value.is_integer() && !text.contains(['.', '%']) => Ok(Datum::Int(value.to_integer())),
        Err(_) if text.contains(['.', 'e', 'E']) => number::parse_real(text).map(Datum::Real),
        exact => exact.map(Datum::Number),
    }
}
