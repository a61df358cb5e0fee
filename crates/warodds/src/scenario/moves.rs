//! Scripted answers to the rules' decisions.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use warodds_engine::PASS;
use warodds_lang::Cast;
use warodds_lang::diagnostic::{Errors, Result, Span, collect_all};
use warodds_lang::rules::Rules;
use warodds_lang::types::Type;

use super::document::Node;
use super::numbers::exact_number;
use super::values;
use crate::common::text::folded;

pub(crate) const MOST_MOVES: usize = 10_000_000;

/// Answers are kept as written, since `--set` can change which unit a name means.
#[derive(Debug, Default)]
pub(crate) struct Moves {
    pub rounds: usize,
    scripts: Vec<Script>,
}

/// The answers to one decision.
#[derive(Debug, Default)]
struct Script {
    /// Each distinct answer, where it first stands.
    answers: Vec<Node>,
    numbers: FxHashMap<String, i32>,
    /// For each round, the number of its answer, or -1.
    by_round: Vec<i32>,
}

/// The moves as the engine takes them.
#[derive(Default)]
pub(crate) struct Resolved {
    /// For each decision, its answer in each round. That of a choice among named records is a place in `names`,
    /// and among ints or other records in `numbers`.
    pub answers: Vec<Vec<i32>>,
    pub names: Vec<Arc<str>>,
    pub numbers: Vec<i64>,
}

impl Moves {
    pub fn read(rules: &Rules, list: &Node) -> Result<Self> {
        let (mut moves, decisions) =
            (Self::default(), rules.decisions.iter().map(|decision| decision.name.as_str()).collect::<Vec<_>>());
        let mut errors = Errors::default();
        for entry in list.items().iter() {
            let answers = entry.keyed_despite(&decisions, "a move in these rules", &mut errors)?;
            for (decision, answer) in answers.into_iter().enumerate() {
                let Some(answer) = answer else { continue };
                let is_cell =
                    rules.is_cell(&rules.decisions[decision].ty) && !answer.text().is_ok_and(|it| folded(it) == "none");
                let text = if is_cell { super::maps::cell(answer) } else { answer.text().map(String::from) };
                errors.note(text.map(|text| moves.answer(decision, &text, answer.span)));
            }
            moves.rounds += 1;
        }
        errors.finish().map(|()| moves)
    }

    /// Answers a decision in the round after those counted so far.
    pub fn answer(&mut self, decision: usize, text: &str, span: Span) {
        self.scripts.resize_with(self.scripts.len().max(decision + 1), Script::default);
        let script = &mut self.scripts[decision];
        let number = script.numbers.get(text).copied().unwrap_or_else(|| {
            script.numbers.insert(text.into(), script.answers.len() as i32);
            script.answers.push(Node::scalar(text, span));
            script.answers.len() as i32 - 1
        });
        script.by_round.resize(self.rounds, -1);
        script.by_round.push(number);
    }

    pub fn written(&self, decision: usize, round: usize) -> Option<&str> {
        let script = self.scripts.get(decision)?;
        script.answers.get(usize::try_from(*script.by_round.get(round)?).ok()?)?.text().ok()
    }

    pub fn resolve(&self, rules: &Rules, cast: &Cast, ids: &[Arc<str>]) -> Result<Resolved> {
        let (mut names, mut numbers) = (IndexMap::new(), Vec::new());
        let scripts = self.scripts.iter().zip(&rules.decisions).map(|(script, decision)| {
            let mut meaning = |answer: &Node| match decision.ty {
                Type::Enum(id) => values::variant(rules, id, answer.text()?, answer.span),
                Type::Bool => values::flag(answer).map(usize::from),
                Type::SIDE => {
                    let (name, sides) = (answer.text()?, cast.iter().filter(|(_, named)| named.side.is_some()));
                    let unknown = || answer.span.error(format!("no side is called `{name}`"));
                    let side = cast.get(name).and_then(|named| named.side);
                    side.ok_or_else(|| unknown().suggest(name, sides.map(|(name, _)| name.as_str())))
                }
                _ if decision.ty == Type::Int || rules.is_nameless(&decision.ty) => {
                    let number = Some(exact_number(answer)?).filter(|number| number.is_integer());
                    numbers.push(number.ok_or_else(|| answer.span.error("expected a whole number"))?.to_integer());
                    Ok(numbers.len() - 1)
                }
                _ if decision.ty.can_be_named() => {
                    let name = answer.text()?.trim();
                    let entry = names.entry(name.to_lowercase());
                    let place = entry.index();
                    entry.or_insert_with(|| Arc::from(name));
                    Ok(place)
                }
                _ => unit(answer.text()?, answer.span, cast, ids),
            };
            let passes = |answer: &Node| decision.may_pass && answer.text().is_ok_and(|text| folded(text) == "none");
            let answers = script.answers.iter();
            let meanings =
                collect_all(answers.map(|answer| if passes(answer) { Ok(PASS) } else { Ok(meaning(answer)? as i32) }))?;
            Ok(script
                .by_round
                .iter()
                .map(|&number| usize::try_from(number).map_or(-1, |number| meanings[number]))
                .collect())
        });
        Ok(Resolved { answers: collect_all(scripts)?, names: names.into_values().collect(), numbers })
    }
}

fn unit(name: &str, span: Span, cast: &Cast, ids: &[Arc<str>]) -> Result<usize> {
    let numbered = name.strip_suffix(']').and_then(|name| name.rsplit_once('['));
    let numbered =
        numbered.and_then(|(name, number)| cast.get(name)?.units.get(number.parse::<usize>().ok()?.checked_sub(1)?));
    match (cast.get(name).map(|named| &named.units[..]), numbered) {
        (Some(&[unit]), _) | (_, Some(&unit)) => Ok(unit),
        (Some(units @ [_, _, ..]), _) => Err(span
            .error(format!("{} units are called `{name}`", units.len()))
            .help(format!("pick one, as in \"{name}[1]\""))),
        // A summon goes by what a replay calls it.
        _ if let Some(summon) = ids.iter().position(|id| **id == *name) => Ok(summon),
        _ => Err(span.error(format!("no unit is called `{name}`")).suggest(name, ids.iter().map(|id| &**id))),
    }
}
