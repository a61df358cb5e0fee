//! Traits of a whole monster that its actions tell of: how it feeds, clings, swallows and orders its attacks.

use serde_json::{Value, json};

use super::damage::Damage;
use super::effect::save;
use super::revised;
use super::table::{Table, add, add_once, put, with};
use crate::monsters::block::{Block, Feature, Section};
use crate::monsters::prose::{figure, lowered, sentences};
use crate::pattern::pattern;

pub fn add_all(block: &Block, unit: &mut Table) {
    for feature in block.section(Section::Actions) {
        let held = [gullet(feature), latch(feature)].into_iter().filter(|_| !revised::is_worded_so(feature));
        let found = held.chain([reel(feature), order_of_attacks(feature, block)]);
        found.flatten().for_each(|keys| add_once(unit, keys));
    }
    if let Some(feeder) = feeder(block, unit) {
        add_once(unit, feeder);
    }
    stick(block, unit);
    engulf(block, unit);
}

/// Whether one of these traits has all of a sentence of some action, with its figures.
pub fn cover(sentence: &str, feature: &Feature) -> bool {
    let says = |words: &regex_lite::Regex| words.is_match(sentence);
    says(pattern!(
        r"only one \w+ (?:swallowed|engulfed)|dies, a swallowed creature is no longer|is subjected to its adhesive"
    )) || says(pattern!(
        r"damage or more on a single turn[^.]*regurgitate|^instead of dealing damage, [\w ]+ can grapple"
    )) || says(pattern!(r"^if both attacks hit a <size> or smaller target, [^.]* uses its engulf"))
        || latch(feature).is_some() && says(pattern!(r"attach|detach|blood|speed also becomes 0"))
        || feature.is_multiattack()
            && (says(pattern!(
                r"^if that attack hits, [\w ]+ make one \w+ attack against the same|can't make both attacks against the same|makes <dice> \w"
            )))
}

fn gullet(feature: &Feature) -> Option<Table> {
    let most = pattern!(r"only one \w+ (?:swallowed|engulfed)").is_match(&feature.text).then_some(1);
    let retching = sentences(&feature.text).into_iter().find(|sentence| sentence.contains("regurgitate"));
    let retches_at =
        retching.and_then(|text| figure(pattern!(r"takes (\d{1,3}) damage or more on a single turn"), text));
    let dc = retching.and_then(save).map(|(_, dc, _)| dc);
    with("Gullet", json!({ "most": most, "retches_at": retches_at, "dc": dc })).filter(|keys| keys.len() > 1)
}

pub fn reel(feature: &Feature) -> Option<Table> {
    let words =
        pattern!(r"^the [\w -]+ pulls each creature grappled by it up to (\d{1,3}) f[\w.]* straight toward it\.?$");
    with("Reel", json!({ "feet": figure(words, &feature.text)? }))
}

fn latch(feature: &Feature) -> Option<Table> {
    let text = feature.text.as_str();
    if !feature.has_attack_roll() || !pattern!(r"\battaches to (?:it|the target)\b").is_match(text) {
        return None;
    }
    let drain =
        pattern!(r"the target (?:loses|takes) ").find(text).and_then(|found| Damage::at_start(&text[found.end()..]));
    let stats = json!({
        "attack": feature.name,
        "drain": drain.map(|(damage, _)| damage.dice.to_string()),
        "sated": figure(pattern!(r"after it drains (\d{1,3})"), text),
        "blinds": text.contains("blinded"),
        "escape": figure(pattern!(r"dc (\d{1,2}) strength check"), text),
    });
    with("Latch", stats)
}

fn order_of_attacks(feature: &Feature, block: &Block) -> Option<Table> {
    let text = feature.is_multiattack().then_some(feature.text.as_str())?;
    let called = |word: &str| block.section(Section::Actions).find(|it| it.key() == word).map(|it| &it.name);
    if let Some(found) = pattern!(r"if that attack hits, [\w ]+ make one (\w+) attack against the same").captures(text)
    {
        return with("Sequence", json!({ "attack": called(&found[1])? }));
    }
    if let Some(found) = pattern!(r"one with its (\w+)\. it can't make both attacks against the same").captures(text) {
        return with("Sequence", json!({ "attack": called(&found[1])?, "hits": 0 }));
    }
    with("Erratic", json!({ "times": pattern!(r"makes (<dice>) \w").captures(text)?[1].replace(' ', "") }))
}

