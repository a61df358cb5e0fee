//! A war file of the CMPE 250 course.

use std::io::{self, Write};
use std::path::Path;

use super::host;
use super::options::Options;
use crate::common::error::Result;
use crate::replay::story::Replay;
use crate::scenario::Scenario;
use crate::sources::files::name_of;
use crate::{import, replay, report};

/// A war file: a round limit, ten characters and a move for each round.
#[derive(Clone, Debug)]
pub struct War {
    scenario: Scenario,
}

impl War {
    /// Reads a war file.
    ///
    /// # Errors
    /// If it cannot be read, or a line of it is wrong.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(host::read_text(path.as_ref(), import::war::LARGEST_FILE)?, &name_of(path.as_ref()))
    }

    /// Reads the text of a war file. Errors call it `name`.
    ///
    /// # Errors
    /// If a line of it is wrong.
    pub fn parse(text: String, name: &str) -> Result<Self> {
        Ok(Self { scenario: import::war::read(text, name)? })
    }

    /// Changes a value, as [`Scenario::set`] does.
    ///
    /// # Errors
    /// As for [`Scenario::set`].
    pub fn set(&mut self, setting: &str) -> Result<()> {
        self.scenario.change("set", setting)
    }

    /// Fights the war. Without the log, a long one is quicker.
    ///
    /// # Errors
    /// If the moves run out before it ends, or it is cut off.
    pub fn fight(&self, with_log: bool, options: &Options) -> Result<Replay> {
        replay::war::fight(&self.scenario, with_log, &options.plan([&self.scenario])?)
    }

    /// Writes the course's thirteen lines for a war that [`War::fight`] has fought.
    ///
    /// # Errors
    /// If `out` does.
    pub fn write_result(replay: &Replay, out: &mut dyn Write) -> io::Result<()> {
        report::war::write(replay, out)
    }

    /// The war as a scenario file. Without its moves, `odds` predicts a war whose moves nobody knows.
    pub fn to_toml(&self, with_moves: bool) -> String {
        import::war::to_toml(&self.scenario, with_moves)
    }
}
