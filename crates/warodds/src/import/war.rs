//! The war files of the CMPE 250 project "The New Normal in Middle-Earth".

use std::fmt::Write;
use std::sync::Arc;

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::{self, Span};
use warodds_lang::rules::Rules;
use warodds_lang::types::RecordId;

use crate::common::error::Result;
use crate::common::text::{folded, toml_key, toml_string};
use crate::scenario::catalog::Catalog;
use crate::scenario::document::{Node, Pair, Value, position};
use crate::scenario::library::Libraries;
use crate::scenario::moves::{MOST_MOVES, Moves};
use crate::scenario::{Entry, Scenario, Side, read, unit, values, writing};
use crate::sources::files::Packed;
use crate::sources::loader::Loader;
use crate::sources::rulebook::Rulebook;
use crate::sources::shipped::{self, Shipped};

const RULES: &str = "middle-earth";
/// The param that limits the rounds.
pub(crate) const LIMIT: &str = "max_rounds";
const SIDES: [&str; 2] = ["Community-1", "Community-2"];
const MEMBERS: usize = 5;
const COLUMNS: [&str; 5] = ["name", "kind", "attack", "defense", "health"];
const DECISIONS: [&str; 3] = ["attacker", "defender", "special"];
pub(crate) const LARGEST_FILE: u64 = 1 << 30;

/// The words of a line that has some, and the span of them all.
struct Line<'a> {
    words: Vec<(&'a str, Span)>,
    span: Span,
}

fn lines(text: &str, whole: Span) -> impl Iterator<Item = Line<'_>> {
    text.split(['\n', '\r']).filter_map(move |line| {
        let start = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
        let words: Vec<_> = line
            .split_whitespace()
            .take(COLUMNS.len() + 1)
            .map(|word| (word, Span::new(whole.file, start(word)..start(word) + word.len())))
            .collect();
        Some(Line { span: words.first()?.1.to(words.last()?.1), words })
    })
}

fn table(pairs: impl IntoIterator<Item = (&'static str, Node)>, span: Span) -> Node {
    Node {
        value: Value::Table(
            pairs.into_iter().map(|(key, node)| Pair { key: key.into(), key_span: node.span, node }).collect(),
        ),
        span,
    }
}

/// A scenario would take dice, fractions and the like. A war file has plain whole numbers.
fn whole_number((word, span): (&str, Span)) -> diagnostic::Result<Node> {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(span.error(format!("`{word}` is not a whole number")));
    }
    Ok(Node::scalar(word, span))
}

struct Reader<'a, Lines> {
    rules: &'a Rules,
    libraries: &'a Libraries,
    lines: Lines,
    end: Span,
}

impl<'a, Lines: Iterator<Item = Line<'a>>> Reader<'a, Lines> {
    fn limit(&mut self) -> diagnostic::Result<Datum> {
        let line = self.lines.next().ok_or_else(|| self.end.error("this file is empty"))?;
        let [limit] = line.words[..] else { return Err(line.span.error("the first line is the round limit, alone")) };
        read::read_params(self.libraries, Some(&table([(LIMIT, whole_number(limit)?)], line.span)), line.span)
    }

    fn community(&mut self, side: &str) -> diagnostic::Result<Side> {
        let mut entries: Vec<Entry> = Vec::new();
        while entries.len() < MEMBERS {
            let wanted = format!("member {} of {side}, as `{}`", entries.len() + 1, COLUMNS.join(" "));
            let line = self.lines.next().ok_or_else(|| self.end.error(format!("the file ends before {wanted}")))?;
            let [name, kind, attack, defense, health] = line.words[..] else {
                return Err(line.span.error(format!("expected {wanted}")));
            };
            let nodes = [
                Node::scalar(name.0, name.1),
                Node::scalar(kind.0, kind.1),
                whole_number(attack)?,
                whole_number(defense)?,
                whole_number(health)?,
            ];
            let entry = unit::of_scenario(self.libraries, &table(COLUMNS.into_iter().zip(nodes), line.span))?;
            for (column, (word, span)) in COLUMNS.into_iter().zip([name, kind]) {
                let value = |entry: &Entry| {
                    values::stats(self.rules, RecordId::UNIT)
                        .find(|stat| stat.key == column)
                        .map(|stat| entry.stats.parts()[stat.index].clone())
                };
                if entries.iter().any(|other| value(other) == value(&entry)) {
                    return Err(span.error(format!("{side} has the {column} `{word}` twice")));
                }
            }
            entries.push(entry);
        }
        Ok(Side { name: side.into(), span: entries[0].span, entries, stats: None })
    }

    fn moves(&mut self, sides: &[Side]) -> diagnostic::Result<Moves> {
        let names: Vec<Vec<&str>> = sides.iter().map(|side| side.entries.iter().map(Entry::name).collect()).collect();
        // A name that both communities have is numbered, as everywhere else.
        let id = |side: usize, name: &str| {
            if names[1 - side].contains(&name) { format!("{name}[{}]", side + 1) } else { name.to_owned() }
        };
        let ids: Vec<Vec<String>> =
            (0..2).map(|side| names[side].iter().map(|name| id(side, name)).collect()).collect();
        let (mut moves, decisions) = (Moves::default(), decisions(self.rules));
        for line in &mut self.lines {
            if moves.rounds == MOST_MOVES {
                return Err(line.span.error("a war may have at most 10 million moves"));
            }
            let [attacker, defender, (flag, flag_span)] = line.words[..] else {
                return Err(line.span.error(format!(
                    "expected the move of round {}, as `attacker defender SPECIAL|NO-SPECIAL`",
                    moves.rounds + 1
                )));
            };
            for (role, (name, span)) in [attacker, defender].into_iter().enumerate() {
                let side = (moves.rounds + role) % 2;
                let member = names[side].iter().position(|known| *known == name).ok_or_else(|| {
                    match names[1 - side].contains(&name) {
                        true => span.error(format!(
                            "the {} in round {} must be from {}, and `{name}` is not",
                            DECISIONS[role],
                            moves.rounds + 1,
                            SIDES[side]
                        )),
                        false => {
                            span.error(format!("nobody is called `{name}`")).suggest(name, names[side].iter().copied())
                        }
                    }
                })?;
                moves.answer(decisions[role], &ids[side][member], span);
            }
            const FLAGS: [&str; 2] = ["NO-SPECIAL", "SPECIAL"];
            let special = position(&FLAGS, flag)
                .ok_or_else(|| flag_span.error(format!("there is no flag `{flag}`")).suggest(flag, FLAGS))?;
            moves.answer(decisions[2], ["false", "true"][special], flag_span);
            moves.rounds += 1;
        }
        Ok(moves)
    }
}

