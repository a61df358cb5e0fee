//! Finds the stat blocks in a page of text.
//!
//! A block is known by its armour class, with hit points or a size nearby. Its `name` is above that. Its `head` has its
//! figures, and its `body` the features, in `sections`. It goes on until the next block, or a heading that is not its own.

mod body;
mod head;
mod name;
mod sections;

use crate::exchange::Fault;
use crate::markup::{self, Line};
use crate::monsters::block::{Block, Broken, Found};
use crate::monsters::prose::{has_figures, lowered};
use crate::monsters::title::{self, Evidence, Title};
use crate::pattern::pattern;
pub use head::other_acs;

/// The most lines between a block's size and its armour class, or between that and its hit points.
const NEAR: usize = 4;

/// Where a block starts.
struct Start {
    /// The line with its name.
    first: usize,
    armour: usize,
    name: String,
}

pub fn blocks(text: &str) -> Result<Vec<Found>, Fault> {
    let lines = markup::lines(text);
    let starts = starts(&lines)?;
    if let Some(line) = lines.iter().find(|line| starts.is_empty() && is_of_another_game(line)) {
        return Err(of_another_game(line, "this"));
    }
    let ends = starts.iter().skip(1).map(|next| next.first).chain([lines.len()]);
    let mut blocks = Vec::from_iter(starts.iter().zip(ends).map(|(start, end)| block(start, &lines[..end])));
    // What stands just above any later block is quoted by the one before it.
    if let Some((Ok(block), start)) = blocks.first_mut().zip(starts.first()) {
        block.strays.extend(lines[start.first.saturating_sub(NEAR)..start.first].iter().map(|line| line.text.clone()));
    }
    Ok(blocks)
}

/// Adds the text that stands beside a monster's data in a note. It is only quoted if the data has features of its own.
pub fn add_text(text: &str, block: &mut Block) {
    let lines = markup::lines(text);
    if block.features.is_empty() && block.like.is_none() {
        body::add_features(&lines, None, block);
    } else {
        block.strays.extend(lines.into_iter().map(|line| line.text));
    }
}

fn starts(lines: &[Line]) -> Result<Vec<Start>, Fault> {
    let mut starts: Vec<Start> = Vec::new();
    for (place, line) in lines.iter().enumerate() {
        let after = starts.last().map_or(0, |last| last.armour + 1);
        let has_size =
            || lines[place.saturating_sub(NEAR).max(after)..place].iter().any(|above| name::is_size(&above.text));
        let has_armour = || (place..lines.len()).take(NEAR).any(|below| is_armour(&lines[below..]));
        // A feature may give the figures of a wall or a web.
        let is_in_sentence =
            || place > 0 && pattern!(r"\b(?:has|have|with|an?|is|of|and)$|\($").is_match(&lines[place - 1].text);
        if is_armour(&lines[place..]) && !is_in_sentence() && (has_health(&lines[place..]) || has_size()) {
            let nameless = || match lines[place..].iter().take(NEAR).find(|line| is_of_another_game(line)) {
                Some(line) => of_another_game(line, "this"),
                None => Fault::new(line.at, "this stat block has no name").help("put it on a line of its own above"),
            };
            let (above, name) = name::find(&lines[after..place], &lines[place..]).ok_or_else(nameless)?;
            starts.push(Start { first: after + above, armour: place, name });
        } else if pattern!(r"(?i)^(?:hit points|hp):? \d+ ?\(\d+d").is_match(&line.text) && has_size() && !has_armour()
        {
            return Err(Fault::new(line.at, "this stat block has no armour class above its hit points"));
        }
    }
    Ok(starts)
}

