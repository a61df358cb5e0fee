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
    let is_escape = pattern!(r"magically teleports .* up to 1 mile").is_match(&feature.text);
    is_escape
        || is_beside_the_fight(&feature.text)
        || is_listed && (feature.section == Section::Traits || !pattern!(r"<dice>[^.]* damage").is_match(&feature.text))
}

/// Whether all of a feature is about water, sunlight, skills, things, or the days after a fight.
pub fn is_beside_the_fight(text: &str) -> bool {
    let openings = [
        pattern!(r"^while underwater, |^[^.]* dc \d+,[^.]* while it is underwater\.|^<who> swims up to [^.]*\.?$"),
        pattern!(
            r"^<who> takes [^.]* damage (?:if it \w+ its turn in (?:running water|sunlight)|for every 5 feet [\w ]+ in water)"
        ),
        pattern!(
            r"^if (?:destroyed|<who> dies)[^.]*(?:gains a new body|returns to life in|reforms in) (?:instantly|in )?(?:, reviving|[\dd]+ (?:days|hours))"
        ),
        pattern!(
            r"^when <who> finishes a long rest, it can shape-shift|^<who> has these weaknesses:?$|^<who> can't enter a residence"
        ),
        pattern!(
            r"^<who> has proficiency in one skill|^<who> needn't spend extra movement to move a creature it is grappling\.?$"
        ),
        pattern!(
            r"^<who> can move through a space as narrow as 1 inch[^.]*\.?$|^<who> touches [\w ]+ object [\w ]+ that isn't being worn"
        ),
        pattern!(
            r"^while [^.]* same plane of existence, <who> can communicate with [^.]*\.?$|can cast it only on behalf of"
        ),
        pattern!(r"^[^.]* has the same senses as [^.]*\. if <who> isn't destroyed within 24 hours"),
        pattern!(
            r"^while within 30 feet of at least two \w+ allies, [^.]*: (?:(?:or )?(?:augury|find familiar|identify|locate object|scrying|unseen servant),? ?)+\."
        ),
    ];
    openings.iter().any(|opening| opening.is_match(text))
}

/// What takes hours or days, or is about things and not creatures.
pub fn sentence_has_none(sentence: &str) -> bool {
    pattern!(
        r"lycanthropy|(?:every|each) 24 hours|for every 24|\d+ (?:hours|days) (?:later|and regains)|\d days, regaining|following night|\d{1,2}d\d hours later|zombies under its control|isn't being worn or carried|(?:reduction|curse) lasts until|flammable objects|underwater doesn't|spreads? around corners"
    )
    .is_match(sentence)
        || is_of_sickness(sentence)
        || is_of_objects(sentence)
        || is_of_lesser_choice(sentence)
}

/// A disease, a curse or a lack of air that tells only after a fight is over.
fn is_of_sickness(sentence: &str) -> bool {
    pattern!(
        r"become diseased$|contract a disease$|until the disease is cured|disease (?:has no effect|is cured on)|(?:dies if|result of) (?:the|this) disease|after 1 minute, the diseased|every 10 minutes|if the curse reduces|is cursed if it is a creature|finishing a short or long rest|takes a short or long rest|also ages|aging effect|lasts until it is removed|risk of suffocating|is absorbed into"
    )
    .is_match(sentence)
}

fn is_of_objects(sentence: &str) -> bool {
    pattern!(r"ends its turn inside an object|vial of holy water|no spell can observe|strong wind disperses|the glob explodes|thrown target strikes an object|moves with it$")
        .is_match(sentence)
}

/// What somebody could do, and has a better way to: cut a web that it can tear, or fight in a weaker form.
fn is_of_lesser_choice(sentence: &str) -> bool {
    pattern!(
        r"webbing (?:is destroyed|has ac|can also be attacked)|in small or medium form|doing so requires|can pull a creature or object out|is thrown at another creature|hear its creator|is pushed out of the \w+'s space"
    )
    .is_match(sentence)
}

/// A word that a sentence may have, and what the sentence is then about. The rules model none of these.
pub const NOT_MODELLED: [(&str, &str); 25] = [
    ("is stable", "what happens at 0 health"),
    ("can't regain", "stopping healing"),
    ("flying speed", "flying away"),
    ("days and regains", "its later return"),
    ("days, regaining", "its later return"),
    ("curse", "a curse"),
    ("maximum", "lower maximum health"),
    ("disease", "a disease"),
    ("pushed", "a push"),
    ("pulled", "a pull"),
    ("attach", "holding on"),
    ("ignites", "catching fire"),
    ("catches fire", "catching fire"),
    ("burning", "catching fire"),
    ("regain", "healing"),
    ("score", "a lower ability score"),
    ("exhaustion", "exhaustion"),
    ("deafened", "deafness"),
    ("speed", "speed"),
    (" dies", "death"),
    ("suffocat", "suffocation"),
    ("breathe", "suffocation"),
    ("advantage", "advantage or disadvantage"),
    ("reactions", "lost reactions"),
    ("engulf", "engulfing"),
];
