//! The bonus actions that have no roll of their own.

use serde_json::{Value, json};

use super::Gift;
use crate::monsters::block::{Block, Feature};
use crate::monsters::convert::revised::roll;
use crate::monsters::convert::revised::turns::{movement, quickened_by};
use crate::monsters::convert::revised::words::{Words, figure_in};
use crate::monsters::convert::table::{Table, add, listed, make_feature, put, put_all, with};
use crate::monsters::limit::Limit;
use crate::monsters::prose::figure;
use crate::pattern::pattern;

impl Gift {
    /// A bonus action that it can take in every turn, to get about or to go unseen.
    pub fn footwork(&mut self, words: &mut Words, block: &Block) -> Option<()> {
        let takes = pattern!(
            r"^(?:while in dim light or darkness, )?<who> takes the ((?:(?:dash|disengage|hide),? (?:or )?)+)action\.?$"
        );
        let prowls = pattern!(
            r"^<who> moves up to its speed without provoking opportunity attacks\. at the end of this movement, <who> can take the hide action"
        );
        let leaps = pattern!(r"^<who> jumps up to (\d{1,3}) feet by spending (\d{1,2}) feet of movement");
        let charges = pattern!(
            r"^<who> moves up to (half )?its speed(?: or \w+ speed)? straight toward an enemy it can (?:see|sense)"
        );
        let vanishes = pattern!(
            r"^[\w ]+ (?:has|have) the invisible condition until <who> concentration ends on this effect, which ends early immediately after <who> makes an attack roll.*"
        );
        let feeds = pattern!(
            r"^constitution saving throw: dc (\d{1,2}), one living creature <who> can see within 5 feet that has 0 hit points\. failure:? the target dies, and <who> regains \d+ \((<dice>)\) hit points"
        );
        let choices = match () {
            () if let Some(found) = words.take(takes) => found.get(1)?.as_str(),
            () if words.skip(prowls) => "dash, disengage, hide",
            () if let Some(found) = words.take(leaps) => {
                return self.give(
                    "Aggressive",
                    json!({ "feet": (figure_in(&found, 1)? - figure_in(&found, 2)?).max(0), "speeds": 0 }),
                );
            }
            () if let Some(found) = words.take(charges) => {
                return self.give("Aggressive", json!({ "speeds": found.get(1).map(|_| "1/2") }));
            }
            () if words.skip(vanishes) => {
                self.give("Unseen", json!({}));
                return self.give("Vanishes", json!({}));
            }
            () if let Some(found) = words.take(feeds) => {
                return self
                    .give("Consume Life", json!({ "dc": figure_in(&found, 1), "heal": found[2].replace(' ', "") }));
            }
            () => return None,
        };
        if choices.contains("dash") {
            self.give("Aggressive", json!({}));
        }
        if choices.contains("hide") {
            let stealth = block.stealth.or(block.modifier(1)).unwrap_or(0);
            self.give("Nimble Escape", json!({ "stealth": stealth, "only_hides": !choices.contains("disengage") }));
        } else if choices.contains("disengage") {
            self.give("Flyby", json!({}));
        }
        Some(())
    }

    pub fn bonus_action(&mut self, feature: &Feature, words: &mut Words, block: &Block, limit: &Limit) -> Option<()> {
        let rampage = pattern!(
            r"^immediately after dealing damage to a creature that (?:is|was) already bloodied, <who> (?:moves|can move) up to half its speed, and it makes one ([\w ]+) attack"
        );
        if let Some(found) = words.take(rampage).filter(|_| limit.recharge.is_none()) {
            let attack = roll::of_action_called(&found[1], block)?;
            return self.give("Rampage", json!({ "attack": attack.get("name"), "bloodied": true, "uses": limit.uses }));
        }
        let mut keys = Table::new();
        put(&mut keys, "name", feature.name.as_str());
        put_all(&mut keys, power(feature, words, block)?.as_object()?);
        put(&mut keys, "recharge", limit.recharge);
        put(&mut keys, "uses", limit.uses);
        put(&mut keys, "short_rest", limit.short_rest);
        let is_weighed = keys.contains_key("on");
        if is_weighed {
            make_feature(&mut keys);
            put(&mut keys, "cast", "bonus_action");
        }
        self.items.push((if is_weighed { "innate" } else { "bonus_actions" }, keys));
        Some(())
    }
}

/// The keys of a bonus action with no roll.
fn power(feature: &Feature, words: &mut Words, block: &Block) -> Option<Value> {
    let rallies = pattern!(
        r"^<who> or one creature of its choice that can see or hear it gains \d+ \((<dice>)\) temporary hit points and has advantage on attack rolls until the start of <who> next turn"
    );
    let reels = pattern!(
        r"^<who> pulls one creature within (\d{1,3}) feet of itself that is (<condition>) by its [\w ]+ up to (\d{1,3}) feet straight toward itself"
    );
    let drops = pattern!(
        r"^if <who> has a creature grappled, <who> flies up to half its fly speed without provoking opportunity attacks and drops that creature"
    );
    let quickened =
        block.features.iter().filter(|it| it.is_multiattack()).find_map(|it| quickened_by(&feature.key(), &it.text));
    Some(match () {
        () if let Some(found) = words.take(rallies) => {
            json!({ "on": "allies", "temp_health": found[1].replace(' ', ""), "effect": { "edge": 1 } })
        }
        () if let Some(found) = words.take(reels) => {
            let pull = with("Push", json!({ "feet": -figure_in(&found, 3)? }))?;
            json!({
                "automatic": true,
                "ranged": true,
                "range": figure_in(&found, 1),
                "needs": [&found[2]],
                "when": "with_distance",
                "traits": [pull],
            })
        }
        () if words.skip(drops) => {
            // A fall deals a d6 for each 10 feet.
            let dice = (figure(pattern!(r"fly:? (\d{1,4})"), &block.speed)? / 20).clamp(1, 20);
            json!({
                "automatic": true,
                "needs": ["grappled"],
                "damage": format!("{dice}d6"),
                "type": "bludgeoning",
                "condition": "prone",
                "traits": ["Lets Go"],
            })
        }
        () if let Some((attack, more)) = quickened => {
            let mut keys = roll::of_action_called(attack, block)?;
            put(&mut keys, "count", (more > 1).then_some(more));
            put(&mut keys, "after_attack", true);
            if words.skip(pattern!(r"^<who> takes the dash and disengage actions")) {
                add(&mut keys, "traits", listed(with("Move", json!({ "speeds": "1", "blinks": true }))?));
            }
            keys.into()
        }
        () => {
            let stats = movement(words).filter(|_| !words.goes_on())?;
            json!({ "on": "caster", "traits": [listed(with("Move", stats)?)] })
        }
    })
}
