//! Cells that name stats in words, as in `twin-linked, rapid fire 1` or `30 ft., fly 60 ft.`.
//!
//! A *phrase* is the name of a stat and then its value. One with no value switches the stat on. A phrase can also
//! name a trait. Any other goes in the item's `left_out`, so that an ability which the rules lack is named.

use warodds_lang::rules::Rules;
use warodds_lang::types::{RecordId, Type};

use super::columns;
use crate::common::text::words;
use crate::scenario::document::Node;
use crate::scenario::numbers::{exact_number, whole_or_dice, without_unit};
use crate::scenario::path::Step;
use crate::scenario::values;

/// The figure that a cell starts with and the phrases after it, if it is like `40 ft., swim 20 ft.`.
pub(super) fn after_figure(cell: &Node) -> Option<(Node, Node)> {
    let (figure, rest) = cell.text().ok()?.split_once([',', ';'])?;
    let starts_plainly = figure.starts_with(|c: char| c.is_ascii_digit())
        && (without_unit(figure).is_some() || figure.trim().parse::<u32>().is_ok());
    (starts_plainly && rest.trim_start().starts_with(char::is_alphabetic))
        .then(|| (cell.with_text(figure), cell.with_text(rest)))
}

/// Each phrase of a cell, without the brackets that datasheets put round them.
pub(super) fn all_in(cell: &Node) -> Vec<Node> {
    let items = cell.items();
    let texts = items.iter().filter_map(|item| item.text().ok()).flat_map(|text| text.split([',', ';', '[', ']']));
    texts.map(str::trim).filter(|text| text.contains(char::is_alphanumeric)).map(|text| cell.with_text(text)).collect()
}

fn end_of_name(phrase: &str) -> usize {
    let is_figure =
        |rest: &str| rest.trim_start_matches(['d', 'D', '+', '-']).starts_with(|c: char| c.is_ascii_digit());
    phrase.match_indices(' ').map(|(at, _)| at).find(|&at| is_figure(&phrase[at + 1..])).unwrap_or(phrase.len())
}

/// Whether a phrase names one of the rules' traits that such a row can have.
pub(super) fn is_trait(rules: &Rules, of: RecordId, phrase: &Node) -> bool {
    let name = phrase.text().map(|text| words(&text[..end_of_name(text)]).concat()).unwrap_or_default();
    rules.traits.iter().any(|own| own.bearer == of && words(&own.name).concat() == name)
}

/// The path to the stat that a phrase names, and its value.
pub(super) fn read(rules: &Rules, of: RecordId, phrase: &Node) -> Option<(Vec<Step>, Node)> {
    let text = phrase.text().ok()?;
    let end = end_of_name(text);
    let (steps, ty) = columns::stat_in_words(rules, of, &text[..end])?;
    let value = phrase.with_text(text[end..].trim());
    let is_switch =
        || values::stats(rules, of).any(|stat| stat.stat.is_switch && steps == [Step::Name(stat.key.into())]);
    match ty.present() {
        _ if end == text.len() => (ty == Type::Bool || is_switch()).then(|| phrase.with_text("true")),
        ty @ (Type::Int | Type::Dice) => whole_or_dice(&value, ty).is_ok().then_some(value),
        Type::Number | Type::Real => exact_number(&value).is_ok().then_some(value),
        _ => None,
    }
    .map(|value| (steps, value))
}
