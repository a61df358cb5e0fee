//! Checked rules: every name is resolved, every expression has a type and every conversion is explicit.
//!
//! This file has what the rules declare. `code` has the bodies of their functions, `walk` goes through those, `sight` finds what players see of them, `traits` has events and traits, `map` a map, `tables`
//! and `guidance` have what they add to a report, and `names` what each file of them means by a name, which measures need again.

mod code;
pub mod guidance;
pub mod map;
pub(crate) mod names;
pub mod sight;
pub mod tables;
mod traits;
mod walk;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use code::*;
pub use traits::*;
pub use walk::statements_in;

pub use crate::operators::{Arithmetic, Comparison, Piece, Reduction};

use crate::datum::Datum;
use crate::diagnostic::{Diagnostic, Span};
use crate::number::{self, Fraction};
use crate::presentation::Presentation;
use crate::types::{EnumId, RecordId, Type};
use names::{Declared, Names, Origin};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rules {
    pub doc: String,
    /// Names for the scenario's sides, in order. Without any, the rules take any number of sides.
    pub roles: Vec<String>,
    pub enums: Vec<Enum>,
    pub records: Vec<Record>,
    /// The defaults that are worked out from other stats, each after those that it reads. Local 0 is the row.
    pub formulas: Vec<(RecordId, usize, Expr)>,
    /// How many units of one template a side can have at once, unless its scenario says. `None` if nothing summons.
    pub most_summons: Option<usize>,
    /// Whether that is for each unit of the side which can call them.
    pub summons_are_for_each: bool,
    /// Whether they ask for the template of a unit, so that any side may summon the like of any unit.
    pub copies_units: bool,
    /// They have one if they use the module `map`.
    pub map: Option<map::Map>,
    pub traits: Vec<Trait>,
    /// The record of the type `trait`, if there are any.
    pub any_trait: Option<RecordId>,
    /// The types of the values that a `trait` has room for. See [`Trait::carried`].
    pub carried: Vec<Type>,
    /// Functions of a `trait` and its unit. While any of them holds, that copy hears no event.
    pub suppressions: Vec<usize>,
    pub events: Vec<Event>,
    /// How many events can be under way at once.
    pub event_depth: usize,
    pub globals: Vec<Global>,
    /// Every global and `var` field, each after all that its first value reads.
    pub first_values: Vec<Lasting>,
    pub functions: Vec<Function>,
    /// A module that is only for other rules to `use` has none.
    pub has_battle: bool,
    pub battle: Block,
    pub battle_span: Span,
    pub decisions: Vec<Decision>,
    /// Whether they have a `together`.
    pub has_together: bool,
    /// For a scenario that has none of its own.
    pub measures: Vec<(String, Formula)>,
    pub measures_of_each: Vec<tables::MeasureOfEach>,
    /// The tallies that a test reads, when one stands in for the battle.
    pub tallies_read: Vec<usize>,
    pub tables: Vec<tables::Table>,
    pub assumptions: Vec<Assumption>,
    pub verdict: Option<guidance::Verdict>,
    pub knobs: Vec<guidance::Knobs>,
    pub rating: Option<guidance::Rating>,
    /// What reports call a unit that ends alive, out with no health, and dead.
    pub standings: Option<[String; 3]>,
    pub presentation: Presentation,
    pub constants: Vec<(Type, Datum)>,
    /// What is allowed, but likely a mistake.
    pub warnings: Vec<Diagnostic>,
    pub(crate) names: Names,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Enum {
    pub name: String,
    pub variants: Vec<String>,
    /// What a scenario calls each value. See [`Field::key`].
    pub keys: Vec<String>,
    pub(crate) origins: Vec<Origin>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub fields: Vec<Field>,
    /// What its stats must satisfy, and what to say if they do not. Local 0 is the row.
    pub requirements: Vec<(Expr, String)>,
    /// Whether the rules ask if two of them are equal.
    pub is_compared: bool,
    /// Whether a bag can hold it. Equal ones are then one kind.
    pub is_in_bags: bool,
    /// Whether a unit that has one takes what that gives. See [`part_field`].
    pub is_part: bool,
    /// Whether a built-in file declares it.
    pub is_built_in: bool,
    pub kind: RecordKind,
    /// The stat that lists its traits, if any trait is for it.
    pub traits: Option<usize>,
    /// The places of its fields, by name. A unit has hundreds, and each file may have its own of one name.
    pub(crate) places: FxHashMap<String, SmallVec<[usize; 1]>>,
}

/// Where the built-in fields of a unit stand. A side has `NAME` only.
pub mod unit_field {
    pub const NAME: usize = 0;
    /// The stat that a scenario calls `health`.
    pub const START_HEALTH: usize = 1;
    pub const HEALTH: usize = 2;
    pub const OUT: usize = 3;
    pub const BUILT_IN: usize = 4;
}

/// Where the stats that every `part` has stand.
pub mod part_field {
    pub const NAME: usize = 0;
    /// The name of the library's part whose gifts it has.
    pub const LIKE: usize = 1;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub kind: FieldKind,
    pub doc: String,
    /// What scenarios and reports call it. That is its name, or `base_` and its name if a nearer file has that too.
    pub key: String,
    /// Whether a house rule or `extend` added it to a game, so that sheets kept for that game may not know of it.
    pub is_addition: bool,
    pub room: Room,
    /// Whether the rules give this stat of a record in a fight. Its value then goes with each copy of the record.
    pub is_made: bool,
    /// For a stat of a unit or a trait that the rules assign to, the nameless `var` that they read in its place.
    pub twin: Option<usize>,
    /// What a tally goes by, beside its total.
    pub tally_key: Option<Type>,
    /// Whether only its own side sees it.
    pub is_secret: bool,
    pub(crate) origin: Origin,
}

/// A param whose default is a guess.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Assumption {
    pub param: usize,
    /// Each other value, with the words for it that follow "if".
    pub alternatives: Vec<(String, Datum)>,
}

