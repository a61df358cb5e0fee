//! The wording of 2024.

use toml::Value;

use crate::headings::HEAD;
use crate::{assert_has, import, left_out, unit};

const CLAW: &str = "Claw. Melee Attack Roll: +5, reach 5 ft. Hit: 5 (1d4 + 3) Slashing damage";
const SPELLS: &str = "Spellcasting. The stalker casts one of the following spells, using Wisdom as the spellcasting \
    ability (spell save DC 13):\nAt Will: Magic Missile (level 3 version), Sleep\n1/Day: Fireball (level 5 version)";

/// It has a claw, and `more` goes on from the damage of that.
#[track_caller]
fn stalker(more: &str) -> Value {
    let stalker = unit(&format!("{HEAD}Actions\n{CLAW}{more}"));
    assert_eq!(left_out(&stalker), "");
    stalker
}

#[test]
fn a_hit_can_do_more() {
    for (more, keys) in [
        (
            ", plus 3 (1d6) Slashing damage if the attack roll had Advantage.",
            "traits = [{ like = 'Exploits', damage = '1d6' }]",
        ),
        (
            ", or 10 (3d4 + 3) Slashing damage if the stalker had Advantage on the attack roll.",
            "traits = [{ like = 'Exploits', damage = '2d4' }]",
        ),
        (
            ", or 9 (1d12 + 3) Slashing damage if the target is Bloodied.",
            "traits = [{ like = 'Mauls', plight = 'bloodied', damage = '1d12+3' }]",
        ),
        (
            ", or 2 (1d4) Slashing damage if the stalker is Bloodied.",
            "traits = [{ like = 'Dwindles', damage = '1d4' }]",
        ),
        (
            ". If the target is a Small or smaller creature, it has the Grappled condition (escape DC 12) from one of three hooks.",
            "condition = 'grappled', largest = 'small', escape = 12, traits = [{ like = 'Grip', most = 3 }]",
        ),
        (
            ", and the target has the Blinded condition until the end of the stalker's next turn.",
            "condition = 'blinded', traits = ['Until My Next Turn']",
        ),
        (", and the target's Speed decreases by 15 feet for 2 rounds.", "effect = { to_speed = -15 }, lasts = 2"),
        (
            ", and the stalker pulls the target 5 feet straight toward itself.",
            "traits = [{ like = 'Push', feet = -5 }]",
        ),
        (", and the target starts burning.", "ongoing = { damage = '1d4', type = 'fire' }, traits = ['Ignites']"),
        (
            ", and the target is subjected to the following effect. Wisdom Saving Throw: DC 12. Failure: 7 (2d6) Psychic damage.",
            "save = 'wis', dc = 12, on_save = 'none', rider = [{ damage = '2d6', type = 'psychic' }]",
        ),
    ] {
        assert_has(&stalker(more)["attacks"][0], keys);
    }
}

#[test]
fn a_charge_is_a_trait_of_the_unit() {
    let stalker = stalker(
        ". If the target is a Huge or smaller creature and the stalker moved 15+ feet straight toward it immediately \
        before the hit, the target takes an extra 6 (1d12) Slashing damage and has the Prone condition.",
    );
    assert_has(&stalker["traits"][0], "like = 'Charge', feet = 15, damage = '1d12', topples = true, largest = 'huge'");
    assert_eq!(stalker["attacks"][0].get("condition"), None);
}

#[test]
fn a_sentence_that_is_understood_only_in_part_is_quoted_and_not_done() {
    let plain = stalker(".");
    for more in [
        ", and the target has the Stunned condition if the moon is full",
        " plus 7 (2d6) Fire damage on a critical hit",
        ", plus 3 (1d6) Fire damage if the attack roll had Advantage",
        ". If the target wears red, it is subjected to the following effect. Wisdom Saving Throw: DC 12. Failure: The target has the Stunned condition",
        ". The target has the Prone condition and forgets its name",
    ] {
        let stalker = unit(&format!("{HEAD}Actions\n{CLAW}{more}."));
        assert_eq!(stalker["attacks"], plain["attacks"], "{more}");
        assert!(left_out(&stalker).contains(more.trim_start_matches(['.', ' '])), "{more}: {}", left_out(&stalker));
    }
}

