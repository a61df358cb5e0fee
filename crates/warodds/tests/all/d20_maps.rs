//! Fifth edition on a map, worked out on paper. An attack hits half of the time, for 10, and units act as listed.

use crate::d20::{fight_with, lost};
use crate::*;

const SWORD: &str = "attacks = [{ hit = 0, damage = 10 }]";
const BOW: &str = "attacks = [{ hit = 0, damage = 10, ranged = true, range = 150 }]";

/// `rows` are parted by slashes, and may have more params after a comma.
fn on(rows: &str, rounds: u32, us: &[&str], them: &[&str]) -> Odds {
    let (rows, more) = rows.split_at(rows.find(',').unwrap_or(rows.len()));
    fight_with(&format!("max_rounds = {rounds}, map = \"{}\"{more}", rows.replace('/', "\\n")), us, them)
}

/// A unit that never leaves its square.
fn fixed(column: u32, row: u32, keys: &str) -> String {
    format!("at = [{column}, {row}], speed = 0, {keys}")
}

#[test]
fn cover_adds_two_or_five_and_a_wall_stops_the_shot() {
    for (row, mean) in [("......", 5.0), ("....+.", 4.0), ("....o.", 2.5), ("....#.", 0.0), ("....%.", 0.0)] {
        assert_near(lost(&on(row, 1, &[&fixed(1, 1, BOW)], &[&fixed(6, 1, "")]), 1), mean);
    }
}

#[test]
fn flanking_needs_opposite_sides() {
    let with_ally_at = |column, row| {
        let us = [fixed(1, 1, SWORD), fixed(column, row, "")];
        lost(&on(".../..., flanking = true", 1, &[&us[0], &us[1]], &[&fixed(2, 1, "")]), 2)
    };
    assert_near(with_ally_at(3, 1), 7.5);
    assert_near(with_ally_at(3, 2), 5.0);
}

#[test]
fn leaving_a_reach_draws_an_attack_unless_one_is_nimble() {
    let archer = |keys: &str| {
        let archer = format!("at = [2, 1], speed = 40, {BOW}, {keys}");
        let odds = on("............", 1, &[&archer], &[&format!("at = [1, 1], speed = 5, {SWORD}")]);
        assert_near(lost(&odds, 1), 5.0);
        lost(&odds, 0)
    };
    assert_near(archer(""), 5.0);
    assert_near(archer("traits = ['Nimble Escape']"), 0.0);
}

#[test]
fn one_who_is_hidden_has_advantage_until_it_attacks() {
    let archer = fixed(1, 1, &format!("{BOW}, hidden = true"));
    let odds = on(".+....", 2, &[&archer], &[&fixed(6, 1, BOW)]);
    assert_near(lost(&odds, 1), 7.5 + 5.0);
    // Its foe is surprised, and then shoots at one behind a low wall.
    assert_near(lost(&odds, 0), 4.0);
}

#[test]
fn a_large_unit_squeezes_into_a_passage_at_a_disadvantage() {
    let ogre = format!("at = [1, 1], size = 'large', {SWORD}");
    let odds = on("...../..###", 1, &[&ogre], &[&fixed(5, 1, SWORD)]);
    assert_near(lost(&odds, 1), 2.5);
    assert_near(lost(&odds, 0), 7.5);
}

#[test]
fn only_a_flier_crosses_a_chasm() {
    for (keys, mean) in [("", 0.0), ("fly = 30", 5.0)] {
        assert_near(lost(&on("..__..", 1, &[&format!("at = [1, 1], {SWORD}, {keys}")], &[&fixed(6, 1, "")]), 1), mean);
    }
}

#[test]
fn a_touch_needs_the_healer_to_get_there() {
    let spell = "spells = [{ name = 'Mend', level = 1, heal = 7, range = 5 }], slots = [1]";
    for (speed, health) in [(15, 0.0), (20, 7.0)] {
        let healer = format!("at = [1, 1], speed = {speed}, {spell}");
        let patient = fixed(6, 1, "death_saves = true, wounds = 100");
        let odds = on("......#.", 1, &[&healer, &patient], &[&fixed(8, 1, "")]);
        // One who is still down gets up on a natural 20, with 1 health.
        assert_near(100.0 - lost(&odds, 1), f64::max(health, 0.05));
    }
}

