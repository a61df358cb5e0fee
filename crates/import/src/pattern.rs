//! Regular expressions that are compiled once, and that can name the word lists of fifth edition.

/// Compiles a pattern the first time that it is used. `<name>` stands for one of the lists in [`compile`].
macro_rules! pattern {
    ($text:literal) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| $crate::pattern::compile($text));
        &*PATTERN
    }};
}
pub(crate) use pattern;

const ABILITIES: &str = "strength|dexterity|constitution|intelligence|wisdom|charisma|str|dex|con|int|wis|cha";
pub const DAMAGE_TYPES: &str =
    "acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder";
pub const CONDITIONS: &str = "blinded|charmed|frightened|grappled|incapacitated|invisible|paralysed|petrified|\
    poisoned|prone|restrained|stunned|unconscious";
pub const CREATURES: &str =
    "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant|undead";
pub const NUMBERS: &str = "one|two|three|four|five|six|seven|eight|nine|ten";

/// How the text of an attack starts.
const ATTACK: &str = r"(?:(?:melee|ranged)(?: or ranged|/ranged)?(?: weapon| spell)?|weapon|spell) attack(?: roll)?";
/// A limit that people write with no brackets.
const LIMIT: &str = r"recharges?:? (?:on )?(?:an? )?[1-6](?: ?(?:-|or|to) ?[1-6]|\+)?|(?:\d{1,2}x? ?/ ?|(?:once|twice) (?:per|a) )(?:day|(?:short |long )?rest)";
/// How a block speaks of its monster: `the pit fiend`, `the dragon's`, `it`, or by a name.
const WHO: &str = r"the [\w'-]+(?: [\w'-]+){0,2}?|[\w'-]+";

pub fn compile(pattern: &str) -> regex_lite::Regex {
    let lists = [
        ("<ability>", ABILITIES),
        ("<type>", DAMAGE_TYPES),
        ("<condition>", CONDITIONS),
        ("<creature>", CREATURES),
        ("<size>", "tiny|small|medium|large|huge|gargantuan"),
        ("<number>", &format!(r"{NUMBERS}|\d\d?")),
        ("<dice>", r"\d{1,3} ?d ?\d{1,3}(?: ?[-+] ?\d{1,3}(?:d\d{1,3})?)*"),
        ("<feet>", r"ft\b\.?|feet|foot"),
        ("<attack>", ATTACK),
        ("<limit>", LIMIT),
        ("<who>", WHO),
    ];
    let whole = lists.iter().fold(pattern.to_owned(), |text, (name, list)| text.replace(name, &format!("(?:{list})")));
    regex_lite::Regex::new(&whole).expect("the pattern is valid")
}
