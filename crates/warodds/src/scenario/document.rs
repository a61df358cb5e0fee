//! Data as written, with its place, before the rules give it types. TOML, JSON, sheets and flags all become this.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use toml::de::{DeTable, DeValue};
use warodds_lang::diagnostic::{Diagnostic, Errors, Result, Span};
use warodds_lang::dice::Dice;
use warodds_lang::order::Order;

use crate::common::text::{folded, folds_to};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub value: Value,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    /// A string, a number or a bool. The type that it is read as decides which.
    Scalar(String),
    /// A spreadsheet's cell, which may also hold a list, or a number with a decimal comma.
    Cell {
        text: String,
        /// Whether its sheet may come from a place that writes decimals with commas.
        decimal_comma: bool,
    },
    List(Vec<Node>),
    Table(Vec<Pair>),
}

#[derive(Clone, Debug)]
pub(crate) struct Pair {
    pub key: String,
    pub key_span: Span,
    pub node: Node,
}

/// The newest format of scenarios and libraries that this version reads.
pub(crate) const FORMAT: u32 = 1;

/// No TOML starts so.
pub(super) fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '/'])
}

fn within(whole: Span, bytes: std::ops::Range<usize>) -> Span {
    Span::new(whole.file, whole.start as usize + bytes.start..whole.start as usize + bytes.end)
}

fn syntax_error(error: &toml::de::Error, source: &str, whole: Span) -> Diagnostic {
    let span = within(whole, error.span().unwrap_or(0..0));
    let diagnostic = span.error(format!("this is not valid TOML: {}", error.message()));
    match source.get(span.start as usize..).and_then(|rest| rest.chars().next()) {
        Some(space) if space.is_whitespace() && !space.is_ascii() => {
            diagnostic.help(format!("this is U+{:04X}, which only looks like a space: type it again", u32::from(space)))
        }
        Some('“' | '”' | '‘' | '’' | '„') => diagnostic.help("use straight quotes, as in \"text\""),
        _ if error.message().contains("number") => {
            diagnostic.help("dice, ranges and percentages go in quotes, as in \"2d6\"")
        }
        _ => diagnostic,
    }
}

impl Node {
    pub fn scalar(text: impl Into<String>, span: Span) -> Self {
        Self { value: Value::Scalar(text.into()), span }
    }

    /// A single value of the same kind, in the same place.
    pub fn with_text(&self, text: &str) -> Self {
        match self.value {
            Value::Cell { decimal_comma, .. } => {
                Self { value: Value::Cell { text: text.into(), decimal_comma }, span: self.span }
            }
            _ => Self::scalar(text, self.span),
        }
    }

    /// Parses the part of `source` that `whole` covers as a document in TOML, or else in JSON.
    pub fn document(source: &str, whole: Span) -> Result<Self> {
        let text = &source[whole.bytes()];
        let document = if is_json(text) {
            Self::json(source, whole)?
        } else {
            let table = DeTable::parse(text).map_err(|error| syntax_error(&error, source, whole))?;
            Self::from_toml(DeValue::Table(table.into_inner()), within(whole, 0..0), whole)
        };
        match document.get("format") {
            Some(format) if format.text()? != FORMAT.to_string() => Err(format
                .span
                .error(format!("this version of warodds reads files of format {FORMAT}"))
                .help("a newer format needs a newer warodds")),
            _ => Ok(document),
        }
    }

    /// A value typed on a command line. Unlike in a file, a plain one needs no quotes.
    pub fn typed(source: &str, span: Span) -> Result<Self> {
        let text = &source[span.bytes()];
        if !text.starts_with(['[', '{', '"', '\'']) || text.starts_with('{') && Dice::parse(text).is_ok() {
            return Ok(Self::scalar(text.trim(), span));
        }
        Ok(Self::from_toml(
            DeValue::parse(text).map_err(|error| syntax_error(&error, source, span))?.into_inner(),
            span,
            span,
        ))
    }

    /// Parses JSON, which may have comments and trailing commas, as games' data often does.
    pub fn json(source: &str, whole: Span) -> Result<Self> {
        let parsed = jsonc_parser::parse_to_ast(&source[whole.bytes()], &Default::default(), &Default::default());
        let parsed = parsed.map_err(|error| {
            within(whole, error.range().start..error.range().end).error(format!("this is not JSON: {}", error.kind()))
        })?;
        let node = parsed.value.and_then(|value| Self::from_json(value, whole));
        node.ok_or_else(|| within(whole, 0..0).error("this file is empty"))
    }

