//! Works out what is known before the fight for each member of a [family](super::family) in turn.

use std::sync::Arc;

use warodds_lang::diagnostic::Result;
use warodds_lang::rules::Expr;
use warodds_lang::types::RecordId;

use super::Lowering;
use super::variations::unshareable;
use crate::program::code;
use crate::program::op::Op;

impl Lowering<'_> {
    /// The statements `since` then work `formula` out for each row of a record. If only some members reach a row, the
    /// others must neither roll for it nor be changed by it.
    pub(super) fn refuse_work_for_others(&self, record: RecordId, formula: &Expr, since: usize) -> Result<()> {
        let bearer = self.trait_with_copies(record).map_or(record, |number| self.rules.traits[number].bearer);
        let mut has_effect = self.rules.may_change(formula);
        code::for_each_op(&self.builder.block[since..], &mut |op| {
            has_effect |= matches!(op, Op::Draw { .. } | Op::Sort(_));
        });
        let is_for_others = self.data.members > 1 && self.data.partly_reached.contains(&bearer)
            || bearer != RecordId::UNIT && self.may_be_vacant(bearer);
        if has_effect && is_for_others { Err(unshareable()) } else { Ok(()) }
    }

    /// Whether a row of a record may belong to a vacancy.
    pub(super) fn may_be_vacant(&self, record: RecordId) -> bool {
        self.has_vacancies() && ![RecordId::SIDE, RecordId::PARAMS].contains(&record)
    }

    /// What `work` makes of some data, with each member's values known. Without a family that is one result.
    ///
    /// Members that agree on all that it reads get the same result, so it runs once for each group of those.
    pub(super) fn for_each_member<T: Clone>(&mut self, mut work: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let (mut results, mut tried) = (Vec::<T>::new(), Vec::<(usize, Vec<Arc<[i64]>>)>::new());
        for member in 0..self.data.members {
            let agrees =
                |(other, read): &&(usize, Vec<Arc<[i64]>>)| read.iter().all(|values| values[member] == values[*other]);
            if let Some(&(other, _)) = tried.iter().find(agrees) {
                results.push(results[other].clone());
                continue;
            }
            self.builder.member = Some(member);
            let result = work(self);
            self.builder.member = None;
            tried.push((member, self.builder.varying_read.take()));
            results.push(result?);
        }
        Ok(results)
    }

    /// The words that `work` folds to: the same for all members if it can, and otherwise for each.
    pub(super) fn known_to_members<T: Clone>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<Vec<T>>> {
        match work(self)? {
            Some(known) => Ok(Some(vec![known])),
            None if self.data.members == 1 => Ok(None),
            None => Ok(self.for_each_member(work)?.into_iter().collect()),
        }
    }
}
