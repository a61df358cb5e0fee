//! The section that a heading starts, be it one of the books' or of its author's own.

use crate::markup::Line;
use crate::monsters::block::Section;
use crate::monsters::prose::lowered;
use crate::monsters::title::{self, Evidence};
use crate::pattern::pattern;

/// For a heading that the books have.
pub fn usual(text: &str) -> Option<Section> {
    let words = (text.len() < 60 && !text.ends_with('.')).then(|| text.split(['(', '[']).next().unwrap_or(text))?;
    if !text[words.len()..].is_empty() && !text.trim_end_matches(':').ends_with([')', ']']) {
        return None;
    }
    match words.to_lowercase().replace([' ', ':', '-', '='], "").as_str() {
        "traits" | "specialtraits" | "specialabilities" | "abilities" | "features" => Some(Section::Traits),
        // A line may break before the last word of "from nonmagical attacks".
        "attacks" | "weapons" if words.starts_with(char::is_lowercase) => None,
        "actions" | "action" | "attacks" | "weapons" => Some(Section::Actions),
        "bonusactions" | "bonusaction" => Some(Section::BonusActions),
        "reactions" | "reaction" => Some(Section::Reactions),
        "legendaryactions" => Some(Section::Legendary),
        "lairactions" => Some(Section::Lair),
        "mythicactions" | "villainactions" | "regionaleffects" | "description" => Some(Section::Other),
        _ => None,
    }
}

/// For any other heading. `has_usual_actions` is whether the block has the heading "Actions" too.
pub fn unusual(line: &Line, next: Option<&Line>, has_usual_actions: bool) -> Option<Section> {
    if pattern!(r"(?i)^variant:").is_match(&line.text) {
        return Some(Section::Other);
    }
    let alone = title::of_line(&line.text, &line.lead).filter(|title| title.rest.is_empty());
    let name = lowered(alone.map(|title| title.name).or(line.heading.map(|_| line.text.as_str()))?);
    let next_title = next.and_then(|next| title::of_line(&next.text, &next.lead));
    let has_features = next_title.is_some_and(|title| title.evidence > Evidence::Weak || !title.rest.is_empty());
    let names_section = pattern!(r"\b(?:actions|attacks|reactions|traits|abilities|features|powers)$").is_match(&name);
    let is_special =
        pattern!(r"\b(?:lair|mythic|villain|variant|optional|phase|bloodied|enraged|lore|loot|treasure|tactics)\b");
    // Right above a text, a heading is the title of a feature.
    let is_heading = match line.heading {
        Some(_) => {
            has_features || names_section || next.is_none() || is_special.is_match(&name) && !name.starts_with("pack")
        }
        None => has_features && names_section,
    };
    is_heading.then(|| match () {
        () if is_special.is_match(&name) => Section::Other,
        () if name.contains("legendary") => Section::Legendary,
        () if name.contains("bonus") => Section::BonusActions,
        () if name.contains("reactions") => Section::Reactions,
        // Beside the usual actions, nothing says when a boss takes its own.
        () if has_usual_actions && (name.ends_with("actions") || !names_section) => Section::Other,
        () if pattern!(r"actions|attacks|powers").is_match(&name) => Section::Actions,
        () => Section::Traits,
    })
}
