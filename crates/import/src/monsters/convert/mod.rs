//! A stat block as a unit of the `d20` rules.
//!
//! A unit is a `table` of keys, with its `defences`, `traits`, `abilities`, `habits`, `spells` and `routine`. The routine is chosen among what
//! `multiattack` allows, from its `powers` and from each `action` with its `damage`, `effect`, `blows` and `riders`. What none of them uses goes in the unit's `omissions`, if it has any `bearing` on a fight.
//!
//! The wording of 2024 has readers of its own, in `revised`. They leave to these what both editions say alike.

mod abilities;
mod action;
mod bearing;
mod blows;
mod damage;
mod defences;
mod effect;
mod habits;
mod multiattack;
mod omissions;
mod powers;
mod revised;
mod riders;
mod routine;
mod spells;
pub(crate) mod table;
mod traits;

use serde_json::{Value, json};

use crate::monsters::block::{Block, Broken};
use crate::monsters::prose::{ABILITIES, creatures, figure, has_figures, without_brackets};
use crate::pattern::pattern;
use omissions::Omissions;
pub use table::library;
use table::{Table, put};

/// For each challenge rating from 1 up.
const EXPERIENCE: [i32; 30] = [
    200, 450, 700, 1100, 1800, 2300, 2900, 3900, 5000, 5900, 7200, 8400, 10000, 11500, 13000, 15000, 18000, 20000,
    22000, 25000, 33000, 41000, 50000, 62000, 75000, 90000, 105000, 120000, 135000, 155000,
];

const MAGE_ARMOUR: &str = "mage armo";

/// The lists that a copy with actions of its own must not inherit.
const ACTION_LISTS: [&str; 3] = ["actions", "attacks", "ranged_attacks"];

/// `spells` are the names of those that are built in, and `others` those of the blocks in the same file.
pub fn unit(mut block: Block, spells: &[String], others: &[String]) -> Table {
    let (mut unit, mut left_out, mut gifts) = (Table::new(), Omissions::default(), Vec::new());
    block.is_revised = block.features.iter().any(revised::is_worded_so);
    if block.is_revised {
        revised::references::resolve(&mut block);
        gifts = revised::gifts::take_all(&mut block, others, &mut left_out);
    }
    let block = &block;
    put(&mut unit, "name", block.name.as_str());
    put(&mut unit, "like", block.like.clone());
    put(&mut unit, "creature", creatures(&without_brackets(&block.kind)).first().copied());
    put(
        &mut unit,
        "size",
        pattern!(r"\b<size>\b").find(&block.kind).map(|it| it.as_str()).filter(|&it| it != "medium"),
    );
    let (challenge, experience) = rating(block);
    put(&mut unit, "challenge", challenge);
    put(&mut unit, "experience", experience);
    put(&mut unit, "cost", experience);
    put(&mut unit, "health", block.health);
    put(&mut unit, "ac", armour_class(block));
    let belly = block.other_acs.iter().find(|(_, state)| state.contains("prone"));
    for (ac, state) in block.other_acs.iter().filter(|other| !is_cast_before(&other.1) && Some(*other) != belly) {
        left_out.note(format!("armour class {ac} ({state})"));
    }
    let speed = without_brackets(&block.speed);
    put(&mut unit, "speed", figure(pattern!(r"^(?:walk(?:ing)?:? )?(\d{1,4})\b ?(?:$|[^m\d ])"), &speed));
    if !speed.is_empty() && !unit.contains_key("speed") && !speed.starts_with("fly") {
        left_out.quote("its speed", &[speed.trim()]);
    }
    put(&mut unit, "fly", figure(pattern!(r"fly:? (\d{1,4})"), &speed).filter(|&feet| feet > 0));
    put(&mut unit, "initiative", block.initiative.or(block.modifier(1)));
    put(&mut unit, "initiative_advantage", block.initiative_advantage);
    let saves = ABILITIES.iter().enumerate().filter_map(|(place, &ability)| {
        Some((ability.to_owned(), json!(block.saves[place].or(block.modifier(place))?)))
    });
    put(&mut unit, "saves", Some(Table::from_iter(saves)).filter(|saves| !saves.is_empty()));
    // Only Strength is drained, and only Dexterity guards an illusory double.
    let scores = ABILITIES
        .iter()
        .zip(block.scores)
        .take(2)
        .filter_map(|(&key, score)| Some((key.into(), json!(score.filter(|it| (1..=30).contains(it))?))));
    put(&mut unit, "scores", Some(Table::from_iter(scores)).filter(|scores| !scores.is_empty()));
    for (sense, feet) in
        [("blindsight", pattern!(r"blindsight:? (\d{1,4})")), ("truesight", pattern!(r"truesight:? (\d{1,4})"))]
    {
        put(&mut unit, sense, figure(feet, &block.senses).filter(|&feet| feet > 0));
    }
    if block.scores.contains(&None) && block.like.is_none() {
        left_out.note("ability scores (not all were found)");
    }
    defences::add(block, &mut unit, &mut left_out);
    traits::add(block, &mut unit, &mut left_out);
    if let Some(&(ac, _)) = belly {
        table::add(&mut unit, "traits", table::with("Soft Belly", json!({ "ac": ac })));
    }
    spells::add(block, spells, &mut unit, &mut left_out);
    for (list, keys) in gifts {
        match list {
            "traits" => table::add_once(&mut unit, keys),
            _ => table::add(&mut unit, list, keys),
        }
    }
    routine::add_actions(block, traits::has_magic_weapons(block), &mut unit, &mut left_out);
    habits::add_all(block, &mut unit);
    if block.like.is_some() && unit.contains_key("attacks") {
        for list in ACTION_LISTS {
            unit.entry(list).or_insert(json!([]));
        }
    }
    if block.features.is_empty() && block.like.is_none() {
        left_out.note("actions (none were found)");
    }
    for stray in block.strays.iter().filter(|stray| has_figures(stray)) {
        left_out.whole("other text", stray);
    }
    for note in &block.left_out {
        left_out.note(note);
    }
    put(&mut unit, "left_out", left_out.into_list());
    unit
}

