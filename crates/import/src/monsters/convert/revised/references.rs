//! Puts into a feature what it leaves to another: a type of damage that a trait chooses, or an item that one describes.

use crate::monsters::block::{Block, Section};
use crate::monsters::prose::lowered;
use crate::pattern::pattern;

pub fn resolve(block: &mut Block) {
    choose_type(block);
    find_items(block);
}

/// The first of the types is taken, as with any choice of damage.
fn choose_type(block: &mut Block) -> Option<()> {
    let choice = pattern!(r"one of the following damage types \([dg]m's choice\): (<type>)");
    let place = block.features.iter().position(|it| it.section == Section::Traits && choice.is_match(&it.text))?;
    let kind = choice.captures(&block.features.remove(place).text)?[1].to_owned();
    let chosen = pattern!(r"(?i)damage (?:of the )?type chosen for the [\w ]+? trait(?: below| above)?");
    let damage = format!("{kind} damage");
    for feature in &mut block.features {
        feature.written = chosen.replace_all(&feature.written, &damage).into_owned();
        feature.text = lowered(&feature.written);
    }
    for list in [&mut block.resistances, &mut block.immunities] {
        *list = chosen.replace_all(list, &kind).into_owned();
    }
    Some(())
}

/// A monster has the items that its traits give it, so an action that requires one is not limited by that.
fn find_items(block: &mut Block) {
    let is_item = |text: &str| {
        pattern!(r"^<who> has an? [\w ]+\. while (?:bearing|holding)[^.]* can use [^.]* action").is_match(text)
    };
    let items = Vec::from_iter(block.features.extract_if(.., |it| it.section == Section::Traits && is_item(&it.text)));
    for item in items {
        let requirement = format!("requires {}", item.key());
        let figures = pattern!(r"has (ac \d+, hp \d+)").captures(&item.text).map(|found| format!("$0 ({})", &found[1]));
        for feature in block.features.iter_mut().filter(|it| it.note.contains(&requirement)) {
            feature.note = feature.note.replace(&requirement, "");
            let destroyed = pattern!(r"(?i)until the \w+ is destroyed");
            feature.written = destroyed.replace(&feature.written, figures.as_deref().unwrap_or("$0")).into_owned();
            feature.text = lowered(&feature.written);
        }
    }
}
