//! Turns other tools' files into libraries. Only this crate knows the files of any game, and it reads no disk.
//!
//! A [`Request`] holds a file's text, and [`answer`] gives what is [`Imported`] from it. Both can travel as JSON, since a
//! browser loads this crate only once a file needs it.
//!
//! | Module | Reads | Gives |
//! |---|---|---|
//! | `monsters` | Fifth-edition stat blocks, as a page or as another tool's data | A library in TOML for `d20` |
//! | `characters` | Fifth-edition characters from Foundry or D&D Beyond | The same |
//! | `workbook` | `.xlsx` and `.ods` | The cells of each sheet |
//! | `wahapedia` | The cells of Wahapedia's sheets | Columns in the keys of `wargame` |
//! | `kinds` | The name and the first bytes of any file | What it is, if we do not read it |

mod characters;
mod exchange;
mod kinds;
mod markup;
mod monsters;
mod pattern;
mod wahapedia;
mod workbook;

pub use characters::may_have_characters;
pub use exchange::{Fault, Grid, Imported, Library, Request, Translated, Translation, Vocabulary, Worksheet};
pub use kinds::{ending, is_workbook, unreadable_kind, workbook_as_text};
pub use wahapedia::LINKING_TITLE;

/// Reads what a request holds.
///
/// # Errors
/// If it is of a kind that is read here, and is broken.
pub fn answer(request: &Request) -> Result<Imported, Fault> {
    match request {
        Request::File { name, text, .. } if is_workbook(name) => workbook::sheets(text).map(Imported::Workbook),
        Request::File { name, text, spells } => {
            let may_be_other = matches!(ending(name).as_str(), "txt" | "json");
            Ok(match monsters::library(text, spells)? {
                None if may_be_other => Imported::Nothing,
                library => Imported::Library(library.ok_or_else(monsters::none_found)?),
            })
        }
        Request::Monsters { text, spells } => {
            monsters::library(text, spells)?.map(Imported::Library).ok_or_else(monsters::none_found)
        }
        Request::Characters { text, known } => {
            Ok(characters::library(text, known)?.map_or(Imported::Nothing, Imported::Library))
        }
        Request::Sheets(grids) => Ok(Imported::Translations(wahapedia::translate(grids))),
    }
}
