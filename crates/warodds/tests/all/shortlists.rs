//! Goals with bounds, choices among a library's units, and budgets.

use warodds::{Options, Scenario, Tuning};

use crate::*;

const NONE: [&str; 0] = [];
/// The foes win with the sum of their might, in 100. A fight is longest when that is 50.
const RULES: &str = "record Blade { edge = 0 }\nunit { might = 0\nblade: [Blade] = [] }\n\
    fn threat() -> int = min(100, sum(u in units of u.might) + sum(u in units of sum(b in u.blade of b.edge)))\n\
    battle { win sides[if chance(threat(), 100) then 2 else 1] }";
const FIGHT: &str = "rules = 'game.rules'\nlibrary = ['units.csv']\n\
    blades = [{ name = 'Dull', edge = 1 }, { name = 'Keen', edge = 7 }, { name = 'Vorpal', edge = 30 }]\n\
    [sides]\nus = [{ name = 'A', health = 1 }]\nthem = [{ name = 'Foe', like = 'M5', count = 2 }]\n\
    [measures]\nLength = 'threat() * (100 - threat())'\n";

/// Monsters `M1` to `M60`, each of that might.
fn bestiary() -> Scenario {
    let row = |might: i64| {
        format!("M{might},1,{might},{},{},{might}/4\n", ["beast", "Undead", "fey"][might as usize % 3], 2 + might / 2)
    };
    let sheet = format!("Name,HP,Might,Creature Type,Cost,CR\n{}", (1..=60).map(row).collect::<String>());
    load(&[("fight.toml", FIGHT.as_bytes()), ("game.rules", RULES.as_bytes()), ("units.csv", sheet.as_bytes())])
        .unwrap()
}

fn picks(tuning: &Tuning) -> Vec<(i64, i64)> {
    let might = |name: &serde_json::Value| name.as_str().unwrap()[1..].parse().unwrap();
    tuning.top.iter().map(|best| (might(&best.set["Foe.like"]), best.set["Foe.count"].as_i64().unwrap())).collect()
}

fn values(scenario: &Scenario, vary: &str) -> std::result::Result<String, String> {
    let sweep = scenario.sweep(&[vary], &Options::new().runs(1)).map_err(|error| error.to_string())?;
    Ok(sweep.points.iter().map(|point| point.set[0].to_string().replace('"', "")).collect::<Vec<_>>().join(" "))
}

#[test]
fn a_filter_reads_any_column() {
    let scenario = bestiary();
    for (filter, expected) in [
        ("* where creature type=undead and might<8", "M1 M4 M7"),
        ("* WHERE Creature_Type != undead|fey AND cr=1/2..2", "M3 M6"),
        ("M9, * where name=m*0 and cost>=27, M50", "M9 M50 M60"),
        ("* where library=units and might == 2", "M2"),
    ] {
        assert_eq!(values(&scenario, &format!("Foe.like={filter}")).as_deref(), Ok(expected));
    }
    assert_eq!(values(&scenario, "Foe.blade=* where edge>1").as_deref(), Ok("Keen Vorpal"));
    for (vary, message) in [
        ("Foe.like=* where mihgt=1", "did you mean `Might`"),
        ("Foe.like=* where creature type=ooze", "`Undead`, `fey`, `beast`"),
        ("Foe.like=* where undead", "does not compare"),
        ("Foe.like=* where might=1 or might=2", "expected one value"),
        ("Foe.like=* where might<9, cost>2", "a comma ends a filter"),
        ("Foe.like=* where creature type!=beasts", "nothing has `beasts`"),
        ("Foe.like=* where name=\"this and that\"", "nothing has `this_and_that`"),
        ("Foe.like=M1,N22", "no library has a unit called `N22`"),
        ("Foe.might=*", "takes neither"),
    ] {
        assert!(values(&scenario, vary).unwrap_err().contains(message), "{vary}");
    }
}

#[test]
fn a_new_like_keeps_the_name_the_count_and_the_settings() {
    let threat = |settings: &[&str]| {
        let mut scenario = bestiary();
        for setting in settings {
            scenario.set(setting).unwrap();
        }
        100.0 * exact(&scenario).wins["them"].p
    };
    assert_near(threat(&["Foe.like=m9"]), 18.0);
    assert_near(threat(&["Foe.count=3", "Foe.might+=1", "Foe[2].blade=Keen", "Foe.like=M9", "Keen.edge=2"]), 32.0);
    let varied = ["Foe.might+=0,1", "Foe.like=M1,M2", "Foe.count=2,3", "Foe[2].blade=Dull,Keen"];
    for point in bestiary().sweep(&varied, &Options::new()).unwrap().points.iter().enumerate() {
        let [more, like, count, blade] = [8, 4, 2, 1].map(|bit| (point.0 / bit % 2) as f64);
        let expected = (1.0 + like + more) * (2.0 + count) + 1.0 + 6.0 * blade;
        assert_near(100.0 * point.1.odds.as_ref().unwrap().wins["them"].p, expected);
    }
}

