//! The forms of `roll`, and dice times a number.

use super::{Body, builtin, sound, word};
use crate::datum::Datum;
use crate::diagnostic::{Result, Span};
use crate::rules::*;
use crate::syntax::{self, ExprKind as Written, Operator};
use crate::types::Type;

const OPTIONS: [(&str, Builtin); 4] = [
    ("highest", Builtin::RollKeep(End::Highest)),
    ("lowest", Builtin::RollKeep(End::Lowest)),
    ("at_least", Builtin::RollCount(Comparison::AtLeast)),
    ("at_most", Builtin::RollCount(Comparison::AtMost)),
];

/// Whether a sum has a product among its terms.
fn has_product(sum: &syntax::Expr) -> bool {
    match &sum.kind {
        Written::Binary(Operator::Arithmetic(Arithmetic::Add | Arithmetic::Subtract), left, right) => {
            has_product(left) || has_product(right)
        }
        Written::Binary(Operator::Arithmetic(Arithmetic::Multiply), ..) => true,
        _ => false,
    }
}

impl Body<'_> {
    pub(super) fn roll(&mut self, what: &syntax::Expr, span: Span) -> Result<Expr> {
        if has_product(what) && self.evaluate(what, None).is_err() {
            let total = self.roll_terms(what)?;
            return if total.ty.item().is_some() { Ok(total) } else { self.convert(total, &Type::Int) };
        }
        let is_sum = matches!(what.kind, Written::Binary(Operator::Arithmetic(Arithmetic::Add), ..));
        let (syntax, what) = (what, self.plain(what, None)?);
        // `roll(green + red)` is two dice, and not one with the faces of both.
        if is_sum && what.ty.item().is_some() {
            return self.roll_terms(syntax);
        }
        if let Some(face) = what.ty.item().cloned() {
            return Ok(builtin(Builtin::RollFace, [self.faces(what)?], face, span));
        }
        let what = if what.ty == Type::Range { what } else { self.convert(what, &Type::Dice)? };
        Ok(builtin(Builtin::Roll, [what], Type::Int, span))
    }

    /// The sum of the rolls of plain dice, or the bag of the faces that show.
    pub(super) fn roll_many(&mut self, count: Expr, die: Expr, span: Span) -> Result<Expr> {
        let count = self.convert(count, &Type::Int)?;
        if die.ty.item().is_none() {
            return Ok(builtin(Builtin::RollMany, [count, self.convert(die, &Type::Dice)?], Type::Int, span));
        }
        let faces = self.faces(die)?;
        Ok(builtin(Builtin::RollFaces, [count, faces.clone()], faces.ty, span))
    }

    /// A die with symbols is a bag of its faces, or a list of them.
    fn faces(&mut self, die: Expr) -> Result<Expr> {
        let ty = sound(die.ty.item().cloned().unwrap_or(Type::Nothing).bag(), die.span)
            .map_err(|error| error.help("a die with numbers on its faces is written as in `1d{0,0,1,2}`"))?;
        self.note_bags(&ty, die.span);
        self.convert(die, &ty)
    }

    /// Rolls each term of a sum on its own, so that `n * dice` needs no distribution for each n.
    fn roll_terms(&mut self, sum: &syntax::Expr) -> Result<Expr> {
        let span = sum.span;
        let term = match &sum.kind {
            &Written::Binary(
                Operator::Arithmetic(sign @ (Arithmetic::Add | Arithmetic::Subtract)),
                ref left,
                ref right,
            ) => {
                let (left, right) = (self.roll_terms(left)?, self.roll_terms(right)?);
                return match (sign, &left.ty) {
                    (Arithmetic::Add, Type::Bag(_)) => self.union(sign, left, right, span),
                    _ => self.arithmetic(sign, left, right, span),
                };
            }
            Written::Binary(Operator::Arithmetic(Arithmetic::Multiply), left, right) => {
                let (left, right) = (self.plain(left, Some(&Type::Int))?, self.plain(right, Some(&Type::Int))?);
                match (&left.ty, &right.ty) {
                    (Type::Dice, _) => self.times(sum, left, right)?,
                    (_, Type::Dice | Type::Bag(_) | Type::List(_)) => return self.roll_many(left, right, span),
                    _ => self.arithmetic(Arithmetic::Multiply, left, right, span)?,
                }
            }
            _ => self.plain(sum, Some(&Type::Int))?,
        };
        match term.ty {
            Type::Dice => Ok(builtin(Builtin::Roll, [term], Type::Int, span)),
            Type::Bag(_) | Type::List(_) => self.roll_many(word(1, Type::Int, span), term, span),
            _ => Ok(term),
        }
    }

    /// `roll(n, d6, highest = 3)`.
    pub(super) fn roll_with_option(&mut self, [count, dice, option]: [&syntax::Expr; 3], span: Span) -> Result<Expr> {
        let usage = || {
            let error = option.span.error("the third part of `roll` says which dice to keep or to count");
            error.help("write `highest = 3`, `lowest = 1`, `at_least = 8` or `at_most = 2`")
        };
        let Written::Labelled(label, amount) = &option.kind else { return Err(usage()) };
        let &(_, which) = OPTIONS.iter().find(|(known, _)| *known == label.text).ok_or_else(usage)?;
        let arguments =
            [self.typed(count, &Type::Int)?, self.typed(dice, &Type::Dice)?, self.typed(amount, &Type::Int)?];
        Ok(builtin(which, arguments, Type::Int, span))
    }

    /// `n * d6`, which is n dice. One of the two is dice.
    pub(super) fn times(&mut self, whole: &syntax::Expr, count: Expr, dice: Expr) -> Result<Expr> {
        if count.ty == Type::Dice {
            let error = whole.span.error("dice cannot be multiplied on the right");
            return Err(error.help("`n * d6` is n dice, and `n * roll(d6)` is n times one roll"));
        }
        let count = self.convert(count, &Type::Int)?;
        match (&count.kind, &dice.kind) {
            (ExprKind::Word(_), ExprKind::Constant(_)) => self.evaluated(whole, None),
            (_, ExprKind::Constant(_)) => Ok(builtin(Builtin::Times, [count, dice], Type::Dice, whole.span)),
            _ => Err(dice
                .span
                .error("only constant dice can be multiplied and kept")
                .help("roll them here: `roll(n * d)`")),
        }
    }

    /// A probability.
    pub(super) fn share(&mut self, syntax: &syntax::Expr) -> Result<Expr> {
        if let Written::Literal(Datum::Int(whole @ 2..)) = syntax.kind {
            return Err(syntax.span.error("a chance is from 0 to 1").help(format!("did you mean `{whole}%`?")));
        }
        let share = self.plain(syntax, Some(&Type::Number))?;
        self.warn_of_whole_chance(&share);
        self.number_or_real(share)
    }
}
