//! Tells words that hold always from those that hold only in some circumstance, which the rules cannot know of.

use super::prose::sentences;
use crate::pattern::pattern;

/// Whether a sentence holds of any target of a hero's size.
pub fn is_unconditional(sentence: &str) -> bool {
    let usual = pattern!(
        r"^if (?:(?:the target|it|the creature|that creature|a target) (?:is (?:an? )?(?:(?:medium|large|huge|gargantuan) or smaller|creature|non-?\w+ creature|humanoid|still|not an? |neither)|isn't an? |can (?:see|hear)|doesn't (?:already )?have)|the [\w ]+ (?:isn't already|doesn't have|isn't incap)|the attack hits|(?:the target|it) fails(?:,| the sav\w+(?: throw)?,))"
    );
    let special = pattern!(
        r"\bmoved\b|hit points or fewer|ha[ds] advantage on the attack|instead of dealing|by 5 or more|\bif [^,]*(?:grappled by|that is <condition>)|^(?:when|whenever|each time|every \d|after \d|as an action|miss)\b"
    );
    let by_luck = pattern!(r"\b(?:natural \d|on a crit|roll of \d)|\d ?(?:%|percent) chance");
    !special.is_match(sentence)
        && !by_luck.is_match(sentence)
        && pattern!(r"\bif ").find_iter(sentence).all(|word| usual.is_match(&sentence[word.start()..]))
}

/// Whether a note, or some other few words, set a condition.
pub fn is_condition(text: &str) -> bool {
    pattern!(
        r"\b(?:only|if|when|while|during|unless|after|requires?|needs?|must|below (?:half|\d+)|bloodied|phase|enraged|raging)\b"
    )
    .is_match(text)
}

/// Whether a sentence that comes before a power's roll says when it is used or what it costs, and not only how it looks.
/// After the first, a sentence that opens with "when" or "if" tells how the power unfolds.
pub fn is_precondition(sentence: &str, is_first: bool) -> bool {
    let opens_so = pattern!(
        r"^(?:when|whenever|while|as long as|during|after|before|once|upon|unless|until|every|each (?:time|round|turn)|(?:on|at|in) (?:its|his|her|their|the|an?|initiative|round|phase|\d+|half)|below|under)\b"
    );
    let says_so = pattern!(
        r"\b(?:only|requires?|spends?|expends?|costs?|sacrifices?|consumes? (?:<number>|an?)|reaction|next turn|bloodied|or fewer|below half|must (?:be|have|first))\b"
    );
    let is_conditional =
        opens_so.is_match(sentence) || pattern!(r"\bif ").is_match(sentence) && !is_unconditional(sentence);
    is_first && is_conditional || says_so.is_match(sentence) && !sentence.contains("movement")
}

/// Whether a sentence that comes after a power's effect is about using the power again.
pub fn is_about_reuse(sentence: &str) -> bool {
    let says_so = pattern!(
        r"\b(?:usable|(?:single|one|<number>)[- ]uses?|one-time|charges|costs?|expends?|spends? (?:<number>|an?) \w+ (?:point|slot|di)|number of times|in a row|consecutive|every other|dawn|of these|(?:then|afterwards?,?(?: \w+){1,3}) (?:dies|is destroyed)|(?:after|once) (?:using|used|it uses)|(?:regains?|recovers?) (?:this|the use|its use))"
    );
    let is_of_target = pattern!(r"\b(?:target|creature)s?\b|\bmovement\b").is_match(sentence);
    says_so.is_match(sentence) && !is_of_target
}

/// Whether a trait's benefit is not always there. Its first sentence says what that is.
pub fn limits_trait(text: &str) -> bool {
    let limits = pattern!(r"^(?:if|when|whenever|in|during|after)\b|\b(?:only|while|as long as|unless|bloodied)\b");
    sentences(text).first().is_some_and(|first| limits.is_match(first))
}
