use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use warodds::{Options, Report, Scenario, Tournament};

use crate::*;

/// The first side's chance rises and falls with `x`, in steps, and `idle` does nothing.
fn hills() -> Scenario {
    let rules = "param x = 10\nparam y = 10\nparam idle = 1\nunit { luck = 0 }\n\
                 battle { win sides[if chance((x * x) mod 23 + floor(y / 3) * 2 + 3 * first(units).luck, 60) then 1 else 2] }";
    custom(rules, PAIR).unwrap()
}

fn chance(x: i64, y: i64) -> f64 {
    ((x * x) % 23 + y / 3 * 2) as f64 / 60.0
}

#[test]
fn a_sweep_of_risk_gives_osbornes_table() {
    let sweep =
        Scenario::load("risk").unwrap().sweep(&["Red.health=1..10", "Blue.health=1..10"], &Options::new()).unwrap();
    for (armies, published) in [(1, 0.417), (3, 0.470), (5, 0.506), (10, 0.568)] {
        assert!((sweep.points[11 * (armies - 1)].odds.as_ref().unwrap().wins["attacker"].p - published).abs() < 5e-4);
    }
}

#[test]
fn values_are_ranges_steps_and_lists_and_an_invalid_one_loses_no_other() {
    let (scenario, options) = (Scenario::load("dragon-rescue").unwrap(), Options::new().runs(50).seed(1));
    let values = |vary: &str| {
        scenario
            .sweep(&[vary], &options)
            .unwrap()
            .points
            .iter()
            .map(|point| point.set[0].to_string())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(values("Timmy.health=10..35:10,7"), "10 20 30 7");
    assert_eq!(values("Pirate.strength=1d6,max(1, d4-1),roll(3..6)"), r#""1d6" "max(1, d4-1)" "roll(3..6)""#);
    assert_eq!(values("Timmy.health=-10%..+10%:10%"), r#""-10%" "+0%" "+10%""#);
    let sweep = scenario.sweep(&["Timmy.health=0..2"], &options).unwrap();
    assert!(
        sweep.points[0].error.as_ref().unwrap().contains("at least 1")
            && sweep.points[1..].iter().all(|point| point.odds.is_some())
    );
    assert!(
        scenario
            .sweep(&["Timmy.health=1..1000", "Harold.health=1..1000"], &options)
            .unwrap_err()
            .message()
            .contains("1,000,000 points")
    );
    assert!(scenario.sweep(&["Timy.health=1..2"], &options).unwrap_err().to_string().contains("Timmy"));
}

#[test]
fn tune_finds_the_exhaustive_best_with_the_smallest_change() {
    // 28/60 is hit exactly at many points, among them x = 10, y = 30 to 32.
    for (xs, ys, options) in [
        (0..=20, 0..=20, Options::new()),
        (0..=60, 0..=60, Options::new().exact().seed(1)),
        (0..=60, 0..=60, Options::new().runs(40_000).seed(1)),
    ] {
        let varied = [format!("x=0..{}", xs.end()), format!("y=0..{}", ys.end())];
        let tuning = hills().tune(&varied, &["us=28/60"], &options).unwrap();
        let [x, y] = ["x", "y"].map(|path| tuning.best.set[path].as_i64().unwrap());
        assert!(tuning.reached && (chance(x, y) - 28.0 / 60.0).abs() < 1e-9, "{x} {y}");
        let change = |(x, y): (i64, i64)| (x - 10).abs() + (y - 10).abs();
        let equals = xs
            .clone()
            .flat_map(|x| ys.clone().map(move |y| (x, y)))
            .filter(|&(x, y)| (chance(x, y) - 28.0 / 60.0).abs() < 1e-9);
        assert!(*xs.end() > 20 || change((x, y)) == equals.map(change).min().unwrap());
        assert!(*xs.end() == 20 || tuning.tried.len() < 500);
    }
    let unreachable = hills().tune(&["x=0..22"], &["us=99%"], &Options::new()).unwrap();
    assert!(!unreachable.reached && unreachable.best.set["x"] == 8, "18 is the largest square modulo 23, at 8 and 15");
}

#[test]
fn advice_matches_exact_differences_and_shows_no_effect_as_zero() {
    let expected = [
        ("x=9", chance(9, 10) - chance(10, 10)),
        ("x=11", chance(11, 10) - chance(10, 10)),
        ("A.luck=1", 0.05),
        ("y=11", 0.0),
        ("idle=2", 0.0),
        ("B.luck=1", 0.0),
    ];
    for (options, allowance) in [(Options::new(), 1e-12), (Options::new().runs(20_000).seed(1), 0.008)] {
        let advice = hills().advise("us", None, &options).unwrap();
        assert!(advice.changes.is_sorted_by(|a, b| a.delta.p >= b.delta.p));
        for (setting, delta) in expected {
            let found = advice
                .changes
                .iter()
                .find(|change| change.set.iter().any(|(path, value)| format!("{path}={value}") == setting))
                .unwrap()
                .delta;
            assert!((found.p - delta).abs() <= if delta == 0.0 { 0.0 } else { allowance }, "{setting}: {found:?}");
        }
    }
}

fn salvo_matrix(sheet: &str, budget: Option<&str>) -> warodds::Matrix {
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("units.csv");
    std::fs::write(&library, sheet).unwrap();
    Tournament::load(&library, Some("salvo".as_ref()), budget).unwrap().matrix(&Options::new()).unwrap()
}

#[test]
fn a_matrix_ranks_armies_of_equal_cost_and_its_csv_keeps_names_as_text() {
    let matrix = salvo_matrix("name,hit,cost\n=1+1,6,6\nMilitia,3,3\nDummy,0,6\nPalace,6,99\n", Some("cost=6"));
    let ranking: Vec<_> =
        matrix.ranking.iter().map(|unit| (unit.name.as_str(), unit.count, unit.beats_all, unit.loses_to_all)).collect();
    assert_eq!(ranking, [("Militia", 2, true, false), ("=1+1", 1, false, false), ("Dummy", 1, false, true)]);
    // Two militia win round 1 with 3/4. Otherwise the last one draws with 1/2.
    assert_near(matrix.ranking[0].against[1].unwrap(), 0.75 + 0.125 / 2.0);
    assert!(
        matrix.warnings[0].contains("Palace")
            && matrix.to_csv().contains("\n'=1+1,Militia,")
            && !matrix.to_csv().contains(",=1")
    );
}

#[test]
fn studies_give_the_same_bytes_on_any_threads_and_keep_finished_points() {
    let scenario = Scenario::load("dragon-rescue").unwrap();
    let all = |threads| {
        let options = Options::new().runs(3000).seed(5).threads(threads);
        let tuning =
            scenario.tune(&["Pirate.health=11..40", "Timmy.health=11..40"], &["heroes=70%"], &options).unwrap();
        [
            scenario.sweep(&["Pirate.count=8..12"], &options).unwrap().to_json(),
            scenario.advise("heroes", Some("5%"), &options).unwrap().to_json(),
            tuning.to_json(),
        ]
    };
    assert_eq!(all(1), all(8));
    let calls = AtomicU64::new(0);
    let options = Options::new().runs(100).threads(1).monitor(move |_| calls.fetch_add(1, Relaxed) < 20);
    let sweep = scenario.sweep(&["Timmy.health=1..500"], &options).unwrap();
    assert!(sweep.partial && (1..500).contains(&sweep.points.len()));
}

#[test]
fn advice_gives_a_unit_only_the_features_that_the_fight_has() {
    let sides = "a = { name = 'A', health = 9, ac = 9, pack_tactics = true }\nb = { name = 'B', health = 9, ac = 9 }";
    let scenario = Scenario::from_toml(&format!("rules = 'd20'\n[sides]\n{sides}"), "").unwrap();
    let advice = scenario.advise_on_all("draw", None, &Options::new().runs(1)).unwrap().to_json();
    assert!(advice.contains("B.pack_tactics") && !advice.contains("uncanny_dodge"));
}

#[test]
fn advice_says_when_fights_are_cut_off() {
    let scenario = custom("param hold = 0\nbattle { while hold > 0 { } }", PAIR).unwrap();
    let advice = scenario.advise("draw", None, &Options::new().runs(10).max_steps(50)).unwrap();
    assert_eq!(advice.changes.last().unwrap().delta.p, -1.0);
    assert!(advice.warnings[0].starts_with("at 1 point, some fights did not end"), "{:?}", advice.warnings);
}

#[test]
fn a_range_finds_its_own_step_and_can_be_relative() {
    let rules = "param share: number = 0\nbattle { first(units).health += floor(100 * share) }";
    let healths = |vary: &str| -> Vec<f64> {
        let sweep = custom(rules, PAIR).unwrap().sweep(&[vary], &Options::new()).unwrap();
        sweep.points.iter().map(|point| point.odds.as_ref().unwrap().units[0].health.as_ref().unwrap().mean).collect()
    };
    assert_eq!(healths("share=0.1..0.4"), [20.0, 30.0, 40.0, 50.0]);
    assert_eq!(healths("share=0.5..1.25"), [60.0, 85.0, 110.0, 135.0]);
    assert_eq!(healths("A.health+=-1..1"), [9.0, 10.0, 11.0]);
}

#[test]
fn a_path_that_later_ones_replace_is_refused() {
    let (scenario, options) = (Scenario::load("dragon-rescue").unwrap(), Options::new().runs(10).seed(1));
    for varied in [
        ["Pirate.health=10,30", "pirates.*.health=20,21"],
        ["Timmy.health+=1,2", "*.health=30,5"],
        ["Pirate.count=1,2", "pirate.COUNT=3"],
    ] {
        assert!(scenario.sweep(&varied, &options).unwrap_err().message().contains("would do nothing"), "{varied:?}");
    }
    for varied in [
        ["*.health=10,30", "Timmy.health=20,21"],
        ["Pirate.health=10,30", "Pirate[2].health=5,6"],
        ["Pirate[2].health=5,6", "Pirate.count=2,3"],
        ["Timmy.health=10,30", "*.health=+10%,+20%"],
        ["Timmy.health=10,30", "*.health+=1,2"],
    ] {
        assert_eq!(scenario.sweep(&varied, &options).unwrap().points.len(), 4, "{varied:?}");
    }
}

#[test]
fn a_goal_may_have_all_the_digits_of_a_result() {
    let tuning = hills().tune(&["x=1..3"], &["draw=0.0009522533483234083"], &Options::new()).unwrap();
    assert_eq!(tuning.goals[0].target, 0.0009522533483234083);
}

#[test]
fn a_match_keeps_no_tallies_and_still_fights_the_runs_that_odds_does() {
    let rules = "unit { skill = 0, tally shouts }\nbattle { for u in units { u.shouts += roll(d6) }\n\
                 if roll(d20) + first(units).skill > 10 + last(units).skill { win sides[1] } else { win sides[2] } }";
    let folder = tempfile::tempdir().unwrap();
    let [library, file] = ["units.csv", "duel.rules"].map(|name| folder.path().join(name));
    std::fs::write(&library, "name,health,skill\nA,1,3\nB,1,0\nC,1,1\n").unwrap();
    std::fs::write(&file, rules).unwrap();
    let options = Options::new().runs(3000).seed(4);
    let matrix = Tournament::load(&library, Some(&file), None).unwrap().matrix(&options).unwrap();
    let pair = "[sides]\nus = { name = 'A', health = 1, skill = 3 }\nthem = { name = 'B', health = 1 }";
    let odds = custom(rules, pair).unwrap().odds(&options).unwrap();
    assert_eq!(matrix.matches[0].first_wins.p, odds.wins["us"].p);
    assert!((odds.wins["us"].p - 0.65).abs() < 0.04);
}

#[test]
fn a_matrix_says_that_it_ignores_count() {
    let matrix = salvo_matrix("name,hit,count\nTank,3,1\nSquad,1,5\n", None);
    assert!(
        matches!(&matrix.warnings[..], [warning] if warning.contains(":3") && warning.contains("`count` is ignored"))
    );
}

#[test]
fn a_sheets_total_is_no_unit() {
    let matrix = salvo_matrix("name,hit\nSum,3\nSquad,1\nTOTAL,4\n", None);
    assert_eq!(matrix.ranking.iter().map(|unit| unit.name.as_str()).collect::<Vec<_>>(), ["Sum", "Squad"]);
    assert!(matrix.warnings[0].contains("ignored as a total"));
}

#[test]
fn a_matrix_names_the_limit_on_its_library() {
    let folder = tempfile::tempdir().unwrap();
    let load = |units: usize| {
        let rows: String = (0..units).map(|number| format!("U{number},3\n")).collect();
        let library = folder.path().join("units.csv");
        std::fs::write(&library, format!("name,hit\n{rows}")).unwrap();
        Tournament::load(&library, Some("salvo".as_ref()), None).err().map(|error| error.message().to_owned())
    };
    assert_eq!(load(2000), None);
    assert_eq!(load(2001).unwrap(), "this library has 2,001 units, and a matrix reads at most 2,000");
}

#[test]
fn a_space_beyond_all_integers_has_its_true_size() {
    let rules = "sides us, them\nunit { power = 0 }\nbattle { if sum(u in us of u.power) > 9 { win us } }";
    let scenario =
        custom(rules, "[sides]\nus = { name = 'A', health = 1, count = 10 }\nthem = { name = 'B', health = 1 }")
            .unwrap();
    let varied = Vec::from_iter((1..=10).map(|unit| format!("A[{unit}].power=1..10000")));
    assert_near(scenario.tune(&varied, &["us=100%"], &Options::new().runs(1)).unwrap().space, 1e40);
}

#[test]
fn many_changes_race_and_the_one_that_matters_gets_all_the_runs() {
    // Each fight takes thousands of rolls, and only `edge` moves the odds: by 20 points for each step.
    let rules = "unit { edge = 0, noise: [int] = [] }
        battle {
            var total = 0
            for u in units { for n in u.noise { for time in 1..20 { total += roll(d6) * n } } }
            if total mod 2 + roll(1..10) <= 5 + 2 * first(units).edge { win first(units).side }
        }";
    let noise = format!("{:?}", Vec::from_iter(1..=100));
    let sides = format!(
        "us = [{{ name = 'A', health = 1, noise = {noise} }}]\nthem = [{{ name = 'B', health = 1, noise = {noise} }}]"
    );
    let advice =
        custom(rules, &format!("[sides]\n{sides}")).unwrap().advise("us", None, &Options::new().seed(1)).unwrap();
    let best = &advice.changes[0];
    assert!(best.set.contains_key("A.edge") && (best.delta.p - 0.2).abs() < 0.02, "{best:?}");
    assert_eq!(best.runs, advice.runs);
    assert!(advice.changes.iter().filter(|change| change.runs < advice.runs).count() > 300);
}

/// Holds each point of a sweep to the odds of that fight alone, on the same seed.
fn assert_points_fight_their_own_runs(scenario: &Scenario, varied: &[&str]) {
    let options = Options::new().runs(300).seed(3);
    let figures = |odds: &warodds::Odds| {
        let units = odds.units.iter().map(|unit| {
            let tallies = Vec::from_iter(unit.tallies.values().map(|tally| tally.unwrap().mean));
            (unit.id.clone(), unit.survives.unwrap().p, tallies)
        });
        let summons = Vec::from_iter(odds.summons.iter().map(|summon| summon.summoned.unwrap().mean));
        (odds.wins[0].p, odds.rounds.as_ref().unwrap().mean, Vec::from_iter(units), summons)
    };
    for point in scenario.sweep(varied, &options).unwrap().points {
        let mut alone = scenario.clone();
        point.set.iter().for_each(|(path, value)| alone.set(&format!("{path}={value}")).unwrap());
        assert_eq!(figures(&point.odds.unwrap()), figures(&alone.odds(&options).unwrap()), "{:?}", point.set);
    }
}

#[test]
fn points_that_differ_in_counts_give_each_unit_its_own_figures() {
    let sides = "a = [{ like = 'Goblin' }, { like = 'Dust Mephit' }, { like = 'Orc' }]\nb = [{ like = 'Ogre' }, { like = 'Wolf' }]";
    let scenario = Scenario::from_toml(&format!("rules = 'd20'\n[sides]\n{sides}"), ".").unwrap();
    assert_points_fight_their_own_runs(&scenario, &["Goblin.count=1,4", "\"Dust Mephit\".count=1,2", "Ogre.count=1,2"]);
}

#[test]
fn points_whose_counts_cannot_share_a_program_are_right_too() {
    // A club that is rolled for a vacancy would use up a random word.
    let rules = "record Club { weight = 1 }\nunit { club: Club, tally swings }\n\
                 battle { rounds { for u in units where not over { u.swings += 1; first(u.foes).health -= roll(1..u.club.weight) } } }";
    let unit = |name: &str| format!("[{{ name = '{name}', health = 9, club = {{ weight = 'd6' }} }}]");
    let scenario = custom(rules, &format!("[sides]\na = {}\nb = {}", unit("Ann"), unit("Bo"))).unwrap();
    assert_points_fight_their_own_runs(&scenario, &["Ann.count=1..3", "Bo.health=9,20"]);
}
