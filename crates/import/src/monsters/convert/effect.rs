//! What an action does besides its plain damage: the save that it calls for, conditions, and damage that lasts.

use serde_json::json;

use super::bearing::NOT_MODELLED;
use super::damage::Damage;
use super::riders::Riders;
use super::table::{Table, add, listed, put};
use crate::monsters::circumstance::is_unconditional;
use crate::monsters::prose::{conditions, creatures, figure, sentences};
use crate::pattern::pattern;

/// In turns: longer than any fight.
pub const LASTING: i32 = 100;

/// What follows a hit or a failed save.
#[derive(Default)]
pub struct Effect {
    pub damage: Vec<Damage>,
    pub ongoing: Option<Damage>,
    pub conditions: Vec<&'static str>,
    pub swallows: bool,
    pub riders: Riders,
    keys: Table,
    /// The sentences that say more than this holds.
    pub unread: Vec<String>,
}

/// The ability and DC of the first save in a text, and where it is named.
pub fn save(text: &str) -> Option<(&str, i32, std::ops::Range<usize>)> {
    let found =
        pattern!(r"\bdc:? ?(\d{1,2}) (<ability>)\.? sav(?:ing throw|e)|\b(<ability>)\.? sav(?:ing throw|e)[:,]? \(?dc:? ?(\d{1,2})")
            .captures(text)?;
    let (ability, dc) = (found.get(2).or(found.get(3))?, found.get(1).or(found.get(4))?);
    Some((&ability.as_str()[..3], dc.as_str().parse().ok()?, found.get(0)?.range()))
}

/// The kinds of creature that a text excepts.
pub fn spared(text: &str) -> Vec<&'static str> {
    let except = pattern!(r"(?:other than|isn't|is not|aren't|neither|non-?) ?((?:an? |\w+,? n?or |\w+, )*\w+)");
    except.captures_iter(text).flat_map(|found| creatures(&found[1])).collect()
}

impl Effect {
    /// `text` starts after the damage of a hit, or after the name of a save.
    pub fn read(text: &str, dc: Option<i32>) -> Self {
        let mut effect = Self { riders: Riders::read(&sentences(text), dc), ..Self::default() };
        let worse = pattern!(
            r"second failure:? the target (?:has|is) (?:the )?(<condition>)|repeats? the sav[^.]* next turn(?:, becoming|\.(?: on a success[^.]*\.)? on a failure, [\w ]+ is) (<condition>)"
        )
        .captures(text);
        let first_stage =
            &text[..worse.as_ref().and_then(|found| found.get(0)).map_or(text.len(), |found| found.start())];
        let mut lasts = None;
        for (place, sentence) in sentences(first_stage).into_iter().enumerate() {
            if is_unconditional(sentence) && effect.add(sentence, place) {
                lasts = lasts.or(duration(sentence));
            } else if !says_nothing_new(sentence, place) {
                effect.unread.push(sentence.into());
            }
        }
        // Nobody is held for long enough to run out of air.
        let is_modelled = pattern!(r"(?:unable to|can't) breathe(?: unless it can breathe water)?|engulfed");
        let says_more =
            |sentence: &&str| NOT_MODELLED.iter().any(|(word, _)| is_modelled.replace_all(sentence, "").contains(word));
        effect.unread.extend(sentences(text).into_iter().filter(says_more).map(String::from));
        effect.unread.retain(|sentence| !effect.riders.sentences.contains(sentence));
        effect.ongoing = effect.ongoing.take().or(effect.riders.ongoing.take());
        effect.conditions.extend(effect.riders.condition.filter(|_| effect.conditions.is_empty()));
        if effect.riders.condition.is_some() || effect.conditions.is_empty() && !effect.riders.effect.is_empty() {
            lasts = duration(text);
        }
        if effect.swallows {
            effect.conditions.clear();
        }
        if effect.conditions.len() > 2 {
            effect.unread.extend(effect.conditions.drain(2..).map(String::from));
        }
        let escape = figure(pattern!(r"escape dc (\d{1,2})"), text)
            .or(figure(pattern!(r"action[^.]* dc (\d{1,2}) strength (?:\(athletics\) )?check"), text))
            .filter(|_| {
                effect.swallows || effect.conditions.iter().any(|held| matches!(*held, "grappled" | "restrained"))
            })
            .filter(|_| !effect.swallows || text.contains("engulfed"));
        if escape.is_some() {
            effect.unread.retain(|sentence| !pattern!(r"action[^.]* strength check|^(?:on a success|if the check succeeds), the creature (?:escapes|is no longer)").is_match(sentence));
        } else {
            effect.riders.traits.retain(|keys| keys["like"] != "Grip");
        }
        let has_effect = !effect.riders.effect.is_empty();
        let keys = &mut effect.keys;
        put(keys, "condition", effect.conditions.first().copied());
        put(keys, "also", effect.conditions.get(1).copied());
        put(keys, "escape", escape);
        put(keys, "swallows", effect.swallows);
        put(keys, "ongoing", effect.ongoing.as_ref().map(Damage::to_value));
        put(keys, "effect", has_effect.then(|| effect.riders.effect.clone()));
        keys.extend(effect.riders.keys.clone());
        if has_effect || effect.ongoing.is_some() || effect.conditions.iter().any(|&condition| condition != "prone") {
            let worse = worse.and_then(|found| conditions(found.get(1).or(found.get(2))?.as_str()).pop());
            let repeats = pattern!(r"repeats? the sav(?:ing throw|e) at the end of each").is_match(text);
            let lasts = lasts.filter(|_| worse.is_none() && !effect.swallows).unwrap_or(LASTING);
            put(keys, "lasts", (lasts > 1).then_some(lasts));
            put(keys, "repeat_save", (repeats || worse.is_some()) && !effect.swallows);
            put(keys, "worsens_to", worse);
        }
        effect
    }

