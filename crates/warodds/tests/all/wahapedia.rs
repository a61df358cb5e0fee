//! Sheets in the columns of Wahapedia. The rows here are invented.

use crate::*;

const MODELS: &str = "\u{feff}datasheet_id|line|name|M|T|Sv|inv_sv|inv_sv_descr|W|Ld|OC|base_size|base_size_descr|
000000901|1|Scrapper|6\"|4|6+|-||1|7+|2|32mm||
000000902|1|Rust Walker|8\"|8|7+|5*|* Against ranged attacks only|40|7+|3|90mm||
000000903|1|Odd One|8\"|8|7+|2|On a full moon only.|40|7+|3|90mm||\n";
const WEAPONS: &str = "\u{feff}datasheet_id|line|line_in_wargear|dice|name|description|range|type|A|BS_WS|S|AP|D|
000000901|1|1||Cutter|<a href=\"/rules/#Anti\">anti-vehicle 2+</a>, <a href=\"/rules/#Torrent\">torrent</a>, hazardous, rapid fire d3|12|Ranged|D6|N/A|4|0|1|
000000901|2|1||Knife||Melee|Melee|6|4|8|0|1|
000000901|3|1||Fist||Melee|Melee|1|4|3|0|1|
000000902|1|1||Knife||Melee|Melee|12|4|8|0|1|
000000902|2|1||Fist||Melee|Melee|1|4|3|0|1|\n";
const KEYWORDS: &str = "datasheet_id|keyword|model|is_faction_keyword|\n000000902|Vehicle||false|\n000000902|Walker||false|\n000000901|Infantry||false|";

fn volley(weapon: &str, distance: u32, target: &str, separator: &str) -> Result<(f64, String)> {
    let scenario = format!(
        "rules = 'wargame'\nlibrary = ['w.csv', 'm.csv', 'k.csv']\nparams = {{ one_volley = true, distance = {distance} }}\n\
         sides = {{ attacker = {{ like = 'Scrapper', weapons = '{weapon}' }}, defender = {{ like = '{target}', name = 'X' }} }}\n\
         measures.lost = '40 - X.health'"
    );
    let [weapons, models, keywords] = [WEAPONS, MODELS, KEYWORDS].map(|sheet| sheet.replace('|', separator));
    let files = [("s.toml", &scenario), ("w.csv", &weapons), ("m.csv", &models), ("k.csv", &keywords)];
    let odds = exact(&load(&files.map(|(name, text)| (name, text.as_bytes())))?);
    Ok((measure(&odds, "lost"), odds.warnings.join("\n")))
}

#[test]
fn the_sheets_load_as_they_are() {
    for separator in ["|", "\t"] {
        // 3.5 + 2 hits wound a vehicle on 2+, and a third are saved.
        let (lost, warnings) = volley("Cutter", 6, "Rust Walker", separator).unwrap_or_else(|error| panic!("{error}"));
        assert_near(lost, 5.5 * 5.0 / 6.0 * 2.0 / 3.0);
        assert_eq!(warnings, "Scrapper fights without: Cutter (hazardous)");
    }
}

#[test]
fn namesakes_are_one_weapon_or_are_told_apart() {
    assert_near(volley("Knife (Scrapper)", 0, "Rust Walker", "|").unwrap().0, 6.0 / 4.0);
    assert_near(volley("Fist", 0, "Rust Walker", "|").unwrap().0, 1.0 / 12.0);
    let error = volley("Knife", 0, "Rust Walker", "|").unwrap_err().to_string();
    assert!(error.contains("`Knife (Scrapper)`, `Knife (Rust Walker)`"), "{error}");
}

#[test]
fn a_save_with_a_remark_that_is_not_understood_is_left_out() {
    let (lost, warnings) = volley("Knife (Scrapper)", 0, "Odd One", "|").unwrap();
    assert!((lost - 1.5).abs() < 1e-12 && warnings.contains("On a full moon only"), "{lost} {warnings}");
}

#[test]
#[ignore = "reads public sheets, which are not part of this project"]
fn the_published_sheets_load_whole() {
    for file in ["models", "wargear"] {
        let path = format!("{}/../../../shared/data/sheets/Datasheets_{file}.csv", env!("CARGO_MANIFEST_DIR"));
        assert_eq!(warodds::check(path, Some("wargame".as_ref())).unwrap().warnings, [""; 0]);
    }
}
