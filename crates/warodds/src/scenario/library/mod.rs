//! Libraries: the units and records that a scenario can name. Each is checked only when it is used.
//!
//! An `entry` of a `library` key names a `file`, whose `contents` are `tables` in our own format, or sheets. A `sheet` has
//! an item in each row and a stat in each column. It comes from CSV, from a workbook, or from the `objects` of a game's
//! JSON, and an importer may have a `translation` for it.
//!
//! For a sheet, `columns` finds the stat under each title, and `rows` goes through the cells, some of which hold `phrases`
//! such as `rapid fire 1`. Either kind of file gives what is `written` of each `item`, and `search` finds those by name,
//! looking last in the `outline` of each file that is `built_in`. `additions` and `notes` keep a library loading under rules that extend
//! its game. A part has `blocks` of what it gives, and a game may have `variants`. A form that maps a sheet gets its `titles`.

mod additions;
pub(super) mod blocks;
mod built_in;
mod columns;
mod contents;
mod entry;
mod file;
pub(super) mod item;
mod notes;
mod objects;
mod outline;
mod phrases;
mod rows;
pub(super) mod search;
mod sheet;
mod tables;
mod titles;
mod translation;
mod variants;
mod written;

pub(crate) use additions::stat_called;
pub(crate) use blocks::{Block, LET};
pub(crate) use contents::is_not_toml;
pub(crate) use file::LibraryFile;
pub(crate) use item::LibraryItem;
use item::PRICE;
pub(crate) use search::{Libraries, MOST_MODELS, Template};
pub(crate) use tables::{list_of, record_called, split_records};
pub(crate) use titles::titles;

use super::document::Node;
use crate::common::error::Result;
use crate::common::text::folded;
use crate::sources::loader::Loader;

impl Libraries {
    /// `price` is one more key that is the libraries' own business.
    pub fn add(&mut self, loader: &mut Loader, files: Vec<LibraryFile>, price: Option<&str>) -> Result<()> {
        let (prices, mut sheets) = (Vec::from_iter([PRICE].into_iter().chain(price)), Vec::new());
        self.prices.extend(price.map(folded).filter(|price| price != PRICE));
        let files = file::migrated(loader, files, &self.rules)?;
        for file in file::translated(loader, files, &self.rules)? {
            let (is_built_in, rank, first) = (file.shipped.is_some(), file.rank, self.items.len());
            let (items, doubts) = file.into_items(loader, &self.rules, &prices)?;
            for written in items {
                let item = LibraryItem::new(written, &self.rules, &prices, rank);
                self.push(if is_built_in { item.for_rules(&self.rules) } else { item });
            }
            sheets.extend(doubts.map(|doubts| (first..self.items.len(), doubts)));
        }
        // A cell may name what a later file describes, so only now can it be told from a note.
        for (rows, doubts) in sheets {
            let mut known: Vec<Node> = self.items[rows.clone()].iter().map(|item| item.known.clone()).collect();
            for warning in doubts.pass_over_notes(self, &mut known) {
                loader.warn(warning);
            }
            for (item, known) in self.items[rows].iter_mut().zip(known) {
                item.known = known;
            }
        }
        Ok(())
    }
}