/// Mage Armor lasts all day and Barkskin an hour, so one who knows either has cast it before a fight.
fn is_cast_before(state: &str) -> bool {
    state.contains(MAGE_ARMOUR) || state.contains("barkskin")
}

fn armour_class(block: &Block) -> Option<i32> {
    let listed = block.other_acs.iter().find(|(_, state)| is_cast_before(state)).map(|&(ac, _)| ac);
    let knows_it = block.features.iter().any(|it| it.key().contains("spellcasting") && it.text.contains(MAGE_ARMOUR));
    let cast = listed.or(block.modifier(1).filter(|_| knows_it).map(|dexterity| 13 + dexterity));
    block.ac.map(|ac| ac.max(cast.unwrap_or(ac)))
}

/// It keeps its name, so that a scenario which asks for it is told why, and does not get a built-in namesake.
pub fn unreadable(Broken { name, fault }: &Broken) -> Table {
    Table::from_iter([("name".into(), json!(name)), ("unreadable".into(), json!(fault.message))])
}

/// The challenge rating and its experience. The rating decides, since the data has slips. Only a rating of 0 has two
/// amounts.
fn rating(block: &Block) -> (Option<Value>, Option<i32>) {
    let (challenge, experience) = match block.challenge {
        Some(0.0) => (json!(0), block.experience.unwrap_or(10)),
        Some(0.125) => (json!("1/8"), 25),
        Some(0.25) => (json!("1/4"), 50),
        Some(0.5) => (json!("1/2"), 100),
        Some(whole @ 1.0..=30.0) if whole.fract() == 0.0 => (json!(whole as u32), EXPERIENCE[whole as usize - 1]),
        _ => return (None, block.experience),
    };
    (Some(challenge), Some(experience))
}
