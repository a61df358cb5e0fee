//! What a monster does with its turn: its best routines near and far, its limited powers, and its legendary actions.

mod legendary;
mod substitutes;

use serde_json::Value;

use super::action::{self, Action};
use super::multiattack::{self, Kind, Multiattack, Step, Swap, mentioned};
use super::omissions::Omissions;
use super::revised::{self, casting, turns};
use super::table::{Table, add, add_once, make_feature, put, trait_called};
use super::{abilities, bearing, habits};
use crate::monsters::block::{Block, Feature, Section};
use crate::monsters::limit::Limit;
use crate::monsters::prose::{has_figures, lowered, number, sentences, without_brackets};
use crate::pattern::pattern;

/// The place of an action, once for each time that it is done in a turn.
type Routine = Vec<usize>;

/// A monster's actions. One that is not modelled keeps its place, since a Multiattack may name it.
struct Repertoire<'a> {
    features: Vec<&'a Feature>,
    names: Vec<String>,
    actions: Vec<Option<Action>>,
    block: &'a Block,
}

fn read(feature: &Feature, block: &Block, magical: bool) -> Option<Action> {
    if revised::is_worded_so(feature) {
        return revised::roll::read(feature, block);
    }
    let without_roll = || revised::roll::read(feature, block).or_else(|| revised::deeds::read(feature));
    block.is_revised.then(without_roll).flatten().or_else(|| action::read(feature, magical))
}

pub fn add_actions(block: &Block, magical: bool, unit: &mut Table, left_out: &mut Omissions) {
    let (multiattacks, features): (Vec<_>, Vec<_>) =
        block.section(Section::Actions).partition(|feature| feature.is_multiattack());
    let all = Repertoire::new(features, block, magical, left_out);
    let heads = block
        .section(Section::Traits)
        .find_map(|feature| number(&pattern!(r"has (\w+) heads").captures(&feature.text)?[1]))
        .or_else(|| trait_called(unit, "Heads")?.get("heads")?.as_u64()?.try_into().ok());
    let multiattack = read_multiattack(&multiattacks, &all.names, heads, left_out);

    let (near, far) = (all.best(&multiattack, false), all.best(&multiattack, true));
    let has_melee = near.iter().any(|&place| all.get(place).is_some_and(|action| action.has("hit")));
    let is_far = !has_melee && all.worth(&far) > all.worth(&near);
    let mut routine = if is_far { far.clone() } else { near };
    let whole_turn = all.worth(&routine);

    let mut bonus = ranked(block.section(Section::BonusActions), |feature| {
        let action = noted(read(feature, block, magical), feature, block, left_out)?;
        add_traits(&action, feature, unit, left_out);
        Some(action)
    });
    for (place, action) in all.modelled() {
        add_traits(action, all.features[place], unit, left_out);
    }
    // The first bonus action that is ready is taken, which is how a breath stands in for one attack.
    let stand_in = all.stand_in(&multiattack.swaps, &routine).filter(|_| bonus.is_empty());
    if let Some((power, replaced)) = stand_in {
        bonus = all.written(&[power, routine.remove(replaced)], is_far);
    }
    let is_used =
        |place: usize| routine.contains(&place) || bonus.iter().any(|keys| keys["name"] == all.features[place].name);
    let substitutes = all.substitutes(&multiattack, &routine, is_used);
    let powers = all.powers(whole_turn, |place| is_used(place) || substitutes.places.contains(&place));
    let falls_back = !is_far && far != routine && all.worth(&far) > 0.0
        || !is_far && far.iter().any(|&place| all.get(place).is_some_and(|action| action.has("hit")));

    // What is never the best choice is kept, with a count of 0.
    let mut attacks = all.written(&routine, is_far);
    for (place, action) in all.modelled() {
        let is_elsewhere = powers.contains(&place) || falls_back && far.contains(&place) && action.forms().len() == 1;
        let is_substitute = substitutes.places.contains(&place);
        if !is_used(place) && !is_elsewhere || is_substitute {
            let mut keys = action.keys();
            if all.is_control(place) || is_substitute || action.is_by_clauses && !action.has("hit") {
                make_feature(&mut keys);
                add(unit, "innate", keys);
            } else {
                put(&mut keys, "count", 0);
                attacks.push(Value::Object(keys));
            }
        }
    }
    all.add_substitutes(&substitutes, &multiattacks, unit);
    all.fit_charge(&multiattack, &routine, unit);
    put(unit, "actions", all.written(&powers, false));
    if routine.len() == 1 {
        substitutes::take_for_the_held(&mut attacks).into_iter().for_each(|keys| add(unit, "actions", keys));
    }
    put(unit, "attacks", attacks);
    put(unit, "ranged_attacks", falls_back.then(|| all.written(&far, true)));
    bonus.into_iter().for_each(|keys| add(unit, "bonus_actions", keys));
    let legendary = all.legendary_actions(magical, unit, left_out);
    let lair = block.section(Section::Lair).filter(|it| has_figures(&it.text) || !it.text.contains("initiative count"));
    put(unit, "lair_actions", ranked(lair, |feature| noted(read(feature, block, magical), feature, block, left_out)));
    put(unit, "legendary", block.legendary.filter(|&points| points != 3 && !legendary.is_empty()));
    put(unit, "legendary_actions", legendary);
}

