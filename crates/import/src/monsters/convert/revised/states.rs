//! The clauses that leave a target in some state: conditions, hindrances, damage that lasts, and how those end.

use serde_json::{Value, json};

use super::outcome::{Outcome, Stage, UNTIL_MY_NEXT_TURN};
use super::words::{Words, figure_in};
use crate::monsters::convert::damage::Damage;
use crate::monsters::convert::effect::LASTING;
use crate::monsters::convert::table::{add, put, put_all};
use crate::monsters::prose::conditions;
use crate::pattern::pattern;

/// The conditions that cost their bearer its turn.
pub const DISABLING: [&str; 3] = ["incapacitated", "paralysed", "stunned"];

/// Says whether it has read a clause.
pub fn read(words: &mut Words, outcome: &mut Outcome) -> bool {
    [condition, hindrance, lasting_harm, ending, duration, remark].into_iter().any(|clause| {
        let mut rest = *words;
        let is_read = clause(&mut rest, outcome).is_some();
        *words = if is_read { rest } else { *words };
        is_read
    })
}

fn condition(words: &mut Words, outcome: &mut Outcome) -> Option<()> {
    let stated = pattern!(
        r"^(?:has the|is) (?:<condition>|deafened)(?:(?:,|,? and) (?:<condition>|deafened))*(?: conditions?)?\b"
    );
    let given = conditions(&words.take(stated)?[0]);
    match (outcome.stage, &given[..]) {
        (Stage::SecondFailure, ["petrified"]) => put(&mut outcome.keys, "worsens_to", "petrified"),
        (Stage::SecondFailure, [worse]) => {
            // The trait makes the second save.
            outcome.keys.shift_remove("repeat_save")?;
            outcome.lasts = Some(1);
            outcome.traits.set("Second Failure", json!({ "condition": worse, "turns": LASTING }));
        }
        (Stage::WorseFailure, [same]) if outcome.conditions.contains(same) => outcome.traits.remove(UNTIL_MY_NEXT_TURN),
        (Stage::WorseFailure, [worse]) => outcome.traits.set("Worse Failure", json!({ "condition": worse })),
        _ => {
            let new = Vec::from_iter(given.into_iter().filter(|it| !outcome.conditions.contains(it)));
            let most = if outcome.has("swallows") || outcome.conditions.contains(&"grappled") { 3 } else { 2 };
            (outcome.conditions.len() + new.len() <= most && outcome.admits_state()).then_some(())?;
            outcome.conditions.extend(new);
        }
    }
    Some(())
}

/// `worth` is in percent of what the target deals, as the rules reckon an effect.
fn hamper(outcome: &mut Outcome, way: &str, worth: i64) -> Value {
    outcome.traits.add("Hampers");
    outcome.traits.get("Hampers").into_iter().for_each(|keys| add(keys, "ways", way));
    json!({ "worth": outcome.effect.get("worth").and_then(Value::as_i64).unwrap_or(0) + worth })
}

