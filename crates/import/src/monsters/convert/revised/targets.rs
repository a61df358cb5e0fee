//! Whom a saving throw is for, as in `each creature that isn't an Undead in a 20-foot Cone`.

use super::words::{LONGEST, Words, figure_in};
use crate::monsters::convert::action::usual_area;
use crate::monsters::convert::table::{Table, put};
use crate::monsters::prose::{conditions, creatures};
use crate::pattern::pattern;

/// How many a monster's own space usually has in it.
const IN_A_SPACE: u32 = 2;

#[derive(Default)]
pub struct Targets {
    count: Option<u32>,
    is_each: bool,
    pub are_foes: bool,
    shape: Option<(&'static str, u32)>,
    range: Option<i32>,
    pub largest: Option<String>,
    pub needs: Vec<&'static str>,
    only: Vec<&'static str>,
    never: Vec<&'static str>,
    /// How many its user can have swallowed.
    pub room: Option<i32>,
}

impl Targets {
    /// Reads as far as it can, and gives the words that are left.
    pub fn read<'a>(&mut self, text: &'a str) -> &'a str {
        let mut words = Words(text);
        while text.len() <= LONGEST
            && words.goes_on()
            && (self.place(&mut words) || self.kind(&mut words) || is_remark(&mut words))
        {}
        words.0
    }

    fn place(&mut self, words: &mut Words) -> bool {
        let shaped = pattern!(
            r"^in an? (\d{1,4})-foot[- ](?:(cone|emanation|cube)|long,? \d+-foot-wide (line)|radius(?:, \d+-foot-high)? (sphere|cylinder))"
        );
        if let Some(found) = words.take(shaped) {
            let shape = match found.iter().skip(2).flatten().next().map(|name| name.as_str()) {
                Some("cone") => "cone",
                Some("cube") => "cube",
                Some("line") => "line",
                Some("emanation") => "around",
                _ => "sphere",
            };
            self.shape = Some((shape, found[1].parse().unwrap_or(0)));
        } else if let Some(found) =
            words.take(pattern!(r"^within (\d{1,4}) <feet>(?: of (?:itself|it|the [\w'-]+)\b)?"))
        {
            self.range = figure_in(&found, 1);
        } else if words.skip(pattern!(
            r"^(?:in <who> (?:destination )?space|whose space <who> enters(?: for the first time during this move)?)"
        )) {
            self.range = self.range.or(Some(5));
            self.count = self.count.or(self.is_each.then_some(IN_A_SPACE));
        } else {
            return false;
        }
        true
    }

    fn kind(&mut self, words: &mut Words) -> bool {
        let state = pattern!(
            r"^(?:that is willing or )?(?:that has the|that is|) ?<condition>(?:,? (?:or )?<condition>)*(?: condition| by (?:it\b|the [\w'-]+))?"
        );
        if words.skip(pattern!(r"^the creature thrown and each creature in the destination space")) {
            self.count = Some(1);
        } else if let Some(found) = words.take(pattern!(r"^(?:up to )?(<number>)\b")) {
            self.count = figure_in(&found, 1).map(i32::cast_unsigned);
        } else if words.skip(pattern!(r"^(?:each|every|any|all)\b")) {
            self.is_each = true;
        } else if let Some(found) = words.take(pattern!(r"^(<size>) or smaller")) {
            self.largest = Some(found[1].into());
        } else if let Some(found) = words.take(state) {
            // A foe is willing only when it is charmed.
            self.needs.extend(conditions(&found[0].replace("willing", "charmed")));
        } else if let Some(found) = words.take(pattern!(r"^(?:(?:that )?isn't an? |non-)<creature>(?: or <creature>)*"))
        {
            self.never.extend(creatures(&found[0]));
        } else if let Some(found) = words.take(pattern!(r"^<creature>(?:,? (?:or |and )?<creature>)*\b")) {
            self.only.extend(creatures(&found[0]));
        } else if words.skip(pattern!(r"^living\b")) {
            self.never.extend(["construct", "undead"]);
        } else if words.skip(pattern!(r"^(?:enem(?:y|ies)|of (?:its|<who>) choice)\b")) {
            self.are_foes = true;
        } else if let Some(found) =
            words.take(pattern!(r"^\(<who> can have (?:only|up to) (<number>) creatures? swallowed at a time\)"))
        {
            self.room = figure_in(&found, 1);
        } else {
            return false;
        }
        true
    }

    /// Whether it is used as a melee attack is.
    pub fn is_at_hand(&self) -> bool {
        self.shape.is_none() && self.range.is_some_and(|feet| feet <= 10) && !self.is_around()
    }

    fn is_around(&self) -> bool {
        self.is_each && self.count.is_none() && self.needs.is_empty() && self.range.is_some()
    }

    /// How many it usually catches.
    pub fn area(&self) -> u32 {
        let all = if self.is_each && !self.needs.is_empty() { 9 } else { 1 };
        self.count.or(self.shape().map(|(shape, feet)| usual_area(shape, feet))).unwrap_or(all).max(1)
    }

    fn shape(&self) -> Option<(&'static str, u32)> {
        self.shape.or(self.range.filter(|_| self.is_around()).map(|feet| ("around", feet.cast_unsigned())))
    }

    pub fn write(&self, keys: &mut Table) {
        let size = self.shape().map(|(_, feet)| feet.cast_signed());
        put(keys, "ranged", !self.is_at_hand());
        put(keys, "range", self.range.max(size));
        put(keys, "reach", self.range.filter(|&feet| self.is_at_hand() && feet > 5));
        put(keys, "area", Some(self.area()).filter(|&area| area > 1));
        put(keys, "shape", self.shape().map(|(shape, _)| shape));
        put(keys, "size", size);
        put(keys, "needs", self.needs.clone());
        put(keys, "only", self.only.clone());
        put(keys, "never", self.never.clone());
    }
}

/// Words that change nothing for the rules.
fn is_remark(words: &mut Words) -> bool {
    let remarks = [
        pattern!(r"^(?:the (?:triggering )?)?(?:creatures?|targets?)\b(?: with the object)?"),
        pattern!(r"^(?:that )?can see the [\w'-]+(?: true form)?|^(?:that )?(?:it|the [\w'-]+(?: [\w'-]+)?) can see\b"),
        pattern!(r"^(?:centered on|originating from) (?:a|that) point"),
        pattern!(r"^originating from (?:itself|it\b|the [\w'-]+)(?: at its destination space| when the song starts)?"),
        pattern!(r"^that starts its turn(?: in the aura)?|^while it is babbling"),
        pattern!(r"^object that isn't being worn or carried|^that isn't currently affected by this \w+"),
        pattern!(r"^\((?:demons succeed automatically|a creature makes this save only once per turn[^()]*)\)"),
    ];
    remarks.into_iter().any(|remark| words.skip(remark))
}
