//! Units that enter in mid-fight.

use warodds::LineKind;

use crate::*;

/// The first unit of each side raises one in each of three rounds, half of the time, and they stay.
const RAISING: &str = "summons up to 2\nunit { raises: template?, tally rattles }\nbattle { rounds 3 {\n\
                       for s in sides { if chance(1/2) { summon(first(s).raises, s) } }\n\
                       for u in units where u.summoned { u.rattles += 1 } } }";
const SIDES: &str = "[sides]\na = { name = 'Lich', health = 9, raises = 'skeleton' }\nb = { name = 'B', health = 9 }\n\
                     [measures]\nsize = 'count(a.roster)'\n";
const SKELETON: &str = "[[summons]]\nname = 'Skeleton'\nhealth = 4\n";

fn raised(scenario: &Scenario) -> f64 {
    exact(scenario).summons[0].summoned.unwrap().mean
}

#[test]
fn summons_enter_up_to_their_cap_and_are_reported_apart() {
    let mut scenario = custom(RAISING, &format!("{SIDES}{SKELETON}")).unwrap();
    let odds = exact(&scenario);
    // The mean of min(2, successes) after 1, 2 and 3 tries is 1/2, 1 and 11/8.
    let summon = &odds.summons[0];
    assert_eq!((odds.units.len(), summon.name.as_str(), summon.side.as_str()), (2, "Skeleton", "a"));
    assert_near(summon.survivors.unwrap().mean, 11.0 / 8.0);
    assert_near(summon.tallies["rattles"].unwrap().mean, 23.0 / 8.0);
    assert_near(measure(&odds, "size"), 19.0 / 8.0);
    let text = warodds::Report::to_text(&odds);
    assert!(text.contains("Summons") && text.contains("1.38") && !text.contains("Skeleton+"), "{text}");
    let sampled = scenario.odds(&Options::new().runs(20_000).seed(1)).unwrap().summons[0].summoned.unwrap();
    assert!(sampled.low < 1.375 && 1.375 < sampled.high && sampled.high - sampled.low < 0.03, "{sampled:?}");
    scenario.set("Skeleton.count=3").unwrap();
    assert_near(raised(&scenario), 1.5);
}

#[test]
fn a_template_comes_from_the_summons_the_sides_or_a_library() {
    let scenario = format!("rules = 'g.rules'\nlibrary = 'l.csv'\n{SIDES}health = 'sum(u in a of u.health)'");
    let files =
        [("s.toml", scenario.as_bytes()), ("g.rules", RAISING.as_bytes()), ("l.csv", b"name,hp\nSkeleton,8\nGhoul,16")];
    for (settings, health) in
        [(&[][..], 8.0), (&["Lich.raises=Ghoul"], 16.0), (&["Lich.raises=B", "B.health=24"], 24.0)]
    {
        let mut scenario = load(&files).unwrap();
        for setting in settings {
            scenario.set(setting).unwrap();
        }
        assert_near(measure(&exact(&scenario), "health"), 9.0 + health * 11.0 / 8.0);
    }
    assert!(refusal(RAISING, SIDES).contains("no unit called `skeleton` to summon"));
    assert!(refusal(&RAISING.replace("summons up to 2", ""), SIDES).contains("summons up to 5"));
}

#[test]
fn a_summon_takes_its_place_in_the_order() {
    let rules = "summons up to 3\nunit { mark = 0, var fresh = true }\nvar x = 0\nbattle {\n\
                 let a: unit = first(units)\nsummon('Imp', after = a)\nsummon('Elf', before = a)\nsummon('Elf', a.side)\n\
                 let early: unit = summon('Imp', before = first(a.foes))\nearly.health = 0\nearly.fresh = false\n\
                 for u in units.roster { x = 10 * x + u.mark } }";
    let scenario = "summons = [{ name = 'Imp', health = 1, mark = 4 }, { name = 'Elf', health = 1, mark = 5 }]\n[sides]\n\
                    a = [{ name = 'A', health = 1, mark = 1 }, { name = 'C', health = 1, mark = 2 }]\n\
                    b = { name = 'B', health = 1, mark = 3 }\n[measures]\nx = 'x'";
    assert_eq!(measure(&exact(&custom(rules, scenario).unwrap()), "x"), 5_142_543.0);
}

#[test]
fn a_fallen_summon_enters_afresh_and_a_replay_tells_of_it() {
    let rules = "summons up to 1\nunit { raises: template?, var age = 0 }\nbattle { rounds 3 {\n\
                 let u: unit = summon(first(units).raises, sides[1])\nu.age += 1\nmark u, 'aged {u.age}'\nu.health = 0 } }";
    let scenario = custom(rules, &format!("{SIDES}{SKELETON}")).unwrap();
    assert_eq!(raised(&scenario), 3.0);
    let replay = scenario.replay(1, &Options::new()).unwrap();
    let units: Vec<_> = replay.units.iter().map(|unit| (unit.id.as_str(), unit.summoned)).collect();
    assert_eq!(units, [("Lich", false), ("Skeleton+1 of a", true), ("B", false)]);
    let last: Vec<_> = replay.log[6..].iter().map(|line| (line.kind, line.unit, line.text.as_str())).collect();
    assert_eq!(last[..2], [(LineKind::Rise, Some(1), "Skeleton+1 of a enters"), (LineKind::Mark, Some(1), "aged 1")]);
}

#[test]
fn a_copy_of_a_foe_has_the_stats_that_the_scenario_gives_it() {
    let rules = "summons up to 2\nunit { lasts: int? = 3 }\nbattle { let u: unit = summon(last(units), sides[1])\nu.lasts -= 1 }";
    let mut scenario =
        custom(rules, &format!("{PAIR}[measures]\nm = '10 * last(us).health + last(us).lasts'")).unwrap();
    scenario.set("B.health=7").unwrap();
    assert_eq!(measure(&exact(&scenario), "m"), 72.0);
}

#[test]
fn a_side_may_start_with_nobody() {
    // The keeper fells one of d4 skeletons a round, and lasts through the blows of three.
    let rules = "summons up to 4\nsides keep, horde\nbattle {\nfor n in 1..roll(d4) { summon(\"Skeleton\", horde) }\n\
                 rounds { first(horde).health = 0; first(keep).health -= count(horde) } }";
    let sides = "[sides]\nkeep = { name = 'Keeper', health = 4 }\nhorde = []\n";
    let scenario = custom(rules, &format!("{sides}{SKELETON}")).unwrap();
    let odds = exact(&scenario);
    assert_eq!((odds.wins["keep"].p, odds.wins["horde"].p, odds.units.len()), (0.75, 0.25, 1));
    let options = Options::new().runs(20_000).seed(1);
    assert!((scenario.odds(&options).unwrap().wins["keep"].p - 0.75).abs() < 0.02);
    for report in [warodds::Report::to_html(&odds), warodds::Report::to_text(&scenario.replay(1, &options).unwrap())] {
        assert!(report.contains("Skeleton"));
    }
    assert!(scenario.clone().set("horde.*.health=3").unwrap_err().to_string().contains("starts with nobody"));
    let aimed = rules.replace("first(horde).health = 0;", "(choose target in horde else first(horde)).health = 0;");
    let script = format!("moves = [{{ target = 'Skeleton+1 of horde' }}]\n{sides}{SKELETON}");
    assert_eq!(exact(&custom(&aimed, &script).unwrap()).wins["keep"].p, 0.75);
    assert!(refusal("battle {}", sides).contains("the side `horde` is empty"));
}
