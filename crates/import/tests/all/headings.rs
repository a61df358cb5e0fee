//! Titles, limits, sections and names, as people type them.

use toml::Value;

use crate::{assert_has, import, left_out, unit};

pub const HEAD: &str =
    "Bog Stalker\nLarge monstrosity, unaligned\nArmor Class 14\nHit Points 90 (12d10 + 24)\nSpeed 30 ft.
STR DEX CON INT WIS CHA\n16 10 14 3 10 6\nChallenge 3 (700 XP)\n";
pub const CLAW: &str =
    "Claw. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 5 (1d4 + 3) slashing damage.";
pub const BREATH: &str = "Each creature in a 20-foot cone must make a DC 12 Dexterity saving throw, taking 21 (6d6) acid \
    damage on a failed save, or half as much damage on a successful one.";

/// It has a claw, and then whatever `more` says.
pub fn stalker(more: &str) -> Value {
    let stalker = unit(&format!("{HEAD}Actions\n{CLAW}{more}"));
    let claw = stalker["attacks"].as_array().unwrap().iter().find(|attack| attack["name"].as_str() == Some("Claw"));
    assert_eq!(claw.map(|claw| claw.get("rider")), Some(None), "{stalker}");
    stalker
}

#[test]
fn a_limit_is_read_however_it_is_written() {
    for (title, limit) in [
        ("Breath (Recharge 5-6).", "recharge = 5"),
        ("breath, recharge 5-6:", "recharge = 5"),
        ("Breath - Recharge 4-6 -", "recharge = 4"),
        ("Breath. Recharge 6.", "recharge = 6"),
        ("Breath [recharges on a 5 or 6]", "recharge = 5"),
        ("Breath (Recharge 5, 6).", "recharge = 5"),
        ("Breath (Recharge 1-2).", "recharge = 5"),
        ("Breath (Recharge: 5+)", "recharge = 5"),
        ("Breath (Once per day).", "uses = 1"),
        ("Breath (twice a day).", "uses = 2"),
        ("Breath (3x/day).", "uses = 3"),
        ("Breath (three times per day).", "uses = 3"),
        ("Breath (2 uses).", "uses = 2"),
        ("Breath (Daily).", "uses = 1"),
        ("Breath (1/encounter).", "uses = 1, short_rest = true"),
        ("Breath (2/Short Rest).", "uses = 2, short_rest = true"),
        ("Breath (2/Day; Recharge 6).", "uses = 2, recharge = 6"),
        ("Breath. Once per day, the stalker spits mud.", "uses = 1"),
        ("Breath. The stalker can't use this again until it finishes a long rest.", "uses = 1"),
    ] {
        for gap in ["\n", "\n\n", " "] {
            let stalker = stalker(&format!("{gap}{title} {BREATH}"));
            assert_has(&stalker["actions"][0], &format!("name = 'Breath', damage = '6d6', {limit}"));
        }
    }
    assert_has(&stalker(&format!("\nBreath. {BREATH} (Recharge 5-6)"))["actions"][0], "recharge = 5");
}

#[test]
fn a_limit_that_is_not_understood_never_makes_a_power_stronger() {
    for note in ["recharge 1d4 rounds", "recharges when bloodied", "every 3 rounds", "cooldown 2", "Recharge 3 turns"] {
        let stalker = stalker(&format!("\nBreath ({note}). {BREATH}"));
        assert_has(&stalker["actions"][0], "uses = 1");
        assert!(left_out(&stalker).contains(&note.to_lowercase()), "{stalker}");
    }
    for title in [
        "Breath (Bloodied Only).",
        "Breath (1/day; requires a full moon).",
        "Breath (3 mana).",
        "Breath. It can use this action only while it is underwater.",
    ] {
        let stalker = stalker(&format!("\n{title} {BREATH}"));
        assert!(stalker.get("actions").is_none() && stalker["attacks"].as_array().unwrap().len() == 1, "{stalker}");
        assert!(left_out(&stalker).contains("21 (6d6) acid"), "{stalker}");
    }
}

#[test]
fn a_limit_holds_for_traits_reactions_and_legendary_actions_too() {
    let aura = "Any creature that starts its turn within 5 feet of the stalker takes 7 (2d6) fire damage.";
    let with = |note: &str| {
        unit(&format!(
            "{HEAD}Heat{note}. {aura}\nPack Tactics{note}. It has advantage.\nActions\nMultiattack{note}. It makes two claw attacks.\n{CLAW}
            Reactions\nParry{note}. It adds 2 to its AC against one melee attack.\nLegendary Actions\nSwipe{note}. It makes one claw attack."
        ))
    };
    let (free, limited) = (with(""), with(" (1/Day)"));
    for key in ["auras", "pack_tactics", "parry"] {
        assert!(free.get(key).is_some() && limited.get(key).is_none(), "{key} of {free} and {limited}");
    }
    assert_has(&free["attacks"][0], "count = 2");
    assert_eq!(limited["attacks"][0].get("count"), None);
    assert_has(&limited["legendary_actions"][0], "uses = 1");
}

