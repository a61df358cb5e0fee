//! The reactions, each of which has a `Trigger` and a `Response`.

use serde_json::{Value, json};

use super::Gift;
use crate::monsters::block::{Block, Feature};
use crate::monsters::convert::revised::outcome::Outcome;
use crate::monsters::convert::revised::outcome::UNTIL_MY_NEXT_TURN;
use crate::monsters::convert::revised::roll;
use crate::monsters::convert::revised::words::{Words, figure_in};
use crate::monsters::convert::table::{Table, add, put, put_all, with};
use crate::monsters::limit::Limit;
use crate::pattern::pattern;

impl Gift {
    pub fn reaction(&mut self, feature: &Feature, words: &mut Words, block: &Block, limit: &Limit) -> Option<()> {
        let deflects = pattern!(
            r"^trigger: <who> is hit by a ranged attack roll and takes bludgeoning, piercing, or slashing damage from it\. response: <who> reduces the damage it takes from the attack by \d+ \((<dice>)\), and if that damage is reduced to 0, [^.]*\. "
        );
        let helps = pattern!(
            r"^trigger: <who> or another creature within (\d{1,3}) feet makes an ability check or a saving throw\. response: <who> adds (\d{1,2}) to the roll"
        );
        if let Some(found) = words.take(deflects).filter(|_| limit.uses.is_none()) {
            let power = self.roll(&feature.name, words, block)?;
            return self.give(
                "Deflect Missile",
                json!({ "amount": found[1].replace(' ', ""), "recharge": limit.recharge, "power": power }),
            );
        } else if let Some(found) = words.take(helps).filter(|_| limit.recharge.is_none()) {
            let uses = limit.uses.unwrap_or(99);
            return self.give(
                "Ingenuity",
                json!({ "bonus": figure_in(&found, 2), "uses": uses, "feet": figure_in(&found, 1) }),
            );
        }
        (!limit.is_limited()).then_some(())?;
        let stares = pattern!(r"^trigger: a creature <who> can see starts its turn within (\d{1,3}) feet of [^.]*\. ");
        let splits = pattern!(
            r"^trigger: while <who> is large or medium and has 10\+ hit points, it becomes bloodied or is subjected to lightning or slashing damage\. response: <who> splits into two new .*"
        );
        let redirects = pattern!(
            r"^trigger: a creature <who> can see makes an attack roll against it\. response: <who> chooses a small or medium ally within 5 feet of itself\. [^.]* the ally becomes the target of the attack instead"
        );
        let pursues = pattern!(
            r"^trigger: another creature <who> can see ends its move within (\d{1,3}) feet of <who>\. response: <who> uses teleport, but its destination space must be within 10 feet of the triggering creature"
        );
        match () {
            () if let Some(found) = words.take(stares) => {
                let mut keys = self.roll(&feature.name, words, block)?;
                put(&mut keys, "range", figure_in(&found, 1));
                add(&mut keys, "traits", with("Willed", json!({ "reaction": true }))?);
                self.aura(keys)
            }
            () if words.skip(splits) => {
                let splits = if block.kind.contains("medium") { 1 } else { 2 };
                self.give("Split", json!({ "into": block.name, "splits": splits, "bloodied": true }))
            }
            () if words.skip(redirects) => self.give("Redirect", json!({})),
            () if let Some(found) = words.take(pursues) => {
                self.give("Pursuit", json!({ "feet": figure_in(&found, 1) }))
            }
            () => self.give("Retort", retort(feature, words, block)?),
        }
    }
}

/// The stats of a reaction to being hit that does more than parry.
fn retort(feature: &Feature, words: &mut Words, block: &Block) -> Option<Value> {
    let riposte = pattern!(
        r"^trigger: <who> is hit by a melee attack roll[\w ]*\. response: <who> adds (\d{1,2}) to its ac against that attack[^.]*\. on a miss, <who> makes one ([\w ]+) attack against the triggering creature(?: if within range)?"
    );
    if let Some(found) = words.take(riposte) {
        let power = roll::of_action_called(&found[2], block)?;
        return Some(json!({ "parry": figure_in(&found, 1), "power": power, "riposte": true }));
    }
    words.take(pattern!(r"^trigger: (?:an attack roll hits <who>|<who> is hit by an attack roll)\. response: "))?;
    if let Some(found) = words.take(pattern!(r"^<who> uses ([\w ]+)")) {
        return Some(json!({ "power": roll::of_action_called(&found[1], block)? }));
    }
    let parry = figure_in(
        &words
            .take(pattern!(r"^<who> adds (\d{1,2}) to its ac against th\w+ attack, possibly causing [\w ]+ to miss"))?,
        1,
    );
    // It lands beside its attacker.
    let lands = pattern!(
        r"^, and <who> teleports up to (\d{1,3}) feet [^.]*\. each creature of its choice that it can see within 5 feet of its destination space (has the [^.]*)"
    );
    let Some(found) = words.take(lands) else { return Some(json!({ "parry": parry })) };
    let (mut outcome, mut power) = (Outcome::default(), Table::new());
    roll::add_sentence(&mut outcome, &found[2], block).then_some(())?;
    outcome.traits.remove(UNTIL_MY_NEXT_TURN);
    put_all(
        &mut power,
        json!({ "name": feature.name, "automatic": true, "ranged": true, "range": figure_in(&found, 1) })
            .as_object()?,
    );
    outcome.write(&mut power);
    Some(json!({ "parry": parry, "power": power }))
}
