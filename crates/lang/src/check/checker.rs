//! The state of checking a whole set of rules, which the passes over its declarations share.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::effects::Use;
use super::{Body, Findings};
use crate::diagnostic::Result;
use crate::rules::names::{ModuleId, Origin, Symbol};
use crate::rules::{Field, FieldKind, Lasting, Record, RecordKind, Rules, Stat};
use crate::syntax::{self, Item, Name};
use crate::types::{RecordId, Type};

const PLAIN_TYPES: [(&str, Type); 11] = [
    ("int", Type::Int),
    ("number", Type::Number),
    ("real", Type::Real),
    ("bool", Type::Bool),
    ("text", Type::Text),
    ("dice", Type::Dice),
    ("range", Type::Range),
    ("group", Type::Group),
    ("template", Type::Template),
    ("unit", Type::UNIT),
    ("side", Type::SIDE),
];

const VALUES: [(&str, Symbol); 4] =
    [("units", Symbol::Units), ("sides", Symbol::Sides), ("round", Symbol::Round), ("over", Symbol::Over)];

/// Every item of every file, in order, with its file.
pub type Items<'a> = [(ModuleId, &'a Item)];

#[derive(Clone)]
pub struct Checker<'a> {
    pub rules: Rules,
    /// The file whose declaration is being checked.
    pub module: ModuleId,
    pub definitions: Vec<Definition<'a>>,
    /// The functions that come after those of `definitions`.
    pub pending: Vec<Pending<'a>>,
    /// By name, the types that traits are for, each with where the first of those traits is.
    pub bearers: FxHashMap<String, Origin>,
    pub uses: Vec<Use>,
    /// What the first value of each variable uses.
    pub first_values: Vec<(Lasting, Vec<Use>)>,
    /// The stats of units and traits that the code assigns to. They are known only once all of it has been checked.
    pub changing: BTreeSet<(RecordId, usize)>,
    /// How deep each record's data nests.
    pub depths: FxHashMap<RecordId, usize>,
}

/// The text of a function.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub module: ModuleId,
    pub syntax: &'a syntax::Function,
    /// The function that it replaces.
    pub base: Option<usize>,
}

impl Checker<'_> {
    /// Starts with what the language itself declares.
    pub fn new() -> Self {
        let name = Field::new("name", Type::Text, FieldKind::Stat(Stat::default()));
        let start_health = Stat { least: Some(1.into()), ..Stat::default() };
        let unit = vec![
            name.clone(),
            Field::new("start_health", Type::Int, FieldKind::Stat(start_health)),
            Field::new("health", Type::Int, FieldKind::Standing),
            Field::new("out", Type::Bool, FieldKind::Standing),
        ];
        let mut rules = Rules { event_depth: Rules::USUAL_EVENT_DEPTH, ..Rules::default() };
        for (name, fields) in [("unit", unit), ("side", vec![name]), ("params", Vec::new())] {
            rules.records.push(Record::new(name, RecordKind::default(), fields));
        }
        for (name, ty) in PLAIN_TYPES {
            rules.names.types.add(name, Origin::default(), ty);
        }
        for (name, symbol) in VALUES {
            rules.names.values.add(name, Origin::default(), symbol);
        }
        Self {
            rules,
            module: ModuleId::LANGUAGE,
            definitions: Vec::new(),
            pending: Vec::new(),
            bearers: FxHashMap::default(),
            uses: Vec::new(),
            first_values: Vec::new(),
            changing: BTreeSet::new(),
            depths: FxHashMap::default(),
        }
    }

    pub fn origin(&self, name: &Name) -> Origin {
        Origin { module: self.module, span: name.span }
    }

    pub fn declare_value(&mut self, name: &Name, symbol: Symbol) -> Result<()> {
        self.rules.names.values.declare(&name.text, self.origin(name), symbol)
    }

    /// For what adds nothing to the rules.
    pub fn body(&self) -> Body<'_> {
        Body::new(&self.rules, self.module)
    }

    pub fn with_body<T>(&mut self, check: impl FnOnce(&mut Body) -> Result<T>) -> Result<T> {
        let mut body = self.body();
        let checked = check(&mut body)?;
        let Findings { constants, decisions, uses, warnings, table_warnings, changing, .. } = body.found;
        self.changing.extend(changing);
        self.rules.warnings.extend(warnings.into_iter().chain(table_warnings.into_inner()));
        self.rules.constants.extend(constants);
        self.rules.decisions.extend(decisions);
        self.uses.extend(uses);
        Ok(checked)
    }
}

/// A function that comes of a trait or a handler, and whose body is still to be checked.
#[derive(Clone, Copy)]
pub struct Pending<'a> {
    pub module: ModuleId,
    pub owner: Option<usize>,
    pub code: Code<'a>,
}

#[derive(Clone, Copy)]
pub enum Code<'a> {
    Condition(&'a syntax::Expr),
    Suppression(&'a syntax::Expr),
    /// With its event, unless it is for `gain` or `loss`.
    Handler(&'a syntax::Handler, Option<usize>),
    Countdown(&'a syntax::Handler),
}
