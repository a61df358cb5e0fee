//! The clauses that become a trait of an action: more damage in some circumstance, a push, a drain, a curse.

use serde_json::json;

use super::outcome::{Outcome, Stage};
use super::words::{Words, figure_in};
use crate::monsters::convert::damage::Damage;
use crate::monsters::convert::table::{Table, put};
use crate::pattern::pattern;

/// What a clause may need to know of the rest of its stat block.
pub struct Monster<'a> {
    pub name: &'a str,
    /// Gives the keys of another of its actions.
    pub action_called: &'a dyn Fn(&str) -> Option<Table>,
}

type Clause = fn(&mut Words, &mut Outcome, &Monster) -> Option<()>;

/// Says whether it has read a clause.
pub fn read(words: &mut Words, outcome: &mut Outcome, monster: &Monster) -> bool {
    let clauses: [Clause; 8] = [other_damage, charge, blow, drain, fate, curse, song, remark];
    clauses.into_iter().any(|clause| {
        let mut rest = *words;
        let is_read = clause(&mut rest, outcome, monster).is_some();
        *words = if is_read { rest } else { *words };
        is_read
    })
}

/// The rules' name for how a target stands.
pub fn plight(words: &mut Words) -> Option<&'static str> {
    let found = words.take(pattern!(
        r"^ ?if the target (?:(is bloodied)|(doesn't have all its hit points)|is grappled by the [\w'-]+(?: [\w'-]+)?)"
    ))?;
    Some(if found.get(1).is_some() {
        "bloodied"
    } else if found.get(2).is_some() {
        "wounded"
    } else {
        "held"
    })
}

/// Damage that is dealt as well or instead, in some circumstance. It must have the type of the main damage.
fn other_damage(words: &mut Words, outcome: &mut Outcome, _: &Monster) -> Option<()> {
    let is_more = &words.take(pattern!(r"^(plus|or) "))?[1] == "plus";
    let (other, rest) = Damage::at_start(words.0)?;
    *words = Words(rest);
    let main = outcome.damage.first().filter(|_| outcome.stage == Stage::Hit)?.clone();
    if is_more && rest.is_empty() {
        outcome.damage.push(other);
        return Some(());
    }
    let dice = (other.kind == main.kind).then(|| other.dice.to_string())?;
    let run = pattern!(r"^ if <who> moved (\d{1,3})\+ feet straight toward the target immediately before the hit");
    if words.skip(pattern!(r"^ if (?:the attack roll had advantage|<who> had advantage on the attack roll)")) {
        let more = if is_more { dice } else { further_dice(&main.dice.to_string(), &dice)? };
        outcome.traits.set("Exploits", json!({ "damage": more }));
    } else if let Some(found) = words.take(run) {
        let key = if is_more { "damage" } else { "instead" };
        outcome.of_unit.set("Charge", json!({ "feet": figure_in(&found, 1), "attack": outcome.name, key: dice }));
    } else if let Some(plight) = plight(words) {
        let whole = if is_more { format!("{}+{dice}", main.dice) } else { dice };
        outcome.traits.set("Mauls", json!({ "plight": plight, "damage": whole }));
    } else if !is_more && words.skip(pattern!(r"^ if <who> is bloodied")) {
        outcome.traits.set("Dwindles", json!({ "damage": dice }));
    } else {
        return None;
    }
    Some(())
}

/// `2d6`, for `2d6+4` and `4d6+4`.
fn further_dice(less: &str, more: &str) -> Option<String> {
    let ((few, rest), (many, same)) = (less.split_once('d')?, more.split_once('d')?);
    let count = many.parse::<u32>().ok()?.checked_sub(few.parse().ok()?).filter(|&count| count > 0 && rest == same)?;
    Some(format!("{count}d{}", rest.split(['+', '-']).next()?))
}

fn charge(words: &mut Words, outcome: &mut Outcome, monster: &Monster) -> Option<()> {
    let run = pattern!(
        r"^(?:if )?<who> moved (\d{1,3})\+ feet straight toward (?:it|the target) immediately before the hit, the target "
    );
    let feet = figure_in(&words.take(run)?, 1);
    let extra = match words.damage_after(pattern!(r"^takes an extra ")).as_deref() {
        Some([extra]) if extra.kind == outcome.damage.first()?.kind => Some(extra.dice.to_string()),
        Some(_) => return None,
        None => None,
    };
    let topples = words.skip(pattern!(r"^(?: and )?has the prone condition"));
    let follow_up = match words.take(pattern!(r"^, and <who> can make one ([\w ]+) attack against it")) {
        Some(found) => Some((monster.action_called)(&found[1]).filter(|_| topples)?),
        None => None,
    };
    let stats = json!({
        "feet": feet,
        "attack": outcome.name,
        "damage": extra,
        "topples": topples,
        "largest": outcome.size,
        "follow_up": follow_up,
    });
    (words.0.is_empty() && outcome.stage == Stage::Hit).then(|| outcome.of_unit.set("Charge", stats))
}

