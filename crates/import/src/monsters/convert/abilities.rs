//! What becomes a trait of the `d20` rules: a charge, a gaze, a burst, a drain. Each is known by its words, under any name.

use serde_json::json;

use super::action;
use super::damage::Damage;
use super::effect::save;
use super::table::{Table, named, put, with};
use crate::monsters::block::{Block, Feature, Section};
use crate::monsters::prose::{conditions, damage_types, figure, number, sentences};
use crate::pattern::pattern;

/// The damage that follows some words.
fn damage_after(words: &regex_lite::Regex, text: &str) -> Option<Damage> {
    Some(Damage::at_start(&text[words.find(text)?.end()..])?.0)
}

/// The action of a block that a text calls `name`.
fn action_called<'b>(block: &'b Block, name: &str) -> Option<&'b Feature> {
    block.section(Section::Actions).find(|action| action.key().trim_end_matches('s') == name.trim_end_matches('s'))
}

fn keys_of(feature: &Feature) -> Option<Table> {
    Some(action::read(feature, false)?.keys())
}

/// The trait that a trait or a reaction of the block amounts to.
pub fn of(feature: &Feature, block: &Block) -> Option<Table> {
    let text = feature.text.as_str();
    let says = |words: &regex_lite::Regex| words.is_match(text);
    let touch = damage_after(pattern!(r"hits it with a melee attack[^.]*?(?:ft\.)?[^.]*? takes "), text);
    match feature.key().as_str() {
        _ if let Some(Damage { dice, kind }) = touch => {
            with("Heated Body", json!({ "damage": dice.to_string(), "type": kind }))
        }
        _ if let Some(feet) = figure(pattern!(r"moves at least (\d{1,3}) <feet>[^,]* straight toward"), text) => {
            charge(text, feet, block)
        }
        _ if says(pattern!(r"^(?:when the [\w -]+ dies, it|the [\w -]+) explodes")) => burst(feature),
        _ if says(pattern!(r"starts its turn within")) && says(pattern!(r"turn to stone")) => {
            let (dc, range) = (save(text)?.1, figure(pattern!(r"within (\d{1,3})"), text));
            with("Petrifying Gaze", json!({ "dc": dc, "range": range, "instant": text.contains("by 5 or more") }))
        }
        _ if says(pattern!(r"one of its heads dies")) => {
            with("Heads", json!({ "heads": number(&pattern!(r"has (\w+) heads").captures(text)?[1]) }))
        }
        _ if says(pattern!(r"subjected to \w+ damage, it [^.]*regains")) => {
            with("Absorption", json!({ "type": damage_types(text).first() }))
        }
        _ if let Some(most) = figure(pattern!(r"takes (\d{1,3}) damage or less that would reduce it to 0"), text) => {
            with("Relentless", json!({ "most": most }))
        }
        _ if says(pattern!(r"splits into two new")) => {
            with("Split", json!({ "into": block.name, "splits": if block.kind.contains("medium") { 1 } else { 2 } }))
        }
        _ if let Some(level) =
            figure(pattern!(r"affected (?:or detected )?by spells of (\d)\w\w level or lower"), text) =>
        {
            with("Spell Immunity", json!({ "level": level }))
        }
        _ if let Some(found) = found_by_words(text, block) => Some(found),
        "surprise attack" => {
            with("Surprise Attack", json!({ "damage": damage_after(pattern!("an extra "), text)?.dice.to_string() }))
        }
        "assassinate" => with("Surprise Attack", json!({ "assassinates": true })),
        "nimble escape" | "cunning action" => {
            with("Nimble Escape", json!({ "stealth": block.modifier(1)? + 2 * block.proficiency() }))
        }
        "shadow stealth" => with(
            "Nimble Escape",
            json!({ "stealth": block.modifier(1)? + 2 * block.proficiency(), "only_hides": true }),
        ),
        "invisibility" => with("Unseen", json!({ "for_ever": true })),
        "swarm" | "blood frenzy" | "reactive" | "aggressive" | "flyby" => Some(named(&feature.name)),
        _ => resolute(text),
    }
}

