//! How often a feature can be used, from its notes and from its text.
//!
//! Whatever is not understood errs on the weak side. A power that comes back in some unknown way is used once, and one
//! that needs some circumstance is not used at all.

use super::block::{Feature, Section};
use super::circumstance::{is_about_reuse, is_condition, is_precondition};
use super::prose::{figure, number, sentences};
use crate::pattern::pattern;

#[derive(Default)]
pub struct Limit {
    /// The least roll of a d6 that brings it back.
    pub recharge: Option<i32>,
    pub uses: Option<i32>,
    pub short_rest: bool,
    pub is_once_a_turn: bool,
    /// In legendary actions.
    pub cost: Option<i32>,
    /// Whether it may never be allowed, for all that is understood.
    pub is_barred: bool,
    /// The notes and sentences that are not understood.
    pub unknown: Vec<String>,
}

impl Limit {
    pub fn of(feature: &Feature) -> Self {
        let mut limit = Self::default();
        let note = pattern!(r"(\d), ?(\d)($|[;,)])").replace_all(&feature.note, "$1 or $2$3");
        for clause in note.split([';', ',', '(', ')']).map(|clause| clause.trim_matches([' ', '.'])) {
            if !limit.add(clause) && !is_harmless(clause) {
                // A weapon may have a name or a kind in brackets.
                let is_remark = feature.has_attack_roll() && !is_frequency(clause) && !is_condition(clause);
                limit.add_unknown(clause, is_remark);
            }
        }
        if !feature.key().contains("spellcasting") {
            limit.add_text(feature);
        }
        limit
    }

    /// Whether it cannot be counted on in every turn.
    pub fn is_limited(&self) -> bool {
        self.recharge.is_some() || self.uses.is_some() || self.is_barred
    }

    /// Says whether the whole clause was understood.
    fn add(&mut self, clause: &str) -> bool {
        let recharge = pattern!(
            r"^(?:recharges?:? ?(?:on )?(?:an? )?(?:d6 )?(?:roll of )?)([1-6])(?: ?(?:-|or|to|/) ?([1-6])|\+| or higher)?$"
        );
        let times = pattern!(
            r"^(?:recharges? (?:after|on|with|at) (?:an? )?|(once|twice|thrice|<number>)(?: ?x| times?| uses?| charges?)? ?(?:/|per|an?|each|every)? ?)(daily|day|dawn|week|month|(?:short or long|short/long|short|long)? ?rest|sr|lr|encounter|combat|fight|battle|turn|round|)(?: each)?$"
        );
        if let Some(found) = recharge.captures(clause) {
            let [low, high] = [1, 2].map(|end| found.get(end).map_or(6, |face| face.as_str().parse().unwrap_or(6)));
            self.recharge = Some(6 - i32::abs(high - low));
        } else if let Some(cost) =
            figure(pattern!(r"^(?:costs?:? )?([1-9])(?: (?:legendary )?(?:actions?|points?))?$"), clause)
                .filter(|_| clause.len() > 1)
        {
            self.cost = Some(cost);
        } else if let Some(found) = times.captures(if clause == "daily" { "1/day" } else { clause }) {
            let count = found.get(1).map_or(1, |count| count_of(count.as_str()));
            match &found[2] {
                "turn" | "round" => self.is_once_a_turn = true,
                "" if !pattern!(r"use|charge|once").is_match(clause) || found.get(1).is_none() => return false,
                period => {
                    self.uses = Some(self.uses.map_or(count, |uses| uses.min(count)));
                    self.short_rest = pattern!(r"short|sr|encounter|combat|fight|battle").is_match(period);
                }
            }
        } else {
            return false;
        }
        true
    }

    fn add_unknown(&mut self, text: &str, is_remark: bool) {
        self.unknown.push(text.into());
        let comes_back = pattern!(r"recharge|again").is_match(text);
        if is_frequency(text) && (comes_back || !is_condition(text)) {
            self.uses = Some(1);
        } else if !is_remark {
            self.is_barred = true;
        }
    }

