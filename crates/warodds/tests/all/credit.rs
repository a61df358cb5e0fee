//! Who and what does a side's work.

use warodds::{Credit, Report, UnitCredit};

use crate::*;

/// Nothing is left to chance, so each figure can be counted by hand.
const DRILL: &str = "
record Move { name: text, damage = 0, heal = 0 }
unit { moves: [Move] = [], tally swings, var burning = 0 }
event Hit { attacker: unit, target: unit }
trait Thorns { on Hit as target { event.attacker.health -= 2 } }
fn hurt(foe: unit, amount: int) { foe.health -= amount }
fn play(u: unit, move: Move) {
    if move.heal > 0 { first(u.side).health += move.heal; return }
    let foe = first(u.foes)
    u.swings += 1
    hurt(foe, move.damage)
    raise Hit(attacker = u, target = foe)
}
battle {
    rounds 3 {
        for u in units { for move in u.moves { play(u, move) } }
        last(units).health -= 1
    }
}";

const DRILL_SIDES: &str = "[sides]
us = [
    { name = 'Knight', health = 50, traits = ['Thorns'], moves = [{ name = 'Cut', damage = 5 }, { name = 'Jab', damage = 1 }] },
    { name = 'Monk', health = 20, count = 2, moves = [{ name = 'Mend', heal = 3 }] },
]
them = [{ name = 'Ogre', health = 99, moves = [{ name = 'Club', damage = 10 }] }]";

fn credit(scenario: &Scenario, side: &str, options: &Options) -> Credit {
    scenario.credit(side, options).unwrap_or_else(|error| panic!("{error}"))
}

/// Each part's name, uses, damage and healing.
fn parts(unit: &UnitCredit) -> Vec<(&str, [f64; 3])> {
    let figures = unit.parts.iter().map(|it| (&*it.name, [it.uses.mean, it.work.damage.mean, it.work.healing.mean]));
    figures.collect()
}

#[test]
fn each_blow_goes_to_its_doer_its_means_and_its_round() {
    let found = credit(&custom(DRILL, DRILL_SIDES).unwrap(), "us", &Options::new().runs(20));
    let [knight, monks] = &found.units[..] else { panic!("{}", found.to_text()) };
    assert_eq!(parts(knight), [("Cut", [3.0, 15.0, 0.0]), ("Thorns", [3.0, 6.0, 0.0]), ("Jab", [3.0, 3.0, 0.0])]);
    assert_eq!((knight.work.damage.mean, knight.work.tallies["swings"].mean), (24.0, 6.0));
    assert_eq!((monks.count, parts(monks)), (2, vec![("Mend", [6.0, 0.0, 18.0])]));
    // The point that the ogre loses in each round is nobody's doing.
    assert_eq!(found.rest.work.damage.mean, 3.0);
    let rounds = Vec::from_iter(found.rounds.iter().map(|it| (it.round, it.work.damage.mean, it.work.healing.mean)));
    assert_eq!(rounds, [(1, 9.0, 6.0), (2, 9.0, 6.0), (3, 9.0, 6.0)]);
    assert!(knight.rounds.iter().all(|round| round.damage.mean == 8.0));
}

#[test]
fn the_odds_without_a_unit_are_those_of_the_fight_that_lacks_it() {
    // The seer deals nothing, and doubles every ally's chance to hit.
    let rules = "unit { power = 0 }
trait Sight {}
battle { rounds 4 { for u in units where u.power > 0 and not over {
    if chance(if any(a in u.side where a.Sight) then 2 else 1, 4) { first(u.foes).health -= u.power }
} } }";
    let [hero, seer] =
        ["{ name = 'Hero', health = 9, power = 3 }", "{ name = 'Seer', health = 1, traits = ['Sight'] }"];
    let fight = |us: &str| {
        custom(rules, &format!("[sides]\nus = [{us}]\nthem = [{{ name = 'Orc', health = 6, power = 3 }}]")).unwrap()
    };
    let found = credit(&fight(&format!("{hero}, {seer}")), "us", &Options::new().exact());
    let without = |unit: usize| found.units[unit].absence.without.unwrap().p;
    assert_near(without(0), 0.0);
    assert_near(without(1), exact(&fight(hero)).wins["us"].p);
    let blind = exact(&fight(&format!("{hero}, {{ name = 'Seer', health = 1 }}"))).wins["us"].p;
    let sight = &found.units[1].parts[0];
    assert_near(sight.absence.without.unwrap().p, blind);
    assert_near(sight.absence.worth.unwrap().p, found.wins.p - blind);
    assert!(found.units[1].work.damage.mean == 0.0 && found.wins.p > blind + 0.3);
}

