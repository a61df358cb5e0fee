//! Users' text, and numbers, made fit to show.

use std::borrow::Cow;

use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

/// Whether a character could steer a terminal or reorder a line.
pub(crate) fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Writes out the characters that could steer a terminal.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(steers) {
        return text.into();
    }
    text.chars().map(|c| if steers(c) { c.escape_debug().to_string() } else { c.to_string() }).collect()
}

/// Writes the characters that steer as JSON and TOML escape them. Both allow some raw, but a terminal acts on those.
pub(crate) fn with_escapes(quoted: String) -> String {
    if !quoted.contains(steers) {
        return quoted;
    }
    quoted.chars().map(|c| if steers(c) { format!("\\u{:04x}", c as u32) } else { c.into() }).collect()
}

/// A string in TOML, on one line.
pub(crate) fn toml_string(text: &str) -> String {
    let string = TomlStringBuilder::new(text);
    if text.contains(steers) {
        with_escapes(string.as_basic().to_toml_value())
    } else {
        string.as_default().to_toml_value()
    }
}

/// A key in TOML.
pub(crate) fn toml_key(key: &str) -> String {
    if key.contains(steers) { toml_string(key) } else { key.to_toml_key() }
}

/// The start of a text that may be too long for a message.
pub(crate) fn clipped(text: &str, most: usize) -> Cow<'_, str> {
    text.char_indices().nth(most).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

/// The form in which keys are compared: `Initiative Score` is `initiative_score`.
pub(crate) fn folded(key: &str) -> String {
    key.trim().to_lowercase().replace([' ', '-'], "_")
}

/// Whether that of `key` is `form`. A library has thousands of keys, so it allocates nothing for the usual ones.
pub(crate) fn folds_to(key: &str, form: &str) -> bool {
    if !key.is_ascii() {
        return folded(key) == form;
    }
    let fold = |byte: u8| if matches!(byte, b' ' | b'-') { b'_' } else { byte.to_ascii_lowercase() };
    key.trim().len() == form.len() && key.trim().bytes().map(fold).eq(form.bytes())
}

/// The runs of letters and the runs of digits in a title, in lower case: `Sp. Atk2` is `sp`, `atk` and `2`.
pub(crate) fn words(title: &str) -> Vec<String> {
    let characters: Vec<char> = title.to_lowercase().chars().collect();
    let runs = characters.chunk_by(|a, b| a.is_alphabetic() && b.is_alphabetic() || a.is_numeric() && b.is_numeric());
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

/// Up to `most` names in backticks, and how many more there are.
pub(crate) fn listed(names: &[impl AsRef<str>], most: usize) -> String {
    let shown: Vec<_> = names.iter().take(most).map(|name| format!("`{}`", clipped(name.as_ref(), 24))).collect();
    let more = if names.len() > most { format!(" and {} more", grouped(names.len() - most)) } else { String::new() };
    shown.join(", ") + &more
}

/// 1234567 as `1,234,567`.
pub(crate) fn grouped(count: impl ToString) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",").replace("-,", "-")
}

pub(crate) fn counted(count: impl ToString, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// One word of a command, quoted for a POSIX shell if it needs that.
pub(crate) fn shell_word(word: &str) -> String {
    let plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-+=.,/%:".contains(c));
    if plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// The chances of a mix as a person would keep to them, such as `1 time in 3`. If no such fractions fit, they are percentages.
pub(crate) fn how_often(chances: &[f64]) -> Vec<String> {
    const NEAR: f64 = 0.005;
    let times = |chance: f64, out_of: u32| (chance * f64::from(out_of)).round();
    let fits = |&out_of: &u32| chances.iter().all(|&it| (it - times(it, out_of) / f64::from(out_of)).abs() <= NEAR);
    let out_of = (1..=10).find(fits);
    let words = |&chance: &f64| match out_of {
        _ if chance <= 0.0 => "never".into(),
        _ if chance >= 1.0 => "always".into(),
        _ if chance <= NEAR => "almost never".into(),
        Some(1) => "almost always".into(),
        Some(2) => "half the time".into(),
        Some(out_of) => format!("{} in {out_of}", counted(times(chance, out_of), "time")),
        None => format!("{:.0}% of the time", 100.0 * chance),
    };
    chances.iter().map(words).collect()
}
