//! Reads one term, such as `4d6r1kh3`, from the `d` on: its faces, what is done to each die, and which dice count.

use std::ops::RangeInclusive;

use super::cursor::Cursor;
use super::distribution::{Distribution, Effort};
use super::group;
use super::pool::{Die, Selection};

const MOST_DICE: i64 = 1000;

pub(super) fn read(cursor: &mut Cursor, count: i64, effort: &mut Effort) -> Result<Distribution, String> {
    let mut die = Die::plain(faces(cursor)?);
    if count > MOST_DICE {
        return Err("at most 1,000 dice can be rolled at once".into());
    }
    while let Some(changed) = change_each_die(cursor, &die, effort)? {
        die = changed;
    }
    let (selection, score) = counting(cursor, count)?;
    die.total(count as usize, selection, score, effort)
}

/// Reads what follows the `}` of a group with these members.
pub(super) fn read_group(
    cursor: &mut Cursor,
    members: &[Distribution],
    effort: &mut Effort,
) -> Result<Distribution, String> {
    if members.len() == 1 {
        return Err("a group needs two members, since rollers differ on one: for a single term, write `4d6kh3`".into());
    }
    let (selection, score) = counting(cursor, members.len() as i64)?;
    group::total(members, selection, score, effort)
}

/// Which of `count` dice are kept, and what each value then adds to the total.
fn counting(cursor: &mut Cursor, count: i64) -> Result<(Option<Selection>, impl Fn(i64) -> i64 + use<>), String> {
    let selection = selection(cursor, count)?;
    let successes = match cursor.eat("cs") {
        true => Some(compared(cursor)?.ok_or("`cs` needs the faces that succeed, as in 8d10cs>=8")?),
        false => None,
    };
    refuse_misplaced(cursor.rest)?;
    Ok((selection, move |face| successes.as_ref().map_or(face, |successes| successes.contains(&face).into())))
}

fn faces(cursor: &mut Cursor) -> Result<Distribution, String> {
    if cursor.eat("f") {
        return Distribution::uniform(-1, 1);
    }
    if cursor.eat("{") {
        let mut faces = Vec::new();
        while faces.is_empty() || cursor.eat(",") {
            faces.push(cursor.signed("faces are whole numbers, as in d{0,0,1,2}")?);
        }
        cursor.expect("}")?;
        return Distribution::of(faces.iter().map(|&face| (face, 1.0 / faces.len() as f64)), 0.0);
    }
    match if cursor.eat("%") { 100 } else { cursor.number()?.ok_or("the number of faces is missing")? } {
        0 => Err("a die needs at least one face".into()),
        sides => Distribution::uniform(1, sides),
    }
}

/// `None` if no reroll, explosion, `min` or `max` comes next.
fn change_each_die(cursor: &mut Cursor, die: &Die, effort: &mut Effort) -> Result<Option<Die>, String> {
    for (token, is_floor) in [("min", true), ("mi", true), ("max", false), ("ma", false)] {
        if cursor.eat(token) {
            let limit = cursor.signed("`min` and `max` need a number, as in 2d6min3")?;
            return die.with_faces(|face| if is_floor { face.max(limit) } else { face.min(limit) }).map(Some);
        }
    }
    if !cursor.rest.starts_with(['r', '!']) {
        return Ok(None);
    }
    let Die { stops: faces, explodes: None } = die else {
        return Err("rerolls come before `!`, and a die explodes in one way".into());
    };
    if cursor.eat("!") {
        let compounds = cursor.eat("!");
        let exploding = named_faces(cursor, faces, faces.highest())?;
        let die = Die::exploding(faces, &exploding)?;
        return Ok(Some(if compounds { Die::plain(die.compounded(effort)?) } else { die }));
    }
    // Rerolls of one kind act together: `ro1ro2` rerolls a die at most once.
    let (once, mut rerolled) = (cursor.rest.starts_with("ro"), Vec::new());
    while cursor.rest.starts_with("ro") == once && (cursor.eat("ro") || cursor.eat("rr") || cursor.eat("r")) {
        rerolled.push(named_faces(cursor, faces, faces.lowest())?);
    }
    let is_rerolled = |face| rerolled.iter().any(|range| range.contains(&face));
    Ok(Some(Die::plain(faces.rerolled(is_rerolled, once)?)))
}

/// A comparison that some face meets, or else just `usual`.
fn named_faces(cursor: &mut Cursor, faces: &Distribution, usual: i64) -> Result<RangeInclusive<i64>, String> {
    let named = compared(cursor)?.unwrap_or(usual..=usual);
    if faces.outcomes().any(|(face, _)| named.contains(&face)) {
        Ok(named)
    } else {
        Err("a reroll or an explosion must name a face of the die, as in 4d6r1 or d6!>=5".into())
    }
}

/// The values that `3`, `=3`, `<3`, `<=3`, `>3` or `>=3` stands for.
fn compared(cursor: &mut Cursor) -> Result<Option<RangeInclusive<i64>>, String> {
    let Some(sign) = ["<=", ">=", "<", ">", "="].into_iter().find(|sign| cursor.eat(sign)) else {
        return Ok(cursor.number()?.map(|value| value..=value));
    };
    let value = cursor.signed(&format!("a number is missing after `{sign}`"))?;
    Ok(Some(match sign {
        "<=" => i64::MIN..=value,
        "<" => i64::MIN..=value - 1,
        ">=" => value..=i64::MAX,
        ">" => value + 1..=i64::MAX,
        _ => value..=value,
    }))
}

fn selection(cursor: &mut Cursor, count: i64) -> Result<Option<Selection>, String> {
    let choices = [
        ("kh", true, true),
        ("kl", true, false),
        ("k", true, true),
        ("dh", false, true),
        ("dl", false, false),
        ("d", false, false),
    ];
    let (keeps, highest, named) = match choices.into_iter().find(|(token, ..)| cursor.eat(token)) {
        Some((_, keeps, highest)) => (keeps, highest, cursor.number()?.unwrap_or(1)),
        None => match subtracted_dice(cursor)? {
            Some((highest, named)) => (false, highest, named),
            None => return Ok(None),
        },
    };
    if !(1..=count).contains(&if keeps { named } else { count - named }) {
        return Err(format!("it must keep from 1 to {count} of its dice"));
    }
    Ok(Some(Selection { keeps, highest, dice: named as usize }))
}

/// Reads `-L`, `-H` or `-2L`, and gives whether it drops the highest, and how many.
fn subtracted_dice(cursor: &mut Cursor) -> Result<Option<(bool, i64)>, String> {
    let mut ahead = Cursor { rest: cursor.rest };
    let count = if ahead.eat("-") { ahead.number()?.unwrap_or(1) } else { return Ok(None) };
    let Some(end) = ["l", "h"].into_iter().find(|end| ahead.eat(end)) else { return Ok(None) };
    *cursor = ahead;
    Ok(Some((end == "h", count)))
}

/// Explains what other dice rollers allow here.
fn refuse_misplaced(rest: &str) -> Result<(), String> {
    let cause = match rest.chars().next() {
        Some('r' | '!' | 'm') => "rerolls, `!`, `min` and `max` come before keeping, dropping and `cs`",
        Some('<' | '>' | '=') => "successes are counted with `cs`, as in 8d10cs>=8",
        Some('x') => "`x` could multiply or explode, so write `*` or `!`",
        _ => return Ok(()),
    };
    Err(cause.into())
}
