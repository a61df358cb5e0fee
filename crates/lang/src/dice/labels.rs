//! The labels of dice, as in `1d8+2d6[fire]`. They change no odds, but a scenario may give them a meaning.

use std::sync::Arc;

use super::value::{Dice, Labelled};

/// One term of a sum, with its sign.
pub struct Term {
    pub dice: Dice,
    pub labels: Vec<String>,
}

impl Dice {
    pub fn without_labels(&self) -> Self {
        Self { labelled: None, ..self.clone() }
    }

    pub(super) fn labelled_as(self, text: &str) -> Self {
        let labelled =
            text.contains('[').then(|| Arc::new(Labelled { text: text.trim().into(), modifier: self.modifier }));
        Self { labelled, ..self }
    }

    /// They add up to these dice. Dice that cannot be taken apart are one term.
    pub fn terms(&self) -> Vec<Term> {
        let whole = || vec![Term { dice: self.without_labels(), labels: self.labels() }];
        let Some(labelled) = &self.labelled else { return whole() };
        let Some(mut terms) = terms_of(&labelled.text) else { return whole() };
        terms[0].dice.modifier += self.modifier - labelled.modifier;
        terms
    }

    pub(super) fn labels(&self) -> Vec<String> {
        self.labelled.as_ref().map(|labelled| labels_in(&labelled.text)).unwrap_or_default()
    }
}

fn labels_in(text: &str) -> Vec<String> {
    text.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0.trim().to_owned())).collect()
}

fn terms_of(text: &str) -> Option<Vec<Term>> {
    let mut terms = Vec::new();
    for piece in pieces(text).into_iter().filter(|_| !text.contains("..")) {
        let piece = piece.trim().trim_start_matches(['+', ' ']);
        // A sum in brackets has terms of its own.
        match piece.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).and_then(terms_of) {
            Some(inner) => terms.extend(inner),
            None => terms.push(Term { dice: Dice::parse(piece).ok()?.without_labels(), labels: labels_in(piece) }),
        }
    }
    Some(terms).filter(|terms| !terms.is_empty())
}

/// Cuts a text before each sign that is outside all brackets, and that joins two terms.
fn pieces(text: &str) -> Vec<&str> {
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        match character {
            '(' | '{' | '[' => depth += 1,
            ')' | '}' | ']' => depth -= 1,
            '+' | '-' | '−' | '–' if depth == 0 => {
                let after =
                    text[at + character.len_utf8()..].trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit());
                // In `4d6-L` the sign drops a die, and in `2d6min-1` it belongs to a number.
                if !after.starts_with(['l', 'L', 'h', 'H']) && Dice::parse(&text[start..at]).is_ok() {
                    pieces.push(&text[start..at]);
                    start = at;
                }
            }
            _ => {}
        }
    }
    pieces.push(&text[start..]);
    pieces
}
