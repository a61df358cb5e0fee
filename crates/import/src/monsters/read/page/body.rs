//! Divides the lines below a block's head into features.
//!
//! The hard part is a line that only looks like a title, because a PDF broke a sentence before it. So the more surely the
//! last line ended its sentence, the less evidence a title needs.

use super::sections;
use crate::markup::Line;
use crate::monsters::block::{Block, Feature, Section, legendary_count};
use crate::monsters::prose::{ends_with_feet, has_figures, lowered};
use crate::monsters::title::{self, Evidence, Title};
use crate::pattern::pattern;

/// In lines.
const LONGEST_PARAGRAPH: usize = 20;

/// A feature whose lines are still being gathered.
struct Draft {
    section: Section,
    title: String,
    text: String,
    /// The note of its section's heading, such as `1/day each`.
    shared_note: String,
}

struct Body<'a> {
    block: &'a mut Block,
    drafts: Vec<Draft>,
    /// Whether the last draft may get more lines.
    is_open: bool,
    /// Whether the last line belonged to no feature, and ended in the middle of a sentence.
    is_in_stray: bool,
    section: Section,
    shared_note: String,
}

/// `level` is that of the heading with the monster's name, if it has one.
pub fn add_features(lines: &[Line], level: Option<usize>, block: &mut Block) {
    let lines = Vec::from_iter(lines.iter().map(with_title_first).flat_map(|line| with_inner_lines(&line)));
    let has_usual_actions = lines.iter().any(|line| sections::usual(&line.text) == Some(Section::Actions));
    let mut body = Body {
        block,
        drafts: Vec::new(),
        is_open: false,
        is_in_stray: false,
        section: Section::Traits,
        shared_note: String::new(),
    };
    for (place, line) in lines.iter().enumerate() {
        let next = lines.get(place + 1);
        let may_be_heading = !body.is_mid_sentence() || body.may_end_list() || stands_out(line) || line.follows_gap;
        let usual = sections::usual(&line.text).filter(|_| may_be_heading || line.text.starts_with(char::is_uppercase));
        let is_above_name = line.heading.zip(level).is_some_and(|(own, name)| own <= name);
        if usual.is_none() && is_above_name && !next.is_some_and(|next| has_figures(&next.text)) {
            break;
        }
        match usual.or_else(|| sections::unusual(line, next, has_usual_actions).filter(|_| may_be_heading)) {
            Some(section) => body.enter(section, &line.text),
            None if body.is_foot_of_page(line) => {}
            None => body.add(&lines[place..]),
        }
    }
    for Draft { section, title, text, shared_note } in body.drafts {
        let mut feature = Feature::new(section, &title, &text);
        feature.add_note(&shared_note);
        // A heading such as "Description" matters only if it has rules.
        if section != Section::Other || has_figures(&text) || lowered(&title).contains("actions") {
            block.features.push(feature);
        }
    }
}

/// `1/Day: Breath.` as `Breath (1/Day).`, and likewise `2x Claw:`.
fn with_title_first(line: &Line) -> Line {
    let note = pattern!(r"(?i)^(?:[(\[]([^()\[\]]{1,40})[)\]]|(<limit>|\dx))(?::| -)? ").captures(&line.text);
    let moved = note.and_then(|note| {
        let title = title::of_line(&line.text[note[0].len()..], "")?;
        let is_sure = title.evidence > Evidence::Weak && has_figures(title.rest);
        let (name, note) = (title.whole.trim_end_matches([' ', '.', ':', '-']), note.get(1).or(note.get(2))?.as_str());
        is_sure.then(|| Line { text: format!("{name} ({note}). {}", title.rest), lead: name.into(), ..line.clone() })
    });
    moved.unwrap_or_else(|| line.clone())
}

/// A paste may have lost its line breaks.
fn with_inner_lines(line: &Line) -> Vec<Line> {
    let parts = title::split_at_titles(&line.text);
    let first = Line { text: parts[0].into(), ..line.clone() };
    let inner = |text: &&str| Line { text: (*text).into(), at: line.at, follows_gap: true, ..Line::default() };
    [first].into_iter().chain(parts[1..].iter().map(inner)).collect()
}

fn stands_out(line: &Line) -> bool {
    line.heading.is_some() || !line.lead.is_empty()
}

fn has_roll(text: &str) -> bool {
    pattern!(r"(?i)<attack>[:.,]? ?[-+]|\d to hit").is_match(text)
}