/// Those that need no more than a figure or two.
fn found_by_words(text: &str, block: &Block) -> Option<Table> {
    let says = |words: &regex_lite::Regex| words.is_match(text);
    let dice = |words: &regex_lite::Regex| Some(damage_after(words, text)?.dice);
    let next_attack = pattern!(r"to 0 hit points with a melee attack[^.]*make an? (\w+) attack").captures(text);
    let aversion = pattern!(r"^if the [\w -]+ takes (<type>) damage, (?:[^.]|ft\.)*until the end of its next turn\.?$")
        .captures(text);
    let (name, stats) = match () {
        () if let Some(found) = next_attack => ("Rampage", json!({ "attack": action_called(block, &found[1])?.name })),
        () if let Some(below) =
            figure(pattern!(r"with (\d{1,3}) hit points or fewer, roll a d6\. on a 6, [\w ]+ berserk"), text) =>
        {
            ("Berserk", json!({ "below": below }))
        }
        () if let Some(found) = aversion => {
            let (feet, disadvantage) =
                (figure(pattern!(r"speed is reduced by (\d{1,3})"), text), text.contains("disadvantage on attack"));
            let stats = json!({ "type": found[1], "feet": feet, "disadvantage": disadvantage });
            ("Aversion", (feet.is_some() || disadvantage).then_some(stats)?)
        }
        () if let Some(damage) = dice(pattern!(r"^at the start of each of its turns, the [\w -]+ deals ")) => {
            ("Barbs", text.contains("creature grappling it").then(|| json!({ "damage": damage.to_string() }))?)
        }
        () if says(pattern!(r"has 0 hit points and is still alive")) => {
            ("Consume Life", json!({ "dc": save(text)?.1, "heal": dice(pattern!(r"regains "))?.to_string() }))
        }
        () if let Some(found) =
            pattern!(r"expend a spell slot[^.]* extra \d+ \((\d)(d\d{1,2})\) radiant").captures(text) =>
        {
            ("Smite", json!({ "die": format!("1{}", &found[2]), "first": number(&found[1]), "most": 20, "unholy": 0 }))
        }
        () if says(pattern!(r"advantage on attack rolls against any creature it has surprised")) => {
            ("Ambusher", json!({}))
        }
        () if says(pattern!(r"takes only half the damage dealt to it[^:]*takes the other half")) => {
            ("Damage Transfer", json!({}))
        }
        () if says(pattern!(r"^any nonmagical weapon made of metal that hits the [\w -]+ corrodes")) => {
            ("Corrosive Body", json!({}))
        }
        () if says(pattern!(r"can't be frightened while it can see an allied")) => ("Steadfast", json!({})),
        () if says(pattern!(r" and any \w+ within 30 [^:]* against effects that turn undead")) => {
            ("Turn Defiance", json!({}))
        }
        () if says(pattern!(r"targeted by a magic missile spell, a line spell")) => ("Reflective", json!({})),
        () => return None,
    };
    with(name, stats)
}

fn charge(text: &str, feet: i32, block: &Block) -> Option<Table> {
    let attack =
        pattern!(r"hits it with (?:an?|its) (\w+)").captures(text).and_then(|found| action_called(block, &found[1]));
    let next = pattern!(r"make one (?:attack with its (\w+)|(\w+) attack)").captures(text);
    let next = next.and_then(|found| keys_of(action_called(block, found.get(1).or(found.get(2))?.as_str())?));
    let damage = damage_after(pattern!("an extra "), text).map(|extra| extra.dice.to_string());
    let dc = save(text).filter(|_| text.contains("prone")).map(|(_, dc, _)| dc);
    with(
        "Charge",
        json!({ "feet": feet, "attack": attack.map(|it| &it.name), "damage": damage, "dc": dc, "follow_up": next }),
    )
}

fn burst(feature: &Feature) -> Option<Table> {
    let from_targets = &feature.text[pattern!(r"each creature").find(&feature.text)?.start()..];
    let mut keys = Table::new();
    put(&mut keys, "name", feature.name.as_str());
    with("Death Burst", json!({ "blast": action::forced_save(keys, from_targets)?.keys() }))
}

/// Only a trait that is all about saves against conditions.
fn resolute(text: &str) -> Option<Table> {
    let [sentence] = sentences(text)[..] else { return None };
    let start = pattern!(
        r"^the [\w -]+ has advantage on (?:[\w ()]+ checks and on )?((?:<ability>,? (?:and )?)*)saving throws (?:made )?against (being|effects that would knock it|magic$|poison, spells|any effect that turns undead)"
    )
    .captures(sentence)?;
    let abilities = pattern!(r"<ability>").find_iter(&start[1]).map(|ability| &ability.as_str()[..3]);
    let stats = json!({
        "against": conditions(&sentence[start[0].len()..]),
        "magic": Vec::from_iter(abilities.filter(|_| &start[2] == "magic")),
        "poison": start[2].contains("poison"),
        "spells": start[2].contains("spells"),
        "turning": start[2].contains("undead"),
    });
    with("Resolute", stats).filter(|keys| keys.len() > 1)
}

/// A monster that can turn invisible at will has done so before the fight.
pub fn of_action(feature: &Feature) -> Option<Table> {
    pattern!(r"(?:turns?|becomes?) invisible until (?:it|she|he) attacks")
        .is_match(&feature.text)
        .then(|| named("Unseen"))
}
