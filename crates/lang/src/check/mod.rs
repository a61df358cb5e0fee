//! Resolves names and checks types.
//!
//! `declarations` leads a [`Checker`](checker::Checker) over the files in passes. `parts` and `types` declare enums and
//! records, `defaults` their stats' defaults, `traits` and `all_traits` events and traits, and `functions` and `handlers` signatures.
//! `changing` finds the stats that are variables too.
//!
//! Each piece of code is then checked by a [`Body`], whose state is in this file. It has a file for each part of the
//! language, such as `statements`, `queries`, `tallies` and `gifts`. `constants` works out what the text alone fixes,
//! `scope` says what a name means, and `traps` warns of likely mistakes.
//!
//! Last come the checks over all the code: `dependencies`, `effects` and `hidden`. `figures` works out the formulas in a
//! scenario's stats.

mod access;
mod all_traits;
mod calls;
mod changing;
mod checker;
mod collections;
mod constants;
mod conversions;
mod decisions;
mod declarations;
mod defaults;
mod dependencies;
mod effects;
mod expectations;
mod expressions;
mod fields;
mod figures;
mod functions;
mod gifts;
mod guidance;
mod handlers;
mod hidden;
mod maps;
mod matches;
mod parts;
mod places;
mod presentation;
mod queries;
mod real_constants;
mod reals;
mod records;
mod rolls;
mod scope;
mod statements;
mod tables;
mod tallies;
mod traits;
mod traps;
mod types;

use rustc_hash::FxHashMap;

pub use declarations::{check, check_test};
pub use expectations::END_OF_TEST;
pub use figures::{Figure, Surroundings, work_out};
pub use scope::USAGE;

use crate::datum::Datum;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::rules::names::ModuleId;
use crate::rules::{Decision, Expr, ExprKind, Formula, Room, Rules};
use crate::syntax::{self, Name};
use crate::types::{RecordId, Type};
use effects::{Restriction, Use};

/// What the names in a scenario stand for, to a formula.
pub type Cast = FxHashMap<String, Named>;

#[derive(Clone, Debug, Default)]
pub struct Named {
    pub side: Option<usize>,
    pub units: Vec<usize>,
}

/// Checks the formula that `span` covers in `source`. `earlier` counts the constants of the formulas before it.
pub fn check_formula(rules: &Rules, cast: &Cast, source: &str, span: Span, earlier: usize) -> Result<Formula> {
    let (syntax, given) = crate::parser::parse_measure(source, span)?;
    let mut body = Body::new(rules, rules.names.modules.last());
    body.cast = Some(cast);
    body.first_constant += earlier;
    let (value, given) = body.measure(&syntax, given.as_ref(), span)?;
    effects::check_restrictions(rules, &body.found.uses)?;
    records::check_uses(rules, &body.found.uses)?;
    Ok(Formula { value, given, constants: body.found.constants, tallies: body.found.tallies })
}

/// What checking a piece of code adds to the rules.
#[derive(Default)]
struct Findings {
    constants: Vec<(Type, Datum)>,
    decisions: Vec<Decision>,
    uses: Vec<Use>,
    tallies: Vec<usize>,
    warnings: Vec<Diagnostic>,
    /// Those of constants, which are worked out with no other change to the body.
    table_warnings: std::cell::RefCell<Vec<Diagnostic>>,
    /// The stats of units and traits that it assigns to, and where it reads how one started.
    changing: Vec<(RecordId, usize)>,
    starts: Vec<Span>,
    has_expectation: bool,
}

struct Local {
    name: String,
    ty: Type,
    mutable: bool,
    room: Room,
}

/// Checks one function, battle, first value or formula.
struct Body<'a> {
    rules: &'a Rules,
    /// The file that it is in.
    module: ModuleId,
    cast: Option<&'a Cast>,
    found: Findings,
    first_constant: usize,
    /// The locals in scope. A local's number is its place here.
    locals: Vec<Local>,
    /// In a field's first value or a trait's handler, the record whose fields are in scope. Local 0 is its row.
    owner: Option<RecordId>,
    handled: Option<handlers::Handled>,
    /// In a `replace fn`, the function that `base(…)` calls.
    base: Option<usize>,
    returns: Type,
    in_loop: bool,
    in_together: bool,
    restriction: Option<Restriction>,
}

