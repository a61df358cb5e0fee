//! Spreadsheets as people keep them: their titles, their cells and their bad rows.

use crate::*;

const RULES: &str = "enum Kind { fire, cold }\nrecord Hit { to_hit = 0, damage: dice = 0 }\n\
                     unit { sp_atk = -1, bite: dice = 0, share: number = 0, hits: [Hit] = [], saves: {Kind: int} = 0 }\nbattle {}";

/// The value of `formula`, in which `X` is the sheet's Imp.
fn read_with(rules: &str, sheet: &str, columns: &str, formula: &str) -> Result<f64> {
    let scenario = format!(
        "rules = 'g.rules'\nlibrary = [{{ file = 'l.csv', columns = {{ {columns} }} }}]\nmeasures = {{ m = '{formula}' }}\n\
         [sides]\na = [{{ like = 'imp', name = 'X' }}]\nb = [{{ name = 'B', like = 'imp' }}]"
    );
    let scenario =
        load(&[("s.toml", scenario.as_bytes()), ("g.rules", rules.as_bytes()), ("l.csv", sheet.as_bytes())])?;
    Ok(measure(&exact(&scenario), "m"))
}

#[track_caller]
fn read(sheet: &str, formula: &str) -> f64 {
    read_with(RULES, sheet, "", formula).unwrap_or_else(|error| panic!("{sheet}\n{error}"))
}

#[test]
fn a_title_matches_whatever_its_case_spaces_and_punctuation() {
    for title in ["Sp. Atk", "SpAtk", "SP-ATK", "sp atk:", "(Sp.Atk)"] {
        assert_eq!(read(&format!("NAME:,Health,{title}\nImp,3,7"), "X.sp_atk"), 7.0);
    }
    let sheet = "name,health,Hits 2: To Hit,Saves (Cold)\nImp,3,7,20";
    assert_eq!(read(sheet, "X.hits[1].to_hit + X.saves[cold]"), 27.0);
    assert_eq!(read("name,health,Sp. Atk,sp_atk\nImp,3,7,8", "X.sp_atk"), 8.0);
    assert_eq!(read("name,health,Sp. Atk,Sp/Atk\nImp,3,7,8", "X.sp_atk"), -1.0);
}

#[test]
fn hit_points_are_health_unless_something_else_is() {
    for title in ["HP", "hit points", "Hit_Points", "H.P."] {
        assert_eq!(read(&format!("name,{title}\nImp,3"), "X.health"), 3.0);
    }
    assert_eq!(read("name,HP,Health\nImp,3,4", "X.health"), 4.0);
    let rules = "unit { health = 1, hp = 0 }\nbattle {}";
    assert_eq!(read_with(rules, "name,HP\nImp,3", "", "10 * X.health + X.hp").unwrap(), 13.0);
}

#[test]
fn any_column_can_be_mapped() {
    let sheet = "Monster,Life,Sp. Atk,Sp. Def,Fire\nImp,3,5,7,11";
    let columns =
        "name = 'Monster', health = 'life', sp_atk = 'Sp. Def', saves.fire = 'Fire', 'hits[1].to_hit' = 'Sp. Def'";
    let formula = "X.health * X.sp_atk * X.saves[fire] * X.hits[1].to_hit";
    assert_eq!(read_with(RULES, sheet, columns, formula).unwrap(), 3.0 * 7.0 * 11.0 * 7.0);
    for (columns, cause) in [
        ("", "columns = { name = "),
        ("name = 'Monster'", "lacks `health`. Its columns are `Monster`, `Life`, `Sp. Atk`"),
        ("name = 'Monster'", "columns = { health = \"HEADER\" }"),
        ("name = 'Monster', health = 'Lives'", "no column `Lives`"),
        ("name = 'Monster', helth = 'Life'", "did you mean `health`?"),
        ("name = 'Monster', Life = 'health'", "the stat comes first"),
    ] {
        let error = read_with(RULES, sheet, columns, "1").unwrap_err().to_string();
        assert!(error.contains(cause), "{columns}\n{error}");
    }
}

