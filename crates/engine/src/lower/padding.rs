//! Gives fights that differ in a count the same roster, with [vacancies](crate::program::vacancies) in the smaller ones.

use std::ops::Range;

use warodds_lang::types::Type;

use super::builder::Builder;
use super::{Lowering, Setup, Side, Unit};
use crate::program::family::Varying;
use crate::program::op::{ArrayId, Ask, Reg};
use crate::program::vacancies::Vacancies;

/// The members with the largest count of each kind of unit. `None` if they have other kinds, or name a unit that would move.
pub(super) fn padded<'a>(members: &[Setup<'a>]) -> Option<(Vec<Setup<'a>>, Vacancies)> {
    let first = members.first()?;
    let (mut sides, mut filled) = (vec![Vec::new(); members.len()], vec![Vec::new(); members.len()]);
    for side in 0..first.sides.len() {
        let all = members.iter().map(|member| member.sides.get(side)).collect::<Option<Vec<_>>>()?;
        let largest = largest_kinds(&all)?;
        for (member, own) in all.into_iter().enumerate() {
            sides[member].push(padded_side(own, &largest, &mut filled[member]));
        }
    }
    let vacancies = Vacancies::new(filled);
    let unmoved = (0..vacancies.members().next()?.len()).take_while(|&row| vacancies.is_filled(None, row)).count();
    let fits = |member: &Setup| member.sides.len() == first.sides.len() && last_unit_named(member) < Some(unmoved);
    let setups = members.iter().zip(sides).map(|(own, sides)| Setup { params: own.params.clone(), sides, ..*own });
    members.iter().all(fits).then(|| (setups.collect(), vacancies))
}

/// The units of each entry of a side, and then those that it keeps for each template.
fn kinds(side: &Side) -> Vec<&[Unit]> {
    let entries = side.units[..side.starters()].chunk_by(|unit, next| unit.span == next.span);
    entries.chain(side.reserves.iter().flatten().map(|reserves| &side.units[reserves.clone()])).collect()
}

/// For each kind, the most units that any of the sides has.
fn largest_kinds<'s>(sides: &[&'s Side]) -> Option<Vec<&'s [Unit]>> {
    let keeps = |side: &Side| Vec::from_iter(side.reserves.iter().map(|kept| kept.as_ref().map(Range::is_empty)));
    let mut largest = kinds(sides[0]);
    for side in sides {
        let own = Some(kinds(side)).filter(|own| own.len() == largest.len() && keeps(side) == keeps(sides[0]))?;
        for (largest, own) in largest.iter_mut().zip(own).filter(|(largest, own)| own.len() > largest.len()) {
            *largest = own;
        }
    }
    Some(largest)
}

/// A vacancy has the stats of the unit before it, and so adds nothing to what the code must allow for.
fn padded_side(side: &Side, largest: &[&[Unit]], filled: &mut Vec<bool>) -> Side {
    let (mut units, mut rows) = (Vec::new(), Vec::new());
    for (own, largest) in kinds(side).into_iter().zip(largest) {
        rows.push(units.len()..units.len() + largest.len());
        let vacancy = |unit: &Unit| Unit { stats: own[own.len() - 1].stats.clone(), ..unit.clone() };
        units.extend(own.iter().cloned().chain(largest[own.len()..].iter().map(vacancy)));
        filled.extend((0..largest.len()).map(|place| place < own.len()));
    }
    let mut kept = rows.split_off(rows.len() - side.reserves.iter().flatten().count()).into_iter();
    let reserves = side.reserves.iter().map(|own| own.as_ref().and_then(|_| kept.next())).collect();
    Side { name: side.name.clone(), stats: side.stats.clone(), units, reserves }
}

/// The highest number among the units that its measures and its moves name.
fn last_unit_named(setup: &Setup) -> Option<usize> {
    let decisions = setup.rules.decisions.iter().zip(setup.moves);
    let moves = decisions.filter(|(decision, _)| decision.ty == Type::UNIT).flat_map(|(_, moves)| moves);
    let measures = setup.measures.iter().filter_map(|measure| measure.last_unit());
    moves.filter_map(|&unit| usize::try_from(unit).ok()).chain(measures).max()
}

impl Builder {
    /// Has an array with an entry for each unit start at 0 in the vacancies.
    pub(super) fn vacate(&mut self, array: ArrayId) {
        let Some(vacancies) = self.frame.roster.vacancies.clone() else { return };
        for row in (0..self.frame.roster.units()).filter(|&row| !vacancies.is_filled(None, row)) {
            let entries = &self.arrays[array.index()];
            let own =
                |member: usize| Varying::at(&entries.varying, row).map_or(entries.initial[row], |it| it.values[member]);
            let values = vacancies.members().enumerate().map(|(member, filled)| i64::from(filled[row]) * own(member));
            self.start_with(array, row, &Vec::from_iter(values));
        }
    }

    /// The units on a roster: those that the member in hand has, or else those that all have and those that any has.
    pub(super) fn units_on(&self, roster: i64) -> Vec<Vec<usize>> {
        let all = self.frame.roster.members(roster);
        let Some(vacancies) = self.frame.roster.vacancies.as_ref() else { return vec![all] };
        let filled = Vec::from_iter(all.iter().copied().filter(|&row| vacancies.is_filled(self.member, row)));
        if self.member.is_some() {
            self.varying_read.borrow_mut().push(vacancies.alike.clone());
        }
        if self.member.is_some() || filled == all { vec![filled] } else { vec![filled, all] }
    }
}

impl Lowering<'_> {
    pub(super) fn has_vacancies(&self) -> bool {
        self.builder.frame.roster.vacancies.is_some()
    }

    /// Whether a row has a unit.
    pub(super) fn is_filled(&mut self, row: Reg) -> Reg {
        if !self.has_vacancies() {
            return self.builder.constant(1);
        }
        let all = self.builder.constant(self.builder.frame.roster.whole_roster());
        self.builder.query(Ask::Has, all, Some(row))
    }
}
