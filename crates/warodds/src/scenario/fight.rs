//! Lowers a scenario to a fight that the engines can run.

use std::ops::{Deref, Range};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use warodds_engine::{Draft, Setup};
use warodds_lang::Cast;
use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{self, Errors, Span, collect_all};
use warodds_lang::rules::guidance::Verdict;
use warodds_lang::rules::map::{Flaw, cell_name};
use warodds_lang::rules::{Block, FieldKind, Formula};
use warodds_lang::types::{RecordId, Type};

use super::moves::Resolved;
use super::players::{Aim, Players, Seats};
use super::tables::{self, Outline};
use super::{Entry, MOST_UNITS, Scenario, Side, name_of};
use super::{labels, maps, writing};
use crate::common::error::Result;
use crate::common::text::folded;

/// Room for any real fight. Scripted moves and crowds add to it.
const DEFAULT_STEPS: u64 = 10_000_000;

const TOO_MANY: &str = "a fight may have at most 10,000 units, with those that can be summoned";

pub(crate) struct Fight<'a> {
    pub matchup: Matchup<'a>,
    pub draft: Draft,
    /// The sides that play best. With an aim, the first has that.
    pub best: Vec<usize>,
    pub aim: Option<Aim>,
}

/// A fight without its code: all that a report of it needs.
pub(crate) struct Matchup<'a> {
    pub scenario: &'a Scenario,
    pub units: Vec<UnitLabel>,
    pub tables: Vec<Outline<'a>>,
    /// Whether it measures the signs of the rules' verdict.
    pub is_judged: bool,
    /// For each measure, whether it is a yes or a no. After the scenario's come those signs, and then the tables' cells.
    pub yes_no: Vec<bool>,
    /// For each measure, the text of its condition.
    pub conditions: Vec<Option<String>>,
    pub max_steps: u64,
}

/// The `yes_no` and the `conditions` of a matchup.
pub(crate) struct Measured(Vec<bool>, Vec<Option<String>>);

pub(crate) struct UnitLabel {
    pub id: Arc<str>,
    pub name: String,
    pub side: usize,
    /// Its place among the catalog's summons, if it waits to be summoned.
    pub template: Option<usize>,
}

/// All that depends on what the units are called.
pub(super) struct Names {
    units: Vec<UnitLabel>,
    measures: Vec<Formula>,
    moves: Resolved,
}

/// For each template that a side can summon, where its units stand among those of the side.
type Reserves = Vec<Option<Range<usize>>>;

/// One unit of a side.
struct Member<'a> {
    entry: &'a Entry,
    /// Its place in that, from 0.
    number: usize,
    stats: &'a Datum,
    template: Option<usize>,
}

impl<'a> Deref for Fight<'a> {
    type Target = Matchup<'a>;

    fn deref(&self) -> &Matchup<'a> {
        &self.matchup
    }
}

impl Matchup<'_> {
    /// The units that start, each with its place among all.
    pub fn starters(&self) -> impl Iterator<Item = (usize, &UnitLabel)> {
        self.units.iter().enumerate().filter(|(_, label)| label.template.is_none())
    }
}

impl Fight<'_> {
    /// The same draft with notes, for a trace or a profile.
    pub fn with_notes(&self) -> Result<Draft> {
        let (scenario, has_tables) =
            (self.scenario, !self.tables.is_empty() || self.is_judged && !self.scenario.is_judged);
        let seats = Seats { best: self.best.clone(), aim: self.aim.clone() };
        scenario
            .check(scenario.lower(warodds_engine::lower_with_notes, None, has_tables, seats))
            .map(|fight| fight.draft)
    }

    /// Whether some side plays best among secrets.
    pub fn has_secrets(&self) -> bool {
        !self.best.is_empty() && self.scenario.rules.has_secrets()
    }

    /// What turns a side's payoff into the value of the measure that is played for: 1 or -1. It is 1 with no such measure.
    pub fn sign_for(&self, side: usize) -> f64 {
        if self.aim.as_ref().is_some_and(|aim| aim.is_lowest == (side == self.best[0])) { -1.0 } else { 1.0 }
    }
}

