//! Picks items of the libraries by their columns: `* where creature=undead and challenge<=3`.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use warodds_lang::diagnostic::{Result, Span};
use warodds_lang::dice::Dice;
use warodds_lang::number;
use warodds_lang::types::RecordId;

use super::document::Node;
use super::library::{Libraries, LibraryItem, MOST_MODELS};
use super::numbers::exact_number;
use super::set::unquoted;
use super::wanted::{Band, Wanted, split_column};
use crate::common::text::{folded, listed};
use crate::sources::texts::Sources;

/// The column that every item has: the files that describe one of its name.
const LIBRARY: &str = "library";
const MOST_CONDITIONS: usize = 32;
const HOW: &str = "a filter is written `* where creature=undead and challenge<=3`";

/// Whether a value of a list stands for some of the libraries' items.
pub(crate) fn is_selection(text: &str) -> bool {
    text.starts_with('*')
}

/// The error for a name that is most likely one more condition, after a comma.
pub(crate) fn refuse_stray_condition(text: &str, span: Span) -> Result<()> {
    match split_column(text) {
        Some(_) => Err(span.error(format!("a comma ends a filter, so `{text}` is not a part of it")).help(HOW)),
        None => Ok(()),
    }
}

pub(crate) struct Selection {
    conditions: Vec<Condition>,
    span: Span,
}

struct Condition {
    column: String,
    is_negated: bool,
    /// It holds if any of these does.
    options: Vec<Pattern>,
}

enum Pattern {
    Number(Band),
    /// Folded, and cut at each `*`.
    Text(Vec<String>),
}

impl Selection {
    /// `* where` may be left out.
    pub fn parse(text: &str, span: Span) -> Result<Self> {
        let mut is_quoted = false;
        let words = text.trim().trim_start_matches('*').split(|c: char| {
            is_quoted ^= c == '"';
            c.is_whitespace() && !is_quoted
        });
        let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        if words.first().is_some_and(|word| word.eq_ignore_ascii_case("where")) {
            words.remove(0);
        }
        let parts: Vec<String> =
            words.split(|word| word.eq_ignore_ascii_case("and")).map(|part| part.join(" ")).collect();
        if parts.len() > MOST_CONDITIONS {
            return Err(span.error(format!("a filter may have at most {MOST_CONDITIONS} conditions")));
        }
        let conditions = parts.iter().filter(|_| text.trim() != "*").map(|part| Condition::parse(part, span));
        Ok(Self { conditions: conditions.collect::<Result<_>>()?, span })
    }

    pub fn names_a_library(&self) -> bool {
        self.conditions.iter().any(|condition| condition.column == LIBRARY)
    }

    /// The items that pass, in the libraries' order. Of namesakes, only the one that the name means is tried.
    pub fn among<'a>(
        &self,
        libraries: &'a Libraries,
        sources: &Sources,
        of: RecordId,
        with_built_in: bool,
    ) -> Result<Vec<&'a LibraryItem>> {
        let mut namesakes = IndexMap::<String, Vec<&LibraryItem>>::new();
        for item in libraries.choices(of, with_built_in) {
            namesakes.entry(folded(&item.name)).or_default().push(item);
        }
        let (kind, mut rows) = (&libraries.rules.record(of).name, Vec::new());
        for items in namesakes.values() {
            rows.push(Row::new(libraries, sources, items));
        }
        if rows.is_empty() {
            return Err(self.span.error(format!("no library has a {kind} to choose")));
        }
        let all: Vec<&Row> = rows.iter().collect();
        let mut left = all.clone();
        for condition in &self.conditions {
            condition.check_column(&all, self.span)?;
            condition.check_words(&all, self.span)?;
            left.retain(|row| condition.holds(row));
            if left.is_empty() {
                return Err(self
                    .span
                    .error(format!("no {kind} passes this filter"))
                    .help(condition.known_values(&all)));
            }
        }
        Ok(left.into_iter().map(|row| row.chain[0]).collect())
    }
}

/// The number that an item gives in a column, as it is written and as its value. `None` if it has none, or is or builds
/// on an item called `except`.
pub(crate) fn number_in(
    (libraries, sources): (&Libraries, &Sources),
    item: &LibraryItem,
    column: &str,
    except: &str,
) -> Option<(String, f64)> {
    let row = Row::new(libraries, sources, &[item]);
    let cell = row.cells(&folded(column)).into_iter().next();
    let cell = cell.filter(|_| row.chain.iter().all(|model| folded(&model.name) != folded(except)))?;
    Some((cell.text().ok()?.to_owned(), number::to_float(exact_number(&cell).ok()?)))
}

/// An item, and then those that it is like.
struct Row<'a> {
    chain: Vec<&'a LibraryItem>,
    libraries: Vec<Node>,
}

impl<'a> Row<'a> {
    fn new(libraries: &'a Libraries, sources: &Sources, namesakes: &[&'a LibraryItem]) -> Self {
        let mut chain = vec![namesakes[0]];
        while let Some(&last) = chain.last().filter(|_| chain.len() <= MOST_MODELS) {
            let like = last.known.get("like").and_then(|like| like.text().ok());
            let Some(Ok(model)) = like.map(|like| libraries.find(last.of, like, last.known.span, Some(last))) else {
                break;
            };
            chain.push(model);
        }
        let mut names = IndexSet::new();
        for item in namesakes {
            let file = sources.name(item.whole.span.file);
            let file = file.trim_end_matches(" (built in)").trim_end_matches(" (as imported)");
            names.insert(file);
            names.extend(
                [Path::new(file).file_name(), Path::new(file).file_stem()].iter().filter_map(|&name| name?.to_str()),
            );
        }
        Self { chain, libraries: names.into_iter().map(|name| Node::scalar(name, Span::default())).collect() }
    }

    /// The value in a column, and each of its items if it is a list.
    fn cells(&self, column: &str) -> Vec<Node> {
        let mut steps = column.split('.');
        let first = steps.next().unwrap_or_default();
        let own = self.chain.iter().find_map(|item| {
            let inside = || steps.clone().try_fold(item.whole.get(first)?, |node, step| node.get(step));
            item.cells.get(column).or_else(inside)
        });
        match own {
            // A decimal comma parts no items.
            Some(cell) if exact_number(cell).is_ok() => vec![cell.clone()],
            Some(cell) => [std::slice::from_ref(cell), &cell.items()].concat(),
            None if column == LIBRARY => self.libraries.clone(),
            None => Vec::new(),
        }
    }

    fn columns(&self) -> impl Iterator<Item = &str> {
        let tables = self.chain.iter().flat_map(|item| [&item.cells, &item.whole]);
        tables.flat_map(|table| table.pairs().unwrap_or_default()).map(|pair| pair.key.as_str())
    }
}

