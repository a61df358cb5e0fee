//! The program form that all three engines run: fixed-size integer state, constant tables and explicit chance.
//!
//! A program is structured `code`, made of each `op`, on registers that have `bounds`. It starts as a `draft`, and is a
//! [`Program`] once its data has places. A back end reads it through `walk`, and the first of those is the `listing`.
//! The `roster` numbers units and groups, whose `members` can be counted and whose `leaders` found, such as the weakest.
//! `phrases` turn words back into text, `notes` tie it to the rules for a trace, and a fight leaves an `ending`, of which
//! the `figures` are counted in `windows`. `swings` says how far a rare event could move one, and `pauses` where a search
//! can stop a fight. The fights of a `family` share one program, with `vacancies` where they have fewer units.

pub mod bounds;
pub mod code;
pub mod draft;
mod ending;
pub mod family;
mod figures;
pub mod leaders;
pub mod listing;
pub mod members;
pub mod notes;
pub mod op;
pub mod pauses;
pub mod phrases;
pub(crate) mod real;
pub mod roster;
pub mod swings;
pub mod vacancies;
pub mod walk;
pub mod windows;

pub use ending::Ending;
pub use figures::{Figures, HISTOGRAM_SIZE, Scale};

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::{Diagnostic, Span};
use warodds_lang::dice::Distribution;

use crate::map::Board;
use crate::random::Stream;
use bounds::Bounds;
use code::Block;
use draft::ArrayKind;
use family::Family;
use leaders::Leaders;
use listing::Instruction;
use op::{ArrayId, Op, Reg, SiteId};
use pauses::Pause;
use phrases::Phrase;
use roster::Roster;

/// What every form of one fight shares.
#[derive(Clone, Debug)]
pub struct Frame {
    pub(crate) roster: Roster,
    /// Number 0 always shows 0.
    pub(crate) dice: Vec<Arc<Distribution>>,
    pub(crate) sites: Vec<Site>,
    pub(crate) phrases: Vec<Phrase>,
    /// For each decision, how to read the keys of its options. It is empty unless a side plays best.
    pub(crate) option_names: Vec<Phrase>,
    pub(crate) secrecy: Secrecy,
    /// If anything is hidden: by its keys, where each choice is in the rules.
    pub(crate) choice_spans: FxHashMap<ArrayId, Span>,
    /// The measure that the best play is for, if it is not to win.
    pub(crate) aim: Option<Aim>,
    pub board: Option<Arc<Board>>,
    pub(crate) health: ArrayId,
    pub(crate) out: ArrayId,
    /// The winning side, or the number of sides for a draw; then each measure.
    pub(crate) results: ArrayId,
    /// An array has a run of entries for each of its tallies, with one for each unit. Only a keyed tally's has several.
    pub(crate) tallies: Vec<ArrayId>,
    /// For each of those, how many tallies come before the next.
    pub(crate) tally_ends: Vec<usize>,
    pub keyed_tallies: Vec<KeyedTally>,
    pub(crate) measure_scales: Vec<Scale>,
    /// For each of the scenario's measures, the one that holds its condition. Those come after all the others.
    pub(crate) conditions: Vec<Option<usize>>,
}

/// What the sides that play best cannot see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secrecy {
    /// Nothing, or nobody plays best.
    Open,
    /// What happens inside a `together`, until it ends.
    Together,
    /// That too, and the rules' secrets.
    Secrets,
}

/// One side wants the mean of a measure high, or low. Any other wants the opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aim {
    pub side: usize,
    pub measure: usize,
    pub is_lowest: bool,
}

/// The tallies that split another by its key.
#[derive(Clone, Debug)]
pub struct KeyedTally {
    pub name: String,
    /// The number of the tally of the first key.
    pub first: usize,
    pub keys: Vec<Arc<str>>,
}

impl Frame {
    pub(crate) fn tally_count(&self) -> usize {
        self.tally_ends.last().copied().unwrap_or(0)
    }

    pub(crate) fn add_tally(&mut self, array: ArrayId, keys: usize) {
        self.tallies.push(array);
        self.tally_ends.push(self.tally_count() + keys);
    }

