//! The name and the kind of a monster, from the lines above its armour class.

use crate::markup::Line;
use crate::monsters::prose::{has_figures, lowered, titled};
use crate::monsters::title::{has_verb, is_label, is_title_case};
use crate::pattern::pattern;

/// The most lines that a name can be above the armour class.
const FARTHEST: usize = 12;

/// The place of the name among the lines above a block, and the name. Sentences below it are passed over.
pub fn find(lines: &[Line], below: &[Line]) -> Option<(usize, String)> {
    let is_own = |text: &str| !has_figures(text) || pattern!(r"(?i)^(?:hit points|hp)\b").is_match(text);
    let nearby = lines.iter().enumerate().rev().take(FARTHEST).take_while(|(_, line)| is_own(&line.text));
    // A name may look like a size, as Huge Giant Crab does, so only one line is taken for that.
    let size = nearby.clone().find(|(_, line)| is_size(&line.text)).map(|(place, _)| place);
    let above_size = nearby.clone().filter(|&(place, _)| size.is_none_or(|size| place < size));
    let mut names = above_size.filter_map(|(place, line)| Some((place, name_in(line)?)));
    let mut nearest = names.next();
    if let Some(((place, lower), (above, upper))) = nearest.as_ref().zip(names.clone().next())
        && above + 1 == *place
        && is_epithet(lower, &upper, below)
    {
        nearest = names.next();
    }
    // A few words in lower case below a heading are a subtitle.
    let is_sure = |(place, name): &(usize, String)| lines[*place].heading.is_some() || is_title_case(name);
    let heading = || names.next().filter(|&(place, _)| lines[place].heading.is_some());
    let in_bold = || {
        let is_subject = |line: &Line| !line.lead.is_empty() && line.text.starts_with(&format!("{} is ", line.lead));
        nearby.clone().find(|(_, line)| is_subject(line)).map(|(place, line)| (place, line.lead.clone()))
    };
    let (place, name) = nearest.clone().filter(is_sure).or_else(heading).or(nearest).or_else(in_bold)?;
    // Books print names in capitals.
    Some((place, if name.contains(char::is_lowercase) { name } else { titled(&name.to_lowercase()) }))
}

/// As "Guardian of the Forge" is below "Ash Warden". Only the block's own words tell that from a monster below a chapter.
fn is_epithet(lower: &str, upper: &str, block: &[Line]) -> bool {
    let is_called = |word: &str| {
        let called = format!("the {} ", word.to_lowercase());
        block.iter().take(FARTHEST * 3).any(|line| line.text.to_lowercase().contains(&called))
    };
    pattern!(r"(?i)^the | of ").is_match(lower)
        && upper.rsplit(' ').next().is_some_and(is_called)
        && !lower.split(' ').any(is_called)
}

fn name_in(line: &Line) -> Option<String> {
    if let Some(found) = pattern!(r"(?i)^name ?: ?(.+)").captures(&line.text) {
        return Some(found[1].into());
    }
    // The size, or the rating, may be on the name's own line.
    let after = pattern!(
        r"(?i)(?:,| -|:) <size> (?:<creature>|swarm)\b.*| \(<size> <creature>.*|(?:,| -)? \(?(?:cr|challenge) \d[\d/]*\)?$"
    );
    let name = after.replace(&line.text, "");
    let name = if line.heading.is_some() { name.trim_end_matches([':', '.']) } else { &name };
    let is_sentence = has_verb(name) && !is_title_case(name)
        || name.ends_with(['.', '!', '?', ':', ','])
        || name.contains(": ")
        || name.split(' ').count() > 8;
    let is_figure = pattern!(r"(?i)^(?:hit points|hp|speed|challenge|cr) \d|^(?:stat ?block|statistics|(?:size|type|creature|race|and|[ /&,])+)$").is_match(name);
    let is_name = line.heading.is_some() || !is_sentence && !is_label(name);
    (is_name && !is_figure && name.contains(char::is_alphabetic)).then(|| name.into())
}

pub fn is_size(text: &str) -> bool {
    let size = pattern!(
        r"(?i)^<size>(?: or <size>)?(?:,? (?:swarm|<creature>)|[^.]*(?:unaligned|neutral|evil|good|alignment))"
    );
    size.is_match(text) && text.len() < 120
}

/// As in `large plant, unaligned`, wherever that stands above the armour class.
pub fn kind(lines: &[Line]) -> String {
    let kind = pattern!(
        r"\b<size>(?: or <size>)?,? (?:swarm|<creature>).*|^type: .*|^<creature>\b.*(?:unaligned|neutral|evil|good)"
    );
    lines.iter().rev().find_map(|line| Some(kind.find(&lowered(&line.text))?.as_str().to_owned())).unwrap_or_default()
}