impl Condition {
    fn parse(text: &str, span: Span) -> Result<Self> {
        let (column, rest) = split_column(text)
            .filter(|(column, _)| !column.is_empty())
            .ok_or_else(|| span.error(format!("`{text}` does not compare a column with a value")).help(HOW))?;
        let (is_negated, rest) = rest.strip_prefix("!=").map_or((false, rest), |rest| (true, rest));
        let options = rest.trim_start_matches('=').split('|').map(|option| Pattern::parse(option.trim(), span));
        Ok(Self { column: folded(unquoted(column)), is_negated, options: options.collect::<Result<_>>()? })
    }

    fn check_column(&self, rows: &[&Row], span: Span) -> Result<()> {
        if rows.iter().any(|row| !row.cells(&self.column).is_empty()) {
            return Ok(());
        }
        let mut uses = IndexMap::from([(LIBRARY, 0)]);
        for column in rows.iter().flat_map(|row| row.columns()) {
            *uses.entry(column).or_default() += 1;
        }
        let columns: Vec<&str> = uses.sorted_by(|_, a, _, b| b.cmp(a)).map(|(column, _)| column).collect();
        let error = span.error(format!("the libraries have no column `{}`", self.column));
        let error = error.suggest(&self.column, columns.iter().copied());
        Err(if error.help.is_some() { error } else { error.help(format!("they have {}", listed(&columns, 16))) })
    }

    /// A word that no item has is most likely a slip, which `!=` or `|` would hide.
    fn check_words(&self, rows: &[&Row], span: Span) -> Result<()> {
        let cells: Vec<Node> = rows.iter().flat_map(|row| row.cells(&self.column)).collect();
        for option in &self.options {
            if let (Pattern::Text(parts), false) = (option, cells.iter().any(|cell| option.matches(cell))) {
                let values = IndexSet::<&str>::from_iter(cells.iter().filter_map(text_of));
                let error = span.error(format!("nothing has `{}` as its `{}`", parts.join("*"), self.column));
                return Err(error.help(format!("the libraries have {}", listed(&Vec::from_iter(values), 16))));
            }
        }
        Ok(())
    }

    fn holds(&self, row: &Row) -> bool {
        let cells = row.cells(&self.column);
        self.options.iter().any(|option| cells.iter().any(|cell| option.matches(cell))) != self.is_negated
    }

    fn known_values(&self, rows: &[&Row]) -> String {
        if rows.iter().any(|row| self.holds(row)) {
            return format!(
                "some pass the condition on `{}`, but none of those passes the ones before it",
                self.column
            );
        }
        let cells: Vec<Node> = rows.iter().flat_map(|row| row.cells(&self.column)).collect();
        let values: IndexSet<&str> = cells.iter().filter_map(text_of).collect();
        format!(
            "defaults do not count, and the items that give `{}` have {}",
            self.column,
            listed(&Vec::from_iter(values), 16)
        )
    }
}

/// A record in a list goes by its name.
fn text_of(cell: &Node) -> Option<&str> {
    cell.get("name").unwrap_or(cell).text().ok()
}

impl Pattern {
    fn parse(text: &str, span: Span) -> Result<Self> {
        let is_comparison = text.starts_with(['<', '>', '≤', '≥']) || text.contains("..");
        match Wanted::parse(text) {
            Ok(Wanted::Near(value)) => Ok(Self::Number(Band::around(value, 0.0))),
            Ok(Wanted::Within(band)) => Ok(Self::Number(band)),
            Err(why) if is_comparison => Err(span.error(why)),
            _ if text.is_empty() || split_column(text).is_some() && unquoted(text) == text => {
                Err(span.error(format!("expected one value to compare with, and not `{text}`")).help(HOW))
            }
            _ => Ok(Self::Text(folded(unquoted(text)).split('*').map(String::from).collect())),
        }
    }

    /// Dice count as their mean.
    fn matches(&self, cell: &Node) -> bool {
        let Some(text) = text_of(cell) else { return false };
        match self {
            Self::Number(band) => {
                let mean = || Dice::parse(text).ok().map(|dice| dice.mean());
                exact_number(cell).ok().map(number::to_float).or_else(mean).is_some_and(|value| band.holds(value))
            }
            Self::Text(parts) => fits(&folded(text), parts),
        }
    }
}

/// Whether `text` is these parts in order, with anything between two.
fn fits(text: &str, parts: &[String]) -> bool {
    let [first, middle @ .., last] = parts else { return parts.iter().eq([text]) };
    let rest = text.strip_prefix(first.as_str()).and_then(|rest| rest.strip_suffix(last.as_str()));
    rest.is_some_and(|rest| {
        middle.iter().try_fold(rest, |rest, part| Some(rest.split_once(part.as_str())?.1)).is_some()
    })
}
