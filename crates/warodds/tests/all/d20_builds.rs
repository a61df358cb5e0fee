//! Characters that are built from their parts, against sums worked out on paper.

use crate::d20::{fight_with, lost};
use crate::d20_classes::shown;
use crate::*;

/// The mean damage of a character's first turn, on a target that does nothing.
fn first_turn(edition: u32, ac: u32, keys: &str) -> f64 {
    let sides = format!(
        "us = [{{ name = 'Hero', initiative_score = 90, {keys} }}]
         them = [{{ name = 'Target', health = 500, ac = {ac}, initiative_score = 1 }}]"
    );
    let odds = solved(&format!("rules = 'd20'\nparams = {{ max_rounds = 1, edition = {edition} }}\n[sides]\n{sides}"));
    500.0 - odds.units[1].health.as_ref().unwrap().mean
}

/// A critical hit rolls its dice again.
fn attack(hit: f64, critical: f64, dice: f64, modifier: f64) -> f64 {
    hit * (dice + modifier) + critical * dice
}

fn with_advantage(chance: f64) -> f64 {
    1.0 - (1.0 - chance).powi(2)
}

#[test]
fn a_champion_with_a_greatsword() {
    let keys = "like = 'Fighter', level = 5, scores = { str = 18 }, items = ['Greatsword'], \
                fighting_style = 'Great Weapon Fighting'";
    // A d6 whose 1 and 2 are rolled again has a mean of 25/6. Action Surge makes it four attacks, at +7.
    assert_near(first_turn(2014, 15, keys), 4.0 * attack(0.65, 0.1, 25.0 / 3.0, 4.0));
}

#[test]
fn a_sharpshooter_with_a_hand_crossbow() {
    let keys = "like = 'Fighter', level = 6, action_surges = 0, scores = { dex = 18 }, fighting_style = 'Archery', \
                feats = ['Sharpshooter', 'Crossbow Expert'], items = ['Hand Crossbow']";
    // Three shots at +9, or at +4 for 10 more.
    assert_near(first_turn(2014, 15, keys), 3.0 * attack(0.5, 0.1, 3.5, 14.0));
    assert_near(first_turn(2014, 23, keys), 3.0 * attack(0.35, 0.1, 3.5, 4.0));
}

#[test]
fn a_great_weapon_master_with_a_polearm() {
    let keys = "like = 'Barbarian', level = 8, subclass = 'Totem Warrior', innate = [], scores = { str = 18 }, \
                feats = ['Great Weapon Master', 'Polearm Master'], items = ['Glaive']";
    // With no rage, it attacks recklessly at +2. After a critical hit its bonus action is the blade, and else the butt.
    let (hit, critical) = (with_advantage(0.4), with_advantage(0.05));
    let (blade, butt) = (attack(hit, critical, 5.5, 14.0), attack(hit, critical, 2.5, 14.0));
    let hews = with_advantage(critical);
    assert_near(first_turn(2014, 15, keys), 2.0 * blade + hews * blade + (1.0 - hews) * butt);
}

#[test]
fn a_warlock_with_hex() {
    let keys = "like = 'Warlock', level = 5, scores = { cha = 18 }, spells = ['Eldritch Blast', 'Hex']";
    assert_near(first_turn(2014, 15, keys), 2.0 * attack(0.65, 0.05, 5.5 + 3.5, 4.0));
}

#[test]
fn a_great_weapon_master_of_2024() {
    let keys = "like = 'Fighter', level = 5, action_surges = 0, scores = { str = 18 }, items = ['Greatsword'], \
                feats = ['Great Weapon Master'], fighting_style = 'Great Weapon Fighting'";
    // Each d6 shows at least 3, and a miss grazes for 4. The two attacks of its action add its proficiency.
    let swing = |modifier| attack(0.65, 0.1, 8.0, modifier) + 0.35 * 4.0;
    assert_near(first_turn(2024, 15, keys), 2.0 * swing(7.0) + with_advantage(0.1) * swing(4.0));
}

#[test]
fn a_rogue_of_2024_with_two_weapons() {
    let keys = "like = 'Rogue', level = 2, scores = { dex = 16 }, items = ['Shortsword', 'Scimitar'], traits = []";
    // A hit vexes. So the scimitar, which adds no modifier, then has advantage and a sneak attack.
    let vexed = attack(with_advantage(0.55), with_advantage(0.05), 7.0, 0.0);
    let second = 0.55 * vexed + 0.45 * attack(0.55, 0.05, 3.5, 0.0);
    assert_near(first_turn(2024, 15, keys), attack(0.55, 0.05, 3.5, 3.0) + second);
}