fn blow(words: &mut Words, outcome: &mut Outcome, _: &Monster) -> Option<()> {
    matches!(outcome.stage, Stage::Hit | Stage::Failure).then_some(())?;
    let shove = pattern!(
        r"^(?:is (?:pushed|pulled)|<who> (?:pushes|pulls|moves) the target) (?:up to )?(\d{1,3}) feet straight (away from|toward) (?:itself|it\b|the [\w'-]+)"
    );
    let corrodes = pattern!(
        r"^(nonmagical armor worn by the target|the object) takes a -1 penalty to the ac it offers( \(armor\) or to its attack rolls \(weapon\))?"
    );
    let feints = pattern!(r"^<who> has advantage on the next attack roll it makes before the end of this turn");
    let exposes =
        pattern!(r"^the next attack roll made against the target before the start of <who> next turn has advantage");
    let destroys = pattern!(
        r"^(?:the target|a creature) dies(?: and turns to dust)? if (?:it is )?reduced to 0 hit points by this attack"
    );
    let subdues = pattern!(
        r"^if (?:this damage reduces the target to 0 hit points|the target is reduced to 0 hit points by this attack), the target becomes stable.* poisoned condition for 1 hour"
    );
    let closes = pattern!(r"^the wound closes after 1 minute, after a spell restores hit points.*");
    let name = match () {
        () if let Some(found) = words.take(shove) => {
            let feet = figure_in(&found, 1)? * if &found[2] == "toward" { -1 } else { 1 };
            outcome.traits.set("Push", json!({ "feet": feet, "largest": outcome.size }));
            return Some(());
        }
        () if outcome.size.is_some() => return None,
        () if let Some(found) = words.take(corrodes) => {
            outcome
                .traits
                .set("Corrodes", json!({ "any_armour": &found[1] != "the object", "weapons": found.get(2).is_some() }));
            return Some(());
        }
        () if words.skip(pattern!(r"^gains 1 exhaustion level")) => "Exhausts",
        () if words.skip(feints) => "Feints",
        () if words.skip(exposes) => "Exposes",
        () if words.skip(destroys) => "Disintegrates",
        () if words.skip(subdues) => "Subdues",
        () if words.skip(pattern!(r"^receives an? \w+ wound(?: if it doesn't have one)?")) => {
            outcome.traits.deny("Festers", "grows");
            return Some(());
        }
        () if outcome.traits.has("Festers") && words.skip(closes) => {
            outcome.lasts = Some(10);
            return Some(());
        }
        () => return None,
    };
    outcome.traits.add(name);
    Some(())
}

fn drain(words: &mut Words, outcome: &mut Outcome, _: &Monster) -> Option<()> {
    if let Some(found) = words.take(pattern!(r"^strength score decreases by (<dice>)")) {
        outcome.traits.set("Strength Drain", json!({ "amount": found[1].replace(' ', "") }));
        return Some(());
    }
    let found =
        words.take(pattern!(r"^hit point maximum decreases by an amount equal to the (?:(<type>) )?damage taken"))?;
    // The trait drains the further part of the damage, if there is one.
    let drained = outcome.damage.last()?.kind.as_deref();
    found.get(1).map_or(outcome.damage.len() == 1, |kind| Some(kind.as_str()) == drained).then_some(())?;
    let feeds = words.skip(pattern!(r"^, and <who> regains hit points equal to that amount"));
    outcome.traits.set("Life Drain", json!({ "feeds": feeds }));
    Some(())
}

/// What becomes of a target that has little health left, and the damage to any other.
fn fate(words: &mut Words, outcome: &mut Outcome, _: &Monster) -> Option<()> {
    if outcome.traits.has("Finishes") && outcome.damage.is_empty() {
        outcome.damage = words.damage_after(pattern!(r"^(?:otherwise, the target|it otherwise) takes "))?;
        return Some(());
    }
    let found = words.take(pattern!(
        r"^if the \w+ has (\d{1,3}) hit points or fewer, it (?:(dies)$|(drops) to 0 hit points$|has the unconscious condition for 1 hour, until it takes damage.*)"
    ))?;
    let end = found.get(2).or(found.get(3)).map_or("sleeps", |end| end.as_str());
    let stats = json!({ "most_health": figure_in(&found, 1), "end": end });
    (outcome.stage == Stage::Failure && outcome.damage.is_empty()).then(|| outcome.traits.set("Finishes", stats))
}

