//! A unit's `left_out`: what its block says that the unit does not do.
//!
//! A reader of prose says which sentences it did not understand. Apart from that, the dice, DCs and bonuses to hit of each
//! sentence are held against the keys that were written. So no figure is lost in silence, even by a reader's mistake.

use rustc_hash::FxHashSet;
use serde_json::Value;
use warodds_lang::dice::Dice;

use super::bearing::{self, NOT_MODELLED};
use super::table::Table;
use super::{blows, habits};
use crate::monsters::block::Feature;
use crate::monsters::limit::Limit;
use crate::monsters::prose::{conditions, has_figures, lowered, sentences};
use crate::pattern::pattern;

const OTHER_TOPICS: [(&str, &str); 18] = [
    ("wake", "waking early"),
    ("penalty", "a penalty"),
    ("underwater", "water"),
    ("around corners", "its area"),
    ("obscured", "its area"),
    ("living", "sparing what is not alive"),
    ("killed", "what happens at 0 health"),
    ("lasts until", "how it ends"),
    ("swallow", "a detail of swallowing"),
    ("regurgitat", "a detail of swallowing"),
    ("grappl", "a detail of the grapple"),
    (" moved ", "a charge"),
    ("hit points or fewer", "what it does at low health"),
    ("by 5 or more", "a worse failure"),
    ("0 hit points", "what happens at 0 health"),
    ("immune", "later immunity"),
    ("or a creature enters", "catching more as it moves"),
    ("it can replace one", "another choice"),
];

#[derive(Default)]
pub struct Omissions(Vec<String>);

#[derive(PartialEq)]
enum Figure {
    Dice(String),
    Dc(i64),
    Hit(i64),
}

impl Omissions {
    pub fn note(&mut self, note: impl Into<String>) {
        self.0.push(note.into());
    }

    /// Nothing of a text is used. `label` says what it is.
    pub fn whole(&mut self, label: &str, written: &str) {
        self.quote(label, &Vec::from_iter(sentences(written).into_iter().filter(|sentence| has_figures(sentence))));
    }

    /// Nothing of a feature is used. `kind` is a word such as `action`.
    pub fn feature(&mut self, feature: &Feature, kind: &str) {
        if bearing::has_none(feature) {
            return;
        }
        let note = Some(&feature.note).filter(|note| has_figures(note)).map(|note| format!("{note}. "));
        self.whole(&format!("{} ({kind})", feature.name), &(note.unwrap_or_default() + &feature.written));
    }

    /// A feature is not used, since its limit may never allow that.
    pub fn barred(&mut self, feature: &Feature, limit: &Limit) {
        let is_telling = |sentence: &&str| has_figures(sentence) || limit.unknown.contains(&lowered(sentence));
        let note = Some(feature.note.as_str()).filter(|note| !note.is_empty());
        let quotes = note.into_iter().chain(sentences(&feature.written).into_iter().filter(is_telling));
        self.quote(&format!("{} (its limit is not modelled)", feature.name), &Vec::from_iter(quotes));
    }

    /// A feature has become `keys`, but for the pieces of its text or its notes that are `unread`.
    pub fn rest(&mut self, feature: &Feature, unread: &[String], keys: &[&Table]) {
        let mut used = Vec::new();
        for (key, value) in keys.iter().copied().flatten() {
            add_figures(key, value, &mut used);
        }
        self.part(feature, unread, |sentence, is_unread| {
            let unused = Vec::from_iter(figures(sentence).into_iter().filter(|figure| !take(figure, &mut used)));
            let is_lost = !unused.is_empty() || is_unread && !blows::cover(sentence);
            (is_lost && !bearing::sentence_has_none(sentence) && !habits::cover(sentence, feature)).then_some(unused)
        });
    }

    /// A feature has been read clause by clause, so all of it is used but for what is `unread`.
    pub fn clauses(&mut self, feature: &Feature, unread: &[String]) {
        self.part(feature, unread, |_, is_unread| is_unread.then(Vec::new));
    }

    /// `lost` gives the figures that a sentence loses, if it loses anything.
    fn part(&mut self, feature: &Feature, unread: &[String], mut lost: impl FnMut(&str, bool) -> Option<Vec<Figure>>) {
        let notes = Vec::from_iter(unread.iter().map(String::as_str).filter(|piece| feature.note.contains(piece)));
        if !notes.is_empty() {
            self.quote(&format!("part of {} (a note on its use)", feature.name), &notes);
        }
        let (mut topics, mut quotes) = (Vec::new(), Vec::new());
        for (place, written) in sentences(&feature.written).into_iter().enumerate() {
            let sentence = lowered(written);
            if let Some(unused) = lost(&sentence, unread.iter().any(|piece| sentence.contains(piece.as_str()))) {
                let topic = topic(&sentence, &unused).unwrap_or_else(|| format!("sentence {}", place + 1));
                topics.extend((!topics.contains(&topic)).then_some(topic));
                quotes.push(written);
            }
        }
        // A sentence that only goes on from another needs no name of its own.
        if topics.iter().any(|topic| !topic.starts_with("sentence")) {
            topics.retain(|topic| !topic.starts_with("sentence"));
        }
        if !quotes.is_empty() {
            self.quote(&format!("part of {} ({})", feature.name, topics.join(", ")), &quotes);
        }
    }