#[test]
fn cells_are_read_as_people_mean_them() {
    let cell = |title: &str, cell: &str, formula| read(&format!("name;health;{title}\nImp;3;{cell}"), formula);
    for blank in ["-", "—", "N/A", "n/a", ""] {
        assert_eq!(cell("sp_atk", blank, "X.sp_atk"), -1.0);
        assert_eq!(cell("hits[1].damage", blank, "count(X.hits)"), 0.0);
    }
    for (written, value) in
        [("4+", 4.0), ("15 (natural armor)", 15.0), ("17 (3d8 + 4)", 17.0), ("18 (+4)", 18.0), ("3+ (melee)", 3.0)]
    {
        assert_eq!(cell("sp_atk", written, "X.sp_atk"), value);
    }
    for (written, most) in
        [("17 (3d8 + 4)", 28.0), ("1d6 (fire)", 6.0), ("5 (flat)", 5.0), ("10+(d6)", 16.0), ("max(1, d4)", 4.0)]
    {
        assert_eq!(cell("bite", written, "X.bite.max"), most);
    }
    assert_eq!(cell("share", "1,5 (about)", "X.share"), 1.5);
    for (title, written, cause) in [
        ("sp_atk", "(1)", "ambiguous"),
        ("share", "(1,5)", "ambiguous"),
        ("bite", "7 (1d6+4 slashing)", "cannot be rolled"),
        ("bite", "1d8 (1d10)", "two sets of dice"),
        ("bite", "5 (1d6+2) plus 3 (1d6)", "cannot be rolled"),
    ] {
        let error = read_with(RULES, &format!("name;health;{title}\nImp;3;{written}"), "", "1").unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn a_space_before_a_quote_changes_nothing() {
    assert_eq!(read("name, health, bite\n \"Imp\", 77, \"max(1, d4)\" ", "X.health + X.bite.max"), 81.0);
    assert_eq!(read("notes,name,health\n\"say, \"\"hi\"\"\",\t\"Imp\",7", "X.health"), 7.0);
}

#[test]
fn a_further_table_has_its_own_header() {
    assert_eq!(read("Name,HP,sp_atk\nOrc,10,13\n\nName,Sp_Atk,share,HP\nImp,7,2,40", "X.health + X.share"), 42.0);
}

#[test]
fn a_bad_row_spoils_only_itself() {
    for row in [",5", "Rat,1\nRat,2", "Rat,varies", "Rat,1,2,3", "\"Rat,1", "Rat,(1)"] {
        assert_eq!(read(&format!("name,health\n{row}\nImp,3\n\"Bat\",2"), "X.health"), 3.0);
        let scenario = "rules = 'g.rules'\nlibrary = 'l.csv'\nsides = { a = { like = 'Rat' }, b = { like = 'Imp' } }";
        let sheet = format!("name,health\n{row}\nImp,3");
        assert!(
            load(&[("s.toml", scenario.as_bytes()), ("g.rules", RULES.as_bytes()), ("l.csv", sheet.as_bytes())])
                .is_err()
        );
    }
    assert_eq!(read(",name,health\n0,Imp,3", "X.health"), 3.0);
}

#[test]
fn a_unit_that_is_like_its_own_name_builds_on_the_built_in_one() {
    let scenario = b"rules = 'd20'\nlibrary = 'l.csv'\nparams = { max_rounds = 0 }\nsides = { a = { like = 'Ogre' }, b = { like = 'Orc' } }\n\
                     measures = { m = '100 * Ogre.ac + Ogre.health' }";
    let odds = exact(&load(&[("s.toml", scenario), ("l.csv", b"name,like,ac\nOgre,Ogre,20")]).unwrap());
    assert_eq!(measure(&odds, "m"), 2059.0);
}

#[test]
#[ignore = "reads public sheets, which are not part of this project"]
fn public_sheets_load_whole() {
    let check = |file: &str, rules: &str, columns: &[String]| {
        let path = format!("{}/../../../shared/data/sheets/{file}", env!("CARGO_MANIFEST_DIR"));
        warodds::check_with_columns(path, Some(rules.as_ref()), columns)
    };
    let checked = check("Pokemon.csv", "gauntlet", &["strength=Sp. Atk".into()]).unwrap();
    assert!(checked.summary.ends_with("800 units") && checked.warnings.len() == 1, "{checked:?}");
    // One of its 762 monsters has 0 hit points.
    for (rules, columns) in [("gauntlet", vec!["strength=ac".into()]), ("d20", Vec::new())] {
        let error = check("dnd_monsters.csv", rules, &columns).unwrap_err().to_string();
        assert!(error.contains("aldani") && error.matches("-->").count() == 1, "{error}");
    }
}

#[test]
fn a_column_of_words_under_a_numeric_stat_holds_notes() {
    let scenario = b"rules = 'd20'\nlibrary = 'l.csv'\nsides = { a = { like = 'U1' }, b = { like = 'U2' } }";
    let sheet =
        |rows| (0..rows).fold("name,hp,ac,legendary".into(), |sheet, row| format!("{sheet}\nU{row},5,9,Yes sir"));
    let open = |rows| load(&[("s.toml", scenario), ("l.csv", String::as_bytes(&sheet(rows)))]);
    assert!(open(5).unwrap().warnings()[0].contains("cells that `legendary` cannot take are ignored"));
    assert!(open(4).is_err());
}

const CREATURE: &str = "enum Foe { giant, ghost }\n\
    unit { armour = 1, flies = false, bane: {Foe: int} = 0 }\nextend unit { speed = 30, fly = 0 }\nbattle {}";

#[test]
fn what_is_plain_is_read() {
    for (title, cell, formula, value) in [
        ("Speed", "40 ft.", "X.speed", 40.0),
        ("Speed", "40 Feet (hover)", "X.speed", 40.0),
        ("Speed", "12\"", "X.speed", 12.0),
        ("Speed", "10 ft., swim 20 ft., fly 60 ft.", "X.speed + X.fly", 70.0),
        ("Armor", "4", "X.armour", 4.0),
        ("Abilities", "Flies, Bane-Ghost 3+, [speed 5]", "X.bane[ghost] + X.speed + (if X.flies then 10 else 0)", 18.0),
    ] {
        let found = read_with(CREATURE, &format!("name|health|{title}\nImp|3|{cell}"), "", formula);
        assert_eq!(found.unwrap_or_else(|error| panic!("{error}")), value, "{cell}");
    }
}

#[test]
fn what_is_not_plain_is_refused() {
    for (title, cell, cause) in [
        ("Speed", "12 m", "12 m"),
        ("Speed", "30 or 40", "30 or 40"),
        ("Speed", "#REF!", "#REF!"),
        ("Armor", "2/3", "2/3"),
        ("Amrour", "4", "the column `Amrour` may be meant for `armour`"),
    ] {
        let sheet = format!("name|health|{title}\nImp|3|{cell}");
        assert!(read_with(CREATURE, &sheet, "", "1").unwrap_err().message().contains(cause), "{cell}");
        assert_eq!(read_with(CREATURE, &sheet, "speed = '', armour = ''", "X.speed + X.armour").unwrap(), 31.0);
    }
}