impl Body<'_> {
    fn open(&self) -> Option<&Draft> {
        self.drafts.last().filter(|_| self.is_open)
    }

    fn is_mid_sentence(&self) -> bool {
        let has_ended = |text: &str| text.is_empty() || text.ends_with(['.', '!']) && !ends_with_feet(text);
        self.open().is_some_and(|open| !has_ended(&open.text))
    }

    fn has_title_alone(&self) -> bool {
        self.open().is_some_and(|open| open.text.is_empty())
    }

    /// The books give lair actions no titles, and a list may have lost its bullets.
    fn has_whole_lair_action(&self) -> bool {
        self.open().is_some_and(|open| open.text.ends_with("in a row:") || open.text.ends_with("successful one."))
    }

    /// Neither a list of spells nor the words that announce a list of options end with a full stop.
    fn may_end_list(&self) -> bool {
        self.open().is_some_and(|Draft { title, text, .. }| match lowered(title).contains("spellcasting") {
            true => text.contains(':') && !pattern!(r"(?i)(?:[,:]| of| and| from| with| to)$").is_match(text),
            false => text.ends_with(':') && pattern!(r"following|below").is_match(text) && !has_figures(text),
        })
    }

    fn is_foot_of_page(&self, line: &Line) -> bool {
        pattern!(r"^(?:\d{1,3} )?System Reference Document|^Not for resale|^\d{1,3}$").is_match(&line.text)
            && (line.text.len() > 3 || !self.is_mid_sentence())
    }

    fn enter(&mut self, section: Section, heading: &str) {
        let read = Feature::new(section, heading, "");
        (self.section, self.is_open, self.is_in_stray, self.shared_note) = (section, false, false, String::new());
        match section {
            Section::Other => self.start(heading, ""),
            Section::Legendary => {
                self.block.legendary = legendary_count(&read.note);
                self.block.strays.push(String::new());
            }
            _ if pattern!(r"\bdaily\b").is_match(&read.key()) => self.shared_note = "1/day".into(),
            _ => self.shared_note = read.note,
        }
    }

    fn start(&mut self, title: &str, text: &str) {
        let shared_note = self.shared_note.clone();
        self.drafts.push(Draft { section: self.section, title: title.into(), text: text.into(), shared_note });
        self.is_open = true;
    }

    /// Adds the first of `lines`.
    fn add(&mut self, lines: &[Line]) {
        let (line, next) = (&lines[0], lines.get(1));
        let mut paragraph =
            lines.iter().take(1).chain(lines[1..].iter().take(LONGEST_PARAGRAPH).take_while(|line| !line.follows_gap));
        let is_quoted = self.section == Section::Other;
        let title =
            title::of_line(&line.text, &line.lead).filter(|title| !is_quoted && self.starts_feature(title, line, next));
        let goes_on = is_quoted
            || !line.text.starts_with(char::is_uppercase)
            || self.is_mid_sentence()
            || !line.follows_gap
            || paragraph.any(|line| is_rules(&line.text));
        let has_had_roll = self.open().is_none_or(|open| has_roll(&open.text) && !self.is_mid_sentence());
        let is_listed = line.follows_gap || line.text.starts_with(['•', '-', '*']) || self.has_whole_lair_action();
        if let Some(title) = title {
            self.start(title.whole, title.rest);
        } else if self.section == Section::Lair && (self.open().is_none() || is_listed && !self.has_title_alone()) {
            self.start("Lair Action", line.text.trim_start_matches(['•', '-', '*', ' ']));
        } else if has_roll(&line.text) && has_had_roll && !is_quoted {
            // An attack whose title was not recognised must not join another.
            let start = pattern!(r"(?i)<attack>|[-+]\d+ to hit").find(&line.text).map_or(0, |found| found.start());
            self.start(if start == 0 { "Attack" } else { &line.text[..start] }, &line.text[start..]);
        } else if let Some(open) =
            self.drafts.last_mut().filter(|open| self.is_open && (goes_on || open.text.is_empty()))
        {
            open.text += &format!("{}{}", if open.text.is_empty() { "" } else { " " }, line.text);
        } else {
            self.add_stray(line);
        }
    }

    fn add_stray(&mut self, line: &Line) {
        match self.block.strays.last_mut().filter(|_| !line.follows_gap) {
            Some(stray) => *stray += &format!(" {}", line.text),
            None => self.block.strays.push(line.text.clone()),
        }
        if self.section == Section::Legendary && self.block.legendary.is_none() {
            self.block.legendary = self.block.strays.last().and_then(|text| legendary_count(&lowered(text)));
        }
        (self.is_open, self.is_in_stray) = (false, !line.text.ends_with('.'));
    }

    fn starts_feature(&self, title: &Title, line: &Line, next: Option<&Line>) -> bool {
        // Alone on its line, a title has a text below it, and not more of a list of spells.
        let more_spells = pattern!(r"(?i)^(?:\d+(?:\w\w level|/day)|[a-z]\w*,)");
        let is_text = |next: &Line| !more_spells.is_match(&next.text) && sections::usual(&next.text).is_none();
        if title.rest.is_empty() && !stands_out(line) && !next.is_some_and(is_text) {
            return false;
        }
        let Some(open) = self.open() else {
            return title.evidence > Evidence::Weak || line.follows_gap || !self.is_in_stray;
        };
        // People leave out a last full stop.
        let ends_list = self.may_end_list();
        let last_words = pattern!(r"(?i)\b(?:damage|attacks?|one|turn|success|prone|hours|minute)$");
        let may_have_ended = ends_list || last_words.is_match(&open.text);
        let after = if title.rest.is_empty() { next.map_or("", |next| &next.text) } else { title.rest };
        let starts_sentence = after.starts_with(char::is_uppercase);
        match title.evidence {
            Evidence::Certain => true,
            _ if open.text.is_empty() => stands_out(line) || line.follows_gap && title.evidence == Evidence::Styled,
            Evidence::Styled if self.is_mid_sentence() => {
                line.follows_gap || stands_out(line) && starts_sentence || may_have_ended && starts_sentence
            }
            Evidence::Styled => true,
            Evidence::Weak if pattern!(r"(?i)^(?:on a |hit\b|failure|success)").is_match(after) => false,
            Evidence::Weak => {
                !self.is_mid_sentence() || may_have_ended && line.follows_gap || ends_list && starts_sentence
            }
        }
    }
}

/// Tells a further paragraph of a feature from the lore that may follow a stat block.
fn is_rules(text: &str) -> bool {
    pattern!(
        r"(?i)target|saving throw|damage|hit points|at will|\bsave\b|\bturn\b|\bdc \d|attack(?: roll)?:|\d f(?:ee)?t"
    )
    .is_match(text)
}