    /// A null is as if it were not there.
    fn from_json(value: ast::Value, whole: Span) -> Option<Self> {
        let span = within(whole, value.start()..value.end());
        let value = match value {
            ast::Value::NullKeyword(_) => return None,
            ast::Value::StringLit(text) => Value::Scalar(text.value.into_owned()),
            ast::Value::NumberLit(number) => Value::Scalar(number.value.into()),
            ast::Value::BooleanLit(flag) => Value::Scalar(flag.value.to_string()),
            ast::Value::Array(list) => {
                Value::List(list.elements.into_iter().filter_map(|item| Self::from_json(item, whole)).collect())
            }
            ast::Value::Object(table) => {
                let pairs =
                    table.properties.into_iter().filter(|pair| pair.name.as_str() != "$schema").filter_map(|pair| {
                        let key_span = within(whole, pair.name.start()..pair.name.end());
                        Some(Pair { key: pair.name.into_string(), key_span, node: Self::from_json(pair.value, whole)? })
                    });
                Value::Table(pairs.collect())
            }
        };
        Some(Self { value, span })
    }

    fn from_toml(value: DeValue, span: Span, whole: Span) -> Self {
        let child = |value: toml::Spanned<DeValue>| {
            let span = within(whole, value.span());
            Self::from_toml(value.into_inner(), span, whole)
        };
        let value = match value {
            DeValue::String(text) => Value::Scalar(text.into_owned()),
            DeValue::Integer(number) => Value::Scalar(
                i128::from_str_radix(number.as_str(), number.radix())
                    .map_or_else(|_| number.to_string(), |value| value.to_string()),
            ),
            DeValue::Float(number) => Value::Scalar(number.as_str().to_owned()),
            DeValue::Boolean(flag) => Value::Scalar(flag.to_string()),
            DeValue::Datetime(date) => Value::Scalar(date.to_string()),
            DeValue::Array(items) => Value::List(items.into_iter().map(child).collect()),
            DeValue::Table(table) => {
                let pairs = table.into_iter().map(|(key, value)| Pair {
                    key_span: within(whole, key.span()),
                    key: key.into_inner().into_owned(),
                    node: child(value),
                });
                let mut pairs: Vec<Pair> = pairs.collect();
                pairs.order_by_key(|pair| pair.key_span.start);
                Value::Table(pairs)
            }
        };
        Self { value, span }
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Scalar(text) | Value::Cell { text, .. } => Ok(text),
            Value::List(_) => Err(self.span.error("expected a single value, found a list")),
            Value::Table(_) => Err(self.span.error("expected a single value, found a table")),
        }
    }

    pub fn pairs(&self) -> Result<&[Pair]> {
        if let Value::Table(pairs) = &self.value {
            Ok(pairs)
        } else {
            Err(self.span.error("expected a table of `key = value`"))
        }
    }

    /// A single value stands for a list of one.
    pub fn items(&self) -> std::borrow::Cow<'_, [Node]> {
        match &self.value {
            Value::List(items) => items.into(),
            Value::Cell { text, .. } => text
                .split([',', ';'])
                .map(str::trim)
                .filter(|item| !item.is_empty())
                .map(|item| Self { value: Value::Cell { text: item.into(), decimal_comma: false }, span: self.span })
                .collect(),
            _ => std::slice::from_ref(self).into(),
        }
    }

    /// The condition and the items of `{ if = "level >= 5", then = […] }`, which can stand in a list.
    pub fn conditional(&self) -> Option<(&Node, &Node)> {
        match &self.value {
            Value::Table(pairs) if pairs.len() == 2 => self.get("if").zip(self.get("then")),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let Value::Table(pairs) = &self.value else { return None };
        pairs.iter().find(|pair| folds_to(&pair.key, key)).map(|pair| &pair.node)
    }

    /// The value of each of `known` that this table has. Any other key, or one given twice, is an error.
    pub fn keyed<'a>(&'a self, known: &[&str], owner: &str) -> Result<Vec<Option<&'a Node>>> {
        let mut errors = Errors::default();
        let values = self.keyed_despite(known, owner, &mut errors)?;
        errors.finish().map(|()| values)
    }

    /// As `keyed`, but passes over the keys that are wrong, and adds them to `errors`.
    pub fn keyed_despite<'a>(
        &'a self,
        known: &[&str],
        owner: &str,
        errors: &mut Errors,
    ) -> Result<Vec<Option<&'a Node>>> {
        let mut values = vec![None; known.len()];
        for pair in self.pairs()? {
            match position(known, &pair.key) {
                _ if errors.is_full() => break,
                None => errors.add(pair.unknown(known, owner)),
                Some(place) if values[place].is_none() => values[place] = Some(&pair.node),
                Some(place) => errors.add(pair.key_span.error(format!("`{}` is given twice", known[place]))),
            }
        }
        Ok(values)
    }
}

impl Pair {
    pub fn unknown(&self, known: &[&str], owner: &str) -> Diagnostic {
        self.key_span.error(format!("{owner} has no `{}`", self.key)).suggest(&self.key, known.iter().copied())
    }
}

/// Where `key` stands among `known`. Letter case matters only if it tells two apart.
pub(crate) fn position(known: &[impl AsRef<str>], key: &str) -> Option<usize> {
    let exact = known.iter().position(|name| name.as_ref() == key);
    exact.or_else(|| {
        let key = folded(key);
        known.iter().position(|name| folds_to(name.as_ref(), &key))
    })
}
