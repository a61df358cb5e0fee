//! One action of a monster, read from its text: an attack roll or a save, with its targets, damage and limits.

use super::damage::Damage;
use super::effect::{Effect, save, spared};
use super::table::{Table, add, put};
use super::{blows, powers};
use crate::monsters::block::{Block, Feature};
use crate::monsters::circumstance::is_unconditional;
use crate::monsters::limit::Limit;
use crate::monsters::prose::{conditions, creatures, figure, number, sentences};
use crate::pattern::pattern;

#[derive(Clone, Default)]
pub struct Action {
    /// As it is used beside a foe, and from afar. A thrown weapon has both, and so has what needs no attack roll.
    pub near: Option<Table>,
    pub far: Option<Table>,
    /// About what it does to armour class 15, counting at most two targets, and a little more for a condition.
    pub worth: f64,
    pub is_limited: bool,
    /// The legendary actions that it takes.
    pub cost: Option<i32>,
    /// The pieces of its text and its notes that say more than is modelled.
    pub unread: Vec<String>,
    /// Whether it was read clause by clause, so that nothing else is.
    pub is_by_clauses: bool,
    /// The traits that it gives its whole unit.
    pub of_unit: Vec<Table>,
}

impl Action {
    pub fn keys(&self) -> Table {
        self.near.as_ref().or(self.far.as_ref()).cloned().unwrap_or_default()
    }

    /// Each form that has figures of its own.
    pub fn forms(&self) -> Vec<&Table> {
        let mut forms = Vec::from_iter(self.near.iter().chain(&self.far));
        forms.dedup_by_key(|keys| keys.get("damage").cloned());
        forms
    }

    /// `None` if the limit may never allow it.
    pub fn under(mut self, limit: Limit) -> Option<Self> {
        let mut keys = Table::new();
        put(&mut keys, "recharge", limit.recharge.or(limit.is_once_a_turn.then_some(1)));
        put(&mut keys, "uses", limit.uses);
        put(&mut keys, "short_rest", limit.short_rest);
        self.change(|own| own.extend(keys.clone()));
        (self.is_limited, self.cost) = (limit.is_limited(), limit.cost);
        self.unread.extend(limit.unknown);
        (!limit.is_barred).then_some(self)
    }

    pub fn has(&self, key: &str) -> bool {
        self.near.iter().chain(&self.far).any(|keys| keys.contains_key(key))
    }

    pub fn change(&mut self, change: impl Fn(&mut Table)) {
        for keys in self.near.iter_mut().chain(&mut self.far) {
            change(keys);
        }
    }

    /// As one that swallows whom it hits, if `feature` is so: a bite at a target that is held.
    pub fn swallowing(&self, feature: &Feature) -> Option<Self> {
        let (targets, outcome) = feature.text.split_at(feature.text.find("if the attack hits")?);
        let effect = Effect::read(outcome, None);
        let mut keys = self.near.clone().filter(|_| effect.swallows && is_for_heroes(targets))?;
        keys.retain(|key, _| ["name", "hit", "damage", "type", "plus", "reach", "magical"].contains(&key.as_str()));
        put(&mut keys, "name", feature.name.as_str());
        put(&mut keys, "needs", vec!["grappled"]);
        put(&mut keys, "largest", largest(targets));
        effect.write(&mut keys, false, &[]);
        Some(Self { near: Some(keys), far: None, unread: effect.unread, ..self.clone() })
    }
}

/// `None` if it does nothing that the rules model. `magical` is whether the monster's weapons are.
pub fn read(feature: &Feature, magical: bool) -> Option<Action> {
    let mut keys = Table::new();
    put(&mut keys, "name", feature.name.as_str());
    let text = feature.text.as_str();
    let roll = pattern!(
        r"\b(melee or ranged|melee/ranged|melee|ranged)(?: weapon| spell)? attack(?: roll)?[:.,]? ?(?:- \+?)?([-+]? ?\d{1,2} to hit|[-+] ?\d{1,2})"
    );
    let action = match roll.captures(text) {
        Some(found) => {
            let hit = found[2].trim_end_matches(" to hit").replace(' ', "").parse().ok()?;
            let magical = magical || found[0].contains("spell");
            attack(keys, &text[found.get(0)?.end()..], &found[1], hit, magical)?
        }
        // Notes often give the bonus alone.
        None => match pattern!(r"^(?:[a-z ]{1,24}: )?([-+]\d{1,2}) to hit").captures(text) {
            Some(found) => {
                let kind =
                    if pattern!(r"\branged?\b").is_match(text) && !text.contains("reach") { "ranged" } else { "melee" };
                attack(keys, &text[found[0].len()..], kind, found[1].parse().ok()?, magical)?
            }
            None => forced_save(keys, text)?,
        },
    };
    let mut action = action.under(Limit::of(feature))?;
    if action.has("condition") || action.has("swallows") {
        action.change(|keys| put(keys, "largest", largest(text)));
    }
    if action.keys().get("condition").is_some_and(|it| it == "charmed") {
        enthral(&mut action, text);
    }
    // Nobody can break free of it, and like any hold it ends when its holder falls.
    if action.has("condition") && text.contains("be possessed by") {
        action.change(|keys| put(keys, "escape", 0));
    }
    // Whoever saves or recovers is immune, so one use stands for all.
    let is_free = !action.has("uses") && !action.has("recharge");
    if is_free && !action.has("hit") && pattern!(r"immune to [^.]* 24 hours").is_match(text) {
        action.change(|keys| put(keys, "uses", 1));
    }
    Some(action)
}

