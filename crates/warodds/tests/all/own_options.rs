//! A scenario's own best play and seed, and a matrix within a scenario.

use warodds::{Report, Tournament};

use crate::*;

/// A side wins half the fights by default, and all if it chooses to. Nothing but `luck` is left to the seed.
const RULES: &str = "var luck = 0
battle {
    luck = roll(d100)
    if choose grab in bool for first(sides[1]) else false { win sides[1] }
    win sides[roll(d2)]
}";

fn fight(keys: &str) -> Result<Scenario> {
    custom(RULES, &format!("{keys}\n{PAIR}[measures]\nluck = 'luck'\n[expect]\nus = '>90%'"))
}

#[test]
fn a_scenario_holds_its_best_play_until_a_caller_says_otherwise() {
    let wins = |keys, options: Options| fight(keys).unwrap().odds(&options.exact()).unwrap().wins["us"].p;
    assert_eq!(wins("best = 'US'", Options::new()), 1.0);
    assert_eq!(wins("best = []", Options::new()), 0.5);
    assert_eq!(wins("best = ['us']", Options::new().best("them")), 0.5);
    assert_eq!(wins("best = ['us']", Options::new().best("none")), 0.5);
    let (plain, best, options) = (fight("").unwrap(), fight("best = 'us'").unwrap(), Options::new().runs(200));
    assert!(best.test(&options).unwrap().passed && !plain.test(&options).unwrap().passed);
    assert_eq!(best.plan(&options.clone().think(50)).unwrap().sides[0].best.mean, 1.0);
    for options in [options, Options::new().exact()] {
        let comparison = warodds::compare(&[plain.clone(), best.clone()], &options).unwrap();
        assert!(comparison.differences[0].delta.low > 0.3 && comparison.to_text().contains("In B: Best play by us"));
    }
    assert!(fight("best = 'uz'").unwrap_err().to_string().contains("no side called `uz`"));
}

#[test]
fn a_scenario_holds_its_seed() {
    let odds = |keys, options: Options| fight(keys).unwrap().odds(&options.runs(100)).unwrap().to_json();
    assert_eq!(odds("seed = 7", Options::new().usual_seed(1)), odds("", Options::new().seed(7)));
    assert_eq!(odds("seed = 7", Options::new().seed(1)), odds("", Options::new().usual_seed(1)));
    assert_ne!(odds("seed = 7", Options::new()), odds("seed = 1", Options::new()));
    assert!(fight("seed = -1").unwrap_err().message().contains("whole number"));
}

#[test]
fn a_matrix_within_a_scenario_has_its_records_columns_params_and_best_play() {
    let folder = tempfile::tempdir().unwrap();
    let rules = "record Weapon { name = '', power = 0 }\nparam low_wins = false\nunit { weapon: Weapon, skill = 0 }
    battle {
        if choose grab in bool for first(sides[1]) else false { win sides[1] }
        win max(u in units by (u.weapon.power + u.skill) * (if low_wins then -1 else 1)).side
    }";
    let scenario =
        "rules = 'game.rules'\nlibrary = ['gear.toml', { file = 'units.csv', columns = { skill = 'Knack' } }]
    [sides]\na = { like = 'Axeman' }\nb = { like = 'Giant' }\n";
    for (name, text) in [
        ("game.rules", rules),
        ("units.csv", "name,health,weapon,Knack,Age\nAxeman,1,Axe,0,0\nBowman,1,Bow,5,0\nClubman,1,Club,0,9\n"),
        (
            "gear.toml",
            "weapons = [{ name = 'Axe', power = 3 }, { name = 'Bow', power = 2 }, { name = 'Club', power = 1 }]
            units = [{ name = 'Giant', health = 1, weapon = 'Axe', skill = 99 }]",
        ),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let ranking = |keys: &str, columns: &[String]| {
        let [library, path] = ["units.csv", "fight.toml"].map(|name| folder.path().join(name));
        std::fs::write(&path, format!("{keys}\n{scenario}")).unwrap();
        let tournament = Tournament::load_within(library, path, None, columns, None, None).unwrap();
        let ranking = tournament.matrix(&Options::new().exact()).unwrap().ranking;
        Vec::from_iter(ranking.iter().map(|unit| format!("{}{}", &unit.name[..1], unit.score))).join(" ")
    };
    assert_eq!(ranking("", &[]), "B1 A0.5 C0");
    assert_eq!(ranking("", &["skill=Age".into()]), "C1 A0.5 B0");
    assert_eq!(ranking("params.low_wins = true", &[]), "C1 A0.5 B0");
    assert_eq!(ranking("weapons = [{ name = 'Axe', like = 'Axe', power = 30 }]", &[]), "A1 B0.5 C0");
    assert_eq!(ranking("best = 'a'", &[]), "A0.5 B0.5 C0.5");
}
