//! The clauses that hold a target: grapples, gullets, webs, and clinging to it.

use serde_json::json;

use super::outcome::Outcome;
use super::words::{Words, figure_in};
use crate::monsters::convert::effect::save;
use crate::monsters::convert::table::put;
use crate::monsters::prose::titled;
use crate::pattern::pattern;

/// Says whether it has read a clause.
pub fn read(words: &mut Words, outcome: &mut Outcome) -> bool {
    [grapple, gullet, bonds, latch, possession].into_iter().any(|clause| {
        let mut rest = *words;
        let is_read = clause(&mut rest, outcome).is_some();
        *words = if is_read { rest } else { *words };
        is_read
    })
}

fn grapple(words: &mut Words, outcome: &mut Outcome) -> Option<()> {
    if words.skip(pattern!(r"^<who> can give it the grappled condition")) {
        outcome.admits_state().then(|| outcome.conditions.push("grappled"))?;
        return Some(());
    } else if words.skip(pattern!(r"^is pulled into <who> space")) {
        return Some(());
    }
    outcome.conditions.contains(&"grappled").then_some(())?;
    let limbs = pattern!(r"^from one of (<number>) \w+|^<who> can grapple one \w+ creature or up to (<number>) [\w ]+");
    let remarks = pattern!(
        r"^(?:until the grapple ends|from (?:both|all) [\w' ]+|can't teleport|<who> can (?:smother|have) only one creature[\w ]* at a time|when <who> moves, the grappled target moves with it.*|while grappling the target, <who> can't take this action|as an action, a creature within 5 feet of <who> can pull a creature out.*|the \w+ can be damaged, freeing a creature.*|damaging the \w+ deals no damage to.*)"
    );
    if let Some(found) = words.take(pattern!(r"^\(escape dc (\d{1,2})\)")) {
        put(&mut outcome.keys, "escape", figure_in(&found, 1));
        // A limb holds one creature, and cannot be used on another meanwhile.
        outcome.traits.add("Grip");
    } else if let Some(found) = words.take(limbs) {
        outcome.traits.set("Grip", json!({ "most": figure_in(&found, 1).or(figure_in(&found, 2)) }));
    } else if words.skip(pattern!(r"^instead of dealing damage")) {
        outcome.traits.add("Smothers");
    } else if words.skip(pattern!(r"^ability checks made to escape this grapple have disadvantage")) {
        outcome.traits.add("Sticky");
    } else if let Some(found) = words.take(pattern!(r"^can't be targeted by <who>'s ([\w ]+)$")) {
        outcome.of_unit.set("Unwieldy", json!({ "attack": titled(&found[1]) }));
    } else {
        return (shares_damage(words, outcome) || words.skip(remarks)).then_some(());
    }
    Some(())
}

fn shares_damage(words: &mut Words, outcome: &mut Outcome) -> bool {
    let shares = words.skip(pattern!(
        r"^<who> halves the damage it takes \(round down\), and the target takes the same amount of damage"
    ));
    if shares {
        outcome.of_unit.add("Damage Transfer");
    }
    shares
}

fn gullet(words: &mut Words, outcome: &mut Outcome) -> Option<()> {
    if words.skip(pattern!(r"^(?:<who> swallows the target|is (?:swallowed(?: by the [\w'-]+)?|engulfed))")) {
        return outcome.admits_state().then(|| put(&mut outcome.keys, "swallows", true));
    }
    outcome.has("swallows").then_some(())?;
    let retching = pattern!(r"^if <who> takes (\d{1,3}) damage or more on a single turn from .* or regurgitate .*");
    let blocked = pattern!(
        r"^while swallowing the target, <who> can't use ([\w ]+)|^can't use ([\w ]+) while it has a swallowed target"
    );
    let remarks = pattern!(
        r"^(?:(?:is )?no longer grappled|the grappled condition ends|isn't grappled but|can't teleport|has total cover against attacks and other effects outside the [\w'-]+|if <who> dies, [\w ]+ (?:is no longer|no longer has the) restrained.*|when <who> moves, the engulfed target moves with it|on a successful check, the target escapes.*|if there is no unoccupied space, the target fails the save instead)"
    );
    if let Some(found) = words.take(retching) {
        outcome.of_unit.set("Gullet", json!({ "retches_at": figure_in(&found, 1), "dc": save(&found[0])?.1 }));
    } else if let Some(found) = words.take(blocked) {
        outcome.of_unit.set("Gullet", json!({ "blocks": titled(found.get(1).or(found.get(2))?.as_str()) }));
    } else if words.skip(pattern!(r"^<who> can have only one \w+ swallowed at a time")) {
        outcome.of_unit.set("Gullet", json!({ "most": 1 }));
    } else if words.skip(pattern!(r"^can't cast spells with a verbal component")) {
        outcome.of_unit.set("Gullet", json!({ "silences": true }));
    } else if words.skip(pattern!(r"^if that damage doesn't kill it, <who> disgorges it.*")) {
        outcome.of_unit.set("Gullet", json!({ "disgorges": true }));
    } else if let Some(found) =
        words.take(pattern!(r"^can try to escape by taking an action to make a dc (\d{1,2}) .* check"))
    {
        put(&mut outcome.keys, "escape", figure_in(&found, 1));
    } else {
        return words.skip(remarks).then_some(());
    }
    Some(())
}