fn read_multiattack(
    features: &[&Feature],
    names: &[String],
    heads: Option<u32>,
    left_out: &mut Omissions,
) -> Multiattack {
    let mut all = Multiattack::default();
    for feature in features {
        let multiattack = multiattack::read(&feature.text, names, heads);
        if multiattack.plans.iter().flatten().all(Step::is_unknown) || Limit::of(feature).is_limited() {
            left_out.quote("Multiattack (action)", &sentences(&feature.written));
            continue;
        }
        let mut unquoted = sentences(&feature.written);
        // What is said of a shapechanger's other forms is no loss.
        let has_forms = pattern!(r"(?:humanoid|hybrid) form").is_match(&feature.text);
        let is_loss = |(topic, piece): &&(String, String)| {
            let is_bonus = pattern!(r"if it used ([\w ]+) this turn")
                .captures(piece)
                .is_some_and(|found| turns::quickened_by(&found[1], piece).is_some());
            !(is_bonus || has_forms && topic.starts_with("a step") || habits::cover(piece, feature))
        };
        for (topic, piece) in multiattack.doubts.iter().filter(is_loss) {
            let quotes =
                unquoted.extract_if(.., |written| without_brackets(&lowered(written)).contains(piece.as_str()));
            left_out.quote(&format!("part of Multiattack ({topic})"), &Vec::from_iter(quotes));
        }
        left_out.rest(&Feature { written: unquoted.join(". "), ..(*feature).clone() }, &[], &[]);
        all.plans.extend(multiattack.plans);
        all.swaps.extend(multiattack.swaps);
    }
    all
}

/// A unit has one copy of a trait, so a second action's is lost unless it only adds stats.
fn add_traits(action: &Action, feature: &Feature, unit: &mut Table, left_out: &mut Omissions) {
    for keys in &action.of_unit {
        let name = keys["like"].as_str().unwrap_or_default();
        match trait_called(unit, name) {
            Some(own) if keys.iter().all(|(key, value)| own.get(key).is_none_or(|own| own == value)) => {
                own.extend(keys.clone())
            }
            Some(_) => left_out.note(format!("part of {} (a second {name})", feature.name)),
            None => add_once(unit, keys.clone()),
        }
    }
}

fn noted(action: Option<Action>, feature: &Feature, block: &Block, left_out: &mut Omissions) -> Option<Action> {
    match &action {
        None if feature.key().contains("spellcasting") || abilities::of_action(feature).is_some() => {}
        None if habits::reel(feature).is_some() || casting::read(feature, block).is_some() => {}
        None if block.is_revised && bearing::has_none(feature) => {}
        None if Limit::of(feature).is_barred => left_out.barred(feature, &Limit::of(feature)),
        None => left_out.feature(feature, "action"),
        Some(action) if action.is_by_clauses => left_out.clauses(feature, &action.unread),
        Some(action) => left_out.rest(feature, &action.unread, &action.forms()),
    }
    action
}