/// One who is made a puppet attacks its friends, and one who is made a friend is out of the fight.
fn enthral(action: &mut Action, text: &str) {
    let is_puppet = pattern!(r"obeys|is under the \w+'s control").is_match(text);
    if !is_puppet && !text.contains("trusted friend") {
        return;
    }
    action.change(|keys| {
        put(keys, "also", (!is_puppet).then_some("incapacitated"));
        put(keys, "effect", is_puppet.then(|| serde_json::json!({ "dominated": true })));
        put(keys, "save_on_damage", true);
    });
    let is_told = pattern!(
        r"obeys|'s control|trusted friend|can repeat the saving throw|the effect (?:on the previous target )?ends$|effect lasts 24 hours|charmed at a time|until the \w+ dies"
    );
    action.unread.retain(|sentence| !is_told.is_match(sentence));
}

/// An action that is neither an attack nor a save.
pub fn power(feature: &Feature, block: &Block) -> Option<Action> {
    let (keys, worth) = powers::read(feature, block)?;
    let action = Action { near: Some(keys), worth, ..Action::default() };
    action.under(Limit::of(feature))
}

/// A trait of setting alight whoever it moves through.
pub fn trample(feature: &Feature) -> Option<Table> {
    let text = feature.text.as_str();
    let rest = &text[pattern!(r"enters a creature's space on a turn, that creature takes ").find(text)?.end()..];
    let mut keys = Table::new();
    put(&mut keys, "name", feature.name.as_str());
    put(&mut keys, "automatic", true);
    put_damage(&mut keys, &Damage::sum_at_start(rest)?.0);
    Effect::read(rest, None).write(&mut keys, false, &[]);
    Some(keys)
}

/// Whether it can take a hero. It cannot if some word that is not understood picks its targets, as `undead` or `tiny` does.
pub fn is_for_heroes(targets: &str) -> bool {
    let usual = pattern!(
        r"^(?:<condition>|small|medium|large|huge|gargantuan|or|smaller|humanoid|living|willing|breathing|other|hostile|enemy|single|visible|nearby|adjacent|different|random|non-?\w+|<number>|of|the|more|such|that|this)$"
    );
    let picked = pattern!(r"\b(?:one|each|every|any|all) ((?:[\w-]+ ){1,3}?)(?:target|creature)s?\b").captures(targets);
    picked.is_none_or(|found| found[1].split_whitespace().all(|word| usual.is_match(word)))
        && !pattern!(r"\b(?:one|a) tiny ").is_match(targets)
}

fn largest(text: &str) -> Option<&str> {
    Some(pattern!(r"\b(<size>) or smaller").captures(text)?.get(1)?.as_str())
}

/// The conditions of which a target must have one.
fn needs(targets: &str) -> Vec<&'static str> {
    let negated = pattern!(r"\b(?:not|isn't|no|unless|doesn't|aren't|if the \w+ is)\b[^,.]*");
    let stated = negated.replace_all(targets, "").replace("is grappling", "grappled");
    // A foe is willing only when it is charmed.
    let stated = stated.replace(" willing", " charmed");
    sentences(&stated).into_iter().map(conditions).find(|needed| !needed.is_empty()).unwrap_or_default()
}

pub fn put_damage(keys: &mut Table, parts: &[Damage]) {
    if let [main, more @ ..] = parts {
        put(keys, "damage", main.dice.to_string());
        put(keys, "type", main.kind.clone());
        put(keys, "plus", Vec::from_iter(more.iter().map(Damage::to_value)));
    }
}

