//! Tells what has no bearing on a fight, and so is no loss when it is left out.
//!
//! The fight is taken to be on dry ground, out of the sun, and between sides that know of each other.

use crate::monsters::block::{Feature, Section};
use crate::pattern::pattern;

/// These are about senses, travel, disguise or the time after a fight, or the listed damage includes them.
const NAMES: &str = "amphibious|limited amphibiousness|water breathing|hold breath|spider climb|web walker|web sense|\
    ice walk|earth glide|tunneler|standing leap|running leap|amorphous|siege monster|beast of burden|\
    devil's sight|echolocation|blind senses|ethereal sight|sense magic|iron scent|treasure sense|\
    divine awareness|wakeful|illumination|variable illumination|ignited illumination|mimicry|telepathic bond|\
    limited telepathy|shark telepathy|probing telepathy|speak with beasts and plants|labyrinthine recall|\
    faultless tracker|inscrutable|shielded mind|immutable form|rejuvenation|hellish rejuvenation|\
    elemental demise|brute|heated weapons|eldritch restoration|demonic restoration|\
    diabolical restoration|hellish restoration|elemental restoration|jumper|\
    shapechanger|change shape|shape-shift|false appearance|illusory appearance|transparent|detect|read thoughts|heart sight|\
    sunlight sensitivity|light sensitivity|sunlight weakness|sunlight hypersensitivity|vampire weaknesses|\
    harmed by running water|stake to the heart|misty escape|water susceptibility|antimagic susceptibility|\
    incorporeal movement|etherealness|ethereal stride|tree stride|air form|water form|ooze cube|mucous cloud|ink cloud|\
    night hag items|nightmare haunting|confer fire resistance|tail spike regrowth|rock catching|ephemeral|shriek|\
    create specter";

/// An action that deals damage has some, whatever it is called.
pub fn has_none(feature: &Feature) -> bool {
    let name = feature.key();
    let is_listed =
        name.starts_with("keen ") || name.ends_with(" camouflage") || NAMES.split('|').any(|known| known == name);
    is_listed && (feature.section == Section::Traits || !pattern!(r"<dice>[^.]* damage").is_match(&feature.text))
}

/// What takes hours or days, or is about things and not creatures.
pub fn sentence_has_none(sentence: &str) -> bool {
    pattern!(
        r"lycanthropy|(?:every|each) 24 hours|for every 24|\d+ (?:hours|days) (?:later|and regains)|\d days, regaining|following night|\d{1,2}d\d hours later|zombies under its control|isn't being worn or carried|(?:reduction|curse) lasts until|flammable objects|underwater doesn't|spreads around corners"
    )
    .is_match(sentence)
}
