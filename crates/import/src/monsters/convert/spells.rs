//! The spells of a monster: those that it prepares, with its slots, and those that it casts at will or so often a day.

use serde_json::{Value, json};

use super::omissions::Omissions;
use super::revised::casting::{self, Casting};
use super::table::{self, Table, add_once, named, put, put_all, with};
use crate::monsters::block::{Block, Feature, Section};
use crate::monsters::limit::Limit;
use crate::monsters::prose::{self, figure, lowered, titled};
use crate::pattern::pattern;

/// The built-in library's name for a spell. Books put a wizard's name before some.
fn known<'a>(name: &str, spells: &'a [(String, &str)]) -> Option<&'a str> {
    let find = |name: &str| {
        let name = letters(name);
        spells.iter().find(|(known, _)| *known == name).map(|&(_, name)| name)
    };
    find(name).or_else(|| find(name.split_once("'s ")?.1))
}

fn letters(name: &str) -> String {
    lowered(name).replace(|c: char| !c.is_alphabetic(), "")
}

/// `spells` are the names of those that are built in.
pub fn add(block: &Block, spells: &[String], unit: &mut Table, left_out: &mut Omissions) {
    let spells = Vec::from_iter(spells.iter().map(|name| (letters(name), name.as_str())));
    let (mut prepared, mut innate, mut slots, mut figures) = (Vec::new(), Vec::new(), Vec::new(), Table::new());
    let is_list =
        |feature: &&Feature| feature.key().contains("spellcasting") && casting::read(feature, block).is_none();
    for feature in block.features.iter().filter(is_list).filter(|feature| feature.section != Section::Other) {
        let lists = lists(&feature.text, &feature.note);
        // A coven's spells need the whole coven.
        let limit = Limit::of(feature);
        if lists.is_empty() || pattern!(r"shared|coven").is_match(&feature.key()) || limit.is_barred {
            left_out.feature(feature, "trait");
            continue;
        }
        let (mut lacking, known_before) = (Vec::new(), prepared.len() + innate.len());
        for (label, list) in lists {
            let is_prepared = pattern!(r"cantrip|level").is_match(&label);
            let level = figure(pattern!(r"(\d)\w\w[- ]level slot"), &label).or(figure(pattern!(r"^(\d)"), &label));
            if let (Some(level @ 1..), Some(count)) = (level, figure(pattern!(r"\((\d{1,2}) [^()]*slot"), &label)) {
                slots.resize(slots.len().max(level as usize), 0);
                slots[level as usize - 1] = count;
            }
            if list.contains("version)") && is_prepared {
                left_out.note(format!("part of {} (spells are cast at their lowest level)", feature.name));
            }
            for item in prose::spells_in(&list).into_iter().filter(|item| !is_spent_before(item)) {
                let name = without_remarks(item);
                let name = name.trim_matches([' ', '-', '.']);
                match known(name.trim_start_matches("and "), &spells) {
                    Some(spell) if is_cast_before(spell, block) => {}
                    Some("Invisibility") if !is_prepared && uses(&label, &limit).is_none() => {
                        add_once(unit, named("Unseen"))
                    }
                    Some(spell) if is_prepared => prepared.push(spell),
                    Some(spell) => {
                        let mut keys = Table::new();
                        put(&mut keys, "like", spell);
                        put(&mut keys, "upcast", version(item));
                        put(&mut keys, "uses", uses(&label, &limit));
                        innate.push(Value::Object(keys));
                    }
                    None => lacking.extend((!name.is_empty()).then(|| titled(name))),
                }
            }
        }
        let label = format!("{} ({})", feature.name, lacking.join(", "));
        if prepared.len() + innate.len() == known_before {
            left_out.whole(&label, &feature.written);
            continue;
        }
        if !lacking.is_empty() {
            left_out.note(label);
        }
        for (key, value) in figures_of(block, &feature.text) {
            figures.entry(key).or_insert(value);
        }
        left_out.rest(feature, &limit.unknown, &[&figures]);
    }
    // Sources list them in different orders.
    innate.sort_by_key(|keys| (keys["uses"].as_u64(), keys["like"].to_string()));
    for feature in &block.features {
        let Some(casting) = casting::read(feature, block) else { continue };
        let own = figures_of(block, &feature.text);
        if own.get("spell_dc").zip(figures.get("spell_dc")).is_some_and(|(own, usual)| own != usual) {
            left_out.note(format!("part of {} (a DC of {})", feature.name, own["spell_dc"]));
        }
        for (key, value) in own {
            figures.entry(key).or_insert(value);
        }
        let cast = cast_by(feature, &casting, &spells, unit, left_out);
        match feature.section {
            Section::Legendary => cast.into_iter().for_each(|keys| table::add(unit, "legendary_actions", keys)),
            _ => innate.extend(cast),
        }
    }
    if let Some(modifier) = figures.get("spell_modifier").and_then(Value::as_i64).filter(|_| block.is_revised) {
        // A block gives no DC where none of its listed spells has a save.
        let bonus = modifier + i64::from(block.proficiency());
        figures.entry("spell_dc").or_insert((8 + bonus).into());
        figures.entry("spell_attack").or_insert(bonus.into());
    }
    if !prepared.is_empty() || !innate.is_empty() || unit.contains_key("legendary_actions") {
        unit.extend(figures);
        put(unit, "slots", slots);
        put(unit, "spells", prepared);
        put(unit, "innate", innate);
    }
}

