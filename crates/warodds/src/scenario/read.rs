//! Reads a scenario file.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{self, Errors, Span, collect_all};
use warodds_lang::order::Order;
use warodds_lang::rules::Rules;
use warodds_lang::types::RecordId;

use super::catalog::Catalog;
use super::document::{Node, Pair, Value, is_json, position};
use super::library::{self, Libraries, LibraryFile};
use super::moves::Moves;
use super::players;
use super::reader::Reader;
use super::{MOST_UNITS, Scenario, Side, Source, check_name, expectations, side_stats, unit, values};
use crate::common::error::Result;
use crate::common::text::folded;
use crate::sources::files::{Files, Kept};
use crate::sources::loader::{Loader, Opened};
use crate::sources::rulebook::Rulebook;
use crate::sources::shipped::{self, Shipped};

const KEYS: [&str; 15] = [
    "format",
    "title",
    "rules",
    "library",
    "params",
    "sides",
    "measures",
    "moves",
    "summons",
    "expect",
    "best",
    "seed",
    side_stats::KEY,
    "maximise",
    "minimise",
];
/// Beside these, a list of tables is of records. The rules may have one that is called `expect` or `seed`.
const KEYS_OF_NO_RECORD: &[&str] = KEYS.split_at(9).0;
const MOST_SIDES: usize = 1000;
const MOST_MEASURES: usize = 1000;

/// Reads the file or the built-in example that a caller names.
pub(crate) fn open(mut loader: Loader, path: &Path, other_rules: Option<&str>) -> Result<Scenario> {
    let opened = loader.open(path, Path::new(""), shipped::EXAMPLES, None)?;
    scenario_under(loader, &opened, path.display().to_string(), other_rules)
}

/// Reads a scenario's texts again, under other rules. Only the files that it has not read yet come from `more`.
pub(crate) fn again(scenario: &Scenario, more: impl Files + 'static, rules: &str) -> Result<Scenario> {
    let (files, name) = (scenario.sources.packed(), scenario.name.clone());
    let own = files.first().filter(|file| file.name == scenario.sources.name(scenario.origin.file)).cloned();
    let mut loader = Loader::new(Kept { files, more });
    let opened = match (own, &scenario.source) {
        (Some(file), Source::Scenario { folder, .. }) => {
            Opened { span: loader.sources.add_file(file), folder: folder.into(), shipped: None }
        }
        _ => loader.open_shipped(Shipped::find(shipped::EXAMPLES, &name)?),
    };
    scenario_under(loader, &opened, name, Some(rules))
}

pub(crate) fn scenario(loader: Loader, opened: &Opened, name: String) -> Result<Scenario> {
    scenario_under(loader, opened, name, None)
}

/// A scenario's file as far as its rules and its own records.
pub(super) struct Head {
    pub rulebook: Rulebook,
    pub libraries: Libraries,
    /// Its keys, but for its lists of records.
    pub keys: Node,
    rules_span: Span,
}

pub(super) fn head(loader: &mut Loader, opened: &Opened, other_rules: Option<&str>) -> Result<Head> {
    let document = loader.check(Node::document(loader.sources.text(opened.span.file), opened.span))?;
    let keys = library::split_records(&document, KEYS_OF_NO_RECORD).0;
    loader.check(keys.keyed(&KEYS, "a scenario").map_err(|error| misplaced(error, &document)))?;
    let lacks = || lacking(&document, "rules", "name them above any [table], as in rules = \"d20\"");
    let rules = loader.check(keys.get("rules").ok_or_else(lacks))?;
    let rules_name = loader.check(rules.text())?;
    let rulebook = match other_rules {
        Some(other) => Rulebook::load(loader, other.as_ref(), Path::new(""), None)?,
        None => Rulebook::load(loader, rules_name.as_ref(), &opened.folder, Some(rules.span))?,
    };
    head_of(loader, rulebook, &document, rules.span)
}

