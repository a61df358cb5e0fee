//! Checked statements and expressions.

use serde::{Deserialize, Serialize};

use super::Gift;
use crate::diagnostic::Span;
use crate::operators::{Arithmetic, Comparison, Piece, Reduction};
use crate::types::{RecordId, Type};

pub type Block = Vec<Statement>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Statement {
    Let {
        local: usize,
        /// What a trace calls it. It is empty if the rules cannot name it.
        name: String,
        mutable: bool,
        value: Expr,
        room: Room,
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
        /// It is optional, and is worked out after the unit.
        key: Option<Expr>,
        amount: Expr,
    },
    If(Expr, Block, Block),
    While(Expr, Block),
    For(Box<Query>, Block),
    /// Until it ends, a player sees nothing but its own choices.
    Together(Block, Span),
    Rounds {
        limit: Option<Expr>,
        body: Block,
        /// What happens at the limit, in place of a draw.
        at_limit: Option<Block>,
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

/// The stated capacity of a list, then that of the lists in it, and so on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Room(pub Vec<Option<i64>>);

impl Room {
    pub fn outer(&self) -> Option<i64> {
        *self.0.first()?
    }

    pub fn inner(&self) -> Self {
        Self(self.0.iter().skip(1).copied().collect())
    }
}

/// Something that can change: a variable, or a part of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub variable: Variable,
    pub steps: Vec<Step>,
    /// The type of the whole variable.
    pub ty: Type,
    /// That of the part.
    pub room: Room,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    /// An item of a list, or an entry of a table.
    Entry(Expr),
    /// A stat of a record, which [is made](super::Field::is_made).
    Stat(RecordId, usize),
}

/// What is done to a list or a bag. Its arguments are worked out before its place is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    /// Takes an item.
    Add,
    /// The first that is equal, if there is one.
    Remove,
    /// Takes another of its type.
    AddAll,
    /// Takes another bag.
    RemoveAll,
    /// Takes an item of a bag and an int. The number of copies stops at 0.
    Copies(Option<Arithmetic>),
    /// Takes a number in a list, and an item.
    Insert,
    /// Takes a number in a list, and gives that item.
    TakeOne,
    /// Gives all that it held.
    TakeAll,
    /// Gives a random item of a bag, if it has any.
    Draw,
    /// Takes an int, and gives a bag of at most that many.
    DrawMany,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Variable {
    Local(usize),
    Global(usize),
    Field(Box<Expr>, RecordId, usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExprKind {
    /// A value that is one number: an int, a bool, a variant, or the row of a unit, a side or the params.
    Word(i64),
    Constant(usize),
    Local(usize),
    /// The second value, with a local that stands for the first.
    Let(usize, Box<Expr>, Box<Expr>),
    Read(Place),
    Stat(Box<Expr>, RecordId, usize),
    Index(Box<Expr>, Box<Expr>),
    List(Vec<Expr>),
    /// A record, with these of its stats filled in.
    Make(Box<Expr>, RecordId, Vec<(usize, Expr)>),
    /// With the type of the list or the bag.
    Change(Change, Box<Place>, Type, Vec<Expr>),
    Builtin(Builtin, Vec<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// An optional value, or else the second.
    OrElse(Box<Expr>, Box<Expr>),
    Call(usize, Vec<Expr>),
    /// Runs an event's handlers, and gives it as they leave it.
    Raise(usize, Box<Expr>),
    /// Whether the bearer took it.
    Give(Box<Gift>),
    Query(Reduction, Box<Query>),
    Choose {
        decision: usize,
        options: Box<Expr>,
        default: Box<Expr>,
        owner: Option<Box<Owner>>,
    },
}

/// Whose a choice is, for when they play best. None of this is worked out otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Owner {
    /// A unit or a side.
    pub who: Expr,
    /// Whether `none` is among the options.
    pub may_pass: bool,
    /// The names in scope, which help to describe the situation.
    pub locals: Vec<(String, Expr)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Builtin {
    /// On two ints, two numbers, two reals, or an int after dice or an enum's value.
    Arithmetic(Arithmetic),
    Compare(Comparison),
    Not,
    Abs,
    Floor,
    Ceil,
    Nearest,
    /// Of an int or a number to an int, or of two reals.
    Power,
    Root,
    Ln,
    Exp,
    Range,
    Contains,
    // Bags.
    Copies,
    Union,
    Without,
    /// A roll of a die whose faces are a bag, and a bag of some number of them.
    RollFace,
    RollFaces,
    // Conversions.
    ToNumber,
    /// Of an int or a number.
    ToReal,
    ToDice,
    ToGroup,
    ToBag,
    /// The one number that an int, an enum's value or a row is. Only an outline has this.
    WordOf,
    Absent,
    Wrap,
    Unwrap,
    IsPresent,
    // Chance.
    Roll,
    RollMany,
    /// Of some number of dice, the sum of a few, or how many meet a mark.
    RollKeep(End),
    RollCount(Comparison),
    /// Some number of constant dice, as dice.
    Times,
    RollDoubled,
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
    Summoned,
    /// The template of a unit's name, if there is one.
    TemplateOf,
    /// Takes an optional template, and a side or a unit. Gives the unit that enters, if one does.
    Summon(Entrance),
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
    /// Takes a unit and a key.
    KeyedTally(usize),
    // Traits. Each of these is with the number of one, or with the type of its bearer.
    /// The first copy that a bearer has, if any, and the list of them all.
    CopyOf(usize),
    CopiesOf(usize),
    Map(super::map::MapFunction),
    /// An optional copy, or `none` if it has been lost.
    StillHeld(usize),
    BearerOf(usize),
    /// A copy as a `trait`, with its stats as they are now.
    AsTrait(usize),
    /// The same for what only asks which trait it is, and never gives it to anybody.
    WhichTrait(usize),
    /// Each copy that a bearer has, as a `trait`.
    Traits(RecordId),
    /// Takes a bearer and the number of a trait, and perhaps the only source whose copies are lost.
    Lose(RecordId),
    LoseCopy(usize),
}

/// Where in the order of its side a summon enters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entrance {
    Last,
    Before,
    After,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Highest,
    Lowest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub item: usize,
    /// What a trace calls the item.
    pub item_name: String,
    pub item_ty: Type,
    /// A group, a list, a bag or a range.
    pub source: Expr,
    pub filter: Option<Expr>,
    /// Each with whether it descends.
    pub keys: Vec<(Expr, bool)>,
    /// Whether items with equal keys come in a random order. It then has a key.
    pub draws_lots: bool,
    /// An int, a number or a real.
    pub weight: Option<Expr>,
    pub value: Option<Expr>,
}

impl Query {
    pub(crate) fn of_all(item: usize, item_ty: Type, source: Expr) -> Self {
        Self {
            item,
            item_name: String::new(),
            item_ty,
            source,
            filter: None,
            keys: Vec::new(),
            draws_lots: false,
            weight: None,
            value: None,
        }
    }
}
