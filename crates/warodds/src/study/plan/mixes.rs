//! Says what a side does in the situations that it meets most, where it cannot see all.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use warodds_lang::order::Order;

use super::result::Mix;
use super::watch::{PARTS, Visits, Watched};
use crate::common::error::Result;
use crate::replay::story::Choice;
use crate::replay::tell;
use crate::run::best::Best;
use crate::run::plan::Plan;
use crate::scenario::fight::Fight;

const MOST_FOR_A_SIDE: usize = 12;

pub(super) fn of(watched: &Watched, (fight, best): (&Fight, &Best), plan: &Plan) -> Result<Vec<Mix>> {
    let rules = &fight.scenario.rules;
    let hidden = rules.hidden_decisions();
    let (mut mixes, mut runs) = (Vec::new(), BTreeMap::new());
    for &side in &fight.best {
        let mut met = Vec::from_iter(watched.mixes.range((side, 0)..=(side, u64::MAX)).map(|(_, visits)| visits));
        met.order_by_key(|visits| (std::cmp::Reverse(visits.times), visits.first));
        // After the most common, those that need a mix come first, since nobody would guess them.
        let rest = (MOST_FOR_A_SIDE / 2).min(met.len());
        let mut rarer = met.split_off(rest);
        rarer.order_by_key(|visits| visits.chances.values().filter(|&&sum| sum > 0).count() < 2);
        met.append(&mut rarer);
        let mut own = Vec::new();
        for Visits { times, first: (run, place), decision, chances } in met.into_iter().take(MOST_FOR_A_SIDE) {
            if !runs.contains_key(run) {
                runs.insert(*run, tell::replay_by(fight.scenario, Some(best), run + 1, plan)?.choices);
            }
            let Some((choice, earlier)) = runs[run].get(..=*place).and_then(<[Choice]>::split_last) else { continue };
            // With no secrets, the state says all but what the side itself has chosen in this block.
            let is_seen =
                |other: &&Choice| match (other.block.is_some() && other.block == choice.block, rules.has_secrets()) {
                    (true, _) => other.side == choice.side,
                    (false, has_secrets) => {
                        has_secrets && (other.side == choice.side || !hidden.contains(&other.decision.as_str()))
                    }
                };
            let after = earlier.iter().filter(is_seen).map(|it| [it.owner.clone(), it.options[it.taken].name.clone()]);
            let mut chances = Vec::from_iter(chances.iter().filter(|&(_, &sum)| sum > 0));
            chances.order_by_key(|&(_, &sum)| std::cmp::Reverse(sum));
            let share = |(&key, &sum): (&i64, &u128)| {
                (fight.draft.option_name(*decision, key), sum as f64 / PARTS / *times as f64)
            };
            own.push(Mix {
                side: choice.side.clone(),
                owner: choice.owner.clone(),
                decision: choice.decision.clone(),
                per_fight: *times as f64 / watched.scores.len() as f64,
                round: choice.round,
                secrets: choice.secrets.clone(),
                after: after.collect(),
                situation: choice.situation.clone(),
                chances: IndexMap::from_iter(chances.into_iter().map(share)),
            });
        }
        own.order_by_key(|mix| (mix.round, mix.after.len(), mix.after.clone(), mix.secrets.clone()));
        mixes.append(&mut own);
    }
    Ok(mixes)
}
