//! Every unit of a library against every other, or one list against another.
//!
//! Each ordered pair of armies is a point of the [`question`]. Their [`scores`] give the ranking of the [`result`], the
//! dominated units and the equilibrium. With a budget, more matches find each unit's [`fair`] price.

mod fair;
mod question;
pub(crate) mod result;
mod scores;

use warodds_lang::number;
use warodds_lang::order::Order;

use crate::common::command;
use crate::common::error::Result;
use crate::run::about::About;
use crate::run::plan::Plan;
use crate::run::result::Play;
use crate::run::worker::{Known, known};
use crate::scenario::armies::{self, Budget};
use crate::scenario::lineup::Army;
use crate::scenario::{Entry, Scenario};
use crate::study::base::{Study, futility, unless_all_failed};
use question::Duels;
use result::{Matrix, Standing};
use scores::{Scores, TIE};

pub(super) const QUESTIONS: &[Known] = &[known::<Duels>()];

const MOST_MATCHES: u128 = 250_000;

/// Fights every match among the armies of `all`.
pub(crate) fn matrix(all: &Scenario, plan: &Plan) -> Result<Matrix> {
    let (study, mut warnings) = (Study::new(plan), [armies::unbought(all)?, all.plain_warnings()].concat());
    let (armies, entries): (Vec<Army>, Vec<&Entry>) = armies::bought(all).unzip();
    let list_of_unit: Vec<usize> =
        all.sides.iter().enumerate().flat_map(|(list, side)| std::iter::repeat_n(list, side.entries.len())).collect();
    let mut scores = Scores::new(armies.iter().map(|army| list_of_unit[army.unit]).collect());
    let pairs: Vec<[usize; 2]> = (0..armies.len()).flat_map(|a| scores.field(a).map(move |b| [a, b])).collect();
    study.refuse_if_too_large(pairs.len() as u128, MOST_MATCHES, "matches", command::FEWER_UNITS)?;
    let points: Vec<[Army; 2]> = pairs.iter().map(|pair| pair.map(|army| armies[army])).collect();
    warnings.splice(..0, futility::of_duels(all, &points, plan.best_in(all)));
    let duels = Duels { matches: pairs.len() };
    let results = study.ask(all, &duels, &points);
    unless_all_failed(&results)?;
    let (mut matches, mut failures, mut cut_off) = (Vec::new(), Vec::new(), 0);
    for (&[a, b], result) in pairs.iter().zip(results) {
        match result {
            Some(Ok((played, was_cut_off))) => {
                scores.add([a, b], &played);
                matches.push(played);
                cut_off += usize::from(was_cut_off);
            }
            Some(Err(error)) => {
                failures.push(format!("{} against {}: {}", entries[a].name(), entries[b].name(), error.summary()))
            }
            None => {}
        }
    }
    let (order, mut ranking) = ranking(&entries, &scores);
    let budget = Budget::of(all);
    if let Some(budget) = budget {
        let sizes = fair::even_sizes(all, &study, &armies, &scores, &order, &duels);
        for (standing, &army) in ranking.iter_mut().zip(&order) {
            standing.cost = budget.price(&all.catalog.libraries, entries[army]).ok().map(number::to_float);
            standing.spent = standing.cost.map(|cost| cost * standing.count as f64);
            standing.fair_cost = sizes[army].map(|size| budget.amount / size);
        }
    }
    let play = Play::of_all(matches.iter().filter_map(|played| played.play.as_ref()));
    Ok(Matrix {
        seed: plan.seed,
        budget: budget.map(|budget| budget.amount),
        ranking,
        matches,
        partial: study.is_partial(),
        warnings: study.warnings(warnings, play.as_ref(), &failures, cut_off),
        about: About::of_library(all, "matrix", &[], plan).with(play).into(),
    })
}

/// The armies list by list, best first, and their standings.
fn ranking(entries: &[&Entry], scores: &Scores) -> (Vec<usize>, Vec<Standing>) {
    let overall: Vec<f64> =
        (0..entries.len()).map(|army| scores.against(army, scores.field(army)).unwrap_or(0.0)).collect();
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.order_by(|&a, &b| scores.lists[a].cmp(&scores.lists[b]).then(overall[b].total_cmp(&overall[a])));
    let (is_whole, mut ranking) = (scores.is_whole(), Vec::new());
    for (rank, &army) in order.iter().enumerate() {
        let always =
            |test: fn(f64) -> bool| scores.field(army).all(|other| scores.between(army, other).is_some_and(test));
        // The nearest in rank is the most alike, and so the most telling.
        let better = order[..rank].iter().rev().find(|&&better| is_whole && scores.dominates(better, army));
        ranking.push(Standing {
            name: entries[army].name().into(),
            list: scores.lists[army],
            count: entries[army].count,
            score: overall[army],
            against: order.iter().map(|&other| scores.between(army, other)).collect(),
            beats_all: always(|score| score > 0.5 + TIE),
            loses_to_all: always(|score| score < 0.5 - TIE),
            dominated: better.is_some(),
            dominated_by: better.map(|&better| entries[better].name().into()),
            share: is_whole.then_some(0.0),
            cost: None,
            spent: None,
            fair_cost: None,
        });
    }
    for list in (0..2).filter(|_| is_whole) {
        let ranks: Vec<usize> =
            (0..order.len()).filter(|&rank| ranking[rank].list == list && !ranking[rank].dominated).collect();
        let shares = scores.equilibrium(&ranks.iter().map(|&rank| order[rank]).collect::<Vec<_>>());
        for (place, &rank) in ranks.iter().enumerate() {
            ranking[rank].share = shares.as_ref().map(|shares| shares[place]);
        }
    }
    (order, ranking)
}