    /// Each array, with the numbers of its tallies.
    pub(crate) fn tally_arrays(&self) -> impl Iterator<Item = (ArrayId, Range<usize>)> {
        let starts = [0].into_iter().chain(self.tally_ends.iter().copied());
        self.tallies.iter().copied().zip(starts.zip(&self.tally_ends).map(|(start, &end)| start..end))
    }

    pub fn scale_of(&self, figure: usize) -> Scale {
        let measure = figure.checked_sub(Figures::FIRST_MEASURE);
        measure.and_then(|measure| self.measure_scales.get(measure).copied()).unwrap_or(Scale::WHOLE)
    }

    /// The figure that is 1 in the fights that count for `figure`, if not all do. In the others, both are 0.
    pub fn condition_of(&self, figure: usize) -> Option<usize> {
        let measure = figure.checked_sub(Figures::FIRST_MEASURE)?;
        Some(Figures::FIRST_MEASURE + (*self.conditions.get(measure)?)?)
    }
}

/// A place in the rules where a fight can go wrong.
#[derive(Clone, Debug)]
pub struct Site {
    pub span: Span,
    /// Goes after what was printed on the way there.
    pub message: &'static str,
    pub help: Option<&'static str>,
}

impl Frame {
    /// The error for a choice that would show its side what it may not see.
    pub(crate) fn leak(&self, choice: op::Choice) -> Diagnostic {
        let error = self.choice_spans[&choice.keys]
            .error("this choice, its options or its default depend on what its side cannot see");
        error.help(match self.secrecy {
            Secrecy::Secrets => "a side must be able to tell its options and its default from its own secrets and what is in the open. Inside `together`, it sees only its own choices",
            _ => "inside `together` a side sees only its own choices. So its options, its default and whether it chooses at all cannot follow from another side's choice there, or from a roll",
        })
    }

    pub(crate) fn failure(&self, site: SiteId, printed: &str) -> Diagnostic {
        let Site { span, message, help } = self.sites[site.index()];
        Diagnostic { span, message: format!("{printed}{message}"), help: help.map(Into::into), others: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// Where it lies in memory. It is empty if the code does not use it.
    pub cells: Range<usize>,
    pub kind: ArrayKind,
    pub bounds: Bounds,
}

#[derive(Clone, Debug)]
pub struct Roll {
    pub dice: usize,
    pub modifier: i64,
    /// Health goes into two cells. Any other stat names its one cell twice.
    pub cells: [usize; 2],
    pub is_read: bool,
    /// By member, whether it makes this roll. There is none if all do.
    pub members: Option<Arc<[bool]>>,
}

impl Roll {
    fn is_made_by(&self, member: usize) -> bool {
        self.members.as_ref().is_none_or(|members| members[member])
    }
}

/// Where the engines keep their own counts in memory.
pub mod cell {
    pub const ROUNDS: usize = 0;
    /// What is left of the steps allowed, in parts.
    pub const FUEL: usize = 1;
    /// The random stream, on its way into or out of compiled code, or during a pause.
    pub const STREAM: usize = 2;
    /// The bit set of active units starts here. If there are vacancies, that of the filled rows follows it.
    pub const ACTIVE: usize = 3;
}

/// The engine that a program is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Keeps the log.
    Replay,
    /// Trades short branches for selects.
    Sample,
    /// Fills in and marks the calls, and drops draws that nothing reads.
    Solve,
    /// As for solving, but keeps every draw, so that a solved strategy can be followed through a given run.
    Follow,
    /// As for sampling, but the fight pauses at each choice.
    Search,
    /// The draft as it is, so that its notes still name its registers.
    Trace,
}

/// A fight ready for one engine. The members of a family share all but their memory, rolls and data.
#[derive(Clone, Debug)]
pub struct Program {
    /// The first is the fight itself.
    pub(crate) functions: Arc<[Block]>,
    pub(crate) listing: Arc<[Instruction]>,
    /// How many statements it would have with every call filled in.
    pub(crate) size_filled_in: u64,
    pub(crate) registers: Arc<[Bounds]>,
    /// Where compiled code keeps each register that several functions use, or that outlasts a pause.
    pub(crate) register_cells: Arc<FxHashMap<Reg, usize>>,
    pub(crate) arrays: Arc<[Array]>,
    /// As they lie in memory.
    pub(crate) arrays_in_order: Arc<[ArrayId]>,
    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    pub(crate) leaders: Leaders,
    /// Only a program for searching has any.
    pub(crate) pauses: Option<Vec<Pause>>,
    /// Memory before the stats are rolled.
    pub(crate) memory: Vec<i64>,
    /// How many of its first cells each run must start with. A run never changes the others, or sets them before it reads them.
    pub(crate) cells_reset: usize,
    pub(crate) rolls: Vec<Roll>,
    /// The constant tables, the groups and the dice.
    pub(crate) data: Vec<i64>,
    pub(crate) tables: Arc<[Range<usize>]>,
    /// Where the dice start in `data`. See [`crate::random::lay_out_dice`].
    pub(crate) dice_start: usize,
    /// Where `data` has a bit mask for each group, if the units fit one word.
    #[cfg_attr(not(feature = "native"), expect(dead_code))]
    pub(crate) groups_start: usize,
    /// Only a program for sampling or replaying has one, if its fights could go on for ever.
    pub(crate) watch: Option<Arc<Watch>>,
    pub(crate) family: Option<Arc<Family>>,
    pub frame: Arc<Frame>,
}

/// The code to watch a fight by, for a standstill. It is prepared only once a fight needs it.
pub(crate) struct Watch {
    pub draft: Arc<draft::Draft>,
    pub member: usize,
    pub prepared: OnceLock<Program>,
}

impl std::fmt::Debug for Watch {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Watch")
    }
}

