//! The words that Foundry shows for each enricher of a description, such as `[[/damage average]]` or `&Reference[prone]`.

use regex_lite::Captures;

use super::activity::{Activity, Kind, average_and_dice};
use super::actor::Actor;
use crate::monsters::prose::{ability, ability_name, damage_types};
use crate::monsters::read::fields::{words, written};
use crate::pattern::pattern;

/// An enricher's arguments: plain words, and options such as `dc=15`.
struct Arguments<'a>(Vec<&'a str>);

impl<'a> Arguments<'a> {
    fn option(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find_map(|word| Some(word.strip_prefix(key)?.strip_prefix('=')?.trim_matches('"')))
    }

    fn plain(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().copied().filter(|word| !word.contains('='))
    }

    fn has(&self, format: &str) -> bool {
        self.0.contains(&format) || self.option("format") == Some(format)
    }
}

pub fn filled_in(description: &str, actor: &Actor, activities: &[Activity]) -> String {
    let links = pattern!(r"[@&]\w+\[([^\[\] ]*)[^\[\]]*\](?:\{([^{}]*)\})?");
    let text = links.replace_all(description, |found: &Captures| {
        found.get(2).map_or(found[1].rsplit(['=', '.']).next().unwrap_or_default(), |label| label.as_str()).to_owned()
    });
    let commands = pattern!(r"\[\[(/\w+|lookup|) ?((?:[^\[\]]|\[[^\[\]]*\])*)\]\](?:\{([^{}]*)\})?");
    let filled = commands.replace_all(&text, |found: &Captures| {
        let label = found.get(3).map(|label| label.as_str().to_owned());
        let words = words_for(&found[1], &found[2], actor, activities);
        // A lookup's label is only for when there is no value.
        let shown = if &found[1] == "lookup" { words.or(label) } else { label.or(words) };
        shown.unwrap_or_else(|| found[2].to_owned())
    });
    filled.into_owned()
}

fn words_for(command: &str, arguments: &str, actor: &Actor, activities: &[Activity]) -> Option<String> {
    let arguments = pattern!(r#"(?:[^\s"]|"[^"]*")+"#).find_iter(arguments.split('#').next().unwrap_or_default());
    let arguments = Arguments(arguments.map(|word| word.as_str()).collect());
    let activity = |fits: &dyn Fn(&Activity) -> bool| match arguments.option("activity") {
        Some(id) => activities.iter().find(|activity| activity.id == id),
        None => activities.iter().find(|activity| fits(activity)),
    };
    match command {
        "/attack" => {
            let attack = activity(&|activity| activity.kind == Kind::Attack)?;
            Some(if arguments.has("extended") {
                attack.attack_in_words()
            } else {
                format!("{:+}", attack.bonus_to_hit())
            })
        }
        "/damage" | "/heal" | "/healing" => {
            let activity = activity(&|activity| !activity.damage().is_empty());
            let damage = stated_damage(&arguments, actor, activity).or(activity.map(Activity::damage_in_words))?;
            Some(if arguments.has("extended") { format!("Hit: {damage} damage") } else { damage })
        }
        "/save" => Some(test(&arguments, actor, activity(&|activity| activity.kind == Kind::Save), "saving throw")),
        "/check" | "/skill" => Some(test(&arguments, actor, None, "check")),
        "/item" => {
            let name = Vec::from_iter(arguments.plain()).join(" ");
            let item = actor.items().find(|item| item["_id"] == name.trim_start_matches('.'));
            Some(item.map_or(name, |item| written(&item["name"])))
        }
        "lookup" => looked_up(arguments.plain().next()?.strip_prefix('@')?, actor, activity(&|_| true)),
        _ => Some(actor.dice(&arguments.0.join(" "), 0)?.to_string()),
    }
}

/// A save or a check, as in `DC 15 Dexterity`. The long form ends with its `kind`.
fn test(arguments: &Arguments, actor: &Actor, save: Option<&Activity>, kind: &str) -> String {
    let named = arguments.option("ability").or(arguments.plain().find(|word| ability(word).is_some()));
    let dc = arguments.option("dc").or(arguments.plain().find(|word| word.parse::<u8>().is_ok()));
    let dc = dc.and_then(|dc| actor.number(&dc.into(), 0)).or(save.and_then(Activity::dc));
    let name = named.map(ability_name).or(save.map(Activity::save_ability)).unwrap_or("ability".into());
    let words =
        dc.map(|dc| format!("DC {dc}")).into_iter().chain([name]).chain(arguments.has("long").then(|| kind.into()));
    Vec::from_iter(words).join(" ")
}

/// The damage that an enricher gives itself, as in `[[/damage 2d6 + 3 fire average]]`.
fn stated_damage(arguments: &Arguments, actor: &Actor, activity: Option<&Activity>) -> Option<String> {
    let is_term = |word: &&str| !word.chars().all(|c| c.is_alphabetic() || c == '/');
    let terms = Vec::from_iter(arguments.plain().filter(is_term).chain(arguments.option("formula")));
    let kinds = damage_types(&arguments.0.join(" "));
    let dice = average_and_dice(actor, &terms.join(" "), activity.map_or(0, Activity::modifier));
    (!terms.is_empty()).then(|| format!("{dice} {}", kinds.first().unwrap_or(&"")))
}

fn looked_up(path: &str, actor: &Actor, activity: Option<&Activity>) -> Option<String> {
    let stored = |activity: &Activity| Some(written(activity.data.pointer(&format!("/{}", path.replace('.', "/")))?));
    let value = match path {
        "name" => Some(words(&actor.whole["name"])),
        "save.dc.value" | "save.dc.formula" => activity?.dc().map(|dc| dc.to_string()),
        "labels.description.template" => activity?.area_in_words(),
        "labels.description.affects" if activity?.area_in_words().is_some() => Some("each creature".into()),
        "labels.description.affects" => Some("one creature".into()),
        "labels.description.range" => Some(format!("{} feet", written(&activity?.data["range"]["value"]))),
        // A bonus is printed with its sign.
        _ if path.ends_with(".attack") => actor.variable(path).map(|bonus| format!("{bonus:+}")),
        _ => activity.and_then(stored).or(actor.variable(path).map(|value| value.to_string())),
    };
    value.filter(|value| !value.is_empty())
}
