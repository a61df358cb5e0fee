//! Reads one sentence into an outcome: its label, and then clause after clause.

use serde_json::json;

use super::extras::{self, Monster};
use super::outcome::{Outcome, Stage};
use super::words::{LONGEST, Words, figure_in};
use super::{holds, states};
use crate::monsters::convert::effect::spared;
use crate::monsters::convert::table::put;
use crate::pattern::pattern;

impl Outcome {
    /// Says whether all of a sentence was understood. If not, only its label and the damage that it opens with count.
    pub fn add(&mut self, sentence: &str, monster: &Monster) -> bool {
        let mut words = Words(sentence);
        if self.success(&mut words) {
            return !words.goes_on();
        }
        self.label(&mut words);
        match self.stage {
            Stage::Later => return true,
            Stage::Unknown => return false,
            Stage::Hit | Stage::Failure => self.opening_damage(&mut words),
            _ => {}
        }
        let subject = pattern!(
            r"^(?:(?:the|that|an?) (?:(?:<condition>|swallowed|engulfed) )?(?:target|creature)(?:'s)?|its?|which)\b"
        );
        let mut tried = Self { size: None, ..self.clone() };
        if words.0.len() > LONGEST {
            return false;
        }
        while words.goes_on() {
            let is_read = tried.circumstance(&mut words)
                || extras::read(&mut words, &mut tried, monster)
                || holds::read(&mut words, &mut tried)
                || states::read(&mut words, &mut tried)
                || words.skip(subject);
            if !is_read {
                // A save that comes next would be made only in the circumstance that this sentence tells of.
                if sentence.contains("the following") {
                    self.stage = Stage::Unknown;
                }
                return false;
            }
        }
        *self = tried;
        true
    }

    fn success(&mut self, words: &mut Words) -> bool {
        if self.stage == Stage::Unknown || !words.skip(pattern!(r"^success:? ")) {
            return false;
        }
        self.halves |= self.stage != Stage::Later && words.skip(pattern!(r"^half damage(?: only)?"));
        if words.skip(pattern!(r"^the target is immune to this .* for (?:the next )?24 hours")) && self.save.is_some() {
            self.traits.add("Inures");
        }
        // To be put out of the monster's own space is to stand where the rules have it.
        words.skip(pattern!(
            r"^, and the target (?:is pushed 5 feet straight away from|moves to an unoccupied space within 5 feet of) .*|^the \w+ disappears$"
        ));
        if self.stage == Stage::Later {
            words.0 = "";
        } else {
            self.stage = Stage::Either;
        }
        true
    }

    fn label(&mut self, words: &mut Words) {
        if matches!(self.stage, Stage::Later | Stage::Unknown) {
            return;
        }
        if words.skip(pattern!(r"^(?:failure or success|hit or miss):? ")) {
            self.stage = Stage::Either;
        } else if let Some(found) = words.take(pattern!(r"^failure by (\d{1,2}) or more:? ")) {
            self.stage = Stage::WorseFailure;
            self.traits.set("Worse Failure", json!({ "by": figure_in(&found, 1) }));
        } else if words.skip(pattern!(r"^(?:first )?failure:? ")) {
            self.stage = Stage::Failure;
        } else if words.skip(pattern!(r"^second failure:? ")) {
            self.stage = Stage::SecondFailure;
        } else if words.skip(pattern!(r"^subsequent failures:? ")) {
            // They come in the fight only if the save is repeated there.
            self.stage = if self.keys.contains_key("repeat_save") { Stage::Unknown } else { Stage::Later };
        } else if words.skip(pattern!(r"^whenever the \w+ target finishes a long rest")) {
            self.stage = Stage::Later;
        } else if let Some(found) = words.take(pattern!(r"^(<ability>) saving throw: dc (\d{1,2})$")) {
            self.second_roll(&found[1][..3], figure_in(&found, 2).unwrap_or(10));
        }
    }

    /// An action has one save, which is against all of its conditions.
    fn second_roll(&mut self, ability: &str, dc: i32) {
        if self.save.is_some() || self.has_state() {
            self.stage = Stage::Unknown;
        } else {
            self.save = Some((ability.into(), dc));
        }
    }

    fn opening_damage(&mut self, words: &mut Words) {
        let is_rider = self.stage == Stage::Failure && self.keys.contains_key("hit");
        let parts = if is_rider { &mut self.rider } else { &mut self.damage };
        if parts.is_empty() {
            *parts = words.damage_after(pattern!(r"^")).unwrap_or_default();
        }
    }

    /// The opening of a sentence that holds for some targets.
    fn circumstance(&mut self, words: &mut Words) -> bool {
        let sized = pattern!(r"^if (?:the )?target is (?:an? )?(<size>) or smaller(?: creature)?(?:,| and\b)");
        let of_kind = pattern!(
            r"^if the target is (?:a creature(?: or a flammable object(?: that isn't being worn or carried)?| and doesn't already have an? [\w ]+| that isn't an? <creature>(?: or (?:<creature>|elf))*)?|a non-<creature> creature),"
        );
        if let Some(found) = words.take(sized) {
            self.size = Some(found[1].into());
        } else if let Some(found) = words.take(of_kind) {
            put(&mut self.keys, "spares", spared(&found[0]));
        } else {
            return words
                .skip(pattern!(r"^(?:is subjected to the following effect|must make the following saving throw)$"));
        }
        true
    }
}
