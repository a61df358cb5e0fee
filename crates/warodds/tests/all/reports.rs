//! What the text of a result says, and leaves out. The browser tests in `tests/pages` cover its page.

use warodds::{Options, Report, Scenario, Tournament};

use crate::*;

/// Fights stall `stall` times in four, and the rest are won by a coin.
fn stalling() -> Scenario {
    let rules = "param stall = 1\nparam spare = 0\nvar score = 0\n\
                 battle {\nif chance(stall, 4) { while true {} }\nscore = roll(1..3)\nfirst(units).health += spare\nwin sides[roll(1..2)]\n}";
    custom(rules, &format!("{PAIR}[measures]\nScore = 'score'\nNever = 'score > 3'\nNothing = 'score * 0'")).unwrap()
}

/// With single spaces, and without bars and shading.
fn words(report: &impl Report) -> String {
    let text = report.to_text().replace(|c| ('▀'..='▟').contains(&c), "");
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}

#[track_caller]
fn assert_says(report: &impl Report, expected: &str) {
    let text = words(report);
    assert!(text.contains(expected), "no `{expected}` in:\n{text}");
}

#[test]
fn the_outcomes_of_a_sweep_sum_to_1() {
    let sweep = stalling().sweep(&["stall=0,1,4"], &Options::new().exact()).unwrap();
    assert_says(&sweep, "stall us them unfinished Score");
    assert_says(&sweep, "\n1 37.500% 37.500% 25.000% 2.000");
    assert_says(&sweep, "\n4 0.000% 0.000% 100.000% –");
    assert_says(&sweep, "At 2 of 3 points, up to 100.000% of fights never end. Measures and rounds cover only");
}

#[test]
fn a_sweep_of_two_values_has_a_grid_for_every_outcome() {
    let sweep = stalling().sweep(&["stall=0,1", "spare=1,2"], &Options::new().exact()).unwrap();
    assert_says(&sweep, "them (chance to win, %; stall down, spare across)\n1 2\n0 50.0 50.0\n1 37.5 37.5");
    assert_says(&sweep, "unfinished (% of fights; stall down, spare across)\n1 2\n0 0.0 0.0\n1 25.0 25.0");
    assert_says(&sweep, "Score (mean, in the fights that finish;");
}

#[test]
fn a_matrix_marks_the_pairs_whose_fights_do_not_finish() {
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("units.csv");
    std::fs::write(&library, "name,health,strength,armour\nWall,5,1,9\nRock,5,1,9\nGiant,50,20,0").unwrap();
    let tournament = Tournament::load(library, Some("gauntlet".as_ref()), None).unwrap();
    let matrix = tournament.matrix(&Options::new().exact()).unwrap();
    assert_says(&matrix, "2 Wall 25.0% – Giant 50.0% 0 – *50\n");
    let note = "In 2 of 6 pairings, up to 100.0% of fights do not finish. They count as draws.";
    assert_says(&matrix, note);
    assert!(matrix.to_html().contains(note));
}

#[test]
fn figures_that_leave_unfinished_fights_out_say_so() {
    const SCOPE: &str = "in the fights that finish";
    let mut scenario = stalling();
    for (stall, any_unfinished) in [(1, true), (0, false)] {
        scenario.set(&format!("stall={stall}")).unwrap();
        for options in [Options::new().exact(), Options::new().runs(100).max_steps(10).seed(1)] {
            let odds = words(&scenario.odds(&options).unwrap());
            for title in ["Measures", "Length", "Units"] {
                assert_eq!(odds.contains(&format!("{title}, {SCOPE}")), any_unfinished, "{odds}");
            }
            let tuning = words(&scenario.tune(&["spare=1,2"], &["Score=9"], &options).unwrap());
            assert_eq!(tuning.contains(&format!("missed, {SCOPE}")), any_unfinished, "{tuning}");
        }
    }
}

#[test]
fn advice_on_a_measure_says_when_a_change_leaves_fights_unfinished() {
    let mut scenario = stalling();
    scenario.set("stall=0").unwrap();
    for options in [Options::new().exact(), Options::new().runs(100).max_steps(10).seed(1)] {
        for (name, is_said) in [("Score", true), ("us", false)] {
            let advice = scenario.advise(name, None, &options).unwrap();
            for report in [advice.to_text(), advice.to_html()] {
                assert_eq!(report.contains("cover only the fights that finish"), is_said, "{report}");
            }
        }
    }
}

#[test]
fn a_fight_that_was_cut_off_is_not_called_endless() {
    let (scenario, options) = (Scenario::load("dragon-rescue").unwrap(), Options::new().runs(10).max_steps(3).seed(1));
    assert_says(&scenario.replay(1, &options).unwrap(), "Cut off after 1 round, before it finished");
    assert_says(&scenario.sweep(&["kill_heal=1,2"], &options).unwrap(), "of fights were cut off before they finished");
}

#[test]
fn usually_is_explained_and_a_measure_that_is_always_0_is_only_named() {
    let odds = exact(&stalling());
    assert_says(&odds, "Score 2.000 usually 1 to 3\nAlways 0: Never, Nothing.\n");
    assert_says(&odds, "\"Usually\" covers at least 90% of fights");
    let sweep = stalling().sweep(&["spare=1,2"], &Options::new().runs(10).max_steps(10).seed(1)).unwrap();
    assert_says(&sweep, "0 in every sampled fight: Never, Nothing.");
    assert_eq!(words(&sweep).matches("Never").count(), 1);
}

#[test]
fn a_long_name_keeps_its_number() {
    let mut scenario = Scenario::load("dragon-rescue").unwrap();
    scenario.set(&format!("Pirate.name=The {}last pirate", "very ".repeat(30))).unwrap();
    let options = Options::new().runs(10).seed(1);
    assert_says(&scenario.odds(&options).unwrap(), "very last pirate[2] ");
    assert_says(&scenario.replay(1, &options).unwrap(), "…very last pirate[2] 20 ");
}
