//! The choices of one run: what a player makes of them, and how they read.

use warodds_engine::play::{self, Player};
use warodds_lang::diagnostic::Diagnostic;
use warodds_lang::order::Order;

use super::story::{Choice, ChoiceOption};
use crate::common::text::how_often;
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
        choices.extend((choices.len() < MOST_KEPT).then(|| in_words(fight, player, choice)));
    });
    Played { answers, choices, failure: played.err() }
}

fn in_words(fight: &Fight, player: &Player, choice: play::Choice) -> Choice {
    let play::Choice { decision, side, keys, scores, chances, taken, .. } = choice;
    let option = |(place, &key): (usize, &i64)| {
        let (name, namesakes) =
            (fight.draft.option_name(decision, key), keys[..place].iter().filter(|&&other| other == key).count());
        ChoiceOption {
            name: if namesakes == 0 { name } else { format!("{name}[{}]", namesakes + 1) },
            score: scores.get(place).map(|score| fight.sign_for(side) * score + 0.0),
            chance: chances.get(place).copied(),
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
        secrets: Vec::new(),
        is_for_measure: fight.aim.is_some(),
        is_rough: player.strategy().is_none() && !chances.is_empty(),
        block: None,
    }
}

impl Choice {
    /// `seen` is as the interpreter gives it. Inside a `together`, the side has seen only how that started.
    pub(super) fn place(&mut self, round: u64, seen: &str, block: Option<(usize, &str)>) {
        let [owner, secrets, open] = {
            let mut parts = seen.splitn(3, '\n');
            [(); 3].map(|()| parts.next().unwrap_or_default())
        };
        let lines = block.map_or(open, |(_, opening)| opening).lines().map(|line| line.trim_start_matches(", "));
        (self.round, self.owner, self.block) = (round, owner.into(), block.map(|(number, _)| number));
        // A side's line is its name and a colon, and then any variables, each after a comma.
        let lines = lines.filter(|line| !line.is_empty() && !line.ends_with(':'));
        self.situation = lines.map(|line| line.replacen(":, ", ": ", 1)).collect();
        let secrets = secrets.split('\t').filter_map(|own| own.split_once(", "));
        let whose = |(unit, own): (&str, &str)| if unit.is_empty() { own.into() } else { format!("{unit}'s {own}") };
        self.secrets = secrets.map(whose).collect();
    }

    /// The option that was taken, and then the others from best to worst.
    pub(crate) fn line(&self) -> String {
        let is_mixed = self.options[self.taken].chance.is_some_and(|chance| chance < 1.0 || self.is_rough);
        let often = how_often(&Vec::from_iter(self.options.iter().filter_map(|option| option.chance)));
        let option = |place: usize| {
            let ChoiceOption { name, score, .. } = &self.options[place];
            let score = score.map(|it| match (self.is_for_measure, self.is_rough) {
                (true, false) => format!(" {it:.2}"),
                (true, true) => format!(" about {it:.1}"),
                (false, false) => format!(" {:.2}%", 100.0 * it),
                (false, true) => format!(" about {:.0}%", 100.0 * it),
            });
            let note = if is_mixed { often.get(place).cloned() } else { (place == 0).then(|| "default".into()) };
            format!("{name}{}{}", score.unwrap_or_default(), note.map(|note| format!(" ({note})")).unwrap_or_default())
        };
        // The nearer a score is to that of the option taken, the better it is.
        let loss = |place: usize| {
            let [own, taken] = [place, self.taken].map(|it| self.options[it].score.unwrap_or(0.0));
            if self.is_for_measure { (own - taken).abs() } else { -own }
        };
        let mut others: Vec<usize> = (0..self.options.len()).filter(|&place| place != self.taken).collect();
        others.order_by(|&a, &b| loss(a).total_cmp(&loss(b)));
        let more = (others.len() > MOST_LISTED + 1).then(|| format!("and {} more", others.drain(MOST_LISTED..).len()));
        let others: Vec<String> = others.into_iter().map(option).chain(more).collect();
        let secrets =
            if self.secrets.is_empty() { String::new() } else { format!(", with {},", self.secrets.join(", ")) };
        format!("{}{secrets} chooses {}: {}, over {}", self.owner, self.decision, option(self.taken), others.join(", "))
    }
}