#[test]
fn rules_are_varied_with_their_own_params_and_measures() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    std::fs::write(
        path("a.rules"),
        "param x = 1\nmeasure \"A\" = x\nbattle { win sides[if chance(x, 10) then 1 else 2] }",
    )
    .unwrap();
    std::fs::write(
        path("b.rules"),
        "param x = 1\nparam y = 1\nbattle { win sides[if chance(x * y, 20) then 1 else 2] }",
    )
    .unwrap();
    let mut scenario = Scenario::from_toml(&format!("rules = 'a.rules'\n{PAIR}"), folder.path()).unwrap();
    scenario.set("x=2").unwrap();
    let rules = format!("rules={},{}", path("a.rules"), path("b.rules"));
    let sweep = scenario.sweep(&[rules.as_str(), "y=3"], &Options::new()).unwrap();
    assert!(sweep.points[0].error.as_ref().unwrap().contains("no param `y`"));
    assert_near(sweep.points[1].odds.as_ref().unwrap().wins["us"].p, 0.3);
    let tuning = scenario.tune(&["x=1..3", rules.as_str()], &["us=15%"], &Options::new()).unwrap();
    assert!(tuning.reached && tuning.best.set["rules"] == path("b.rules") && tuning.best.set["x"] == 3);
    assert!(scenario.set("rules=nothing").is_err());
}

#[test]
fn bounds_choose_the_smallest_change_and_an_objective_the_most_that_they_allow() {
    let best = |goals: &[&str]| {
        let tuning = bestiary().tune(&["Foe.might=0..50"], goals, &Options::new()).unwrap();
        (tuning.best.set["Foe.might"].as_i64().unwrap(), tuning.reached)
    };
    assert_eq!(best(&["them>30%"]), (16, true));
    assert_eq!(best(&["them>=30%"]), (15, true));
    assert_eq!(best(&["<70%"]), (16, true));
    assert_eq!(best(&["us=20%..40%"]), (30, true));
    assert_eq!(best(&["Length=max"]), (25, true));
    assert_eq!(best(&["Length=max", "them<21%"]), (10, true));
    assert_eq!(best(&["us=min", "Length=2400"]), (30, true));
    assert_eq!(best(&["them<10%", "them>14%"]), (6, false));
    let refusal = bestiary().tune(&["Foe.might=1,2"], &["us=max", "Length=min"], &Options::new()).unwrap_err();
    assert!(refusal.message().contains("only one goal"));
    assert!(bestiary().tune(&["Foe.might=1,2"], &["them<1"], &Options::new()).unwrap_err().message().contains("`1%`"));
}

#[test]
fn heats_find_what_a_full_search_would_with_a_part_of_the_work() {
    let (varied, all) =
        (["Foe.like=*", "Foe.count=1..12"], (1..=60).flat_map(|might| (1..=12).map(move |count| (might, count))));
    let with_threat = |threats: &[i64]| {
        all.clone().filter(|(might, count)| threats.contains(&(might * count))).collect::<Vec<(i64, i64)>>()
    };
    // The length rises with the count and then falls, so its ends say nothing of its middle.
    let cases = [
        (&["them=76.5%..77.5%"][..], with_threat(&[77])),
        (&["Length=max"], with_threat(&[50])),
        (&["them=max", "us>90.5%"], with_threat(&[9])),
    ];
    for (goals, expected) in cases {
        for options in [Options::new().seed(1), Options::new().exact()] {
            let tuning = bestiary().shortlist(&varied, goals, &NONE, expected.len(), &options).unwrap();
            let mut found = picks(&tuning);
            found.sort_unstable();
            assert_eq!(found, expected, "{goals:?}");
            assert!(tuning.reached && tuning.tried.len() < 480, "{goals:?}: {}", tuning.tried.len());
        }
    }
    let sampled = |threads| {
        let options = Options::new().runs(40_000).seed(1).threads(threads);
        bestiary().shortlist(&varied, &["them=60%..70%"], &NONE, 5, &options).unwrap()
    };
    let tuning = sampled(1);
    assert!(picks(&tuning).iter().all(|(might, count)| (61..70).contains(&(might * count))), "{:?}", picks(&tuning));
    assert!(tuning.total_runs < 720 * 40_000 / 10, "{}", tuning.total_runs);
    assert_eq!(picks(&tuning), picks(&sampled(3)));
}

