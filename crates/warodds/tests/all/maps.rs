//! Maps, against small boards that are worked out on paper.

use warodds::Report;

use crate::*;

const TILES: &str = r##"use "map"
replace param legend = [
    Tile(name = "Floor", letter = "."), Tile(name = "Wall", letter = "#", solid = true),
    Tile(name = "Mud", letter = "~", cost = 2), Tile(name = "Fence", letter = "+", cover = 1),
]
"##;

/// The units `a` and `b` on a map whose rows are parted by `/`. `params` and each of `units` are in TOML.
fn board(map: &str, params: &str, [a, b]: [&str; 2], battle: &str) -> Result<Scenario> {
    let rules = format!("{TILES}battle {{\nlet a = first(units)\nlet b = last(units)\n{battle}\n}}");
    let sides = format!("us = [{{ name = 'A', health = 9, {a} }}]\nthem = [{{ name = 'B', health = 9, {b} }}]");
    custom(&rules, &format!("[params]\nmap = '''\n{}'''\n{params}\n[sides]\n{sides}", map.replace('/', "\n")))
}

/// The log, with its lines parted by `;`.
#[track_caller]
fn told(map: &str, params: &str, units: [&str; 2], battle: &str) -> String {
    let replay = board(map, params, units, battle).and_then(|it| it.replay(1, &Options::new().seed(1)));
    let replay = replay.unwrap_or_else(|error| panic!("{error}"));
    assert!(replay.error.is_none(), "{}", replay.error.unwrap());
    Vec::from_iter(replay.log.iter().map(|line| &*line.text)).join("; ")
}

#[track_caller]
fn assert_refused(map: &str, units: [&str; 2], words: &[&str]) {
    let error = board(map, "", units, "").and_then(|it| it.odds(&Options::new().exact())).unwrap_err().to_string();
    assert!(words.iter().all(|words| error.contains(words)), "{error}");
}

const CORNERS: [&str; 2] = ["at = [1, 1]", "at = [5, 4]"];
const OPEN: &str = "...../...../...../.....";

#[test]
fn each_grid_has_its_own_distances_and_neighbours() {
    let ask = r#"log "{distance(a, b)} {path_cost(a, path(a, cell_at(5, 3)))} {count(neighbours(cell_at(3, 2)))}""#;
    let grids = [
        ("squares", "4 4 8"),
        ("alternating", "5 5 8"),
        ("orthogonal", "7 6 4"),
        ("hex_rows", "6 5 6"),
        ("hex_columns", "5 4 6"),
    ];
    for (grid, expected) in grids {
        assert_eq!(told(OPEN, &format!("grid = '{grid}'"), CORNERS, ask), expected, "{grid}");
    }
}

