//! Specialises checked rules to one scenario, and folds away what the scenario fixes.
//!
//! `layout` and `data` turn the `setup` into tables. Then one [`Lowering`] goes through the rules and emits operations
//! with a `builder`. Its methods are in a file for each part of the language, such as `statements`, `queries` and
//! `calls`, and pass `values` between them. Lists and `bags` lie in the `rows` of `stores`. Large rules are
//! first lowered roughly, to find what is `idle`. `probes` are lowered with `alternatives` for some `variations`, to be read and not run. This file has the state, the frame of the fight and the limits.

mod alternatives;
mod arithmetic;
mod bags;
mod builder;
mod builtins;
mod calls;
mod capacities;
mod changes;
mod data;
mod decisions;
mod defaults;
mod expressions;
mod filters;
mod first_values;
mod idle;
mod layout;
mod lists;
mod loops;
mod measures;
mod messages;
mod notes;
mod options;
mod order;
mod places;
mod probes;
mod queries;
mod reals;
mod records;
mod requirements;
mod rolls;
mod rows;
mod setup;
mod situations;
mod statements;
mod stores;
mod summons;
mod tabulation;
mod tallies;
mod traits;
mod trials;
mod turns;
mod values;
mod variables;
mod variations;

use std::ops::Range;
use std::sync::Arc;

use warodds_lang::diagnostic::{Diagnostic, Result, Span};
use warodds_lang::rules::{self, Rules};
use warodds_lang::types::Type;

use crate::program::Frame;
use crate::program::bounds::Bounds;
use crate::program::code::{self, Block, Label, Scope, Statement};
use crate::program::draft::{ArrayKind, Draft, Sizes};
use crate::program::notes::Notes;
use crate::program::op::{ArrayId, Ask, Operator, Reg, TableId};
use crate::program::roster::Roster;
use builder::Builder;
use calls::Calls;
use capacities::Capacities;
use data::Data;
use idle::Idle;
use loops::Exits;
use order::Order;
pub(crate) use probes::{Marks, Probe};
pub use setup::{Catalog, PASS, Setup, Side, Unit};
use values::{Binding, Join};
use variables::State;
pub use variations::{Change, Holder};

const MOST_STATEMENTS: usize = 300_000;
/// Shared functions can stand for so much code that one pass through it would seem to hang.
const MOST_FILLED_IN: u64 = 100_000_000;
/// Calls that fold away emit nothing, so the work of lowering has a limit of its own.
const MOST_VISITS: usize = 10_000_000;
const DEEPEST: usize = 400;

pub fn lower(setup: &Setup) -> Result<Draft> {
    lower_in_sizes(setup, Sizes::default())
}

/// The same fight, for a [`Tracer`](crate::replay::Tracer) or a [`Profiler`](crate::replay::Profiler).
pub fn lower_with_notes(setup: &Setup) -> Result<Draft> {
    lower_code(setup, &setup.rules.battle, Sizes::default(), true)
}

/// Other code of the rules, which finds all as it is when the battle starts.
pub fn lower_in_place_of_battle(setup: &Setup, code: &rules::Block) -> Result<Draft> {
    lower_code(setup, code, Sizes { many_functions: usize::MAX, ..Sizes::default() }, false)
}

pub(crate) fn lower_in_sizes(setup: &Setup, sizes: Sizes) -> Result<Draft> {
    lower_code(setup, &setup.rules.battle, sizes, false)
}

/// The fight as it is and after each of `changes`, all in one.
pub(crate) fn lower_probe(setup: &Setup, changes: &[Change]) -> Result<Probe> {
    let (sizes, idle) = (Sizes::default().all_shared(), &Idle::default());
    let job = Job { setup, battle: &setup.rules.battle, sizes, idle, changes, has_notes: false };
    job.lower_with_room(&mut Capacities::default())?.into_probe()
}

