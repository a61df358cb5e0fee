//! Reading from the disk.

use std::path::Path;

use super::host::Disk;
use crate::common::command;
use crate::common::error::{Error, Result};
use crate::scenario::{Scenario, read, set};
use crate::sources::files::{File, LARGEST_DOCUMENT};
use crate::sources::loader::{Loader, Opened};

const MOST_RULES: usize = 100;

impl Scenario {
    /// Reads a scenario file, or a built-in example such as `dragon-rescue`. The path `-` is standard input.
    ///
    /// # Errors
    /// If it, its rules or its libraries cannot be read or are wrong.
    pub fn load(path_or_example: impl AsRef<Path>) -> Result<Self> {
        let path = path_or_example.as_ref();
        let loader = Loader::new(Disk);
        if loader.names_rules(path) {
            let error = Error::input(format!("`{}` is a set of rules, and not a scenario", path.display()));
            return Err(error.hint(command::how_to_start(&path.display().to_string())));
        }
        read::open(loader, path, None)
    }

    /// Reads a scenario from TOML or JSON text. Any files that it names are looked for in `folder`.
    ///
    /// # Errors
    /// As for [`Scenario::load`].
    pub fn from_toml(text: &str, folder: impl AsRef<Path>) -> Result<Self> {
        const NAME: &str = "scenario.toml";
        if text.len() as u64 > LARGEST_DOCUMENT {
            return Err(Error::input("a scenario may be at most 64 MB"));
        }
        let mut loader = Loader::new(Disk);
        let span =
            loader.sources.add_file(File { written: NAME.into(), name: NAME.into(), text: text.into(), path: None });
        read::scenario(loader, &Opened { span, folder: folder.as_ref().into(), shipped: None }, NAME.into())
    }

    /// Changes a value, as `--set` does: `kill_heal=5`, `Pirate[2].health=30`, `pirates.*.health=+10%`,
    /// `Timmy.armour+=1`, `Foe.like=Troll` or `rules=house.rules`.
    ///
    /// # Errors
    /// If the path leads nowhere, or the value does not fit there. The scenario is then unchanged.
    pub fn set(&mut self, setting: &str) -> Result<()> {
        self.set_by("set", setting)
    }

    /// As [`set`](Self::set), for a setting that comes by another flag, such as `with`. An error names that flag.
    ///
    /// # Errors
    /// As for `set`.
    pub fn set_by(&mut self, flag: &str, setting: &str) -> Result<()> {
        let mut ready = self.ready_for(self.rules_named(setting))?;
        ready.change(flag, setting)?;
        *self = ready;
        Ok(())
    }

    /// A copy that has read the rules that some of `varied` name.
    pub(super) fn ready_to_vary(&self, varied: &[impl AsRef<str>]) -> Result<Self> {
        self.ready_for(varied.iter().filter_map(|text| self.rules_named(text.as_ref())).flat_map(set::split))
    }

    fn ready_for<'a>(&self, rules: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let mut ready = self.clone();
        for name in rules.into_iter().map(set::unquoted).filter(|name| !self.under_other_rules.contains_key(*name)) {
            if ready.under_other_rules.len() == MOST_RULES {
                return Err(Error::input(format!("a scenario may be tried under at most {MOST_RULES} sets of rules")));
            }
            let other =
                read::again(self, Disk, name).map_err(|error| error.hint(format!("this is with rules={name}")))?;
            ready.under_other_rules.insert(name.into(), other.into());
        }
        Ok(ready)
    }
}