#[test]
fn cards_are_counted_as_the_rules_own_tallies_count_them() {
    let (scenario, options) = (Scenario::load("deckbuilder").unwrap(), Options::new().runs(400).seed(3));
    let (found, odds) = (credit(&scenario, "heroes", &options), scenario.odds(&options).unwrap());
    let (cards, hero) = (&found.units[0].parts, &odds.units[0]);
    assert_near(cards.iter().map(|card| card.uses.mean).sum(), hero.tallies["cards_played"].unwrap().mean);
    for card in cards {
        let mut thinner = scenario.clone();
        thinner.set(&format!("Hero.deck.{}=0", card.name)).unwrap();
        assert_near(card.absence.without.unwrap().p, thinner.odds(&options).unwrap().wins["heroes"].p);
    }
    let hound = odds.units[1].health.as_ref().unwrap().mean;
    let first = scenario.replay(1, &options).unwrap().units[1].history[0].1;
    assert_near(found.units[0].work.damage.mean, first as f64 - hound);
}

#[test]
fn a_spell_is_used_as_often_as_replays_cast_it_and_denied_turns_are_its_casters() {
    let toml = "rules = 'd20'\n[sides]
party = [{ like = 'Cleric', level = 5, spells = ['Spirit Guardians', 'Hold Person'] }]
monsters = [{ like = 'Thug', count = 3 }]";
    let (scenario, options) = (Scenario::from_toml(toml, "").unwrap(), Options::new().runs(40).seed(2));
    let cleric = &credit(&scenario, "party", &options).units[0];
    let logs = Vec::from_iter((1..=40).map(|run| scenario.replay(run, &options).unwrap().to_text()));
    let casts = logs.iter().map(|log| log.matches("casts Spirit Guardians").count()).sum::<usize>();
    let guardians = cleric.parts.iter().find(|part| part.name == "Spirit Guardians").unwrap();
    assert!(casts > 20 && guardians.work.damage.mean > 10.0);
    assert_near(guardians.uses.mean, casts as f64 / 40.0);

    let mut holder = scenario.clone();
    holder.set("Cleric.spells=['Hold Person']").unwrap();
    let cleric = &credit(&holder, "party", &options).units[0];
    let denied = cleric.work.tallies["turns_denied"].mean;
    let hold = cleric.parts.iter().find(|part| part.name == "Hold Person").unwrap();
    assert!(denied > 0.5);
    assert_near(hold.work.tallies["turns_denied"].mean, denied);
}

#[test]
fn the_threads_change_no_credit() {
    let on = |threads| {
        let options = Options::new().runs(150).seed(4).threads(threads);
        credit(&Scenario::load("autobattler").unwrap(), "player", &options).to_csv()
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn best_play_is_followed_as_it_is_played() {
    let rules = "record Move { name: text, damage = 0 }
unit { moves: [Move] = [] }
fn play(u: unit, move: Move) { first(u.foes).health -= move.damage }
battle { let u = first(units); let move = choose move in u.moves for u else first(u.moves); play(u, move) }";
    let sides = "[sides]
us = [{ name = 'A', health = 1, moves = [{ name = 'Tap', damage = 1 }, { name = 'Smash', damage = 5 }] }]
them = [{ name = 'B', health = 5 }]";
    let scenario = custom(rules, sides).unwrap();
    let by = |options: Options| credit(&scenario, "us", &options).units.remove(0);
    assert_eq!(parts(&by(Options::new())), [("Tap", [1.0, 1.0, 0.0])]);
    assert_eq!(parts(&by(Options::new().best("us"))), [("Smash", [1.0, 5.0, 0.0])]);
}
