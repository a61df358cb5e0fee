//! Finds the stat blocks in a file. Each format is a thin reader onto [`Block`].
//!
//! A `page` is text, Markdown or HTML. The others are data, in JSON or YAML, and each monster's own keys tell which tool
//! wrote it. They share `fields`, and give each feature as the words that a book would print.

mod database;
pub(crate) mod documents;
pub(crate) mod fields;
mod fivetools;
mod foundry;
mod initiative;
mod obsidian;
mod page;

use serde_json::Value;

use super::block::{Block, Broken, Found};
use crate::exchange::Fault;
use documents::Document;
use fields::written;

/// Whether a monster is in some format.
type Test = fn(&Value) -> bool;
/// A reader of one monster. Its error is to follow the monster's name.
type Reader = fn(&Value) -> Result<Block, String>;

/// There are none if the text is of no format that is known here.
pub fn blocks(text: &str) -> Result<Vec<Found>, Fault> {
    // Old Macs end lines with a return alone. Places in the file still hold, since the length is the same.
    let text = &if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") };
    let (documents, rest) = documents::split(text)?;
    let printed = page::blocks(&rest)?;
    let ends = Vec::from_iter(documents.iter().skip(1).map(|next| next.at).chain([rest.len()]));
    let (mut found, mut start) = (Vec::new(), 0);
    for (document, end) in documents.into_iter().zip(ends) {
        let mut blocks = blocks_of(document, text)?;
        if let ([Ok(block)], true) = (&mut blocks[..], printed.is_empty()) {
            page::add_text(rest.get(start..end).unwrap_or_default(), block);
        }
        found.extend(blocks);
        start = end;
    }
    // A note may show its monster again as text.
    let name = |found: &Found| found.as_ref().map_or_else(|broken| broken.name.clone(), |block| block.name.clone());
    let names = Vec::from_iter(found.iter().map(name));
    found.extend(printed.into_iter().filter(|other| !names.contains(&name(other))));
    Ok(found)
}

fn blocks_of(Document { at, data, is_monster }: Document, text: &str) -> Result<Vec<Found>, Fault> {
    if let Some(kind) = foreign_kind(&data) {
        return Err(Fault::new(at, format!("this is {kind}")));
    }
    let mut monsters = monsters_in(data);
    let reader_of = |monster: &Value| if is_monster { Some(obsidian::block as Reader) } else { reader_of(monster) };
    // One that is too broken to be recognised is held against the format of the others.
    let Some(usual) = monsters.iter().find_map(reader_of) else { return Ok(Vec::new()) };
    fivetools::fill_in_copies(&mut monsters);
    let mut searched = at;
    let read = monsters.iter().enumerate().map(|(place, monster)| {
        let name = written(["name", "Name", "monster"].iter().find_map(|key| monster.get(key)).unwrap_or(&Value::Null));
        let block = match foreign_kind(monster) {
            Some(kind) => Err(format!("is {kind}")),
            None if name.is_empty() => Err("lacks `name`".into()),
            None => reader_of(monster).unwrap_or(usual)(monster),
        };
        let lacking = block.as_ref().ok().and_then(Block::lacking);
        let block = lacking.map_or(block, |lacking| Err(format!("has no figure for its {lacking}")));
        block.map(|block| Block { name: name.clone(), ..block }).map_err(|fault| {
            let who = if name.is_empty() { format!("monster {} of this file", place + 1) } else { format!("`{name}`") };
            searched += text[searched..].find(&name).unwrap_or(0);
            Broken { name, fault: Fault::new(searched, format!("{who} {fault}")) }
        })
    });
    Ok(read.collect())
}

fn monsters_in(mut data: Value) -> Vec<Value> {
    let listed = ["results", "monsters", "monster", "actors"].into_iter().find(|&key| data[key].is_array());
    match listed.map(|key| data[key].take()).unwrap_or(data) {
        Value::Array(items) => items,
        one => initiative::monsters_of_backup(&one).unwrap_or_else(|| vec![one]),
    }
}

fn reader_of(monster: &Value) -> Option<Reader> {
    let readers: [(Test, Reader); 5] = [
        (foundry::is_actor, foundry::block),
        (fivetools::is_monster, fivetools::block),
        (initiative::is_monster, initiative::block),
        (database::is_monster, database::block),
        (obsidian::is_monster, obsidian::block),
    ];
    readers.into_iter().find(|(is_its, _)| is_its(monster)).map(|(_, reader)| reader)
}

/// What a file is, if it is well known and is no monster of fifth edition.
fn foreign_kind(data: &Value) -> Option<&'static str> {
    let has = |pointer: &str| data.pointer(pointer).is_some();
    let layout = data["layout"].as_str().unwrap_or_default().to_lowercase();
    Some(match () {
        () if has("/system/saves/fortitude") || has("/creature/0/defenses") || has("/build/abilities") => {
            "a creature or a character of Pathfinder, which warodds does not read"
        }
        () if layout.contains("pathfinder") || layout.contains("pf2") => {
            "a creature of Pathfinder, which warodds does not read"
        }
        () if has("/system/abilities") && data["type"] == "character" => {
            "a player's character from Foundry, and no monster"
        }
        () if has("/data/baseHitPoints") || has("/baseHitPoints") && has("/classes") => {
            "a character from D&D Beyond, and no monster"
        }
        () if has("/roster/forces") || has("/catalogue/gameSystemId") => {
            "a roster or a catalogue of BattleScribe, which warodds does not read"
        }
        () => return None,
    })
}
