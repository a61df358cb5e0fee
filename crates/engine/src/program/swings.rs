//! How far one rare event could move a figure, going by the program's bounds. A sample may hold no such event.

use super::bounds::Bounds;
use super::listing::Instruction;
use super::op::Op;
use super::{Figures, Program, Scale};

/// Bounds past this come from the size of a word, and not from the rules.
const UNBOUNDED: f64 = 1e9;

pub struct Swings {
    figures: Figures,
    /// Of each measure, then of health, and then of what is added to each tally.
    bounds: Vec<Option<Bounds>>,
}

impl Swings {
    pub fn of(program: &Program) -> Self {
        let (frame, figures) = (&program.frame, Figures::of(program));
        let mut bounds = vec![None::<Bounds>; figures.measures + 1 + figures.tallies];
        let mut has_chance = !program.rolls.is_empty();
        for instruction in &*program.listing {
            let Instruction::Op(op) = instruction else { continue };
            has_chance |= matches!(op, Op::Draw { .. } | Op::Sort(_));
            let (places, value) = match *op {
                Op::Store { array, index, value } if array == frame.results => {
                    let result = program.registers[index.index()].low as usize;
                    (result.saturating_sub(1)..result, value)
                }
                Op::Store { array, value, .. } if array == frame.health => {
                    (figures.measures..figures.measures + 1, value)
                }
                Op::Tally { array, amount, .. } => {
                    let tallies =
                        frame.tally_arrays().find(|(other, _)| *other == array).map_or(0..0, |(_, tallies)| tallies);
                    (figures.measures + 1 + tallies.start..figures.measures + 1 + tallies.end, amount)
                }
                _ => continue,
            };
            let new = program.registers[value.index()];
            for old in &mut bounds[places] {
                *old = Some(old.map_or(new, |old| old.hull(new)));
            }
        }
        Self { figures, bounds: if has_chance { bounds } else { Vec::new() } }
    }

    /// How far down and how far up from its `usual` value. Where the rules set no bound, it is taken to be `one`.
    pub fn around(&self, figure: usize, scale: Scale, usual: f64, one: f64) -> [f64; 2] {
        let figures = self.figures;
        if figure == Figures::ROUNDS {
            return if self.bounds.is_empty() { [0.0; 2] } else { [usual.min(1.0), 1.0] };
        }
        let (place, from) = match figure.checked_sub(figures.health(0)).map(|past| past / figures.units) {
            None => (figure - figures.measure(0), usual),
            Some(0) => (figures.measures, usual),
            Some(block) => (figures.measures + block, 0.0),
        };
        let Some(&Some(bounds)) = self.bounds.get(place) else { return [0.0; 2] };
        let [low, high] = [bounds.low, bounds.high].map(|end| scale.amount(end));
        let swing =
            |end: f64, distance: f64| if end.abs() > (UNBOUNDED * one).min(1e18) { one } else { distance.max(0.0) };
        [swing(low, from - low), swing(high, high - from)]
    }
}
