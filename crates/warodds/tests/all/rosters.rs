//! The balance of a library, and what its units add to a team.

use warodds::{Balance, Report, Tournament};

use crate::*;

/// A side wins in proportion to its power. Healers and tanks have little of it apart, and a `kind` always beats the next.
const RULES: &str = "
unit { attack = 1, role = 0, kind = 0 }
fn power(s: side) -> int = sum(u in s of u.health * u.attack) + (if any(u in s where u.role == 1) and any(u in s where u.role == 2) then 300 else 0)
battle {
    let lead = (3 + first(sides[2]).kind - first(sides[1]).kind) mod 3
    win sides[if lead != 0 then lead else if chance(power(sides[1]), power(sides[1]) + power(sides[2])) then 1 else 2]
}";

fn roster(name: &str, text: &str) -> Tournament {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.rules"), RULES).unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    Tournament::load(folder.path().join(name), Some(&folder.path().join("game.rules")), None).unwrap()
}

fn balance(name: &str, text: &str, goal: &str, options: &Options) -> Balance {
    let varied = ["*.health=-50%..+50%", "*.attack=-30%..+30%"];
    roster(name, text).balance(&varied, goal, options).unwrap_or_else(|error| panic!("{error}"))
}

const SHEET: &str = "My units\r\n\r\nName;Notes 40;Health;Attack\r\nImp;\"has 40; or so\";40;4\r\nOrc;;60;5\r\nOgre;big;80;7\r\nElf;;50;6\r\n";

#[test]
fn a_balanced_sheet_is_even_by_the_rules_own_formula_and_keeps_its_other_cells() {
    for options in [Options::new().seed(1), Options::new().exact()] {
        let found = balance("units.csv", SHEET, "matchups=45%..55%", &options);
        let rows =
            Vec::from_iter(found.library().unwrap().split("\r\n").map(|line| Vec::from_iter(line.rsplitn(3, ';'))));
        let power = |row: &Vec<&str>| row[0].parse::<f64>().unwrap() * row[1].parse::<f64>().unwrap();
        assert!(found.reached && found.matches.len() == 6, "{}", found.to_text());
        for (a, b) in rows[3..7].iter().flat_map(|a| rows[3..7].iter().map(move |b| (a, b))) {
            assert!(power(a) / (power(a) + power(b)) <= 0.55 + 1e-9, "{a:?} {b:?}");
        }
        let rest =
            |text: &str| Vec::from_iter(text.split("\r\n").map(|line| line.rsplitn(3, ';').last().unwrap().to_owned()));
        assert_eq!(rest(found.library().unwrap()), rest(SHEET));
        // The two in the middle are even with each other and need next to nothing.
        assert!(found.changes.iter().filter(|it| ["Orc", "Elf"].contains(&&*it.unit)).all(|it| it.share.abs() < 0.12));
        assert!(found.changes.iter().all(|it| it.share.abs() <= if it.stat == "health" { 0.5 } else { 0.3 }));
    }
}

#[test]
fn the_threads_change_no_balance_and_an_even_library_is_left_alone() {
    let found = balance("units.csv", SHEET, "scores=48%..52%", &Options::new().seed(2).threads(1));
    let on_three = balance("units.csv", SHEET, "scores=48%..52%", &Options::new().seed(2).threads(3));
    assert_eq!(found.to_csv(), on_three.to_csv());
    let matrix = roster("units.csv", found.library().unwrap()).matrix(&Options::new().exact()).unwrap();
    assert!(found.reached && matrix.ranking.iter().all(|unit| (0.48..=0.52).contains(&unit.score)));
    let again = balance("units.csv", found.library().unwrap(), "scores=40%..60%", &Options::new().seed(3));
    assert!(again.reached && again.changes.is_empty() && again.library().unwrap() == found.library().unwrap());
}

#[test]
fn toml_keeps_its_comments_and_a_unit_that_is_like_a_changed_one_stays_as_it_was_checked() {
    let text = "# Mine.\n[[units]]\nname = 'Big' # The boss.\nhealth = 1_00 # Too much?\n\n[[units]]\nname = 'Twin'\nlike = 'Big'\n\n[[units]]\nname = 'Small'\nhealth = 60\n";
    let found = roster("units.toml", text)
        .balance(&["Big.health=50..100", "Twin.health=50..100"], "matchups=49%..51%", &Options::new().exact())
        .unwrap();
    let [big, twin] =
        ["Big", "Twin"].map(|name| found.changes.iter().find(|it| it.unit == name).unwrap().to.as_i64().unwrap());
    assert!((58..=62).contains(&big) && (58..=62).contains(&twin));
    let wanted = text.replace("1_00", &big.to_string()).replace("'Twin'\n", &format!("'Twin'\nhealth = {twin}\n"));
    assert_eq!(found.library().unwrap(), wanted);

    let alone = roster("units.toml", text)
        .balance(&["Big.health=50..100"], "scores=45%..55%", &Options::new().exact())
        .unwrap();
    assert!(alone.library().unwrap_err().message().contains("`Twin` would not be as it was checked"));
}

