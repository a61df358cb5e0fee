//! Holds the names on a sheet against those that are built in.

/// Letters, digits and plus signs, in lower case. So `Light Crossbow` is `lightcrossbow`.
fn bare(name: &str) -> String {
    name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric() || *letter == '+').collect()
}

/// The built-in name that is the same, but for its case, spaces and marks.
pub fn among<'a>(known: &'a [String], name: &str) -> Option<&'a str> {
    let name = bare(name);
    known.iter().map(String::as_str).find(|other| bare(other) == name)
}

/// The same, or else one that starts so. Foundry calls studded leather `studded`.
pub fn starting<'a>(known: &'a [String], start: &str) -> Option<&'a str> {
    let is_it = |other: &&str| !start.is_empty() && bare(other).starts_with(&bare(start));
    among(known, start).or_else(|| known.iter().map(String::as_str).find(is_it))
}

/// Whether a name is several built-in ones in a row, as `Flame Tongue Greatsword` is.
pub fn is_compound(known: &[String], name: &str) -> bool {
    const MOST_WORDS: usize = 8;
    fn covers(known: &[String], words: &[&str]) -> bool {
        words.is_empty()
            || (1..=words.len())
                .any(|cut| among(known, &words[..cut].concat()).is_some() && covers(known, &words[cut..]))
    }
    let words = Vec::from_iter(name.split([' ', ',', '(', ')']).filter(|word| !word.is_empty()));
    (1..=MOST_WORDS).contains(&words.len()) && covers(known, &words)
}

/// The ways in which books write a name that a tool has turned round, as in `Gnome, Rock` or `Potion of Healing (Greater)`.
pub fn readings(name: &str) -> Vec<String> {
    let Some((head, tail)) = name.trim_end_matches(')').split_once([',', '(']) else { return vec![name.into()] };
    let (head, tail) = (head.trim(), tail.trim());
    vec![name.into(), format!("{tail} {head}"), head.replacen(" of ", &format!(" of {tail} "), 1)]
}
