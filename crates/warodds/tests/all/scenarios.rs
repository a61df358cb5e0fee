use warodds::{Options, Report, Scenario};

use crate::*;

fn rescue(settings: &[&str]) -> Result<Scenario> {
    let mut scenario = Scenario::load("dragon-rescue")?;
    for setting in settings {
        scenario.set(setting)?;
    }
    Ok(scenario)
}

#[test]
fn settings_reach_what_their_paths_name() {
    let start = |settings: &[&str]| {
        rescue(settings)
            .unwrap()
            .replay(1, &Options::new())
            .unwrap()
            .units
            .iter()
            .map(|unit| unit.history[0].1)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        start(&["Pirate.count=3", "Pirate[2].health=7", "\"Timmy\".health+=1", "harold.HEALTH=-10%"]),
        [31, 27, 20, 7, 20]
    );
    assert_eq!(start(&["Pirate[1].health=10", "pirates.*.health=+15%", "Pirate.count=2"]), [30, 30, 12, 23]);
}

#[test]
fn bad_settings_name_their_cause() {
    let cases = [
        ("Timy.health=3", "did you mean `Timmy`?"),
        ("Timmy.armor=3", "did you mean `armour`?"),
        ("kill_hael=3", "did you mean `kill_heal`?"),
        ("Timmy.health=0", "at least 1"),
        ("Timmy.health=2d6-2", "max(1, 2d6-2)"),
        ("Timmy.health=1.5", "not a whole number"),
        ("Timmy.health=lots", "not a number"),
        ("Timmy.health=99999999999999999999", "too large"),
        ("Pirate[11].health=3", "only 10"),
        ("Pirate.count=10001", "10,000"),
        ("Pirate.count=0", "is empty"),
        ("pirates.health=3", "pirates.*.health"),
        ("Timmy.health", "PATH=VALUE"),
    ];
    for (setting, cause) in cases {
        let error = rescue(&[setting]).and_then(|scenario| scenario.odds(&Options::new().runs(1))).unwrap_err();
        assert!(error.to_string().contains(cause), "{setting}\n{error}");
    }
}

#[test]
fn bad_scenarios_point_at_their_line() {
    let good = warodds::Shipped::find(warodds::EXAMPLES, "dragon-rescue").unwrap().text;
    let cases = [
        ("\"gauntlet\"", "\"gauntlt\"", 2, "did you mean `gauntlet`?"),
        ("armour = 5", "armor = 5", 8, "did you mean `armour`?"),
        ("strength = 7\n", "", 10, "lacks `strength`"),
        ("\"3..6\"", "3..6", 20, "TOML"),
        ("\"3..6\"", "\"d1!\"", 20, "for ever"),
        ("\"Timmy.alive and Harold.alive\"", "\"Pirate.alive\"", 25, "Pirate[1]"),
        ("\"Timmy.alive and Harold.alive\"", "\"roll(d6) > 3\"", 25, "cannot roll"),
        ("title", "format = 2\ntitle", 1, "newer"),
    ];
    for (from, to, line, cause) in cases {
        let error = Scenario::from_toml(&good.replacen(from, to, 1), "")
            .and_then(|scenario| scenario.odds(&Options::new().runs(1)))
            .unwrap_err();
        assert!(error.to_string().contains(cause) && error.place().unwrap().1 == line, "{to}\n{error}");
    }
}

#[test]
fn untidy_files_give_the_same_odds() {
    let rules = warodds::Shipped::find(warodds::RULES, "gauntlet").unwrap().text;
    let scenario = warodds::Shipped::find(warodds::EXAMPLES, "dragon-rescue")
        .unwrap()
        .text
        .replace("\"gauntlet\"", "'g.rules'")
        .replace("armour =", "Armour =");
    let forms: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', " \r\n\r\n")).into(),
        |text| text.replace("    ", "\t").trim_end().into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let json = |scenario: Scenario| scenario.odds(&Options::new().runs(500).seed(1)).unwrap().to_json();
    for form in forms {
        assert_eq!(
            json(load(&[("s.toml", &form(&scenario)), ("g.rules", &form(rules))]).unwrap()),
            json(rescue(&[]).unwrap())
        );
    }
    assert!(load(&[("s.toml", b"title = 'caf\xe9'")]).unwrap_err().message().contains("not UTF-8"));
}

