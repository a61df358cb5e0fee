//! Every part of the language must be run by some case that the oracle can follow to the end.

use rustc_hash::FxHashSet;
use warodds_lang::rules::map::MapFunction;
use warodds_lang::rules::{
    Arithmetic, Builtin, Change, Comparison, End, Entrance, Expr, ExprKind, Place, Query, Reduction, Statement, Step,
    Variable,
};
use warodds_lang::types::{RecordId, Type};

use super::generate::{self, Style};
use super::oracle::{self, Node};
use super::{CASES_ON_MAPS, usual_cases};

/// Makes a list of names and a function that names a value. The match is exhaustive, so what is added to the language
/// must be added here, and then to the generator.
macro_rules! kinds {
    ($names:ident, $name_of:ident($ty:ty): $($pattern:pat,)*) => {
        const $names: &[&str] = &[$(stringify!($pattern)),*];

        fn $name_of(value: &$ty) -> &'static str {
            match value {
                $($pattern => stringify!($pattern),)*
            }
        }
    };
}

kinds! { STATEMENTS, statement(Statement):
    Statement::Let { mutable: false, .. }, Statement::Let { mutable: true, .. },
    Statement::Assign { operator: None, .. }, Statement::Assign { operator: Some(_), .. },
    Statement::Tally { key: None, .. }, Statement::Tally { key: Some(_), .. },
    Statement::If(..), Statement::While(..), Statement::For(..), Statement::Together(..), Statement::Break, Statement::Continue,
    Statement::Rounds { at_limit: Some(_), .. },
    Statement::Rounds { limit: None, .. }, Statement::Rounds { limit: Some(_), .. },
    Statement::Return(None), Statement::Return(Some(_)), Statement::End(None), Statement::End(Some(_)),
    Statement::Require(..), Statement::Log(None, _), Statement::Log(Some(_), _), Statement::Evaluate(_),
}

kinds! { EXPRESSIONS, expression(ExprKind):
    ExprKind::Word(_), ExprKind::Constant(_), ExprKind::Local(_), ExprKind::Let(..),
    ExprKind::Read(Place { variable: Variable::Local(_), .. }),
    ExprKind::Read(Place { variable: Variable::Global(_), .. }),
    ExprKind::Read(Place { variable: Variable::Field(..), .. }),
    ExprKind::Stat(_, RecordId::UNIT, _), ExprKind::Stat(_, RecordId::SIDE, _), ExprKind::Stat(_, RecordId::PARAMS, _),
    ExprKind::Stat(..), ExprKind::Index(..), ExprKind::List(_), ExprKind::Builtin(..), ExprKind::If(..),
    ExprKind::OrElse(..), ExprKind::Call(..), ExprKind::Query(..), ExprKind::Choose { .. },
    ExprKind::Make(..), ExprKind::Raise(..), ExprKind::Give(_),
    ExprKind::Change(Change::Add, _, Type::Bag(_), _), ExprKind::Change(Change::Add, ..),
    ExprKind::Change(Change::Remove, _, Type::Bag(_), _), ExprKind::Change(Change::Remove, ..),
    ExprKind::Change(Change::AddAll, _, Type::Bag(_), _), ExprKind::Change(Change::AddAll, ..),
    ExprKind::Change(Change::TakeAll, _, Type::Bag(_), _), ExprKind::Change(Change::TakeAll, ..),
    ExprKind::Change(Change::RemoveAll, ..), ExprKind::Change(Change::Copies(_), ..), ExprKind::Change(Change::Insert, ..),
    ExprKind::Change(Change::TakeOne, ..), ExprKind::Change(Change::Draw, ..), ExprKind::Change(Change::DrawMany, ..),
}

kinds! { STEPS, steps([Step]):
    [], [Step::Entry(_)], [Step::Stat(..)], [_, .., Step::Entry(_)], [_, .., Step::Stat(..)],
}

kinds! { REDUCTIONS, reduction(Reduction):
    Reduction::First, Reduction::Last, Reduction::Random, Reduction::Count, Reduction::Sum, Reduction::Any,
    Reduction::All, Reduction::Min, Reduction::Max, Reduction::List,
}

kinds! { CLAUSES, clauses(Query):
    Query { draws_lots: true, .. }, Query { weight: Some(_), .. },
    Query { filter: None, value: None, .. }, Query { filter: None, value: Some(_), .. },
    Query { filter: Some(_), value: None, .. }, Query { filter: Some(_), value: Some(_), .. },
}