fn put_save(keys: &mut Table, ability: &str, dc: i32, effect: &Effect, text: &str) {
    put(keys, "save", ability);
    put(keys, "dc", dc);
    let halves =
        pattern!(r"half (?:as much|the|damage|that|on)|halves the damage|damage is halved|for half").is_match(text);
    put(keys, "on_save", (!halves && !effect.damage.is_empty()).then_some("none"));
}

pub fn mean(parts: &[Damage]) -> f64 {
    parts.iter().map(|part| part.dice.mean()).sum()
}

/// `text` follows the attack bonus.
fn attack(mut keys: Table, text: &str, kind: &str, hit: i32, magical: bool) -> Option<Action> {
    // Some copies lack the word "Hit".
    let start = pattern!(r"\b(?:on a )?hit(?::| -) ?|[.,] (?:on a )?hit[.,]? |\bdamage: ?")
        .find(text)
        .map(|word| (word.start(), word.end()))
        .or_else(|| {
            let end = pattern!(r"(?:^|<feet>|target|creature)[.,]? (\d* ?\(\d+d|\d+ ?\(|\d+ <type>|<dice>|the |if )")
                .captures(text)?
                .get(1)?
                .start();
            Some((end, end))
        })?;
    let (targets, outcome) = (&text[..start.0], &text[start.1..]);
    let direct = pattern!(r"^(?:the target takes )?").find(outcome).map_or(outcome, |found| &outcome[found.end()..]);
    let (parts, mut rest) = Damage::sum_at_start(direct).unwrap_or((Vec::new(), outcome));
    let at_range = rest.strip_prefix(" in melee").map(|rest| rest.trim_start_matches([',', ' ']));
    let at_range = at_range.and_then(|rest| Damage::sum_at_start(rest.strip_prefix("or ")?));
    if let Some((_, after)) = &at_range {
        rest = after.trim_start_matches(" at range");
    }
    // A cantrip on its weapon is cast before the fight.
    let staff =
        pattern!(r"\+(\d{1,2}) to hit with shillelagh.* or (\d+ \([^()]*\) \w+ damage) with shillelagh").captures(text);
    let staff =
        staff.and_then(|found| Some((found[1].parse().ok()?, vec![Damage::at_start(found.get(2)?.as_str())?.0])));
    let magical = magical || staff.is_some();
    rest = if staff.is_some() || rest.contains("while enlarged") { "" } else { rest };
    let (hit, parts) = staff.unwrap_or((hit, parts));
    put(&mut keys, "hit", hit);
    put_damage(&mut keys, &parts);
    put(&mut keys, "magical", magical);
    put(&mut keys, "needs", needs(targets));
    put(&mut keys, "traits", blows::of_hit(outcome));

    // A contest is taken as a save against the attacker's usual roll, less its proficiency.
    let contest =
        rest.replace("a strength contest against", &format!("a dc {} strength saving throw against", 8 + hit));
    let rest = contest.as_str();
    let saved = save(rest).map(|(ability, dc, place)| {
        // What leads up to the save may limit whom it affects.
        let sentence = rest[..place.start].rfind(". ").map_or(0, |at| at + 2);
        let is_announced = rest[..sentence].contains("the following");
        let lead = if is_announced { rest[..sentence - 2].rfind(". ").map_or(0, |at| at + 2) } else { sentence };
        // A save for all in an area is another power's, whose title was not recognised.
        let is_area = pattern!(r"\b(?:each|every|all|any) (?:creatures?|targets?|enem\w+) (?:in|within|there)|foot[- ](?:cone|line|radius|cube)")
            .is_match(&rest[lead..place.end + rest[place.end..].find(". ").unwrap_or(0)]);
        let applies = is_unconditional(&rest[lead..place.start]) && !rest[..lead].contains("swallowed") && !is_area;
        (ability, dc, lead, applies.then(|| Effect::read(&rest[place.end..], Some(dc))), &rest[lead..place.start])
    });
    let mut outright = Effect::read(&rest[..saved.as_ref().map_or(rest.len(), |saved| saved.2)], None);
    let (effect, unread) = match saved {
        Some((ability, dc, _, Some(effect), lead)) if effect.has_state() || !effect.damage.is_empty() => {
            put_save(&mut keys, ability, dc, &effect, rest);
            put(&mut keys, "rider", Vec::from_iter(effect.damage.iter().map(Damage::to_value)));
            effect.write(&mut keys, true, &spared(lead));
            outright.unread.append(&mut outright.riders.sentences);
            outright.unread.extend(outright.conditions.iter().map(|&condition| condition.to_owned()));
            (effect, outright.unread)
        }
        _ => {
            outright.write(&mut keys, false, &spared(rest));
            let mut unread =
                Vec::from_iter(saved.iter().flat_map(|saved| sentences(&rest[saved.2..])).map(String::from));
            // Further damage with no save is not dealt.
            let is_harm = |sentence: &&str| !outright.damage.is_empty() && pattern!(r"\d.* damage").is_match(sentence);
            unread.extend(sentences(rest).into_iter().filter(is_harm).map(String::from));
            outright.damage.clear();
            (outright, unread)
        }
    };
    if parts.is_empty() && !effect.has_state() && effect.damage.is_empty() || !is_for_heroes(targets) {
        return None;
    }

    let (mut near, mut far) = (keys.clone(), keys);
    put(&mut near, "reach", figure(pattern!(r"reach (\d{1,3})"), targets).filter(|&reach| reach > 5));
    put_damage(&mut far, &at_range.map(|(parts, _)| parts).unwrap_or_default());
    put(&mut far, "ranged", true);
    put(&mut far, "range", figure(pattern!(r"ranged? (\d{1,4})"), targets));
    put(&mut far, "long_range", figure(pattern!(r"ranged? \d+(?: ?<feet>)? ?/ ?(\d{1,4})"), targets));
    let of_roll =
        pattern!(r"advantage|up to <number> \w+|\b(?:two|three|four|five|all|each) (?:target|creature)").find(targets);
    let accuracy = (f64::from(hit.clamp(-5, 13)) + 6.0) / 20.0 * effect.weight();
    Some(Action {
        near: kind.contains("melee").then_some(near),
        far: kind.contains("ranged").then_some(far),
        worth: (mean(&parts) + mean(&effect.damage)) * accuracy,
        unread: [effect.unread, unread, Vec::from_iter(of_roll.map(|found| found.as_str().into()))].concat(),
        ..Action::default()
    })
}

