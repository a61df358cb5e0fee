//! Every one-step change to a scenario.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use warodds_engine::influence::{Influence, MOST_TRACED};
use warodds_lang::datum::Datum;
use warodds_lang::dice::Dice;
use warodds_lang::number::Fraction;
use warodds_lang::rules::Rules;
use warodds_lang::types::{RecordId, Type};

use crate::common::text::folded;
use crate::run::plan::Plan;
use crate::scenario::edit::Shift;
use crate::scenario::unused::changes::{Finding, Variant, findings};
use crate::scenario::{Entry, Scenario, path, values, writing};
use crate::study::base::knobs::Knob;

/// A path, with its old and new values as `--set` takes them.
pub(super) struct Candidate {
    pub path: String,
    pub from: String,
    pub to: String,
}

impl Candidate {
    pub fn settings(&self) -> Vec<String> {
        vec![format!("{}={}", self.path, self.to)]
    }
}

/// Takes out the changes that are proved to do nothing, and so need no fights. In a game with many stats, those are most.
pub(super) fn take_unused(scenario: &Scenario, candidates: &mut Vec<Candidate>, plan: &Plan) -> Vec<Candidate> {
    /// The more changes that one search has, the less it can prove of each.
    const AT_ONCE: usize = 200;
    let mut are_unused = Vec::new();
    let at_once = if candidates.len() > MOST_TRACED { candidates.len() } else { AT_ONCE };
    for some in candidates.chunks(at_once).take_while(|_| plan.report("points", 0, None)) {
        let variant = |candidate: &Candidate| Variant::of(scenario, &[scenario.with(&candidate.settings()).ok()?]);
        let found = findings(scenario, some.iter().map(variant).collect(), plan.best_in(scenario));
        are_unused.extend(found.into_iter().map(|finding| finding != Finding::Of(Influence::Possible)));
    }
    let mut are_unused = are_unused.into_iter();
    candidates.extract_if(.., |_| are_unused.next().unwrap_or(false)).collect()
}

/// In a record with more stats than this, most stand for features, such as a bite that swallows. To give one to a unit is
/// no small step, unless the fight has it already. To give one to a bite or a spell never is.
const FEW_STATS: usize = 30;

struct Walk<'a> {
    rules: &'a Rules,
    step: Option<Shift>,
    /// Whether a map is drawn. Without one, its tiles do nothing.
    has_map: bool,
    found: Vec<Candidate>,
    /// The stats of such records that anything has given, and the candidates that would switch one on.
    given: FxHashSet<(RecordId, usize)>,
    switches: Vec<((RecordId, usize), Range<usize>)>,
}

/// Some may be out of range. Equal units of one name change together.
pub(super) fn all(scenario: &Scenario, step: Option<Shift>) -> Vec<Candidate> {
    let has_map = scenario.rules.map.is_some_and(|map| scenario.params.parts()[map.drawing] != Datum::Text("".into()));
    let mut walk = Walk {
        rules: &scenario.rules,
        step,
        has_map,
        found: Vec::new(),
        given: FxHashSet::default(),
        switches: Vec::new(),
    };
    walk.visit("", &Type::Record(RecordId::PARAMS), &scenario.params);
    for side in &scenario.sides {
        walk.visit(&path::quoted(&side.name), &Type::SIDE, side.stats.as_ref().unwrap_or(&Datum::None));
    }
    let mut by_name: IndexMap<&str, Vec<&Entry>> = IndexMap::new();
    for entry in scenario.entries() {
        by_name.entry(entry.name()).or_default().push(entry);
    }
    for (name, entries) in by_name {
        let (name, members) = (
            path::quoted(name),
            entries.iter().flat_map(|entry| (0..entry.count).map(|member| entry.member(member))).collect::<Vec<_>>(),
        );
        if let [entry] = entries[..] {
            walk.visit(&format!("{name}.count"), &Type::Int, &Datum::Int(entry.count as i64));
        }
        match members[..] {
            [first, ref rest @ ..] if rest.iter().all(|&other| other == first) => walk.visit(&name, &Type::UNIT, first),
            _ => {
                for (number, stats) in (1..).zip(members) {
                    walk.visit(&format!("{name}[{number}]"), &Type::UNIT, stats);
                }
            }
        }
    }
    let is_taken = |name: &str| {
        let sides = scenario.sides.iter().map(|side| side.name.as_str());
        let params = values::stats(&scenario.rules, RecordId::PARAMS).map(|stat| stat.key);
        let records = scenario.catalog.records.keys().map(|(_, name)| &**name);
        let names =
            scenario.entries().chain(scenario.summons()).map(Entry::name).chain(sides).chain(params).chain(records);
        names.filter(|other| folded(other) == folded(name)).count() > 1
    };
    // A summon with the name of a unit that starts has changed with it.
    for entry in scenario.summons().filter(|entry| !is_taken(entry.name())) {
        walk.visit(&path::quoted(entry.name()), &Type::UNIT, &entry.stats);
    }
    for ((id, name), record) in scenario.catalog.shared_records() {
        let kind = if is_taken(name) { format!("{}.", scenario.rules.record(*id).name) } else { String::new() };
        walk.visit(&format!("{kind}{}", path::quoted(name)), &Type::Record(*id), record);
    }
    let strange = walk.switches.into_iter().filter(|(stat, _)| !walk.given.contains(stat));
    let strange = FxHashSet::from_iter(strange.flat_map(|(_, places)| places));
    walk.found.into_iter().enumerate().filter(|(place, _)| !strange.contains(place)).map(|(_, kept)| kept).collect()
}

