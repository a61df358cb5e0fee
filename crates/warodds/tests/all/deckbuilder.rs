//! The deckbuilder, against fights worked out by hand and a brute force that shares nothing with the engine.

use std::collections::BTreeMap;

use warodds::{Odds, Options, Scenario};

use crate::*;

/// A hero of 50 health against some foes, for at most so many rounds. `more` goes above the sides.
fn fight(rounds: u32, hero: &str, foes: &[&str], more: &str) -> Scenario {
    let foes: Vec<_> = foes.iter().zip(1..).map(|(foe, n)| format!("{{ name = 'Foe{n}', {foe} }}")).collect();
    let toml = format!(
        "rules = 'deckbuilder'\nparams = {{ max_rounds = {rounds} }}\n{more}\n\
         [sides]\nheroes = [{{ name = 'Hero', health = 50, {hero} }}]\nmonsters = [{}]",
        foes.join(", ")
    );
    Scenario::from_toml(&toml, "").unwrap_or_else(|error| panic!("{error}"))
}

fn healths(odds: &Odds) -> Vec<f64> {
    odds.units.iter().map(|unit| unit.health.as_ref().unwrap().mean).collect()
}

/// Checks the mean health at the end, of the hero and then of each foe.
#[track_caller]
fn assert_healths(rounds: u32, hero: &str, foes: &[&str], more: &str, expected: &[f64]) {
    let found = healths(&exact(&fight(rounds, hero, foes, more)));
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9), "{found:?} is not {expected:?}");
}

/// The mean of a formula at the end of a fight against one foe.
fn mean(rounds: u32, hero: &str, foe: &str, formula: &str) -> f64 {
    measure(&exact(&fight(rounds, hero, &[foe], &format!("measures = {{ x = \"{formula}\" }}"))), "x")
}

const IDLE: &str = "health = 100";

#[test]
fn energy_limits_a_turn_and_is_not_kept() {
    assert_healths(1, "deck = { Cut = 5 }", &[IDLE], "", &[50.0, 82.0]);
    assert_healths(2, "deck = { Cut = 5, Rally = 1 }, draws = 6", &[IDLE], "", &[50.0, 100.0 - 8.0 * 6.0]);
    // The energy left over from round 1 does not pay for a second Sunder: 7, and then 10.
    assert_healths(2, "deck = { Sunder = 2 }", &[IDLE], "", &[50.0, 83.0]);
}

#[test]
fn damage_is_rounded_down_once_for_each_hit() {
    // Hits of 5 are 7 on a vulnerable foe. Weak as well, they are 5.625, which rounding twice would make 4.
    let foe = "health = 100, opener = ['Hex']";
    let cards = "cards = [{ name = 'Trip', cost = 0, vulnerable = 1 }]";
    let hero = "deck = { Trip = 1, Flurry = 1 }, strength = 2";
    assert_healths(2, hero, &[foe], cards, &[50.0, 100.0 - 3.0 * 7.0 - 3.0 * 5.0]);
    assert_healths(1, "deck = { Cut = 1 }, strength = -9", &[IDLE], "", &[50.0, 100.0]);
    // Strength lasts, and Whetstone is played once.
    assert_healths(2, "deck = { Whetstone = 1, Flurry = 1 }", &[IDLE], "", &[50.0, 70.0]);
}

#[test]
fn a_debuff_lasts_as_many_turns_as_it_says() {
    // On a foe, it counts from this round: 9, 9, 13.
    let cards = "cards = [{ name = 'Sap', weak = 2, exhaust = true }]";
    assert_healths(3, "deck = ['Sap']", &["health = 9, cycle = ['Maul']"], cards, &[19.0, 9.0]);
    // On the hero, it counts from the next. Cuts are 6, 4, 4, 6, and Nips 7, 7, 5.
    assert_healths(4, "deck = ['Cut']", &["health = 100, opener = ['Hex'], cycle = ['Nip']"], "", &[31.0, 80.0]);
    // A second Hex adds just two rounds, and a later foe profits from the first at once.
    let foes = ["health = 100, opener = ['Hex', 'Hex']", "health = 200, opener = ['Nip']"];
    assert_healths(6, "deck = ['Cut']", &foes, "", &[43.0, 100.0 - 6.0 - 4.0 * 4.0 - 6.0, 200.0]);
}

#[test]
fn block_lasts_until_its_owners_next_turn() {
    // Of 13 block, 8 is left after a Nip, and none of that meets the Maul.
    let cards = "cards = [{ name = 'Wall', block = 13, exhaust = true }]";
    assert_healths(2, "deck = ['Wall']", &["health = 9, cycle = ['Nip', 'Maul']"], cards, &[37.0, 9.0]);
    // Hunker's 6 block meets only the Poke of round 2.
    let cards = "cards = [{ name = 'Poke', damage = 2 }]";
    assert_healths(3, "deck = ['Poke']", &["health = 20, opener = ['Hunker']"], cards, &[44.0, 16.0]);
}

