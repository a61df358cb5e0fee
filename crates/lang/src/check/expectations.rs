//! Checks the statements of a test, which then take the place of the battle.

use super::effects::Restriction;
use super::{Body, builtin, word};
use crate::datum::Datum;
use crate::diagnostic::{Result, Span};
use crate::rules::*;
use crate::syntax::{self, Name, Test, TestPart};
use crate::types::{RecordId, Type};

/// The last line that a test logs. Without it, the fight ended before the test did.
pub const END_OF_TEST: &str = "\0end";

impl Body<'_> {
    pub(super) fn test(&mut self, test: &Test) -> Result<Block> {
        let mut block = Block::new();
        for part in &test.parts {
            let TestPart::Unit { name, .. } = part else { continue };
            if self.locals.iter().any(|local| local.name == name.text) {
                return Err(name.span.error(format!("this test already has a unit `{}`", name.text)));
            }
            let (value, local) = (self.unit_called(name), self.declare(name, Type::UNIT, false)?);
            block.push(Statement::Let { local, name: name.text.clone(), mutable: false, value, room: Room::default() });
        }
        block.extend(self.block(&test.body)?);
        if !self.found.has_expectation {
            return Err(test
                .span
                .error("this test expects nothing")
                .help("add a line such as `expect knight.health == 7`"));
        }
        block.push(Statement::Log(None, vec![Piece::Text(END_OF_TEST.into())]));
        Ok(block)
    }

    /// `first(u in units where u.name == name)`.
    fn unit_called(&mut self, Name { text, span }: &Name) -> Expr {
        let (span, item) = (*span, self.locals.len());
        let unit = Box::new(Expr { kind: ExprKind::Local(item), ty: Type::UNIT, span });
        let own = Expr { kind: ExprKind::Stat(unit, RecordId::UNIT, unit_field::NAME), ty: Type::Text, span };
        let names = [own, self.constant(Type::Text, Datum::Text(text.as_str().into()), span)];
        let filter = Some(builtin(Builtin::Compare(Comparison::Equal), names, Type::Bool, span));
        let query = Query { filter, ..Query::of_all(item, Type::UNIT, builtin(Builtin::Units, [], Type::Group, span)) };
        let found = Expr { kind: ExprKind::Query(Reduction::First, Box::new(query)), ty: Type::UNIT.optional(), span };
        builtin(Builtin::Unwrap, [found], Type::UNIT, span)
    }

    /// A comparison that fails says what its two sides came to. A test can read tallies, as a measure can.
    pub(super) fn expectation(&mut self, syntax: &syntax::Expr) -> Result<Statement> {
        self.found.has_expectation = true;
        if let syntax::ExprKind::Binary(syntax::Operator::And, left, right) = &syntax.kind {
            let both = vec![self.expectation(left)?, self.expectation(right)?];
            return Ok(Statement::If(word(1, Type::Bool, syntax.span), both, Block::new()));
        }
        self.scoped(|body| {
            // This local is taken first, so that no name inside the right side can overwrite the left.
            let blank = word(0, Type::Int, syntax.span);
            let (first, _) = body.declare_unnamed(&blank)?;
            body.restriction = Some(Restriction::Expectation);
            let condition = body.condition(syntax)?;
            let mut block = vec![unnamed(first, blank)];
            match condition.kind {
                ExprKind::Builtin(Builtin::Compare(comparison), sides) if body.can_print(&sides[0].ty) => {
                    block.extend(compared(comparison, sides, first, syntax.span));
                }
                _ => block.push(Statement::Require(condition, vec![Piece::Text("this does not hold".into())])),
            }
            Ok(Statement::If(word(1, Type::Bool, syntax.span), block, Block::new()))
        })
    }
}

fn unnamed(local: usize, value: Expr) -> Statement {
    Statement::Let { local, name: String::new(), mutable: false, value, room: Room::default() }
}

fn compared(comparison: Comparison, sides: Vec<Expr>, first: usize, span: Span) -> Block {
    let [left, right] =
        [0, 1].map(|side| Expr { kind: ExprKind::Local(first + side), ty: sides[side].ty.clone(), span });
    let relation = match comparison {
        Comparison::Equal => "",
        Comparison::Unequal => "anything but ",
        Comparison::Less => "less than ",
        Comparison::AtMost => "at most ",
        Comparison::Greater => "more than ",
        Comparison::AtLeast => "at least ",
    };
    let message = vec![
        Piece::Text(format!("expected {relation}")),
        Piece::Value(right.clone()),
        Piece::Text(", found ".into()),
        Piece::Value(left.clone()),
    ];
    let holds = builtin(Builtin::Compare(comparison), [left, right], Type::Bool, span);
    let kept = (first..).zip(sides).map(|(local, value)| unnamed(local, value));
    kept.chain([Statement::Require(holds, message)]).collect()
}
