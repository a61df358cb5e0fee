//! Reads written numbers, and refuses those that may not mean what they would compute to.

use warodds_lang::datum::Datum;
use warodds_lang::diagnostic::Result;
use warodds_lang::dice::Dice;
use warodds_lang::number::{self, Fraction, NumberError, Real};
use warodds_lang::types::Type;

use super::document::{Node, Value};
use crate::common::text::clipped;

/// The value of an `int` or of `dice`.
pub(super) fn whole_or_dice(node: &Node, ty: &Type) -> Result<Datum> {
    plain_whole_or_dice(node, ty).or_else(|error| {
        let Some((figure, note)) = annotated(node) else { return Err(error) };
        let figure = plain_whole_or_dice(&figure, ty).map_err(|_| error)?;
        let Some(note) = note.filter(|note| note.text().is_ok_and(mentions_dice)) else { return Ok(figure) };
        // Books give an average, and then its dice.
        match (is_rolled(&figure), *ty == Type::Dice) {
            (false, true) => plain_whole_or_dice(&note, ty),
            (false, false) => Ok(figure),
            (true, _) => Err(node.span.error("this has two sets of dice").help("keep the one that is meant")),
        }
    })
}

fn is_rolled(datum: &Datum) -> bool {
    matches!(datum, Datum::Dice(dice) if !dice.is_flat())
}

fn mentions_dice(text: &str) -> bool {
    text.as_bytes().windows(2).any(|pair| matches!(pair, [b'd' | b'D', b'0'..=b'9']))
}

/// The figure in `40 ft.` or `24"`. Metres are not among these, since no rules say that they count in them.
pub(super) fn without_unit(text: &str) -> Option<&str> {
    const UNITS: [&str; 20] = [
        "ft", "feet", "foot", "'", "’", "′", "in", "inch", "inches", "\"", "”", "″", "hp", "xp", "pts", "points", "st",
        "nd", "rd", "th",
    ];
    let figure = text.trim_end_matches(|c: char| !c.is_ascii_digit());
    let unit = text[figure.len()..].trim().trim_end_matches('.').to_lowercase();
    (!figure.is_empty() && UNITS.contains(&unit.as_str())).then_some(figure)
}

/// The figure in `4+`, `40 ft.` or `15 (natural armor)`, and any note in brackets after it.
fn annotated(node: &Node) -> Option<(Node, Option<Node>)> {
    let text = node.text().ok()?.trim();
    let (figure, note) = match text.strip_suffix(')').and_then(|text| text.rsplit_once('(')) {
        Some((figure, note)) if !note.contains(')') => (figure.trim(), Some(note)),
        _ => (text, None),
    };
    // In `4+(d0)`, the brackets are a part of a sum that is wrong.
    let at_least = figure.strip_suffix('+').filter(|least| is_digits(least) && !note.is_some_and(mentions_dice));
    let bare = at_least.or(without_unit(figure));
    (bare.is_some() || note.is_some())
        .then(|| (node.with_text(bare.unwrap_or(figure)), note.map(|note| node.with_text(note))))
}

fn plain_whole_or_dice(node: &Node, ty: &Type) -> Result<Datum> {
    let (text, span) = (node.text()?, node.span);
    let dice = match figure_in(node, true, number::parse)? {
        // Rules that count in percent would take `100%` for 1.
        Ok(_) if text.contains('%') => {
            let error = span.error(format!("`{text}` is a percentage, and this takes a whole number"));
            return Err(error.help("if the rules count it in percent, leave out the sign"));
        }
        Ok(value) if !value.is_integer() || text.contains('/') => {
            let error = span.error(format!("`{text}` is not a whole number"));
            return Err(error.help("only what the rules declare as a `number` takes fractions"));
        }
        Ok(value) => Dice::flat(value.to_integer()),
        Err(NumberError::Malformed) if text.contains(|c: char| c.is_ascii_digit() || c == '%') => {
            refuse_hyphenated_range(text).and_then(|()| Dice::parse(text)).map_err(|why| span.error(why))?
        }
        Err(why) => return Err(span.error(why.describe(&clipped(text, 60)))),
    };
    Ok(if dice.is_flat() && *ty == Type::Int { Datum::Int(dice.modifier) } else { Datum::Dice(dice) })
}