pub fn forced_save(mut keys: Table, text: &str) -> Option<Action> {
    // An ooze that rolls over its foes forces the save on whoever is in its way.
    let rolls_over =
        pattern!(r"^.*whenever the \w+ enters a creature's space, (the creature must [^.]*\.).*? (on a failed save)");
    let text = &*rolls_over.replace(text, "each creature in the ooze's space: $1 $2");
    let (ability, dc, place) = save(text)?;
    let (before, after) = (&text[..place.start], &text[place.end..]);
    // The layout of 2024 names the targets after the save.
    let (targets, outcome) = match after.find("failure") {
        Some(end) if after.starts_with([',', '.']) && !text[place.clone()].starts_with("dc") => after.split_at(end),
        _ => (before, after),
    };
    // Notes give the damage first, as in "takes 10d6 fire damage (DC 15 Dex save for half)".
    let damage_first = before.rfind(" take").filter(|_| after.starts_with(" for half")).map(|at| &before[at..]);
    let effect = Effect::read(damage_first.or(outcome.strip_prefix("failure ")).unwrap_or(outcome), Some(dc));
    let lead = before.rsplit(". ").next().unwrap_or_default();
    if !effect.has_state() && effect.damage.is_empty()
        || !is_for_heroes(targets)
        || !is_unconditional(lead) && !lead.contains("starts its turn")
        || before.contains("swallowed")
    {
        return None;
    }
    let Extent { area, shape, range } = extent(targets);
    put_damage(&mut keys, &effect.damage);
    put(&mut keys, "ranged", true);
    put(&mut keys, "range", range.or(pattern!(r"'s space|^ ?enters a creature").is_match(targets).then_some(5)));
    put(
        &mut keys,
        "magical",
        pattern!(r"\bmagic(?:al|ally)?\b").is_match(before) || pattern!(r"^[^.]*\bmagic").is_match(after),
    );
    put(&mut keys, "area", (area > 1).then_some(area));
    put(&mut keys, "shape", shape.map(|(shape, _)| shape));
    put(&mut keys, "size", shape.map(|(_, feet)| feet));
    put(&mut keys, "traits", blows::of_hit(outcome));
    put(&mut keys, "needs", needs(targets));
    put_save(&mut keys, ability, dc, &effect, after);
    effect.write(&mut keys, true, &spared(targets));
    let only = pattern!(r"\b(?:one|each|every|any) (humanoid(?: (?:or|and) <creature>)?)").captures(targets);
    put(&mut keys, "only", only.map(|found| creatures(&found[1])));
    if pattern!(r"\b(?:one|each|every|any) living").is_match(targets) {
        put(&mut keys, "never", vec!["construct", "undead"]);
    }
    let is_picky = !effect.damage.is_empty() && !spared(targets).is_empty();
    let worth = mean(&effect.damage) * 0.65 * f64::from(area.min(2)) * effect.weight();
    let mut unread = effect.unread;
    let only_some = |sentence: &&str| is_picky && pattern!(r"humanoid|living|undead|construct").is_match(sentence);
    unread.extend(sentences(targets).into_iter().filter(only_some).map(String::from));
    // One sentence describes the power and the next names its targets. Any between them say more.
    if let [_, between @ .., _] = &sentences(before)[..] {
        unread.extend(between.iter().map(|&sentence| sentence.to_owned()));
    }
    Some(Action { near: Some(keys.clone()), far: Some(keys), worth, unread, ..Action::default() })
}

