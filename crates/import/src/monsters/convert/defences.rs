//! A monster's resistances, immunities and vulnerabilities.

use serde_json::json;

use super::omissions::Omissions;
use super::table::{self, Table, put, with};
use crate::monsters::block::Block;
use crate::monsters::prose::{PHYSICAL, conditions, damage_types};
use crate::pattern::{DAMAGE_TYPES, pattern};

pub fn add(block: &Block, unit: &mut Table, left_out: &mut Omissions) {
    let mut condition_immune = Vec::new();
    for (key, list) in
        [("resist", &block.resistances), ("immune", &block.immunities), ("vulnerable", &block.vulnerabilities)]
    {
        let (mut always, mut nonmagical) = (Vec::new(), Vec::new());
        // Some lists have only a comma before the clause about weapons.
        let list = pattern!(r", (?:and )?(bludgeoning,? (?:and )?piercing,? (?:and )?slashing (?:damage )?from)")
            .replace(list, "; $1");
        for clause in list.split(';').map(|clause| clause.trim_matches([' ', '.', ',', '-'])) {
            // It has cast that spell before the fight, and its master is no foe.
            let clause = &*pattern!(r" \((?:with mind blank|except from its [\w ]*master)\)").replace(clause, "");
            let plain = pattern!(r"\b(?:<type>|<condition>|deafened|exhaust\w+|and|damage|none)\b|[ ,.]");
            let spared = pattern!(r"^all(?: damage)?(?: types)?(?:,? (?:except|but)(?: for)? (.*))?$").captures(clause);
            let spared = spared.map(|found| found.get(1).map_or("", |spared| spared.as_str()));
            if let Some(spared) = spared.filter(|spared| plain.replace_all(spared, "").is_empty()) {
                always.extend(DAMAGE_TYPES.split('|').filter(|kind| !spared.contains(kind)));
            } else if plain.replace_all(clause, "").is_empty() {
                always.extend(damage_types(clause));
                condition_immune.extend(conditions(clause).into_iter().filter(|_| key == "immune"));
            } else if key != "vulnerable" && pattern!(r"non-? ?magical").is_match(clause) && !clause.contains('(') {
                // In `fire, nonmagical piercing`, only what weapons deal depends on magic.
                let is_bound = |kind: &&str| PHYSICAL.contains(kind) || clause.contains(&format!("magical {kind}"));
                let (bound, free): (Vec<_>, Vec<_>) = damage_types(clause).into_iter().partition(is_bound);
                nonmagical.extend(if bound.is_empty() { PHYSICAL.into() } else { bound });
                always.extend(free);
                condition_immune.extend(conditions(clause).into_iter().filter(|_| key == "immune"));
            } else if key == "vulnerable"
                && pattern!(r"^<type> from magic weapons(?: wielded by good creatures)?$").is_match(clause)
            {
                table::add(unit, "traits", with("Bane", json!({ "type": damage_types(clause)[0] })));
            } else if key == "vulnerable"
                && pattern!(r"^<type> damage from weapons wielded by creatures under the effect of a bless spell$")
                    .is_match(clause)
            {
                table::add(unit, "traits", with("Blessed Bane", json!({ "type": damage_types(clause)[0] })));
            } else {
                // The plain items of a list hold, whatever is said of another.
                let (plain_items, others): (Vec<_>, Vec<_>) = clause.split(", ").partition(|item| {
                    clause.contains('(') && !clause.contains("from") && plain.replace_all(item, "").is_empty()
                });
                always.extend(damage_types(&plain_items.join(" ")));
                condition_immune.extend(conditions(&plain_items.join(" ")).into_iter().filter(|_| key == "immune"));
                left_out.note(format!("{key}: {}", summary(&others.join(", "))));
            }
        }
        put(unit, key, sorted(always));
        put(unit, &format!("{key}_nonmagical"), sorted(nonmagical));
    }
    put(unit, "condition_immune", sorted(condition_immune));
}

/// Names a clause by its kinds of damage, if it has any.
fn summary(clause: &str) -> String {
    match [damage_types(clause), conditions(clause)].concat() {
        kinds if kinds.is_empty() => clause.into(),
        kinds => format!("{}, in some cases", kinds.join(", ")),
    }
}

fn sorted(mut names: Vec<&str>) -> Vec<&str> {
    names.sort_unstable();
    names.dedup();
    names
}