    /// Says whether the sentence added anything.
    fn add(&mut self, sentence: &str, place: usize) -> bool {
        let has_state = !self.conditions.is_empty() || self.swallows;
        let is_failure =
            pattern!(r"^(?:(?:first )?failure\b|on a fail|if [\w ]+ fails|an? \w+ that fails)").is_match(sentence);
        let goes_on = pattern!(
            r"^(?:until|while|in addition|if |the (?:target|creature) (?:is|has)|(?:the|an?) (?:swallowed|engulfed|<condition>) )"
        );
        if pattern!(r"^(?:failure or )?success|^on a success").is_match(sentence)
            || !has_state && pattern!(r"^(?:until|while|(?:the|an?) (?:swallowed|<condition>)) ").is_match(sentence)
            || place > 0 && !is_failure && !goes_on.is_match(sentence)
        {
            return false;
        }
        let before = (self.damage.len(), self.conditions.len(), self.ongoing.is_some(), self.swallows);
        let taken = pattern!(r"(?:\btak(?:es?|ing)|\bloses?|failure:?) (?:an extra )?").find_iter(sentence);
        if let Some((parts, _)) = taken.filter_map(|verb| Damage::sum_at_start(&sentence[verb.end()..])).next() {
            if pattern!(r"at the (?:start|end) of each of [\w' -]+ turns(?:$|[^,]|, (?:and|the target takes))")
                .is_match(sentence)
                && !pattern!(r"damage[^.]* repeats?|half as much").is_match(sentence)
                || sentence.contains("damage at the start of each")
            {
                self.unread.extend((parts.len() > 1).then(|| sentence.into()));
                self.ongoing = self.ongoing.take().or(parts.into_iter().next());
            } else if self.damage.is_empty() && !has_state && !sentence.contains("for every") {
                self.damage = parts;
            }
        }
        self.swallows |=
            pattern!(r"(?:\bbe|\bis|\band) (?:also )?(?:swallowed|engulfed)|swallows the target").is_match(sentence);
        // What ends a state is not part of it.
        let stated = pattern!(r"^(?:until|while) [^,]*,| (?:until|unless|instead of) [^,]*|against being .*")
            .replace_all(sentence, " ");
        let given = pattern!(
            r"\b(?:be|is|becomes?|falls?|has the|have the|and|knocked)(?: also| magically| knocked)* (<condition>(?:(?:,|,? and) <condition>)*)"
        );
        for condition in given.captures_iter(&stated).flat_map(|found| conditions(&found[1])) {
            if !self.conditions.contains(&condition) {
                self.conditions.push(condition);
            }
        }
        before != (self.damage.len(), self.conditions.len(), self.ongoing.is_some(), self.swallows)
    }

    pub fn has_state(&self) -> bool {
        !self.conditions.is_empty() || self.ongoing.is_some() || self.swallows || self.riders.stands_alone
    }

    /// How much more an action is worth with it.
    pub fn weight(&self) -> f64 {
        match self.conditions[..] {
            ["prone"] => 1.1,
            _ if self.has_state() => 1.25,
            _ => 1.0,
        }
    }

    /// `spares` are the kinds of creature that are safe from it.
    pub fn write(&self, keys: &mut Table, has_save: bool, spares: &[&str]) {
        let applies = |key: &str| has_save || !matches!(key, "repeat_save" | "worsens_to");
        keys.extend(self.keys.clone().into_iter().filter(|(key, _)| applies(key)));
        put(keys, "spares", self.has_state().then(|| json!(spares)));
        self.riders.traits.iter().for_each(|rider| add(keys, "traits", listed(rider.clone())));
    }
}

/// In the bearer's turns.
fn duration(sentence: &str) -> Option<i32> {
    let in_minutes =
        figure(pattern!(r"for (\d{1,3}) minute"), sentence).map(|minutes| (minutes * 10).clamp(1, LASTING));
    let next_turn = pattern!(r"until the (?:start|end) of [\w' -]+ next turn").is_match(sentence).then_some(1);
    next_turn.or(in_minutes).or(figure(pattern!(r"for (\d{1,2}) round"), sentence))
}

/// Whether a sentence only names the targets, or says what the keys of a save or a grapple already do.
fn says_nothing_new(sentence: &str, place: usize) -> bool {
    let known = pattern!(
        r"^(?:success:? half damage(?: only)?$|a success[\w ]* halves the damage$|on a successful save, [\w ]+ half|[\w ]+ repeats? the sav[\w ]+ at the end of|after 1 minute, it succeeds|[\w ]+ must$|[^.]* is immune to [^.]* 24 hours$|if the sav[\w ]+ is successful, the target (?:takes half|is pushed out)|(?:failure or success:? )?the [\w -]+ can't take this action again|if the target is [\w ,]+, it (?:is subjected to|must make) the following)"
    );
    known.is_match(sentence)
        || place == 0
            && is_unconditional(sentence)
            && !pattern!(r"damage|\bor (?:be|die|have|lose)|\b(?:and|or) the |\bif |\bx ?\d|twice").is_match(sentence)
}
