//! The choices of one run: what a player makes of them, and how they read.

use warodds_engine::play::{self, Player};
use warodds_lang::diagnostic::Diagnostic;
use warodds_lang::order::Order;

use super::story::{Choice, ChoiceOption};
use crate::scenario::fight::Fight;

const MOST_KEPT: usize = 10_000;
/// A move on a map has dozens of options.
const MOST_LISTED: usize = 7;

/// A player's answers for one run.
#[derive(Default)]
pub(super) struct Played {
    pub answers: Vec<u32>,
    /// The first of those in full, but for what only the fight itself can tell.
    pub choices: Vec<Choice>,
    /// What went wrong in a playout.
    pub failure: Option<Diagnostic>,
}

pub(super) fn play(fight: &Fight, player: &Player, run: [u64; 2], go_on: &dyn Fn() -> bool) -> Played {
    let (mut answers, mut choices) = (Vec::new(), Vec::new());
    let played = player.mind().play(run, fight.max_steps, go_on, &mut |choice| {
        answers.push(choice.taken as u32);
        choices.extend((choices.len() < MOST_KEPT).then(|| in_words(fight, choice)));
    });
    Played { answers, choices, failure: played.err() }
}

fn in_words(fight: &Fight, play::Choice { decision, side, keys, scores, taken }: play::Choice) -> Choice {
    let option = |(place, &key): (usize, &i64)| {
        let (name, namesakes) =
            (fight.draft.option_name(decision, key), keys[..place].iter().filter(|&&other| other == key).count());
        ChoiceOption {
            name: if namesakes == 0 { name } else { format!("{name}[{}]", namesakes + 1) },
            score: scores.get(place).copied(),
        }
    };
    Choice {
        round: 0,
        side: fight.scenario.sides[side].name.clone(),
        owner: String::new(),
        decision: fight.scenario.rules.decisions[decision].name.clone(),
        options: keys.iter().enumerate().map(option).collect(),
        taken,
        situation: Vec::new(),
    }
}

impl Choice {
    /// `seen` is as the interpreter gives it.
    pub(super) fn place(&mut self, round: u64, seen: &str) {
        let mut lines = seen.lines().map(|line| line.trim_start_matches(", ").to_owned());
        (self.round, self.owner) = (round, lines.next().unwrap_or_default());
        self.situation = lines.filter(|line| !line.is_empty()).collect();
    }

    /// The option that was taken, and then the others from best to worst.
    pub(crate) fn line(&self) -> String {
        let option = |place: usize| {
            let ChoiceOption { name, score } = &self.options[place];
            let score = score.map(|score| format!(" {:.2}%", 100.0 * score)).unwrap_or_default();
            format!("{name}{score}{}", if place == 0 { " (default)" } else { "" })
        };
        let mut others: Vec<usize> = (0..self.options.len()).filter(|&place| place != self.taken).collect();
        others.order_by(|&a, &b| self.options[b].score.unwrap_or(0.0).total_cmp(&self.options[a].score.unwrap_or(0.0)));
        let more = (others.len() > MOST_LISTED + 1).then(|| format!("and {} more", others.drain(MOST_LISTED..).len()));
        let others: Vec<String> = others.into_iter().map(option).chain(more).collect();
        format!("{} chooses {}: {}, over {}", self.owner, self.decision, option(self.taken), others.join(", "))
    }
}