#[test]
fn a_budget_buys_the_best_army_that_it_can() {
    let goods = [("P", 3, 4), ("Q", 4, 6), ("R", 6, 10), ("S", 7, 11), ("T", 11, 18)];
    let units: String = goods
        .iter()
        .map(|(name, cost, might)| {
            format!("{{ name = '{name}', health = 1, count = 0, cost = {cost}, might = {might} }},")
        })
        .collect();
    let shop = custom(RULES, &format!("[sides]\nus = [{{ name = 'A', health = 1 }}]\nthem = [{units}]")).unwrap();
    // The knapsack, by dynamic programming.
    let mut most = [0; 48];
    for budget in 1..most.len() {
        most[budget] =
            goods.iter().filter(|good| good.1 <= budget).map(|good| most[budget - good.1] + good.2).max().unwrap_or(0);
    }
    // In full, in heats, and in a race.
    for (budget, range) in [(17, "0..5"), (47, "0..7"), (47, "0..15")] {
        let varied = goods.map(|(name, ..)| format!("{name}.count={range}"));
        let tuning = shop
            .shortlist(&varied, &["them=max"], &[format!("them.cost={budget}")], 2, &Options::new().seed(1))
            .unwrap();
        assert_near(100.0 * tuning.best.odds.wins["them"].p, f64::from(most[budget]));
        assert!(tuning.warnings.is_empty() && tuning.top.iter().all(|best| best.spent["them.cost"] <= budget as f64));
    }
    let mut sale = shop.clone();
    sale.set("T.cost=-50%").unwrap();
    let bought = sale.shortlist(&["T.count=0..9"], &["them=max"], &["them.cost=17"], 1, &Options::new()).unwrap();
    assert!(bought.best.set["T.count"] == 3 && bought.best.spent["them.cost"] == 16.5);
    for (budget, message) in
        [("them.cost=2", "within the budget"), ("us.cost=9", "`A` has no `cost`"), ("cost=9", "a side, a price")]
    {
        let error = shop.shortlist(&["T.count=1,2"], &["them=max"], &[budget], 1, &Options::new()).unwrap_err();
        assert!(error.message().contains(message), "{error}");
    }
}

#[test]
fn a_decimal_comma_is_no_list_to_a_filter() {
    let sheet = "Name;HP;CR\nM5;1;1,5\nM6;1;5\nM7;1;1".as_bytes();
    let scenario =
        load(&[("fight.toml", FIGHT.as_bytes()), ("game.rules", RULES.as_bytes()), ("units.csv", sheet)]).unwrap();
    for (filter, expected) in [("cr=5", "M6"), ("cr<=1", "M7"), ("cr=1.5", "M5")] {
        assert_eq!(values(&scenario, &format!("Foe.like=* where {filter}")).as_deref(), Ok(expected));
    }
}

#[test]
fn entries_of_one_name_are_varied_apart() {
    let entries = "{ name = 'B', health = 1, might = 1, count = 3 }, { name = 'B', health = 1, might = 10 }";
    let scenario = custom(RULES, &format!("[sides]\nus = [{{ name = 'A', health = 1 }}]\nthem = [{entries}]")).unwrap();
    let tuning = scenario.tune(&["B[1].count=0..9", "B[2].count=1..9"], &["them=47%"], &Options::new()).unwrap();
    assert!(tuning.best.set["B[1].count"] == 7 && tuning.best.set["B[2].count"] == 4);
}

#[test]
fn a_unit_that_is_written_out_is_said_to_keep_its_stats_whatever_it_is_like() {
    let sides = "a = [{ like = 'Orc', wave = 1 }]\nb = [{ name = 'Foe', health = 9, ac = 9 }]";
    let mut scenario = Scenario::from_toml(&format!("rules = 'd20'\n[sides]\n{sides}"), "").unwrap();
    for setting in ["Orc.like=Ogre", "Foe.like=Ogre"] {
        scenario.set(setting).unwrap();
    }
    assert_eq!(scenario.warnings(), ["Foe keeps its own health, ac, whatever it is like"]);
}