/// The best for its cost comes first.
fn ranked<'a>(
    features: impl Iterator<Item = &'a Feature>,
    mut read: impl FnMut(&Feature) -> Option<Action>,
) -> Vec<Value> {
    let mut ranked = Vec::new();
    for feature in features {
        let Some(action) = read(feature) else { continue };
        let (mut keys, cost) = (action.keys(), action.cost.filter(|&cost| cost > 1));
        put(&mut keys, "cost", cost);
        ranked.push((action.worth / f64::from(cost.unwrap_or(1)), Value::Object(keys)));
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().map(|(_, keys)| keys).collect()
}

impl<'a> Repertoire<'a> {
    fn new(features: Vec<&'a Feature>, block: &'a Block, magical: bool, left_out: &mut Omissions) -> Self {
        let names = Vec::from_iter(features.iter().map(|feature| feature.key()));
        let plain =
            Vec::from_iter(features.iter().map(|it| read(it, block, magical).or_else(|| action::power(it, block))));
        let mut actions = Vec::new();
        for (feature, action) in features.iter().zip(&plain) {
            let swallowing = || {
                let bite = pattern!(r"makes one ([\w ]+) attack against").captures(&feature.text)?;
                plain[*mentioned(&bite[1], &names).first()?].as_ref()?.swallowing(feature)?.under(Limit::of(feature))
            };
            actions.push(noted(swallowing().or(action.clone()), feature, block, left_out));
        }
        Self { features, names, actions, block }
    }

    fn get(&self, place: usize) -> Option<&Action> {
        self.actions[place].as_ref()
    }

    fn modelled(&self) -> impl Iterator<Item = (usize, &Action)> {
        self.actions.iter().enumerate().filter_map(|(place, action)| Some((place, action.as_ref()?)))
    }

    /// In an ordinary turn, when no target is held or charmed and a limited power is mostly spent.
    fn usual_worth(&self, place: usize) -> f64 {
        match self.get(place) {
            Some(action) if action.has("needs") && action.is_by_clauses => action.worth / 3.0 + 0.001,
            Some(action) if action.has("needs") => 0.001,
            Some(action) if action.is_limited => action.worth / 3.0 + 0.01,
            Some(action) => action.worth + if action.has("hit") { 0.02 } else { 0.01 },
            None => 0.0,
        }
    }

    fn worth(&self, routine: &[usize]) -> f64 {
        let harmful = routine.iter().filter(|&&place| self.get(place).is_some_and(|action| action.worth > 0.0));
        harmful.map(|&place| self.usual_worth(place)).sum()
    }

    /// A limit is kept in one list only, so nothing limited is used from afar.
    fn can_use(&self, place: usize, is_far: bool) -> bool {
        self.get(place).is_some_and(|action| match is_far {
            true => action.far.is_some() && !action.is_limited && !action.has("uses") && !action.has("needs"),
            false => action.near.is_some() && !action.has("level"),
        })
    }

    /// Whether it will do for every turn. A save for an area or for the small is left for the rules to weigh.
    fn is_staple(&self, place: usize) -> bool {
        let depends = |it: &Action| it.is_by_clauses && !it.has("hit") && (it.has("area") || it.has("largest"));
        self.get(place).is_some_and(|action| !action.is_limited && !depends(action))
    }

    fn best(&self, multiattack: &Multiattack, is_far: bool) -> Routine {
        let mut routines = Vec::new();
        for plan in &multiattack.plans {
            let mut routine = Routine::from_iter(plan.iter().flat_map(|step| self.chosen(step, is_far)));
            // A shot that is part of a melee routine belongs to it.
            if !is_far && !routine.is_empty() {
                let shots = plan.iter().filter(|step| !step.choices.is_empty() && self.chosen(step, false).is_empty());
                routine.extend(shots.flat_map(|step| self.chosen(step, true)));
            }
            for swap in &multiattack.swaps {
                routines.extend(self.swapped(&routine, swap, is_far));
                if is_far {
                    let near = Routine::from_iter(plan.iter().flat_map(|step| self.chosen(step, false)));
                    let shots = self.swapped(&near, swap, true).pop().unwrap_or_default();
                    routines.push(shots.into_iter().filter(|&place| self.can_use(place, true)).collect());
                }
            }
            routines.insert(0, routine);
        }
        let singles = self.modelled().filter(|&(place, _)| self.is_staple(place) && self.can_use(place, is_far));
        routines.extend(singles.map(|(place, _)| vec![place]));
        let worth = |routine: &Routine| routine.iter().map(|&place| self.usual_worth(place)).sum::<f64>();
        let best =
            routines.into_iter().reduce(|best, other| if worth(&other) > worth(&best) + 1e-9 { other } else { best });
        let mut best = best.unwrap_or_default();
        // What does no damage, such as a fright, prepares for the rest.
        best.sort_by_key(|&place| self.get(place).is_some_and(|action| action.worth > 0.0 || action.has("needs")));
        best
    }

    fn chosen(&self, step: &Step, is_far: bool) -> Routine {
        let mut choices = step.choices.clone();
        if choices.is_empty() && step.is_any_attack {
            let attacks = self.modelled().filter(|(_, action)| action.has("hit") && !action.is_limited);
            choices.extend(attacks.map(|(place, _)| place));
        }
        let wrong_kind = if is_far { Kind::Melee } else { Kind::Ranged };
        choices.retain(|place| step.kind != wrong_kind && !step.except.contains(place) && self.can_use(*place, is_far));
        choices.sort_by(|&a, &b| self.usual_worth(b).total_cmp(&self.usual_worth(a)));
        if !step.all_different {
            choices = choices.first().map_or(Vec::new(), |&best| vec![best; step.count as usize]);
        }
        choices.truncate(step.count as usize);
        choices
    }

    /// The position in a routine of the weakest attack that a swap may replace.
    fn weakest(&self, routine: &[usize], swap: &Swap) -> Option<usize> {
        let may_go = |at: &usize| match swap.old.is_empty() {
            true => self.get(routine[*at]).is_some_and(|action| action.has("hit")) && !swap.new.contains(&routine[*at]),
            false => swap.old.contains(&routine[*at]),
        };
        (0..routine.len())
            .filter(may_go)
            .min_by(|&a, &b| self.usual_worth(routine[a]).total_cmp(&self.usual_worth(routine[b])))
    }

    /// The routine after each use of a swap for something with no limit.
    fn swapped(&self, routine: &[usize], swap: &Swap, is_far: bool) -> Vec<Routine> {
        let is_free = |place: &usize| self.can_use(*place, is_far) && self.is_staple(*place);
        let new = swap
            .new
            .iter()
            .copied()
            .filter(is_free)
            .max_by(|&a, &b| self.usual_worth(a).total_cmp(&self.usual_worth(b)));
        let (mut routine, mut routines) = (routine.to_vec(), Vec::new());
        for _ in 0..if swap.repeats { routine.len() } else { 1 } {
            for _ in 0..swap.count.max(1) {
                let Some(at) = self.weakest(&routine, swap) else { return routines };
                routine.remove(at);
            }
            routine.extend(new);
            routines.push(routine.clone());
        }
        routines
    }

    /// A limited power that may replace one attack, and the position of that attack.
    fn stand_in(&self, swaps: &[Swap], routine: &[usize]) -> Option<(usize, usize)> {
        swaps.iter().filter(|swap| swap.count == 1).find_map(|swap| {
            let at = self.weakest(routine, swap)?;
            let is_better = |place: &&usize| {
                self.get(**place).is_some_and(|new| new.is_limited && new.worth > self.usual_worth(routine[at]))
            };
            Some((*swap.new.iter().find(is_better)?, at))
        })
    }

    /// What takes the whole turn when it can be used: a limited power, or one that needs its target in some state.
    fn powers(&self, whole_turn: f64, is_used: impl Fn(usize) -> bool) -> Vec<usize> {
        let is_power = |(place, action): &(usize, &Action)| {
            let is_strong = action.worth >= whole_turn * 0.75 || action.has("swallows");
            !is_used(*place)
                && !self.is_control(*place)
                && (action.is_limited && (is_strong || action.worth == 0.0)
                    || action.has("needs") && is_strong
                    || action.has("swallows") && action.is_by_clauses
                    || action.has("uses") && action.has("area") && action.worth == 0.0)
        };
        let mut ranked = Vec::from_iter(self.modelled().filter(is_power));
        ranked.sort_by(|a, b| b.1.worth.total_cmp(&a.1.worth));
        // The options of one action share its limit, so only the best is used.
        let mut powers: Vec<usize> = Vec::new();
        for (place, action) in ranked {
            let group = &self.features[place].option_of;
            let is_better = |(other, rival): (usize, &Action)| {
                self.features[other].option_of == *group && (rival.worth > action.worth || powers.contains(&other))
            };
            if group.is_none() || !self.modelled().any(is_better) {
                powers.push(place);
            }
        }
        // A single try at a charm opens the way for a power that needs one.
        let needed = Vec::from_iter(powers.iter().filter_map(|&place| self.get(place)?.keys().remove("needs")));
        for (place, action) in self.modelled().filter(|&(place, action)| !is_used(place) && !action.is_limited) {
            let Some(given) = action.keys().remove("condition").filter(|_| action.has("uses")) else { continue };
            powers
                .extend(needed.iter().filter_map(Value::as_array).any(|needs| needs.contains(&given)).then_some(place));
        }
        powers
    }

    /// Whether it only hinders a foe, or is a power with no roll. The rules weigh such a power against attacking, as they do a spell.
    fn is_control(&self, place: usize) -> bool {
        let Some(it) = self.get(place).filter(|_| self.features[place].option_of.is_none()) else { return false };
        let is_opening = it.has("uses") && it.has("area") && !it.is_limited;
        let hinders = it.has("condition") && !it.is_limited && !is_opening || it.has("effect") || it.has("traits");
        it.has("level") || hinders && it.has("save") && !it.has("hit") && !it.has("damage")
    }

    /// Each action once, with its count.
    fn written(&self, routine: &[usize], is_far: bool) -> Vec<Value> {
        let mut written = Vec::new();
        for (at, &place) in routine.iter().enumerate() {
            let Some(action) = self.get(place).filter(|_| !routine[..at].contains(&place)) else { continue };
            let mut keys = action.far.clone().filter(|_| is_far).unwrap_or_else(|| action.keys());
            let count = routine.iter().filter(|&&other| other == place).count();
            put(&mut keys, "count", (count != 1).then_some(count));
            written.push(Value::Object(keys));
        }
        written
    }
}
