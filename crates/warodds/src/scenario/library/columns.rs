//! Finds the stat that each column of a sheet gives.

use rustc_hash::FxHashMap;
use warodds_lang::diagnostic::{self, Diagnostic, Result, Span, collect_all};
use warodds_lang::order::Order;
use warodds_lang::rules::Rules;
use warodds_lang::types::{RecordId, Type};

use super::sheet::Sheet;
use crate::common::command::how_to_map;
use crate::common::text::{clipped, folded, listed, words};
use crate::scenario::document::{Node, Value, position};
use crate::scenario::path::{self, Step};
use crate::scenario::values;

const LONGEST_LIST: usize = 1000;
const MOST_WORDS: usize = 32;
const HEALTH_TITLES: [&str; 2] = ["hp", "hitpoints"];
/// A column of phrases is mapped to this, as if it were a stat.
pub(super) const PHRASES: &str = "abilities";
const PHRASES_TITLES: [&str; 3] = [PHRASES, "keywords", "specialrules"];
/// What a game's JSON calls the object that has a unit's stats.
const HOLDERS_OF_STATS: [&str; 3] = ["stats", "basestats", "attributes"];
/// British and American spellings. Either matches the other.
const SPELLINGS: [(&str, &str); 6] =
    [("our", "or"), ("ence", "ense"), ("tre", "ter"), ("ise", "ize"), ("yse", "yze"), ("lled", "led")];

/// A user's word that the column with some title gives some stat.
#[derive(Clone)]
pub(crate) struct Mapping {
    pub stat: String,
    pub title: String,
    pub span: Span,
}

impl Mapping {
    /// Reads `{ ac = "Armor Class", saves.dex = "Dex" }`.
    pub fn all_in(table: &Node) -> Result<Vec<Self>> {
        let mut mappings = Vec::new();
        for pair in table.pairs()? {
            if let Value::Table(_) = pair.node.value {
                let inner = Self::all_in(&pair.node)?.into_iter();
                mappings.extend(inner.map(|inner| Self { stat: format!("{}.{}", pair.key, inner.stat), ..inner }));
            } else {
                let (title, span) = (pair.node.text()?.into(), pair.key_span.to(pair.node.span));
                mappings.push(Self { stat: pair.key.clone(), title, span });
            }
        }
        Ok(mappings)
    }
}

/// How a column came to give its stat. Of several columns for one stat, the first kind here wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Claim {
    Mapped,
    /// Its title is the stat's path, in any letter case.
    Spelled,
    /// Its title has the same letters and digits.
    Alike,
    Synonym,
}

pub(super) struct Column {
    pub number: usize,
    /// The path to its stat, in the keys that the rules have.
    pub steps: Vec<Step>,
    pub claim: Claim,
}

pub(super) fn key_of(column: &Column) -> &str {
    if let Some(Step::Name(key)) = column.steps.first() { key } else { "" }
}

/// The columns that give a stat, or one of `prices`. One column may give several stats.
pub(super) fn find(
    (rules, of): (&Rules, RecordId),
    sheet: &Sheet,
    mappings: &[Mapping],
    prices: &[&str],
) -> Result<Vec<Column>> {
    let mut columns = matched((rules, of), &sheet.titles, mappings, prices)?;
    Matcher { rules, row: &Type::Record(of), prices }.refuse_slips(sheet, &columns)?;
    columns.retain(|column| column.number < sheet.titles.len());
    Ok(columns)
}

/// As [`find`], by the titles alone. A stat that is mapped to no column has one past the last.
pub(super) fn matched(
    (rules, of): (&Rules, RecordId),
    titles: &[String],
    mappings: &[Mapping],
    prices: &[&str],
) -> Result<Vec<Column>> {
    let matcher = Matcher { rules, row: &Type::Record(of), prices };
    let mut columns = collect_all(mappings.iter().map(|mapping| matcher.mapped(mapping, titles)))?;
    for (place, column) in columns.iter().enumerate() {
        if columns[..place].iter().any(|earlier| earlier.steps == column.steps) {
            return Err(mappings[place].span.error(format!("`{}` is given a column twice", mappings[place].stat)));
        }
    }
    for (number, title) in titles.iter().enumerate() {
        if let Some((steps, claim)) = matcher.stat_titled(title) {
            columns.push(Column { number, steps, claim });
        }
    }
    let mut best: FxHashMap<Vec<Step>, (Claim, usize)> = FxHashMap::default();
    for column in &columns {
        let (claim, claimants) = best.entry(column.steps.clone()).or_insert((column.claim, 0));
        if column.claim <= *claim {
            (*claim, *claimants) = (column.claim, if column.claim < *claim { 1 } else { *claimants + 1 });
        }
    }
    // Of two columns that are only like a stat, neither is taken for it.
    columns.retain(|column| {
        let (claim, claimants) = best[&column.steps];
        column.claim == claim && (claimants == 1 || claim == Claim::Spelled)
    });
    Ok(columns)
}

