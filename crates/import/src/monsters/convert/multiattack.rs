//! What the text of a Multiattack allows. Actions are known by their places in a list of names.

use warodds_lang::dice::Dice;

use crate::monsters::prose::{number, sentences, without_brackets};
use crate::pattern::pattern;

/// So that a text cannot make the search long.
const MOST_PLANS: usize = 32;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Any,
    Melee,
    Ranged,
}

/// Some uses of any of some actions.
#[derive(Clone, Default)]
pub struct Step {
    pub count: u32,
    /// If there are none and `is_any_attack`, any attack of its `kind` will do.
    pub choices: Vec<usize>,
    pub is_any_attack: bool,
    pub kind: Kind,
    pub except: Vec<usize>,
    pub all_different: bool,
}

impl Step {
    pub fn is_unknown(&self) -> bool {
        self.choices.is_empty() && !self.is_any_attack
    }
}

/// One action in place of others.
pub struct Swap {
    pub new: Vec<usize>,
    /// Any, if there are none.
    pub old: Vec<usize>,
    /// How many it replaces, and whether it can do so again and again.
    pub count: u32,
    pub repeats: bool,
}

#[derive(Default)]
pub struct Multiattack {
    /// The alternatives.
    pub plans: Vec<Vec<Step>>,
    pub swaps: Vec<Swap>,
    /// How what is modelled differs from the text, each with the sentence that it is about.
    pub doubts: Vec<(String, String)>,
}

/// `names` are in lower case, and `heads` is how many the monster has.
pub fn read(text: &str, names: &[String], heads: Option<u32>) -> Multiattack {
    let mut multiattack = Multiattack::default();
    let mut text = without_brackets(text).replace(", each of which it can replace", ". it can replace any attack");
    if let Some(heads) = heads {
        text = pattern!(r"as many ([\w ]+) as it has heads").replace(&text, format!("{heads} $1")).into_owned();
    }
    if let Some(dice) = pattern!(r"<dice>").find(&text) {
        let mean = Dice::parse(dice.as_str()).map_or(1.0, |dice| dice.mean().floor().clamp(1.0, 99.0));
        if !pattern!(r"makes <dice> \w").is_match(&text) {
            multiattack.doubts.push((format!("it always makes {mean} attacks"), dice.as_str().into()));
        }
        text = text.replacen(dice.as_str(), &mean.to_string(), 1);
    }
    for sentence in sentences(&text) {
        if pattern!(r"in place of|instead of|replace").is_match(sentence) {
            match swap(sentence, names)
                .filter(|_| !sentence.starts_with("while") || sentence.starts_with("while flying"))
            {
                Some(swap) if !swap.new.is_empty() => multiattack.swaps.push(swap),
                _ => multiattack.doubt("what can replace an attack", sentence),
            }
        } else {
            multiattack.add(sentence, names);
        }
    }
    multiattack
}

impl Multiattack {
    fn doubt(&mut self, topic: &str, sentence: &str) {
        self.doubts.push((topic.into(), sentence.into()));
    }

    /// What a sentence with "can't" names is chosen at most once, where there is another choice.
    fn forbid_repeats(&mut self, sentence: &str, names: &[String]) {
        let named = mentioned(sentence, names);
        if !pattern!(r"more than once|twice").is_match(sentence) || named.is_empty() {
            return self.doubt("what it cannot do", sentence);
        }
        for plan in &mut self.plans {
            let has_choice = |step: &&mut Step| step.count > 1 && step.choices.len() != 1;
            let mut others = Vec::new();
            for step in plan.iter_mut().filter(has_choice) {
                others.push(Step { count: step.count - 1, except: named.clone(), ..step.clone() });
                step.count = 1;
            }
            plan.extend(others);
        }
    }

    fn add(&mut self, sentence: &str, names: &[String]) {
        let opening = pattern!(r"^(?:if|when|while) [^,]*, ").find(sentence);
        let main = &sentence[opening.map_or(0, |opening| opening.end())..];
        if pattern!(r"can't|cannot").is_match(main) && !main.contains("or make") {
            return self.forbid_repeats(sentence, names);
        }
        if main.contains("attack like") && !main.contains("or make") {
            return;
        }
        let is_usual = pattern!(r"drawn|grappling|available|it can|\bhits?\b|\bform\b");
        if opening.is_some_and(|opening| !is_usual.is_match(opening.as_str())) && !self.plans.is_empty() {
            return self.doubt("a choice that needs some circumstance", sentence);
        }
        if pattern!(r"\b(?:for each|for every|per)\b").is_match(main) {
            self.doubt("how many attacks it makes", sentence);
        }
        // Notes have "slam x2".
        let main = pattern!(r"([a-z][a-z ]*?) ?[x×] ?(\d)\b").replace_all(main, "$2 $1");
        // Of "three attacks: one with its bite and two with its claws", only the parts count.
        let main = pattern!(r"\b<number> (?:\w+ )?attacks ?[:,-] ?(?:either )?(<number> (?:with|to|using|\w+ attack))")
            .replace_all(&main, "$1");
        let branches = pattern!(r"\bor,? ((?:it |the \w+ )?(?:makes?|uses?|can|<number>) )").replace_all(&main, "|$1");
        let mut plans = Vec::new();
        for branch in branches.split('|').take(MOST_PLANS) {
            if pattern!(r"\bif ").is_match(&pattern!(r"if (?:available|it can|able)").replace_all(branch, "")) {
                self.doubt("a choice that needs some circumstance", sentence);
            } else {
                plans.extend(Some(steps(branch, names)).filter(|steps| !steps.is_empty()));
            }
        }
        if plans.iter().flatten().any(Step::is_unknown) {
            self.doubt("a step that names none of its actions", sentence);
        }
        let is_more = opening.is_some() || pattern!(r"\b(?:also|then)\b").is_match(&main);
        if !is_more || self.plans.is_empty() {
            self.plans.extend(plans);
        } else if !plans.is_empty() {
            if opening.is_some_and(|opening| !pattern!(r"drawn|grappling|available|it can").is_match(opening.as_str()))
            {
                self.doubt("what follows a hit is done without one", sentence);
            }
            let both = self.plans.iter().flat_map(|first| plans.iter().map(move |more| [&first[..], more].concat()));
            self.plans = both.collect();
        }
        self.plans.truncate(MOST_PLANS);
    }
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty()).collect()
}