/// The spells of an action that casts one.
fn cast_by(
    feature: &Feature,
    casting: &Casting,
    spells: &[(String, &str)],
    unit: &mut Table,
    left_out: &mut Omissions,
) -> Vec<Value> {
    let (mut cast, mut lacking) = (Vec::new(), Vec::new());
    for item in &casting.spells {
        let name = without_remarks(item);
        match known(&name, spells) {
            Some("Invisibility") if casting.is_free_on_itself() => {
                add_once(unit, named("Unseen"));
                if feature.section == Section::BonusActions {
                    add_once(unit, named("Vanishes"));
                }
            }
            Some(spell) => {
                let mut keys = named(spell);
                put(&mut keys, "upcast", version(item));
                put_all(&mut keys, &casting.keys);
                cast.push(Value::Object(keys));
            }
            None => lacking.push(titled(&name)),
        }
    }
    let is_limited = ["uses", "recharge"].iter().any(|key| casting.keys.contains_key(*key));
    if cast.len() > 1 && is_limited && feature.section == Section::Legendary {
        // Only those in `innate` can share a limit.
        lacking.extend(cast.drain(1..).filter_map(|keys| keys["like"].as_str().map(String::from)));
    } else if cast.len() > 1 && is_limited {
        let powers = Vec::from_iter(cast.iter().map(|keys| &keys["like"]));
        table::add(unit, "traits", with("Shared Limit", json!({ "powers": powers })));
    }
    let label = format!("{} ({})", feature.name, lacking.join(", "));
    if lacking.len() == casting.spells.len() {
        left_out.whole(&label, &feature.written);
        return cast;
    } else if !lacking.is_empty() {
        left_out.note(label);
    }
    left_out.clauses(feature, &casting.unread);
    cast
}

/// The level that a spell is cast at, if that is not its own.
fn version(item: &str) -> Option<i32> {
    figure(pattern!(r"\(level ([1-9]) version"), item)
}

/// The block's figures have it already, or it is only a disguise.
fn is_spent_before(item: &str) -> bool {
    pattern!(r"\((?:included in ac|cast before combat)\)|^shapechange \(.*no temporary hit points gained")
        .is_match(item)
}

/// Its armour class or its weapon has it already.
fn is_cast_before(spell: &str, block: &Block) -> bool {
    spell == "Barkskin" && block.other_acs.iter().any(|(_, state)| state.contains("barkskin"))
        || spell == "Shillelagh" && block.features.iter().any(|it| it.text.contains("with shillelagh"))
}

