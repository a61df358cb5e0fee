//! A weapon or a feat of a Foundry actor, as a feature in a book's words.

use regex_lite::NoExpand;
use serde_json::Value;

use super::activity::{Activity, Kind};
use super::actor::{Actor, system};
use super::enrichers;
use crate::markup::{flattened_html, plain};
use crate::monsters::block::{Feature, Section};
use crate::monsters::prose::has_figures;
use crate::monsters::read::fields::{as_whole, items, pairs, written};
use crate::pattern::pattern;

pub fn feature_of(actor: &Actor, item: &Value) -> Feature {
    let (activities, data) = (Activity::all_of(actor, item), system(item));
    let description = flattened_html(data["description"]["value"].as_str().unwrap_or_default());
    let text = completed(enrichers::filled_in(&description, actor, &activities), &activities);
    let activation = activities.first().map_or(&data["activation"], |activity| &activity.data["activation"]);
    let section = match activation["type"].as_str().unwrap_or_default() {
        _ if items(&data["properties"]).iter().any(|property| property == "trait") => Section::Traits,
        "action" | "attack" => Section::Actions,
        "bonus" => Section::BonusActions,
        "legendary" => Section::Legendary,
        "lair" => Section::Lair,
        "mythic" => Section::Other,
        kind if kind.starts_with("reaction") => Section::Reactions,
        _ => Section::Traits,
    };
    let mut feature = Feature::new(section, &written(&item["name"]), &plain(&text.replace("ft..", "ft.")));
    let cost = as_whole(activation.get("cost").unwrap_or(&activation["value"]));
    let resistances = as_whole(&actor.data["resources"]["legres"]["max"]);
    let resistances = resistances.filter(|_| feature.key() == "legendary resistance").map(|uses| format!("{uses}/day"));
    let notes = [
        limit(actor, data).or(activities.first().and_then(|activity| limit(actor, activity.data))).or(resistances),
        draws_on_another(data).then(|| "uses the charges of something else".into()),
        Some(written(&activation["condition"]))
            .filter(|condition| !condition.is_empty() && section != Section::Reactions && section != Section::Traits),
        cost.filter(|&cost| cost > 1 && section == Section::Legendary).map(|cost| format!("costs {cost} actions")),
    ];
    for note in notes.into_iter().flatten() {
        feature.add_note(&note);
    }
    feature
}

/// The limit of an item or an activity, as a book prints it.
pub fn limit(actor: &Actor, data: &Value) -> Option<String> {
    let (uses, recovery) = (&data["uses"], &data["uses"]["recovery"][0]);
    let recharge = as_whole(&recovery["formula"]).filter(|_| recovery["period"] == "recharge");
    if let Some(least) = recharge.or(as_whole(&data["recharge"]["value"])).filter(|&least| least > 0) {
        return Some(format!("recharge {least}-6"));
    }
    // A formula that cannot be worked out still allows one use.
    let count = actor.number(&uses["max"], 0).or((!written(&uses["max"]).is_empty()).then_some(1));
    let spent = consumed(data).filter_map(|target| as_whole(target.get("value").unwrap_or(&target["amount"])));
    let count = (count.filter(|&count| count > 0)? / spent.min().unwrap_or(1).max(1)).max(1);
    Some(match recovery["period"].as_str().or(uses["per"].as_str()) {
        Some("sr") => format!("{count}/short rest"),
        Some("turn" | "turnStart" | "turnEnd") => format!("{count}/turn"),
        _ => format!("{count}/day"),
    })
}

/// The charges that a use of an item spends.
fn consumed(data: &Value) -> impl Iterator<Item = &Value> {
    let of_activities = pairs(&data["activities"]).flat_map(|(_, activity)| items(&activity["consumption"]["targets"]));
    let is_charge = |target: &&Value| matches!(target["type"].as_str(), Some("itemUses" | "charges"));
    of_activities.chain([&data["consume"]]).filter(is_charge)
}

fn draws_on_another(data: &Value) -> bool {
    consumed(data).any(|target| !written(&target["target"]).is_empty())
}

/// Foundry rolls an item's figures, whatever its description says. So the text gets those that it lacks, or has wrong.
fn completed(mut text: String, activities: &[Activity]) -> String {
    let find = |kind: Kind| activities.iter().find(|activity| activity.kind == kind);
    let roll = pattern!(r"(?i)(<attack>[:.,]? ?)[-+] ?\d+");
    match find(Kind::Attack) {
        Some(attack) if roll.is_match(&text) => {
            text = roll.replace(&text, format!("${{1}}{:+}", attack.bonus_to_hit())).into_owned();
            if let Some((dice, _)) = attack.damage().first().filter(|(dice, _)| dice.ends_with(')')) {
                text = pattern!(r"(Hit: ?)\d+ ?\([^()]*\)").replace(&text, format!("${{1}}{dice}")).into_owned();
            }
        }
        Some(attack) => {
            text = format!("{}. Hit: {} damage. {text}", attack.attack_in_words(), attack.damage_in_words())
        }
        None => {}
    }
    if let (Some(save), None) = (find(Kind::Save), find(Kind::Attack)) {
        let typed = text.replace(' ', "");
        let is_stated = |(dice, _): &(String, String)| dice.find('(').is_none_or(|at| typed.contains(&dice[at..]));
        if !save.damage().iter().all(is_stated) {
            let stated = pattern!(r"(?i)\d+ ?\([^()]*\) \w+ damage(?: plus \d+ ?\([^()]*\) \w+ damage)*");
            text = stated.replace(&text, NoExpand(&format!("{} damage", save.damage_in_words()))).into_owned();
        }
    }
    match find(Kind::Save).filter(|_| !pattern!(r"\bDC ?\d").is_match(&text)) {
        Some(save) if find(Kind::Attack).is_some() => format!("{text} {}", save.save_in_words(true)),
        // Dice in the description come after the save's own, and so are only quoted.
        Some(save) if has_figures(&text) => format!("{} {text}", save.save_in_words(false)),
        Some(save) => format!("{text} {}", save.save_in_words(false)),
        None => text,
    }
}
