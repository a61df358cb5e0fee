//! Makes a random case from a seed.
//!
//! `skeleton.txt` is a rules file with holes, to which half of the cases add `traits.txt`. `forms.txt` has what can stand in each kind of hole. `writer` fills
//! the one from the other, and `scenario` then makes up units, params and moves for whatever the rules declare. So a
//! new part of the language needs only new lines in those texts. A case on a map has a skeleton of its own, `map.txt`, and its scenario is from `mapped`.
//! So has one with secrets or choices made at once, `hidden.txt`.

mod mapped;
mod scenario;
mod writer;

use warodds_lang::types::RecordId;

use super::case::Case;
use crate::Aim;
use crate::influence::Change;
use crate::random::Stream;
use writer::Writer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Few units and rounds, with chance anywhere.
    Short,
    /// More code, more rounds and sometimes a crowd. Chance comes only at the start, so the paths stay few.
    Long,
    /// Chance everywhere, and loops that may not end. Few of these are within the oracle's reach.
    Wild,
    /// As a short one, where a side plays best and has choices that matter.
    Played,
}

struct Random(Stream);

impl Random {
    fn below(&mut self, count: usize) -> usize {
        self.0.below(count as i64) as usize
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

pub fn changes(case: &Case) -> Vec<Change> {
    scenario::changes(case, &mut Random(Stream::new(case.seed, u64::MAX)))
}

/// A third of these have a side that plays best.
pub fn case_on_a_map(seed: u64) -> Case {
    let (mut random, is_played) = (Random(Stream::new(seed, u64::MAX - 1)), seed.is_multiple_of(3));
    let text =
        Writer::new(&mut random, if is_played { Style::Played } else { Style::Short }).write(include_str!("map.txt"));
    let mut case = Case::new(seed, text, &["sum(u in units where u.at of u.at.column)".into()]);
    mapped::fill(&mut case, &mut random);
    case.best = Vec::from_iter(is_played.then(|| random.below(2)));
    case
}

/// Two units, whose sides cannot see all. One or both play best, and sometimes for a measure.
pub fn case_with_hiding(seed: u64) -> Case {
    let mut random = Random(Stream::new(seed, u64::MAX - 2));
    let secrets = if random.one_in(3) { "no_secrets" } else { "secrets" };
    let text = Writer::with_tags(&mut random, &[secrets]).write(include_str!("hidden.txt"));
    let mut case = Case::new(seed, text, &["worth(first(units.roster)) - worth(last(units.roster))".into()]);
    let plain = |record| mapped::row(&case.rules, record, &[]).into_iter().collect();
    (case.sides, case.side_stats, case.params) =
        (vec![vec![plain(RecordId::UNIT)]; 2], vec![plain(RecordId::SIDE); 2], plain(RecordId::PARAMS));
    case.moves = vec![Vec::new(); case.rules.decisions.len()];
    case.best = random.pick(&[&[0, 1][..], &[1, 0], &[0, 1], &[0], &[1]]).to_vec();
    case.aim = random.one_in(2).then(|| Aim { side: case.best[0], measure: 0, is_lowest: random.one_in(2) });
    case
}

pub fn case(seed: u64, style: Style) -> Case {
    let mut random = Random(Stream::new(seed, style as u64));
    let mut writer = Writer::new(&mut random, style);
    let (text, measures) = (writer.rules(), [writer.measure(), writer.measure()]);
    let mut case = Case::new(seed, text, &measures);
    scenario::fill(&mut case, &mut random, if style == Style::Played { Style::Short } else { style });
    if style == Style::Played {
        let has_two = case.sides.len() == 2 && random.one_in(2);
        case.best = if has_two { vec![0, 1] } else { vec![random.below(case.sides.len())] };
    }
    case
}
