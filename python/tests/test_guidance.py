"""The verdict, the knobs, the single fights, and the studies of a roster."""

import pickle

import pytest

import warodds

ORCS = {
    "rules": "d20",
    "sides": {"party": [{"like": "Fighter 3", "count": 4}], "=foes": [{"like": "Orc", "count": 9}]},
}


def test_a_word_is_a_goal_for_the_knobs():
    scenario = warodds.load(ORCS)
    tuning = scenario.tune(goals="medium", runs=2000, seed=1)
    assert tuning.reached and tuning.goals[0].words == "medium"
    verdict = scenario.odds(set=tuning.best.set, runs=2000, seed=2).verdict
    assert verdict == tuning.best.odds.verdict and verdict.words[int(verdict.level.mean)] == "medium"


def test_advice_keeps_to_the_knobs():
    scenario = warodds.load(ORCS)
    paths = {path for change in scenario.advise("party", runs=20, seed=1).changes for path in change.set}
    assert paths == {"Orc.count", "Orc.health"}
    assert len(scenario.advise("party", all=True, runs=20, seed=1).changes) > 20


def test_the_fights_are_a_frame_whose_means_are_the_odds():
    scenario = warodds.load(ORCS)
    fights, odds = scenario.fights(runs=500, seed=3), scenario.odds(runs=500, seed=3)
    assert list(fights["run"]) == list(range(1, 501))
    assert 0 < odds.wins["=foes"].p == pytest.approx((fights["winner"] == "=foes").mean())
    assert fights["Orc[9].health"].mean() == pytest.approx(odds.units[-1].health.mean)


def test_a_balance_is_the_commands_and_writes_the_same_library(house, command):
    library, rules, written = (house.with_name(name) for name in ("units.csv", "house.rules", "even.csv"))
    found = warodds.balance(library, rules, vary={"*.health": range(2, 30)}, goals={"scores": (0.4, 0.6)}, seed=1)
    flags = ["--rules", rules, "--vary", "*.health=2..29", "--goal", "scores=40%..60%", "--seed", 1, "--write", written]
    assert found.reached and found.to_dict() == command("balance", library, *flags)
    assert pickle.loads(pickle.dumps(found)).to_library() == written.read_text() != library.read_text()
    assert all(0.4 <= unit.score <= 0.6 for unit in warodds.matrix(written, rules, exact=True).ranking)
    assert len(found.to_pandas()) == len(found.changes) and len(found.to_pandas("matches")) == 3


def test_teams_are_the_commands(house, command):
    library, rules = house.with_name("units.csv"), house.with_name("house.rules")
    found = warodds.teams(library, rules, size=2, runs=2, seed=1)
    assert found.to_dict() == command("matrix", library, "--rules", rules, "--teams", 2, "--runs", 2, "--seed", 1)
    assert list(found.to_pandas()["unit"]) == ["Knight", "Bear", "Wolf"]
