//! The words of a search's answer.

use super::numbers::{Digits, significant};
use super::wording::{self, partial};
use crate::common::command;
use crate::common::text::{counted, grouped};
use crate::study::base::vary::{assignments, to_text};
use crate::study::tune::goal::Goal;
use crate::study::tune::result::{Best, Tuning};

impl Tuning {
    pub(super) fn method(&self) -> String {
        let runs = match self.total_runs {
            0 => "exact".into(),
            runs => format!("{}, seed {}", counted(runs, "run"), self.seed),
        };
        let space = match self.affordable {
            _ if self.best.lineup.is_some() => {
                return format!("{}{}, {runs}", partial(self.partial), counted(self.tried.len(), "lineup"));
            }
            Some(affordable) => format!("{} within the budget", counted(affordable, "point")),
            None => format!("{} points", significant(self.space, 15)),
        };
        format!("{}tried {} of {space}, {runs}", partial(self.partial), grouped(self.tried.len()))
    }

    pub(super) fn verdict(&self) -> &'static str {
        let has_objective = self.goals.iter().any(Goal::is_objective);
        let is_unclear = self.goals.iter().any(|goal| goal.value.is_some_and(|value| goal.is_unclear(value)));
        match (self.reached, self.goals.len(), self.is_thorough) {
            (true, ..) if self.best.lineup.is_some() && is_unclear => {
                "This lineup does best, but is too near a bound to be sure of"
            }
            (true, ..) if self.best.lineup.is_some() => "This lineup does best",
            (false, ..) if self.best.lineup.is_some() => {
                "No lineup that was tried, of up to 8 of a kind and 12 units, is near enough. This comes nearest"
            }
            (true, ..) if is_unclear => "These values do best, but are too near a bound to be sure of",
            (true, 1, _) if has_objective => "These values do best",
            (true, ..) if has_objective => "These values do best, of those that reach the other goals",
            (true, 1, _) => "These values reach the goal",
            (true, ..) => "These values reach every goal",
            (false, ..) if is_unclear => "No values surely reach every goal. These come nearest",
            (false, 1, true) => "No values reach the goal. These come nearest",
            (false, _, true) => "No values reach every goal. These come nearest",
            (false, ..) => "None of the values tried is near enough. These come nearest",
        }
    }

    pub(super) fn flags(&self) -> String {
        let changes = assignments(&self.best.set).into_iter().filter(|setting| !self.unturned.contains(setting));
        let inputs = Vec::from_iter(changes.map(|setting| ("set", Some(setting))));
        if inputs.is_empty() { "no change".into() } else { command::flags(&inputs) }
    }

    pub(super) fn spending(&self) -> Option<String> {
        let totals = self.best.spent.iter().map(|(name, &spent)| format!("{name} comes to {}", significant(spent, 9)));
        totals.reduce(|all, next| format!("{all}, and {next}"))
    }

    /// The goals' figures, each once.
    pub(super) fn shortlist_goals(&self) -> Vec<&Goal> {
        let is_first =
            |&(place, goal): &(usize, &Goal)| self.goals[..place].iter().all(|other| other.name != goal.name);
        self.goals.iter().enumerate().filter(is_first).map(|(_, goal)| goal).collect()
    }

    /// The titles of the columns that [`Best::labels`] fills.
    pub(super) fn label_titles(&self) -> impl Iterator<Item = &String> {
        self.best.set.keys().chain(self.best.spent.keys())
    }

    pub(super) fn remark(&self, best: &Best) -> &'static str {
        let is_unclear = |goal: &Goal| goal.figure.of(&best.odds).is_some_and(|value| goal.is_unclear(value));
        let is_missed = |goal: &Goal| !goal.is_reached_by(goal.figure.of(&best.odds));
        if self.goals.iter().any(|goal| is_missed(goal) && !is_unclear(goal)) {
            "misses"
        } else if self.goals.iter().any(is_unclear) {
            "borderline"
        } else {
            ""
        }
    }
}

impl Best {
    pub(super) fn flags(&self) -> String {
        command::flags(&Vec::from_iter(assignments(&self.set).into_iter().map(|setting| ("set", Some(setting)))))
    }

    pub(super) fn labels(&self) -> impl Iterator<Item = String> {
        let values = self.set.values().map(|value| self.lineup.clone().unwrap_or_else(|| to_text(value)));
        values.chain(self.spent.values().map(|&spent| significant(spent, 9)))
    }

    /// A goal's figure here, and its margin.
    pub(super) fn figure(&self, goal: &Goal) -> [String; 2] {
        if goal.words.is_some() {
            let doubt = self.odds.verdict.as_ref().and_then(|verdict| verdict.doubt());
            return [self.odds.word(), doubt.map_or(String::new(), |doubt| format!("({doubt})"))];
        }
        let value = goal.figure.of(&self.odds);
        value.map_or(["–".into(), String::new()], |value| Digits::of(&self.odds).figure(value, goal.figure.is_chance))
    }
}

impl Goal {
    pub(super) fn aim(&self) -> String {
        self.words.clone().unwrap_or_else(|| wording::wanted(self.wanted, self.figure.is_chance))
    }

    pub(super) fn outcome(&self) -> &'static str {
        match self.value {
            Some(_) if self.is_objective() => "",
            Some(value) if self.is_unclear(value) => "too near to tell",
            value if self.is_reached_by(value) => "reached",
            _ => "missed",
        }
    }
}
