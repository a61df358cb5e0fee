//! The figures at the top of a printed stat block, in the layouts of 2014 and 2024.

use crate::monsters::block::{Block, average_health, rating};
use crate::monsters::prose::{ability, figure};
use crate::pattern::pattern;

fn labels() -> &'static regex_lite::Regex {
    pattern!(
        r"\b(armou?r class|ac|hit points|hp|hit dice|speed|initiative|saving throws|saves|skills|(?:damage |condition )?(?:vulnerabilit(?:y|ies)|resistances?|immunit(?:y|ies))|(?:vulnerable|resistant|immune|weak(?:ness|nesses)?)(?: to)?|senses|languages|gear|challenge(?: rating)?|cr|proficiency bonus|str)\b(?:[:.=]| - | = )? ?"
    )
}

/// `text` is all from the armour class to the first feature, in lower case.
pub fn read(text: &str, block: &mut Block) {
    // A PDF sets the abilities in small capitals, which come apart.
    let text = pattern!(r"\b(s tr|d ex|c on|i nt|w is|c ha)\b")
        .replace_all(text, |found: &regex_lite::Captures| found[1].replace(' ', ""));
    let found = Vec::from_iter(labels().find_iter(&text));
    for (place, label) in found.iter().enumerate() {
        let value = &text[label.end()..found.get(place + 1).map_or(text.len(), |next| next.start())];
        match label.as_str().trim_end_matches([':', '.', ' ', '=', '-']) {
            "armor class" | "armour class" | "ac" if block.ac.is_none() => {
                // A sum counts only with its total.
                block.ac = match pattern!(r"^\d+(?: \([^()]*\))? ?\+").is_match(value) {
                    true => figure(pattern!(r"= ?(\d{1,3})\b"), value),
                    false => figure(pattern!(r"^(\d{1,3})\b"), value),
                };
                block.other_acs = other_acs(value);
            }
            "hit points" | "hp" if block.health.is_none() => block.health = health(value),
            "speed" if block.speed.is_empty() => block.speed = value.into(),
            "skills" => block.stealth = figure(pattern!(r"stealth ([-+] ?\d{1,2})\b"), value),
            "senses" => block.senses = value.into(),
            "initiative" => block.initiative = figure(pattern!(r"^([-+] ?\d{1,2})\b"), value),
            "challenge" | "challenge rating" | "cr" => {
                block.challenge = rating(value);
                block.experience = figure(pattern!(r"\((?:xp )?([\d,]{1,9})"), value);
            }
            label if label.contains("resist") => block.resistances += &format!("{value};"),
            label if label.contains("immun") => block.immunities += &format!("{value};"),
            label if label.contains("vulner") || label.starts_with("weak") => {
                block.vulnerabilities += &format!("{value};")
            }
            _ => {}
        }
    }
    abilities(&text, block);
}

/// What depends on a caster's level or on the number of players is no figure.
fn health(value: &str) -> Option<i32> {
    if pattern!(r"^[\d,]+ (?:per|for each|for every|times|x|plus)\b").is_match(value) {
        return None;
    }
    if let Some(found) = pattern!(r"^\(?(<dice>)\)?(?: ?\(?(\d{1,9})\)?)?[.,;]? ?$").captures(value) {
        return found.get(2).map_or_else(|| average_health(&found[1]), |listed| listed.as_str().parse().ok());
    }
    let listed = pattern!(r"^(\d{1,3}(?:,\d{3})+|\d{1,9})(?: ?[(\[]| ?[.,;]? ?$|[.,;]? [a-z]{2}|[,;]? \d+d\d)");
    figure(listed, value).or(figure(pattern!(r"^<dice> ?\((\d{1,9})\)"), value))
}

/// Those after the first, as in `12 (15 with mage armor)`.
pub fn other_acs(text: &str) -> Vec<(i32, String)> {
    let others = pattern!(r"[(,] ?(\d{1,2}) (?:\([^()]*\) )?(?:with |while |in )([^(),]+)").captures_iter(text);
    others.filter_map(|found| Some((found[1].parse().ok()?, found[2].trim().to_owned()))).collect()
}

fn abilities(text: &str, block: &mut Block) {
    let place = |name: &str| ability(name).unwrap_or(0);
    let row = pattern!(
        r"\bstr\w* dex\w* con\w* int\w* wis\w* cha\w* (?:scores? )?([-+\d() ]+)(?:mod\w* [-+\d ]+)?(?:saves? ([-+\d ]+))?"
    );
    if let Some(row) = row.captures(text) {
        let scores = pattern!(r"\([^()]*\)|[-+] ?\d+").replace_all(&row[1], " ");
        let numbers = |text: &str| -> Option<[Option<i32>; 6]> {
            Vec::from_iter(text.split_whitespace().map(|word| word.parse::<i8>().ok().map(i32::from))).try_into().ok()
        };
        block.scores = numbers(&scores).unwrap_or_default();
        block.saves = row.get(2).and_then(|saves| numbers(saves.as_str())).unwrap_or_default();
    } else {
        let each = pattern!(r"\b(<ability>):? (\d{1,2})\b(?: ?\(?[-+]?\d{1,2}\)? ([-+]\d{1,2})\b)?");
        for found in each.captures_iter(text) {
            block.scores[place(&found[1])] = found[2].parse().ok();
            block.saves[place(&found[1])] = found.get(3).and_then(|save| save.as_str().parse().ok());
        }
    }
    let listed = pattern!(r"(?:saving throws|saves)[:.]? ((?:<ability> ?[-+] ?\d+[,;]? ?)+)").captures(text);
    let listed = listed.as_ref().map_or("", |listed| &listed[1]);
    for found in pattern!(r"(<ability>) ?([-+] ?\d{1,2})").captures_iter(listed) {
        block.saves[place(&found[1])] = found[2].replace(' ', "").parse().ok();
    }
}
