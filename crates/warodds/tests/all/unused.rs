//! Values that a user gives and that cannot affect the fight.

use crate::*;

const RULES: &str = "
sides us, them
record Trick { name = 'Trick', cost = 0, bonus = 0, flavour = 0 }
param pause = 1
param twice = false
unit {
    attack: int
    luck = 0
    title = ''
    mana = 0
    keen = false
    edge = 0
    loot = 0
    morale = 0
    tricks: [Trick] = []
}
fn blow(u: unit) -> int {
    log '{u} {u.title} strikes'
    let sharp = if u.edge > 0 and u.keen then u.edge else 0
    return u.attack + sharp + sum(trick in u.tricks where trick.cost <= u.mana of trick.bonus)
}
battle {
    for time in 1..3 {
        for u in units where not over {
            first(u.foes).health -= roll(0..blow(u))
            u.morale += 1
        }
        if twice { first(them).health -= pause }
    }
    first(us.roster).health += sum(u in them.roster of u.loot)
}";

fn fight(own: &str, settings: &[&str]) -> Scenario {
    let sides = format!(
        "[sides]\nus = {{ name = 'A', health = 9, attack = 3, {own} }}\nthem = {{ name = 'B', health = 9, attack = 3, count = 2 }}"
    );
    let mut scenario = custom(RULES, &sides).unwrap();
    for setting in settings {
        scenario.set(setting).unwrap();
    }
    scenario
}

fn example(name: &str, settings: &[&str]) -> Vec<String> {
    let mut scenario = Scenario::load(name).unwrap();
    for setting in settings {
        scenario.set(setting).unwrap();
    }
    scenario.warnings().into_iter().filter(|warning| warning.contains("cannot affect")).collect()
}

#[track_caller]
fn assert_one(warnings: &[String], parts: &[&str]) {
    assert!(warnings.len() == 1 && parts.iter().all(|part| warnings[0].contains(part)), "{parts:?} in {warnings:#?}");
}

#[test]
fn a_users_own_rules_get_the_warning_with_its_reason() {
    for (own, parts) in [
        ("luck = 2", &["fight.toml:3", "`luck` of A", "no rule"][..]),
        ("keen = true", &["`keen`", "`u.edge > 0`"]),
        ("loot = 5", &["`loot`", "only of other units"]),
        ("morale = 5", &["`morale`"]),
        (
            "mana = 1, tricks = [{ bonus = 1 }, { name = 'Feint', cost = 2, bonus = 1 }, { cost = 1, bonus = 2 }]",
            &["`Feint` in `tricks`", "`trick.cost <= u.mana`"],
        ),
        ("tricks = [{ bonus = 1, flavour = 3 }]", &["flavour", "no rule"]),
    ] {
        assert_one(&fight(own, &[]).warnings(), parts);
    }
    for (setting, parts) in [
        ("pause=3", &["`pause=3`", "`twice`"][..]),
        ("A.title=Sir", &["`A.title=Sir`", "replay"]),
        ("*.luck+=1", &["`*.luck+=1`"]),
        ("A.tricks+={ cost = 1, bonus = 4 }", &["A.tricks+=", "`trick.cost <= u.mana`"]),
    ] {
        assert_one(&fight("count = 1", &[setting]).warnings(), parts);
    }
}

#[test]
fn what_can_matter_gets_none() {
    for (own, settings) in [
        ("keen = true, edge = 1", &[][..]),
        ("title = 'Sir', luck = 0", &[]),
        ("count = 1", &["B.keen=true", "B.edge=1", "B.loot=2", "pause=3", "twice=true", "A.attack=3"]),
        ("count = 1", &["A.attack=1", "A.attack=2", "B[2].attack=5"]),
        ("tricks = { cost = 1, bonus = 1 }", &["A.mana=1"]),
    ] {
        assert_eq!(fight(own, settings).warnings(), [""; 0], "{own} {settings:?}");
    }
}

#[test]
fn a_measure_or_the_best_play_is_use_enough() {
    let rules = "unit { luck = 0, range = 1 }\nbattle { first(units).health -= choose n in 0..first(units).range for sides[2] else 0 }";
    let sides = "[sides]\nus = { name = 'A', health = 9, luck = 2, range = 9 }\nthem = { name = 'B', health = 9 }";
    let scenario = custom(rules, &format!("measures = {{ lucky = 'A.luck' }}\n{sides}")).unwrap();
    assert_one(&scenario.warnings(), &["`range` of A"]);
    assert_eq!(scenario.odds(&Options::new().exact().best("them")).unwrap().warnings, [""; 0]);
}