#[test]
fn rock_paper_and_scissors_cannot_be_balanced() {
    let text = "name,health,attack,kind\nRock,10,5,0\nScissors,10,5,1\nPaper,10,5,2\n";
    let found = balance("units.csv", text, "matchups=45%..55%", &Options::new().seed(1));
    assert!(!found.reached && found.changes.is_empty());
    assert_eq!(found.cycle, ["Rock", "Scissors", "Paper"]);
    assert!(found.to_text().contains("Rock beats Scissors, Scissors beats Paper, and Paper beats Rock"));
    assert!(balance("units.csv", text, "scores=45%..55%", &Options::new().seed(1)).reached);
}

#[test]
fn a_wrong_goal_or_path_is_refused() {
    for (varied, goal, message) in [
        ("*.health=-5%..+5%", "wins=45%..55%", "the goal is as in"),
        ("*.health=-5%..+5%", "matchups=60%..70%", "the goal is as in"),
        ("*.helth=-5%..+5%", "matchups=45%..55%", "helth"),
        ("*.attack=-1%..+1%", "matchups=45%..55%", "no unit another value"),
        ("*.name=a,b", "matchups=45%..55%", "not given as a number"),
    ] {
        let error = roster("units.csv", SHEET).balance(&[varied], goal, &Options::new()).unwrap_err();
        assert!(error.message().contains(message), "{error}");
    }
}

#[test]
fn the_effects_and_synergies_of_random_teams_are_those_of_all_teams() {
    let units = [("Healer", 10, 1), ("Tank", 30, 2), ("A", 40, 0), ("B", 60, 0), ("C", 80, 0), ("D", 100, 0)];
    let text = String::from_iter(units.map(|(name, health, role)| format!("{name},{health},{role}\n")));
    let teams = roster("units.csv", &format!("name,health,role\n{text}")).teams(3, &Options::new().seed(1)).unwrap();
    // A team is a bit for each unit.
    let all = Vec::from_iter((0..64u32).filter(|team| team.count_ones() == 3));
    let power = |team: u32| {
        (0..6).map(|unit| f64::from(team >> unit & 1) * f64::from(units[unit].1)).sum::<f64>()
            + f64::from(300 * u32::from(team & 3 == 3))
    };
    let score = |team: u32| all.iter().map(|&other| power(team) / (power(team) + power(other))).sum::<f64>() / 20.0;
    let mean = |among: u32, has: u32| {
        let scores = Vec::from_iter(all.iter().filter(|&&team| team & among == has).map(|&team| score(team)));
        scores.iter().sum::<f64>() / scores.len() as f64
    };
    let bit = |name: &str| 1 << units.iter().position(|unit| unit.0 == name).unwrap();
    let is_near = |found: warodds::Mean, truth: f64| (found.mean - truth).abs() < (found.high - found.low).min(0.04);
    assert_eq!((teams.units.len(), teams.pairs.len()), (6, 15));
    for unit in &teams.units {
        let own = bit(&unit.name);
        assert!(is_near(unit.score, mean(own, own)) && is_near(unit.effect, mean(own, own) - mean(own, 0)), "{unit:?}");
    }
    for pair in &teams.pairs {
        let [a, b] = pair.units.each_ref().map(|name| bit(name));
        assert!(
            is_near(pair.synergy, mean(a | b, a | b) - mean(a | b, a) - mean(a | b, b) + mean(a | b, 0)),
            "{pair:?}"
        );
    }
    assert!(teams.pairs[0].is_clear && teams.pairs[0].units == ["Healer", "Tank"]);
    assert!(
        roster("units.csv", SHEET).teams(4, &Options::new()).unwrap_err().message().contains("fewer than there are")
    );
}

#[test]
fn a_sheet_keeps_its_byte_order_mark() {
    let folder = tempfile::tempdir().unwrap();
    let [library, rules] = ["units.csv", "game.rules"].map(|name| folder.path().join(name));
    std::fs::write(&library, "\u{feff}name,health\nÉowyn,10\nOrc,20\n").unwrap();
    std::fs::write(&rules, RULES).unwrap();
    let roster = Tournament::load(library, Some(&rules), None).unwrap();
    let found = roster.balance(&["Orc.health=5..20"], "matchups=49%..51%", &Options::new().exact()).unwrap();
    assert_eq!(found.library().unwrap(), "\u{feff}name,health\nÉowyn,10\nOrc,10\n");
}

#[test]
fn a_roster_that_is_even_only_by_draws_is_said_to_be() {
    let folder = tempfile::tempdir().unwrap();
    let [rules, sheet] = ["game.rules", "units.csv"].map(|name| folder.path().join(name));
    let battle = "battle { if first(units).health != last(units).health { win max(u in units by u.health).side } }";
    std::fs::write(&rules, battle).unwrap();
    std::fs::write(&sheet, "name,health\nImp,9\nOrc,10").unwrap();
    let tournament = Tournament::load(sheet, Some(&rules), None).unwrap();
    let found = tournament.balance(&["*.health=-50%..+50%"], "matchups=45%..55%", &Options::new().exact()).unwrap();
    assert!(found.warnings[0].starts_with("in 1 of the 1 matches, most fights are draws"), "{:?}", found.warnings);
    let decided = balance("units.csv", SHEET, "matchups=45%..55%", &Options::new().exact());
    assert!(decided.warnings.iter().all(|warning| !warning.contains("draws")));
}
