//! A library's own text, with other values in it.

use std::ops::Range;

use warodds_lang::diagnostic::{self, Span};
use warodds_lang::order::Order;

use super::document::{Node, Value};
use super::path::{self, Step};
use super::{Entry, Scenario};
use crate::common::error::{Error, Result};
use crate::common::text::{folded, toml_key, toml_string};

pub(crate) struct NewValue<'a> {
    /// Its place among all.
    pub entry: usize,
    pub stat: &'a str,
    pub text: &'a str,
}

/// Not a byte changes but those of the values.
pub(crate) fn library_with(all: &Scenario, values: &[NewValue]) -> Result<String> {
    let (entries, mut text) = (Vec::from_iter(all.entries()), all.sources.text(all.origin.file).to_owned());
    let is_own = |value: &NewValue| {
        entries[value.entry].written.get("name").is_some_and(|name| name.span.file == all.origin.file)
    };
    if all.files().next().is_none_or(|first| first.display().to_string() != all.name) || !values.iter().all(is_own) {
        let error = Error::input(format!(
            "{} cannot be written again, since it is no file of TOML, JSON or CSV that has these units",
            all.name
        ));
        return Err(error.hint("save it as one of those first".to_owned()));
    }
    let edits = values.iter().map(|value| edit(&text, entries[value.entry], value));
    let mut edits = all.check(edits.collect::<diagnostic::Result<Vec<_>>>())?;
    edits.order_by_key(|(bytes, _)| bytes.start);
    for (bytes, new) in edits.into_iter().rev() {
        text.replace_range(bytes, &new);
    }
    Ok(text)
}

fn edit(
    source: &str,
    entry: &Entry,
    NewValue { stat, text, .. }: &NewValue,
) -> diagnostic::Result<(Range<usize>, String)> {
    let (steps, name) = (path::parse(stat, Span::new(entry.span.file, 0..stat.len()))?.0, entry.written.get("name"));
    let found = steps.iter().try_fold(&*entry.written, |node, (step, _)| match (step, &node.value) {
        (Step::Name(key), _) => node.get(&folded(key)),
        (Step::Index(number), Value::List(items)) => items.get(number - 1),
        _ => None,
    });
    let quoted = if text.parse::<f64>().is_ok() { (*text).to_owned() } else { toml_string(text) };
    match (found, name, &steps[..]) {
        (Some(Node { value: Value::Scalar(_), span }), ..) => Ok((span.bytes(), quoted)),
        // A cell may have more after its figure, such as a unit of length.
        (Some(Node { value: Value::Cell { text: old, decimal_comma }, span }), ..)
            if let Some(at) = source[span.bytes()].find(old) =>
        {
            let (start, has_comma) = (span.start as usize + at, *decimal_comma && !old.contains('.'));
            Ok((start..start + old.len(), if has_comma { text.replace('.', ",") } else { (*text).to_owned() }))
        }
        (None, Some(Node { value: Value::Scalar(_), span }), [(Step::Name(key), _)]) => {
            Ok(insertion(source, *span, key, &quoted))
        }
        _ => {
            let error = name
                .map_or(entry.span, |name| name.span)
                .error(format!("`{}` has no `{stat}` of its own to change", entry.name()));
            Err(error.help("write its present value in, and try again"))
        }
    }
}

/// A new key goes after the name, in the same style.
fn insertion(source: &str, name: Span, key: &str, value: &str) -> (Range<usize>, String) {
    let (before, end) = (&source[..name.start as usize], name.end as usize);
    let line = &before[before.rfind('\n').map_or(0, |at| at + 1)..];
    if line.trim_end().ends_with(':') {
        return (end..end, format!(", {}: {value}", toml_string(key)));
    }
    if line.contains(['{', ',']) || source[end..].trim_start().starts_with([',', '}']) {
        return (end..end, format!(", {} = {value}", toml_key(key)));
    }
    let at = source[end..].find(['\r', '\n']).map_or(source.len(), |at| end + at);
    let (indent, line_end) =
        (&line[..line.len() - line.trim_start().len()], if source.contains("\r\n") { "\r\n" } else { "\n" });
    (at..at, format!("{line_end}{indent}{} = {value}", toml_key(key)))
}