fn lower_code(setup: &Setup, battle: &rules::Block, sizes: Sizes, has_notes: bool) -> Result<Draft> {
    let (mut capacities, mut idle) = (Capacities::default(), Idle::default());
    if setup.rules.functions.iter().filter(|function| !function.is_handler).count() >= sizes.many_functions {
        let rough = Job { setup, battle, sizes: sizes.all_shared(), idle: &idle, changes: &[], has_notes: false };
        // An error is left for the real lowering to find.
        if let Ok(lowering) = rough.lower_with_room(&mut capacities) {
            let lasting = lowering.lasting(capacities.traits.version);
            idle = lowering.into_draft().map(|draft| lasting.idle_in(draft)).unwrap_or_default();
        }
        capacities.forget_lists();
    }
    Job { setup, battle, sizes, idle: &idle, changes: &[], has_notes }.lower_with_room(&mut capacities)?.into_draft()
}

struct Job<'a, 'j> {
    setup: &'a Setup<'a>,
    battle: &'j rules::Block,
    sizes: Sizes,
    idle: &'j Idle,
    /// With any, it is for a probe.
    changes: &'j [Change],
    has_notes: bool,
}

impl<'a> Job<'a, '_> {
    /// Lowers again and again, until every list has room.
    fn lower_with_room(&self, capacities: &mut Capacities) -> Result<Lowering<'a>> {
        let mut visits = 0;
        loop {
            let mut builder = Builder::new(empty_frame(self.setup));
            let data = Data::new(self.setup, self.changes, capacities.dice(), &mut builder)?;
            builder.notes = self.has_notes.then(|| Notes { notations: data.notations.clone(), ..Notes::default() });
            let traits_in_play = capacities.traits.version;
            let mut lowering = Lowering {
                sizes: self.sizes,
                marks: (!self.changes.is_empty()).then(Marks::default),
                capacities: std::mem::take(capacities),
                // The limit on the work of lowering holds over all passes.
                visits,
                ..Lowering::new(self.setup, builder, data)
            };
            lowering.fight(self.battle, self.idle)?;
            (*capacities, visits) = (std::mem::take(&mut lowering.capacities), lowering.visits);
            capacities.traits.find_offers(self.setup, self.changes);
            if capacities.were_enough() && capacities.traits.version == traits_in_play {
                return Ok(lowering);
            }
        }
    }
}

fn empty_frame(setup: &Setup) -> Frame {
    let sides = setup.sides.iter().scan(0, |end, side| Some(std::mem::replace(end, *end + side.units.len())..*end));
    Frame {
        roster: Roster::new(sides.collect()),
        dice: Vec::new(),
        sites: Vec::new(),
        phrases: Vec::new(),
        option_names: Vec::new(),
        health: ArrayId(0),
        out: ArrayId(0),
        results: ArrayId(0),
        tallies: Vec::new(),
        tally_ends: Vec::new(),
        keyed_tallies: Vec::new(),
        measure_scales: Vec::new(),
        conditions: Vec::new(),
    }
}

fn too_much_data(rules: &Rules) -> Diagnostic {
    rules
        .battle_span
        .error("this fight holds more than 20 million values")
        .help("use fewer units, or fewer fields and shorter lists")
}

/// The function being inlined, or the battle.
struct Call {
    locals: Vec<Binding>,
    exit: Label,
    returns: Type,
    result: Join,
    /// The innermost loop of the rules, for `break` and `continue`.
    innermost: Option<Exits>,
}

struct Lowering<'a> {
    setup: &'a Setup<'a>,
    rules: &'a Rules,
    builder: Builder,
    data: Data,
    /// The tables of `roll_doubled`, once it has been met.
    doubled_dice: Option<[Option<TableId>; 2]>,
    state: State,
    /// There is none if nobody can be summoned, and groups then keep the scenario's order.
    order: Option<Order>,
    capacities: Capacities,
    sizes: Sizes,
    /// Only a probe has any.
    marks: Option<Marks>,
    is_folding: bool,
    calls: Calls,
    call: Call,
    side_of: TableId,
    /// The runs of units with the same stats.
    kinds: Vec<Range<usize>>,
    /// Tables that are made when first needed.
    move_tables: Vec<Option<TableId>>,
    unit_names: Option<Arc<[Arc<str>]>>,
    round: Reg,
    /// The round, but stopping just past the last scripted move, so that later states can recur.
    scripted_round: Reg,
    outcome: Reg,
    /// What the end of the fight leaves, in the function being emitted.
    battle_exit: Label,
    battle_len: usize,
    in_rounds: bool,
    in_turn: bool,
    /// The most times that the code being emitted can run between two counted steps.
    repeats: i64,
    most_unrolled: i64,
    visits: usize,
    depth: usize,
    /// The greatest depth so far in the function being emitted.
    deepest: usize,
}

