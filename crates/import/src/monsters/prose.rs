//! The words that stat blocks share. Prose is read in lower case, with single spaces.

use crate::pattern::{CONDITIONS, CREATURES, DAMAGE_TYPES, NUMBERS, pattern};

pub const ABILITIES: [&str; 6] = ["str", "dex", "con", "int", "wis", "cha"];
pub const ABILITY_NAMES: [&str; 6] = ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"];
/// The types of damage that weapons deal.
pub const PHYSICAL: [&str; 3] = ["bludgeoning", "piercing", "slashing"];

/// The place of an ability, from its name or the first three letters of that.
pub fn ability(name: &str) -> Option<usize> {
    ABILITIES.iter().position(|ability| name.starts_with(ability))
}

/// Plain text as the patterns expect it.
pub fn lowered(text: &str) -> String {
    text.to_lowercase().replace("paralyzed", "paralysed")
}

/// Whether a text has dice, a DC or a bonus to hit.
pub fn has_figures(text: &str) -> bool {
    pattern!(r"(?i)\b\d*d\d{1,3}\b|\d d ?\d|\bdc:? ?\d|\d to hit|attack(?: roll)?[:.,]? ?[-+] ?\d").is_match(text)
}

/// Those of a list that a text has as words, in the text's order.
fn among(list: &'static str, text: &str) -> Vec<&'static str> {
    let mut found = Vec::new();
    for word in text.split(|c: char| !c.is_alphabetic()) {
        let is_word = |known: &&str| {
            *known == word || word.strip_suffix('s') == Some(known) || word.replace("ies", "y") == *known
        };
        found.extend(list.split('|').find(is_word).filter(|known| !found.contains(known)));
    }
    found
}

pub fn damage_types(text: &str) -> Vec<&'static str> {
    among(DAMAGE_TYPES, text)
}

pub fn conditions(text: &str) -> Vec<&'static str> {
    among(CONDITIONS, text)
}

pub fn creatures(text: &str) -> Vec<&'static str> {
    among(CREATURES, text)
}

/// A count in figures or as a word.
pub fn number(word: &str) -> Option<u32> {
    NUMBERS.split('|').position(|number| number == word).map(|place| place as u32 + 1).or(word.parse().ok())
}

/// The number in a pattern's first group.
pub fn figure(pattern: &regex_lite::Regex, text: &str) -> Option<i32> {
    pattern.captures(text)?.get(1)?.as_str().replace([' ', ','], "").parse().ok()
}

/// Without their full stops. That of `ft.` ends a sentence only before a word that can start one.
pub fn sentences(text: &str) -> Vec<&str> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (at, _) in text.match_indices(". ") {
        if !ends_with_feet(&text[..=at])
            || pattern!(r"(?i)^(?:the|each|if|it|an?|on|hit:|failure:) ").is_match(&text[at + 2..])
        {
            sentences.push(&text[start..at]);
            start = at + 2;
        }
    }
    sentences.push(text[start..].trim_end_matches(['.', ' ']));
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

/// Whether its last full stop is that of `ft.`.
pub fn ends_with_feet(text: &str) -> bool {
    let before = text.strip_suffix("ft.").or(text.strip_suffix("FT."));
    before.is_some_and(|before| !before.ends_with(char::is_alphabetic))
}

pub fn without_brackets(text: &str) -> String {
    pattern!(r" ?\([^()]*\)").replace_all(text, "").into_owned()
}

/// With a capital to each word.
pub fn titled(text: &str) -> String {
    let capital = |word: &str| {
        let mut letters = word.chars();
        String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters))
    };
    Vec::from_iter(text.split(' ').map(capital)).join(" ")
}

/// `dex` as `Dexterity`.
pub fn ability_name(short: &str) -> String {
    titled(ability(short).map_or(short, |place| ABILITY_NAMES[place]))
}

/// The spells of a list, each with the remarks in its brackets.
pub fn spells_in(list: &str) -> Vec<&str> {
    let each = pattern!(r"(?:\([^()]*\)|[^,;])+").find_iter(list).map(|item| item.as_str().trim());
    let mut items = Vec::from_iter(each.map(|item| item.strip_prefix("or ").unwrap_or(item)));
    // Two have no comma between them.
    if let [only] = items[..]
        && let Some((first, second)) =
            only.split_once(" or ").filter(|(first, _)| first.matches('(').count() == first.matches(')').count())
    {
        items = vec![first, second];
    }
    items
}