fn decisions(rules: &Rules) -> [usize; 3] {
    DECISIONS.map(|name| {
        rules.decisions.iter().position(|decision| decision.name == name).expect("the shipped rules make this decision")
    })
}

/// Errors call the text `name`.
pub(crate) fn read(text: String, name: &str) -> Result<Scenario> {
    let mut loader = Loader::new(Packed::default());
    let opened = loader.open_shipped(Shipped::find(shipped::RULES, RULES)?);
    let rules = Rulebook::read(&mut loader, &opened)?.rules;
    let (catalog, end) = (Catalog::new(Libraries::none(rules.clone())), text.trim_end().len());
    let origin = loader.sources.add(name, text);
    let mut reader = Reader {
        rules: &rules,
        libraries: &catalog.libraries,
        lines: lines(loader.sources.text(origin.file), origin),
        end: Span::new(origin.file, end..end),
    };
    let params = loader.check(reader.limit())?;
    let sides =
        loader.check(SIDES.into_iter().map(|side| reader.community(side)).collect::<diagnostic::Result<Vec<_>>>())?;
    let moves = Arc::new(loader.check(reader.moves(&sides))?);
    drop(reader);
    Ok(Scenario { moves, ..Scenario::bare(loader, origin, name.into(), catalog, params, sides) })
}

pub(crate) fn to_toml(scenario: &Scenario, with_moves: bool) -> String {
    let rules = &*scenario.rules;
    let mut toml = format!("format = 1\nrules = {}\n", toml_string(RULES));
    if with_moves {
        toml.push_str("\nmoves = [\n");
        for round in 0..scenario.moves.rounds {
            let [attacker, defender, special] =
                decisions(rules).map(|decision| scenario.moves.written(decision, round).unwrap_or_default());
            _ = writeln!(
                toml,
                "    {{ attacker = {}, defender = {}, special = {special} }},",
                toml_string(attacker),
                toml_string(defender)
            );
        }
        toml.push_str("]\n");
    }
    let mut write_stats = |heading: String, record: RecordId, row: &Datum| {
        _ = writeln!(toml, "\n{heading}");
        for stat in values::stats(rules, record)
            .filter(|stat| folded(stat.key) == LIMIT || stat.stat.default.as_ref() != Some(&row.parts()[stat.index]))
        {
            _ = writeln!(toml, "{} = {}", stat.key, writing::to_toml(rules, &stat.field.ty, &row.parts()[stat.index]));
        }
    };
    write_stats("[params]".into(), RecordId::PARAMS, &scenario.params);
    for side in &scenario.sides {
        for entry in &side.entries {
            write_stats(format!("[[sides.{}]]", toml_key(&side.name)), RecordId::UNIT, &entry.stats);
        }
    }
    toml
}
