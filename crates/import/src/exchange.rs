//! What the importers are asked, and what they answer.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// A file that is named as a library. `spells` are the names of the spells that are built in.
    File { name: String, text: String, spells: Vec<String> },
    /// A text that must hold stat blocks.
    Monsters { text: String, spells: Vec<String> },
    /// A text that may hold players' characters.
    Characters { text: String, known: Box<Vocabulary> },
    /// Sheets that may refer to each other's rows.
    Sheets(Vec<Grid>),
}

/// The names of what is built in for a character, in either edition.
#[derive(Default, Serialize, Deserialize)]
pub struct Vocabulary {
    pub classes: Vec<String>,
    pub subclasses: Vec<String>,
    pub species: Vec<String>,
    pub feats: Vec<String>,
    pub items: Vec<String>,
    pub spells: Vec<String>,
    /// Those that mean something only beside another, such as `+1`.
    pub qualifiers: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Imported {
    /// The file is in no other tool's format.
    Nothing,
    Library(Library),
    Workbook(Vec<Worksheet>),
    /// One for each sheet that was given. A sheet that is not known has none.
    Translations(Vec<Option<Translation>>),
}

#[derive(Serialize, Deserialize)]
pub struct Library {
    pub toml: String,
    /// Those of the units that could not be read. Each such unit has the key `unreadable`, and is an error to use.
    pub faults: Vec<Fault>,
}

#[derive(Serialize, Deserialize)]
pub struct Worksheet {
    pub name: String,
    pub is_hidden: bool,
    /// With commas between the cells, and a line for each row. So an error's line is the row's number.
    pub csv: String,
}

/// The cells of a sheet. Each row has one for each title.
#[derive(Serialize, Deserialize)]
pub struct Grid {
    pub titles: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// How to read another tool's sheet.
#[derive(Default, Serialize, Deserialize)]
pub struct Translation {
    /// The record that each row is, unless it is a unit.
    pub record: Option<String>,
    pub columns: Vec<Translated>,
    /// The titles of the columns that change no fight.
    pub passed_over: Vec<String>,
    /// For each row, whether it is an item. One that repeats another is not.
    pub is_item: Vec<bool>,
}

/// A column that gives a stat. It takes the place of the sheet's column of that title, if there is one.
#[derive(Serialize, Deserialize)]
pub struct Translated {
    pub stat: String,
    pub title: String,
    pub cells: Vec<String>,
}

/// What is wrong with a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    /// The byte of the text that it is at. A workbook has no such place.
    pub at: Option<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl Fault {
    pub fn new(at: impl Into<Option<usize>>, message: impl Into<String>) -> Self {
        Self { at: at.into(), message: message.into(), help: None }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}