#[test]
fn a_save_for_targets_that_are_not_understood_is_not_used() {
    let glare =
        "Glare. Wisdom Saving Throw: DC 12, each creature that has told a lie. Failure: 35 (10d6) Psychic damage.";
    let stalker = unit(&format!("{HEAD}Actions\n{CLAW}.\n{glare}"));
    assert_eq!((stalker["attacks"].as_array().unwrap().len(), stalker.get("innate")), (1, None));
    assert!(left_out(&stalker).contains("told a lie"));
}

#[test]
fn a_save_can_have_stages() {
    let stalker = stalker(
        ".\nMist. Wisdom Saving Throw: DC 12, each creature in a 20-foot Emanation. First Failure: The target has the \
        Poisoned condition until the end of its next turn, when it repeats the save. Second Failure: The target has the \
        Stunned condition for 3 rounds.",
    );
    assert_has(
        &stalker["innate"][0],
        "condition = 'poisoned', shape = 'around', size = 20, \
        traits = [{ like = 'Second Failure', condition = 'stunned', turns = 3 }]",
    );
}

#[test]
fn a_multiattack_can_trade_an_attack_for_a_power_or_a_spell() {
    let stalker = stalker(&format!(
        ".\nMultiattack. The stalker makes three Claw attacks. It can replace one attack with a use of (A) Hiss or (B) \
        Spellcasting to cast Magic Missile (level 3 version).\nHiss. Wisdom Saving Throw: DC 12, one creature within 30 \
        feet. Failure: The target has the Frightened condition for 1 minute.\n{SPELLS}"
    ));
    assert_has(&stalker["attacks"][0], "count = 3");
    assert_has(&stalker["traits"][0], "like = 'Substitute', powers = ['Hiss', 'Magic Missile']");
    assert_has(&stalker["innate"][0], "like = 'Magic Missile', upcast = 3");
    assert_has(&stalker["innate"][2], "like = 'Fireball', upcast = 5, uses = 1");
}

#[test]
fn spells_of_one_bonus_action_share_its_limit() {
    let stalker = stalker(
        ".\nBonus Actions\nBog Magic (2/Day). The stalker casts Sleep or Fire Bolt, using Constitution as the \
        spellcasting ability.",
    );
    assert_has(&stalker, "spell_dc = 12, traits = [{ like = 'Shared Limit', powers = ['Sleep', 'Fire Bolt'] }]");
    assert_has(&stalker["innate"][1], "like = 'Fire Bolt', cast = 'bonus_action', uses = 2");
}

#[test]
fn what_is_allowed_once_a_round_is_the_first_legendary_action() {
    let stalker = stalker(&format!(
        ".\n{SPELLS}\nLegendary Actions\nLunge. The stalker moves up to its Speed, and it makes one Claw attack.\n\
        Lull. The stalker uses Spellcasting to cast Sleep. The stalker can't take this action again until the start of \
        its next turn."
    ));
    let legendary = &stalker["legendary_actions"];
    assert_has(&legendary[0], "like = 'Sleep', recharge = 1");
    assert_has(&legendary[1], "name = 'Claw'");
    assert_has(&legendary[2], "traits = [{ like = 'Move', speeds = '1' }, { like = 'Pounces', attack = 'Claw' }]");
}

#[test]
fn traits_and_bonus_actions_are_known_under_any_name() {
    let stalker = unit(&format!(
        "{HEAD}Skills Stealth +7\nTraits\nSpite. While Bloodied, the stalker has Advantage on melee attack rolls.\n\
        Actions\n{CLAW}.\nBonus Actions\nSlink. The stalker takes the Dash or Hide action."
    ));
    assert_has(
        &stalker,
        "traits = [{ like = 'Bloodied Fury', melee = true }, 'Aggressive', \
        { like = 'Nimble Escape', stealth = 7, only_hides = true }]",
    );
}

#[test]
fn a_block_that_is_cut_anywhere_is_read_or_refused() {
    let text = format!(
        "{HEAD}Actions\n{CLAW}, and the target has the Grappled condition (escape DC 12).\n{SPELLS}\nGulp. Strength Saving \
        Throw: DC 12, one Grappled creature. Failure: The target is swallowed. Success: Half damage.\nReactions\n\
        Snap. Trigger: An attack roll hits the stalker. Response: The stalker uses Claw."
    );
    for end in HEAD.len()..=text.len() {
        assert_eq!(import(&text[..end]).map_or(1, |units| units.len()), 1);
    }
}