#[test]
fn poison_ignores_block_wanes_and_kills_before_the_foe_acts() {
    // It takes 4, 7 and then the last 10, so only two Hunkers land.
    assert_healths(9, "deck = ['Nightshade']", &["health = 21, cycle = ['Hunker']"], "", &[38.0, 0.0]);
    assert_healths(9, "deck = []", &["health = 9, opener = ['Sting']"], "", &[50.0 - 3.0 - 6.0, 9.0]);
    // Five Stings take 15, and their poison 3, 5, 7, 9 and 11. That kills the hero before a sixth Cut.
    let odds = exact(&fight(9, "deck = ['Cut']", &["health = 100, cycle = ['Sting']"], ""));
    assert_eq!(healths(&odds), [0.0, 70.0]);
}

#[test]
fn the_draw_pile_runs_out_before_the_discards_come_back() {
    let hero = "deck = { Cut = 1, Wound = 9 }";
    assert_healths(1, hero, &[IDLE], "", &[50.0, 97.0]);
    assert_near(mean(2, hero, IDLE, "Foe1.health == 94"), 1.0);
    // Of seven cards, round 2 draws the last two and then three of the first five.
    assert_near(mean(2, "deck = { Cut = 1, Wound = 6 }", IDLE, "Foe1.health == 88"), 5.0 / 7.0 * 3.0 / 5.0);
    // A card does not draw itself, but two draw each other.
    assert_healths(1, "deck = { Probe = 1 }", &[IDLE], "", &[50.0, 95.0]);
    assert_healths(1, "deck = { Probe = 2 }", &[IDLE], "", &[50.0, 85.0]);
    let cards = "cards = [{ name = 'Spin', cost = 0, damage = 1, draws = 1 }]";
    assert_healths(1, "deck = { Spin = 2 }", &[IDLE], cards, &[50.0, 50.0]);
}

#[test]
fn a_hand_holds_ten_cards() {
    assert_healths(1, "deck = { Dart = 15 }, draws = 12", &[IDLE], "", &[50.0, 70.0]);
    // One of the three Darts fits, and the others are discarded.
    let hero = "deck = { Bandolier = 1, Wound = 9 }, draws = 10";
    assert_healths(1, hero, &[IDLE], "", &[50.0, 97.0]);
    assert_near(mean(1, hero, IDLE, "count(c in Hero.discard where c.name == 'Dart')"), 2.0);
}

#[test]
fn added_cards_clog_the_deck() {
    // After the Gash, the one card drawn is the Cut or the Wound.
    assert_healths(2, "deck = ['Cut'], draws = 1", &["health = 100, opener = ['Gash']"], "", &[40.0, 91.0]);
    // Overreach's Wound is the whole draw pile, so it is drawn for sure.
    assert_healths(2, "deck = ['Overreach'], draws = 1", &[IDLE], "", &[50.0, 87.0]);
    // Spare energy gets rid of Mud.
    assert_near(mean(1, "deck = { Cut = 2, Mud = 3 }", IDLE, "count(Hero.discard)"), 4.0);
}

#[test]
fn foes_follow_their_patterns() {
    // Howl, and then 8, 16, 8 with 3 strength.
    assert_healths(4, "deck = []", &["health = 9, opener = ['Howl'], cycle = ['Nip', 'Maul']"], "", &[18.0, 9.0]);
    // Maul has 3/4 of the chances, but not after two of them, which have 9/16.
    let picks = "picks = [{ card = 'Maul', weight = 3, in_a_row = 2 }, { card = 'Nip' }]";
    let mauls = 0.75 + 0.75 + 0.75 * 7.0 / 16.0;
    assert_healths(3, "deck = []", &[&format!("health = 9, {picks}")], "", &[35.0 - 8.0 * mauls, 9.0]);
    // The opener counts towards a run.
    let foe = format!("health = 9, opener = ['Maul', 'Maul'], {picks}");
    assert_healths(3, "deck = []", &[&foe], "", &[19.0, 9.0]);
    // A foe that may pick nothing waits.
    assert_healths(3, "deck = []", &["health = 9, picks = [{ card = 'Nip', in_a_row = 1 }]"], "", &[40.0, 9.0]);
}