#[test]
fn a_cone_has_its_length_and_a_line_catches_a_friend_when_that_pays() {
    let breath = |shape: &str, size: u32| {
        fixed(1, 1, &format!("actions = [{{ automatic = true, damage = 10, shape = '{shape}', size = {size} }}]"))
    };
    let losses = |odds: Odds| Vec::from_iter((1..odds.units.len()).map(|unit| lost(&odds, unit).round()));
    let [a, b, c, d] = [2, 3, 4, 5].map(|column| fixed(column, 1, ""));
    assert_eq!(losses(on(".....", 1, &[&breath("cone", 15)], &[&a, &b, &c, &d])), [10.0, 10.0, 10.0, 0.0]);
    // Harm to a friend counts double, so it takes three foes.
    assert_eq!(losses(on(".....", 1, &[&breath("line", 30), &a], &[&b, &c, &d])), [10.0; 4]);
    assert_eq!(losses(on(".....", 1, &[&breath("line", 30), &a], &[&b])), [0.0; 2]);
}

#[test]
fn sleep_reaches_no_further_than_its_sphere() {
    let wizard = fixed(10, 1, "spells = ['Sleep'], slots = [1]");
    let [left, right] = [1, 19].map(|column| fixed(column, 1, &format!("health = 1, {BOW}")));
    assert_near(lost(&on(&".".repeat(19), 1, &[&wizard], &[&left, &right]), 0), 5.0);
}

#[test]
fn an_archer_with_no_way_to_its_foe_goes_to_where_it_has_a_shot() {
    let archer = format!("at = [1, 1], speed = 10, {SWORD}, {}", BOW.replace("attacks", "ranged_attacks"));
    // The view opens at the fourth row, which takes it a turn and a dash.
    assert_near(lost(&on(".##/.##/.##/._.", 2, &[&archer], &[&fixed(3, 4, "")]), 1), 5.0);
}

#[test]
fn a_long_hold_gives_a_bite_no_reach_until_the_prey_is_reeled_in() {
    let attacks =
        "attacks = [{ hit = 99, reach = 50, condition = 'grappled', escape = 30 }, { automatic = true, damage = 10 }]";
    for (traits, mean) in [("", 0.0), ("traits = ['Reel']", 9.5)] {
        let roper = fixed(1, 1, &format!("{attacks}, {traits}"));
        assert_near(lost(&on("......", 1, &[&roper], &[&fixed(6, 1, "")]), 1), mean);
    }
}

#[test]
fn a_push_ends_at_a_wall_and_costs_the_way_back() {
    let wind = "attacks = [{ automatic = true, uses = 1, traits = [{ like = 'Push', feet = 50 }] }]";
    for (row, mean) in [("............", 0.0), (".....#......", 5.0)] {
        assert_near(lost(&on(row, 1, &[&fixed(1, 1, wind)], &[&format!("at = [2, 1], {SWORD}")]), 0), mean);
    }
}

fn party_on(params: &str) -> Result<Odds> {
    let sides =
        "party = [{ like = 'Fighter 3', count = 4 }]\nfoes = [{ like = 'Ogre' }, { like = 'Goblin', count = 4 }]";
    let scenario = Scenario::from_toml(&format!("rules = 'd20'\nparams = {{ {params} }}\n[sides]\n{sides}"), "")?;
    scenario.odds(&Options::new().runs(20).seed(1))
}

#[test]
fn a_fight_on_each_built_in_map_comes_to_an_end() {
    for name in ["room", "Corridor", "cave", "bridge", "road"] {
        let odds = party_on(&format!("map = '{name}'")).unwrap();
        assert_near(odds.wins["party"].p + odds.wins["foes"].p, 1.0);
    }
}

#[test]
fn those_who_do_not_fit_in_their_zone_start_beside_it() {
    let odds = on("1.....2", 1, &[SWORD, SWORD], &["speed = 0"]);
    assert_near(lost(&odds, 2), 5.0);
}

#[test]
fn a_map_that_cannot_be_used_is_refused() {
    for (params, message) in [
        ("map = 'tavern'", "room, corridor, cave, bridge, road"),
        ("map = 'room', grid = 'hex_rows'", "`squares` or `alternating`"),
        ("map = 'room', distance = 30", "not both"),
    ] {
        let error = party_on(params).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn one_bonus_action_is_not_enough_to_leave_melee_and_to_hide() {
    let toml = "rules = 'd20'\nparams.map = 'road'\nsides.party = [{ like = 'Fighter', level = 1, initiative_score = 99 }]\n\
                sides.foes = [{ like = 'Goblin', health = 40 }]";
    let replay = Scenario::from_toml(toml, "").unwrap().replay(1, &Options::new().seed(1)).unwrap();
    let story = warodds::Report::to_text(&replay);
    let escapes = story.split("Round ").filter(|round| round.contains("Longsword") && round.contains("Goblin moves"));
    let escapes = Vec::from_iter(escapes);
    assert!(escapes.len() > 1 && escapes.iter().all(|round| !round.contains("hides")), "{story}");
}
