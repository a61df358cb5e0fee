//! The rules, examples and libraries that are built in.

use warodds_lang::rules::map::MAP_MODULE;

use crate::common::error::{Error, Result};

/// A built-in file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shipped {
    /// What a scenario or a command calls it.
    pub name: &'static str,
    /// The whole file. Rules may `use` modules that are built in too.
    pub text: &'static str,
}

macro_rules! shipped {
    ($folder:literal, $extension:literal: $($name:literal),* $(; $last:expr)?) => {
        &[$(Shipped { name: $name, text: include_str!(concat!("../../games/", $folder, "/", $name, $extension)) }),* $(, $last)?]
    };
}

/// The built-in rules.
pub const RULES: &[Shipped] = shipped!("rules", ".rules": 
    "d20", "gamebook", "gauntlet", "middle-earth", "risk", "salvo", "wesnoth", "autobattler", "deckbuilder", "wargame", "tactics", "creatures");

/// The parts of the built-in rules, which other rules can `use` too. Each comes after those that it uses.
pub const MODULES: &[Shipped] = shipped!("rules", ".rules":
    "d20/stats", "d20/events", "d20/ground", "d20/terrain", "d20/formation", "d20/magic", "d20/status", "d20/position",
    "d20/saves", "d20/health", "d20/worth", "d20/areas", "d20/thrift", "d20/tactics", "d20/spellbook", "d20/blasts",
    "d20/attacks", "d20/casting", "d20/steps", "d20/movement", "d20/actions", "d20/turns", "d20/progress", "d20/conditions",
    "d20/effects", "d20/reactions", "d20/features", "d20/stealth", "d20/blows", "d20/openings", "d20/afflictions",
    "d20/hunters", "d20/bodies", "d20/presences", "d20/defences", "d20/powers", "d20/holds", "d20/routines", "d20/retorts",
    "d20/weapons", "d20/imbuing", "d20/hexes", "d20/boons", "d20/spirits", "d20/waves", "d20/sheet", "d20/offence",
    "d20/guards", "d20/fortune", "d20/whole", "d20/report", "d20/forms"; Shipped { name: "map", text: MAP_MODULE });

/// What keeps saved house rules working where a game has lost a function. Each is named `GAME-migration`.
pub(crate) const MIGRATIONS: &[Shipped] = shipped!("rules", ".rules": "d20-migration");

/// The built-in scenarios.
pub const EXAMPLES: &[Shipped] = shipped!("examples", ".toml":
    "dragon-rescue", "middle-earth", "white-dragon", "sunken-temple", "party", "skirmish", "risk", "salvo", "axis-allies", "twilight-imperium", "gamebook",
    "wesnoth", "autobattler", "deckbuilder", "wargame", "wargame-volley", "tactics", "hex-ford", "creatures");

/// For some games, the scenario that rates a unit which comes with none. The unit is its last side.
pub(crate) const TRIALS: &[Shipped] = shipped!("trials", ".toml": "d20");

/// The built-in libraries. Those named `RULES` or `RULES/PART` are always at hand for those rules, and are searched in
/// this order.
pub const LIBRARIES: &[Shipped] = shipped!("libraries", ".toml":
    "d20", "d20/2024/classes", "d20/classes", "d20/2024/subclasses", "d20/subclasses", "d20/2024/species", "d20/species",
    "d20/2024/feats", "d20/feats", "d20/2024/items", "d20/items", "d20/magic-items", "d20/2024/monsters", "d20/monsters",
    "d20/2024/spells", "d20/spells", "d20/2024/extras", "d20/extras", "d20/extras/spells",
    "autobattler", "deckbuilder", "wargame", "tactics", "creatures");

/// What stands in for a built-in library of parts, under a saved copy of its game's rules that has no parts.
pub(crate) const CLASSES_WITHOUT_PARTS: (&str, Shipped) =
    ("d20/classes", Shipped { name: "d20-migration", text: include_str!("../../games/libraries/d20-migration.toml") });

impl Shipped {
    /// Finds one of `among` by its name, in any letter case.
    ///
    /// # Errors
    /// If there is none. The error suggests the nearest name.
    pub fn find(among: &[Self], name: &str) -> Result<Self> {
        Self::named(among, name).ok_or_else(|| {
            Error::input(format!("nothing built in is called `{name}`")).suggest(name, Self::names(among))
        })
    }

    /// The same, with no search for a near name.
    pub(crate) fn named(among: &[Self], name: &str) -> Option<Self> {
        among.iter().find(|shipped| shipped.name.eq_ignore_ascii_case(name.trim())).copied()
    }

    pub(crate) fn names(among: &[Self]) -> impl Iterator<Item = &'static str> {
        among.iter().map(|shipped| shipped.name)
    }

    /// A text that needs no other file. For rules, that has their modules written out in place of `use`.
    pub fn standalone(&self) -> String {
        let is_part = |module: &&Self| module.name.strip_prefix(self.name).is_some_and(|rest| rest.starts_with('/'));
        let Some((head, rest)) =
            self.text.split_once("\nuse ").filter(|_| MODULES.iter().any(|module| is_part(&module)))
        else {
            return self.text.into();
        };
        let mut text = head.to_owned();
        for other in MODULES.iter().filter(|module| !is_part(module)) {
            let line = format!("\nuse \"{}\"\n", other.name);
            text.extend(MODULES.iter().any(|part| is_part(&part) && part.text.contains(&line)).then_some(line));
        }
        for module in MODULES.iter().filter(|module| is_part(module) && !module.body().is_empty()) {
            text += &format!("\n# ---- {}: {}\n\n{}", module.name, module.summary(), module.body());
        }
        text + "\n# ---- The fight.\n\n" + rest.split_once("\n\n").map_or("", |(_, body)| body)
    }

    /// What follows a module's format, its summary and what it uses, which are a paragraph each.
    fn body(&self) -> &'static str {
        let heading = if self.text.contains("\nuse ") { 3 } else { 2 };
        self.text.splitn(heading + 1, "\n\n").nth(heading).unwrap_or_default()
    }

    /// The param and its value that a library is for, from a line of its heading such as `variant = { edition = 2024 }`.
    pub(crate) fn variant(&self) -> Option<(&'static str, &'static str)> {
        let mut heading = self.text.lines().take_while(|line| !line.is_empty());
        heading.find_map(|line| line.strip_prefix("variant = { ")?.strip_suffix(" }")?.split_once(" = "))
    }

    /// What a trial goes through to find a fair test, from its line `# Tried with PATH=VALUES`.
    pub(crate) fn varied(&self) -> Option<&'static str> {
        self.text.lines().find_map(|line| line.strip_prefix("# Tried with "))
    }

    /// What it is, in a line: its first `##` comment or its title.
    pub fn summary(&self) -> &'static str {
        let line = self.text.lines().find_map(|line| line.strip_prefix("## ").or(line.strip_prefix("title = ")));
        line.unwrap_or_default().trim_matches('"')
    }
}

/// Those that an importer may give to a monster.
pub(crate) fn spell_names() -> Vec<String> {
    let lines = LIBRARIES.iter().filter(|it| it.name.ends_with("/spells")).flat_map(|library| library.text.lines());
    lines.filter_map(|line| Some(line.trim_start().strip_prefix("{ name = \"")?.split('"').next()?.into())).collect()
}