#[test]
fn no_example_or_starter_has_any() {
    for shipped in warodds::EXAMPLES {
        assert_eq!(example(shipped.name, &[]), [""; 0], "{}", shipped.name);
    }
    for rules in warodds::RULES {
        let warnings = Scenario::from_toml(&warodds::starter(rules.name).unwrap(), "").unwrap().warnings();
        assert_eq!(warnings, [""; 0], "{}", rules.name);
    }
}

#[test]
fn the_built_in_games_say_why() {
    for (name, setting, reason) in [
        ("party", "Ogre.attacks_in_action=9", "no rule or formula"),
        ("party", "rests=short", "`wave > 1`"),
        ("party", "Fighter.sneak=true", "`extra_damage`, if it has any"),
        ("party", "Rogue.smite=true", "`any(bearer.slots)`"),
        ("skirmish", "Fighter.smite=true", "come to the same"),
        ("party", "Wizard.spells+=Meteor Swarm", "`has_slots_for(u, a)`"),
        ("skirmish", "Cleric.spells=Fireball", "`has_slots_for(u, a)`"),
        ("party", r#"Wizard.spells=["Cone of Cold", "Fire Bolt"]"#, "`Cone of Cold` in"),
        ("skirmish", "heroes.*.level=9", "u.experience"),
        ("deckbuilder", "Hero.cycle=Cut", "only of other units"),
        ("deckbuilder", "monsters.*.deck={ Cut = 2 }", "only of other units"),
    ] {
        assert_one(&example(name, &[setting]), &[&setting[..setting.find('=').unwrap()], reason]);
    }
    let telling = [
        "Fighter.modifiers.str=5",
        "party.*.level=6",
        "Wizard.spells+=Haste",
        "Rogue.sneak=false",
        "Cleric.smite=true",
    ];
    assert_eq!(example("party", &telling), [""; 0]);
}

#[test]
fn a_setting_that_a_later_one_undoes_is_named_and_not_claimed() {
    let scenario = fight("count = 1", &["B[2].health=500", "B.count=1"]);
    let odds = exact(&scenario);
    assert_one(&odds.warnings, &["`B[2].health=500`", "only 1"]);
    assert!(!warodds::Report::to_text(&odds).contains("500"));
    assert_one(&fight("count = 1", &["B[2].attack=5", "B.attack=4"]).warnings(), &["`B.attack=4` replaces it"]);
}

#[test]
fn to_vary_such_a_value_is_an_error_unless_another_gives_it_a_use() {
    let (scenario, options) = (fight("count = 1", &[]), Options::new().runs(1));
    for varied in [&["A.luck=1..3"][..], &["A.keen=*"], &["A.attack=1..3", "pause=1..900"], &["A.cost=1,2"]] {
        let errors =
            [scenario.sweep(varied, &options).unwrap_err(), scenario.tune(varied, &["us=50%"], &options).unwrap_err()];
        assert!(errors.iter().all(|error| error.message().contains("cannot affect this fight")), "{errors:?}");
    }
    for varied in [["A.keen=*", "A.edge=0..2"], ["pause=1..3", "twice=*"]] {
        assert_eq!(scenario.sweep(&varied, &options).unwrap().warnings, [""; 0], "{varied:?}");
    }
    assert_eq!(fight("keen = true", &[]).sweep(&["A.edge=0..1"], &options).unwrap().warnings, [""; 0]);
    let plain =
        Scenario::from_toml("rules = 'd20'\n[sides]\na = { like = 'Fighter 5' }\nb = { like = 'Ogre' }", "").unwrap();
    assert!(plain.sweep(&["a.*.level=1,10,20"], &options).unwrap_err().message().contains("`a.*.level`"));
}

#[test]
fn a_spell_that_is_not_modelled_is_named_however_it_comes_and_only_while_it_is_there() {
    let mage = "rules = 'd20'\n[sides]\na = { name = 'Mage', health = 9, ac = 9, slots = [1], spells = ['Wish'] }\nb = { like = 'Orc' }";
    let scenario = Scenario::from_toml(mage, "").unwrap();
    let without =
        |warnings: Vec<String>| Vec::from_iter(warnings.into_iter().filter(|it| it.contains("Mage fights without")));
    for (setting, expected) in [
        ("Mage.spells+=Gate", &["Mage fights without: Wish; Gate"][..]),
        ("Mage.spells={ like = 'Gate', name = 'Bell' }", &["Mage fights without: Gate"]),
        ("Mage.spells-=Wish", &[]),
    ] {
        let mut changed = scenario.clone();
        changed.set(setting).unwrap();
        assert_eq!(without(changed.warnings()), expected);
    }
    let sweep = scenario.sweep(&["Mage.spells=Magic Missile,Gate"], &Options::new().runs(1)).unwrap();
    assert_eq!(without(sweep.warnings), ["Mage fights without: Gate"]);
}