impl Field {
    /// Where it is declared.
    pub fn span(&self) -> Span {
        self.origin.span
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FieldKind {
    Stat(Stat),
    /// Changes in a fight. In its first value, local 0 is the row that owns it.
    Var(Expr),
    /// `health` and `out`, which the engine keeps.
    Standing,
    Tally,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stat {
    pub default: Option<Datum>,
    pub least: Option<Fraction>,
    pub most: Option<Fraction>,
    /// Whether it is an `int?` that can also be given as true, which is 1, or as false.
    pub is_switch: bool,
}

impl Stat {
    /// What a switch holds when it is on or off.
    pub fn switched(&self, is_on: bool) -> Option<Datum> {
        self.is_switch.then_some(if is_on { Datum::Int(1) } else { Datum::None })
    }

    /// The range that `datum` must keep to, in words, if it does not.
    pub fn breach(&self, datum: &Datum) -> Option<String> {
        let (lowest, highest) = match datum {
            Datum::Dice(dice) => (dice.lowest().into(), dice.highest().into()),
            Datum::Parts(parts) => return parts.iter().find_map(|part| self.breach(part)),
            Datum::Real(real) => {
                let [least, most] = [self.least, self.most].map(|end| end.map(number::to_float));
                let inside = least.unwrap_or(f64::MIN)..=most.unwrap_or(f64::MAX);
                return self.range().filter(|_| !inside.contains(&real.get()));
            }
            _ => (datum.as_fraction()?, datum.as_fraction()?),
        };
        let outside = self.least.is_some_and(|least| lowest < least) || self.most.is_some_and(|most| highest > most);
        self.range().filter(|_| outside)
    }

    pub fn range(&self) -> Option<String> {
        let least = number::show(self.least?);
        Some(self.most.map_or(format!("at least {least}"), |most| format!("from {least} to {}", number::show(most))))
    }
}

impl Field {
    pub(crate) fn new(name: &str, ty: Type, kind: FieldKind) -> Self {
        Self {
            name: name.into(),
            ty,
            kind,
            doc: String::new(),
            key: name.into(),
            is_addition: false,
            room: Room::default(),
            is_made: false,
            twin: None,
            tally_key: None,
            is_secret: false,
            origin: Origin::default(),
        }
    }
}

impl Record {
    pub(crate) fn new(name: &str, kind: RecordKind, fields: Vec<Field>) -> Self {
        let mut record = Self { name: name.into(), kind, ..Self::default() };
        fields.into_iter().for_each(|field| _ = record.add(field));
        record
    }

    pub(crate) fn add(&mut self, field: Field) -> &mut Field {
        self.places.entry(field.name.clone()).or_default().push(self.fields.len());
        self.fields.push_mut(field)
    }

    pub(crate) fn fields_named(&self, name: &str) -> impl Iterator<Item = Declared<usize>> {
        self.places.get(name).into_iter().flatten().map(|&place| (self.fields[place].origin, place))
    }

    /// The stat that it is printed as.
    pub fn name_field(&self) -> Option<usize> {
        self.fields
            .iter()
            .position(|field| field.key == "name" && field.ty == Type::Text && matches!(field.kind, FieldKind::Stat(_)))
    }

    pub fn has_variables(&self) -> bool {
        self.fields.iter().any(|field| matches!(field.kind, FieldKind::Var(_)))
    }

    pub fn field(&self, key: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.key == key)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Global {
    pub name: String,
    pub ty: Type,
    pub initial: Expr,
    pub room: Room,
    /// Whether nobody sees it.
    pub is_secret: bool,
}

/// What lasts the whole fight: a global, or a field of every row of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Lasting {
    Field(RecordId, usize),
    Global(usize),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub span: Span,
    /// These are locals 0, 1 and so on.
    pub parameters: Vec<(String, Type)>,
    pub returns: Type,
    pub body: Block,
    pub open: bool,
    pub doc: String,
    /// Whether it comes of a handler or another part of a trait, so that no rule can call it.
    pub is_handler: bool,
    /// The trait that it is a part of.
    pub owner: Option<usize>,
    /// Whether it can lead to a handler.
    pub raises: bool,
    pub(crate) effect: Option<Effect>,
}

impl Function {
    pub fn may_change(&self) -> bool {
        self.effect == Some(Effect::Change)
    }
}

/// What makes code unfit for a log or a measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Effect {
    Chance,
    Change,
}

/// A named `choose`, which a scenario's moves can answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Decision {
    /// What moves call it. See [`Field::key`].
    pub name: String,
    pub ty: Type,
    /// Whether a move can answer it with `none`.
    pub may_pass: bool,
    pub(crate) has_owner: bool,
    pub(crate) origin: Origin,
}

/// A checked measure. Its constants are numbered on from those before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Formula {
    pub value: Expr,
    /// What a fight must meet to count, and where that is written. In other fights, `value` is not worked out.
    pub given: Option<(Expr, Span)>,
    pub constants: Vec<(Type, Datum)>,
    /// The fields of a unit that it reads and that are tallies.
    pub tallies: Vec<usize>,
}

