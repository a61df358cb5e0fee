//! An action with an attack roll or a saving throw: what leads up to it, the roll, and what follows.

use serde_json::json;

use super::extras::{Monster, plight};
use super::outcome::{Outcome, Stage};
use super::states::DISABLING;
use super::targets::Targets;
use super::words::{Words, figure_in};
use crate::monsters::block::{Block, Feature, Section};
use crate::monsters::circumstance::is_condition;
use crate::monsters::convert::action::{Action, is_for_heroes, mean, put_damage};
use crate::monsters::convert::table::{Table, make_feature, put};
use crate::monsters::limit::Limit;
use crate::monsters::prose::{conditions, figure, has_figures, sentences};
use crate::pattern::pattern;

/// About what it is worth in damage to cost a foe its turn.
const LOST_TURN: f64 = 15.0;

/// `None` if it does nothing that the rules model.
pub fn read(feature: &Feature, block: &Block) -> Option<Action> {
    unlimited(&feature.name, &feature.text, block)?.under(Limit::of(feature))
}

/// The keys of the action that a text calls `name`. What that one says of others is not followed.
pub fn of_action_called(name: &str, block: &Block) -> Option<Table> {
    let feature = block.section(Section::Actions).find(|action| action.key() == name)?;
    Some(read(feature, &Block::default()).filter(|action| !action.is_limited)?.keys())
}

/// Says whether all of it was understood.
pub fn add_sentence(outcome: &mut Outcome, sentence: &str, block: &Block) -> bool {
    outcome.add(sentence, &Monster { name: &block.name, action_called: &|name| of_action_called(name, block) })
}

pub fn unlimited(name: &str, text: &str, block: &Block) -> Option<Action> {
    let outcome = Outcome { name: name.into(), ..Outcome::default() };
    let opening = pattern!(
        r"(melee or ranged|melee|ranged) attack roll: ([-+]) ?(\d{1,2})|(<ability>) saving throw: dc (\d{1,2})|^<who> swallows an? (<size>) or smaller target it is grappling"
    );
    let found = opening.captures(text)?;
    let (lead, rest) = (&text[..found.get(0)?.start()], &text[found.get(0)?.end()..]);
    let mut reading = Reading { outcome, targets: Targets::default(), unread: Vec::new(), block };
    reading.lead(lead);
    if let Some(kind) = found.get(1) {
        return reading.attack(kind.as_str(), figure_in(&found, 3)? * if &found[2] == "-" { -1 } else { 1 }, rest);
    }
    reading.outcome.stage = Stage::Failure;
    if let Some(size) = found.get(6) {
        reading.targets.read(&format!("one {} or smaller grappled creature within 5 feet", size.as_str()));
        reading.outcome.keys.extend(["automatic", "swallows"].map(|key| (key.into(), true.into())));
        return reading.save(rest.strip_prefix(". ").unwrap_or(rest));
    }
    reading.outcome.save = Some((found[4][..3].into(), figure_in(&found, 5)?));
    let (targets, rest) = rest.split_at(pattern!(r"\b(?:first )?failure\b").find(rest)?.start());
    reading.targets(targets)?;
    reading.save(rest)
}

struct Reading<'b> {
    outcome: Outcome,
    targets: Targets,
    unread: Vec<String>,
    block: &'b Block,
}