fn hindrance(words: &mut Words, outcome: &mut Outcome) -> Option<()> {
    let penalty = pattern!(
        r"^rolls (<dice>) whenever it makes an ability check or attack roll and subtracts the number rolled from the d20 test"
    );
    let mut tried = outcome.clone();
    let effect = match () {
        () if words.skip(pattern!(r"^can't take reactions")) => json!({ "dazed": true }),
        () if words.skip(pattern!(r"^can't regain hit points")) => json!({ "withers": true }),
        () if words.skip(pattern!(r"^has disadvantage on strength-based d20 tests?")) => json!({ "feeble": true }),
        () if words.skip(pattern!(r"^has disadvantage on the next attack roll it makes")) => {
            json!({ "edge": -1, "once": true })
        }
        () if words.skip(pattern!(r"^has disadvantage on (?:ability checks and )?attack rolls")) => {
            json!({ "edge": -1 })
        }
        () if let Some(found) = words.take(pattern!(r"^speed decreases by (\d{1,3}) <feet>")) => {
            json!({ "to_speed": -figure_in(&found, 1)? })
        }
        () if let Some(found) = words.take(pattern!(r"^takes a -(\d) penalty to ac")) => {
            json!({ "to_ac": -figure_in(&found, 1)? })
        }
        () if let Some(found) = words.take(penalty) => {
            json!({ "to_attacks": format!("-{}", found[1].replace(' ', "")) })
        }
        () if let Some(found) =
            words.take(pattern!(r"^rolls 1d(8|10) to determine what it does during the current turn.*")) =>
        {
            tried.lasts = Some(1);
            json!({ "confusion": figure_in(&found, 1) })
        }
        () if words
            .skip(pattern!(r"^acts as an ally to <who> and is under its control(?: while within \d+ feet of it)?")) =>
        {
            json!({ "dominated": true })
        }
        () if words.skip(pattern!(r"^is transported to a harmless demiplane")) => json!({ "absent": true }),
        () if let Some(found) = words.take(pattern!(r"^subtracts \d+ ?\((<dice>)\) from its damage rolls")) => {
            tried.traits.set("Hampers", json!({ "less_damage": found[1].replace(' ', "") }));
            json!({ "worth": if tried.effect.contains_key("feeble") { -45 } else { -15 } })
        }
        () if words.skip(pattern!(r"^speed is halved")) => hamper(&mut tried, "half_speed", -3),
        () if words.skip(pattern!(r"^speed is 0")) => hamper(&mut tried, "no_speed", -10),
        () if words.skip(pattern!(r"^can take either an action or a bonus action on its turn, not both")) => {
            hamper(&mut tried, "no_bonus_action", -10)
        }
        () if words.skip(pattern!(r"^can't take a bonus action or reaction")) => {
            put(&mut tried.effect, "dazed", true);
            hamper(&mut tried, "no_bonus_action", -10)
        }
        () if words.skip(pattern!(r"^can move or take one action on its turn, not both")) => {
            hamper(&mut tried, "move_or_act", -5)
        }
        () if words.skip(pattern!(r"^has disadvantage on saving throws to maintain concentration")) => {
            hamper(&mut tried, "distracted", -3)
        }
        () if words.skip(pattern!(r"^can't cast spells with a verbal component")) => {
            hamper(&mut tried, "silenced", -20)
        }
        () => return None,
    };
    (tried.admits_state() && !tried.has("swallows")).then_some(())?;
    put_all(&mut tried.effect, effect.as_object()?);
    *outcome = tried;
    Some(())
}

fn lasting_harm(words: &mut Words, outcome: &mut Outcome) -> Option<()> {
    let ongoing = if words.skip(pattern!(r"^starts burning")) {
        outcome.traits.add("Ignites");
        json!({ "damage": "1d4", "type": "fire" })
    } else {
        let turn = pattern!(r"^ ?at the (?:start|end) of (?:each of (?:its|<who>) turns|<who> next turn),?");
        let is_timed = words.skip(turn);
        let mut parts = words.damage_after(pattern!(r"^ ?(?:the (?:\w+ )?target )?(?:takes|loses) "))?;
        parts.extend(words.damage_after(pattern!(r"^ plus ")).into_iter().flatten());
        (is_timed || words.skip(turn)).then_some(())?;
        match &parts[..] {
            [_] => {}
            // A unit suffers one type of damage at a time, and a gullet can deal another.
            [_, Damage { dice, kind }] if outcome.has("swallows") => {
                let crush =
                    json!({ "name": outcome.name, "automatic": true, "damage": dice.to_string(), "type": kind });
                outcome.of_unit.set("Gullet", json!({ "crush": crush }));
            }
            _ => return None,
        }
        parts[0].to_value()
    };
    (!outcome.has("ongoing") && outcome.admits_state()).then(|| put(&mut outcome.keys, "ongoing", ongoing))
}

