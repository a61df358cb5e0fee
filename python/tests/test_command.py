"""The package has all that the command has, and the command itself."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import warodds

WAR = Path(__file__).parents[2] / "tests/cases/war/revivals.in"


def printed(*words):
    return subprocess.check_output([os.environ["WARODDS"], *map(str, words)], encoding="utf-8")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: warodds.load("party").set({"Orc.ac": 9}).show("Orc"), "show party Orc --set Orc.ac=9"),
        (lambda: warodds.show("d20", "Paladin", level=7, feats=["Tough"]), 'show d20 Paladin level=7 feats=["Tough"]'),
        (lambda: warodds.new("d20", edition=2024), "new d20 --edition 2024"),
        (lambda: warodds.rules("d20/forms"), "rules d20/forms"),
        (lambda: warodds.examples("risk"), "examples risk"),
        (lambda: warodds.libraries("wargame"), "libraries wargame"),
        (lambda: warodds.list_units("d20", type="undead", rating=0.25), "libraries d20 --type undead --rating 1/4"),
    ],
)
def test_a_text_is_the_commands(call, words):
    assert call() == printed(*words.split())


def test_a_war_is_fought_and_imported():
    assert warodds.war(WAR) == WAR.with_suffix(".out").read_text()
    assert "moves" in tomllib.loads(warodds.import_war(WAR))
    assert "moves" not in tomllib.loads(warodds.import_war(WAR, moves=False))


def test_check_gives_every_fault(house):
    assert warodds.check(house) == "a scenario with 2 sides and 3 units"
    house.write_text(
        'rules = "risk"\n[sides]\na = [{ name = "A", health = 1, x = 1 }]\nb = [{ name = "B", health = 0 }]'
    )
    with pytest.raises(warodds.InputError) as raised:
        warodds.check(house)
    assert [error.line for error in [raised.value, *raised.value.others]] == [3, 4]


def test_each_command_has_a_function():
    names = {*warodds.__all__, *dir(warodds.Scenario), "import", "completions", "help"}
    commands = re.findall(r"^  ([a-z]+)  ", printed("--help"), re.MULTILINE)
    assert len(commands) > 20 and set(commands) <= names


@pytest.mark.parametrize("start", [[sys.executable, "-m", "warodds"], [Path(sys.executable).with_name("warodds")]])
def test_the_package_brings_the_command(start):
    def run(*words):
        return subprocess.run([*start, *words], input=warodds.examples("risk"), capture_output=True, encoding="utf-8")

    assert run("odds", "-").stdout == printed("odds", "risk")
    wrong = run("odds", "--no-such-flag")
    assert wrong.returncode == 2 and "Usage: warodds odds" in wrong.stderr