#[test]
fn each_mastery_does_what_its_text_says() {
    let fight = |us: &[&str], them: &[&str]| fight_with("max_rounds = 1, edition = 2024", us, them);
    let with = |keys: &str| {
        format!("targets = 'first', scores = {{ str = 16 }}, attacks = [{{ hit = 0, damage = 10, {keys} }}]")
    };
    let sword = with("name = 'Sword'");
    assert_near(lost(&fight(&[&with("mastery = 'graze'")], &[""]), 1), 5.0 + 0.5 * 3.0);
    assert_near(lost(&fight(&[&with("mastery = 'cleave'")], &["", ""]), 2), 0.5 * 0.5 * 7.0);
    assert_near(lost(&fight(&[&with("mastery = 'sap'")], &[&sword]), 0), 0.5 * 2.5 + 0.5 * 5.0);
    assert_near(lost(&fight(&[&with("mastery = 'vex', count = 2")], &[""]), 1), 5.0 + 0.5 * 7.5 + 0.5 * 5.0);
    // The save's DC is 8 + 2 + 3.
    let prone = 0.5 * 0.6;
    assert_near(lost(&fight(&[&with("mastery = 'topple'"), &sword], &[""]), 2), 10.0 + prone * 2.5);
}

#[test]
fn health_follows_the_hit_dice_at_every_level() {
    // The hit die of each class, and the fixed figure that the books give in its place.
    let dice = [
        (12, 7, &["Barbarian"][..]),
        (10, 6, &["Fighter", "Paladin", "Ranger"]),
        (8, 5, &["Bard", "Cleric", "Druid", "Monk", "Rogue", "Warlock"]),
        (6, 4, &["Sorcerer", "Wizard"]),
    ];
    for (edition, (die, fixed, classes)) in [2014, 2024].into_iter().flat_map(|edition| dice.map(|it| (edition, it))) {
        for class in classes {
            let units = (1..=20).map(|level| format!("{{ like = '{class}', level = {level}, scores.con = 14 }}, "));
            let sides = format!("us = [{}]\nthem = [{{ like = 'Rat' }}]", String::from_iter(units));
            let toml = format!("rules = 'd20'\nparams.edition = {edition}\n[sides]\n{sides}");
            let all: toml::Table = Scenario::from_toml(&toml, "").unwrap().show(&[class]).unwrap().parse().unwrap();
            for level in 1..=20 {
                // Draconic Resilience comes at level 1 in 2014, and at level 3 in 2024.
                let draconic = if *class == "Sorcerer" && (edition == 2014 || level >= 3) { level } else { 0 };
                let expected = die + (level - 1) * fixed + 2 * level + draconic;
                let found = all["units"][level as usize - 1]["health"].as_integer();
                assert_eq!(found, Some(expected), "{class} {level} of {edition}");
            }
        }
    }
}

#[test]
fn several_classes_share_their_slots_and_keep_pact_slots_beside_them() {
    let slots = |levels: &str| shown("Fighter", &[&format!("levels={{ {levels} }}")])["slots"].to_string();
    assert_eq!(slots("Paladin = 5"), "[4, 2]");
    assert_eq!(slots("Paladin = 5, Wizard = 1"), "[4, 2]");
    assert_eq!(slots("Cleric = 3, Wizard = 4"), "[4, 3, 3, 1]");
    assert_eq!(slots("Sorcerer = 2, Warlock = 3"), "[3, 2]");
}

#[test]
fn armour_class_follows_what_is_worn() {
    for (class, items, ac) in [
        ("Fighter", "'Studded Leather', 'Rapier'", 12 + 3),
        ("Fighter", "'Half Plate', '+1 Shield', 'Mace'", 15 + 2 + 3),
        ("Fighter", "'+2 Plate', 'Shield', 'Greatsword', 'Ring of Protection'", 20 + 1),
        ("Barbarian", "'Unarmored', 'Shield', 'Mace'", 10 + 3 + 2 + 2),
        ("Monk", "'Bracers of Defense'", 10 + 3 + 1 + 2),
    ] {
        let items = format!("items=[{items}]");
        let stats = ["level=5", "scores={ dex = 16, con = 14, wis = 12 }", "fighting_style=Archery", &items];
        assert_eq!(shown(class, &stats)["ac"].as_integer(), Some(ac), "{items}");
    }
}

#[test]
fn a_name_means_the_unit_of_the_fights_edition_unless_it_has_a_year() {
    let health = |params: &str, like: &str, settings: &[&str]| {
        let sides = format!("us = [{{ name = 'A', like = '{like}' }}]\nthem = [{{ like = 'Rat' }}]");
        let mut scenario = Scenario::from_toml(&format!("rules = 'd20'\n{params}\n[sides]\n{sides}"), "").unwrap();
        settings.iter().for_each(|setting| scenario.set(setting).unwrap());
        scenario.show(&["A"]).unwrap().parse::<toml::Table>().unwrap()["units"][0]["health"].as_integer().unwrap()
    };
    let revised = "params.edition = 2024";
    assert_eq!([health("", "Ogre", &[]), health(revised, "Ogre", &[])], [59, 68]);
    assert_eq!([health(revised, "Ogre (2014)", &[]), health("", "Ogre (2024)", &[])], [59, 68]);
    assert_eq!([health(revised, "Ogre", &["edition=2014"]), health("", "Ogre", &["edition=2024"])], [59, 68]);
    assert_eq!([health(revised, "Orc", &[]), health("", "Goblin Warrior", &[])], [15, 10]);
    let said = Scenario::from_toml(&format!("rules = 'd20'\nparams.edition = 2020\n{PAIR}"), "").unwrap_err();
    assert!(said.to_string().contains("2014 or 2024"), "{said}");
}