const MOST_LOCALS: usize = 1000;

impl<'a> Body<'a> {
    fn new(rules: &'a Rules, module: ModuleId) -> Self {
        Self {
            rules,
            module,
            cast: None,
            found: Findings::default(),
            first_constant: rules.constants.len(),
            locals: Vec::new(),
            owner: None,
            handled: None,
            base: None,
            returns: Type::Nothing,
            in_loop: false,
            in_together: false,
            restriction: None,
        }
    }

    fn measure(
        &mut self,
        syntax: &syntax::Expr,
        given: Option<&(syntax::Expr, Span)>,
        span: Span,
    ) -> Result<(Expr, Option<(Expr, Span)>)> {
        self.restriction = Some(Restriction::Formula);
        let value = self.expression(syntax, None)?;
        let value = match value.ty.present().clone() {
            ty @ (Type::Bool | Type::Int | Type::Number | Type::Real) => self.convert(value, &ty)?,
            _ if value.ty != *value.ty.present() => self.truth(value)?,
            ty => {
                let error = span.error(format!("a formula must give a yes/no or a number, not {}", self.quoted(&ty)));
                return Err(error.help("for example `Hero.alive`, `Hero.health` or `count(heroes)`"));
            }
        };
        let given = match given {
            Some((condition, text)) => Some((self.condition(condition)?, *text)),
            None => None,
        };
        Ok((value, given))
    }

    fn declare(&mut self, name: &Name, ty: Type, mutable: bool) -> Result<usize> {
        if self.locals.len() == MOST_LOCALS {
            return Err(name.span.error(format!("a function may have at most {MOST_LOCALS} names in use at once")));
        }
        self.locals.push(Local { name: name.text.clone(), ty, mutable, room: Room::default() });
        Ok(self.locals.len() - 1)
    }

    /// A local that the rules cannot name, for a value that is used more than once.
    fn declare_unnamed(&mut self, value: &Expr) -> Result<(usize, Expr)> {
        let local = self.declare(&Name { text: String::new(), span: value.span }, value.ty.clone(), false)?;
        Ok((local, Expr { kind: ExprKind::Local(local), ty: value.ty.clone(), span: value.span }))
    }

    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = (self.locals.len(), self.in_loop, self.in_together, self.restriction);
        let result = inside(self);
        self.locals.truncate(outer.0);
        (self.in_loop, self.in_together, self.restriction) = (outer.1, outer.2, outer.3);
        result
    }

    fn constant(&mut self, ty: Type, datum: Datum, span: Span) -> Expr {
        let kind = match (&ty, datum) {
            (Type::Int, Datum::Int(value)) => ExprKind::Word(value),
            (Type::Bool, Datum::Bool(value)) => ExprKind::Word(value.into()),
            (Type::Enum(_), Datum::Variant(variant)) => ExprKind::Word(variant as i64),
            (_, datum) => {
                self.found.constants.push((ty.clone(), datum));
                ExprKind::Constant(self.first_constant + self.found.constants.len() - 1)
            }
        };
        Expr { kind, ty, span }
    }

    fn quoted(&self, ty: &Type) -> String {
        format!("`{}`", self.rules.type_name(ty))
    }
}

fn word(value: usize, ty: Type, span: Span) -> Expr {
    Expr { kind: ExprKind::Word(value as i64), ty, span }
}

fn builtin(builtin: crate::rules::Builtin, arguments: impl Into<Vec<Expr>>, ty: Type, span: Span) -> Expr {
    Expr { kind: ExprKind::Builtin(builtin, arguments.into()), ty, span }
}

/// Refuses a list, table or `?` of a type that it cannot hold.
fn sound(ty: Type, span: Span) -> Result<Type> {
    match ty.flaw() {
        Some(flaw) => Err(span.error(flaw)),
        None => Ok(ty),
    }
}