/// The formula of any aim is the last of the `measures`.
fn seated<'s>(setup: Setup<'s>, Seats { best, aim }: &'s Seats, measures: &'s [Formula]) -> Setup<'s> {
    let of_engine =
        |aim: &Aim| warodds_engine::Aim { side: best[0], measure: measures.len() - 1, is_lowest: aim.is_lowest };
    Setup { measures, best, aim: aim.as_ref().map(of_engine), ..setup }
}

/// One draft for so many `runs` of fights of one shape. `None` if they can have none, as when one of them has an error.
pub(crate) fn lower_family(members: &[&Scenario], runs: u64) -> Option<(Draft, Measured)> {
    let mut names = Vec::from_iter(members.iter().map_while(|member| member.names().ok()));
    let catalogs =
        members.iter().zip(&names).map(|(member, names)| member.engine_catalog(&names.measures, &names.moves));
    let (catalogs, mut setups) = (catalogs.collect::<diagnostic::Result<Vec<_>>>().ok()?, Vec::new());
    for ((member, Names { units, measures, moves }), catalog) in members.iter().zip(&mut names).zip(&catalogs) {
        let setup = member.setup(units, catalog, moves).ok()?;
        member.bind_items_measured(&setup, measures).ok()?;
        setups.push(Setup { measures, ..setup });
    }
    let draft = warodds_engine::lower_family(&setups, runs).filter(|_| setups.len() == members.len())?;
    Some((draft, members[0].measured(setups[0].measures)))
}

impl Scenario {
    /// Whether its stats meet what the rules require of them. That takes far less than to lower its fight.
    pub(crate) fn meets_requirements(&self) -> bool {
        let lower = |setup: &Setup| warodds_engine::lower_in_place_of_battle(setup, &Vec::new()).is_ok();
        self.with_setup(Players::default(), lower).unwrap_or(false)
    }

