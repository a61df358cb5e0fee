//! Asks the engine what other stats could do to a scenario's fight.

use std::sync::Arc;

use warodds_engine::influence::{self, Change, Holder, Influence};
use warodds_lang::datum::Datum;
use warodds_lang::types::RecordId;

use crate::scenario::catalog::{Catalog, Mention};
use crate::scenario::players::Players;
use crate::scenario::{Entry, Scenario};

/// Each unit that a change alters is laid out again, so a crowd is checked only up to this many.
const MOST_UNITS_CHANGED: usize = 20_000;

/// Other stats for some of what a scenario has.
#[derive(Default)]
pub(crate) struct Variant<'a> {
    pub(super) entries: Vec<(&'a Entry, Entry)>,
    pub(super) params: Vec<Datum>,
    pub(super) records: Vec<(Mention, Datum)>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Finding {
    /// No stat differs.
    Same,
    /// Those that differ are of units that the fight does not have.
    Absent,
    Of(Influence),
}

impl Finding {
    /// Whether it rests on the rules alone, and not on who fights.
    pub fn holds_for_any_sides(&self) -> bool {
        matches!(self, Self::Same | Self::Of(Influence::Unread | Influence::Shown))
    }
}

impl<'a> Variant<'a> {
    /// All in which `others` differ from `base`, as one change. `None` if they differ in more than stats.
    pub fn of(base: &'a Scenario, others: &[Scenario]) -> Option<Self> {
        let all_entries = |scenario| Scenario::entries(scenario).chain(Scenario::summons(scenario));
        let counts = |scenario| all_entries(scenario).map(|entry| entry.count).collect::<Vec<_>>();
        let sides = |scenario: &Scenario| Vec::from_iter(scenario.sides.iter().map(|side| side.stats.clone()));
        let mut variant = Self::default();
        for other in others {
            if !Arc::ptr_eq(&base.rules, &other.rules) || counts(base) != counts(other) || sides(base) != sides(other) {
                return None;
            }
            let entries = Scenario::entries(base).chain(base.summons()).zip(all_entries(other));
            variant.entries.extend(
                entries
                    .filter(|(own, other)| own.variants() != other.variants())
                    .map(|(own, other)| (own, other.clone())),
            );
            variant.params.extend((base.params != other.params).then(|| other.params.clone()));
            let records = other.catalog.records.iter();
            let records = records
                .filter(|(mention, record)| base.catalog.records.get(*mention).is_some_and(|own| own != *record));
            variant.records.extend(records.map(|(mention, record)| (mention.clone(), record.clone())));
        }
        Some(variant)
    }

    /// Each pair of stats that differ: the type, the scenario's own, and the other.
    fn pairs<'v>(&'v self, scenario: &'v Scenario) -> Vec<(RecordId, &'v Datum, &'v Datum)> {
        let mut pairs = Vec::from_iter(self.params.iter().map(|params| (RecordId::PARAMS, &scenario.params, params)));
        pairs.extend(
            self.records.iter().map(|(mention, record)| (mention.0, &scenario.catalog.records[mention], record)),
        );
        for (own, other) in &self.entries {
            let members = own.exceptions.keys().chain(other.exceptions.keys()).chain([&usize::MAX]);
            pairs.extend(members.map(|&member| (RecordId::UNIT, own.member(member), other.member(member))));
        }
        pairs.retain(|(_, own, other)| own != other);
        pairs
    }

    /// Reads all that the other stats name. That fails if one could bring on a summon, since no unit is kept for it.
    fn add_names(&self, scenario: &Scenario, catalog: &mut Catalog) -> Option<()> {
        for (id, own, other) in self.pairs(scenario) {
            let mut more = catalog.clone();
            more.add_for(id, &[other], scenario.origin).ok()?;
            let summons = [own, other].map(|stats| more.reached_by(id, stats));
            if summons[1].iter().zip(&summons[0]).any(|(other, own)| other > own) {
                return None;
            }
            *catalog = more;
        }
        Some(())
    }

    fn change(&self, scenario: &Scenario, members: &[(&Entry, usize)]) -> Change {
        let mut change = Change::new();
        for (own, other) in &self.entries {
            let units = members.iter().enumerate().filter(|(_, (entry, _))| std::ptr::eq(*entry, *own));
            for (unit, &(_, member)) in units.filter(|(_, (_, member))| own.member(*member) != other.member(*member)) {
                match change.last_mut() {
                    Some((Holder::Units(run), stats)) if run.end == unit && stats == other.member(member) => {
                        run.end += 1
                    }
                    _ => change.push((Holder::Units(unit..unit + 1), other.member(member).clone())),
                }
            }
        }
        change.extend(
            self.params
                .iter()
                .filter(|&params| *params != scenario.params)
                .map(|params| (Holder::Params, params.clone())),
        );
        let records = self.records.iter().filter(|(mention, record)| scenario.catalog.records[mention] != *record);
        change.extend(records.map(|((id, name), record)| (Holder::Record(*id, name.clone()), record.clone())));
        change
    }
}

/// What each variant could do to the fight, where the sides called `best` play so. `None` stands for one that could do anything.
pub(crate) fn findings(scenario: &Scenario, variants: Vec<Option<Variant>>, best: Players) -> Vec<Finding> {
    let mut findings = vec![Finding::Of(Influence::Possible); variants.len()];
    if scenario.measures_records() {
        return findings;
    }
    let Ok(members) = scenario.all_members() else { return findings };
    let (mut catalog, mut room) = (scenario.catalog.clone(), MOST_UNITS_CHANGED);
    let (mut places, mut changes) = (Vec::new(), Vec::new());
    for (place, variant) in variants.iter().enumerate().filter_map(|(place, variant)| Some((place, variant.as_ref()?)))
    {
        let change = variant.change(scenario, &members);
        let units: usize =
            change.iter().map(|(holder, _)| if let Holder::Units(run) = holder { run.len() } else { 1 }).sum();
        if change.is_empty() {
            findings[place] = if variant.pairs(scenario).is_empty() { Finding::Same } else { Finding::Absent };
        } else if units <= room && variant.add_names(scenario, &mut catalog).is_some() {
            room -= units;
            places.push(place);
            changes.push(change);
        }
    }
    if changes.is_empty() {
        return findings;
    }
    let with_names = Scenario { catalog, ..scenario.clone() };
    let influences = with_names.with_setup(best, |setup| influence::of_changes(setup, &changes));
    for (place, influence) in places.into_iter().zip(influences.unwrap_or_default()) {
        findings[place] = Finding::Of(influence);
    }
    findings
}