pub(super) fn head_of(loader: &mut Loader, rulebook: Rulebook, document: &Node, rules_span: Span) -> Result<Head> {
    let (keys, records) = split_records(document, &rulebook.rules);
    let mut libraries = Libraries::new(loader, &rulebook);
    let added = libraries.add_own(&records, &KEYS, keys.get("summons"), keys.get("sides"));
    loader.check(added.map_err(|error| misplaced(error, document)))?;
    Ok(Head { rulebook, libraries, keys, rules_span })
}

fn lacking(document: &Node, key: &str, help: &str) -> diagnostic::Diagnostic {
    document.span.error(format!("this scenario lacks `{key}`")).help(help)
}

fn scenario_under(mut loader: Loader, opened: &Opened, name: String, other_rules: Option<&str>) -> Result<Scenario> {
    let head = head(&mut loader, opened, other_rules)?;
    with_head(&mut loader, head, opened, name, other_rules)
}

pub(super) fn with_head(
    loader: &mut Loader,
    head: Head,
    opened: &Opened,
    name: String,
    other_rules: Option<&str>,
) -> Result<Scenario> {
    let Head { rulebook, mut libraries, keys: document, rules_span } = head;
    let [_, title, _, library, params, sides, measures, moves, _, expect, _, seed, stats, ..] =
        KEYS.map(|key| document.get(key));
    let files = LibraryFile::all_named(loader, library, &opened.folder, true)?;
    libraries.add(loader, files, None)?;
    let items_measured = measures.is_none().then(BTreeMap::new);
    let lacks = |key: &str, help: &str| lacking(&document, key, help);
    let rules = &*rulebook.rules;
    let sides =
        loader.check(sides.ok_or_else(|| lacks("sides", "a unit starts with a line such as [[sides.heroes]]")))?;
    let mut errors = Errors::default();
    let measures = errors.note(match measures {
        Some(measures) => read_measures(loader, measures),
        None => Ok(rules.measures.iter().map(|(name, _)| (name.clone(), None)).collect()),
    });
    let own_measures =
        Vec::from_iter(measures.iter().flatten().filter_map(|(name, span)| Some((name.clone(), (*span)?))));
    let aims = own_measures.iter().map(|(name, _)| name).chain(rules.measures.iter().map(|(name, _)| name));
    let aim = errors.note(players::read_aim(&document, &Vec::from_iter(aims.map(String::as_str)))).flatten();
    let moves = errors.note(moves.map_or(Ok(Moves::default()), |moves| Moves::read(rules, moves)));
    let read_params = errors.note(settle_params(&mut libraries, params, document.span));
    let sides = read_sides(&libraries, sides, &mut errors);
    let mut sides = errors.note(sides);
    sides.iter_mut().for_each(|sides| match_roles(loader, rules, sides));
    errors.note(sides.as_mut().map(|sides| side_stats::read(&libraries, sides, stats)).transpose());
    let mut scenario = Scenario {
        origin: opened.span,
        source: Source::Scenario { folder: opened.folder.display().to_string(), rules: other_rules.map(Into::into) },
        name,
        title: errors.note(title.map(|title| title.text().map(str::to_owned)).transpose()).flatten(),
        params: read_params.unwrap_or(Datum::None),
        sides: sides.unwrap_or_default(),
        measures: measures.unwrap_or_default(),
        items_measured,
        is_judged: false,
        has_details: true,
        moves: Arc::new(moves.unwrap_or_default()),
        best: errors
            .note(players::read_best(&document))
            .unwrap_or_default()
            .into_iter()
            .map(|(_, name)| name)
            .collect(),
        aim,
        own_measures: own_measures.into(),
        seed: errors.note(seed.map(read_seed).transpose()).flatten(),
        expectations: errors.note(expect.map(expectations::read).transpose()).flatten().unwrap_or_default().into(),
        catalog: Catalog::new(libraries),
        rules: rulebook.rules,
        written_params: params.cloned().map(Arc::new),
        edits: BTreeMap::new(),
        settings: Vec::new(),
        sources: loader.sources.clone(),
        file_warnings: loader.warnings.clone(),
        under_other_rules: BTreeMap::new(),
    };
    errors.note(scenario.look_up_names(rules_span));
    // Names are otherwise checked for each fight, since a setting can change them.
    if !errors.is_empty() && !scenario.sides.is_empty() {
        errors.note(scenario.names().map(drop));
    }
    scenario.check(errors.finish())?;
    scenario.find_items_measured();
    Ok(scenario)
}

