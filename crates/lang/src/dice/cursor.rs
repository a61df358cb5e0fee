//! The part of some dice notation that is still to be read.

use crate::number::LARGEST;

pub(super) const TOO_LARGE: &str = "its numbers are too large: the limit is 10^15";

pub(super) struct Cursor<'a> {
    pub rest: &'a str,
}

impl Cursor<'_> {
    pub fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(format!("a `{token}` is missing")) }
    }

    pub fn number(&mut self) -> Result<Option<i64>, String> {
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        if digits.is_empty() {
            return Ok(None);
        }
        digits.parse().ok().filter(|&value| value <= LARGEST).map(Some).ok_or_else(|| TOO_LARGE.into())
    }

    /// A number that must be there, and may be negative. `missing` is the error.
    pub fn signed(&mut self, missing: &str) -> Result<i64, String> {
        let sign = if self.eat("-") { -1 } else { 1 };
        self.eat("+");
        Ok(sign * self.number()?.ok_or(missing)?)
    }
}

/// The text without labels or spaces, in lower case.
pub(super) fn tidied(text: &str) -> Result<String, String> {
    let text = without_labels(text)?.to_lowercase();
    let words: Vec<&str> = text.split_whitespace().collect();
    let digit = |c: char| c.is_ascii_digit();
    for pair in words.windows(2).filter(|pair| pair[0].ends_with(digit)) {
        if pair[1].starts_with(digit) {
            return Err("two numbers have no sign between them".into());
        }
        let is_dice =
            |word: &str| word.trim_start_matches(digit).strip_prefix('d').is_some_and(|faces| faces.starts_with(digit));
        if pair[0].rsplit(['+', '-', '(', ',']).next().is_some_and(is_dice) && is_dice(pair[1]) {
            return Err("two dice have no sign between them, and to drop some is `4d6d1`, with no space".into());
        }
    }
    // Books and word processors print these in place of `-`, `*`, `/`, `<=` and `>=`.
    Ok(words
        .concat()
        .replace(['−', '–'], "-")
        .replace('×', "*")
        .replace('÷', "/")
        .replace('≤', "<=")
        .replace('≥', ">="))
}

/// A label, as in `1d8[slashing]`, starts with a word. So a number or dice in brackets are never passed over.
fn without_labels(mut text: &str) -> Result<String, String> {
    let mut kept = String::new();
    while let Some((before, rest)) = text.split_once('[') {
        let (label, after) = rest.split_once(']').ok_or("a `]` is missing")?;
        let mut start = label.trim_start().chars();
        let is_word = match (start.next(), start.next()) {
            (Some('d' | 'D'), Some(next)) => !next.is_ascii_digit(),
            (first, _) => first.is_some_and(char::is_alphabetic),
        };
        if !is_word {
            return Err(format!("`[{label}]` is not a label such as `[fire]`"));
        }
        kept.extend([before, " "]);
        text = after;
    }
    Ok(kept + text)
}
