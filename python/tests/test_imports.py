"""Other tools' files, as libraries and as text."""

import json
import tomllib

import openpyxl
import pytest

import warodds

HAG = (
    "Mire Hag\nArmor Class 14\nHit Points 40\nClaw. Melee Weapon Attack: +5 to hit. Hit: 7 (1d8 + 3) slashing damage.\n"
)


def test_stat_blocks_become_a_library_and_one_that_is_broken_a_warning(tmp_path):
    path = tmp_path / "hags.txt"
    path.write_text("\n".join([HAG, HAG.replace("Mire", "Fen"), HAG.replace("Mire", "Odd").replace("40", "0")]))
    with pytest.warns(warodds.ResultWarning, match="`Odd Hag` has no figure for its hit points"):
        units = tomllib.loads(warodds.import_monsters(path))["units"]
    assert [unit.get("health") for unit in units] == [40, 40, None]
    sides = {"a": [{"like": "Mire Hag"}], "b": [{"like": "Odd Hag"}]}
    with pytest.raises(warodds.InputError, match="has no figure for its hit points"):
        warodds.load({"rules": "d20", "library": [str(path)], "sides": sides})


def test_a_workbook_is_a_library(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Armies"
    for row in [["Name", "HP"], ["Red", 1], ["Blue", 1], ["Green", "=B2+1"]]:
        book.active.append(row)
    book.save(tmp_path / "game.xlsx")

    def raid(attacker):
        sides = {"attacker": [{"like": attacker}], "defender": [{"like": "Blue"}]}
        library = [{"file": "game.xlsx", "sheet": "Armies"}]
        return warodds.load({"rules": "risk", "library": library, "sides": sides}, folder=tmp_path).odds()

    # One die against one, where the defender wins ties.
    assert raid("Red").wins["attacker"].p == pytest.approx(15 / 36)
    with pytest.raises(warodds.InputError, match="has no value"):
        raid("Green")


def test_a_character_comes_with_a_warning_of_what_it_lacks(tmp_path):
    abilities = {key: {"value": 14} for key in ["str", "dex", "con", "int", "wis", "cha"]}
    items = [
        {"type": "class", "name": "Monk", "system": {"levels": 3, "hitDice": "d8"}},
        {"type": "feat", "name": "Goat Whisperer", "system": {"type": {"value": "feat"}}},
    ]
    path = tmp_path / "dagna.json"
    path.write_text(
        json.dumps({"name": "Dagna", "type": "character", "system": {"abilities": abilities}, "items": items})
    )
    with pytest.warns(warodds.ResultWarning, match="Dagna fights without: .*Goat Whisperer"):
        assert tomllib.loads(warodds.import_characters(path))["units"][0]["health"] == 8 + 5 + 5 + 3 * 2
