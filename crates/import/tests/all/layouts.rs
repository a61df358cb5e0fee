//! A stat block reads the same however it is punctuated and laid out, and loses no figure in silence.

use fastrand::Rng;
use regex_lite::Regex;
use toml::Value;

use crate::{import, left_out};

const INVENTED: &str = "## Kiln Drake
*Large dragon, chaotic evil*
**Armor Class** 17 (natural armor)
**Hit Points** 110 (13d10 + 39)
**Speed** 40 ft., fly 60 ft.
STR DEX CON INT WIS CHA
19 (+4) 10 (+0) 17 (+3) 12 (+1) 11 (+0) 15 (+2)
**Damage Immunities** fire
**Challenge** 6 (2,300 XP)
**Magic Resistance.** The drake has advantage on saving throws against spells.
**Legendary Resistance (2/Day).** If the drake fails a saving throw, it can choose to succeed instead.
**Cinder Hide.** A creature that touches the drake takes 3 (1d6) fire damage.
### Actions
**Multiattack.** The drake makes one bite attack and two claw attacks.
**Bite.** Melee Weapon Attack: +7 to hit, reach 10 ft., one target. Hit: 15 (2d10 + 4) piercing damage plus 4 (1d8) fire damage.
**Claw.** Melee Weapon Attack: +7 to hit, reach 5 ft., one target. Hit: 11 (2d6 + 4) slashing damage.
**Breath of the Kiln (Recharge 5-6).** Hot ash fills a 30-foot cone. Each creature there must make a DC 14 Dexterity saving throw, taking 42 (12d6) fire damage on a failed save, or half as much damage on a successful one.
**Clay Shell (1/Day).** One creature within 30 feet must succeed on a DC 13 Strength saving throw or be restrained for 1 minute.
### Legendary Actions
The drake can take 2 legendary actions.
**Swipe.** The drake makes one claw attack.
**Stamp (Costs 2 Actions).** Each creature within 10 feet must succeed on a DC 15 Dexterity saving throw or take 9 (2d4 + 4) bludgeoning damage and be knocked prone.
";

/// A line of a block in Markdown.
enum Part {
    Heading(String),
    Feature { name: String, note: Option<String>, text: String },
    Other(String),
}

/// The blocks of a file in Markdown whose features start in bold.
fn blocks(markdown: &str) -> Vec<Vec<Part>> {
    let feature = Regex::new(r"^\*\*[*_]?([^*_(]+?)(?: \(([^)]*)\))?(?:\.[*_]?\*\*|[*_]?\*\*\.) (.*)").unwrap();
    let section = Regex::new(r"^#+ ((?:Bonus |Legendary )?Actions|Reactions|Traits)$").unwrap();
    let tags = Regex::new(r"<[^>]*>|&emsp;|[*_]").unwrap();
    let plain = |text: &str| tags.replace_all(text, "").replace('|', " ").trim().to_owned();
    let mut blocks: Vec<Vec<Part>> = Vec::new();
    for line in markdown.lines().map(str::trim) {
        let part = if let Some(found) = section.captures(line) {
            Part::Heading(found[1].into())
        } else if line.starts_with('#') || line == "**Archmage**" {
            blocks.push(vec![Part::Other(plain(line.trim_start_matches('#')))]);
            continue;
        } else if let Some(found) = feature.captures(line) {
            Part::Feature {
                name: found[1].into(),
                note: found.get(2).map(|note| note.as_str().into()),
                text: plain(&found[3]),
            }
        } else if plain(line).contains(char::is_alphanumeric) {
            Part::Other(plain(line.trim_start_matches("- ")))
        } else {
            continue;
        };
        if let Some(block) = blocks.last_mut() {
            block.push(part);
        }
    }
    let armour = Regex::new(r"^(?:Armor Class|AC) \d").unwrap();
    let is_armour = |part: &Part| matches!(part, Part::Other(text) if armour.is_match(text));
    blocks.retain(|block| block.iter().any(is_armour));
    blocks
}

/// One author's habits. Without `random`, they are the book's.
fn laid_out(block: &[Part], random: Option<&mut Rng>) -> String {
    let mut none = Rng::with_seed(0);
    let (is_random, random) = random.map_or((false, &mut none), |random| (true, random));
    let mut pick = |count: usize| if is_random { random.usize(..count) } else { 0 };
    let (mark, gap) = (["**", "", "", "***", "_"][pick(5)], ["\n\n", "\n", "\r\n"][pick(3)]);
    let (heading_mark, width) = (["### ", "", "**"][pick(3)], [usize::MAX, usize::MAX, 45 + pick(60)][pick(3)]);
    let mut text = String::new();
    for part in block {
        let mut cased = |words: &str| match pick(5) {
            1 => words.to_lowercase(),
            2 => words.to_uppercase(),
            3 => words[..1].to_owned() + &words[1..].to_lowercase(),
            _ => words.to_owned(),
        };
        let paragraph = match part {
            Part::Other(line) => line.clone(),
            Part::Heading(title) => format!("{heading_mark}{}{}", cased(title), heading_mark.trim_matches(['#', ' '])),
            Part::Feature { name, note, text } => {
                let (name, end) = (cased(name), [". ", ": ", " - ", " — ", "—", "\n", ".\n", ":\n"][pick(8)]);
                let note = note.as_ref().map(|note| match pick(4) {
                    1 => note.to_lowercase(),
                    2 => note.replace("1/Day", "Once per day").replace("/Day", " per day").replace('–', " - "),
                    _ => note.clone(),
                });
                match (note, pick(5)) {
                    (None, _) => format!("{mark}{name}{mark}{end}{text}"),
                    (Some(note), 1) => format!("{mark}{name}{mark} [{note}]{end}{text}"),
                    (Some(note), 2) => format!("{mark}{name}.{mark} ({note}) {text}"),
                    (Some(note), 3) => format!("{mark}{name}{mark}{end}({note}). {text}"),
                    (Some(note), _) => format!("{mark}{name} ({note}){mark}{end}{text}"),
                }
            }
        };
        text += &(wrapped(&paragraph, width) + gap);
    }
    text
}

