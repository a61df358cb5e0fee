//! The sheets that Wahapedia exports, as models and weapons of the `wargame` rules.
//!
//! Each row belongs to a datasheet, by its number. Many datasheets have a weapon of one name, and not always with the same
//! profile. Rows that agree are one item. The others are told apart by a model of their datasheet, as in `Choppa (Nob)`,
//! or else by its number.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::exchange::{Grid, Translated, Translation};
use crate::markup::flattened_html;
use crate::pattern::pattern;

/// The title of the column that all of these sheets have.
pub const LINKING_TITLE: &str = "datasheet_id";

/// Those that the rules know.
const KEYWORDS: [&str; 9] =
    ["infantry", "mounted", "beast", "swarm", "monster", "vehicle", "character", "psyker", "fly"];

const PASSED_OVER: [&str; 10] =
    [LINKING_TITLE, "line", "line_in_wargear", "dice", "type", "M", "Ld", "OC", "base_size", "base_size_descr"];

/// A row's stats: each with the title of its column, and its cell.
type Stats = Vec<(&'static str, &'static str, String)>;

struct Row<'a> {
    titles: &'a [String],
    cells: &'a [String],
}

impl Row<'_> {
    /// Empty if the sheet has no such column.
    fn get(&self, title: &str) -> String {
        let place = self.titles.iter().position(|other| other.eq_ignore_ascii_case(title));
        place.and_then(|place| self.cells.get(place)).map(|cell| flattened_html(cell)).unwrap_or_default()
    }

    /// A spreadsheet drops its zeros.
    fn datasheet(&self) -> String {
        self.get(LINKING_TITLE).trim_start_matches('0').into()
    }
}

fn rows(grid: &Grid) -> impl Iterator<Item = Row<'_>> {
    grid.rows.iter().map(|cells| Row { titles: &grid.titles, cells })
}

fn has(grid: &Grid, titles: &[&str]) -> bool {
    titles.iter().all(|title| grid.titles.iter().any(|other| other.eq_ignore_ascii_case(title)))
}

pub fn translate(grids: &[Grid]) -> Vec<Option<Translation>> {
    let is_models = |grid: &Grid| has(grid, &["name", "T", "Sv", "W"]);
    let mut owners = FxHashMap::default();
    for row in grids.iter().filter(|grid| is_models(grid)).flat_map(rows) {
        owners.entry(row.datasheet()).or_insert_with(|| row.get("name"));
    }
    let mut keywords: FxHashMap<String, Vec<(String, String)>> = FxHashMap::default();
    for row in grids.iter().filter(|grid| has(grid, &["keyword"])).flat_map(rows) {
        keywords
            .entry(row.datasheet())
            .or_default()
            .push((row.get("keyword").to_lowercase(), row.get("model").to_lowercase()));
    }
    let translate = |grid: &Grid| match () {
        () if is_models(grid) => Some(translation(grid, &owners, |row| model(row, keywords.get(&row.datasheet())))),
        () if has(grid, &["name", "A", "BS_WS", "S", "AP", "D"]) => {
            Some(Translation { record: Some("Weapon".into()), ..translation(grid, &owners, weapon) })
        }
        () if has(grid, &["keyword"]) => {
            Some(Translation { is_item: vec![false; grid.rows.len()], ..Translation::default() })
        }
        () => None,
    };
    grids.iter().map(translate).collect()
}