struct Extent {
    /// How many it usually catches, as the rules reckon that.
    area: u32,
    /// With its length or its radius, in feet.
    shape: Option<(&'static str, u32)>,
    range: Option<i32>,
}

/// How many an area catches, as the rules reckon that.
pub fn usual_area(shape: &str, feet: u32) -> u32 {
    let feet_for_each = match shape {
        "cone" => 10,
        "line" => 30,
        _ => 5,
    };
    feet.div_ceil(feet_for_each).max(1)
}

fn extent(text: &str) -> Extent {
    let shaped =
        pattern!(r"(\d{1,3})[- ]{0,2}<feet>[- ]{0,2}(cone|line|radius|long|emanation|cube|sphere)").captures(text);
    let around = pattern!(r"\b(?:each|any|every|all|one or more) [^.]*?within (\d{1,3}) (<feet>)").captures(text);
    let within = figure(pattern!(r"within (\d{1,4}) <feet>"), text);
    let counted =
        pattern!(r"\b(<number>) (?:bolts|creatures|targets)").captures(text).and_then(|found| number(&found[1]));
    let Some(found) = shaped.or(around).filter(|_| counted.is_none()) else {
        return Extent { area: counted.unwrap_or(1).max(1), shape: None, range: within };
    };
    let feet: u32 = found[1].parse().unwrap_or(0);
    let shape = match &found[2] {
        "cone" => "cone",
        "cube" => "cube",
        "line" | "long" => "line",
        "radius" | "sphere" => "sphere",
        _ => "around",
    };
    Extent { area: usual_area(shape, feet), shape: Some((shape, feet)), range: within.max(Some(feet as i32)) }
}

/// A trait that acts on each foe nearby at the start of a turn, and the pieces of its text that say more.
pub fn aura(feature: &Feature) -> Option<(Table, Vec<String>)> {
    let text = feature.text.as_str();
    if text.contains("underwater") || text.contains("avert") && !text.contains("frightened") {
        return None;
    }
    let feet = figure(pattern!(r"starts its turn (?:within|in an?) (\d{1,3})"), text)
        .or(figure(pattern!(r"(\d{1,3})-foot radius[^.]*\. each creature that starts its turn in that area"), text));
    if let Some(feet) = feet.filter(|_| save(text).is_some()) {
        let from_targets = pattern!(r"\. each creature that starts").find(text).map_or(0, |found| found.start() + 2);
        let mut action = read(&Feature { text: text[from_targets..].into(), ..feature.clone() }, false)?;
        let mut keys = action.keys();
        keys.retain(|key, _| !["area", "shape", "size", "uses", "needs"].contains(&key.as_str()));
        put(&mut keys, "range", feet);
        if text.contains("is immune to") {
            add(&mut keys, "traits", "Inures");
        }
        // To look away costs what being frightened does.
        action.unread.retain(|sentence| !pattern!(r"is immune to|averts? its eyes").is_match(sentence));
        return Some((keys, action.unread));
    }
    let harm = pattern!(
        r"^(?:at the (?:start|end) of each of [\w' -]+ turns, each creature|(?:any|a|each) creature that starts its turn) (?:of [\w' ]+ choice )?(?:within|in an?) (\d{1,3})[^,]*? takes "
    )
    .captures(text)?;
    let (parts, rest) = Damage::sum_at_start(&text[harm[0].len()..])?;
    let mut keys = Table::new();
    put(&mut keys, "name", feature.name.as_str());
    put_damage(&mut keys, &parts);
    put(&mut keys, "automatic", true);
    put(&mut keys, "ranged", true);
    put(&mut keys, "range", harm[1].parse::<i32>().ok());
    Some((keys, sentences(rest).into_iter().filter(|more| more.len() > 2).map(String::from).collect()))
}
