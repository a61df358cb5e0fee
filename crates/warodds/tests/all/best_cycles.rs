//! Best play in random games that go round and round, against every pair of strategies tried in turn.

use crate::*;

const STATES: usize = 5;
/// The states, and then a win for each side and a draw.
const PLACES: usize = STATES + 3;

/// Each state has an owner and two options. An option goes to one of three places, each as likely as the others.
struct Game {
    owners: Vec<usize>,
    ways: Vec<[[usize; 3]; 2]>,
}

impl Game {
    fn random(seed: u64) -> Self {
        let mut word = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
        let mut below = |count: usize| {
            word = word.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (word >> 33) as usize % count
        };
        let owners = (0..STATES).map(|_| below(2)).collect();
        // Many options stay among the states for certain, so that a side can often stall.
        let mut option = || match below(3) {
            0 => [below(STATES); 3],
            1 => [below(STATES), below(STATES), below(PLACES)],
            _ => [(); 3].map(|()| below(PLACES)),
        };
        Self { owners, ways: (0..STATES).map(|_| [option(), option()]).collect() }
    }

    fn rules(&self) -> String {
        format!(
            "const owners = {:?}\nconst ways = {:?}\nbattle {{\nvar at = 0\nrounds {{\n\
             let other = choose other in bool for sides[owners[at + 1] + 1] else false\n\
             at = ways[at + 1][if other then 2 else 1][roll(d3)]\n\
             if at == {STATES} + 2 {{ draw }} else if at >= {STATES} {{ win sides[at - {STATES} + 1] }}\n}}\n}}",
            self.owners, self.ways
        )
    }

    /// The first side's score if each state takes the option that its bit says. The chain is squared 40 times.
    fn score(&self, strategy: usize) -> f64 {
        let mut chain = [[0.0; PLACES]; PLACES];
        for (from, row) in chain.iter_mut().enumerate() {
            for to in self.ways.get(from).map_or([from; 3], |ways| ways[strategy >> from & 1]) {
                row[to] += 1.0 / 3.0;
            }
        }
        for _ in 0..40 {
            chain = chain.map(|row| {
                let row: [f64; PLACES] =
                    std::array::from_fn(|to| (0..PLACES).map(|via| row[via] * chain[via][to]).sum());
                row.map(|chance| chance / row.iter().sum::<f64>())
            });
        }
        0.5 + (chain[0][STATES] - chain[0][STATES + 1]) / 2.0
    }

    fn strategies(&self, side: usize) -> impl Iterator<Item = usize> {
        (0..1 << STATES)
            .filter(move |strategy| (0..STATES).all(|state| self.owners[state] == side || strategy >> state & 1 == 0))
    }
}

#[test]
fn each_side_gets_the_most_that_any_strategy_could() {
    let mut endless = 0;
    for seed in 0..400 {
        let game = Game::random(seed);
        let scenario = custom(&game.rules(), PAIR).unwrap();
        let against = |ours: usize| game.strategies(1).map(|theirs| game.score(ours | theirs)).fold(1.0, f64::min);
        let alone = game.strategies(0).map(|ours| game.score(ours)).fold(0.0, f64::max);
        let minimax = game.strategies(0).map(against).fold(0.0, f64::max);
        for (sides, expected) in [(&["us"][..], alone), (&["them"], against(0)), (&["us", "them"], minimax)] {
            let odds = scenario.odds(&sides.iter().copied().fold(Options::new().exact(), Options::best)).unwrap();
            let score = 0.5 + (odds.wins["us"].p - odds.wins["them"].p) / 2.0;
            assert!((score - expected).abs() < 1e-10, "seed {seed}, {sides:?}: {score} is not {expected}");
            endless += usize::from(odds.unfinished.p > 0.0);
        }
    }
    assert!(endless > 100, "{endless}");
}

#[test]
fn a_game_with_no_end_of_states_is_solved_though_long_and_short_ways_meet() {
    // The careful option wins twice as often as it loses, and the bold one as often. Both may raise the count by 2.
    let rules = "battle {\nvar count = 0\nrounds {\nlet careful = choose careful in bool for sides[1] else false\n\
                 let face = if careful then roll(d40) else 1 + roll(d30)\n\
                 if face <= 2 { win sides[1] } else if face == 3 or count > 1_000_000_000 { win sides[2] }\n\
                 count += if careful then roll(d2) + roll(d2) else roll(d2)\n}\n}";
    let odds = custom(rules, PAIR).unwrap().odds(&Options::new().exact().best("us")).unwrap();
    assert_near(odds.wins["us"].p, 2.0 / 3.0);
}
