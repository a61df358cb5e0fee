//! What a unit is worth, by a library's column.

use warodds::{Appraisal, Beyond, Rating, Report};

use crate::*;

/// A side wins in proportion to its health, and each known unit costs a tenth of its own.
const RULES: &str = "unit { cost = 0 }
battle { win sides[if chance(first(units).health, sum(u in units of u.health)) then 1 else 2] }";
const LIBRARY: &str = "name,health,cost\nImp,20,2\nOrc,40,4\nElf,50,5\nOgre,60,6\nGiant,120,12\n";

fn fight(own: &str) -> Scenario {
    let sides = format!("[sides]\nus = [{own}]\nthem = [{{ name = 'Foe', health = 50 }}]");
    let toml = format!("rules = 'game.rules'\nlibrary = ['units.csv']\n{sides}");
    load(&[("fight.toml", toml.as_bytes()), ("game.rules", RULES.as_bytes()), ("units.csv", LIBRARY.as_bytes())])
        .unwrap()
}

fn priced(own: &str, name: &str) -> Rating {
    Appraisal::of(fight(own), name).by("cost").rate(&Options::new().exact()).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_unit_is_priced_between_those_that_do_as_well_whatever_it_says_that_it_costs() {
    let share = |health: f64| health / (health + 50.0);
    let expected = 4.0 + (share(45.0) - share(40.0)) / (share(50.0) - share(40.0));
    for cost in [0, 1, 99] {
        let found = priced(&format!("{{ name = 'Mine', health = 45, cost = {cost} }}"), "Mine");
        assert_near(found.rating.mean, expected);
        assert_eq!(Vec::from_iter(found.nearest.iter().map(|it| &*it.name)), ["Elf", "Orc", "Ogre", "Imp", "Giant"]);
        assert_near(found.nearest[4].showing.score.mean, share(120.0));
    }
}

#[test]
fn a_librarys_own_unit_is_not_held_against_itself() {
    let found = priced("{ like = 'Elf' }", "elf");
    assert!(found.nearest.iter().all(|it| it.name != "Elf"));
    assert_near(found.rating.mean, 4.0 + 2.0 * (0.5 - 4.0 / 9.0) / (6.0 / 11.0 - 4.0 / 9.0));
}

#[test]
fn a_unit_past_all_the_known_ones_gets_only_a_bound() {
    let found = priced("{ name = 'Titan', health = 900 }", "Titan");
    assert_eq!((found.beyond, found.rating.mean), (Some(Beyond::Stronger), 12.0));
    assert_eq!(priced("{ name = 'Gnat', health = 1 }", "Gnat").beyond, Some(Beyond::Weaker));
}

#[test]
fn what_cannot_be_rated_says_why() {
    let said = |unit: &str, by: &str| {
        let appraisal = Appraisal::of(fight("{ name = 'Mine', health = 45 }"), unit).by(by);
        appraisal.rate(&Options::new().exact()).unwrap_err().to_string()
    };
    assert!(said("Mien", "cost").contains("did you mean `Mine`"), "{}", said("Mien", "cost"));
    assert!(said("", "cost").contains("name the unit"));
    assert!(said("Mine", "price").contains("a library needs others with two values"));
}

#[test]
fn a_stat_block_alone_is_rated_by_what_it_does_and_not_by_what_it_claims() {
    let rated = |claim: u32| {
        let folder = tempfile::tempdir().unwrap();
        let unit = format!("{{ name = 'Brute', like = 'Ogre', challenge = {claim} }}");
        std::fs::write(folder.path().join("brute.toml"), format!("rules = 'd20'\nunits = [{unit}]")).unwrap();
        let appraisal = Appraisal::load(folder.path().join("brute.toml"), None).unwrap();
        let appraisal = appraisal.among("creature=giant").vary("party.*.level=1,3");
        appraisal.rate(&Options::new().runs(200).seed(1)).unwrap_or_else(|error| panic!("{error}"))
    };
    let found = rated(20);
    // The SRD rates an ogre at 2.
    assert!((1.0..3.0).contains(&found.rating.mean) && found.by == "challenge", "{}", found.to_text());
    assert_eq!(found.to_csv(), rated(1).to_csv());
}