#[test]
fn every_built_in_subclass_fights_in_both_editions() {
    let library = |name| warodds::Shipped::find(warodds::LIBRARIES, name).unwrap().text.parse::<toml::Table>().unwrap();
    let [own, extras] = ["d20/subclasses", "d20/extras"].map(library);
    let all = [&own, &extras].into_iter().flat_map(|library| library["subclasses"].as_array().unwrap());
    let named = all.filter_map(|it| {
        let is_domain = it.get("like").is_some_and(|like| like.as_str() == Some("Any domain"));
        Some((it["name"].as_str()?, if is_domain { "Cleric" } else { it.get("class")?.as_str()? }))
    });
    let named = Vec::from_iter(named.filter(|(name, _)| !name.starts_with("Any ")));
    assert!(named.len() >= 3 * 12);
    for (edition, level) in [(2014, 20), (2024, 7)] {
        for party in named.chunks(8) {
            let unit = |(name, class): &(&str, &str)| {
                format!("{{ name = '{name}', like = '{class}', level = {level}, subclass = '{name}' }}, ")
            };
            let units = String::from_iter(party.iter().map(unit));
            let sides = format!("us = [{units}]\nthem = [{{ like = 'Hill Giant', count = 12, health = 999 }}]");
            let scenario =
                Scenario::from_toml(&format!("rules = 'd20'\nparams.edition = {edition}\n[sides]\n{sides}"), "");
            let odds = scenario
                .and_then(|it| it.odds(&Options::new().runs(5).seed(1)))
                .unwrap_or_else(|error| panic!("{error}"));
            // A caster may do nothing but hinder.
            let idle =
                odds.units[..party.len()].iter().filter(|unit| unit.tallies["damage_dealt"].unwrap().mean == 0.0);
            assert!(idle.count() <= 1, "{party:?} of {edition}");
        }
    }
}

#[test]
fn a_cantrip_with_a_weapon_keeps_the_weapons_own_bonus() {
    let keys = "like = 'Wizard', level = 1, scores = { str = 10, int = 16 }, items = ['+1 Quarterstaff'], \
                spells = ['True Strike']";
    assert_near(first_turn(2024, 15, keys), attack(0.6, 0.05, 4.5, 4.0));
}

#[test]
fn a_half_orc_endures_once_until_a_long_rest() {
    let survives = |rest: &str| {
        let foe = |wave| format!("wave = {wave}, health = 1, attacks = [{{ automatic = true, damage = 500 }}]");
        let hero = "species = 'Half-Orc', initiative_score = 1, attacks = [{ automatic = true, damage = 1 }]";
        fight_with(&format!("rest = '{rest}'"), &[hero], &[&foe(1), &foe(2)]).units[0].survives.unwrap().p
    };
    assert_eq!([survives("short"), survives("long")], [0.0, 1.0]);
}

/// The log of the first seed's fight.
fn story(us: &str, them: &str) -> String {
    let toml = format!("rules = 'd20'\n[sides]\nus = [{us}]\nthem = [{them}]");
    warodds::Report::to_text(&Scenario::from_toml(&toml, "").unwrap().replay(1, &Options::new().seed(1)).unwrap())
}

#[test]
fn to_move_a_mark_takes_the_bonus_action() {
    let hunter = "{ name = 'Hunter', like = 'Ranger', level = 8, health = 999, items = ['Shortsword', 'Shortsword'] }";
    let story = story(hunter, "{ like = 'Ogre', count = 4 }");
    let rounds = Vec::from_iter(story.split("Round ").filter(|round| round.contains("moves Hunter's Mark")));
    assert!(story.contains("Off-hand") && !rounds.is_empty(), "{story}");
    assert!(rounds.iter().all(|round| !round.contains("Off-hand")), "{story}");
}

#[test]
fn one_who_laughs_stays_prone() {
    let bard = "spells = ['Hideous Laughter'], slots = [1], spell_dc = 99";
    let (sword, ogre) = ("attacks = [{ hit = 0, damage = 10 }]", "attacks = [{ hit = 9, damage = 30 }]");
    assert_near(lost(&fight_with("max_rounds = 3", &[bard, sword], &[ogre]), 2), 3.0 * 7.5);
}

#[test]
fn a_species_of_one_edition_does_not_build_on_that_of_the_other() {
    let health = |species| shown("Cleric", &["level=7", "edition=2024", species])["health"].as_integer();
    assert_eq!([health("species=Hill Dwarf"), health("species=Dwarf")], [Some(59); 2]);
}

#[test]
fn gauntlets_of_ogre_power_count_for_a_mastery() {
    let keys = "like = 'Fighter', level = 1, scores.str = 10, fighting_style = 'Defense', \
                items = ['Greatsword', 'Gauntlets of Ogre Power']";
    assert_near(first_turn(2024, 15, keys), attack(0.6, 0.05, 7.0, 4.0) + 0.4 * 4.0);
}