/// One who can grapple in place of a hit, and has a bite for the grappled, does the one and then the other.
fn feeder(block: &Block, unit: &mut Table) -> Option<Table> {
    let grabs = |feature: &Feature| {
        figure(pattern!(r"instead of dealing damage, [\w ]+ can grapple [^.]*escape dc (\d{1,2})"), &feature.text)
    };
    let escape = block.section(Section::Actions).find_map(grabs)?;
    let is_bite =
        |action: &Value| action.get("hit").is_some() && lowered(&action["needs"].to_string()).contains("grappled");
    let mut bite = ["actions", "attacks"].into_iter().find_map(|list| {
        let actions = unit.get_mut(list)?.as_array_mut()?;
        Some(actions.remove(actions.iter().position(is_bite)?))
    })?;
    bite.as_object_mut()?.shift_remove("count");
    unit.retain(|_, value| value.as_array().is_none_or(|items| !items.is_empty()));
    with("Feeder", json!({ "bite": bite, "escape": escape }))
}

/// For "If both attacks hit a Medium or smaller target, …": the size, the DC to escape and the action that follows.
fn engulfing(text: &str) -> Option<[&str; 3]> {
    let words = pattern!(
        r"if both attacks hit a (<size>) or smaller target, [^.]*\(escape dc (\d{1,2})\), and [\w ]+ uses its (engulf)"
    );
    Some(words.captures(text)?.extract().1)
}

/// That action swallows, and its save is then made in each turn.
fn engulf(block: &Block, unit: &mut Table) -> Option<()> {
    let [largest, escape, name] = block.section(Section::Actions).find_map(|it| engulfing(&it.text))?;
    let attacks = unit.get_mut("attacks")?.as_array_mut()?;
    let action = attacks.iter_mut().find(|it| it["name"].as_str().is_some_and(|own| lowered(own) == name))?;
    let (name, harm) = (action["name"].clone(), action.get("ongoing")?);
    let crush = json!({
        "name": name, "save": action["save"], "dc": action["dc"], "on_save": "none", "damage": harm["damage"], "type": harm["type"],
    });
    let escape: i32 = escape.parse().ok()?;
    *action = json!({ "name": name, "automatic": true, "swallows": true, "escape": escape, "largest": largest });
    unit.get_mut("traits")?.as_array_mut()?.retain(|it| it["like"] != "Gullet");
    add(unit, "traits", with("Gullet", json!({ "most": 1, "crush": crush })));
    add(unit, "traits", with("Sequence", json!({ "attack": name, "hits": 2 })));
    Some(())
}

/// The DC to escape a monster that grapples whatever it touches.
pub fn stickiness(feature: &Feature) -> Option<i32> {
    figure(
        pattern!(
            r"adheres to anything that touches it.* (?:also grappled by it|has the grappled condition) \(escape dc (\d{1,2})"
        ),
        &feature.text,
    )
}

pub fn is_grappler(feature: &Feature) -> bool {
    pattern!(r"^the [\w -]+ has advantage on attack rolls against any creature grappled by it\.?$")
        .is_match(&feature.text)
}

/// It holds whoever it hits in melee.
fn stick(block: &Block, unit: &mut Table) {
    let escape = block.section(Section::Traits).find_map(stickiness);
    let grip = with("Grip", json!({ "most": 9, "advantage": true })).filter(|_| block.features.iter().any(is_grappler));
    let attacks = unit.get_mut("attacks").and_then(Value::as_array_mut).into_iter().flatten();
    for attack in
        attacks.filter_map(Value::as_object_mut).filter(|it| it.contains_key("hit") && !it.contains_key("ranged"))
    {
        if escape.is_some() && !attack.contains_key("condition") {
            put(attack, "condition", "grappled");
            put(attack, "escape", escape);
        }
        if let Some(grip) = grip.clone() {
            add(attack, "traits", grip);
        }
    }
}
