//! The traits of a stat block.

use serde_json::json;

use super::Gift;
use crate::monsters::block::{Block, Feature};
use crate::monsters::convert::action::put_damage;
use crate::monsters::convert::damage::Damage;
use crate::monsters::convert::revised::is_worded_so;
use crate::monsters::convert::revised::outcome::Outcome;
use crate::monsters::convert::revised::roll;
use crate::monsters::convert::revised::words::{Words, figure_in};
use crate::monsters::convert::table::{Table, put, with};
use crate::monsters::limit::Limit;
use crate::monsters::prose::{damage_types, figure};
use crate::pattern::pattern;

impl Gift {
    /// What it does to those who are near.
    pub fn presence(&mut self, feature: &Feature, words: &mut Words, block: &Block) -> Option<()> {
        let text = words.0;
        if is_worded_so(feature) && pattern!(r"^<who> explodes when it dies\.").is_match(text) {
            let blast = self.roll(&feature.name, words, block)?;
            return self.give("Death Burst", json!({ "blast": blast }));
        } else if is_worded_so(feature) && pattern!(r"dc \d+, [^.]* that starts its turn").is_match(text) {
            let keys = self.roll(&feature.name, words, block)?;
            return self.aura(keys);
        }
        let mut keys = Table::new();
        put(&mut keys, "name", feature.name.as_str());
        put(&mut keys, "automatic", true);
        let tramples =
            pattern!(r"^[^.]*\. the first time it enters a creature's space on a turn, that creature takes ");
        if let Some(parts) = words.damage_after(tramples) {
            put_damage(&mut keys, &parts);
            self.items.push(("bonus_actions", keys));
            return Some(());
        }
        let harms = pattern!(
            r"^at the end of each of <who> turns, each creature (?:of <who> choice )?in an? (\d{1,3})-foot emanation originating from <who> takes "
        );
        put(&mut keys, "range", figure(harms, text));
        put_damage(&mut keys, &words.damage_after(harms)?);
        let mut outcome = Outcome::default();
        if words.skip(pattern!(r"^ unless <who> has the incapacitated condition")) {
            outcome.traits.add("Willed");
        }
        if words.skip(pattern!(r"^\. creatures and flammable objects in the emanation start burning")) {
            roll::add_sentence(&mut outcome, "it starts burning", block);
        }
        outcome.write(&mut keys);
        self.aura(keys)
    }

    /// The limb must have a stat block in the same file, or the unit could not be used.
    pub fn limbs(&mut self, words: &mut Words, limit: &Limit, others: &[String]) -> Option<()> {
        let severs = pattern!(
            r"^if <who> ends any turn bloodied and took ([1-9]\d?)\+ slashing damage during that turn, [^.]* becomes an? ([\w ]+)\. [^.]*\. <who> has 1 exhaustion level for each missing limb, and it grows replacement limbs the next time it regains hit points"
        );
        let found = words.take(severs)?;
        let limb = others.iter().find(|name| name.eq_ignore_ascii_case(&found[2]))?;
        self.give("Severed Limbs", json!({ "into": limb, "damage": figure_in(&found, 1), "uses": limit.uses?.min(5) }))
    }