/// A scenario's own keys, and its lists of records.
///
/// Rules may have a record such as `Move`, whose list has a key of the scenario's. There, each table with a `name` is a record.
pub(crate) fn split_records(document: &Node, rules: &Rules) -> (Node, Vec<Pair>) {
    let (rest, mut records) = library::split_records(document, KEYS_OF_NO_RECORD);
    // `best = []` is a list of no sides.
    records.retain(|list| folded(&list.key) != "best" || !list.node.items().is_empty());
    let mut own = Vec::new();
    for pair in rest.pairs().unwrap_or_default() {
        let is_open = match folded(&pair.key).as_str() {
            "moves" => rules.decisions.iter().all(|decision| folded(&decision.name) != "name"),
            "summons" => rules.most_summons.is_none(),
            key => key != "library",
        };
        match &pair.node.value {
            Value::List(items) if is_open && library::record_called(rules, &pair.key).is_some() => {
                let (named, others): (Vec<Node>, _) =
                    items.iter().cloned().partition(|item| item.get("name").is_some());
                let list =
                    |items| Pair { node: Node { value: Value::List(items), span: pair.node.span }, ..pair.clone() };
                records.push(list(named));
                own.extend((!others.is_empty()).then(|| list(others)));
            }
            _ => own.push(pair.clone()),
        }
    }
    (Node { value: Value::Table(own), span: document.span }, records)
}

fn misplaced(error: diagnostic::Diagnostic, document: &Node) -> diagnostic::Diagnostic {
    if document.get("units").is_some() {
        error.help("this looks like a library: a scenario names one with `library = [\"…\"]`")
    } else {
        error
    }
}

/// In TOML, a key below a `[table]` line belongs to that table. That is easy to miss.
fn explain_top_level_key(mut error: diagnostic::Diagnostic, table: &Node) -> diagnostic::Diagnostic {
    error.others = error.others.into_iter().map(|other| explain_top_level_key(other, table)).collect();
    let is_fault = |key: &&str| {
        table.pairs().is_ok_and(|pairs| pairs.iter().any(|pair| pair.key == *key && pair.key_span == error.span))
    };
    match KEYS.into_iter().find(is_fault) {
        Some(key) => error.help(format!("`{key}` goes at the top of the file, above any [table] line")),
        None => error,
    }
}

/// Reads the params, and has the libraries follow them.
pub(crate) fn settle_params(libraries: &mut Libraries, given: Option<&Node>, span: Span) -> diagnostic::Result<Datum> {
    let params = read_params(libraries, given, span)?;
    let written = libraries.variant_param().and_then(|param| given?.get(param.key));
    if let Some(changed) = libraries.under(&params, written.map_or(span, |node| node.span))? {
        *libraries = changed;
    }
    Ok(params)
}

pub(crate) fn read_params(libraries: &Libraries, given: Option<&Node>, span: Span) -> diagnostic::Result<Datum> {
    let (rules, reader) = (&libraries.rules, Reader::new(libraries));
    let keys: Vec<&str> = values::stats(rules, RecordId::PARAMS).map(|stat| stat.key).collect();
    let Some(table) = given else {
        return reader.record(RecordId::PARAMS, &[], span, "[params]");
    };
    let mut errors = Errors::default();
    let nodes = table.keyed_despite(&keys, "[params] in these rules", &mut errors)?;
    let params = errors.note(reader.record(RecordId::PARAMS, &[nodes], table.span, "[params]"));
    errors.finish().map_err(|error| explain_top_level_key(error, table))?;
    Ok(params.unwrap_or(Datum::None))
}

pub(super) fn read_seed(seed: &Node) -> diagnostic::Result<u64> {
    seed.text()?.trim().parse().map_err(|_| seed.span.error("a seed is a whole number from 0"))
}