/// Whether a column could be mapped to `key`.
pub(super) fn is_stat(rules: &Rules, of: RecordId, key: &str) -> bool {
    Matcher { rules, row: &Type::Record(of), prices: &[] }.stat_titled(key).is_some()
}

/// The path to the stat that has the letters of `text`, and its type.
pub(super) fn stat_in_words(rules: &Rules, of: RecordId, text: &str) -> Option<(Vec<Step>, Type)> {
    let (row, words) = (Type::Record(of), Some(words(text)).filter(|words| (1..=MOST_WORDS).contains(&words.len()))?);
    Matcher { rules, row: &row, prices: &[] }.alike(&row, &words).map(|(steps, ty)| (steps, ty.clone()))
}

/// The letters and digits of some words, in one spelling.
fn letters(words: &[String]) -> String {
    SPELLINGS.iter().fold(words.concat(), |letters, (british, american)| letters.replace(british, american))
}

/// One warning for all the columns that have values and give no stat.
pub(super) fn ignored((rules, of): (&Rules, RecordId), sheet: &Sheet, columns: &[Column]) -> Option<Diagnostic> {
    let mut is_ignored = vec![false; sheet.titles.len()];
    for (number, _) in sheet.rows.iter().flat_map(|row| &row.cells) {
        is_ignored[*number] = true;
    }
    for column in columns {
        is_ignored[column.number] = false;
    }
    let titles: Vec<&String> =
        sheet.titles.iter().zip(is_ignored).filter(|(_, is)| *is).map(|(title, _)| title).collect();
    let warning = sheet.header.error(match titles[..] {
        [] => return None,
        [_] => format!("the column {} is ignored: it gives no stat of these rules", listed(&titles, 1)),
        _ => format!("these columns are ignored, since they give no stat of these rules: {}", listed(&titles, 16)),
    });
    let matcher = Matcher { rules, row: &Type::Record(of), prices: &[] };
    let rivals = Vec::from_iter(titles.iter().take(100).filter(|title| matcher.stat_titled(title).is_some()));
    if rivals.len() > 1 {
        return Some(warning.help(format!("{} could each give a stat; keep one for each", listed(&rivals, 4))));
    }
    let slips = titles
        .iter()
        .take(100)
        .filter_map(|title| Some(format!("`{}` for `{}`", matcher.near(title)?, clipped(title, 24))));
    let slips: Vec<String> = slips.take(4).collect();
    Some(if slips.is_empty() { warning } else { warning.help(format!("did you mean {}?", slips.join(", "))) })
}

struct Matcher<'a> {
    rules: &'a Rules,
    /// What each row is.
    row: &'a Type,
    prices: &'a [&'a str],
}

impl<'a> Matcher<'a> {
    fn mapped(&self, Mapping { stat, title, span }: &Mapping, titles: &[String]) -> Result<Column> {
        let Some((steps, _)) = self.stat_titled(stat) else {
            let error = span.error(format!("these rules have no stat `{stat}`"));
            let keys: Vec<&str> = self.parts(self.row).into_iter().map(|(key, _)| key).collect();
            return Err(match position(titles, stat).and(position(&keys, title)) {
                Some(_) => error.help("the stat comes first, and then the title of its column"),
                None => error.suggest(stat, keys),
            });
        };
        // An empty title says that the stat has no column.
        if title.trim().is_empty() {
            return Ok(Column { number: titles.len(), steps, claim: Claim::Mapped });
        }
        let forms: [fn(&str) -> String; 3] = [|title| title.trim().into(), folded, |title| words(title).concat()];
        for form in forms {
            let found: Vec<usize> = (0..titles.len()).filter(|&number| form(&titles[number]) == form(title)).collect();
            match found[..] {
                [] => {}
                [number] => return Ok(Column { number, steps, claim: Claim::Mapped }),
                _ => return Err(span.error(format!("the sheet has more than one column `{title}`"))),
            }
        }
        Err(span.error(format!("the sheet has no column `{title}`")).help(format!("it has {}", listed(titles, 24))))
    }

    fn stat_titled(&self, title: &str) -> Option<(Vec<Step>, Claim)> {
        if let Some(steps) = written_path(title).and_then(|written| self.spelled(self.row, &written).ok()) {
            return Some((steps, Claim::Spelled));
        }
        let words = words(title);
        if let Some((steps, _)) = self.alike(self.row, &words).filter(|_| (1..=MOST_WORDS).contains(&words.len())) {
            return Some((steps, Claim::Alike));
        }
        let synonym = match (letters(&words).as_str(), title.split_once('.')) {
            (title, _) if *self.row == Type::UNIT && HEALTH_TITLES.contains(&title) => {
                vec![Step::Name("health".into())]
            }
            (title, _) if PHRASES_TITLES.contains(&title) => vec![Step::Name(PHRASES.into())],
            (_, Some((holder, rest))) if HOLDERS_OF_STATS.contains(&folded(holder).replace('_', "").as_str()) => {
                self.stat_titled(rest)?.0
            }
            _ => return None,
        };
        Some((synonym, Claim::Synonym))
    }