#[test]
fn the_default_kills_then_weakens_then_blocks_and_then_attacks() {
    let hero = "deck = { Cut = 1, Guard = 3, Sunder = 1 }";
    assert_healths(1, hero, &["health = 16, cycle = ['Maul']"], "", &[50.0, 0.0]);
    assert_healths(1, hero, &["health = 17, cycle = ['Maul']"], "", &[50.0, 17.0]);
    assert_healths(1, hero, &["health = 17, cycle = ['Nip']"], "", &[50.0, 10.0]);
    // Hamstring makes the Maul 9, which two Guards stop.
    assert_healths(1, "deck = { Hamstring = 1, Guard = 4 }", &["health = 9, cycle = ['Maul']"], "", &[50.0, 5.0]);
    // A draw on the side neither takes energy from a needed block nor calls for a needless one.
    assert_healths(1, "deck = { Probe = 2, Guard = 3 }", &["health = 99, cycle = ['Maul']"], "", &[50.0, 99.0]);
    let cards = "cards = [{ name = 'Feint', block = 5, draws = 1 }]";
    assert_healths(1, "deck = { Feint = 2, Cut = 3 }", &[IDLE], cards, &[50.0, 82.0]);
    // Study comes first, and finds the Darts.
    assert_near(mean(1, "deck = { Study = 1, Dart = 3 }, draws = 3", IDLE, "Foe1.health == 91"), 1.0);
}

#[test]
fn cards_find_their_targets() {
    let foes = ["health = 20, cycle = ['Maul']", "health = 10"];
    assert_healths(1, "deck = ['Wide Arc']", &foes, "", &[37.0, 13.0, 3.0]);
    assert_healths(1, "deck = ['Hamstring']", &foes, "", &[41.0, 16.0, 10.0]);
    assert_healths(1, "deck = { Cut = 3 }", &foes, "", &[37.0, 14.0, 0.0]);
    // The hits that are left when the target dies are lost.
    assert_healths(1, "deck = ['Flurry']", &["health = 20", "health = 3"], "", &[50.0, 20.0, 0.0]);
}

#[test]
fn moves_choose_among_the_legal_plays() {
    let (hero, foes) = ("deck = { Cut = 3, Guard = 1, Wound = 1 }", ["health = 20", "health = 30"]);
    assert_healths(1, hero, &foes, "moves = [{ card = 'none' }]", &[50.0, 20.0, 30.0]);
    assert_healths(1, hero, &foes, "moves = [{ card = 'Cut', target = 'Foe2' }]", &[50.0, 20.0, 12.0]);
    // A card that the default has no use for is still legal.
    assert_healths(1, "deck = ['Guard']", &[IDLE], "moves = [{ card = 'Guard' }]", &[50.0, 100.0]);
    for card in ["Wound", "Sunder", "Flurry"] {
        let moves = format!("moves = [{{ card = '{card}' }}]");
        let scenario = fight(1, "deck = ['Cut', 'Wound', 'Sunder'], energy = 1", &[IDLE], &moves);
        let error = scenario.odds(&Options::new().exact()).unwrap_err().to_string();
        assert!(error.contains("not one of the options"), "{error}");
    }
}

#[test]
fn relics_act_at_the_start_or_every_turn() {
    let mauler = ["health = 100, cycle = ['Maul']"];
    assert_healths(2, "traits = ['Buckler']", &mauler, "", &[50.0 - 5.0 - 13.0, 100.0]);
    assert_healths(3, "traits = ['Ember', 'Buckler']", &[IDLE, IDLE], "", &[50.0, 94.0, 94.0]);
    // Four Cuts, and then three.
    assert_healths(2, "deck = { Cut = 9 }, traits = ['Lantern']", &[IDLE], "", &[50.0, 58.0]);
    // Only the first Cut is 9.
    assert_healths(2, "deck = ['Cut'], traits = ['War Paint']", &[IDLE], "", &[50.0, 85.0]);
    // The fourth of six hits is doubled.
    assert_healths(2, "deck = ['Flurry'], traits = ['Metronome']", &[IDLE], "", &[50.0, 79.0]);
    // The ring kills the foe at the second of its three hits, so the last never comes.
    assert_healths(1, "traits = ['Bramble Ring']", &["health = 4, cycle = ['Rake']"], "", &[42.0, 0.0]);
}

#[test]
fn powers_are_played_once_and_add_up() {
    // From the turn after, the Jabs are 5 and 7.
    let cards = "cards = [{ name = 'Jab', cost = 0, damage = 3 }]";
    assert_healths(3, "deck = ['Battle Hymn', 'Jab']", &[IDLE], cards, &[50.0, 85.0]);
    let nipper = ["health = 100, cycle = ['Nip']"];
    assert_healths(2, "deck = { Briars = 2 }, traits = ['Bramble Ring']", &nipper, "", &[40.0, 84.0]);
    assert_healths(3, "deck = { 'Stone Skin' = 1 }", &nipper, "", &[50.0 - 5.0 - 2.0 - 2.0, 100.0]);
    // The poison is 2 in round 2, and then 1 and 2 more.
    assert_healths(3, "deck = ['Censer']", &[IDLE], "", &[50.0, 95.0]);
    assert_healths(2, "deck = []", &["health = 9, cycle = ['Nip'], traits = ['Fury']"], "", &[50.0 - 7.0 - 9.0, 9.0]);
}