impl<'a> Lowering<'a> {
    fn new(setup: &'a Setup<'a>, mut builder: Builder, data: Data) -> Self {
        let sides = builder.frame.roster.sides.iter().enumerate();
        let side_of = sides.flat_map(|(side, units)| units.clone().map(move |_| side as i64)).collect();
        let (battle_exit, draw) = (builder.label(), setup.sides.len() as i64);
        let scripted = setup.moves.iter().map(Vec::len).max().unwrap_or(0) as i64;
        Self {
            setup,
            rules: setup.rules,
            data,
            doubled_dice: None,
            state: State::default(),
            order: None,
            capacities: Capacities::default(),
            sizes: Sizes::default(),
            marks: None,
            is_folding: false,
            calls: Calls::default(),
            call: Call::new(builder.label(), Type::Nothing, Vec::new()),
            side_of: builder.table(side_of),
            kinds: turns::kinds(setup),
            move_tables: vec![None; setup.rules.decisions.len()],
            unit_names: None,
            round: builder.variable_from(Bounds::new(0, i64::MAX / 2), 0),
            scripted_round: builder.variable_from(Bounds::new(0, scripted + 1), 0),
            outcome: builder.register(Bounds::new(0, draw)),
            builder,
            battle_exit,
            battle_len: 0,
            in_rounds: false,
            in_turn: false,
            repeats: 1,
            most_unrolled: loops::MOST_UNROLLED,
            visits: 0,
            depth: 0,
            deepest: 0,
        }
    }

    fn fight(&mut self, battle: &rules::Block, idle: &Idle) -> Result<()> {
        let traits_in_play = self.capacities.traits.version;
        self.create_order();
        self.name_options();
        self.work_out_defaults()?;
        self.create_traits()?;
        self.create_state()?;
        if !self.is_probing() {
            self.check_requirements()?;
        }
        self.fix_idle(idle, traits_in_play);
        self.calls.may_share = true;
        self.call.locals.clear();
        self.scope(self.battle_exit, Scope::Plain, |this| {
            this.scope(this.call.exit, Scope::Plain, |this| this.block(battle))?;
            let outcome = this.sole_side_standing();
            this.builder.assign(this.outcome, outcome);
            Ok(())
        })?;
        self.battle_len = self.builder.block.len();
        let mut results = vec![self.outcome];
        results.extend(self.measures()?);
        self.builder.frame.results = self.builder.array(ArrayKind::Rows, vec![0; results.len()], Bounds::ANY);
        for (place, result) in results.into_iter().enumerate() {
            let place = self.builder.constant(place as i64);
            self.builder.store(self.builder.frame.results, place, result);
        }
        if self.is_probing() { self.show_tables() } else { Ok(()) }
    }

    fn into_draft(self) -> Result<Draft> {
        if self.builder.cells > layout::MOST_CELLS {
            return Err(too_much_data(self.rules));
        }
        let Builder { block, labels, registers, arrays, tables, frame, notes, .. } = self.builder;
        let functions: Vec<Block> = [block].into_iter().chain(self.calls.functions).collect();
        if code::size_filled_in(&functions) > MOST_FILLED_IN {
            let error = self.rules.battle_span.error("with their calls filled in, these rules are too large");
            return Err(
                error.help("the limit is 100 million operations: call a function in a loop, not many times over")
            );
        }
        let (rolls, frame) = (self.data.rolls, Arc::new(frame));
        Ok(Draft {
            functions,
            battle_len: self.battle_len,
            labels,
            registers,
            arrays,
            tables,
            rolls,
            frame,
            sizes: self.sizes,
            notes: notes.map(Arc::new),
        })
    }

