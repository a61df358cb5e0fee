//! Tells the title of a feature from the start of an ordinary sentence.
//!
//! People end a title with a full stop, a colon, a dash or nothing, and write it in any letter case. So a title is known
//! by what it is not: it has no verb or figure, and is not a label such as `Hit`.

use super::prose::{has_figures, sentences};
use crate::pattern::pattern;

pub struct Title<'a> {
    /// The name with its notes.
    pub whole: &'a str,
    pub name: &'a str,
    /// The rest of the line.
    pub rest: &'a str,
    pub evidence: Evidence,
}

/// How sure it is that some words are a title.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// They could be a few words of a sentence.
    Weak,
    /// They have capitals, or stand out in bold.
    Styled,
    /// A limit or an attack roll follows them.
    Certain,
}

/// The notes at the start of a text, without their brackets, and the rest of it.
pub fn notes(mut text: &str) -> (Vec<&str>, &str) {
    let note =
        pattern!(r"(?i)^(?:\(((?:[^()]|\([^()]*\))*)\)|\[([^\[\]]*)\]|(<limit>(?:,? each)?)(?:[.:;,]| -|$| [(\[]))");
    let mut notes = Vec::new();
    loop {
        // A minus before a figure is its sign.
        text = text.trim_start_matches([' ', '.', ':', '!', ',', ';']);
        text = text
            .strip_prefix('-')
            .filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
            .unwrap_or(text)
            .trim_start();
        let Some(found) = note.captures(text) else { return (notes, text) };
        let bare = found.get(3);
        notes.extend(found.get(1).or(found.get(2)).or(bare).map(|note| note.as_str()));
        text = &text[bare.map_or(found[0].len(), |bare| bare.end())..];
    }
}

/// The title that a line starts with. `lead` is its start in bold or italics, if it has one.
pub fn of_line<'a>(line: &'a str, lead: &str) -> Option<Title<'a>> {
    let numbering = pattern!(r"^\d{1,2}[.)] ").find(line).map_or(0, |found| found.end());
    let (line, lead) = (&line[numbering..], lead.get(numbering..).unwrap_or_default());
    let ends = pattern!(r"(?i)[.:!(\[]| -(?: |$)|- |,? (?:<attack>[:.,]? ?[-+]|<attack>:|[-+]\d{1,2} to hit|<limit>)");
    let mut end = ends.find(line).map_or(line.len(), |found| found.start());
    // Bold alone can end a title, if a sentence starts after it.
    if line.strip_prefix(lead).is_some_and(|after| !lead.is_empty() && pattern!(r"^ [A-Z]").is_match(after)) {
        end = end.min(lead.len());
    }
    let name = line[..end].trim_end_matches([' ', ',']);
    let (notes, rest) = notes(&line[end..]);
    let has_limit = notes
        .iter()
        .any(|note| pattern!(r"(?i)^(?:recharge|costs? \d|(?:\d|once|twice).*(?:day|rest)\b)").is_match(note));
    let is_attack = pattern!(r"(?i)^(?:<attack>|[-+]\d{1,2} to hit)").is_match(rest);
    // Legendary actions are often called "Attack".
    let is_called_attack = name.eq_ignore_ascii_case("attack") && !pattern!(r"^[-+\d]").is_match(rest);
    if !is_name(name) || is_label(name) && !is_called_attack {
        return None;
    }
    let is_bold = lead.len() >= name.len();
    let evidence = match () {
        () if (has_limit || is_attack) && !has_verb(name) => Evidence::Certain,
        () if is_title_case(name) && (is_bold || !opens_sentence(name)) => Evidence::Styled,
        () if opens_sentence(name) || has_verb(name) => return None,
        () if is_bold => Evidence::Styled,
        () if name.contains(',') || notes.iter().any(|note| has_figures(&note.to_lowercase())) => return None,
        () => Evidence::Weak,
    };
    Some(Title { whole: &line[..line.len() - rest.len()], name, rest, evidence })
}

