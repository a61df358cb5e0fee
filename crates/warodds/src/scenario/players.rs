//! Who plays best in a fight, and for what.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use warodds_lang::diagnostic::{self, collect_all};

use super::document::{Node, position};
use crate::common::error::{Error, Result};

const NO_ONE_ANSWER: &str = "one side's loss is then not the other's gain. A side that cannot win may still pick the winner, so best \
    play has no single value";

/// A measure whose mean the first side that plays best wants high, or low. A second side wants the opposite.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Aim {
    /// The measure's name.
    pub measure: String,
    /// Whether that side wants it low.
    pub is_lowest: bool,
}

/// As a caller or a scenario names them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Players<'a> {
    pub sides: &'a [String],
    /// With the side whose aim it is.
    pub aim: Option<(&'a Aim, &'a str)>,
}

/// The same by their places. With an aim, the first of them has it.
#[derive(Clone, Default)]
pub(crate) struct Seats {
    pub best: Vec<usize>,
    pub aim: Option<Aim>,
}

impl Players<'_> {
    pub fn is_empty(self) -> bool {
        self.sides.is_empty()
    }

    /// `known` are the names of all sides, and `measures` those that can be played for.
    pub(super) fn seats(self, known: &[&str], measures: &[&str]) -> Result<Seats> {
        let place = |name: &str| {
            let unknown = || Error::input(format!("there is no side called `{name}` to play best"));
            position(known, name).ok_or_else(|| unknown().suggest(name, known.iter().copied()))
        };
        let mut best = self.sides.iter().map(|name| place(name)).collect::<Result<Vec<_>>>()?;
        let owner = self.aim.map(|(_, owner)| place(owner)).transpose()?;
        best.sort_unstable_by_key(|&side| (Some(side) != owner, side));
        best.dedup();
        if best.len() > 1 && known.len() > 2 {
            let error = Error::input(format!("with {} sides, only one can play best", known.len()));
            return Err(error.hint(NO_ONE_ANSWER.to_owned()));
        }
        let Some((Aim { measure, is_lowest }, _)) = self.aim.filter(|_| !best.is_empty()) else {
            return Ok(Seats { best, aim: None });
        };
        let unknown = || Error::input(format!("there is no measure called `{measure}` to play for"));
        let found = position(measures, measure).ok_or_else(|| unknown().suggest(measure, measures.iter().copied()))?;
        // Where only the rival of the aim's own side plays best, it has the opposite aim.
        let aim = Aim { measure: measures[found].into(), is_lowest: *is_lowest == (owner == Some(best[0])) };
        Ok(Seats { best, aim: Some(aim) })
    }
}

/// The place and the name of each side that plays best.
pub(super) fn read_best(keys: &Node) -> diagnostic::Result<Vec<(usize, String)>> {
    let (Some(best), Some(sides)) = (keys.get("best"), keys.get("sides")) else { return Ok(Vec::new()) };
    let sides = Vec::from_iter(sides.pairs()?.iter().map(|side| side.key.as_str()));
    collect_all(best.items().iter().map(|item| {
        let name = item.text()?;
        let unknown = || item.span.error(format!("there is no side called `{name}` to play best"));
        let place = position(&sides, name).ok_or_else(|| unknown().suggest(name, sides.iter().copied()))?;
        Ok((place, sides[place].to_owned()))
    }))
}

/// `measures` are the names that it may have.
pub(super) fn read_aim(keys: &Node, measures: &[&str]) -> diagnostic::Result<Option<Aim>> {
    let (node, is_lowest) = match [keys.get("maximise"), keys.get("minimise")] {
        [Some(_), Some(second)] => {
            return Err(second.span.error("a scenario has `maximise` or `minimise`, and not both"));
        }
        [Some(node), _] => (node, false),
        [_, Some(node)] => (node, true),
        _ => return Ok(None),
    };
    let name = node.text()?;
    let unknown = || node.span.error(format!("there is no measure called `{name}` to play for"));
    let place = position(measures, name).ok_or_else(|| unknown().suggest(name, measures.iter().copied()))?;
    Ok(Some(Aim { measure: measures[place].into(), is_lowest }))
}
