"""The verdict, the knobs and the single fights."""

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