impl Watch {
    /// There is none if every `rounds` has a limit, since that ends a fight anyway, or if a side plays best.
    pub fn of(draft: &draft::Draft) -> Option<Arc<Self>> {
        let (mut is_open, mut has_choice) = (false, false);
        for body in &draft.functions {
            code::for_each_op(body, &mut |op| {
                is_open |= matches!(op, op::Op::NextRound { limit: i64::MAX, .. });
                has_choice |= matches!(op, op::Op::Choose(_));
            });
        }
        (is_open && !has_choice)
            .then(|| Arc::new(Self { draft: draft.clone().into(), member: 0, prepared: OnceLock::new() }))
    }
}

impl Program {
    #[inline]
    pub(crate) fn cells(&self, array: ArrayId) -> Range<usize> {
        self.arrays[array.index()].cells.clone()
    }

    #[inline]
    pub(crate) fn cell(&self, array: ArrayId, index: i64) -> usize {
        let cells = &self.arrays[array.index()].cells;
        debug_assert!((index as usize) < cells.len());
        cells.start + index as usize
    }

    /// The array that a cell belongs to.
    pub(crate) fn array_with(&self, cell: usize) -> Option<ArrayId> {
        let place = self.arrays_in_order.partition_point(|&array| self.cells(array).end <= cell);
        self.arrays_in_order.get(place).copied().filter(|&array| self.cells(array).contains(&cell))
    }

    pub(crate) fn has_tallies(&self) -> bool {
        self.frame.tallies.iter().any(|&array| !self.cells(array).is_empty())
    }

    pub(crate) fn limits_rounds(&self) -> bool {
        self.limit_on_rounds().is_some()
    }

    /// The lowest, if there are several.
    pub(crate) fn limit_on_rounds(&self) -> Option<i64> {
        let limits = self.listing.iter().filter_map(|instruction| match *instruction {
            Instruction::Op(Op::NextRound { limit, .. }) if limit != i64::MAX => Some(limit),
            _ => None,
        });
        limits.min()
    }

    #[cfg(feature = "native")]
    pub(crate) fn active_cells(&self) -> Range<usize> {
        let roster = &self.frame.roster;
        cell::ACTIVE..cell::ACTIVE + roster.words() * (1 + usize::from(roster.vacancies.is_some()))
    }

    /// Constants hold their values, and the rest something within their bounds.
    pub(crate) fn initial_registers(&self) -> Vec<i64> {
        self.registers.iter().map(|bounds| bounds.clamp(0)).collect()
    }

    #[inline(always)]
    pub(crate) fn roll(&self, dice: usize, stream: &mut Stream) -> i64 {
        stream.dice(&self.data[self.dice_start..], dice)
    }

    pub(crate) fn roll_stats(&self, memory: &mut [i64], stream: &mut Stream) {
        for roll in &self.rolls {
            let value = self.roll(roll.dice, stream) + roll.modifier;
            for cell in roll.cells {
                memory[cell] = value;
            }
        }
    }
}
