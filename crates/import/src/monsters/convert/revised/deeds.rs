//! Actions with no roll, which harm those around a monster or shield a friend.

use serde_json::json;

use super::turns::movement;
use super::words::{Words, figure_in};
use crate::monsters::block::Feature;
use crate::monsters::convert::action::{Action, mean, put_damage};
use crate::monsters::convert::table::{Table, add, listed, make_feature, put, put_all, with};
use crate::monsters::limit::Limit;
use crate::monsters::prose::sentences;
use crate::pattern::pattern;

pub fn read(feature: &Feature) -> Option<Action> {
    let (mut words, mut keys, mut worth) = (Words(&feature.text), Table::new(), 0.0);
    put(&mut keys, "name", feature.name.as_str());
    let moves = movement(&mut words);
    let wake = pattern!(r"^, and each creature within (\d{1,3}) feet of the space it left takes ");
    let quake = pattern!(
        r"^\. at the end of this movement, <who> creates [\w ]+ in an? (\d{1,3})-foot emanation originating from itself\. creatures in that area lose concentration and, if (<size>) or smaller, have the prone condition"
    );
    let shield = pattern!(
        r"^<who> targets itself or one creature it can see within (\d{1,3}) feet of itself\. the target gains \d+ \((<dice>)\) temporary hit points, and its ac increases by (\d) until the end of <who> next turn"
    );
    let around = |feet| json!({ "automatic": true, "ranged": true, "range": feet, "shape": "around", "size": feet });
    if let Some(found) = wake.captures(words.0) {
        let parts = words.damage_after(wake)?;
        put_damage(&mut keys, &parts);
        put_all(&mut keys, around(figure_in(&found, 1)).as_object()?);
        worth = 2.0 * mean(&parts);
    } else if let Some(found) = words.take(quake) {
        put_all(&mut keys, around(figure_in(&found, 1)).as_object()?);
        put_all(&mut keys, json!({ "condition": "prone", "largest": &found[2], "traits": ["Jolts"] }).as_object()?);
    } else {
        let found = words.take(shield)?;
        make_feature(&mut keys);
        let (range, health, effect) =
            (figure_in(&found, 1), found[2].replace(' ', ""), json!({ "to_ac": figure_in(&found, 3) }));
        put_all(
            &mut keys,
            json!({ "on": "allies", "range": range, "temp_health": health, "effect": effect }).as_object()?,
        );
    }
    if let Some(stats) = moves {
        add(&mut keys, "traits", listed(with("Move", stats)?));
    }
    words.goes_on();
    let is_limit = pattern!(r"can't take this action again until the start of its next turn$");
    let unread = sentences(words.0).into_iter().filter(|it| !is_limit.is_match(it)).map(String::from).collect();
    Action { near: Some(keys), worth, unread, is_by_clauses: true, ..Action::default() }.under(Limit::of(feature))
}
