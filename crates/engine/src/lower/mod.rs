//! Lowering turns checked rules and one scenario into a program for that fight alone.
//!
//! It is a partial evaluator: it goes through the rules as an interpreter would, works out at once whatever the
//! scenario fixes, and emits operations only for what is left. Take this line of some rules:
//!
//! ```text
//! if u.poisonous { foe.health -= roll(d6) + 2 * u.level }
//! ```
//!
//! If no unit is `poisonous`, nothing is emitted. If all are, and all have level 3, what is left is a draw, an addition
//! of 6 and a store. Otherwise each stat is a lookup in a constant table, by unit.
//!
//! # Terms
//!
//! | Term | Meaning |
//! |---|---|
//! | Bounds | The least and the greatest value of a register. If they are equal, the register is a constant |
//! | To fold | To work something out now, and emit nothing for it |
//! | Word | One 64-bit register. A [`Value`](values::Value) is a few: a fraction has two, and an optional has a flag first |
//! | Row, column | A unit or a record is the number of its row. Each word of a stat is a column, with an entry for each row |
//! | Store | The columns that hold values of one type. A list is a stretch of a store's rows |
//! | To fill in | To inline a call. A large function is *shared* instead: lowered once, and called |
//! | Pass | One go through the rules. If a list or a trait turns out to lack room, another starts with more |
//! | Probe | A lowering of several versions of a scenario at once, which is analysed and never run |
//! | Family | Fights of one shape, its *members*, which are lowered as one. What differs among them is data |
//!
//! # Where to read
//!
//! | For | See |
//! |---|---|
//! | The order of the work | `passes`, and then `battle` |
//! | The scenario's data | `setup` is what comes in. `layout` and `unit_rows` fill a `sheet` of columns with it, and `data` makes tables of those |
//! | Emitting and folding | `builder`, with `tabulation` for values that follow from one other, and `holdings` for variables |
//! | The core of the language | `statements`, `expressions`, `builtins`, `calls`, `loops`, `queries`, `variables`, `places` |
//! | Lists and bags | `lists`, `bags` and `changes`, which lie in `stores` and `rows` and get room from `capacities` |
//! | One feature each | `traits`, `maps`, `summons`, `decisions`, `tallies`, `rolls`, `reals`, `messages`, `measures` |
//! | Best play | `options` and `situations`. What a player sees is in `together` and `views` |
//! | A trace, a profile or a ledger | `notes` and `scenes` |
//! | Speed for a given roster | `turns`, `filters`, `idle` and `inlining` |
//! | Several fights at once | `family`, with its `members` and their `padding`, one that is `adjustable`, and `probes`. All are laid out by `alternatives` and `variations` |
//!
//! Most of those files add methods to [`Lowering`], since lowering one part of the language means lowering the parts
//! inside it. Each field of that is a piece of state whose type is declared in the file that looks after it.

mod adjustable;
mod alternatives;
mod arithmetic;
mod bags;
mod battle;
mod builder;
mod builtins;
mod calls;
mod capacities;
mod changes;
mod context;
mod data;
mod decisions;
mod defaults;
mod effort;
mod expressions;
mod family;
mod filters;
mod first_values;
mod holdings;
mod idle;
mod inlining;
mod layout;
mod lists;
mod lookups;
mod loops;
mod maps;
mod measures;
mod members;
mod messages;
mod notes;
mod option_names;
mod options;
mod order;
mod padding;
mod passes;
mod places;
mod probes;
mod queries;
mod reals;
mod records;
mod requirements;
mod rolls;
mod rows;
mod scenes;
mod setup;
mod sheet;
mod situations;
mod statements;
mod stores;
mod summons;
mod tabulation;
mod tallies;
mod together;
mod traits;
mod trials;
mod turns;
mod unit_facts;
mod unit_rows;
mod values;
mod variables;
mod variations;
mod views;

use warodds_lang::rules::Rules;
use warodds_lang::types::Type;

use crate::program::draft::Sizes;
pub use adjustable::Adjustable;
use battle::Battle;
use builder::Builder;
use calls::{Call, Calls};
use capacities::Capacities;
use context::Context;
use data::Data;
use effort::Effort;
pub use family::lower_family;
#[cfg(test)]
pub(crate) use family::lower_family_in_sizes;
use holdings::Holdings;
use lookups::Lookups;
use order::Order;
#[cfg(test)]
pub(crate) use passes::lower_in_sizes;
pub(crate) use passes::lower_probe;
pub use passes::{lower, lower_in_place_of_battle, lower_with_notes, lower_with_scenes};
pub(crate) use probes::{Marks, Probe};
use records::MadeStats;
pub use setup::{Catalog, PASS, Setup, Side, Unit};
use variables::State;
pub use variations::{Change, Holder};
use views::Views;

/// One pass.
struct Lowering<'a> {
    // What is given, and stays as it is.
    setup: &'a Setup<'a>,
    rules: &'a Rules,
    sizes: Sizes,

    // Where the fight's values lie.
    data: Data,
    made: MadeStats,
    lookups: Lookups,
    state: State,
    battle: Battle,
    /// There is none if nobody can be summoned, and groups then keep the scenario's order.
    order: Option<Order>,
    /// There are none unless a side plays best among secrets.
    views: Option<Views>,

    // Where in the rules the pass is.
    context: Context,
    call: Call,
    holdings: Holdings,
    /// Whether the code has looked at anything that could tell units with the same stats apart.
    has_looked_around: bool,

    // What it has made so far.
    builder: Builder,
    calls: Calls,
    /// Only a probe has any.
    marks: Option<Marks>,

    // What goes on to the next pass.
    capacities: Capacities,
    effort: Effort,
}

impl<'a> Lowering<'a> {
    fn new(setup: &'a Setup<'a>, mut builder: Builder, data: Data) -> Self {
        let context = Context {
            battle_exit: builder.label(),
            in_rounds: false,
            in_turn: false,
            is_folding: false,
            repeats: 1,
            share: 1.0,
            loops: 0,
            most_unrolled: loops::MOST_UNROLLED,
        };
        Self {
            setup,
            rules: setup.rules,
            sizes: Sizes::default(),
            lookups: Lookups::new(setup, &mut builder),
            data,
            has_looked_around: false,
            made: vec![Vec::new(); setup.rules.records.len()],
            state: State::default(),
            battle: Battle::new(setup, &mut builder),
            order: None,
            views: None,
            context,
            call: Call::new(builder.label(), Type::Nothing, Vec::new()),
            holdings: Holdings::default(),
            builder,
            calls: Calls::default(),
            marks: None,
            capacities: Capacities::default(),
            effort: Effort::default(),
        }
    }
}
