//! Gives a side, a unit or a record a new name in the text of a measure.

use crate::diagnostic::Span;
use crate::lexer::{self, Kind, Token};

/// `formula` with `to` wherever it names `from`. A record is named only in quotes and in any letter case, and the others also
/// by a bare word. A text that has no tokens is left as it is.
pub fn renamed(formula: &str, (from, to): (&str, &str), is_record: bool) -> String {
    let tokens = tokens(formula);
    let (mut text, mut done) = (String::new(), 0);
    for (place, token) in tokens.iter().enumerate() {
        let (before, after) = (tokens[..place].last().map(|it| it.text), tokens.get(place + 1).map(|it| it.text));
        let new = match token.kind {
            Kind::Text if is_record && unquoted(token.text).to_lowercase() == from.to_lowercase() => quoted(to),
            Kind::Text if unquoted(token.text) == from => quoted(to),
            Kind::Word if token.text == from && !is_record && before != Some(".") && after != Some("(") => {
                if is_word(to) { to.to_owned() } else { quoted(to) }
            }
            _ => continue,
        };
        text += &formula[done..token.span.start as usize];
        text += &new;
        done = token.span.end as usize;
    }
    text + &formula[done..]
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    lexer::tokens(text, Span { start: 0, end: text.len() as u32, ..Span::default() }).unwrap_or_default()
}

fn is_word(name: &str) -> bool {
    matches!(tokens(name)[..], [word, _] if word.kind == Kind::Word && word.text == name)
}

fn quoted(name: &str) -> String {
    let escaped = name.chars().flat_map(|c| "\\'{}".contains(c).then_some('\\').into_iter().chain([c]));
    format!("'{}'", String::from_iter(escaped))
}

fn unquoted(text: &str) -> String {
    let mut characters = text[1..text.len() - 1].chars();
    std::iter::from_fn(|| characters.next().and_then(|c| if c == '\\' { characters.next() } else { Some(c) })).collect()
}

#[cfg(test)]
mod tests {
    use super::renamed;

    #[test]
    fn only_what_names_it_changes() {
        let formula = "count.alive and count(u in count where u.count > 0 and u.name == 'count') # count";
        let expected = r"'Al\'s'.alive and count(u in 'Al\'s' where u.count > 0 and u.name == 'Al\'s') # count";
        assert_eq!(renamed(formula, ("count", "Al's"), false), expected);
        assert_eq!(renamed(r"'Al\'s'.alive or Al[2].alive", ("Al's", "Bo"), false), "'Bo'.alive or Al[2].alive");
        assert_eq!(renamed("Axe.alive and 'axe' in Axe.gear", ("Axe", "Bow"), true), "Axe.alive and 'Bow' in Axe.gear");
    }
}