    pub(crate) fn matchup(&self, measured: &Measured, max_steps: Option<u64>) -> Result<Matchup<'_>> {
        Ok(self.matchup_of(self.check(self.cast())?.1, measured, max_steps))
    }

    fn matchup_of(&self, units: Vec<UnitLabel>, measured: &Measured, max_steps: Option<u64>) -> Matchup<'_> {
        let usual_steps = DEFAULT_STEPS + 2 * self.moves.rounds as u64 + (units.len() as u64).pow(2) / 4;
        let (yes_no, conditions, max_steps) =
            (measured.0.clone(), measured.1.clone(), max_steps.unwrap_or(usual_steps));
        Matchup { scenario: self, units, tables: Vec::new(), is_judged: self.is_judged, yes_no, conditions, max_steps }
    }

    fn measured(&self, measures: &[Formula]) -> Measured {
        let text = |(_, span): &(_, Span)| {
            self.sources.text(span.file)[span.bytes()].lines().map(str::trim).collect::<Vec<_>>().join(" ")
        };
        let yes_no = measures.iter().map(|measure| measure.value.ty == Type::Bool);
        Measured(yes_no.collect(), measures.iter().map(|measure| measure.given.as_ref().map(text)).collect())
    }

    /// Whether a measure is of a record. It knows that by its row, and a probe or a family has other rows.
    pub(crate) fn measures_records(&self) -> bool {
        let is_of_record = |&each: &usize| self.rules.measures_of_each[each].item.can_be_named();
        self.items_measured.iter().flat_map(|items| items.values()).any(is_of_record)
    }

    pub(crate) fn fight(&self, max_steps: Option<u64>) -> Result<Fight<'_>> {
        self.fight_with(max_steps, false, Players::default())
    }

    pub(crate) fn fight_with(&self, max_steps: Option<u64>, has_tables: bool, best: Players) -> Result<Fight<'_>> {
        self.check(self.lower(warodds_engine::lower, max_steps, has_tables, self.seats(best)?))
    }

    /// For a ledger of who does what.
    pub(crate) fn fight_with_scenes(&self, max_steps: Option<u64>, best: Players) -> Result<Fight<'_>> {
        self.check(self.lower(warodds_engine::lower_with_scenes, max_steps, false, self.seats(best)?))
    }

    /// What `work` makes of the fight before it is lowered.
    pub(super) fn with_setup<T>(&self, players: Players, work: impl FnOnce(&Setup) -> T) -> Result<T> {
        let (seats, Names { units, mut measures, moves }) = (self.seats(players)?, self.check(self.names())?);
        measures.extend(self.check(self.formula_of_aim(&seats, &measures))?);
        let catalog = self.check(self.engine_catalog(&measures, &moves))?;
        let setup = self.check(self.setup(&units, &catalog, &moves))?;
        self.check(self.bind_items_measured(&setup, &mut measures))?;
        Ok(work(&seated(setup, &seats, &measures)))
    }

    /// It is to come after all the `earlier` ones.
    fn formula_of_aim(&self, seats: &Seats, earlier: &[Formula]) -> diagnostic::Result<Option<Formula>> {
        let Some((name, span)) = seats.aim.as_ref().and_then(|aim| self.aims().find(|(name, _)| *name == aim.measure))
        else {
            return Ok(None);
        };
        let constants = earlier.iter().map(|formula| formula.constants.len()).sum();
        self.formula((name, span), &self.cast()?.0, constants).map(Some)
    }

    /// Adds a measure for each item that the rules measure. If the fight cannot be lowered, that is reported when it is fought.
    pub(super) fn find_items_measured(&mut self) {
        let Some(earlier) = self.items_measured.as_mut().filter(|_| !self.rules.measures_of_each.is_empty()) else {
            return;
        };
        let earlier = std::mem::take(earlier);
        self.measures.retain(|(name, _)| !earlier.contains_key(name));
        let Ok(Ok(found)) = self.with_setup(Players::default(), tables::items_measured) else { return };
        for (each, cell) in found {
            if self.measures.iter().all(|(name, _)| *name != cell.label) {
                self.items_measured.get_or_insert_default().insert(cell.label.clone(), each);
                self.measures.push((cell.label, None));
            }
        }
    }

    /// Gives each of those its item. One whose item a study has taken away is left with no value.
    fn bind_items_measured(&self, setup: &Setup, measures: &mut [Formula]) -> diagnostic::Result<()> {
        let Some(items) = self.items_measured.as_ref().filter(|_| !self.rules.measures_of_each.is_empty()) else {
            return Ok(());
        };
        for (each, cell) in
            tables::items_measured(setup)?.iter().rev().filter(|(each, cell)| items.get(&cell.label) == Some(each))
        {
            if let Some(place) = self.measures.iter().position(|(name, own)| *name == cell.label && own.is_none()) {
                measures[place] = self.rules.measures_of_each[*each].formula(Some(cell));
            }
        }
        Ok(())
    }

    fn engine_catalog(&self, measures: &[Formula], moves: &Resolved) -> diagnostic::Result<warodds_engine::Catalog> {
        // A measure may ask about a record that nobody has. No unit is kept for a template that only a measure names.
        let mut named = self.catalog.clone();
        collect_all(measures.iter().map(|measure| named.add_for_measure(measure)))?;
        for ((id, _), record) in &mut named.records {
            *record = labels::applied(&self.rules, *id, record);
        }
        Ok(warodds_engine::Catalog {
            records: named.records,
            templates: self.catalog.summons.iter().map(|summon| summon.key.clone()).collect(),
            answers: moves.names.clone(),
            numbers: moves.numbers.clone(),
        })
    }

    /// It has no measures, and nobody plays best.
    fn setup<'s>(
        &'s self,
        units: &[UnitLabel],
        catalog: &'s warodds_engine::Catalog,
        moves: &'s Resolved,
    ) -> diagnostic::Result<Setup<'s>> {
        let (mut ids, mut sides) = (units.iter().map(|unit| unit.id.clone()), Vec::new());
        for side in &self.sides {
            let (members, reserves) = self.members(side)?;
            let units = members.into_iter().zip(&mut ids);
            let units = units.map(|(Member { entry, stats, template, .. }, id)| {
                let namesake = || self.summons().position(|entry| folded(entry.name()) == folded(name_of(stats)));
                let own = labels::applied(&self.rules, RecordId::UNIT, stats);
                warodds_engine::Unit {
                    id,
                    stats: if template.is_some() { maps::without_place(&self.rules, own) } else { own },
                    template: template.or_else(namesake),
                    span: entry.span,
                }
            });
            let stats = labels::applied(&self.rules, RecordId::SIDE, &self.stats_of(side)?);
            sides.push(warodds_engine::Side {
                name: side.name.as_str().into(),
                stats,
                units: units.collect(),
                reserves,
            });
        }
        let (rules, params) = (&self.rules, labels::applied(&self.rules, RecordId::PARAMS, &self.params));
        let (moves, reports_tallies) = (&moves.answers, self.has_details);
        let setup =
            Setup { rules, params, sides, catalog, measures: &[], reports_tallies, moves, best: &[], aim: None };
        setup.drawing().map_err(|flaw| self.fault_in_drawing(flaw))?;
        Ok(setup)
    }

    /// Whether it has drawn a map, or named one.
    pub(crate) fn has_map(&self) -> bool {
        let drawing = self.rules.map.map(|map| &self.params.parts()[map.drawing]);
        matches!(drawing, Some(Datum::Text(text)) if !text.trim().is_empty())
    }

    /// The names of the cells that are not solid.
    pub(crate) fn open_cells(&self) -> Vec<String> {
        let Some(board) = self.fight(None).ok().and_then(|fight| fight.draft.board()) else { return Vec::new() };
        let open = board.first_tiles.iter().enumerate().filter(|&(_, &tile)| !board.tiles[tile as usize].is_solid);
        open.map(|(cell, _)| cell_name(cell % board.columns + 1, cell / board.columns + 1)).collect()
    }

    fn fault_in_drawing(&self, flaw: Flaw) -> diagnostic::Diagnostic {
        let field = self.rules.map.expect("only a map has a drawing").drawing;
        let written = self.where_param_is_given(field).unwrap_or(self.origin);
        let drawing = writing::to_plain(&self.rules, &Type::Text, &self.params.parts()[field]);
        maps::placed(flaw, &drawing, (self.sources.text(written.file), written))
    }

    fn lower(
        &self,
        lower: fn(&Setup) -> diagnostic::Result<Draft>,
        max_steps: Option<u64>,
        has_tables: bool,
        seats: Seats,
    ) -> diagnostic::Result<Fight<'_>> {
        let (matchup, draft) = self.with_matchup(lower, max_steps, has_tables, &seats)?;
        Ok(Fight { matchup, draft, best: seats.best, aim: seats.aim })
    }

    /// What `lower` makes of the whole fight, with its measures and perhaps its tables.
    pub(crate) fn with_matchup<T>(
        &self,
        lower: impl FnOnce(&Setup) -> diagnostic::Result<T>,
        max_steps: Option<u64>,
        has_tables: bool,
        seats: &Seats,
    ) -> diagnostic::Result<(Matchup<'_>, T)> {
        let Names { units, mut measures, moves } = self.names()?;
        let (rules, aim) = (&self.rules, self.formula_of_aim(seats, &measures)?);
        let catalog = self.engine_catalog(&[&measures, aim.as_slice()].concat(), &moves)?;
        let setup = self.setup(&units, &catalog, &moves)?;
        self.bind_items_measured(&setup, &mut measures)?;
        let (applies, mut tables) = if has_tables { tables::outlines(rules, &setup)? } else { (false, Vec::new()) };
        if applies && !self.is_judged {
            measures.extend(self.signs());
        }
        tables.iter_mut().for_each(|table| table.add_to(&mut measures));
        measures.extend(aim);
        let setup = seated(setup, seats, &measures);
        let lowered = lower(&setup)?;
        if rules.has_together {
            warodds_engine::play::check_independence(&setup)?;
        }
        let plain = self.matchup_of(units, &self.measured(&measures), max_steps);
        Ok((Matchup { tables, is_judged: applies || self.is_judged, ..plain }, lowered))
    }

    /// Every unit in order, as its entry and its place in that.
    pub(super) fn all_members(&self) -> diagnostic::Result<Vec<(&Entry, usize)>> {
        let sides = collect_all(self.sides.iter().map(|side| self.members(side)))?;
        Ok(sides.into_iter().flat_map(|(members, _)| members).map(|member| (member.entry, member.number)).collect())
    }

    /// How many times over a side keeps the units of a template.
    fn summoners(&self, side: &Side, template: usize) -> usize {
        let calls = |entry: &&Entry| self.catalog.reached_by(RecordId::UNIT, &entry.stats)[template];
        let callers = side.entries.iter().filter(|_| self.rules.summons_are_for_each).filter(calls);
        callers.map(|entry| entry.count).sum::<usize>().max(1)
    }

    /// Those that start and then those that wait.
    fn members<'a>(&'a self, side: &'a Side) -> diagnostic::Result<(Vec<Member<'a>>, Reserves)> {
        let mut members = Vec::new();
        let mut add = |entry: &'a Entry, count: usize, template| {
            let start = members.len();
            if start + count > MOST_UNITS {
                return Err(entry.span.error(TOO_MANY));
            }
            members.extend((0..count).map(|number| Member { entry, number, stats: entry.member(number), template }));
            Ok(start..members.len())
        };
        for entry in &side.entries {
            add(entry, entry.count, None)?;
        }
        let summons =
            self.summons().zip(self.catalog.within_reach(&side.entries, side.stats.as_ref(), &self.params)).enumerate();
        let reserves = summons.map(|(template, (entry, is_reached))| {
            is_reached.then(|| add(entry, entry.count * self.summoners(side, template), Some(template))).transpose()
        });
        let reserves = reserves.collect::<diagnostic::Result<_>>()?;
        Ok((members, reserves))
    }

    pub(super) fn names(&self) -> diagnostic::Result<Names> {
        let ((cast, units), mut errors) = (self.cast()?, Errors::default());
        let ids: Vec<_> = units.iter().map(|unit| unit.id.clone()).collect();
        let mut measures = errors.note(self.formulas(&cast)).unwrap_or_default();
        measures.extend(self.signs().filter(|_| self.is_judged));
        let moves = errors.note(self.moves.resolve(&self.rules, &cast, &ids)).unwrap_or_default();
        errors.finish().map(|()| Names { units, measures, moves })
    }

    fn signs(&self) -> impl Iterator<Item = Formula> {
        self.rules.verdict.iter().flat_map(|verdict| &verdict.signs).map(|sign| sign.formula.clone())
    }

    /// The same, where every point of a study gets a verdict if this fight does.
    pub(crate) fn judged(&self) -> Self {
        let applies =
            |verdict: &Verdict| self.rows_listed(&verdict.outline, verdict.span).is_ok_and(|rows| !rows.is_empty());
        Self { is_judged: self.rules.verdict.as_ref().is_some_and(applies), ..self.clone() }
    }

    fn rows_listed(&self, outline: &Block, span: Span) -> Result<Vec<i64>> {
        self.check(self.with_setup(Players::default(), |setup| tables::rows_of(outline, setup, span))?)
    }

    /// The names of the units that an outline lists.
    pub(crate) fn names_listed(&self, outline: &Block, span: Span) -> Result<IndexSet<String>> {
        let (rows, units) = (self.rows_listed(outline, span)?, self.check(self.cast())?.1);
        Ok(rows.into_iter().map(|unit| units[unit as usize].name.clone()).collect())
    }

    fn formulas(&self, cast: &Cast) -> diagnostic::Result<Vec<Formula>> {
        let mut constants = 0;
        collect_all(self.measures.iter().map(|(name, span)| {
            if let Some(&each) =
                self.items_measured.as_ref().and_then(|items| items.get(name)).filter(|_| span.is_none())
            {
                return Ok(self.rules.measures_of_each[each].formula(None));
            }
            let formula = self.formula((name, *span), cast, constants)?;
            constants += formula.constants.len();
            Ok(formula)
        }))
    }

    /// With no `span`, it is one of the rules'. The formulas before it have so many `constants`.
    fn formula(
        &self,
        (name, span): (&str, Option<Span>),
        cast: &Cast,
        constants: usize,
    ) -> diagnostic::Result<Formula> {
        let Some(span) = span else {
            return Ok(self.rules.measures.iter().find(|(own, _)| own == name).expect("it is the rules'").1.clone());
        };
        warodds_lang::check_formula(&self.rules, cast, self.sources.text(span.file), span, constants)
    }

    /// What each name stands for, and every unit in order. Units that share a name are numbered.
    fn cast(&self) -> diagnostic::Result<(Cast, Vec<UnitLabel>)> {
        let (mut cast, mut members) = (Cast::default(), Vec::<(Member, usize, usize)>::new());
        // For each name, the sides that can summon it, each with how many it keeps.
        let mut summoners = FxHashMap::<&str, FxHashMap<usize, usize>>::default();
        for (number, side) in self.sides.iter().enumerate() {
            cast.entry(side.name.clone()).or_default().side = Some(number);
            // A study passes over a count of 0, so only a side that lists nothing may wait for its summons.
            let own = self.members(side)?.0;
            if own.is_empty() || !side.entries.is_empty() && side.entries.iter().all(|entry| entry.count == 0) {
                let error = side.span.error(format!("the side `{}` is empty", side.name));
                return Err(
                    error.help("a side needs at least one unit, unless it lists none and the rules summon some")
                );
            }
            for entry in &side.entries {
                cast.entry(entry.name().into()).or_default();
            }
            for member in own {
                if members.len() == MOST_UNITS {
                    return Err(member.entry.span.error(TOO_MANY));
                }
                let namesakes = if member.template.is_some() {
                    let kept = summoners.entry(name_of(member.stats)).or_default().entry(number).or_default();
                    *kept += 1;
                    *kept
                } else {
                    let namesakes = &mut cast.entry(name_of(member.stats).into()).or_default().units;
                    namesakes.push(members.len());
                    namesakes.len()
                };
                members.push((member, namesakes, number));
            }
        }
        let mut taken = FxHashSet::default();
        let units = members.into_iter().map(|(Member { entry, stats, template, .. }, number, side)| {
            let name = name_of(stats);
            let id: Arc<str> = match template {
                Some(_) if summoners[name].len() == 1 => format!("{name}+{number}").into(),
                Some(_) => format!("{name}+{number} of {}", self.sides[side].name).into(),
                None if cast[name].units.len() == 1 => name.into(),
                None => format!("{name}[{number}]").into(),
            };
            if !taken.insert(id.clone()) {
                return Err(entry
                    .span
                    .error(format!("two units would both be shown as `{id}`"))
                    .help("rename one of them"));
            }
            Ok(UnitLabel { id, name: name.into(), side, template })
        });
        let units = units.collect::<diagnostic::Result<_>>()?;
        Ok((cast, units))
    }

    pub(crate) fn tallies(&self) -> impl Iterator<Item = &str> {
        let fields = self.rules.record(RecordId::UNIT).fields.iter();
        fields.filter(|field| matches!(field.kind, FieldKind::Tally)).map(|field| field.key.as_str())
    }
}