impl Rules {
    /// The type of the part of a variable that a place leads to.
    pub fn type_at<'a>(&'a self, place: &'a Place) -> &'a Type {
        place.steps.iter().fold(&place.ty, |ty, step| match (step, ty.present()) {
            (&Step::Stat(record, field), _) => &self.record(record).fields[field].ty,
            (Step::Entry(_), Type::List(entry) | Type::Table(_, entry)) => entry,
            _ => unreachable!("only lists and tables have entries"),
        })
    }

    /// Whether it is a record with no `name`. A move picks such an option by its number.
    pub fn is_nameless(&self, ty: &Type) -> bool {
        matches!(*ty, Type::Record(id) if self.record(id).name_field().is_none())
    }

    pub fn record(&self, id: RecordId) -> &Record {
        &self.records[id.0]
    }

    /// The `part` that a value of this type is, or holds any number of.
    pub fn part_in(&self, ty: &Type) -> Option<RecordId> {
        let Type::Record(id) = *ty.item().unwrap_or(ty).present() else { return None };
        self.record(id).is_part.then_some(id)
    }

    pub fn kind_of(&self, ty: &Type) -> RecordKind {
        if let Type::Record(id) = ty { self.record(*id).kind } else { RecordKind::Plain }
    }

    pub fn variants(&self, id: EnumId) -> &[String] {
        &self.enums[id.0].variants
    }