/// As a PDF breaks its lines.
fn wrapped(paragraph: &str, width: usize) -> String {
    let (mut text, mut column) = (String::new(), 0);
    for word in paragraph.split(' ') {
        let space = if column == 0 {
            ""
        } else if column + word.len() >= width {
            "\n"
        } else {
            " "
        };
        text += &format!("{space}{word}");
        column = text.len() - text.rfind('\n').map_or(0, |at| at + 1);
    }
    text
}

/// All that decides a fight. The letter case of a name does not.
fn figures(unit: &Value) -> Vec<String> {
    let keys = unit.as_table().unwrap().iter().filter(|(key, _)| *key != "left_out");
    keys.map(|(key, value)| format!("{key} = {value}").to_lowercase()).collect()
}

/// The dice and DCs of a block's features that its unit has nowhere, in its keys or in a quotation.
fn lost(block: &[Part], unit: &Value) -> Vec<String> {
    let bare = |text: &str| text.replace(['−', '–'], "-").replace([' ', '='], "").to_lowercase();
    let all = bare(&format!("{unit}{}", left_out(unit))).replace("escape", "dc");
    let figure = Regex::new(r"\d+d\d+(?: ?[-+−] ?\d+)?|DC \d+").unwrap();
    // A weapon is held in one hand, or at its best. The rest are modelled with other figures, or are about objects or healing.
    let covered = [
        r"or \d+ \([^)]*\) \w+ damage [^.]*(?:two hands|while enlarged|Medium form)|Hit:[^.]*with shillelagh",
        r"\(DC 5 plus|DC of 5 \+|calls 2d4 swarms|expend a spell slot to[^.]*|\(1d10\) minutes",
        r"\(1d10\) force damage if it ends its turn inside an object|thrown target strikes[^.]*|DC \d+ Wisdom \(\w+\) check",
        r"rolls? 1d\d+(?:\. On a| to determine)|or \d+ \([^)]*\) \w+ damage if the \w+ had Advantage",
    ];
    let covered = Regex::new(&format!("(?i){}", covered.join("|"))).unwrap();
    let texts = block.iter().filter_map(|part| if let Part::Feature { text, .. } = part { Some(text) } else { None });
    // What takes days, or is about disguise or things, has no bearing on a fight.
    let idle = r"(?i)lycanthropy|24 hours that|\d days|shriek|catch the missile|dream|visions|illusion|disguise self|emotions|diseased|ages 1d4|years older|gallon|Augury|finishes a Long Rest, it is";
    let idle = Regex::new(idle).unwrap();
    let texts = Vec::from_iter(
        texts
            .filter(|text| !text.contains("included in the attack") && !idle.is_match(text))
            .map(|text| covered.replace_all(text, "")),
    );
    texts
        .iter()
        .flat_map(|text| figure.find_iter(text))
        .map(|found| bare(found.as_str()))
        .filter(|figure| !all.contains(figure))
        .collect()
}

fn check(markdown: &str, tries: u64) -> usize {
    let (blocks, mut wrong, mut refused) = (blocks(markdown), Vec::new(), 0);
    for (block, number) in blocks.iter().zip(0..) {
        let usual = crate::unit(&laid_out(block, None));
        for seed in number * tries..(number + 1) * tries {
            let text = laid_out(block, Some(&mut Rng::with_seed(seed)));
            let Ok(units) = import(&text) else {
                refused += 1;
                continue;
            };
            let (own, other) = (figures(&usual), figures(&units[0]));
            if own != other || !lost(block, &units[0]).is_empty() {
                let only = |one: &[String], other: &[String]| {
                    Vec::from_iter(one.iter().filter(|key| !other.contains(key)).cloned())
                };
                wrong.push(format!(
                    "{text}\nlacks {:?}\nhas {:?}\nlost {:?}\n{}\n=====",
                    only(&own, &other),
                    only(&other, &own),
                    lost(block, &units[0]),
                    left_out(&units[0])
                ));
            }
        }
    }
    println!("{} blocks in {tries} layouts each: {} misread, {refused} refused", blocks.len(), wrong.len());
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(refused * 100 <= blocks.len() as u64 * tries, "{refused} are refused");
    blocks.len()
}

#[test]
fn every_layout_of_a_block_reads_the_same() {
    assert_eq!(check(INVENTED, 300), 1);
}

/// `WARODDS_CASES=50` tries more layouts of each.
#[test]
#[ignore = "reads monsters that are not part of this project"]
fn every_layout_of_the_published_blocks_reads_the_same() {
    let tries = std::env::var("WARODDS_CASES").map_or(4, |tries| tries.parse().unwrap());
    let files = ["5.1/monsters", "5.1/creatures", "5.1/npcs", "5.2/monsters-a-z", "5.2/animals"];
    let read =
        |file| std::fs::read_to_string(format!("{}/../../../shared/data/srd-{file}.md", env!("CARGO_MANIFEST_DIR")));
    assert_eq!(check(&files.map(|file| read(file).unwrap()).join("\n"), tries), 201 + 95 + 21 + 235 + 95);
}
