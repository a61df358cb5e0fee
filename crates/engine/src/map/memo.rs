//! Remembers the answers to searches. Fights start alike, so their first rounds ask the same again and again.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use warodds_lang::rules::map::MapFunction;

use super::Board;

const SLOTS: usize = 1024;
/// Of a request or an answer, so that a thread keeps 3 MB at most.
const LONGEST: usize = 256;
/// To see that no tile of a larger map has changed costs more than a search.
const MOST_TILES_COMPARED: usize = 4096;

#[derive(Default)]
pub struct Memo(Vec<Slot>);

/// A later search with the same hash takes its place.
#[derive(Default)]
struct Slot {
    /// The board's number.
    asked: Option<(u64, MapFunction)>,
    request: Vec<i64>,
    cells: Vec<u32>,
    work: u64,
}

impl Memo {
    /// Fills `cells` as `search` does, and gives the work that it would.
    pub fn recall(
        &mut self,
        (board, function): (&Board, MapFunction),
        (request, tiles): (&[i64], Option<&[i64]>),
        cells: &mut Vec<u32>,
        search: impl FnOnce(&mut Vec<u32>) -> u64,
    ) -> u64 {
        let is_as_drawn = tiles.is_none_or(|tiles| tiles.len() <= MOST_TILES_COMPARED && tiles == board.first_tiles);
        if request.len() > LONGEST || !is_as_drawn {
            return search(cells);
        }
        self.0.resize_with(SLOTS, Slot::default);
        let (slot, asked) =
            (&mut self.0[FxBuildHasher.hash_one(request) as usize % SLOTS], Some((board.number, function)));
        if slot.asked == asked && slot.request == request {
            cells.clone_from(&slot.cells);
            return slot.work;
        }
        let work = search(cells);
        if cells.len() <= LONGEST {
            (slot.asked, slot.work) = (asked, work);
            request.clone_into(&mut slot.request);
            slot.cells.clone_from(cells);
        }
        work
    }
}
