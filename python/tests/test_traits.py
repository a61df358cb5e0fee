"""Traits, tallies by key, and the ways to find out why."""

import pickle
from pathlib import Path

import pytest

import warodds

TUTORIAL = Path(__file__).parents[2] / "docs/tutorial"
MONSTERS = warodds.load(TUTORIAL / "monsters.toml")


def test_a_profile_and_a_trace_are_the_commands(command):
    profile, replay = MONSTERS.profile(runs=50), MONSTERS.replay(trace=True, seed=2)
    assert profile.to_dict() == command("profile", TUTORIAL / "monsters.toml", "--runs=50")
    assert replay.to_dict() == command("replay", TUTORIAL / "monsters.toml", "--trace", "--seed=2")
    assert profile.to_pandas().own_work.sum() == pytest.approx(profile.work)
    assert set(profile.to_pandas("traits").name) == {"Elusive", "Frantic", "Venomous", "Poisoned"}
    assert pickle.loads(pickle.dumps(profile)) == profile
    assert "trace" in set(replay.to_pandas().kind)


def test_a_tally_by_key_is_in_the_odds():
    scenario = {
        "rules": "deckbuilder",
        "params": {"max_rounds": 2},
        "sides": {
            "heroes": [{"name": "Hero", "health": 9, "deck": ["Cut"], "traits": [{"like": "Ember"}]}],
            "monsters": [{"name": "Post", "health": 99}],
        },
    }
    odds = warodds.load(scenario).odds(exact=True)
    assert odds.to_pandas("tallies").set_index("key").value.to_dict() == {"Cut": 12, "Ember": 4}
    assert odds.units[0].tallies_by_key["damage_dealt"]["Ember"].mean == 4


def test_the_tests_of_a_rules_file_are_run():
    run = warodds.run_tests(TUTORIAL / "monsters.rules", TUTORIAL / "wrong.rules")
    assert not run and list(run.to_pandas().verdict) == ["pass", "fail"]
    assert "expected 6, found 7" in run.files[1].tests[0].failure
