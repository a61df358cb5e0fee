//! Checked rules: every name is resolved, every expression has a type and every conversion is explicit.

use crate::datum::Datum;
use crate::diagnostic::Span;
use crate::number::{self, Fraction};
use crate::types::{EnumId, RecordId, Type};

#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub doc: String,
    /// Names for the scenario's sides, in order. Without any, the rules take any number of sides.
    pub roles: Vec<String>,
    pub enums: Vec<Enum>,
    pub records: Vec<Record>,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    pub battle: Block,
    pub battle_span: Span,
    pub decisions: Vec<Decision>,
    pub constants: Vec<(Type, Datum)>,
    pub(crate) names: crate::check::Names,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: String,
    pub variants: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub name: String,
    pub fields: Vec<Field>,
    /// What its stats must satisfy, and what to say if they do not. Local 0 is the row.
    pub requirements: Vec<(Expr, String)>,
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

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub kind: FieldKind,
    pub doc: String,
}

#[derive(Clone, Debug)]
pub enum FieldKind {
    Stat(Stat),
    /// Changes in a fight. In its first value, local 0 is the row that owns it.
    Var(Expr),
    /// `health` and `out`, which the engine keeps.
    Standing,
    Tally,
}

#[derive(Clone, Debug, Default)]
pub struct Stat {
    pub default: Option<Datum>,
    pub least: Option<Fraction>,
    pub most: Option<Fraction>,
}

impl Stat {
    /// The range that `datum` must keep to, in words, if it does not.
    pub fn breach(&self, datum: &Datum) -> Option<String> {
        let (lowest, highest) = match datum {
            Datum::Dice(dice) => (dice.lowest().into(), dice.highest().into()),
            Datum::Parts(parts) => return parts.iter().find_map(|part| self.breach(part)),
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

impl Record {
    pub fn field(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }
}

#[derive(Clone, Debug)]
pub struct Global {
    pub ty: Type,
    pub initial: Expr,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    /// These are locals 0, 1 and so on.
    pub parameters: Vec<(String, Type)>,
    pub returns: Type,
    pub body: Block,
    pub open: bool,
    pub doc: String,
    pub(crate) effect: Option<Effect>,
}

/// What makes code unfit for a log or a measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    Chance,
    Change,
}

/// A named `choose`, which a scenario's moves can answer.
#[derive(Clone, Debug)]
pub struct Decision {
    pub name: String,
    pub ty: Type,
}

/// A checked measure. Its constants are numbered on from those before it.
#[derive(Clone, Debug)]
pub struct Formula {
    pub value: Expr,
    pub constants: Vec<(Type, Datum)>,
    /// The fields of a unit that it reads and that are tallies.
    pub tallies: Vec<usize>,
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub enum Statement {
    Let {
        local: usize,
        mutable: bool,
        value: Expr,
    },
    Assign {
        place: Place,
        operator: Option<Arithmetic>,
        value: Expr,
        span: Span,
    },
    Tally {
        unit: Expr,
        field: usize,
        amount: Expr,
    },
    If(Expr, Block, Block),
    While(Expr, Block),
    For(Box<Query>, Block),
    Rounds {
        limit: Option<Expr>,
        body: Block,
        span: Span,
    },
    Return(Option<Expr>),
    Break,
    Continue,
    /// Ends the fight with a winner, or in a draw.
    End(Option<Expr>),
    Require(Expr, Vec<Piece<Expr>>),
    /// A line of the replay. With a unit, it also marks a moment on that unit's chart.
    Log(Option<Expr>, Vec<Piece<Expr>>),
    Evaluate(Expr),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Piece<T> {
    Text(String),
    Value(T),
}

/// Something that can change: a variable, or one entry of it.
#[derive(Clone, Debug)]
pub struct Place {
    pub variable: Variable,
    pub entry: Option<Box<Expr>>,
    /// The type of the whole variable.
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub enum Variable {
    Local(usize),
    Global(usize),
    Field(Box<Expr>, RecordId, usize),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A value that is one number: an int, a bool, a variant, or the row of a unit, a side or the params.
    Word(i64),
    Constant(usize),
    Local(usize),
    Read(Place),
    Stat(Box<Expr>, RecordId, usize),
    Index(Box<Expr>, Box<Expr>),
    List(Vec<Expr>),
    Builtin(Builtin, Vec<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// An optional value, or else the second.
    OrElse(Box<Expr>, Box<Expr>),
    Call(usize, Vec<Expr>),
    Query(Reduction, Box<Query>),
    Choose {
        decision: usize,
        options: Box<Expr>,
        default: Box<Expr>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// On two ints, two numbers, or dice and an int.
    Arithmetic(Arithmetic),
    Compare(Comparison),
    Not,
    Abs,
    Floor,
    Ceil,
    Nearest,
    Power,
    Root,
    Range,
    Contains,
    // Conversions.
    ToNumber,
    ToDice,
    ToGroup,
    Absent,
    Wrap,
    Unwrap,
    IsPresent,
    // Chance.
    Roll,
    RollMany,
    Pool,
    Chance,
    Successes,
    // Parts of dice.
    DiceOnly,
    Modifier,
    Lowest,
    Highest,
    // Units, sides and the fight.
    Alive,
    Active,
    Position,
    SideOf,
    Foes,
    Roster,
    Next,
    Units,
    Sides,
    Round,
    Over,
    Winner,
}

#[derive(Clone, Debug)]
pub struct Query {
    pub item: usize,
    pub item_ty: Type,
    /// A group, a list or a range.
    pub source: Expr,
    pub filter: Option<Expr>,
    /// Each with whether it descends.
    pub keys: Vec<(Expr, bool)>,
    pub value: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    First,
    Last,
    Random,
    Count,
    Sum,
    Any,
    All,
    Min,
    Max,
    List,
}

impl Reduction {
    pub(crate) const NAMES: [(&str, Self); 10] = [
        ("first", Self::First),
        ("last", Self::Last),
        ("random", Self::Random),
        ("count", Self::Count),
        ("sum", Self::Sum),
        ("any", Self::Any),
        ("all", Self::All),
        ("min", Self::Min),
        ("max", Self::Max),
        ("list", Self::List),
    ];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, reduction)| reduction)
    }
}

impl Rules {
    pub fn record(&self, id: RecordId) -> &Record {
        &self.records[id.0]
    }

    pub fn variants(&self, id: EnumId) -> &[String] {
        &self.enums[id.0].variants
    }

    /// A type as a rules file writes it.
    pub fn type_name(&self, ty: &Type) -> String {
        match ty {
            Type::Nothing => "nothing".into(),
            Type::Int => "int".into(),
            Type::Number => "number".into(),
            Type::Bool => "bool".into(),
            Type::Text => "text".into(),
            Type::Dice => "dice".into(),
            Type::Range => "range".into(),
            Type::Group => "group".into(),
            Type::Enum(id) => self.enums[id.0].name.clone(),
            Type::Record(id) => self.record(*id).name.clone(),
            Type::List(item) => format!("[{}]", self.type_name(item)),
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