#[test]
fn a_report_says_which_card_did_the_damage() {
    let odds = exact(&fight(2, "deck = ['Cut', 'Flurry']", &["health = 100, opener = ['Hunker']"], ""));
    let by_card = &odds.units[0].tallies_by_key["damage_dealt"];
    // The Flurry goes first, and in round 2 meets 6 block.
    assert_eq!([by_card["Cut"].mean, by_card["Flurry"].mean], [12.0, 12.0]);
}

/// Copies of Cut, Guard and Sunder.
type Cards = [i32; 3];

/// The example between rounds. `last` is the hound's last move (Maul, Rake or Howl), and `run` how often it came.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Table {
    hero: i32,
    hound: i32,
    strength: i32,
    vulnerable: i32,
    last: usize,
    run: i32,
    pile: Cards,
}

/// Every hand that so many more draws can give, card by card, with its chance.
fn hands(pile: Cards, hand: Cards, draws: i32, p: f64, found: &mut BTreeMap<Cards, f64>) {
    if draws == 0 {
        *found.entry(hand).or_default() += p;
        return;
    }
    for card in (0..3).filter(|&card| pile[card] > 0) {
        let (mut rest, mut more) = (pile, hand);
        rest[card] -= 1;
        more[card] += 1;
        hands(rest, more, draws - 1, p * f64::from(pile[card]) / f64::from(pile.iter().sum::<i32>()), found);
    }
}

/// One round: a kill if there is one, and otherwise Guards, Sunder and Cuts.
fn play_round(mut table: Table, [cuts, guards, sunders]: Cards) -> Table {
    let (cut, sunder) = if table.vulnerable > 0 { (9, 10) } else { (6, 7) };
    if table.hound <= (cut * cuts.min(3)).max(sunders * (sunder + 9 * cuts.min(1))) {
        return Table { hound: 0, ..table };
    }
    let threat = [13 + table.strength, 3 * (4 + table.strength), 0][table.last];
    let guards = guards.min(3).min((threat + 4) / 5);
    if sunders > 0 && guards <= 1 {
        table.hound -= sunder + 9 * cuts.min(1 - guards);
        table.vulnerable += 2;
    } else {
        table.hound -= cut * cuts.min(3 - guards);
    }
    table.hero -= (threat - 5 * guards).max(0);
    table.strength += if table.last == 2 { 3 } else { 0 };
    table.vulnerable = (table.vulnerable - 1).max(0);
    table
}

#[test]
fn the_example_agrees_with_a_brute_force() {
    let start = Table { hero: 22, hound: 55, strength: 0, vulnerable: 0, last: 2, run: 1, pile: [0; 3] };
    let (mut tables, mut wins, mut health) = (BTreeMap::from([(start, 1.0)]), 0.0, 0.0);
    while let Some((table, p)) = tables.pop_last() {
        // Two hands use up the ten cards.
        let (pile, mut drawn) = (if table.pile == [0; 3] { [5, 4, 1] } else { table.pile }, BTreeMap::new());
        hands(pile, [0; 3], 5, p, &mut drawn);
        for (hand, p) in drawn {
            let next = play_round(Table { pile: [0, 1, 2].map(|card| pile[card] - hand[card]), ..table }, hand);
            if next.hound <= 0 {
                wins += p;
                health += p * f64::from(next.hero);
            } else if next.hero > 0 {
                let run = |pick| if pick == next.last { next.run + 1 } else { 1 };
                let weights =
                    [0, 1, 2].map(|pick| if run(pick) > [2, 1, 1][pick] { 0.0 } else { [3.0, 2.0, 1.0][pick] });
                for (last, weight) in weights.into_iter().enumerate().filter(|&(_, weight)| weight > 0.0) {
                    *tables.entry(Table { last, run: run(last), ..next }).or_default() +=
                        p * weight / weights.iter().sum::<f64>();
                }
            }
        }
    }
    let odds = exact(&Scenario::load("deckbuilder").unwrap());
    assert_near(odds.wins["heroes"].p, wins);
    assert_near(measure(&odds, "Health left"), health / wins);
    assert!((0.1..0.9).contains(&wins) && odds.warnings.is_empty(), "{wins} {:?}", odds.warnings);
}
