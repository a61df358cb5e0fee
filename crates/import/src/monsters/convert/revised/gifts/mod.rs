//! The traits, bonus actions and reactions that give a unit a trait of the rules, an aura or a power with no roll.

mod bonus_actions;
mod reactions;
mod traits;

use serde_json::Value;

use super::roll;
use super::words::Words;
use crate::monsters::block::{Block, Feature, Section};
use crate::monsters::convert::bearing;
use crate::monsters::convert::omissions::Omissions;
use crate::monsters::convert::table::{Table, put, with};
use crate::monsters::limit::Limit;
use crate::monsters::prose::sentences;

/// What a feature adds to its unit's lists.
#[derive(Default)]
struct Gift {
    items: Vec<(&'static str, Table)>,
    unread: Vec<String>,
}

/// Takes the features that are read here out of a block. `others` are the names of the blocks in its file.
pub fn take_all(block: &mut Block, others: &[String], left_out: &mut Omissions) -> Vec<(&'static str, Table)> {
    let mut items =
        Vec::from_iter(take_series(block, left_out).into_iter().flatten().map(|keys| ("bonus_actions", keys)));
    let gifts = Vec::from_iter(block.features.iter().map(|feature| of(feature, block, others)));
    let features = std::mem::take(&mut block.features);
    for (feature, gift) in features.into_iter().zip(gifts) {
        match gift {
            Some(gift) => {
                left_out.clauses(&feature, &gift.unread);
                items.extend(gift.items);
            }
            None => block.features.push(feature),
        }
    }
    items
}

/// An action of a Multiattack that has a different effect each time is a series of powers that follow the attacks.
fn take_series(block: &mut Block, left_out: &mut Omissions) -> Option<Vec<Table>> {
    let start = block.features.iter().position(|it| it.text.contains("has a different effect, as detailed below"))?;
    let (name, uses) = (block.features[start].key(), Limit::of(&block.features[start]).uses?);
    let steps = block.features.get(start + 1..=start + usize::try_from(uses).ok()?)?;
    let read = |step: &Feature| roll::unlimited(&step.name, &step.text, block).filter(|_| step.key().ends_with(&name));
    let actions = steps.iter().map(read).collect::<Option<Vec<_>>>()?;
    let (mention, is_magical) = (format!(" and uses {name}."), block.features[start].text.contains("magical"));
    let multiattack = block.features.iter_mut().find(|it| it.is_multiattack() && it.text.ends_with(&mention))?;
    multiattack.text.truncate(multiattack.text.len() - mention.len());
    let steps = block.features.drain(start..=start + actions.len()).skip(1);
    let series = steps.zip(actions).map(|(step, action)| {
        left_out.clauses(&step, &action.unread);
        let mut keys = action.keys();
        put(&mut keys, "magical", is_magical);
        put(&mut keys, "uses", 1);
        put(&mut keys, "after_attack", true);
        keys
    });
    Some(series.collect())
}

fn of(feature: &Feature, block: &Block, others: &[String]) -> Option<Gift> {
    let limit = Some(Limit::of(feature)).filter(|limit| !limit.is_barred && limit.unknown.is_empty())?;
    let mut gift = Gift::default();
    let mut words = Words(&feature.text);
    match feature.section {
        Section::Traits if !limit.is_limited() => {
            gift.presence(feature, &mut words, block).or_else(|| gift.nature(&mut words, block))?;
        }
        Section::Traits => gift.limbs(&mut words, &limit, others)?,
        Section::BonusActions if !limit.is_limited() && gift.footwork(&mut words, block).is_some() => {}
        Section::BonusActions => gift.bonus_action(feature, &mut words, block, &limit)?,
        Section::Reactions => gift.reaction(feature, &mut words, block, &limit)?,
        _ => return None,
    }
    if words.goes_on() {
        let rest = sentences(words.0).into_iter().filter(|sentence| !bearing::sentence_has_none(sentence));
        gift.unread.extend(rest.map(String::from));
    }
    Some(gift)
}

impl Gift {
    fn give(&mut self, name: &str, stats: Value) -> Option<()> {
        self.items.push(("traits", with(name, stats)?));
        Some(())
    }

    /// Takes over all of a feature's words.
    fn roll(&mut self, name: &str, words: &mut Words, block: &Block) -> Option<Table> {
        let action = roll::unlimited(name, words.0, block)?;
        words.0 = "";
        self.unread.extend(action.unread.iter().cloned());
        Some(action.keys())
    }

    fn aura(&mut self, mut keys: Table) -> Option<()> {
        keys.retain(|key, _| !["area", "shape", "size", "reach"].contains(&key.as_str()));
        put(&mut keys, "ranged", true);
        keys.contains_key("range").then(|| self.items.push(("auras", keys)))
    }
}