impl Reading<'_> {
    /// One sentence before the roll may only say how it looks.
    fn lead(&mut self, text: &str) {
        let text = pattern!(r"\bresponse\W*$").replace(text, "");
        for (place, sentence) in sentences(text.trim()).into_iter().enumerate() {
            put(&mut self.outcome.keys, "magical", pattern!(r"\bmagic(?:al|ally)?\b").is_match(sentence));
            let is_looks = place == 0 && !has_figures(sentence) && conditions(sentence).is_empty();
            if self.preparation(sentence).is_none() && !is_looks {
                self.unread.push(sentence.into());
            }
        }
    }

    fn preparation(&mut self, sentence: &str) -> Option<()> {
        let (Self { outcome, targets, .. }, mut words) = (self, Words(sentence));
        let throws = pattern!(r"^<who> throws an? ([\w ]+ grappled) by it to a space it can see within (\d{1,3}) feet");
        let among = pattern!(
            r"through the spaces of (<size> or smaller) creatures|contains one or more (<size> or smaller) creatures"
        );
        if let Some(found) = among.captures(sentence) {
            targets.read(found.get(1).or(found.get(2))?.as_str());
        }
        if let Some(stats) = super::turns::movement(&mut words) {
            outcome.traits.set("Move", stats);
        } else if let Some(found) = words.take(throws) {
            targets.read(&found[1]);
            outcome.traits.set("Push", json!({ "feet": figure_in(&found, 2) }));
            outcome.traits.add("Lets Go");
        } else if let Some(found) = words.take(pattern!(r"^each creature whose space <who> enters")) {
            targets.read(&found[0]);
        } else if pattern!(r"lasts until <who> concentration (?:on it )?ends").is_match(sentence) {
            put(&mut outcome.keys, "concentration", true);
        } else if let Some(found) = words.take(pattern!(r"^the \w+ fills (an? \d.* point)$")) {
            targets.read(&format!("in {}", &found[1])).is_empty().then_some(())?;
        } else if sentence.ends_with("while it doesn't have the incapacitated condition") {
            outcome.traits.add("Willed");
            targets.read(pattern!(r"in an? \d+-foot emanation").find(sentence).map_or("", |found| found.as_str()));
        } else if let Some(found) =
            pattern!(r"(?:at a point it can see|jump to a space|by a creature) (within \d+ feet)").captures(sentence)
        {
            targets.read(&found[1]);
        } else {
            among.find(sentence)?;
        }
        Some(())
    }

    /// `None` if words that are not understood may narrow them.
    fn targets(&mut self, text: &str) -> Option<()> {
        for (place, sentence) in sentences(text.trim()).into_iter().enumerate() {
            let left = if place == 0 { self.targets.read(sentence) } else { sentence };
            if left.is_empty() || pattern!(r"^if <who> sees its reflection (?:with)?in").is_match(left) {
                continue;
            }
            let narrows = is_condition(left) || pattern!(r"\b(?:that|who|with)\b|<condition>").is_match(left);
            (!narrows && is_for_heroes(sentence)).then_some(())?;
            // What comes after the words that are not understood may still tell of its area.
            if let Some(found) = pattern!(r"\bin an? \d|\bwithin \d").find(left) {
                self.targets.read(&left[found.start()..]);
            }
            self.unread.push(left.into());
        }
        Some(())
    }

    fn follow(&mut self, text: &str) {
        for sentence in sentences(text) {
            if !add_sentence(&mut self.outcome, sentence, self.block) {
                self.unread.push(sentence.into());
            }
        }
    }

    fn attack(mut self, kind: &str, hit: i32, text: &str) -> Option<Action> {
        let mut words = Words(text);
        if words.skip(pattern!(r"^ \(with advantage")) {
            match plight(&mut words) {
                Some(plight) => self.outcome.traits.set("Presses", json!({ "plight": plight })),
                None if words.skip(pattern!(r"^ during the first round of each combat")) => {
                    self.outcome.traits.add("First Strike")
                }
                None => self.unread.push("(with advantage".into()),
            }
        }
        // Some copies lack the word "Hit".
        let start = pattern!(r"\bhit: ?").find(words.0).map(|word| (word.start(), word.end()));
        let (end, start) = start.or_else(|| {
            pattern!(r"(?:ft|feet)\. ")
                .find_iter(words.0)
                .map(|it| (it.end(), it.end()))
                .find(|&(at, _)| !words.0[at..].starts_with("or "))
        })?;
        let (reach, outcome) = (&words.0[..end], &words.0[start..]);
        let usual = pattern!(r"\b(?:reach|ranged?|or|and|to hit|one (?:target|creature))\b|\d+|<feet>|[ ,./)]");
        if !usual.replace_all(reach, "").is_empty() {
            self.unread
                .extend(sentences(reach.trim_start_matches([' ', ',', ')']).trim_end()).into_iter().map(String::from));
        }
        put(&mut self.outcome.keys, "hit", hit);
        self.follow(outcome);
        let mut near = self.keys(|keys| put(keys, "hit", hit))?;
        let mut far = near.clone();
        put(&mut near, "reach", figure(pattern!(r"reach (\d{1,3})"), reach).filter(|&feet| feet > 5));
        put(&mut far, "ranged", true);
        put(&mut far, "range", figure(pattern!(r"ranged? (\d{1,4})"), reach));
        put(&mut far, "long_range", figure(pattern!(r"ranged? \d+(?: ?<feet>)? ?/ ?(\d{1,4})"), reach));
        let accuracy = (f64::from(hit.clamp(-5, 13)) + 6.0) / 20.0;
        Some(self.action(kind.contains("melee").then_some(near), kind.contains("ranged").then_some(far), accuracy))
    }

    fn save(mut self, text: &str) -> Option<Action> {
        put(&mut self.outcome.keys, "largest", self.targets.largest.clone());
        self.follow(text);
        let Self { outcome, targets, .. } = &mut self;
        if targets.largest.is_some() && targets.needs.is_empty() {
            outcome.traits.add("Size Limit");
        }
        if targets.room.is_some() {
            outcome.of_unit.set("Gullet", json!({ "most": targets.room }));
        }
        let mut of_targets = Table::new();
        targets.write(&mut of_targets);
        if targets.are_foes && of_targets.get("shape").is_some_and(|shape| shape != "around") {
            outcome.traits.add("Selective");
        }
        let (is_at_hand, area) = (targets.is_at_hand(), targets.area());
        let mut keys = self.keys(|keys| keys.extend(of_targets))?;
        // Only what lasts as a spell does can need concentration.
        if keys.contains_key("concentration") {
            make_feature(&mut keys);
        }
        let caught = if self.targets.needs.is_empty() { area.min(2) } else { 1 };
        Some(self.action(Some(keys.clone()), (!is_at_hand).then_some(keys), 0.65 * f64::from(caught)))
    }

    /// `None` if it has no effect.
    fn keys(&mut self, add_roll: impl FnOnce(&mut Table)) -> Option<Table> {
        let (mut keys, outcome) = (Table::new(), &mut self.outcome);
        let stands_alone = ["Push", "Corrodes", "Exhausts", "Finishes"].iter().any(|name| outcome.traits.has(name));
        (!outcome.damage.is_empty() || outcome.has_state() || stands_alone).then_some(())?;
        put(&mut keys, "name", outcome.name.as_str());
        let is_attack = outcome.has("hit");
        let mut of_damage = Table::new();
        put_damage(&mut of_damage, &outcome.damage);
        if is_attack {
            add_roll(&mut keys);
            keys.extend(of_damage);
        } else {
            keys.extend(of_damage);
            add_roll(&mut keys);
        }
        outcome.write(&mut keys);
        Some(keys)
    }

    /// `share` is how many times over its damage is usually dealt.
    fn action(self, near: Option<Table>, far: Option<Table>, share: f64) -> Action {
        let Self { outcome, unread, .. } = self;
        let damage = mean(&outcome.damage) + mean(&outcome.rider);
        let disables = outcome.conditions.iter().any(|it| DISABLING.contains(it));
        let is_resisted = outcome.has("hit") && outcome.save.is_some();
        let lost_turn = if disables && damage > 0.0 { LOST_TURN / if is_resisted { 2.0 } else { 1.0 } } else { 0.0 };
        let weight = match outcome.conditions[..] {
            ["prone"] => 1.1,
            _ if outcome.has_state() && !disables => 1.25,
            _ => 1.0,
        };
        let worth = (damage + lost_turn) * share * weight;
        Action { near, far, worth, unread, is_by_clauses: true, of_unit: outcome.of_unit.0, ..Action::default() }
    }
}