fn bonds(words: &mut Words, outcome: &mut Outcome) -> Option<()> {
    let found = words.take(pattern!(r"^until the \w+ is destroyed \(ac (\d{1,2})[;,] hp (\d{1,3})([^()]*)\)"))?;
    let only_one =
        words.skip(pattern!(r"^, <who> uses a bonus action to release the target, or <who> uses [\w ]+ again"));
    let stats = json!({
        "ac": figure_in(&found, 1),
        "health": figure_in(&found, 2).filter(|&health| health > 0)?,
        "burns": found[3].contains("vulnerability to fire"),
        "yields": pattern!(r"immunity to [^;]*bludgeoning").is_match(&found[3]),
        "only_one": only_one,
    });
    (outcome.conditions == ["restrained"]).then(|| outcome.traits.set("Binds", stats))
}

/// Nobody can break free of it, and like any hold it ends when its holder falls.
fn possession(words: &mut Words, outcome: &mut Outcome) -> Option<()> {
    let possesses = pattern!(
        r"^is possessed by <who>; <who> disappears, and the target has the incapacitated condition and loses control of its body"
    );
    words.take(possesses)?;
    outcome.admits_state().then(|| outcome.conditions.push("incapacitated"))?;
    put(&mut outcome.keys, "escape", 0);
    Some(())
}

fn latch(words: &mut Words, outcome: &mut Outcome) -> Option<()> {
    if words.skip(pattern!(r"^<who> attaches to (?:it\b|the target)")) {
        let stats = json!({ "attack": outcome.name, "largest": outcome.size });
        return outcome.has("hit").then(|| outcome.of_unit.set("Latch", stats));
    }
    outcome.of_unit.has("Latch").then_some(())?;
    let hood =
        pattern!(r"^<who> had advantage on the attack roll, it covers the target, which has the blinded condition.*");
    let drains = pattern!(r"^while attached, <who> can't make [\w ]+ attacks, and the target takes ");
    let remarks = pattern!(
        r"^(?:<who> can't make [\w ]+ attacks against other targets|(?:on its turn, )?<who> can detach itself .*|while attached to a target, <who> can attack only the target but has advantage on its attack rolls|speed becomes 0, .* moves with the target|the target or a creature within 5 feet of it can detach <who> as an action)"
    );
    let stats = match () {
        () if words.skip(hood) => json!({ "blinds": true, "largest": outcome.size }),
        () if words.skip(pattern!(r"^while <who> is attached, the target has the blinded condition")) => {
            json!({ "envelops": true })
        }
        () if let Some(found) =
            words.take(pattern!(r"^[\w ]+ can take an action to try to detach .* dc (\d{1,2}) strength.*")) =>
        {
            json!({ "escape": figure_in(&found, 1) })
        }
        () if let Some([drain]) = words.damage_after(drains).as_deref() => {
            words.take(pattern!(r"^ at the start of each of <who> turns"))?;
            json!({ "drain": drain.dice.to_string(), "type": drain.kind })
        }
        () => return (shares_damage(words, outcome) || words.skip(remarks)).then_some(()),
    };
    outcome.of_unit.set("Latch", stats);
    Some(())
}