/// Books write a range as `2-12`, which as dice would be minus ten.
pub(crate) fn refuse_hyphenated_range(text: &str) -> std::result::Result<(), String> {
    let ends = text.split_once(['-', '–']).map(|(low, high)| [low, high].map(|end| end.trim().parse::<u64>()));
    match ends {
        Some([Ok(low), Ok(high)]) if low < high => Err(format!("`{text}` would subtract: a range is `{low}..{high}`")),
        _ => Ok(()),
    }
}

pub(crate) fn exact_number(node: &Node) -> Result<Fraction> {
    parsed(node, number::parse)
}

pub(super) fn real_number(node: &Node) -> Result<Real> {
    parsed(node, number::parse_real)
}

type Parser<T> = fn(&str) -> std::result::Result<T, NumberError>;

fn parsed<T>(node: &Node, parse: Parser<T>) -> Result<T> {
    let text = node.text()?;
    let figure = annotated(node).map(|(figure, _)| figure).filter(|figure| figure.text() != Ok(""));
    figure_in(figure.as_ref().unwrap_or(node), false, parse)?
        .map_err(|why| node.span.error(why.describe(&clipped(text, 60))))
}

/// In a cell, `1,5` is one and a half, and `1 500` is fifteen hundred. `1,500` could be read in two ways, and so could
/// `2.000` where decimals may have commas or a whole number is wanted.
fn figure_in<T>(node: &Node, is_whole: bool, parse: Parser<T>) -> Result<std::result::Result<T, NumberError>> {
    let text = node.text()?;
    if is_date(text) {
        let error = node.span.error(format!("`{}` looks like a date", clipped(text, 60)));
        return Err(error.help("spreadsheets turn `3-6` and `1/2` into dates: write `3..6` and `0.5`"));
    }
    let Value::Cell { decimal_comma, .. } = node.value else { return Ok(parse(text)) };
    if text.starts_with('=') {
        let error = node.span.error(format!("the formula `{}` has no value here", clipped(text, 60)));
        return Err(error.help("open the file in a spreadsheet and save it, so that its values are saved too"));
    }
    if let Some(inside) = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'))
        && number::parse(&inside.replace(',', ".")).is_ok()
    {
        let error = node.span.error(format!("`{text}` is ambiguous: spreadsheets show a negative number in brackets"));
        return Err(error.help(format!("write `{inside}` or `-{inside}`")));
    }
    if is_in_thousands(text, |c| c == ',' || c == '.' && (decimal_comma || is_whole)) {
        let error = node.span.error(format!("`{text}` could have a thousands separator or a decimal mark"));
        return Err(error.help("save numbers without thousands separators, or give a fourth decimal"));
    }
    let text = text.replace(',', ".");
    let is_spaced = is_in_thousands(text.split('.').next().unwrap_or_default(), char::is_whitespace);
    Ok(parse(&if is_spaced { text.replace(char::is_whitespace, "") } else { text }))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `2024-03-06`, `6/3/24`, `03-Jun` or `3. Juni`.
fn is_date(text: &str) -> bool {
    let is_month = |part: &str| part.chars().count() >= 3 && part.chars().all(char::is_alphabetic);
    ['-', '/', '.'].into_iter().any(
        |separator| match text.splitn(4, separator).map(str::trim).collect::<Vec<_>>()[..] {
            [day, month] | [month, day] if is_digits(day) && is_month(month) => true,
            [first, month, last] => {
                is_digits(first) && is_digits(last) && (is_month(month) || is_digits(month) && month.len() <= 2)
            }
            _ => false,
        },
    )
}

fn is_in_thousands(text: &str, separates: impl Fn(char) -> bool) -> bool {
    let mut groups = text.trim_start_matches(['-', '+']).split(separates).peekable();
    groups.next().is_some_and(|first| first.len() <= 3 && is_digits(first) && !first.starts_with('0'))
        && groups.peek().is_some()
        && groups.all(|group| group.len() == 3 && is_digits(group))
}