#[test]
fn a_replay_is_the_run_that_the_sampler_counted() {
    let (scenario, options) = (Scenario::load("party").unwrap(), Options::new().seed(9));
    let replays: Vec<_> = (1..=12).map(|run| scenario.replay(run, &options).unwrap()).collect();
    let odds = scenario.odds(&options.clone().runs(12)).unwrap();
    for (unit, figures) in odds.units.iter().enumerate() {
        assert_near(
            figures.health.as_ref().unwrap().mean,
            replays.iter().map(|replay| replay.units[unit].health as f64).sum::<f64>() / 12.0,
        );
    }
    let worst = replays.iter().min_by_key(|replay| replay.units[0].health).unwrap();
    let formula = format!("Fighter.health == {}", worst.units[0].health);
    assert!(worst.run > 1);
    assert_eq!(scenario.replay_where(&formula, 1, &options).unwrap().to_json(), worst.to_json());
}

#[test]
fn stopping_gives_the_first_runs_marked_as_partial() {
    let (scenario, options) = (rescue(&[]).unwrap(), Options::new().seed(1));
    let partial = scenario.odds(&options.clone().runs(1 << 39).monitor(|progress| progress.done < 50_000)).unwrap();
    assert!(partial.partial && partial.to_ansi().contains("PARTIAL"));
    assert_eq!(partial.wins, scenario.odds(&options.runs(partial.runs.unwrap())).unwrap().wins);
}

#[test]
fn a_wide_histogram_keeps_its_lowest_values_and_the_whole_mean() {
    let scenario = custom("battle { first(units).health = roll(1..10000) }", PAIR).unwrap();
    let health = exact(&scenario).units[0].health.clone().unwrap();
    assert_near(health.mean, 5000.5);
    assert_near(health.omitted, 1.0 - 0.4096);
    let sampled = |threads| scenario.odds(&Options::new().runs(100_000).seed(1).threads(threads)).unwrap();
    assert_eq!(sampled(1).to_json(), sampled(8).to_json());
    assert!((sampled(2).units[0].health.as_ref().unwrap().omitted - health.omitted).abs() < 0.01);
}

#[test]
fn users_text_cannot_steer_a_terminal_or_a_page() {
    let sides = "title = \"\\u001b[2J\"\n[sides]\n\"\\u009b\" = [{ name = \"</script><b>x\\u001b]0;\", health = 1 }]\nb = [{ name = 'B', health = 1 }]";
    let scenario = custom("battle { log \"{first(units)}\" }", sides).unwrap();
    let (odds, replay) = (exact(&scenario), scenario.replay(1, &Options::new()).unwrap());
    for text in [odds.to_ansi(), replay.to_ansi(), odds.to_json(), odds.to_html(), replay.to_html()] {
        assert!(!text.contains("\u{1b}[2J") && !text.contains("\u{1b}]") && !text.contains('\u{9b}'));
    }
    assert!(replay.to_html().contains("&lt;/script&gt;&lt;b&gt;x") && !replay.to_html().contains("<b>x"));
}

#[test]
fn text_pasted_from_a_document_is_told_what_is_wrong() {
    for (text, cause) in
        [("rules =\u{a0}'risk'", "U+00A0"), ("rules\u{a0}= 'risk'", "U+00A0"), ("rules = “risk”", "straight quotes")]
    {
        let error = Scenario::from_toml(text, "").unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn common_slips_name_their_cause() {
    let orc = "b = [{ like = 'Orc' }]";
    for (sides, cause) in [
        ("a = [{ like = 'Orc', health = '8-12' }]", "`8..12`"),
        ("a = ['Goblin']", "like = \"Goblin\""),
        ("a = [{ name = 'Goblin' }]", "like = \"Goblin\""),
        ("a = [{ like = 'Orc', hp = 3 }]", "`health`"),
        ("rest = 'short'", "[params]"),
        ("library = ['l.csv']", "top of the file"),
    ] {
        let error =
            Scenario::from_toml(&format!("rules = 'd20'\n[sides]\n{orc}\n{sides}"), "").unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(Scenario::load("d20").unwrap_err().to_string().contains("warodds new d20"));
    let mut scenario = Scenario::load("party").unwrap();
    scenario.set("Ogre.ac=+2").unwrap();
    assert!(scenario.warnings()[0].contains("`Ogre.ac+=2`"));
}

#[test]
fn a_unit_keeps_the_entries_of_its_models_table_that_it_does_not_give() {
    let odds = solved(
        "rules = 'd20'\nparams = { max_rounds = 0 }\n[sides]\na = [{ like = 'Fighter 5', name = 'F', saves = { dex = 9 } }]\n\
         b = [{ like = 'Orc' }]\n[measures]\nsaves = '10 * F.saves[str] + F.saves[dex]'",
    );
    assert_near(measure(&odds, "saves"), 79.0);
}