#[test]
fn the_options_of_an_action_share_its_limit() {
    let stalker = stalker(&format!("\nSpew (Recharge 6). It chooses one of the following effects:\nMud. {BREATH}"));
    assert_has(&stalker["actions"][0], "name = 'Mud', recharge = 6");
    let by_lot = self::stalker(&format!("\nSpew. Roll a d4 for one of the following effects:\n1. Mud. {BREATH}"));
    assert!(by_lot.get("actions").is_none() && left_out(&by_lot).contains("(6d6)"), "{by_lot}");
}

#[test]
fn a_power_with_no_title_never_joins_the_attack_above() {
    assert!(left_out(&stalker(&format!("\n{BREATH}"))).contains("21 (6d6) acid"));
    let second = stalker("\nMelee Weapon Attack: +5 to hit, reach 5 ft. Hit: 9 (2d8) piercing damage.");
    assert_has(&second["attacks"][0], "name = 'Attack', damage = '2d8'");
}

#[test]
fn attacks_are_found_under_any_heading_or_none() {
    for heading in
        ["", "Boss Actions\n", "### Offence\n", "## Special Attacks\n", "**ACTIONS:**\n", "attacks\n", "Traits\n"]
    {
        let stalker = unit(&format!("{HEAD}{heading}Multiattack. It makes two claw attacks.\n{CLAW}"));
        assert_has(&stalker["attacks"][0], "name = 'Claw', count = 2");
    }
    assert_has(&unit(&format!("{HEAD}{CLAW}\nBreath (Recharge 6). {BREATH}"))["actions"][0], "recharge = 6");
    assert_has(&stalker(&format!("\n### Daily Powers\nBreath. {BREATH}"))["actions"][0], "uses = 1");
}

#[test]
fn what_is_not_used_is_quoted() {
    for more in [
        format!("\nMythic Actions\nMud. {BREATH}"),
        format!("\n### Boss Actions\nMud. {BREATH}"),
        format!("\n### Phase Two\nMud. {BREATH}"),
        format!("\n\nVariant: Old Stalkers\n\n{BREATH}"),
        format!("\nReactions\nSpit. {BREATH}"),
        format!("\nLegendary Actions\n{BREATH}"),
        " If it rains, the target takes 21 (6d6) acid damage.".into(),
        " The target takes 21 (6d6) acid damage.".into(),
    ] {
        let stalker = stalker(&more);
        assert!(stalker.get("actions").is_none() && left_out(&stalker).contains("21 (6d6) acid damage"), "{stalker}");
    }
    let cursed = stalker(" The target is cursed for a Day.");
    assert_eq!(left_out(&cursed), "part of Claw (a curse): “The target is cursed for a Day”");
}

#[test]
fn a_sentence_is_never_taken_for_the_name() {
    let block = HEAD.strip_prefix("Bog Stalker\nLarge monstrosity, unaligned\n").unwrap();
    for above in [
        "# Bog Stalker\nIt lurks in the fens.\nLarge monstrosity, unaligned\n",
        "Bog Stalker\nHere is the monster that you asked for:\nLarge monstrosity\n",
        "Here is one.\n\nBOG STALKER\nLarge monstrosity, unaligned\nThese things are hunters of the fens\n",
        "## Bog Stalker\nterror of the fens\n*Large monstrosity*\n",
        "**Bog Stalker** is a large monstrosity that hunts dragons.\n",
        "Bog Stalker, Large monstrosity, unaligned\n",
    ] {
        assert_has(&unit(&format!("{above}{block}")), "name = 'Bog Stalker', creature = 'monstrosity'");
    }
    assert_eq!(import(&format!("It lurks in the fens.\n{block}")).unwrap_err().message, "this stat block has no name");
}

#[test]
fn only_the_damage_of_weapons_depends_on_magic() {
    let stalker =
        unit(&format!("{HEAD}Damage Immunities fire, nonmagical piercing, nonmagical slashing\nActions\n{CLAW}"));
    assert_has(&stalker, "immune = ['fire'], immune_nonmagical = ['piercing', 'slashing']");
    let stalker = unit(&format!("{HEAD}Damage Resistances damage from nonmagical weapons\nActions\n{CLAW}"));
    assert_has(&stalker, "resist_nonmagical = ['bludgeoning', 'piercing', 'slashing']");
}

#[test]
fn a_block_of_another_game_is_refused() {
    for block in [
        "Fen Gnasher Creature 2\nPerception +7; darkvision\nStr +4, Dex +1\nAC 17; Fort +9, Ref +7, Will +5\nHP 32\nMelee jaws +10, Damage 1d8+4",
        "Fen Gnasher CR 2\nN Large animal\nDEFENSE\nAC 15, touch 10, flat-footed 14\nhp 22 (3d8+9)\nFort +6, Ref +4, Will +2",
    ] {
        assert!(import(block).unwrap_err().message.contains("Pathfinder"), "{block}");
    }
}

#[test]
fn one_odd_monster_does_not_spoil_a_bestiary() {
    let units = import(
        &[HEAD, &HEAD.replace("Bog", "Odd").replace("90 (12d10 + 24)", "lots"), &HEAD.replace("Bog", "Fen")].concat(),
    );
    assert_has(
        &units.unwrap()[1],
        "name = 'Odd Stalker', unreadable = '`Odd Stalker` has no figure for its hit points'",
    );
}