    /// A trait that needs no more than a figure or two.
    pub fn nature(&mut self, words: &mut Words, block: &Block) -> Option<()> {
        let fury = pattern!(
            r"^(?:while bloodied, <who> has advantage on (melee )?attack rolls( and saving throws)?|<who> has advantage on (melee )?attack rolls( and saving throws)? while it is bloodied)\.?$"
        );
        let authority = pattern!(
            r"^while in an? (\d{1,3})-foot emanation originating from <who>, <who> and its allies have advantage on attack rolls and saving throws, provided <who> doesn't have the incapacitated condition"
        );
        let blunts = pattern!(
            r"^(?:\. )?nonmagical ammunition is destroyed [^.]*\. any nonmagical weapon takes a cumulative -1 penalty to attack rolls.*"
        );
        let heads = pattern!(
            r"^<who> has (<number>) heads\. whenever <who> takes 25 damage or more on a single turn, one of its heads dies.* regains (\d{1,3}) hit points when it grows new heads"
        );
        let barbs = pattern!(
            r"^at the start of each of its turns, <who> deals \d+ \((<dice>)\) piercing damage to any creature it is grappling or any creature grappling it"
        );
        if let Some([Damage { dice, kind }]) =
            words.damage_after(pattern!(r"^a creature that hits <who> with a melee attack roll takes ")).as_deref()
        {
            self.give("Heated Body", json!({ "damage": dice.to_string(), "type": kind }));
            if !blunts.is_match(words.0) {
                return Some(());
            }
        }
        let reflects = pattern!(
            r"^if <who> is targeted by a magic missile spell or a spell that requires a ranged attack roll, roll 1d6\. on a 1-5, <who> is unaffected\. on a 6, <who> is unaffected.*"
        );
        let rages = pattern!(
            r"^whenever <who> starts its turn bloodied, roll 1d6\. on a 6, <who> goes berserk.* no longer bloodied"
        );
        let stiffens = pattern!(
            r"^if <who> takes <type> damage, its speed decreases by (\d{1,3}) feet until the end of its next turn"
        );
        let engulfs = pattern!(
            r"^<who> fills its entire space(?:.* can hold one large creature or up to (<number>) medium or small creatures)?.*"
        );
        let is_agile =
            pattern!(r"^<who> doesn't provoke an opportunity attack when it (?:moves|flies) out of an enemy's reach");
        let is_blurred = pattern!(
            r"^attack rolls against <who> are made with disadvantage unless <who> has the incapacitated condition"
        );
        let shrugs = pattern!(
            r"^<who> automatically succeeds on saving throws against spells and other magical effects, and the attack rolls of spells automatically miss it"
        );
        let (name, stats) = match () {
            () if let Some(found) = words.take(fury) => {
                let has = |group: usize| found.get(group).or(found.get(group + 2)).is_some();
                ("Bloodied Fury", json!({ "melee": has(1), "on_saves": has(2) }))
            }
            () if let Some(found) = words.take(authority) => ("Authority", json!({ "feet": figure_in(&found, 1) })),
            () if words.skip(blunts) => ("Corrosive Body", json!({ "blunts": true })),
            () if let Some(found) = words.take(barbs) => {
                ("Barbs", json!({ "damage": found[1].replace(' ', ""), "both_ways": true }))
            }
            () if let Some(found) = words.take(heads) => {
                let mut keys = with(
                    "Heads",
                    json!({ "heads": figure_in(&found, 1).filter(|&it| it <= 50)?, "regains": figure_in(&found, 2) }),
                )?;
                keys.insert("wary".into(), false.into());
                self.items.push(("traits", keys));
                return Some(());
            }
            () if words.skip(reflects) => {
                let mut keys = with("Reflective", json!({}))?;
                keys.insert("lines".into(), false.into());
                self.items.push(("traits", keys));
                return Some(());
            }
            () if words.skip(rages) => {
                words.skip(pattern!(r"^\. <who> creator, if within \d+ feet.*"));
                ("Berserk", json!({ "below": block.health? / 2, "calms": true }))
            }
            () if let Some(found) = words.take(stiffens) => {
                ("Aversion", json!({ "type": damage_types(&found[0]).first(), "feet": figure_in(&found, 1) }))
            }
            () if let Some(found) = words.take(engulfs) => {
                // A Large space has four squares.
                ("Gullet", json!({ "most": figure_in(&found, 1).unwrap_or(4).max(1) }))
            }
            () if words.skip(is_agile) => ("Flyby", json!({})),
            () if words.skip(is_blurred) => ("Blurred", json!({})),
            () if words.skip(shrugs) => ("Greater Magic Resistance", json!({})),
            () => return None,
        };
        self.give(name, stats)
    }
}