    /// The side of the first active unit, and whether no other side has one.
    fn leading_side(&mut self) -> (Reg, Reg) {
        let everybody = self.builder.constant(self.builder.frame.roster.everybody());
        let first = self.builder.member(Ask::First, everybody, None);
        let side = self.builder.lookup(self.side_of, first);
        let foes = self.builder.binary_with(Operator::Add, side, self.setup.sides.len() as i64);
        let opposed = self.builder.query(Ask::Any, foes, None);
        (side, self.builder.not(opposed))
    }

    /// Whether at most one side has active units.
    fn over(&mut self) -> Reg {
        if self.setup.sides.len() != 2 {
            return self.leading_side().1;
        }
        let [first, second] = self.two_sides_standing();
        let both = self.builder.binary(Operator::Min, first, second);
        self.builder.not(both)
    }

    fn two_sides_standing(&mut self) -> [Reg; 2] {
        [0, 1].map(|side| {
            let side = self.builder.constant(side);
            self.builder.query(Ask::Any, side, None)
        })
    }

    fn sole_side_standing(&mut self) -> Reg {
        let (side, alone) = self.leading_side();
        let standing = self.builder.query(Ask::Any, side, None);
        let (won, draw) =
            (self.builder.binary(Operator::Min, alone, standing), self.builder.constant(self.setup.sides.len() as i64));
        self.builder.select(won, side, draw)
    }

    /// Lowers onto the end of `block`, in place of the current one.
    fn capture<T>(&mut self, block: Block, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Block, T)> {
        let outer = std::mem::replace(&mut self.builder.block, block);
        let value = lower(self)?;
        Ok((std::mem::replace(&mut self.builder.block, outer), value))
    }

    /// What `lower` gives, if it folds to something that needs no code.
    fn fold<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<Option<T>>) -> Result<Option<T>> {
        let outer = (self.builder.emitted, std::mem::replace(&mut self.is_folding, true));
        let (block, value) = self.capture(Block::new(), lower)?;
        (self.builder.emitted, self.is_folding) = outer;
        Ok(value.filter(|_| block.is_empty()))
    }

    fn scope<T>(&mut self, label: Label, scope: Scope, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (body, value) = self.capture(Block::new(), lower)?;
        if !body.is_empty() {
            self.builder.push(Statement::Scope(label, scope, body));
        }
        Ok(value)
    }

    fn when(&mut self, condition: Reg, lower: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.builder.known(condition) != Some(0) {
            let (body, ()) = self.capture(Block::new(), lower)?;
            self.builder.branch(condition, body, Block::new());
        }
        Ok(())
    }

    /// Goes one level down, within the limits on depth and size.
    fn descend<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.visits += 1;
        self.reach_depth(self.depth + 1, span)?;
        if self.visits > MOST_VISITS || self.builder.emitted + self.calls.size > MOST_STATEMENTS {
            let error = span.error("these rules are too large: the limit is 300,000 operations");
            return Err(error.help("put what is written many times in a function or a loop"));
        }
        if self.builder.cells > layout::MOST_CELLS {
            return Err(too_much_data(self.rules));
        }
        self.depth += 1;
        let outer = std::mem::replace(&mut self.builder.span, span);
        let value = lower(self);
        self.builder.span = outer;
        self.depth -= 1;
        value
    }

    fn reach_depth(&mut self, depth: usize, span: Span) -> Result<()> {
        self.deepest = self.deepest.max(depth);
        if depth > DEEPEST {
            return Err(
                span.error(format!("with their calls filled in, these rules nest more than {DEEPEST} levels deep"))
            );
        }
        Ok(())
    }
}

impl Call {
    fn new(exit: Label, returns: Type, locals: Vec<Binding>) -> Self {
        Self { locals, exit, returns, result: Join::default(), innermost: None }
    }
}