#[test]
fn a_large_unit_is_near_from_its_edge_and_needs_a_gap_of_its_size() {
    let units = ["at = [1, 1], size = 2", "at = [5, 4]"];
    assert_eq!(told(OPEN, "", units, r#"log "{distance(a, b)} {occupant(cell_at(2, 2))}""#), "3 A");
    let ask = r#"log "{any(c in reach(a, 9) where c.column > 3)}""#;
    assert_eq!(told("..#../...../..#../.....", "", units, ask), "false");
    assert_eq!(told("..#../...../...../..#..", "", units, ask), "true");
}

#[test]
fn a_move_pays_for_its_ground_and_goes_round_foes_and_corners() {
    let ask = r#"log "{reach(a, 3)}""#;
    assert_eq!(told(".~...", "", ["at = [1, 1]", "at = [5, 1]"], ask), "[1, 1], [2, 1], [3, 1]");
    assert_eq!(told(".....", "", ["at = [1, 1]", "at = [3, 1]"], ask), "[1, 1], [2, 1]");
    let (units, ask) = (["at = [1, 1]", "at = [3, 2]"], r#"log "{path(a, cell_at(2, 2))}""#);
    assert_eq!(told(".#./...", "", units, ask), "[1, 2], [2, 2]");
    assert_eq!(told(".#./...", "cut_corners = true", units, ask), "[2, 2]");
    assert_eq!(told(".#./#..", "cut_corners = true", units, r#"log "{count(reach(a, 9))}""#), "1");
}

#[test]
fn a_wall_that_is_raised_stops_sight_and_a_blast() {
    let battle = r#"log "{cover(a, b)} {units_in(burst(a, 4))}"
        cell_at(3, 1).tile = tile_called("Wall")
        log "{cover(a, b)} {units_in(burst(a, 4))} {line(a, b, 9)}""#;
    assert_eq!(told(".+...", "", ["at = [1, 1]", "at = [5, 1]"], battle), "1 A, B; none A [2, 1]");
}

#[test]
fn a_push_stops_at_a_wall_and_a_pull_beside_the_puller() {
    let battle = r#"let short = push(b, a, 5); log "{short}"; pull(b, a, 9)"#;
    let log = told(".....#.", "", ["at = [1, 1]", "at = [3, 1]"], battle);
    assert_eq!(log, "B is pushed to [5, 1]; 3; B is pulled to [2, 1]");
}

#[test]
fn units_with_no_place_start_in_their_zones() {
    let ask = r#"log "{list(u in units of u.at)}""#;
    assert_eq!(told("..2./1...", "", ["size = 1"; 2], ask), "[1, 2], [3, 1]");
    assert_eq!(told("..../..../....", "", ["size = 1"; 2], ask), "[1, 2], [4, 2]");
    assert_eq!(told(".#../....", "", ["at = [1, 1], count = 2", "at = [4, 1]"], ask), "[1, 1], [1, 2], [4, 1]");
}

#[test]
fn a_scattered_side_has_exact_odds() {
    // Two units take two of four cells, and three of those six pairs are neighbours.
    let rules = format!("{TILES}battle {{ if distance(first(units), list(units)[2]) == 1 {{ win sides[1] }} }}");
    let rest = "params.map = '1111.2'\nside_stats.us.scatter = true\n[sides]\n\
                us = [{ name = 'A', health = 1, count = 2 }]\nthem = [{ name = 'B', health = 1 }]";
    assert_near(exact(&custom(&rules, rest).unwrap()).wins["us"].p, 0.5);
}

#[test]
fn best_play_moves_out_of_sight() {
    let battle = "move(a, choose to in reach(a, 2) for a else a.at)\n\
                  if sees(a, b) and chance(3, 4) { win b.side } else { win a.side }";
    let scenario = board("...../.#.../.#...", "", ["at = [1, 1]", "at = [5, 1]"], battle).unwrap();
    assert_near(exact(&scenario).wins["us"].p, 0.25);
    assert_near(scenario.odds(&Options::new().exact().best("us")).unwrap().wins["us"].p, 1.0);
    let replay = scenario.replay(1, &Options::new().best("us")).unwrap();
    assert!(matches!(replay.units[0].moves.last().unwrap().at, Some([1, 2 | 3])));
}

#[test]
fn a_scenario_adds_to_the_legend() {
    let lava = "legend.add = [{ name = 'Lava', letter = 'L', cost = 4 }]";
    let ask = r#"log "{cell_at(2, 1).tile} {count(reach(a, 4))}""#;
    assert_eq!(told(".L..", lava, ["at = [1, 1]", "at = [4, 1]"], ask), "Lava 2");
}

#[test]
fn a_bad_map_or_place_is_an_error_where_it_is_written() {
    let apart = ["at = [1, 1]", "at = [3, 1]"];
    assert_refused(".../../...", apart, &["row 2 of the map is 2 long, and the first is 3", "fight.toml:5:1"]);
    assert_refused(".../..?", apart, &["the legend has no tile for `?`", "fight.toml:5:3"]);
    assert_refused("..#", apart, &["it stands in a wall", "fight.toml:8"]);
    assert_refused("..", apart, &["[3, 1] is off the map", "fight.toml:8"]);
    assert_refused("...", ["at = [1, 1], size = 2", "at = [3, 1]"], &["it sticks out of the map", "fight.toml:7"]);
    assert_refused("...", ["at = [1, 1]"; 2], &["A and B both start on [1, 1]"]);
    assert_refused("...", ["at = [1]", "at = [3, 1]"], &["expected a place on the map"]);
    assert_refused("1.2", ["count = 2", "size = 1"], &["the zone of us has no room for A[2]"]);
    assert_refused(&".".repeat(201), apart, &["at most 200 rows and columns"]);
}

#[test]
fn a_line_hits_what_it_sees_on_either_side_of_a_wall() {
    for map in [".#./...", ".../#.."] {
        let log = told(map, "grid = 'hex_rows'", ["at = [1, 1]", "at = [2, 2]"], r#"log "{units_in(line(a, b, 2))}""#);
        assert_eq!(log, "B", "{map}");
    }
    let ask = r#"log "{line(a, cell_at(3, 1), 2)} / {line(a, cell_at(3, 2), 2)}""#;
    assert_eq!(told(OPEN, "", ["at = [1, 1], size = 2", "at = [5, 4]"], ask), "[3, 1], [4, 1] / [3, 2], [4, 2]");
}

#[test]
fn nobody_is_put_on_anybody_else_or_out_of_a_zone_with_room() {
    let ask = r#"log "{path_to_any(a, [cell_at(4, 1)], 2)}""#;
    let friend = "at = [1, 1] }, { name = 'C', health = 1, at = [3, 1]";
    assert_eq!(told(".....", "", [friend, "at = [5, 1]"], ask), "[2, 1]");
    let ask = r#"log "{a.at}""#;
    assert_eq!(told(".11../.11../.11../.....", "", ["size = 2", "at = [5, 4]"], ask), "[2, 2]");
    assert_eq!(
        told("11.../11.../11.../.....", "", ["size = 1 }, { name = 'C', health = 1", "at = [5, 4]"], ask),
        "[1, 2]"
    );
    let battle = r#"battle { let imp = summon(first(units).calls, sides[1]); log "{imp.at}" }"#;
    let rules = format!("{TILES}summons up to 1\nunit {{ calls: template }}\n{battle}");
    let sides = "params.map = '..'\n[sides]\nus = [{ name = 'A', health = 1, at = [1, 1], calls = 'A' }]\n\
                 them = [{ name = 'B', health = 1, at = [2, 1], calls = 'A' }]";
    let replay = custom(&rules, sides).unwrap().replay(1, &Options::new()).unwrap();
    assert_eq!(replay.log.last().unwrap().text, "none");
}

#[test]
fn a_place_can_be_set_by_its_parts_and_varied_over_the_map() {
    let battle = "if chance(distance(a, b), 10) { win a.side }";
    let scenario = board("..#..", "", ["at = [1, 1]", "at = [5, 1]"], battle).unwrap();
    let mut moved = scenario.clone();
    moved.set("A.at.column=2").unwrap();
    assert_near(exact(&moved).wins["us"].p, 0.3);
    assert!(moved.set("A.at.tile=Wall").unwrap_err().to_string().contains("only a `column` and a `row`"));
    let sweep = scenario.sweep(&["A.at=*"], &Options::new().exact()).unwrap();
    let wins = sweep.points.iter().map(|point| point.odds.as_ref().map(|odds| (10.0 * odds.wins["us"].p).round()));
    assert_eq!(Vec::from_iter(wins), [Some(4.0), Some(3.0), Some(1.0), None]);
}

#[test]
fn a_map_reads_the_same_as_rows_or_with_other_line_ends_and_says_when_it_is_missing() {
    let map_of = |params: &str| {
        let replay = custom(
            &format!("{TILES}battle {{ log \"{{distance(first(units), last(units))}}\" }}"),
            &format!("{params}\n{PAIR}"),
        );
        replay.unwrap().replay(1, &Options::new()).unwrap()
    };
    let plain = map_of(r#"params.map = "1#\n.2""#).map.unwrap();
    for other in [r#"["1#", ".2"]"#, r#""\r\n1\t#\r\n\r\n . 2 \r""#] {
        assert_eq!(map_of(&format!("params.map = {other}")).map.unwrap(), plain);
    }
    let error = custom(&format!("{TILES}battle {{ if sees(first(units), last(units)) {{ draw }} }}"), PAIR)
        .unwrap()
        .odds(&Options::new());
    assert!(error.unwrap_err().to_string().contains("a fight needs a `map`"));
}

#[test]
fn a_starter_for_rules_with_a_map_has_one() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.rules"), format!("{TILES}battle {{ }}")).unwrap();
    let starter = Scenario::from_toml(&warodds::starter(folder.path().join("game.rules")).unwrap(), "").unwrap();
    assert_eq!(starter.replay(1, &Options::new()).unwrap().units[1].moves[0].at, Some([9, 3]));
}

#[test]
fn the_largest_map_is_crossed() {
    let map = vec![".".repeat(200); 200].join("/");
    let ask = r#"log "{count(path(a, b))} {count(reach(a, 9))} {sees(a, b)}""#;
    assert_eq!(told(&map, "", ["at = [1, 1]", "at = [200, 200]"], ask), "198 100 true");
}

#[test]
fn a_replay_has_its_map_its_moves_and_a_board_for_each_round() {
    let battle = r#"rounds 2 {
        move(a, approach(a, b, 1))
        if round == 2 { cell_at(1, 1).tile = tile_called("Mud"); b.out = true }
    }"#;
    let replay =
        board("..../.#..", "", ["at = [1, 1]", "at = [4, 1]"], battle).unwrap().replay(1, &Options::new()).unwrap();
    let json: serde_json::Value = serde_json::from_str(&replay.to_json()).unwrap();
    assert_eq!(json["map"]["drawing"], serde_json::json!(["....", ".#.."]));
    assert_eq!(json["map"]["changes"][0]["at"], serde_json::json!([1, 1]));
    assert_eq!(json["log"][0]["cells"], serde_json::json!([[2, 1]]));
    let moves = |unit: usize| Vec::from_iter(replay.units[unit].moves.iter().map(|it| (it.round, it.at)));
    assert_eq!(moves(0), [(0, Some([1, 1])), (1, Some([2, 1])), (2, Some([3, 1]))]);
    assert_eq!(moves(1), [(0, Some([4, 1])), (2, None)]);
    let text = replay.to_text();
    for row in ["1 A1  .  . b1\n", "1  . A1  . b1\n", "1  ~  . A1  .\n    2  .  #  .  .\n"] {
        assert!(text.contains(row), "{text}");
    }
}

#[test]
fn the_odds_page_shows_where_units_fall() {
    let battle = "b.at = cell_at(3, 1); b.health = 0";
    let page = exact(&board("....", "", ["at = [1, 1]", "at = [4, 1]"], battle).unwrap()).to_html();
    assert!(page.contains("<title>[3, 1]: 1 a fight</title>") && !page.contains("<title>[4, 1]"), "{page}");
}

#[test]
fn neither_side_of_the_tactics_example_is_sure_to_win() {
    let odds = Scenario::load("tactics").unwrap().odds(&Options::new().runs(2000).seed(1)).unwrap();
    assert!(odds.wins.values().all(|wins| (0.2..0.8).contains(&wins.p)), "{}", odds.to_text());
}

#[test]
fn a_duel_of_tactics_is_as_worked_out() {
    // Each blow kills. The archer shoots first, over a fence at a foe in a forest: 95 - 25 - 20 is 50%. Then the
    // swordsman walks up, and cannot miss.
    let odds = solved(
        "rules = 'tactics'\nparams.map = '.+f'\n[sides]\n\
         bow = [{ like = 'Archer', at = [1, 1], move = 0, health = 1 }]\n\
         sword = [{ like = 'Swordsman', at = [3, 1], dodge = 0, health = 1 }]",
    );
    assert_near(odds.wins["bow"].p, 0.5);
}
