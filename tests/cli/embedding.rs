//! What a game, a script or an editor needs: a scenario on standard input, and schemas.

use serde_json::{Value, json};

use crate::{files, output, warodds};

fn piped(call: &str, input: impl Into<Vec<u8>>) -> std::process::Output {
    warodds().args(call.split(' ')).write_stdin(input).output().unwrap()
}

fn answer(call: &str, input: impl Into<Vec<u8>>) -> Value {
    let output = piped(&format!("{call} --json"), input);
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

#[test]
fn a_scenario_on_standard_input_gives_what_its_file_gives() {
    let text = output(&["examples", "dragon-rescue"]);
    for call in [
        "odds {} --runs 300",
        "replay {} --run 3",
        "sweep {} --vary Pirate.count=9..10 --runs 100",
        "credit {} --for heroes --runs 100",
        "compare {} --with Timmy.armour=6 --runs 100",
        "odds {} --set rules=gauntlet --runs 100",
    ] {
        let call = format!("{call} --seed 1");
        assert_eq!(
            answer(&call.replace("{}", "-"), &*text),
            answer(&call.replace("{}", "dragon-rescue"), ""),
            "{call}"
        );
    }
}

#[test]
fn a_game_can_send_its_rules_too_as_json_in_any_encoding_that_a_shell_pipes() {
    let rules = "unit { luck = 1 }\r\nbattle { win random(u in units weighted u.luck).side }";
    let sides = json!({ "us": { "name": "Ægir", "health": 1, "luck": 3 }, "them": { "name": "B", "health": 1 } });
    let text = json!({ "rules": rules, "sides": sides }).to_string();
    let wide = Vec::from_iter(format!("\u{feff}{text}\r\n").encode_utf16().flat_map(u16::to_le_bytes));
    for input in [text.into_bytes(), wide] {
        let odds = answer("odds -", input);
        assert_eq!((odds["wins"]["us"]["p"].as_f64(), odds["units"][0]["name"].as_str()), (Some(0.75), Some("Ægir")));
    }
}

#[test]
fn an_error_in_standard_input_has_its_place_and_a_file_cannot_name_that() {
    for (input, message) in [
        ("rules = 'risk'\nsides = 3", "standard input:2:9"),
        ("rules = 'risk'\nlibrary = '-'\n[sides]", "is not a plain file"),
        ("rules = '''\nunit { a = 1 }\nbattle { wn }'''", "the scenario's rules:2:10"),
    ] {
        let output = piped("odds - --json", input);
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &b""[..]));
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
    }
}

/// Many writers of JSON sort its keys.
#[test]
fn sides_in_json_that_have_the_names_of_the_rules_roles_may_come_in_any_order() {
    let sides = json!({ "defender": { "name": "B", "health": 3 }, "attacker": { "name": "A", "health": 4 } });
    let odds = answer("odds -", json!({ "rules": "risk", "sides": sides }).to_string());
    assert!((odds["wins"]["attacker"]["p"].as_f64().unwrap() - 0.64162).abs() < 1e-5);
    let toml =
        "rules = 'risk'\nsides.defender = { name = 'B', health = 3 }\nsides.attacker = { name = 'A', health = 4 }";
    assert!(
        answer("odds -", toml)["warnings"][0].as_str().unwrap().contains("`defender` plays as the rules' `attacker`")
    );
}

/// `WARODDS_SCHEMAS=overwrite` renews them.
#[test]
fn the_published_schemas_are_those_of_the_results() {
    for name in warodds::result_names() {
        let path = format!("{}/docs/schemas/{name}.json", env!("CARGO_MANIFEST_DIR"));
        let schema = output(&["schema", "--result", name]);
        if std::env::var("WARODDS_SCHEMAS").is_ok_and(|wish| wish == "overwrite") {
            std::fs::write(&path, &schema).unwrap();
        }
        assert!(std::fs::read_to_string(&path).unwrap() == schema, "{path} is out of date");
    }
    assert_eq!(files("docs/schemas", "json").len(), warodds::result_names().count());
}
