//! A rules file as written: names are not resolved and types not checked.

use crate::datum::Datum;
use crate::diagnostic::Span;
use crate::operators::{Arithmetic, Comparison, Piece};
pub use crate::presentation::{Form, Name, Narrowing, Phrase, Stages};

/// One parsed file. Whoever loads it says what it is called, and which files its imports are.
#[derive(Debug, Default)]
pub struct Module {
    pub name: String,
    pub is_built_in: bool,
    pub imports: Vec<Import>,
    pub tests: Vec<Test>,
    pub(crate) doc: String,
    pub(crate) items: Vec<Item>,
}

/// A file that another builds on.
#[derive(Clone, Debug)]
pub struct Import {
    /// As it is written.
    pub name: String,
    pub span: Span,
    pub extends: bool,
    /// Its place among the modules that are checked together.
    pub module: usize,
}

#[derive(Debug)]
pub enum Item {
    Sides(Vec<Name>),
    /// `summons up to 7`.
    /// It says whether the number is for `each` summoner.
    Summons(Expr, bool),
    Type(TypeDeclaration),
    Event(Event),
    /// `events up to 3`.
    EventDepth(Expr),
    Trait(Box<Trait>),
    AllTraits(AllTraits),
    /// One that is in no trait, and so hears every event of its kind.
    Handler(Box<Handler>),
    /// `measure "Name" = formula`, with its condition if it has one.
    Measure(Name, Expr, Option<(Expr, Span)>),
    MeasureOfEach(Box<MeasureOfEach>),
    Table(Box<Table>),
    Rating(Rating),
    /// `labels { health = "hit points" }`.
    Labels(Vec<(Name, String)>),
    Form(Box<Form>),
    Phrase(Phrase),
    Stages(Stages),
    /// `standings "standing", "down", "dead"`.
    Standings([String; 3]),
    Param(Declaration),
    /// `replace param legend = …`: another default for a param of a file beneath.
    NewDefault(Name, Expr),
    /// `assume spacing { "they spread out" = spread }`.
    Assumption(Name, Vec<(Name, Expr)>),
    Verdict(Box<Verdict>),
    Knobs(Box<Knobs>),
    /// `map of cell`.
    Map(Span),
    /// It runs before the battle, or before a test's statements.
    Setup(Block),
    Const(Declaration),
    Var(Declaration),
    Function(Function),
    Battle(Span, Block),
}

/// `verdict "easy", "hard" where condition { … }`.
#[derive(Debug)]
pub struct Verdict {
    pub words: Vec<Name>,
    pub condition: Option<Expr>,
    pub signs: Vec<Sign>,
}

/// `"a death" = formula from { "hard" = 5% }`.
#[derive(Debug)]
pub struct Sign {
    pub name: Name,
    pub formula: Expr,
    pub given: Option<(Expr, Span)>,
    pub thresholds: Vec<(Name, Expr)>,
}

/// `knobs "count=1..8" for u in foes`.
#[derive(Debug)]
pub struct Knobs {
    pub varied: Vec<Name>,
    pub units: Option<Query>,
}

/// `event Hit { … }`, or a `question`.
#[derive(Debug)]
pub struct Event {
    pub name: Name,
    pub is_question: bool,
    pub fields: Vec<Declaration>,
}

/// `trait { … }`: the stats that every trait has, and each `suppressed where …`.
#[derive(Debug)]
pub struct AllTraits {
    pub span: Span,
    pub fields: Vec<Declaration>,
    pub suppressions: Vec<Expr>,
}

/// `trait Name of bearer where condition { … }`.
#[derive(Debug)]
pub struct Trait {
    pub name: Name,
    pub bearer: Option<Name>,
    pub condition: Option<Expr>,
    pub fields: Vec<Declaration>,
    pub requirements: Vec<(Expr, String)>,
    pub stacking: Option<(Stacking, Span)>,
    pub lasts: Option<Lasts>,
    pub handlers: Vec<Handler>,
    pub doc: String,
}

#[derive(Debug)]
pub enum Stacking {
    Never,
    By(Vec<Name>),
    /// `stacks up to 3`.
    Apart(Expr),
}

/// `lasts 2 of TurnEnd as actor`: a stat, and a handler with no body that counts it down.
#[derive(Debug)]
pub struct Lasts {
    pub duration: Declaration,
    pub countdown: Handler,
}

/// `on Hit as target order 2 where … { … }`.
#[derive(Debug)]
pub struct Handler {
    pub event: Name,
    pub role: Option<Name>,
    pub order: Option<Expr>,
    pub filter: Option<Expr>,
    pub body: Block,
    /// All but its body.
    pub span: Span,
}

/// `rating "challenge" keeping "wave", "rank"`.
#[derive(Debug)]
pub struct Rating {
    pub column: Name,
    pub kept: Vec<Name>,
}

/// `test "Name" { … }`.
#[derive(Debug)]
pub struct Test {
    pub name: String,
    pub span: Span,
    pub parts: Vec<TestPart>,
    pub rolls: Vec<(FixedRoll, Span)>,
    pub(crate) body: Block,
}

