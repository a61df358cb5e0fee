//! What holds only now and then must never hold always.

use crate::headings::{BREATH, CLAW, HEAD, stalker};
use crate::{assert_has, import, left_out, unit};

#[test]
fn a_power_that_needs_some_circumstance_is_quoted_and_not_used() {
    for opening in [
        "When below half health, the stalker can exhale",
        "If the stalker has 50 hit points or fewer, it exhales",
        "Only while raging",
        "The stalker spends 3 ki points",
        "On its first turn, the stalker exhales",
        "The stalker inhales, and on its next turn exhales",
        "Requires Heated Core",
        "When the stalker dies, it explodes",
        "As a reaction, the stalker exhales",
    ] {
        let stalker = stalker(&format!("\nBreath. {opening}. {BREATH}"));
        assert_eq!((stalker.get("actions"), stalker["attacks"].as_array().unwrap().len()), (None, 1), "{opening}");
        assert!(left_out(&stalker).contains(opening), "{opening}");
    }
    let plain = stalker(&format!("\nBreath. The stalker rears up. {BREATH}"));
    assert_has(&plain["attacks"][0], "name = 'Breath'");
}

#[test]
fn a_power_that_comes_back_in_some_other_way_is_used_once() {
    for closing in [
        "Single use",
        "This costs 2 charges",
        "Usable every other round",
        "It can't use this two turns in a row",
        "It can do this a number of times equal to its proficiency bonus",
        "The stalker then dies",
        "It regains this ability at dawn",
    ] {
        let stalker = stalker(&format!("\nBreath. {BREATH} {closing}."));
        assert_has(&stalker["actions"][0], "name = 'Breath', uses = 1");
        assert!(left_out(&stalker).contains(closing), "{closing}");
    }
}

#[test]
fn a_limit_before_a_title_is_that_titles() {
    for (title, limit) in [
        ("(1/Day) Breath.", "uses = 1"),
        ("**2/Day: Breath.**", "uses = 2"),
        ("Recharge 5-6: Breath.", "recharge = 5"),
        ("Breath (Recharge 5-6, 2/Day).", "recharge = 5, uses = 2"),
    ] {
        assert_has(&stalker(&format!("\n\n{title} {BREATH}"))["actions"][0], &format!("name = 'Breath', {limit}"));
    }
}

#[test]
fn what_a_hit_does_only_at_times_is_quoted_and_not_done() {
    let plain = unit(&format!("{HEAD}{CLAW}"));
    for more in [
        " plus 7 (2d6) fire damage on a critical hit",
        " plus 7 (2d6) fire damage (1/day)",
        " plus 7 (2d6) fire damage once per turn",
        ". On a natural 20 the target is stunned",
        ". There is a 25% chance that the target is paralyzed for 1 minute",
        " x2",
    ] {
        let stalker = unit(&format!("{HEAD}{}{more}.", CLAW.trim_end_matches('.')));
        assert_eq!(stalker["attacks"], plain["attacks"], "{more}");
        assert!(left_out(&stalker).contains(more.trim_start_matches(['.', ' '])), "{more}");
    }
    let picky = unit(&format!("{HEAD}{}", CLAW.replace("one target", "one sleeping target")));
    assert!(picky.get("attacks").is_none() && left_out(&picky).contains("sleeping"));
}

#[test]
fn a_multiattack_has_only_the_attacks_that_it_always_makes() {
    let bite = "Bite. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 9 (2d6 + 2) piercing damage.";
    for (text, claws, bites) in [
        ("It makes three claw attacks. While below half health, it makes four claw attacks.", 3, 0),
        ("It makes three attacks. It can't use its bite more than once.", 2, 1),
        ("Claw x2, Bite x1", 2, 1),
        ("It attacks twice.", 0, 2),
    ] {
        let stalker = stalker(&format!("\n{bite}\nMultiattack. {text}"));
        let count = |name: &str| {
            let attack =
                stalker["attacks"].as_array().unwrap().iter().find(|attack| attack["name"].as_str() == Some(name));
            attack.unwrap().get("count").map_or(1, |count| count.as_integer().unwrap())
        };
        assert_eq!((count("Claw"), count("Bite")), (claws, bites), "{text}");
    }
}

#[test]
fn a_trait_a_spell_or_a_section_may_need_some_circumstance_too() {
    for (key, text, limit) in [
        ("regeneration", "Regeneration. @It regains 10 hit points at the start of its turn.", "While in lava, "),
        (
            "magic_resistance",
            "Magic Resistance. It has advantage on saving throws against spells@.",
            " only in its lair",
        ),
        ("innate", "Spellcasting. It casts these (spell save DC 15):\nAt will: fireball@", " (only while bloodied)"),
        (
            "legendary_actions",
            "Legendary Actions\nIt can take 2 legendary actions@.\nSwipe. It makes a claw attack.",
            " while bloodied",
        ),
    ] {
        let with = |limit| unit(&format!("{HEAD}{CLAW}\nTraits\n{}", text.replace('@', limit)));
        assert!(with("").get(key).is_some(), "{text}");
        assert!(with(limit).get(key).is_none() && !left_out(&with(limit)).is_empty(), "{text}");
    }
}

#[test]
fn a_head_is_read_as_people_write_it() {
    let with = |old: &str, new: &str| format!("{}{CLAW} The stalker then hisses.", HEAD.replace(old, new));
    for (old, new, keys) in [
        ("Armor Class 14", "AC 10 + 4 (armor) + 2 (Dex) = 16", "ac = 16"),
        ("90 (12d10 + 24)", "12 d10 + 24", "health = 90"),
        ("90 (12d10 + 24)", "(12d10+24) 95", "health = 95"),
        (
            "Speed",
            "Resistant to fire, immune to poison, weak to cold\nSpeed",
            "resist = ['fire'], vulnerable = ['cold']",
        ),
        ("Large monstrosity, unaligned", "**Type:** Large Monstrosity", "name = 'Bog Stalker'"),
        ("Bog Stalker\n", "# Bog Stalker\n## Terror of the Fens\n", "name = 'Bog Stalker'"),
        ("Bog Stalker\n", "# Fens\n## Stalker of the Bog\n", "name = 'Stalker of the Bog'"),
    ] {
        assert_has(&unit(&with(old, new)), keys);
    }
    for (old, new) in [("Class 14", "Class 13 + PB"), ("90 (12d10 + 24)", "50 per player")] {
        assert!(import(&with(old, new)).unwrap_err().message.contains("has no figure"), "{new}");
    }
}

#[test]
fn the_rest_of_a_note_is_used_or_quoted() {
    let data = "name: Adept\nac: 16\nhp: 66\nstats: [16, 14, 12, 17, 10, 8]\n";
    let fenced = format!("```statblock\n{data}actions:\n  - name: Claw\n    desc: \"{}\"\n", &CLAW[6..]);
    let plain = unit(&format!("{fenced}```\n"));
    assert_eq!(unit(&format!("{fenced}```\n").replace('\n', "\r")), plain);
    assert_eq!(unit(&format!("{fenced}```\n").replace("  ", "\u{a0}\u{a0}")), plain);
    assert_eq!(unit(&format!("---\nstatblock: true\n{data}---\n## Actions\n{CLAW}"))["attacks"], plain["attacks"]);
    for more in [format!("```\n## Phase 2\nBoom. {BREATH}"), format!("boss:\n  - name: Boom\n    desc: {BREATH}\n```")]
    {
        assert!(left_out(&unit(&format!("{fenced}{more}"))).contains("6d6"), "{more}");
    }
}