/// A spell that has a condition in brackets keeps it, and so is not known. One that only takes its caster away goes.
fn without_remarks(list: &str) -> String {
    let list = &list.replace("plane shift (self only)", "");
    let kept = |found: &regex_lite::Captures| {
        let limit = pattern!(
            r"\((?:only )?(?:while|when|if|unless|during|after|in|below|requires?)\b|(?:bloodied|lair|raging|phase \d) only"
        );
        let is_limit = limit.is_match(&found[0]);
        if is_limit { found[0].replace([',', ';'], "") } else { String::new() }
    };
    pattern!(r" ?\([^()]*\)").replace_all(list, kept).into_owned()
}

/// How often each spell under a label can be cast, if not at will. `limit` is that of the whole feature.
fn uses(label: &str, limit: &Limit) -> Option<i32> {
    let own = figure(pattern!(r"^(\d{1,2})e? ?(?:/|per)"), label).or(label.starts_with("once").then_some(1));
    own.into_iter().chain(limit.uses).chain(limit.recharge.map(|_| 1)).min()
}

/// Each label, such as `1st level (4 slots)` or `3/day each`, and the spells after it.
fn lists(text: &str, note: &str) -> Vec<(String, String)> {
    let text = pattern!(r"\bthe [\w -]{1,30} casts these spells.*").replace(text, "");
    let labels = pattern!(
        r"(?:cantrips?(?: \([^()]*\))?|at[- ]will|\d\w\w(?:-\d\w\w)?[- ]level \([^()]*\)|(?:\d{1,2}e? ?(?:/|per)|once per) ?(?:day|week|(?:short |long )?rest)(?: each)?):"
    );
    let labels = Vec::from_iter(labels.find_iter(&text));
    let mut lists = Vec::new();
    for (place, label) in labels.iter().enumerate() {
        let list = &text[label.end()..labels.get(place + 1).map_or(text.len(), |next| next.start())];
        lists.push((label.as_str().to_owned(), list.split(". ").next().unwrap_or_default().to_owned()));
    }
    if let Some(found) = pattern!(r"can cast ([\w' ,]+) at will").captures(&text) {
        lists.push(("at will".into(), found[1].replace(" and ", ", ")));
    }
    if lists.is_empty() {
        let each = pattern!(r"(?:[:,;]|\bcasts?) (?:and )?([\w' ]+) \((at will|\d{1,2}/day)\)").captures_iter(&text);
        lists.extend(each.map(|found| (found[2].to_owned(), found[1].to_owned())));
    }
    if let Some(found) = pattern!(r"can innately cast ([\w' ]+)").captures(&text).filter(|_| lists.is_empty()) {
        lists.push((note.into(), found[1].into()));
    }
    lists
}

fn figures_of(block: &Block, text: &str) -> Table {
    let ability = pattern!(r"ability is (<ability>)|(?:using|uses) (<ability>) as").captures(text);
    let ability = ability.and_then(|found| {
        let name = found.get(1).or(found.get(2))?.as_str();
        prose::ability(name)
    });
    let dc = figure(pattern!(r"save dc (\d{1,2})"), text);
    // Both are the same bonus, and a DC adds 8 to it.
    let attack = figure(pattern!(r"([-+]\d{1,2}) to hit"), text);
    let mut figures = Table::new();
    put(&mut figures, "caster_level", figure(pattern!(r"\b([1-9]|1\d|20)\w\w[- ]?level spellcaster"), text));
    put(&mut figures, "spell_dc", dc.or(attack.map(|attack| attack + 8)));
    put(&mut figures, "spell_attack", attack.or(dc.map(|dc| dc - 8)));
    put(&mut figures, "spell_modifier", ability.and_then(|ability| block.modifier(ability)));
    figures
}
