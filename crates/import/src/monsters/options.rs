//! Settles which features are actions, and which are only the options of one.
//!
//! An action such as Breath Weapons has no effect of its own. Its options follow it, or stand inside its text, and share
//! its limit.

use super::block::{Block, Feature, Section};
use super::circumstance::is_condition;
use super::limit::Limit;
use super::prose::{lowered, sentences};
use super::title;
use crate::pattern::pattern;

pub fn sorted_out(mut block: Block) -> Block {
    let mut features = Vec::from_iter(std::mem::take(&mut block.features).into_iter().flat_map(with_inner_features));
    find_actions(&mut features);
    // What is said above the legendary actions may be a condition on them all.
    let above = Vec::from_iter(block.strays.iter().map(|stray| lowered(stray)));
    let is_limit =
        |sentence: &&str| pattern!(r"(?:can take|has) <number> legendary").is_match(sentence) && is_condition(sentence);
    if let Some(limit) = above.iter().flat_map(|text| sentences(text.trim())).find(is_limit) {
        let legendary = features.iter_mut().filter(|feature| feature.section == Section::Legendary);
        legendary.for_each(|feature| feature.add_note(limit));
    }
    // The action whose options may follow, and whether one has been named after it.
    let (mut parent, mut has_named_option) = (None::<Feature>, false);
    for feature in features {
        let is_option = |parent: &&Feature| {
            let is_announced = !has_named_option && announces_options(parent) && has_save_alone(&feature);
            let has_own_limit = !feature.note.is_empty() && feature.note != parent.note;
            feature.section == parent.section && !has_own_limit && (is_named_after(&feature, parent) || is_announced)
        };
        let Some(action) = parent.as_ref().filter(is_option) else {
            let is_whole = pattern!(r"dc \d|attack").is_match(&feature.text) || feature.key().contains("spellcasting");
            let may_have_options =
                !is_whole && !matches!(feature.section, Section::Traits | Section::Lair | Section::Other);
            (parent, has_named_option) = (may_have_options.then(|| feature.clone()), false);
            block.features.push(feature);
            continue;
        };
        has_named_option |= is_named_after(&feature, action);
        // Options that come in turn or by lot are no choice, so their action stays, and is not understood.
        if !pattern!(r"one of the following|\bchooses? one").is_match(&action.text)
            || pattern!(r"random|\broll").is_match(&action.text)
        {
            block.features.push(Feature { section: Section::Other, ..feature });
            continue;
        }
        block.strays.extend(block.features.pop_if(|last| last.name == action.name).map(|action| action.written));
        block.features.push(Feature { note: action.note.clone(), option_of: Some(action.name.clone()), ..feature });
    }
    block
}

/// In JSON, further features may be inside the text of one. They have its limit, unless they state their own.
fn with_inner_features(feature: Feature) -> Vec<Feature> {
    let text = feature.written.replace("weapons: ", "weapons. ");
    let parts = title::split_at_titles(&text);
    if parts.len() == 1 || feature.section == Section::Other || feature.key().contains("spellcasting") {
        return vec![feature];
    }
    let first = Feature { text: lowered(parts[0]), written: parts[0].into(), ..feature.clone() };
    let inner = parts[1..].iter().map(|part| {
        let (title, text) = title::of_line(part, "").map_or(("", *part), |title| (title.whole, title.rest));
        let inner = Feature::new(feature.section, title, text);
        if inner.note.is_empty() { Feature { note: feature.note.clone(), ..inner } } else { inner }
    });
    [first].into_iter().chain(inner).collect()
}

/// An attack is an action wherever it stands. Where there is no heading for actions, so is a power with a save.
fn find_actions(features: &mut [Feature]) {
    let has_heading = features.iter().any(|feature| feature.section == Section::Actions);
    let mut follows_action = false;
    for feature in features.iter_mut().filter(|feature| feature.section != Section::Other) {
        let is_triggered = pattern!(
            r"^(?:if|when|whenever|while|at the (?:start|end))\b|(?:starts|ends) its turn|creature that (?:hits|touches|enters)"
        )
        .is_match(&feature.text);
        let is_attack = pattern!(r"^(?:<attack>|[-+]\d{1,2} to hit)").is_match(&feature.text);
        let is_power = has_save_alone(feature) && !is_triggered && (follows_action || Limit::of(feature).is_limited());
        if feature.section == Section::Traits && (is_attack || feature.is_multiattack() || is_power && !has_heading) {
            (feature.section, follows_action) = (Section::Actions, true);
        }
        let is_bonus = feature.note.contains("bonus action") || feature.text.starts_with("as a bonus action");
        if feature.section == Section::Actions && is_bonus {
            feature.section = Section::BonusActions;
        } else if pattern!(r"\breaction\b").is_match(&feature.note) {
            feature.section = Section::Reactions;
        }
    }
}

fn has_save_alone(feature: &Feature) -> bool {
    pattern!(r"\bdc ?\d").is_match(&feature.text)
        && !feature.has_attack_roll()
        && !feature.key().contains("spellcasting")
}

fn announces_options(action: &Feature) -> bool {
    pattern!(r"following (?:\w+ ){0,3}(?:effects?|options?)|\bchooses? one|:$").is_match(&action.text)
}

/// As Fire Breath is after Breath Weapons.
fn is_named_after(option: &Feature, action: &Feature) -> bool {
    let name = option.key();
    let words = Vec::from_iter(name.split(' '));
    (2..=3).contains(&words.len())
        && action.key().split(' ').any(|word| Some(&word.trim_end_matches('s')) == words.last())
}