/// Cuts a text before each title inside it, where its line breaks have been lost.
pub fn split_at_titles(text: &str) -> Vec<&str> {
    /// A title is looked for in this many bytes, so that a long text takes linear time.
    const WINDOW: usize = 200;
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    let mut follows_title = false;
    for sentence in sentences(text) {
        at += text[at..].find(sentence).unwrap_or(0);
        let window = &text[at..text.floor_char_boundary(at + WINDOW)];
        let is_sure = |title: &Title| {
            title.evidence == Evidence::Certain
                || title.evidence == Evidence::Styled
                    && pattern!(r"^[A-Z]\w* ").is_match(title.rest)
                    && !title.whole.contains(':')
        };
        let is_title = of_line(window, "").is_some_and(|title| is_sure(&title) && !title.rest.is_empty());
        if is_title && !follows_title && !text[start..at].trim_matches(|c: char| !c.is_alphabetic()).is_empty() {
            parts.push(text[start..at].trim_end());
            start = at;
        }
        follows_title = is_title || at == 0 && of_line(window, "").is_some();
        at += sentence.len();
    }
    parts.push(&text[start..]);
    parts
}

fn is_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && name.split(' ').count() <= 8
        && !name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '+').contains(|c: char| c.is_ascii_digit())
        && !pattern!(r"(?i)\bdc\b|\bd\d|^level \d|^(?:recharges?|or|and)\b").is_match(name)
}

/// The labels of a block's head, and those inside a feature.
pub fn is_label(name: &str) -> bool {
    let of_feature = pattern!(
        r"(?i)^(?:(?:melee|ranged) .*attack.*|melee(?: or)?(?: ranged)?(?: weapon| spell)?|ranged(?: weapon| spell)?|(?:weapon |spell )?attack(?: roll)?|roll|hit|miss|hit or miss|(?:first |second |subsequent )?failures?.*|(?:or )?success|trigger|response|effect|targets?|damage|range(?: \d+)?|reach(?: \d+)?|at[- ]will|cantrips?|(?:<ability> )?(?:saving )?(?:throws?|save)|<ability>(?: saving)?|legendary action uses)$"
    );
    let of_head = pattern!(
        r"(?i)^(?:(?:armou?r class|ac|hit points|hp|hit dice|initiative|challenge(?: rating)?|cr|proficiency bonus)(?: [-+]?\d+)?|speed(?: \d+)?|skills.*|saves|saving throws.*|(?:damage |condition )?(?:vulnerabilit|resistance|immunit)\w*(?: .*)?|senses.*|languages.*|gear.*)$"
    );
    of_feature.is_match(name) || of_head.is_match(name)
}

pub fn is_title_case(name: &str) -> bool {
    let words = Vec::from_iter(name.split(' '));
    let is_capital = |word: &str| !word.starts_with(char::is_lowercase);
    let is_small = |word: &str| pattern!(r"^(?:of|the|and|or|in|on|to|a|an|with|from|for|by|at|into)$").is_match(word);
    words.len() <= 6
        && !name.contains(',')
        && words.iter().all(|word| is_capital(word) || is_small(word))
        && [words[0], words[words.len() - 1]].into_iter().all(is_capital)
}

fn opens_sentence(name: &str) -> bool {
    pattern!(
        r"(?i)^(?:the|it|its|if|an?|on|in|at|as|for|each|every|this|that|these|while|when|whenever|any|all|or|and|half|only|they|he|she|until|unless|after|before|otherwise|one|no|you|see)\b[ ,]"
    )
    .is_match(name)
}

pub fn has_verb(name: &str) -> bool {
    pattern!(
        r"(?i) (?:is|are|was|were|can|can't|cannot|must|may|will|has|have|takes?|deals?|makes?|uses|gains|becomes?|does|doesn't|don't|isn't|aren't)\b"
    )
    .is_match(name)
}
