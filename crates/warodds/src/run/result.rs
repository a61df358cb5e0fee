//! What every result says of the sides that played best.

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warodds_engine::solve::Strategy;
use warodds_lang::rules::Rules;

use crate::common::text::{listed, visible};
use crate::scenario::fight::Fight;
use crate::scenario::players::Aim;

/// Who played best, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Play {
    /// The sides that played best.
    pub best: Vec<String>,
    /// How their choices were found.
    pub method: PlayMethod,
    /// The playouts for each choice, if they searched.
    pub think: Option<u32>,
    /// Those of the sides that never had a choice to make.
    pub idle: Vec<String>,
    /// What the first of them played for, if that was not to win.
    pub aim: Option<Aim>,
    /// What they could see, in a sentence.
    pub sees: String,
    /// Where play that mixes was solved: the most that either side could gain by playing otherwise. It is a score from 0 to
    /// 1, or a value of the aim's measure.
    pub could_gain: Option<f64>,
}

/// How the choices of a side that plays best were found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PlayMethod {
    /// No play does better.
    Solved,
    /// The figures are what this player achieves. Another might do better.
    Searched,
}

impl Play {
    pub(crate) fn new(fight: &Fight, think: Option<u32>, has_choices: impl Fn(usize) -> bool) -> Self {
        let name = |&side: &usize| fight.scenario.sides[side].name.clone();
        Self {
            best: fight.best.iter().map(name).collect(),
            method: if think.is_some() { PlayMethod::Searched } else { PlayMethod::Solved },
            think,
            idle: fight.best.iter().filter(|&&side| !has_choices(side)).map(name).collect(),
            aim: fight.aim.clone(),
            sees: what_players_see(&fight.scenario.rules),
            could_gain: None,
        }
    }

    pub(crate) fn solved(fight: &Fight, strategy: &Strategy) -> Self {
        let may_mix = fight.has_secrets() || fight.scenario.rules.has_together;
        let plain = Self::new(fight, None, |side| strategy.has_choices(side));
        Self { could_gain: may_mix.then(|| strategy.could_gain()), ..plain }
    }

    /// That of several fights together. It is searched if any was, and a side is idle if it always was.
    pub(crate) fn of_all<'a>(plays: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        plays.into_iter().cloned().reduce(|mut all, play| {
            all.idle.retain(|side| play.idle.contains(side));
            all.could_gain = all.could_gain.zip(play.could_gain).map(|(a, b)| a.max(b));
            if play.think.is_some() { Self { idle: all.idle, ..play } } else { all }
        })
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        let hint =
            "the rules give a decision to a unit or a side with `for`, as in `choose hold in bool for u else false`";
        self.idle.iter().map(move |side| {
            visible(&format!("`{side}` owns no decision in this fight, so it plays as usual: {hint}")).into()
        })
    }
}

fn what_players_see(rules: &Rules) -> String {
    let kinds = [
        ("another side's ", Vec::from_iter(rules.own_secrets())),
        ("another side's choice of ", Vec::from_iter(IndexSet::<_>::from_iter(rules.hidden_decisions()))),
        ("the fight's ", Vec::from_iter(rules.global_secrets())),
    ];
    let secrets = kinds
        .iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(whose, names)| format!("{whose}{}", listed(names, 8)));
    let at_once = rules.has_together.then(|| "what another side chooses at the same time".to_owned());
    let locals = rules.has_secrets().then(|| "any local name that follows from a secret".to_owned());
    let unseen = Vec::from_iter(secrets.chain(locals).chain(at_once));
    match unseen.is_empty() {
        true => "Players see everything but the luck to come.".into(),
        false => format!("Players see everything but {}, and the luck to come.", unseen.join(", ")),
    }
}