/// A part of a test's scenario. Each span covers a value as a scenario writes it.
#[derive(Debug)]
pub enum TestPart {
    Unit { name: Name, side: Name, stats: Span },
    Param(Name, Span),
    Side(Name, Span),
    Library(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixedRoll {
    Number(i64),
    /// Whether a chance succeeds.
    Chance(bool),
}

/// `measure "{card} played" for card in cards = formula`.
#[derive(Debug)]
pub struct MeasureOfEach {
    pub name: Vec<Piece<Expr>>,
    pub span: Span,
    pub items: Query,
    pub formula: Expr,
    pub given: Option<(Expr, Span)>,
}

/// `table "Name" for row in 1..n where … { "column" = … }`.
#[derive(Debug)]
pub struct Table {
    pub name: Name,
    pub rows: Query,
    pub columns: Vec<Column>,
}

#[derive(Debug)]
pub struct Column {
    pub name: Name,
    pub cell: Cell,
    /// The rows that have it.
    pub filter: Option<Expr>,
}

#[derive(Debug)]
pub enum Cell {
    Label(Vec<Piece<Expr>>),
    Measure(Expr, Option<(Expr, Span)>),
}

/// An `enum`, a `record`, or the `unit` or `side` block.
#[derive(Debug)]
pub struct TypeDeclaration {
    pub name: Name,
    pub marker: Marker,
    pub members: Members,
}

/// The word before a type's declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    /// It adds to a type of that name in a file beneath it, if there is one that is not sealed.
    None,
    /// It is a new type, and only `extend` adds to it.
    Sealed,
    /// It is a sealed record, and a unit that has one takes what that gives.
    Part,
    /// It adds to the nearest type of that name.
    Extend,
}

#[derive(Debug)]
pub enum Members {
    Variants(Vec<Name>),
    /// The fields, and what is required of them.
    Fields(Vec<Declaration>, Vec<(Expr, String)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Stat,
    Var,
    Tally,
}

#[derive(Debug)]
pub struct Declaration {
    pub role: Role,
    pub is_secret: bool,
    pub name: Name,
    pub ty: Option<TypeName>,
    pub least: Option<Expr>,
    pub most: Option<Expr>,
    pub value: Option<Expr>,
    /// What a tally goes by.
    pub key: Option<TypeName>,
    pub doc: String,
}

#[derive(Debug)]
pub struct TypeName {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum TypeKind {
    Named(String),
    /// With its capacity.
    List(Box<TypeName>, Option<Box<Expr>>),
    Bag(Box<TypeName>),
    Table(Box<TypeName>, Box<TypeName>),
    Optional(Box<TypeName>),
}

#[derive(Debug)]
pub struct Function {
    pub name: Name,
    pub open: bool,
    pub replaces: bool,
    pub parameters: Vec<(Name, TypeName)>,
    pub returns: Option<TypeName>,
    pub body: Block,
    pub doc: String,
}

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Let {
        mutable: bool,
        name: Name,
        ty: Option<TypeName>,
        value: Expr,
    },
    Assign {
        target: Expr,
        operator: Option<Arithmetic>,
        value: Expr,
    },
    If(Expr, Block, Block),
    While(Expr, Block),
    Together(Block),
    For(Box<Query>, Block),
    /// The limit, the body, and the `else` for when the limit is reached.
    Rounds(Option<Expr>, Block, Option<Block>),
    Match(Expr, Vec<Arm<Block>>),
    Return(Option<Expr>),
    Break,
    Continue,
    Win(Expr),
    Draw,
    Cancel,
    Expect(Expr),
    Require(Expr, Vec<Piece<Expr>>),
    Log(Option<Expr>, Vec<Piece<Expr>>),
    Evaluate(Expr),
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Compare(Comparison),
    In,
    Range,
    Arithmetic(Arithmetic),
}

#[derive(Debug)]
pub enum ExprKind {
    Literal(Datum),
    Name(String),
    Field(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    Call(Name, Vec<Expr>),
    Query(Name, Box<Query>),
    /// `Attack(hit = 4)`.
    Record(Name, Vec<(Name, Expr)>),
    List(Vec<Expr>),
    /// `{ fire: 2, else: 1 }`.
    Table(Vec<(Name, Expr)>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Choose(Box<Choice>),
    /// With its keyword, which is `raise` or `ask`.
    Raise(Name, Box<Expr>),
    Match(Box<Expr>, Vec<Arm<Expr>>),
    /// `highest = 3`, as a later argument of a call.
    Labelled(Name, Box<Expr>),
}

/// One case of a `match`. Its values may be just `else`.
#[derive(Debug)]
pub struct Arm<T> {
    pub values: Vec<Name>,
    pub body: T,
}

/// `u in foes where u.armed by u.health descending of u.name`.
#[derive(Debug)]
pub struct Query {
    pub item: Name,
    pub source: Expr,
    pub filter: Option<Expr>,
    pub keys: Vec<(Expr, bool)>,
    pub weight: Option<Expr>,
    pub value: Option<Expr>,
}

/// `choose name or none in options for owner else default`.
#[derive(Debug)]
pub struct Choice {
    pub name: Name,
    pub may_pass: bool,
    pub options: Expr,
    pub owner: Option<Expr>,
    pub default: Expr,
}

impl std::fmt::Display for FixedRoll {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(value) => value.fmt(formatter),
            Self::Chance(succeeds) => succeeds.fmt(formatter),
        }
    }
}