fn ending(words: &mut Words, outcome: &mut Outcome) -> Option<()> {
    let each_turn = pattern!(
        r"^(?:repeats the save at the end of each of its turns|at the end of each of its turns, the target repeats the save)"
    );
    let once = pattern!(
        r"^(?:repeats the save at the end of its next turn(?: if it is still <condition>)?|(?:at which point|when) it repeats the save)"
    );
    let on_damage = pattern!(
        r"^(?:(?:this effect )?ends (?:for the target|early) if (?:it|the target) takes (?:any )?damage|until it takes damage)"
    );
    let key = match () {
        () if words.skip(each_turn) || words.skip(once) => outcome.save.as_ref().map(|_| "repeat_save")?,
        () if words.skip(on_damage) => "ends_on_damage",
        () if words.skip(pattern!(
            r"^repeats the save whenever it takes damage(?: as well as after every 24 hours[^,]*)?"
        )) =>
        {
            outcome.save.as_ref().map(|_| "save_on_damage")?
        }
        () => return None,
    };
    match outcome.stage {
        Stage::SecondFailure if key != "save_on_damage" => put(outcome.traits.get("Second Failure")?, key, true),
        // That trait's unconsciousness ends so.
        Stage::WorseFailure if key == "ends_on_damage" => {}
        Stage::Hit | Stage::Failure => put(&mut outcome.keys, key, true),
        _ => return None,
    }
    Some(())
}

/// In the bearer's turns.
fn duration(words: &mut Words, outcome: &mut Outcome) -> Option<()> {
    let next_turn = pattern!(
        r"^(?:this effect lasts )?(?:until|before) the (start|end) of (its|the target's|<who>) (?:next )?turn"
    );
    let turns = if let Some(found) = words.take(next_turn) {
        if &found[1] == "end" && !matches!(&found[2], "its" | "the target's") {
            outcome.traits.add(UNTIL_MY_NEXT_TURN);
        }
        1
    } else if let Some(found) =
        words.take(pattern!(r"^(?:for|after) (\d{1,3}) (round|minute|hour|day)s?(?:, it succeeds automatically)?"))
    {
        let each = match &found[2] {
            "round" => 1,
            "minute" => 10,
            _ => LASTING,
        };
        (figure_in(&found, 1)? * each).clamp(1, LASTING)
    } else {
        return None;
    };
    match outcome.stage {
        Stage::SecondFailure => outcome.traits.get("Second Failure").into_iter().for_each(|it| put(it, "turns", turns)),
        Stage::WorseFailure => outcome.traits.set("Worse Failure", json!({ "turns": turns })),
        // One length holds for all that an action leaves, and the shorter never makes it stronger.
        _ => outcome.lasts = Some(outcome.lasts.map_or(turns, |other| other.min(turns))),
    }
    Some(())
}

/// Words that only say what the keys do, or that tell only after a fight.
fn remark(words: &mut Words, outcome: &mut Outcome) -> Option<()> {
    let within = pattern!(r"^(?:while (<condition>|deafened|swallowed|wounded|in the \w+)\b|until this poison ends)");
    if let Some(found) = words.take(within) {
        let state = found.get(1).map_or("poisoned", |state| state.as_str());
        let is_so = outcome.conditions.contains(&state) || conditions(state).is_empty();
        return is_so.then_some(());
    }
    let remarks = [
        pattern!(r"^ending the effect on itself on a success|^instead of the <condition> condition"),
        pattern!(r"^(?:or )?(?:until )?a creature within 5 feet of it takes an action to wake it"),
        pattern!(r"^or until it ends its turn with <who> out of line of sight"),
        pattern!(r"^until <who> dies or is on a different plane of existence from the target"),
        pattern!(r"^at which point (?:it reappears in an unoccupied space.*|the \w+ disappears)"),
        pattern!(r"^(?:the target's )?hit point maximum doesn't return to normal when finishing a long rest"),
        pattern!(r"^moves with the \w+$"),
        pattern!(r"^repeats the save every 24 hours that elapse"),
        // Nobody is held for long enough to run out of air.
        pattern!(r"^is suffocating(?: unless it can breathe water)?"),
    ];
    remarks.into_iter().any(|remark| words.skip(remark)).then_some(())
}
