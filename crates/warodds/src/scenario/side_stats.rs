//! The stats of sides, which a scenario gives under `[side_stats.NAME]`.

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{Result, collect_all};
use warodds_lang::types::{RecordId, Type};

use super::document::{Node, position};
use super::library::Libraries;
use super::parts::Walk;
use super::path::{PlacedStep, Step};
use super::reader::Reader;
use super::{Scenario, Side, values};

pub(crate) const KEY: &str = "side_stats";

fn keys(libraries: &Libraries) -> Vec<&str> {
    // A side's name is its key under `sides`.
    values::stats(&libraries.rules, RecordId::SIDE).skip(1).map(|stat| stat.key).collect()
}

fn read_one(libraries: &Libraries, side: &Side, given: Option<&Node>) -> Result<Datum> {
    let (name, keys) = (Node::scalar(&side.name, side.span), keys(libraries));
    let given = given.map_or(Ok(vec![None; keys.len()]), |given| given.keyed(&keys, "a side in these rules"))?;
    let layer = [Some(&name)].into_iter().chain(given).collect();
    Reader::new(libraries).record(RecordId::SIDE, &[layer], side.span, &format!("[{KEY}.{}]", side.name))
}

pub(super) fn read(libraries: &Libraries, sides: &mut [Side], table: Option<&Node>) -> Result<()> {
    let names = Vec::from_iter(sides.iter().map(|side| side.name.as_str()));
    let given = table.map_or(Ok(vec![None; sides.len()]), |table| table.keyed(&names, "the table of sides"))?;
    let read = |(side, given): (&mut Side, _)| read_one(libraries, side, given).map(|stats| side.stats = Some(stats));
    collect_all(sides.iter_mut().zip(given).map(read)).map(drop)
}

impl Scenario {
    /// A side that no file describes, such as one of a matrix, has the defaults.
    pub(crate) fn stats_of(&self, side: &Side) -> Result<Datum> {
        side.stats.clone().map_or_else(|| read_one(&self.catalog.libraries, side, None), Ok)
    }

    /// The side whose stat a path leads to. A unit with the side's name comes first, if it has such a stat too.
    pub(super) fn side_at(&self, path: &[PlacedStep]) -> Option<usize> {
        let [(Step::Name(side), _), (Step::Name(key), _), ..] = path else { return None };
        let units = Vec::from_iter(self.entries().map(|entry| entry.name()));
        let is_units = position(&units, side).is_some() && values::stat_of_unit(&self.rules, key).is_some();
        position(&keys(&self.catalog.libraries), key).filter(|_| !is_units && position(&units, key).is_none())?;
        position(&Vec::from_iter(self.sides.iter().map(|side| side.name.as_str())), side)
    }

    pub(super) fn update_side(&mut self, walk: &mut Walk, side: usize, path: &[PlacedStep]) -> Result<()> {
        let old = self.stats_of(&self.sides[side])?;
        self.sides[side].stats = Some(walk.updated(&Type::SIDE, &old, &path[1..])?);
        Ok(())
    }
}