/// The action whose name these words start with, in the singular or the plural, and how many words that is.
fn named(text: &[&str], names: &[String]) -> Option<(usize, usize)> {
    let is_same = |a: &str, b: &str| {
        let stem = |word: &str| word.trim_end_matches('s').trim_end_matches('e').to_owned();
        stem(a) == stem(b)
    };
    let lengths = names.iter().enumerate().filter_map(|(place, name)| {
        let name = words(name.trim_end_matches(" attack"));
        let matches = !name.is_empty() && name.len() <= text.len() && name.iter().zip(text).all(|(a, b)| is_same(a, b));
        matches.then_some((place, name.len()))
    });
    // A name may be shortened to its last word, as Heavy Club to "club".
    let by_last_word = || {
        let ends_so = |place: &usize| words(&names[*place]).last().is_some_and(|last| is_same(last, text[0]));
        let fitting = Vec::from_iter((0..names.len()).filter(ends_so));
        (fitting.len() == 1 && !pattern!(r"^(?:attack|weapon)").is_match(text[0])).then(|| (fitting[0], 1))
    };
    lengths.rev().max_by_key(|&(_, length)| length).or_else(by_last_word)
}

/// All the actions that a text names.
pub fn mentioned(text: &str, names: &[String]) -> Vec<usize> {
    let (words, mut found, mut place) = (words(text), Vec::new(), 0);
    while place < words.len() {
        let action = named(&words[place..], names);
        found.extend(action.map(|(action, _)| action));
        place += action.map_or(1, |(_, length)| length);
    }
    found
}

fn steps(text: &str, names: &[String]) -> Vec<Step> {
    let (text, once_only) = text.split_once("only one of which").unwrap_or((text, ""));
    let different = pattern!(r"each (?:one )?with a different.*").find(text);
    let text = &text[..different.map_or(text.len(), |found| found.start())];
    // The monster's own name comes before the verb, and may be that of an action.
    let text = pattern!(r"\b(?:makes?|uses?|attacks (?:twice|once|with))\b")
        .find(text)
        .filter(|verb| !pattern!(r"\b<number>\b").is_match(&text[..verb.start()]))
        .map_or(text, |verb| &text[verb.start()..]);
    let (words, mut steps, mut place) = (words(text), Vec::<Step>::new(), 0);
    while place < words.len() {
        let (word, rest) = (words[place], &words[place + 1..]);
        let action = named(&words[place..], names);
        place += action.map_or(1, |(_, length)| length);
        let is_article = matches!(word, "a" | "an") && !rest.is_empty() && named(rest, names).is_some();
        let is_verb = matches!(word, "use" | "uses") || word == "attacks" && steps.is_empty();
        let count = number(word).filter(|_| rest.first() != Some(&"times"));
        if let Some(count) = count.or((is_article || is_verb).then_some(1)).filter(|_| action.is_none()) {
            steps.pop_if(|last| last.choices.is_empty() && !last.is_any_attack && last.count == 1);
            steps.push(Step { count: count.min(99), all_different: different.is_some(), ..Step::default() });
            continue;
        }
        let Some(step) = steps.last_mut() else { continue };
        match (action, word) {
            (Some((action, _)), _) => step.choices.push(action),
            (_, "twice") => {
                step.count = 2;
                step.is_any_attack |= rest.is_empty() && words[place - 2] == "attacks";
            }
            (_, "melee") => step.kind = Kind::Melee,
            (_, "ranged") => step.kind = Kind::Ranged,
            (_, "attack" | "attacks") => {
                let before = words[place - 2];
                step.is_any_attack = rest.first() != Some(&"with")
                    && (number(before).is_some() || matches!(before, "melee" | "ranged" | "weapon" | "other"));
            }
            _ => step.count = number(word).map_or(step.count, |times| times.min(99)),
        }
    }
    if let Some(step) = steps.last_mut().filter(|step| !once_only.is_empty() && step.count > 1) {
        let others = Step { count: step.count - 1, except: mentioned(once_only, names), ..step.clone() };
        step.count = 1;
        steps.push(others);
    }
    steps
}

fn swap(sentence: &str, names: &[String]) -> Option<Swap> {
    let (new, old) = match sentence.split_once("in place of").or(sentence.split_once("instead of")) {
        Some(parts) => parts,
        None => sentence.split_once("replace")?.1.split_once(" with ").map(|(old, new)| (new, old))?,
    };
    let count = words(old).into_iter().find_map(number).unwrap_or(1);
    let repeats = pattern!(r"\b(?:any|each)\b").is_match(old);
    Some(Swap { new: mentioned(new, names), old: mentioned(old, names), count, repeats })
}
