//! Built-in games that need not be parsed or checked, which for `d20` takes longer than many a fight.
//!
//! The build has checked each as a scenario or a library names it. A page has none of those, but it reads one game again
//! after each edit, so the last is kept too.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use warodds_lang::diagnostic::FileId;
use warodds_lang::rules::Rules;

use super::loader::Opened;
use super::shipped::{MODULES, RULES, Shipped};

/// Each game's name, and then the names of its other files with its rules.
const FROM_BUILD: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/games.postcard"));
const FIRST_FILE_IN_BUILD: FileId = FileId(1);

#[derive(Clone)]
pub(super) struct CheckedGame {
    /// Its other files, in the order that they were opened.
    pub parts: Vec<Shipped>,
    pub rules: Arc<Rules>,
}

/// A game's name, and the number of its first file. The places in its rules hold only for that number.
type Key = (&'static str, FileId);

fn last() -> MutexGuard<'static, Option<(Key, CheckedGame)>> {
    static LAST: Mutex<Option<(Key, CheckedGame)>> = Mutex::new(None);
    LAST.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn find(opened: &Opened) -> Option<CheckedGame> {
    let key = (opened.shipped?, opened.span.file);
    let kept = last().as_ref().filter(|(other, _)| *other == key).map(|(_, game)| game.clone());
    kept.or_else(|| from_build(key).inspect(|game| keep(opened, game.clone())))
}

/// It does nothing with a user's rules, whose files may change.
pub(super) fn keep(opened: &Opened, game: CheckedGame) {
    if let Some(name) = opened.shipped {
        *last() = Some(((name, opened.span.file), game));
    }
}

fn from_build((name, file): Key) -> Option<CheckedGame> {
    const SOUND: &str = "the build wrote this with the same types";
    // The first test also keeps the code that reads these out of a page.
    if cfg!(target_arch = "wasm32") || file != FIRST_FILE_IN_BUILD {
        return None;
    }
    let games: Vec<(&str, &[u8])> = postcard::from_bytes(FROM_BUILD).expect(SOUND);
    let (_, bytes) = games.into_iter().find(|(other, _)| *other == name)?;
    let (parts, rules): (Vec<&str>, Rules) = postcard::from_bytes(bytes).expect(SOUND);
    let part = |name| Shipped::named(MODULES, name).or_else(|| Shipped::named(RULES, name));
    Some(CheckedGame { parts: parts.into_iter().map(part).collect::<Option<_>>()?, rules: Arc::new(rules) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sources::files::Packed;
    use crate::sources::loader::Loader;
    use crate::sources::rulebook::Modules;

    /// The order of a hash table's entries depends on how it grew, so the lines are sorted.
    fn lines(rules: &Rules) -> Vec<String> {
        let mut lines = Vec::from_iter(format!("{rules:?}").split([',', '{', '}']).map(|line| line.trim().to_owned()));
        lines.sort();
        lines
    }

    #[test]
    fn every_game_comes_from_the_build_as_it_does_from_its_text() {
        for &game in RULES {
            let mut loader = Loader::new(Packed::default());
            loader.sources.add("a scenario", String::new());
            let opened = loader.open_shipped(game);
            let built = from_build((game.name, opened.span.file)).expect(game.name);
            let checked = Modules::read(&mut loader, &opened).unwrap().checked(&mut loader).unwrap().rules;
            assert!(lines(&built.rules) == lines(&checked), "{}", game.name);
            let bodies = |rules: &Rules| Vec::from_iter(rules.functions.iter().map(|function| function.body.clone()));
            assert!(bodies(&built.rules) == bodies(&checked) && built.rules.constants == checked.constants);
            for (file, part) in (opened.span.file.0 + 1..).zip(&built.parts) {
                assert_eq!(loader.sources.text(FileId(file)), part.text);
            }
            assert!(!loader.sources.has(FileId(opened.span.file.0 + 1 + built.parts.len() as u32)));
        }
    }
}
