//! Works out the measures, once the fight is over.

use warodds_lang::diagnostic::Result;
use warodds_lang::rules::Expr;
use warodds_lang::types::Type;

use super::Lowering;
use super::values::Value;
use crate::program::op::{Operator, RATIO_SCALE, Reg};
use crate::program::{Scale, real};

/// A sample's interval needs the sum of the squares of a measure.
const LARGEST_REAL: f64 = 1e100;

impl Lowering<'_> {
    /// The value of each measure, and then of each condition.
    pub(super) fn measures(&mut self) -> Result<Vec<Reg>> {
        let (mut values, mut conditions) = (Vec::new(), Vec::new());
        for measure in self.setup.measures {
            self.call.locals.clear();
            let (mut met, mut condition, mut scale) = (self.builder.constant(1), None, Scale::WHOLE);
            if let Some((given, _)) = &measure.given {
                met = self.word(given)?;
                condition = Some(self.setup.measures.len() + conditions.len());
                conditions.push(met);
            }
            let as_word = |this: &mut Self| {
                let value = this.expression(&measure.value)?;
                let word;
                (word, scale) = this.measured(&measure.value, &value);
                Ok(word.into())
            };
            values.push(self.either(met, &Type::Int, as_word, |this| Ok(this.builder.constant(0).into()))?.word());
            self.builder.frame.measure_scales.push(scale);
            self.builder.frame.conditions.push(condition);
        }
        values.extend(conditions);
        self.builder.frame.measure_scales.resize(values.len(), Scale::WHOLE);
        Ok(values)
    }

    /// A value as one word, and how to read that.
    fn measured(&mut self, Expr { ty, span, .. }: &Expr, value: &Value) -> (Reg, Scale) {
        if *ty == Type::Real {
            let size = self.abs(value.word(), *span);
            let fits = self.builder.binary_with(Operator::AtMost, size, real::word(LARGEST_REAL));
            let help = "a measure stays within ±10^100: measure its `ln`";
            self.builder.require(fits, *span, "this measure is too large to hold", Some(help));
            return (value.word(), Scale::Real);
        }
        match *value.words() {
            [top, bottom] => match self.builder.known(bottom) {
                Some(parts) => (top, Scale::Parts(parts)),
                None => (self.builder.checked(Operator::Ratio, top, bottom, *span), Scale::Parts(RATIO_SCALE)),
            },
            _ => (value.word(), Scale::WHOLE),
        }
    }
}
