//! An action that casts a spell, as in `The lich casts Counterspell or Shield in response to the spell's trigger`.

use serde_json::{Value, json};

use super::turns::movement;
use super::words::Words;
use crate::monsters::block::{Block, Feature, Section};
use crate::monsters::convert::bearing;
use crate::monsters::convert::effect::LASTING;
use crate::monsters::convert::table::{Table, listed, put, with};
use crate::monsters::limit::Limit;
use crate::monsters::prose::{sentences, spells_in};
use crate::pattern::pattern;

pub struct Casting<'a> {
    /// Each as it is written, with its remarks.
    pub spells: Vec<&'a str>,
    /// The keys that each of them is given.
    pub keys: Table,
    pub unread: Vec<String>,
}

pub fn read<'a>(feature: &'a Feature, block: &Block) -> Option<Casting<'a>> {
    let is_taken = !matches!(feature.section, Section::Traits | Section::Lair | Section::Other);
    (block.is_revised && is_taken && !bearing::has_none(feature)).then_some(())?;
    let all = sentences(&feature.text);
    let found = pattern!(
        r"^<who> (?:uses spellcasting to cast|(touches another creature[\w ]* and )?casts) (?:the )?(.+?)(?: spell)?( on itself| on that creature| twice| in response to the spell's trigger)?((?:, (?:requiring|using|and it)\b.*)?)$"
    )
    .captures(all.first()?)?;
    let (list, manner) = (found.get(2)?.as_str(), found.get(3).map_or("", |manner| manner.as_str()));
    let limit = Limit::of(feature);
    (!pattern!(r"^(?:an?|one|any) ").is_match(list) && !limit.is_barred).then_some(())?;

    let (mut keys, is_legendary) = (Table::new(), feature.section == Section::Legendary);
    put(&mut keys, "cast", (feature.section == Section::BonusActions).then_some("bonus_action"));
    put(&mut keys, "on", (manner == " on itself").then_some("caster").or(found.get(1).map(|_| "others")));
    put(&mut keys, "count", (manner == " twice").then_some(2));
    put(&mut keys, "recharge", limit.recharge.or(limit.is_once_a_turn.then_some(1)));
    // Outside `innate`, only a spell with `uses` needs no slot.
    put(&mut keys, "uses", limit.uses.or(is_legendary.then_some(LASTING)));
    put(&mut keys, "short_rest", limit.short_rest);
    put(&mut keys, "cost", limit.cost);

    let mut words = Words(found.get(4)?.as_str());
    let usual = pattern!(
        r"^(?:requiring no [\w ]+ components|using [\w -]+? ability(?: as spellcasting)?(?: \([^()]*\))?|the duration is 24 hours)"
    );
    while words.goes_on() && words.skip(usual) {}
    if let Some(stats) = movement(&mut words) {
        put(&mut keys, "traits", json!([listed(with("Move", stats)?)]));
    }
    let mut unread = limit.unknown;
    unread.extend(words.goes_on().then(|| words.0.into()));
    let is_told = pattern!(
        r"^<who> can't take this action again until the start of its next turn$|^the spell ends early if [\w ]+ in bright light$|^when the spell ends, the target is unaware"
    );
    unread.extend(all[1..].iter().filter(|sentence| !is_told.is_match(sentence)).map(|&it| it.to_owned()));
    Some(Casting { spells: spells_in(list), keys, unread })
}

impl Casting<'_> {
    /// Whether it can be cast on its caster in every turn.
    pub fn is_free_on_itself(&self) -> bool {
        self.keys.get("on").and_then(Value::as_str) == Some("caster")
            && !["uses", "recharge"].iter().any(|key| self.keys.contains_key(*key))
    }
}