/// `owners` has the first model of each datasheet.
fn translation(grid: &Grid, owners: &FxHashMap<String, String>, stats: impl Fn(&Row) -> Stats) -> Translation {
    let all = Vec::from_iter(rows(grid).map(|row| (row.get("name"), row.datasheet(), stats(&row))));
    // Each gets a longer name until all of one name agree.
    let mut names = Vec::from_iter(all.iter().map(|(name, ..)| name.clone()));
    for attempt in 0..3 {
        let mut profiles: FxHashMap<String, FxHashSet<&Stats>> = FxHashMap::default();
        for (name, (.., stats)) in names.iter().zip(&all) {
            profiles.entry(name.to_lowercase()).or_default().insert(stats);
        }
        for (place, (name, (plain, datasheet, _))) in names.iter_mut().zip(&all).enumerate() {
            if profiles[&name.to_lowercase()].len() > 1 && !plain.is_empty() {
                *name = match owners.get(datasheet).filter(|owner| *owner != plain) {
                    Some(owner) if attempt == 0 => format!("{plain} ({owner})"),
                    _ if attempt < 2 => format!("{plain} ({datasheet})"),
                    _ => format!("{plain} ({datasheet}, row {})", place + 1),
                };
            }
        }
    }
    let mut seen = FxHashSet::default();
    let is_item = names.iter().map(|name| !name.is_empty() && seen.insert(name.to_lowercase())).collect();
    let mut columns = vec![Translated { stat: "name".into(), title: "name".into(), cells: names }];
    for (place, (stat, title, _)) in all.first().iter().flat_map(|(.., stats)| stats).enumerate() {
        let cells = all.iter().map(|(.., stats)| stats[place].2.clone()).collect();
        columns.push(Translated { stat: (*stat).into(), title: (*title).into(), cells });
    }
    Translation { record: None, columns, passed_over: PASSED_OVER.map(String::from).into(), is_item }
}

fn weapon(row: &Row) -> Stats {
    let is_melee = [row.get("range"), row.get("type")].iter().any(|cell| cell.eq_ignore_ascii_case("melee"));
    let roll = row.get("dice");
    let left_out = if roll.is_empty() { roll } else { format!("it has this profile only on a roll of {roll}") };
    vec![
        ("range", "range", if is_melee { "0".into() } else { row.get("range") }),
        ("attacks", "A", row.get("A")),
        ("skill", "BS_WS", row.get("BS_WS")),
        ("strength", "S", row.get("S")),
        ("ap", "AP", row.get("AP")),
        ("damage", "D", row.get("D")),
        ("abilities", "description", row.get("description")),
        ("left_out", "left_out", left_out),
    ]
}

/// `keywords` are those of its datasheet, each with the models that it is for.
fn model(row: &Row, keywords: Option<&Vec<(String, String)>>) -> Stats {
    let (name, mut left_out) = (row.get("name").to_lowercase(), Vec::new());
    let is_own = |(keyword, models): &&(String, String)| {
        KEYWORDS.contains(&keyword.as_str())
            && (models.is_empty() || models.contains("all models") || models.contains(&name))
    };
    let own =
        keywords.map(|keywords| Vec::from_iter(keywords.iter().filter(is_own).map(|(keyword, _)| keyword.as_str())));
    if own.as_ref().is_none_or(Vec::is_empty) {
        left_out.push("its keywords (it counts as infantry: Datasheets_keywords.csv has them)".to_owned());
    }
    let (save, remark) = (row.get("inv_sv"), row.get("inv_sv_descr"));
    let saves = invulnerable_saves(&save, &remark.to_lowercase());
    if saves.is_none() {
        left_out.push(format!("its invulnerable save: “{}”", remark.replace([',', ';'], "")));
    }
    let [always, ranged, melee] = saves.unwrap_or_default();
    vec![
        ("health", "W", row.get("W")),
        ("toughness", "T", row.get("T")),
        ("save", "Sv", row.get("Sv")),
        ("invulnerable", "inv_sv", always),
        ("invulnerable_ranged", "inv_sv_descr", ranged),
        ("invulnerable_melee", "invulnerable_melee", melee),
        ("keywords", "keywords", own.unwrap_or_default().join(", ")),
        ("left_out", "left_out", left_out.join("; ")),
    ]
}

/// The save against all attacks, against ranged ones and in melee. `None` if a remark limits it in some other way.
fn invulnerable_saves(save: &str, remark: &str) -> Option<[String; 3]> {
    if remark.is_empty() || pattern!(r"^you cannot re-roll [^.]*\.?$").is_match(remark) {
        return Some([save.into(), String::new(), String::new()]);
    }
    let found = pattern!(r"(?:(\d)\+ (?:invulnerable save )?)?against (ranged|melee) attacks(?: only)?\.?$")
        .captures(remark)?;
    let always = if remark.contains("improved") { save.into() } else { String::new() };
    let sometimes = found.get(1).map_or(save, |save| save.as_str()).to_owned();
    Some(if &found[2] == "ranged" { [always, sometimes, String::new()] } else { [always, String::new(), sometimes] })
}