/// Each knob is turned to its next values, or else by `step`.
pub(super) fn of_knobs(scenario: &Scenario, knobs: &[Knob], step: Option<Shift>) -> Vec<Candidate> {
    if step.is_some() {
        let is_of_knob = |change: &Candidate| knobs.iter().any(|knob| folded(&knob.path) == folded(&change.path));
        return all(scenario, step).into_iter().filter(is_of_knob).collect();
    }
    let turned = |knob: &Knob| {
        let from = &knob.values[knob.own];
        Vec::from_iter(knob.neighbours().map(|to| Candidate {
            path: knob.path.clone(),
            from: from.clone(),
            to: to.clone(),
        }))
    };
    knobs.iter().flat_map(turned).collect()
}

fn is_off(datum: &Datum) -> bool {
    match datum {
        Datum::Parts(parts) => parts.iter().all(is_off),
        Datum::Dice(dice) => *dice == Dice::flat(0),
        _ => *datum == Datum::Bool(false) || datum.as_float() == Some(0.0),
    }
}

impl Walk<'_> {
    fn visit(&mut self, path: &str, ty: &Type, datum: &Datum) {
        let (rules, parts) = (self.rules, datum.parts());
        match (ty.present(), datum) {
            // What parts give is among the stats, and is changed there.
            _ if rules.part_in(ty).is_some() => {}
            (Type::Record(id), _) if !self.has_map && rules.map.is_some_and(|map| map.tile == *id) => {}
            (Type::Record(id), Datum::Parts(_)) => {
                let id = &rules.record_of(*id, datum);
                let dot = if path.is_empty() { "" } else { "." };
                let has_features = *id != RecordId::PARAMS && values::stats(rules, *id).count() > FEW_STATS;
                // To make a floor solid, or a wall open, is no small step.
                let is_tile = rules.map.is_some_and(|map| map.tile == *id);
                for stat in values::stats(rules, *id).filter(|stat| !is_tile || stat.field.ty != Type::Bool) {
                    let (value, first) = (&parts[stat.index], self.found.len());
                    self.visit(&format!("{path}{dot}{}", stat.key), &stat.field.ty, value);
                    if has_features && stat.stat.default.as_ref() == Some(value) && is_off(value) {
                        self.switches.push(((*id, stat.index), first..self.found.len()));
                    } else if *id == RecordId::UNIT {
                        self.given.insert((*id, stat.index));
                    }
                }
            }
            (Type::List(item), _) => {
                for (number, part) in (1..).zip(parts) {
                    match rules.map.filter(|map| **item == Type::Record(map.tile)) {
                        Some(_) => self.visit(
                            &format!("{path}.{}", path::quoted(&writing::item_name(rules, item, part))),
                            item,
                            part,
                        ),
                        None => self.visit(&format!("{path}[{number}]"), item, part),
                    }
                }
            }
            (Type::Bag(item), _) => {
                for (part, copies) in datum.copies() {
                    let name = writing::item_name(rules, item, part);
                    if !name.is_empty() {
                        let path = format!("{path}.{}", path::quoted(&name));
                        self.visit(&path, &Type::Int, &Datum::Int(copies));
                        self.visit(&path, item, part);
                    }
                }
            }
            // A table of bools is a set, such as resistances, and adding to it is no small step.
            (Type::Table(key, entry), _) if **entry != Type::Bool => {
                for (key, part) in rules.variant_keys(*key).iter().zip(parts) {
                    self.visit(&format!("{path}.{key}"), entry, part);
                }
            }
            (_, Datum::Bool(flag)) => self.add(path, ty, datum, &Datum::Bool(!flag)),
            (_, Datum::Int(_) | Datum::Number(_) | Datum::Real(_) | Datum::Dice(_)) => {
                for sign in [1, -1] {
                    if let Some(new) = self.stepped(ty, datum, sign) {
                        self.add(path, ty, datum, &new);
                    }
                }
            }
            _ => {}
        }
    }

    /// A step is at least 1. For a number from 0 to 1, which is most likely a chance, that is one percentage point.
    /// A real has no natural step, so it changes by 1% of itself.
    fn stepped(&self, ty: &Type, old: &Datum, sign: i64) -> Option<Datum> {
        let is_share = matches!(old, Datum::Number(value) if (Fraction::from(0)..=1.into()).contains(value));
        let least = match old {
            Datum::Real(real) if real.get() != 0.0 => Shift::Share(Fraction::new(sign, 100)),
            _ => Shift::By(Fraction::new(sign, if is_share || *ty.present() == Type::Real { 100 } else { 1 })),
        };
        let asked = self.step.map(|step| match step {
            Shift::By(amount) => Shift::By(amount * sign),
            Shift::Share(share) => Shift::Share(share * sign),
        });
        asked.into_iter().chain([least]).find_map(|shift| shift.apply(ty, old).ok().filter(|new| new != old))
    }

    fn add(&mut self, path: &str, ty: &Type, old: &Datum, new: &Datum) {
        let [from, to] = [old, new].map(|datum| writing::to_plain(self.rules, ty, datum));
        self.found.push(Candidate { path: path.into(), from, to });
    }
}