/// A unit that cannot be read goes to `errors`, and has a stand-in.
fn read_sides(libraries: &Libraries, table: &Node, errors: &mut Errors) -> diagnostic::Result<Vec<Side>> {
    let (rules, pairs) = (&libraries.rules, table.pairs()?);
    let is_plain = |node: &Node| node.items().iter().any(|item| item.text().is_ok());
    let is_setting = |key: &str| KEYS.contains(&key) || rules.record(RecordId::PARAMS).field(key).is_some();
    if let Some(stray) = pairs.iter().find(|pair| is_setting(&pair.key) && is_plain(&pair.node)) {
        let error = stray.key_span.error(format!("here `{}` would be a side", stray.key));
        return Err(explain_top_level_key(error.help("a param goes below a line [params]"), table));
    }
    if !rules.roles.is_empty() && pairs.len() != rules.roles.len() {
        let span = pairs.get(rules.roles.len()).map_or(table.span, |extra| extra.key_span);
        return Err(span.error(format!(
            "these rules take {} sides ({}), not {}",
            rules.roles.len(),
            rules.roles.join(", "),
            pairs.len()
        )));
    }
    if !(2..=MOST_SIDES).contains(&pairs.len()) {
        return Err(table.span.error(format!("a fight has from 2 to {MOST_SIDES} sides, not {}", pairs.len())));
    }
    let (mut sides, mut units) = (Vec::new(), 0);
    for pair in pairs {
        units += pair.node.items().len();
        if units > MOST_UNITS {
            return Err(pair.key_span.error("a fight may have at most 10,000 units"));
        }
        errors.note(check_name(&pair.key, pair.key_span));
        let mut entries = Vec::new();
        for node in pair.node.items().iter() {
            let read = || unit::of_scenario(libraries, node).map_err(|error| explain_top_level_key(error, node));
            let entry = if errors.is_full() { None } else { errors.note(read()) };
            entries.push(entry.unwrap_or_else(|| unit::stand_in(node)));
        }
        sides.push(Side { name: pair.key.clone(), span: pair.key_span, entries, stats: None });
    }
    Ok(sides)
}

/// Sides take the rules' roles in order. But the keys of JSON have no order that its writers keep to, so there the names decide.
fn match_roles(loader: &mut Loader, rules: &Rules, sides: &mut Vec<Side>) {
    let role = |side: &Side| position(&rules.roles, &side.name);
    let Some(place) = (0..sides.len()).find(|&place| role(&sides[place]).is_some_and(|own| own != place)) else {
        return;
    };
    let Side { name, span, .. } = &sides[place];
    if is_json(loader.sources.text(span.file)) && sides.iter().all(|side| role(side).is_some()) {
        return sides.order_by_key(role);
    }
    let warning = span.error(format!("by its place, the side `{name}` plays as the rules' `{}`", rules.roles[place]));
    loader.warn(warning.help(format!("these rules take their sides in the order {}", rules.roles.join(", "))));
}

fn read_measures(loader: &mut Loader, table: &Node) -> diagnostic::Result<Vec<(String, Option<Span>)>> {
    if table.pairs()?.len() > MOST_MEASURES {
        return Err(table.span.error(format!("a scenario may have at most {MOST_MEASURES} measures")));
    }
    let measures = table.pairs()?.iter().map(|pair| {
        check_name(&pair.key, pair.key_span)?;
        let Value::Scalar(formula) = &pair.node.value else {
            return Err(explain_top_level_key(pair.key_span.error("a measure is a formula in quotes"), table));
        };
        // A formula without escapes is checked where it stands, so that errors point into the file.
        let (span, written) = (pair.node.span, &loader.sources.text(pair.node.span.file)[pair.node.span.bytes()]);
        let inside = written
            .find(formula.as_str())
            .map(|at| Span::new(span.file, span.start as usize + at..span.start as usize + at + formula.len()));
        Ok((pair.key.clone(), Some(inside.unwrap_or_else(|| loader.sources.add_excerpt(span, formula.clone())))))
    });
    collect_all(measures)
}
