//! What follows a hit or a failed save, besides damage and conditions: an effect, a push, a grip, a wound that bleeds.

use serde_json::json;

use super::damage::Damage;
use super::table::{Table, put, with};
use crate::monsters::circumstance::is_unconditional;
use crate::monsters::prose::{conditions, figure, number};
use crate::pattern::pattern;

#[derive(Default)]
pub struct Riders {
    /// The keys of an `Effect` of the rules.
    pub effect: Table,
    /// Keys of the action itself.
    pub keys: Table,
    pub traits: Vec<Table>,
    pub ongoing: Option<Damage>,
    pub condition: Option<&'static str>,
    /// Whether any of them does something even where the action has no damage and no condition.
    pub stands_alone: bool,
    /// The sentences that these come from, or that only say more of the same.
    pub sentences: Vec<String>,
}

impl Riders {
    /// `dc` is that of the save that the text follows.
    pub fn read(sentences: &[&str], dc: Option<i32>) -> Self {
        let mut riders = Self::default();
        for sentence in sentences {
            let is_plain = is_unconditional(sentence) && (riders.hinder(sentence) | riders.grip(sentence));
            if riders.worsen(sentence, dc) || is_plain || riders.is_told_already(sentence) {
                riders.sentences.push((*sentence).into());
            }
        }
        riders
    }

    fn add(&mut self, name: &str, stats: serde_json::Value) {
        self.traits.extend(with(name, stats));
    }

    fn has(&self, name: &str) -> bool {
        self.traits.iter().any(|keys| keys["like"] == name)
    }

    /// Each of these says whether the sentence had anything of its kind.
    fn hinder(&mut self, sentence: &str) -> bool {
        let says = |words: &regex_lite::Regex| words.is_match(sentence);
        let before = (self.effect.len(), self.traits.len(), self.condition);
        let (is_slowed, is_feeble) = (
            says(pattern!(r"can't make more than one attack")),
            says(pattern!(r"disadvantage on strength-based (?:attack|d20)")),
        );
        let confusion = figure(pattern!(r"rolls a d(8|10) to determine what it does"), sentence);
        let of_saves = pattern!(r"disadvantage on (?:\w+ checks and )?(<ability>) saving throws").captures(sentence);
        put(&mut self.effect, "pace", is_slowed.then_some(-1));
        put(&mut self.effect, "feeble", is_feeble);
        put(&mut self.effect, "confusion", confusion);
        put(&mut self.effect, "withers", says(pattern!(r"(?:target|creature) can't regain hit points(?:$|,| until)")));
        put(
            &mut self.effect,
            "dazed",
            says(pattern!(r"can't (?:take|use) reactions")) && !is_slowed && confusion.is_none(),
        );
        put(&mut self.effect, "save_disadvantage", of_saves.map(|found| vec![found[1][..3].to_owned()]));
        if let Some(found) =
            pattern!(r"(?:be|is) (pushed|pulled|flung) (?:up (?:to )?)?(\d{1,3}) <feet>").captures(sentence)
        {
            let feet: i32 = found[2].parse().unwrap_or(0);
            self.add("Push", json!({ "feet": if &found[1] == "pulled" { -feet } else { feet } }));
        }
        if says(pattern!(r"\bor drop to 0 hit points")) {
            self.add("Fells", json!({}));
        }
        if says(pattern!(r"or have its speed reduced to 0")) {
            self.condition = Some("grappled");
        }
        let has_added = before != (self.effect.len(), self.traits.len(), self.condition);
        self.stands_alone |= has_added;
        has_added
    }

    fn grip(&mut self, sentence: &str) -> bool {
        let limbs = pattern!(r"has (<number>) \w+, each of which can grapple|grapple [^.]*up to (<number>) medium");
        let limbs = limbs.captures(sentence).and_then(|found| number(found.get(1).or(found.get(2))?.as_str()));
        let has_advantage = pattern!(r"only the grappled creature and has advantage").is_match(sentence);
        let is_taken = pattern!(r"can't (?:\w+|use its \w+ on) another target").is_match(sentence);
        let is_grip = limbs.is_some() || has_advantage || is_taken;
        if is_grip && !self.has("Grip") {
            self.add("Grip", json!({ "most": limbs, "advantage": has_advantage }));
        }
        is_grip
    }

    /// What holds only in a circumstance that the rules know of.
    fn worsen(&mut self, sentence: &str, dc: Option<i32>) -> bool {
        let says = |words: &regex_lite::Regex| words.is_match(sentence);
        let margin = figure(pattern!(r"fails (?:the saving throw )?by (\d{1,2}) or more"), sentence)
            .or_else(|| Some(dc? - figure(pattern!(r"saving throw result is (\d{1,2}) or lower"), sentence)?));
        let worse = conditions(sentence).into_iter().find(|it| matches!(*it, "unconscious" | "paralysed" | "stunned"));
        let burning = pattern!(r"to douse the fire, the \w+ takes ").find(sentence);
        let bleeding = pattern!(r"each target grappled by it takes ").find(sentence);
        match () {
            () if margin.is_some() && worse.is_some() => {
                self.add("Worse Failure", json!({ "by": margin, "condition": worse }))
            }
            () if says(pattern!(r"to 0 hit points[^.]* is stable but poisoned")) => self.add("Subdues", json!({})),
            () if says(pattern!(r"damage dealt by the wound increases by")) => self.add("Festers", json!({})),
            () if says(pattern!(r"cumulative -1 penalty to the ac it offers")) => self.add("Corrodes", json!({})),
            () if says(pattern!(r"critical hit, it rolls damage dice three times")) => self.add("Savage", json!({})),
            () if says(pattern!(r"with disadvantage if the [\w ]+ is within line of sight")) => {
                self.add("Lingering", json!({}))
            }
            () if says(pattern!(r"can then fly up to half its flying speed")) => {
                self.add("Move", json!({ "speeds": "1/2" }))
            }
            () if says(pattern!(
                r"(?:ends[\w ]*|wakes up) if (?:it|the creature) takes damage|(?:wake it|shake the target awake)$"
            )) =>
            {
                let is_told = self.has("Worse Failure");
                put(&mut self.keys, "ends_on_damage", !is_told);
            }
            () if let Some(found) = burning.or(bleeding) => {
                self.ongoing = Damage::at_start(&sentence[found.end()..]).map(|(damage, _)| damage);
                self.traits.extend(burning.and_then(|_| with("Ignites", json!({}))));
            }
            () => return false,
        }
        true
    }

    fn is_told_already(&self, sentence: &str) -> bool {
        let says = |words: &regex_lite::Regex| words.is_match(sentence);
        self.has("Ignites") && says(pattern!(r"ignites"))
            || self.has("Festers") && says(pattern!(r"stanch the wound|wound also closes"))
            || self.has("Corrodes") && says(pattern!(r"armou?r is destroyed if"))
            || self.effect.contains_key("confusion") && says(pattern!(r"^on a \d (?:to|or) \d"))
            || self.effect.contains_key("pace")
                && says(pattern!(r"either an action or a bonus action|effects last for"))
            || says(pattern!(
                r"flammable object, it ignites$|(?:be|is) (?:magically )?cursed (?:with mummy rot|for 1 hour)$"
            ))
    }
}