kinds! { BUILTINS, builtin(Builtin):
    Builtin::Arithmetic(Arithmetic::Add), Builtin::Arithmetic(Arithmetic::Subtract),
    Builtin::Arithmetic(Arithmetic::Multiply), Builtin::Arithmetic(Arithmetic::Divide),
    Builtin::Arithmetic(Arithmetic::Modulo), Builtin::Arithmetic(Arithmetic::Min), Builtin::Arithmetic(Arithmetic::Max),
    Builtin::Compare(Comparison::Equal), Builtin::Compare(Comparison::Unequal), Builtin::Compare(Comparison::Less),
    Builtin::Compare(Comparison::AtMost), Builtin::Compare(Comparison::Greater), Builtin::Compare(Comparison::AtLeast),
    Builtin::Not, Builtin::Abs, Builtin::Floor, Builtin::Ceil, Builtin::Nearest, Builtin::Power, Builtin::Root,
    Builtin::Ln, Builtin::Exp, Builtin::ToReal,
    Builtin::Range, Builtin::Contains, Builtin::ToNumber, Builtin::ToDice, Builtin::ToGroup, Builtin::Absent,
    Builtin::Wrap, Builtin::Unwrap, Builtin::IsPresent, Builtin::Roll, Builtin::RollMany, Builtin::RollDoubled, Builtin::Pool,
    Builtin::RollKeep(End::Highest), Builtin::RollKeep(End::Lowest), Builtin::RollCount(_), Builtin::Times,
    Builtin::Copies, Builtin::Union, Builtin::Without, Builtin::RollFace, Builtin::RollFaces, Builtin::ToBag,
    Builtin::Summoned, Builtin::TemplateOf, Builtin::Summon(Entrance::Last), Builtin::Summon(Entrance::Before), Builtin::Summon(Entrance::After),
    Builtin::Chance, Builtin::Successes, Builtin::DiceOnly, Builtin::Modifier, Builtin::Lowest, Builtin::Highest,
    Builtin::Alive, Builtin::Active, Builtin::Position, Builtin::SideOf, Builtin::Foes, Builtin::Roster, Builtin::Next,
    Builtin::Units, Builtin::Sides, Builtin::Round, Builtin::Over, Builtin::Winner, Builtin::KeyedTally(_),
    Builtin::CopyOf(_), Builtin::CopiesOf(_), Builtin::StillHeld(_), Builtin::BearerOf(_), Builtin::AsTrait(_),
    Builtin::WhichTrait(_), Builtin::Traits(_), Builtin::Lose(_), Builtin::LoseCopy(_), Builtin::WordOf,
    Builtin::Map(MapFunction::Cells), Builtin::Map(MapFunction::Tiles), Builtin::Map(MapFunction::Drawn),
    Builtin::Map(MapFunction::Box), Builtin::Map(MapFunction::Area), Builtin::Map(MapFunction::Cone),
    Builtin::Map(MapFunction::Line), Builtin::Map(MapFunction::Cover), Builtin::Map(MapFunction::Reach),
    Builtin::Map(MapFunction::Path),
}

fn note(node: Node, seen: &mut FxHashSet<&str>) {
    match node {
        Node::Statement(run @ Statement::Assign { place, .. }) => seen.extend([statement(run), steps(&place.steps)]),
        Node::Statement(run) => _ = seen.insert(statement(run)),
        Node::Expression(Expr { kind, .. }) => {
            seen.insert(expression(kind));
            match kind {
                ExprKind::Builtin(called, _) => _ = seen.insert(builtin(called)),
                ExprKind::Query(asked, query) => seen.extend([reduction(asked), clauses(query)]),
                _ => {}
            }
        }
    }
}

#[test]
fn the_usual_cases_run_all_of_the_language() {
    let mut missing = [STATEMENTS, EXPRESSIONS, STEPS, REDUCTIONS, CLAUSES, BUILTINS].concat();
    // No fight has this, but only the outline of a report.
    missing.retain(|kind| *kind != builtin(&Builtin::WordOf));
    let of_style = |style| (0..usual_cases(style)).map(move |seed| generate::case(seed, style));
    for case in
        (0..CASES_ON_MAPS / 4).map(generate::case_on_a_map).chain(of_style(Style::Short)).chain(of_style(Style::Long))
    {
        let mut seen = FxHashSet::default();
        if oracle::paths(&case.setup(), &mut |node| note(node, &mut seen)).is_some() {
            missing.retain(|kind| !seen.contains(kind));
        }
        if missing.is_empty() {
            return;
        }
    }
    panic!("no case runs {missing:#?}");
}