    pub fn quote(&mut self, label: &str, sentences: &[&str]) {
        self.note(if sentences.is_empty() {
            label.into()
        } else {
            format!("{label}: “{}”", sentences.join(". ").replace(['“', '”', '"'], "'"))
        });
    }

    pub fn into_list(mut self) -> Vec<String> {
        let mut seen = FxHashSet::default();
        self.0.retain(|note| seen.insert(note.clone()));
        self.0
    }
}

/// Whether a figure is among those that are used. Dice count once each, but a DC may be named again.
fn take(figure: &Figure, used: &mut Vec<Figure>) -> bool {
    let place = used.iter().position(|other| other == figure);
    if let (Some(place), Figure::Dice(_)) = (place, figure) {
        used.swap_remove(place);
    }
    place.is_some()
}

fn figures(sentence: &str) -> Vec<Figure> {
    // A weapon is held in one hand.
    let sentence = pattern!(r"\d+ ?\([^()]*\) \w+ damage (?:if|when) [^,.]*?two hands").replace_all(sentence, "");
    // Nor do these count: a span of time, a grown size or a cantrip that the keys allow for, and more of one wound.
    let allowed_for = pattern!(
        r"\(<dice>\) minutes|\(<dice>\) \w+ damage while enlarged|^.*with shillelagh.*|wound increases by .*|stanch the wound .*|rolls? a d\d+(?:$| to determine)|increases by 1d6 for each level|can add a d4|^while outdoors.*|^the [\w -]+ magically calls <dice>"
    );
    let sentence = allowed_for.replace_all(&sentence, "");
    let any = pattern!(r"\b(<dice>|d\d{1,3})\b|\bdc:? ?(\d+)|([-+]? ?\d+) to hit|attack(?: roll)?[:.,]? ?([-+] ?\d+)");
    let number = |text: &str| text.replace(' ', "").parse().unwrap_or(i64::MAX);
    let figures = any.captures_iter(&sentence).map(|found| match (found.get(1), found.get(2)) {
        (Some(dice), _) => Figure::Dice(usual_notation(dice.as_str())),
        (_, Some(dc)) => Figure::Dc(number(dc.as_str())),
        _ => Figure::Hit(number(found.get(3).or(found.get(4)).map_or("", |bonus| bonus.as_str()))),
    });
    figures.collect()
}

fn usual_notation(dice: &str) -> String {
    Dice::parse(&dice.replace(' ', "")).map_or_else(|_| dice.into(), |dice| dice.to_string())
}

fn add_figures(key: &str, value: &Value, figures: &mut Vec<Figure>) {
    match (key, value) {
        (_, Value::Array(items)) => items.iter().for_each(|item| add_figures(key, item, figures)),
        (_, Value::Object(pairs)) => pairs.iter().for_each(|(key, value)| add_figures(key, value, figures)),
        ("damage" | "extra_damage" | "amount" | "heal" | "delay", Value::String(dice)) => {
            figures.push(Figure::Dice(dice.clone()))
        }
        ("dc" | "escape" | "spell_dc", _) => figures.extend(value.as_i64().map(Figure::Dc)),
        ("die", Value::String(die)) => {
            figures.extend((1..=9).map(|count| Figure::Dice(format!("{count}{}", &die[1..]))))
        }
        ("hit" | "spell_attack", _) => figures.extend(value.as_i64().map(Figure::Hit)),
        _ => {}
    }
}

/// What a sentence is about, in a few words that are not the book's.
fn topic(sentence: &str, unused: &[Figure]) -> Option<String> {
    let named = NOT_MODELLED.iter().chain(&OTHER_TOPICS).find(|(word, _)| sentence.contains(word));
    let figure = unused.first().map(|figure| match figure {
        Figure::Dice(dice) => format!("a roll of {dice}"),
        Figure::Dc(dc) => format!("a DC of {dc}"),
        Figure::Hit(bonus) => format!("an attack at {bonus:+}"),
    });
    let condition = || conditions(sentence).first().map(|condition| format!("a detail of being {condition}"));
    named.map(|&(_, topic)| topic.into()).or(figure).or_else(condition)
}
