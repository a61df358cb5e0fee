//! How a playout chooses: by a liking for each option, which is a sum of weights, one for the class of each cue.
//!
//! The weights are learnt by policy gradient with a linear critic (Williams, 1992), in steps that AdaGrad sizes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cues::{CLASSES, Cue, MOST_CUES};

/// The liking for the default before anything is learnt. It is then taken about seven times as often as another option.
const FOR_THE_DEFAULT: f32 = 2.0;
/// AdaGrad's first steps are no larger than if the gradients had this much energy already.
const DAMPING: f32 = 0.5;
const CRITIC_RATE: f32 = 0.3;
/// Options past this many keys at one choice have no weights of their own.
const MOST_KEYS: usize = 256;

pub type Likings = SmallVec<[f32; 8]>;

/// For each pause and side, in that order.
#[derive(Clone)]
pub struct Habits {
    pub all: Vec<Option<Habit>>,
    pub sides: usize,
    /// Whether they were found to beat the defaults. If not, playouts take those.
    pub are_used: bool,
}

impl Habits {
    #[inline]
    pub fn at(&self, pause: usize, side: usize) -> Option<&Habit> {
        self.all[pause * self.sides + side].as_ref().filter(|_| self.are_used)
    }

    pub fn has_choices(&self, side: usize) -> bool {
        self.all.iter().skip(side).step_by(self.sides).any(Option::is_some)
    }
}

/// Where the weights for one state lie in each row. The first is one that every state has.
pub type Slots = SmallVec<[u16; MOST_CUES + 4]>;

#[derive(Clone, Copy, Default)]
struct Weight {
    value: f32,
    /// The sum of the squares of its gradients.
    energy: f32,
}

type Row = Box<[Weight]>;

#[derive(Clone)]
pub struct Habit {
    cues: Vec<Cue>,
    rows: FxHashMap<i64, Row>,
    /// Added for the option that is the default, whichever it is.
    default: Row,
    /// The reward to expect.
    critic: Row,
}

fn empty_row(cues: &[Cue]) -> Row {
    vec![Weight::default(); 1 + cues.len() * CLASSES].into()
}

#[inline]
fn sum(row: &Row, slots: &Slots) -> f32 {
    slots.iter().map(|&slot| row[usize::from(slot)].value).sum()
}

fn nudge(row: &mut Row, slots: &Slots, gradient: f32, rate: f32) {
    for &slot in slots {
        let weight = &mut row[usize::from(slot)];
        weight.energy += gradient * gradient;
        weight.value += rate * gradient / (weight.energy + DAMPING).sqrt();
    }
}

impl Habit {
    pub fn new(cues: Vec<Cue>) -> Self {
        Self { rows: FxHashMap::default(), default: empty_row(&cues), critic: empty_row(&cues), cues }
    }

    #[inline]
    pub fn slots(&self, memory: &[i64]) -> Slots {
        let mut slots = Slots::from_elem(0, 1 + self.cues.len());
        for (place, cue) in self.cues.iter().enumerate() {
            slots[1 + place] = (1 + place * CLASSES + cue.class(memory)) as u16;
        }
        slots
    }

    #[inline]
    pub fn likings(&self, slots: &Slots, keys: &[i64]) -> Likings {
        let mut likings: Likings =
            keys.iter().map(|key| self.rows.get(key).map_or(0.0, |row| sum(row, slots))).collect();
        likings[0] += FOR_THE_DEFAULT + sum(&self.default, slots);
        likings
    }

    pub fn expects(&self, slots: &Slots) -> f32 {
        0.5 + sum(&self.critic, slots)
    }

    /// Learns from a choice that was made with these `chances`, and turned out better than expected by `surprise`.
    /// `curiosity` rewards their entropy, which keeps an option from being given up too soon.
    pub fn learn(
        &mut self,
        slots: &Slots,
        keys: &[i64],
        (chances, taken): (&[f32], usize),
        surprise: f32,
        curiosity: f32,
    ) {
        let scale = 1.0 / (slots.len() as f32).sqrt();
        nudge(&mut self.critic, slots, surprise, CRITIC_RATE * scale);
        let information = |chance: f32| if chance > 0.0 { chance * libm::logf(chance) } else { 0.0 };
        let expected: f32 = chances.iter().map(|&chance| information(chance)).sum();
        for (place, (&key, &chance)) in keys.iter().zip(chances).enumerate() {
            let gradient =
                surprise * (f32::from(place == taken) - chance) - curiosity * (information(chance) - chance * expected);
            if gradient.abs() < 1e-6 {
                continue;
            }
            if place == 0 {
                nudge(&mut self.default, slots, gradient, scale);
            }
            if self.rows.len() < MOST_KEYS || self.rows.contains_key(&key) {
                nudge(self.rows.entry(key).or_insert_with(|| empty_row(&self.cues)), slots, gradient, scale);
            }
        }
    }
}

/// The likings at a choice that has no habit.
pub fn for_the_default(options: usize) -> Likings {
    let mut likings = Likings::from_elem(0.0, options);
    likings[0] = FOR_THE_DEFAULT;
    likings
}

#[inline]
pub fn forbid(likings: &mut Likings, keys: &[i64], banned: Option<i64>) {
    for (liking, _) in likings.iter_mut().zip(keys).filter(|&(_, &key)| Some(key) == banned) {
        *liking = f32::NEG_INFINITY;
    }
}

/// The place of the first of the highest.
#[inline]
pub fn favourite(likings: &[f32]) -> usize {
    (1..likings.len()).fold(0, |best, place| if likings[place] > likings[best] { place } else { best })
}

/// Chances in proportion to e^liking.
pub fn chances(likings: &[f32]) -> Likings {
    let highest = likings[favourite(likings)];
    let mut chances: Likings = likings.iter().map(|liking| libm::expf(liking - highest)).collect();
    let total: f32 = chances.iter().sum();
    for chance in &mut chances {
        *chance /= total;
    }
    chances
}

#[inline]
pub fn likings(habit: Option<&Habit>, memory: &[i64], keys: &[i64], banned: Option<i64>) -> Likings {
    let mut likings =
        habit.map_or_else(|| for_the_default(keys.len()), |habit| habit.likings(&habit.slots(memory), keys));
    forbid(&mut likings, keys, banned);
    likings
}

#[inline]
pub fn by_habit(habit: Option<&Habit>, memory: &[i64], keys: &[i64], banned: Option<i64>) -> usize {
    favourite(&likings(habit, memory, keys, banned))
}
