//! What follows a hit or a failed save, gathered sentence by sentence.

use serde_json::{Value, json};

use super::words::{LONGEST, Words, figure_in};
use super::{extras, holds, states};
use crate::monsters::block::Block;
use crate::monsters::convert::damage::Damage;
use crate::monsters::convert::effect::{LASTING, spared};
use crate::monsters::convert::table::{Table, listed, named, put, put_all};
use crate::pattern::pattern;

/// The label that the words stand under.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Hit,
    Failure,
    SecondFailure,
    WorseFailure,
    /// `Failure or Success`, or `Hit or Miss`.
    Either,
    /// What comes only after the fight.
    Later,
    /// What depends on a sentence that was not understood.
    Unknown,
}

#[derive(Clone, Default)]
pub struct Outcome {
    /// The name of its action.
    pub name: String,
    pub stage: Stage,
    pub save: Option<(String, i32)>,
    pub damage: Vec<Damage>,
    /// Damage after a hit that a save resists.
    pub rider: Vec<Damage>,
    pub halves: bool,
    pub conditions: Vec<&'static str>,
    pub lasts: Option<i32>,
    /// The largest size that the sentence at hand is about.
    pub size: Option<String>,
    pub keys: Table,
    /// The keys of an `Effect` of the rules.
    pub effect: Table,
    pub traits: Traits,
    pub of_unit: Traits,
}

#[derive(Clone, Default)]
pub struct Traits(pub Vec<Table>);

impl Traits {
    /// Adds a trait, or more stats to one that is there.
    pub fn set(&mut self, name: &str, stats: Value) {
        if !self.has(name) {
            self.0.push(named(name));
        }
        if let (Some(keys), Some(stats)) = (self.get(name), stats.as_object()) {
            put_all(keys, stats);
        }
    }

    pub fn add(&mut self, name: &str) {
        self.set(name, Value::Null);
    }

    /// A stat that is false is not written, unless it is set so.
    pub fn deny(&mut self, name: &str, stat: &str) {
        self.add(name);
        self.get(name).into_iter().for_each(|keys| keys.extend([(stat.into(), false.into())]));
    }

    pub fn get(&mut self, name: &str) -> Option<&mut Table> {
        self.0.iter_mut().find(|keys| keys["like"] == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|keys| keys["like"] == name)
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|keys| keys["like"] != name);
    }
}

impl Outcome {
    /// Says whether all of a sentence was understood. If not, only its label and the damage that it opens with count.
    pub fn add(&mut self, sentence: &str, block: &Block) -> bool {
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
                || extras::read(&mut words, &mut tried, block)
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

    pub fn has_state(&self) -> bool {
        !self.conditions.is_empty() || !self.effect.is_empty() || self.has("ongoing") || self.has("swallows")
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys.contains_key(key)
    }

    /// Whether a condition or an effect can be added here. One size limit holds for all of them.
    pub fn admits_state(&mut self) -> bool {
        let is_new_limit =
            self.size.is_some() && self.keys.get("largest").and_then(Value::as_str) != self.size.as_deref();
        if !matches!(self.stage, Stage::Hit | Stage::Failure) || is_new_limit && self.has_state() {
            return false;
        }
        put(&mut self.keys, "largest", self.size.clone());
        true
    }

    /// All but its name, its roll, its targets and its damage.
    pub fn write(&mut self, keys: &mut Table) {
        if let Some((ability, dc)) = self.save.clone() {
            put(keys, "save", ability);
            put(keys, "dc", dc);
            let harm = if self.has("hit") { &self.rider } else { &self.damage };
            put(keys, "on_save", (!self.halves && !harm.is_empty()).then_some("none"));
        }
        put(keys, "rider", Vec::from_iter(self.rider.iter().map(Damage::to_value)));
        if self.has("swallows") {
            // The rules blind and restrain it.
            self.conditions.clear();
        }
        put(keys, "condition", self.conditions.first().copied());
        put(keys, "also", self.conditions.get(1).copied());
        if let Some(third) = self.conditions.get(2) {
            self.traits.set("Also", json!({ "condition": third }));
        }
        put_all(keys, &self.keys);
        put(keys, "effect", (!self.effect.is_empty()).then(|| self.effect.clone()));
        let goes_on =
            self.has_state() && (self.conditions != ["prone"] || !self.effect.is_empty() || self.has("ongoing"));
        put(keys, "lasts", Some(self.lasts.unwrap_or(LASTING)).filter(|&turns| goes_on && turns > 1));
        if self.conditions.is_empty() {
            self.traits.remove(states::UNTIL_MY_NEXT_TURN);
        }
        put(keys, "traits", Vec::from_iter(self.traits.0.iter().cloned().map(listed)));
    }
}
