"""The schemas, held against real results and scenarios by an independent validator."""

import json
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

import warodds

DOCS = Path(__file__).parents[2] / "docs"
ROSTER = f"{DOCS}/tutorial/heroes.csv|--rules={DOCS}/tutorial/brawl.rules|--runs=50"
CALLS = [
    ("odds", "odds|sunken-temple|--runs=50"),
    ("odds", "odds|white-dragon"),
    ("odds", f"odds|{DOCS}/tutorial/bluff.toml|--best=opener|--best=dealer|--maximise=Chips"),
    ("replay", "replay|tactics"),
    ("replay", "replay|gamebook|--best=you"),
    ("roll", "roll|2d6|d4>2"),
    ("compare", "compare|risk|--with=*.health=3"),
    ("test", f"test|{DOCS}/tutorial/crypt.toml|{DOCS}/tutorial/monsters.rules"),
    ("sweep", "sweep|risk|--vary=*.health=0..2"),
    ("tune", "tune|party|--goal=hard|--runs=50|--vary=Orc.count=1..3"),
    ("advise", "advise|risk|--for=attacker"),
    ("credit", "credit|deckbuilder|--for=heroes|--runs=50"),
    ("rate", "rate|party|Ogre|--among=creature=giant|--runs=50"),
    ("plan", f"plan|{DOCS}/tutorial/bluff.toml|--best=opener|--best=dealer"),
    ("profile", "profile|risk"),
    ("matrix", f"matrix|{ROSTER}"),
    ("teams", f"matrix|{ROSTER}|--teams=2"),
    ("balance", f"balance|{ROSTER}|--vary=*.health=-20%..+20%"),
]


def closed(part):
    """A published schema lets later versions add keys. This one shows any key that it has missed."""
    if isinstance(part, list):
        return [closed(item) for item in part]
    if not isinstance(part, dict):
        return part
    part = {key: closed(value) for key, value in part.items()}
    if part.get("type") == "object" and "properties" in part:
        return part | {"additionalProperties": False, "properties": {"format": {}} | part["properties"]}
    return part


def faults(schema, document):
    return [f"{error.json_path}: {error.message[:200]}" for error in Draft7Validator(schema).iter_errors(document)]


@pytest.mark.parametrize(("name", "call"), CALLS)
def test_a_result_fits_its_published_schema(command, name, call):
    schema = json.loads((DOCS / f"schemas/{name}.json").read_text(encoding="utf-8"))
    Draft7Validator.check_schema(schema)
    strict, result = schema | {"definitions": closed(schema["definitions"])}, command(*call.split("|"))
    assert faults(strict, result) == []
    del result["warnings"]
    assert faults(schema, result) != []


@pytest.mark.parametrize("rules", warodds.rules())
def test_a_games_examples_and_its_starter_fit_its_schema(rules):
    schema = warodds.schema(rules)
    Draft7Validator.check_schema(schema)
    texts = [warodds.new(rules), *map(warodds.examples, warodds.examples())]
    texts += [path.read_text(encoding="utf-8") for path in DOCS.glob("tutorial/*.toml")]
    scenarios = [scenario for scenario in map(tomllib.loads, texts) if scenario.get("rules") == rules]
    assert [fault for scenario in scenarios for fault in faults(schema, scenario)] == []


@pytest.mark.parametrize(
    "slip", [{"helth": 3}, {"level": 25}, {"resist": ["fyre"]}, {"attacks": [{"hit": 4, "damge": "d6"}]}, {"ac": 1.5}]
)
def test_a_slip_in_a_unit_does_not_fit(slip):
    def fight(stats):
        return {"rules": "d20", "sides": {"a": [{"like": "Orc", **stats}], "b": [{"like": "Wolf"}]}}

    schema = warodds.schema("d20")
    assert faults(schema, fight({"resist": ["fire"], "spells": {"add": "Haste"}, "level": 5})) == []
    assert faults(schema, fight(slip)) != []


def test_the_schema_for_a_scenario_offers_the_names_in_its_libraries_and_the_docs_of_its_rules(house):
    (house.parent / "house.rules").write_text('extends "base.rules"\nparam luck = 1 ## A blessing.\n')
    schema = warodds.schema(house)
    assert schema["properties"]["params"]["properties"]["luck"]["description"] == "A blessing."
    assert '"Knight", "Wolf", "Bear"' in json.dumps(schema)
