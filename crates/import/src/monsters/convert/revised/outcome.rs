//! What follows a hit or a failed save.

use serde_json::{Value, json};

use crate::monsters::convert::damage::Damage;
use crate::monsters::convert::effect::LASTING;
use crate::monsters::convert::table::{Table, listed, named, put, put_all};

pub const UNTIL_MY_NEXT_TURN: &str = "Until My Next Turn";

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
            self.traits.remove(UNTIL_MY_NEXT_TURN);
        }
        put(keys, "traits", Vec::from_iter(self.traits.0.iter().cloned().map(listed)));
    }
}