/// `lines` end where the block does.
fn block(Start { first, armour, name }: &Start, lines: &[Line]) -> Found {
    let broken = |fault| Broken { name: name.clone(), fault };
    let (above, own) = (&lines[first + 1..*armour], &lines[*armour..]);
    let (top, body) = own.split_at(head_length(own));
    if let Some(line) = above.iter().chain(own.iter().take(top.len() + NEAR)).find(|line| is_of_another_game(line)) {
        return Err(broken(of_another_game(line, &format!("`{name}`"))));
    }
    let mut block = Block { name: name.clone(), kind: name::kind(&lines[*first..*armour]), ..Block::default() };
    // Some put the hit points or the rating above the armour class.
    let is_figure = |line: &&Line| pattern!(r"(?i)^(?:hit points|hp|speed|challenge|cr)\b:? ?\d").is_match(&line.text);
    head::read(&joined(above.iter().filter(is_figure).chain(top)), &mut block);
    if let Some(lacking) = block.lacking() {
        let is_its = |line: &&Line| block.ac.is_some() && pattern!(r"(?i)^(?:hit points|hp)\b").is_match(&line.text);
        let at = top.iter().find(is_its).unwrap_or(&own[0]).at;
        return Err(broken(Fault::new(at, format!("`{name}` has no figure for its {lacking}"))));
    }
    let is_health = |line: &Line| pattern!(r"(?i)\b(?:hit points|hp|hit dice)\b|^[\d(]").is_match(&line.text);
    block.strays.extend(above.iter().chain(top).filter(|line| !is_health(line)).map(|line| line.text.clone()));
    body::add_features(body, lines[*first].heading, &mut block);
    Ok(block)
}

/// The head ends at the first section or feature. Before the challenge rating, a label that is not known is passed over.
fn head_length(lines: &[Line]) -> usize {
    let is_rules = |text: &str| has_figures(text) && pattern!(r"(?i)\bdc\b|to hit|attack|damage").is_match(text);
    let is_surely_body = |&place: &usize| sections::usual(&lines[place].text).is_some() || is_rules(&lines[place].text);
    let end = (1..lines.len()).find(is_surely_body).unwrap_or(lines.len());
    let is_rating = |line: &Line| pattern!(r"(?i)\b(?:challenge(?: rating)?|cr):? \d").is_match(&line.text);
    let rating = lines[..end].iter().position(is_rating);
    // A long list, or a table of abilities, may go on in a line of its own.
    let goes_on =
        pattern!(r"(?i)^(?:<type>|<condition>|paralyzed|exhaustion|<ability>|mod|save)\b ?(?:<ability>|save|\d|$)");
    let is_feature = |title: Title| {
        !goes_on.is_match(title.name)
            && (title.evidence > Evidence::Weak || rating.is_some() || title.whole != title.name)
    };
    let starts_feature =
        |&place: &usize| title::of_line(&lines[place].text, &lines[place].lead).is_some_and(is_feature);
    (rating.unwrap_or(0) + 1..end).find(starts_feature).unwrap_or(end)
}

fn joined<'a>(lines: impl IntoIterator<Item = &'a Line>) -> String {
    lowered(&Vec::from_iter(lines.into_iter().map(|line| line.text.as_str())).join(" "))
}

/// Whether the first line gives an armour class. The figure may be on the next.
fn is_armour(lines: &[Line]) -> bool {
    lines[0].text.starts_with(['A', 'a'])
        && pattern!(r"^(?:armou?r class|ac)(?:[:.=]| -| =)? ?\d").is_match(&joined(&lines[..lines.len().min(2)]))
}

fn has_health(lines: &[Line]) -> bool {
    let starts = |line: &Line| pattern!(r"(?i)^(?:hit points|hp)(?:(?:[:.=]| -| =)? ?\(?\d|:?$)").is_match(&line.text);
    lines.iter().take(NEAR + 2).any(starts) || pattern!(r"(?i)\b(?:hit points|hp):? \d+").is_match(&lines[0].text)
}

/// Other games and editions have an armour class and hit points too, but other saves.
fn is_of_another_game(line: &Line) -> bool {
    pattern!(r"(?i)\bfort(?:itude)?:? [-+]?\d+[^.]{0,40}\bref(?:lex)?:? [-+]?\d|\bflat-footed \d|\bthac0\b")
        .is_match(&line.text)
}

fn of_another_game(line: &Line, who: &str) -> Fault {
    Fault::new(
        line.at,
        format!("{who} is a stat block of Pathfinder or of an older edition, which warodds does not read"),
    )
    .help("only those of fifth edition are read. For another game, write its rules and give its units in a sheet")
}
