"""Secrets, choices made at once and play for a measure give the command's answers."""

from pathlib import Path

import pytest

import warodds

BLUFF = Path(__file__).parents[2] / "docs/tutorial/bluff.toml"
BOTH = {"best": ["opener", "dealer"], "maximise": "Chips", "seed": 1}
FLAGS = ["--best", "opener", "--best", "dealer", "--maximise", "Chips", "--seed", 1]


def test_a_plan_of_a_game_with_secrets(command):
    plan = warodds.load(BLUFF).plan(**BOTH)
    assert plan.to_dict() == command("plan", BLUFF, *FLAGS)
    assert plan.play.aim == warodds.Aim("Chips", is_lowest=False) and plan.play.could_gain < 1e-4
    mixes = plan.to_pandas("mixes").set_index(["side", "secrets", "after", "option"]).chance
    assert mixes["dealer", "card jack", "check", "bet"] == pytest.approx(1 / 3, abs=1e-3)


def test_a_replay_has_each_options_chance():
    first = warodds.load(BLUFF).replay(**BOTH).choices[0]
    assert sum(option.chance for option in first.options) == pytest.approx(1) and len(first.secrets) == 1


def test_a_study_plays_each_point_for_the_measure():
    chips = warodds.load(BLUFF).sweep({"stake": [1, 2]}, **BOTH).to_pandas().Chips
    # With a bet as large as the pot, neither side gains by betting.
    assert chips.tolist() == pytest.approx([-1 / 18, 0], abs=1e-3)
    with pytest.raises(warodds.InputError, match="only one of"):
        warodds.load(BLUFF).odds(**BOTH, minimise="Chips")
