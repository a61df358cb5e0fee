//! The wording of 2024, which is regular enough to be read clause by clause.
//!
//! `Melee Attack Roll: +5, reach 5 ft. Hit: 7 (1d8 + 3) Piercing damage, and the target has the Prone condition.` is a
//! `roll` with its `targets` and its `outcome`. The clauses of an outcome tell of `states`, `holds` and `extras`. A
//! `sentence` counts only if all of its `words` are understood, and is quoted otherwise.
//!
//! What has no roll is a `casting`, or one of the `deeds` or the `gifts`. Before any is read, `references` puts in what
//! one feature leaves to another. `turns` has what goes with an action in a turn.

pub mod casting;
pub mod deeds;
mod extras;
pub mod gifts;
mod holds;
mod outcome;
pub mod references;
pub mod roll;
mod sentence;
mod states;
mod targets;
pub mod turns;
mod words;

use crate::monsters::block::Feature;
use crate::pattern::pattern;

/// Whether a feature has a roll in this wording, and none in that of 2014.
pub fn is_worded_so(feature: &Feature) -> bool {
    let has_roll = pattern!(r"(?:melee|ranged) attack roll:|<ability> saving throw: dc \d").is_match(&feature.text);
    let is_older = |sentence: &str| {
        pattern!(r"\bdc \d+ <ability> sav|knocked prone|\d to hit").is_match(sentence)
            && !sentence.contains("regurgitate")
    };
    has_roll && !feature.text.split(". ").any(is_older)
}