fn curse(words: &mut Words, outcome: &mut Outcome, monster: &Monster) -> Option<()> {
    let turning = pattern!(
        r"^if the cursed target drops to 0 hit points, it instead becomes an? ([\w ]+) under the [dg]m's control and has (\d{1,3}) hit points"
    );
    if words.skip(pattern!(r"^if the target is a humanoid, it is subjected to the following effect")) {
        put(
            &mut outcome.keys,
            "spares",
            Vec::from_iter(crate::pattern::CREATURES.split('|').filter(|&it| it != "humanoid")),
        );
    } else if let Some(found) = words.take(pattern!(r"^is cursed(?: for 24 hours or until <who> (dies))?")) {
        if found.get(1).is_some() {
            outcome.traits.set("Curses", json!({ "dies_with_it": true }));
        }
    } else if let Some(found) = words.take(turning) {
        // Only its own stat block is sure to be in the library.
        (found[1].eq_ignore_ascii_case(monster.name) && outcome.has("hit")).then_some(())?;
        let (health, dc) = (figure_in(&found, 2).filter(|&health| health > 0)?, outcome.save.take()?.1);
        outcome.keys.shift_remove("spares");
        outcome
            .of_unit
            .set("Lycanthrope", json!({ "attack": outcome.name, "dc": dc, "into": monster.name, "health": health }));
    } else if outcome.save.is_none() && words.skip(pattern!(r"^while cursed, the target can't regain hit points")) {
        outcome.traits.set("Curses", json!({ "withers": true }));
    } else if let Some(found) =
        words.take(pattern!(r"^gains no benefit from finishing (?:a )?(?:short or long|short|long) rests?"))
    {
        let stats = json!({ "short": found[0].contains("short"), "long": found[0].contains("long") });
        outcome.save.is_none().then(|| outcome.traits.set("Curses", stats))?;
    } else {
        words.take(pattern!(
            r"^(?:while cursed|until the curse ends|hit point maximum decreases by \d+ \(<dice>\) every 24 hours that elapse)"
        ))?;
    }
    Some(())
}

fn song(words: &mut Words, outcome: &mut Outcome, _: &Monster) -> Option<()> {
    outcome.has("concentration").then_some(())?;
    if words.skip(pattern!(r"^if the target is more than 5 feet from <who>, the target moves on its turn toward .*")) {
        outcome.traits.add("Lures");
        return Some(());
    }
    let of_lure = pattern!(
        r"^it doesn't avoid opportunity attacks; .* takes damage from a source other than <who>, the target repeats the save"
    );
    let is_told = outcome.traits.has("Lures") && words.skip(of_lure);
    (is_told || words.skip(pattern!(r"^until the song ends|^ignores the [\w ]+ of other \w+"))).then_some(())
}

/// Sentences about objects, water or the time after a fight, and those that a trait or a limit has told already.
fn remark(words: &mut Words, outcome: &mut Outcome, _: &Monster) -> Option<()> {
    let has = |name: &str| outcome.traits.has(name);
    let remarks = [
        (true, pattern!(r"^<who> can't take this action again until the start of its next turn")),
        (true, pattern!(r"^if the target is a flammable object that isn't being worn or carried, it starts burning")),
        (true, pattern!(r"^being underwater doesn't grant .*|^the \w+ magically returns to .* after a ranged attack")),
        (
            true,
            pattern!(r"^<who> gains the target's memories .*|^<who> and the target can communicate telepathically .*"),
        ),
        (true, pattern!(r"^emptying a flask of holy water .*|^its body is then absorbed .*")),
        (
            true,
            pattern!(
                r"^(?:if )?a humanoid .* (?:hours later|the following sunset)\b.*|^<who> can have no more than \w+ \w+ under its control.*"
            ),
        ),
        (true, pattern!(r"^if <who> dies outside [\w ]+, it gains a new body .*")),
        (has("Corrodes"), pattern!(r"^(?:the )?armor is destroyed if .*|^the penalty can be removed by casting .*")),
        (has("Strength Drain"), pattern!(r"^the target dies if this reduces that score to 0")),
        (has("Exhausts"), pattern!(r"^while the target has any exhaustion levels, it appears .* older")),
        (
            has("Subdues"),
            pattern!(
                r"^while (?:poisoned|it has the poisoned condition), the target (?:also )?has the paralysed condition"
            ),
        ),
        (
            outcome.effect.contains_key("confusion"),
            pattern!(
                r"^(?:the target (?:does nothing|takes no action or bonus action and uses all its movement|makes a melee attack against a randomly)|\d+-\d+).*"
            ),
        ),
    ];
    remarks.into_iter().any(|(applies, remark)| applies && words.skip(remark)).then_some(())
}
