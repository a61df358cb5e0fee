//! How a monster's actions go together in a turn: a move with an attack, and a power in place of an attack.

use serde_json::{Value, json};

use super::outcome::UNTIL_MY_NEXT_TURN;
use super::states::DISABLING;
use super::words::{Words, figure_in};
use crate::monsters::block::Feature;
use crate::monsters::convert::action::Action;
use crate::monsters::convert::table::{Table, add, listed, make_feature, put, with};
use crate::pattern::pattern;

/// More than any damage, so that what is worth this is tried first.
const FOREMOST: f64 = 1e6;

/// The stats of a Move, from words such as `the dragon moves up to half its Speed`.
pub fn movement(words: &mut Words) -> Option<Value> {
    let leap = pattern!(
        r"^<who> (?:can )?teleports? (?:itself or a willing \w+ within \d+ feet of itself )?up to (\d{1,3}) feet to an unoccupied space (?:it|<who>) can see"
    );
    if let Some(found) = words.take(leap) {
        return Some(json!({ "feet": figure_in(&found, 1), "blinks": true }));
    }
    let found = words.take(pattern!(
        r"^<who> (?:can )?(?:moves?|fl(?:y|ies)) up to (half )?its (?:fly )?speed( without provoking opportunity attacks)?"
    ))?;
    Some(json!({ "speeds": if found.get(1).is_some() { "1/2" } else { "1" }, "blinks": found.get(2).is_some() }))
}

/// Fits an action to being taken in another's turn.
pub fn as_legendary(mut action: Action, feature: &Feature) -> Action {
    let regained = pattern!(r" and regains \d+ \((<dice>)\) hit points").captures(&feature.text);
    let regains = regained.and_then(|found| with("Regains", json!({ "heal": found[1].replace(' ', "") })));
    if let Some(regains) = regains {
        action.unread.retain(|piece| piece != "regains");
        action.change(|keys| add(keys, "traits", regains.clone()));
    }
    // That trait counts the end of the turn that it is used in.
    action.change(|keys| {
        if let Some(Value::Array(traits)) = keys.get_mut("traits") {
            traits.retain(|it| it != UNTIL_MY_NEXT_TURN);
        }
        keys.retain(|_, value| value.as_array().is_none_or(|items| !items.is_empty()));
    });
    // What hinders, and only once a round, comes before the attacks that it helps.
    let disables = action.keys().get("condition").and_then(Value::as_str).is_some_and(|it| DISABLING.contains(&it));
    if action.has("recharge") && (disables || !action.has("damage")) {
        action.worth = FOREMOST;
    }
    action
}

/// For `It moves up to half its Speed, and it makes one Rend attack`, what it does when no foe is in reach of `attack`.
pub fn approach(feature: &Feature, attack: &Action) -> Option<Table> {
    let mut words = Words(&feature.text);
    let stats = movement(&mut words)?;
    words.take(pattern!(r"^, and it makes one "))?;
    let own = attack.keys();
    let pounces = with("Pounces", json!({ "attack": own.get("name")? }))?;
    let mut keys = Table::new();
    put(&mut keys, "name", feature.name.as_str());
    make_feature(&mut keys);
    put(&mut keys, "on", "caster");
    put(&mut keys, "when", "with_distance");
    put(&mut keys, "traits", json!([listed(with("Move", stats)?), pounces]));
    put(&mut keys, "cost", attack.cost.filter(|&cost| cost > 1));
    // Two entries cannot share a limit.
    (!attack.has("recharge") && !attack.has("uses")).then_some(keys)
}

/// The attack that a Multiattack makes more of if `name` has been used, and how many more.
pub fn quickened_by<'a>(name: &str, multiattack: &'a str) -> Option<(&'a str, i32)> {
    let found = pattern!(
        r"makes (<number>) ([\w ]+) attacks, or it makes (<number>) ([\w ]+) attacks if it used ([\w ]+) this turn"
    )
    .captures(multiattack)?;
    let more = figure_in(&found, 3)? - figure_in(&found, 1)?;
    (&found[5] == name && found[2] == found[4] && more > 0).then_some((found.get(2)?.as_str(), more))
}