    pub fn variant_keys(&self, id: EnumId) -> &[String] {
        &self.enums[id.0].keys
    }

    /// A user's table may leave such a value out, since the user has no say in what built-in rules declare.
    pub fn is_built_in_value(&self, id: EnumId, value: usize) -> bool {
        self.names.modules.is_built_in(self.enums[id.0].origins[value].module)
    }

    /// What such a table has for that value. `first` is the first entry that it gives.
    pub fn entry_left_out(entry: &Type, first: Option<&Datum>) -> Option<Datum> {
        match entry {
            Type::Int => Some(Datum::Int(0)),
            Type::Bool => Some(Datum::Bool(false)),
            Type::Optional(_) => Some(Datum::None),
            _ => first.cloned(),
        }
    }

    /// The key of the stat or the enum's value that the built-in files call `name`, in a record or an enum.
    pub fn built_in_key(&self, ty: &Type, name: &str) -> Option<&str> {
        let Names { modules, map_module, .. } = &self.names;
        // A user's copy of a game may hide a stat of the module `map`, as the game does. Its library means the copy's.
        let lone_map = map_module.filter(|_| modules.built_in_files() == 1);
        let is_it = |other: &str, origin: &Origin| {
            other == name && modules.is_built_in(origin.module) && Some(origin.module) != lone_map
        };
        match *ty {
            Type::Record(id) => {
                let mut fields = self.record(id).fields.iter();
                fields.rfind(|field| is_it(&field.name, &field.origin)).map(|field| field.key.as_str())
            }
            Type::Enum(id) => {
                let Enum { variants, keys, origins, .. } = &self.enums[id.0];
                (0..keys.len()).rfind(|&place| is_it(&variants[place], &origins[place])).map(|place| &*keys[place])
            }
            _ => None,
        }
    }

    /// A type as a rules file writes it.
    pub fn type_name(&self, ty: &Type) -> String {
        match ty {
            Type::Nothing => "nothing".into(),
            Type::Int => "int".into(),
            Type::Number => "number".into(),
            Type::Real => "real".into(),
            Type::Bool => "bool".into(),
            Type::Text => "text".into(),
            Type::Dice => "dice".into(),
            Type::Range => "range".into(),
            Type::Group => "group".into(),
            Type::Template => "template".into(),
            Type::Enum(id) => self.enums[id.0].name.clone(),
            Type::Record(id) => self.record(*id).name.clone(),
            Type::List(item) => format!("[{}]", self.type_name(item)),
            Type::Bag(item) => format!("bag of {}", self.type_name(item)),
            Type::Table(key, entry) => format!("{{{}: {}}}", self.enums[key.0].name, self.type_name(entry)),
            Type::Optional(inner) => format!("{}?", self.type_name(inner)),
        }
    }

    pub fn signature(&self, function: &Function) -> String {
        let parameters: Vec<_> =
            function.parameters.iter().map(|(name, ty)| format!("{name}: {}", self.type_name(ty))).collect();
        let returns = if function.returns == Type::Nothing {
            String::new()
        } else {
            format!(" -> {}", self.type_name(&function.returns))
        };
        format!("fn {}({}){returns}", function.name, parameters.join(", "))
    }
}