    /// A column of numbers whose title is a slip away from a stat that has none would leave that at its default.
    fn refuse_slips(&self, sheet: &Sheet, columns: &[Column]) -> Result<()> {
        let parts = self.parts(self.row);
        let unused = (0..sheet.titles.len()).filter(|&number| columns.iter().all(|column| column.number != number));
        for number in unused.take(1000) {
            let title = words(&sheet.titles[number]).concat();
            let is_slip = |&&(key, ty): &&(&str, &Type)| {
                let is_near = title.len() > 4 && diagnostic::is_slip(&title, &words(key).concat());
                is_near
                    && (ty.present().is_numeric() || *ty == Type::Dice)
                    && columns.iter().all(|column| key_of(column) != key)
            };
            let Some((key, _)) = parts.iter().find(is_slip) else { continue };
            let mut cells = sheet.rows.iter().flat_map(|row| &row.cells).filter(|(other, _)| *other == number);
            if cells.any(|(_, cell)| cell.text().is_ok_and(|text| text.starts_with(|c: char| c.is_ascii_digit()))) {
                let error =
                    sheet.header.error(format!("the column `{}` may be meant for `{key}`", sheet.titles[number]));
                return Err(error.help(format!("if so, {}. If not, map `{key}` to \"\"", how_to_map(key))));
            }
        }
        Ok(())
    }

    /// The names that can come next in a path to a value of this type, each with the type that it leads to.
    fn parts(&self, ty: &'a Type) -> Vec<(&'a str, &'a Type)> {
        match ty {
            Type::Optional(inner) | Type::List(inner) => self.parts(inner),
            Type::Record(id) if !self.rules.is_cell(ty) => {
                let own_keys = if *ty == Type::UNIT { &values::UNIT_KEYS[..] } else { &["name", "like", "left_out"] };
                let own_keys = own_keys.iter().chain(self.prices).filter(|_| ty == self.row);
                let stats = values::stats(self.rules, *id).map(|stat| (stat.key, &stat.field.ty));
                stats.chain(own_keys.map(|&key| (key, &Type::Text))).collect()
            }
            Type::Table(key, entry) => {
                let names = self.rules.variant_keys(*key).iter().map(String::as_str).chain(["else"]);
                names.map(|name| (name, &**entry)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The path in the rules' own keys. The error is a name that is near the first one that they lack.
    fn spelled(&self, mut ty: &'a Type, written: &[Step]) -> std::result::Result<Vec<Step>, Option<&'a str>> {
        let mut steps = written.to_vec();
        for step in &mut steps {
            let Step::Name(name) = step else { continue };
            if let Type::Bag(_) = ty {
                ty = &Type::Int;
                continue;
            }
            let (names, types): (Vec<&str>, Vec<&Type>) = self.parts(ty).into_iter().unzip();
            let place = position(&names, name).ok_or_else(|| diagnostic::near_name(name, names.iter().copied()))?;
            (*name, ty) = (names[place].into(), types[place]);
        }
        Ok(steps)
    }

    fn near(&self, title: &str) -> Option<&'a str> {
        // Short titles such as `cr` and `#` are a slip away from too much.
        self.spelled(self.row, &written_path(title).filter(|_| title.len() > 3)?).err()?
    }

    /// The path whose keys have the letters and digits of `title`: `Attacks 1: Hit` is `attacks[1].hit`. Gives its type too.
    fn alike(&self, ty: &'a Type, title: &[String]) -> Option<(Vec<Step>, &'a Type)> {
        let Some((first, rest)) = title.split_first() else { return Some((Vec::new(), ty)) };
        let before = |step, (rest, last): (Vec<Step>, _)| ([vec![step], rest].concat(), last);
        if let (Type::List(item), Ok(number @ 1..=LONGEST_LIST)) = (ty.present(), first.parse()) {
            return Some(before(Step::Index(number), self.alike(item, rest)?));
        }
        let mut parts = self.parts(ty);
        parts.order_by_key(|(key, _)| std::cmp::Reverse(key.len()));
        parts.into_iter().find_map(|(key, inner)| {
            let own = letters(&words(key));
            let taken = (1..=title.len().min(MOST_WORDS)).find(|&taken| letters(&title[..taken]) == own)?;
            Some(before(Step::Name(key.into()), self.alike(inner, &title[taken..])?))
        })
    }
}

fn written_path(title: &str) -> Option<Vec<Step>> {
    let (path, end) = path::parse(title, Span::new(Default::default(), 0..title.len())).ok()?;
    let steps: Vec<Step> = path.into_iter().map(|(step, _)| step).collect();
    let is_sound = |step: &Step| matches!(step, Step::Name(_) | Step::Index(..=LONGEST_LIST));
    (end == title.len() && steps.len() <= MOST_WORDS && steps.iter().all(is_sound)).then_some(steps)
}