    fn add_text(&mut self, feature: &Feature) {
        let sentences = sentences(&feature.text);
        let has_roll =
            |sentence: &&str| pattern!(r"\bdc:? ?\d|<attack>[:.,]? ?[-+\d]|\d to hit|attack hits").is_match(sentence);
        let is_chosen = matches!(feature.section, Section::Actions | Section::BonusActions | Section::Legendary);
        let roll = sentences.iter().position(has_roll).filter(|_| is_chosen);
        for (place, sentence) in sentences.into_iter().enumerate() {
            // A limit on an attack's further damage is not the attack's. That damage is not dealt.
            let is_of_extra = pattern!(r"\b(?:plus|extra|additional) \d").is_match(sentence);
            if is_of_extra && feature.has_attack_roll() || self.add_sentence(sentence) {
                continue;
            }
            if roll.is_some_and(|roll| place < roll) && is_precondition(sentence, place == 0) {
                self.add_unknown(sentence, false);
            } else if roll.is_some_and(|roll| place > roll) && is_about_reuse(sentence) {
                self.unknown.push(sentence.into());
                self.uses = Some(1);
            }
        }
    }

    /// Says whether the sentence has any of the usual wordings of a limit.
    fn add_sentence(&mut self, sentence: &str) -> bool {
        let again = pattern!(
            r"(?:can't|cannot|can not) (?:be used|(?:take|use|do) [\w' -]{2,30}) again (?:until|for)|before (?:it can (?:use|do)|using|doing) [\w' -]{2,30} again"
        );
        let only = pattern!(
            r"\b(?:can|may) only (?:be used|use (?:this|it))|\b(?:used|use (?:this|it)(?: \w+)?|usable) only\b|\bonly usable"
        );
        let stated = pattern!(
            r"\b(?:<limit>|(?:once|twice|<number> times) (?:per|an?|each) (?:day|week|encounter|combat|fight|battle|(?:short or long |short |long )?rest))\b"
        );
        // A victim, too, may do something once a day.
        if pattern!(r"repeat|(?:target|creature) (?:can|may|must)[^,]*\b(?:once|again)").is_match(sentence) {
            return false;
        }
        if let Some(found) = stated.find(sentence) {
            self.add(found.as_str());
            // There may be a condition too.
            return !pattern!(r"\b(?:if|when|while|only)\b").is_match(sentence);
        } else if again.is_match(sentence)
            && pattern!(r"again until the start of (?:its|his|her|their) next turn").is_match(sentence)
        {
            self.is_once_a_turn = true;
        } else if again.is_match(sentence) && sentence.contains("rest") {
            self.add(if sentence.contains("short") { "1/short rest" } else { "1/day" });
        } else if again.is_match(sentence)
            || only.is_match(sentence) && !pattern!(r"once (?:per|a|each) turn").is_match(sentence)
            || pattern!(r"\brecharges?\b|\bcooldown\b").is_match(sentence) && !self.is_limited()
        {
            self.add_unknown(sentence, false);
        } else {
            return false;
        }
        true
    }
}

fn count_of(word: &str) -> i32 {
    let named = ["once", "twice", "thrice"].iter().position(|times| *times == word).map(|place| place as u32 + 1);
    named.or(number(word)).unwrap_or(1).cast_signed()
}

/// Notes that take nothing away, in a fight where a shapechanger keeps its best form and there is no lair.
fn is_harmless(clause: &str) -> bool {
    pattern!(
        r"^(?:|[\w ]*\bforms?(?: only)?|humanoid|hybrid|.* in (?:its )?lair|melee|ranged|thrown|versatile|magic(?:al)?|silvered|\+\d|(?:one|two|1|2)[- ]?h(?:and(?:s|ed)?)?|as the spell|psionics|(?:bonus )?action|reaction|at[- ]will|one each turn)$"
    )
    .is_match(clause)
}

fn is_frequency(text: &str) -> bool {
    pattern!(r"recharge|cooldown|again|\b(?:once|twice|times|per|every|daily|uses|charges?|rounds|turns|rest)\b|\d ?/")
        .is_match(text)
}
