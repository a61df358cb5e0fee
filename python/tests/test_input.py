"""Python's values as scenarios and settings, and what is said of wrong ones."""

import pickle
import shutil
from decimal import Decimal
from fractions import Fraction

import numpy
import pandas
import pytest

import warodds

RESCUE = warodds.load("dragon-rescue")


def one_shot(hit, **changes):
    """One strike decides it, so the first side wins with the chance `hit`."""
    return {
        "rules": "wesnoth",
        "sides": {
            "z": {"name": "Archer", "health": 1, "strikes": 1, "damage": 1, "hit": hit, **changes},
            "a": [{"name": "Target", "health": 1, "strikes": 0, "damage": 0, "hit": 0}],
        },
    }


@pytest.mark.parametrize("hit", [30, 30.0, "30", numpy.int64(30), numpy.float32(30), Fraction(30), Decimal("30.0")])
def test_a_dict_takes_any_kind_of_number_and_keeps_the_order_of_sides(hit):
    wins = warodds.load(one_shot(hit)).odds().wins
    assert list(wins) == ["z", "a"] and wins["z"].p == pytest.approx(0.3, abs=1e-12)


@pytest.mark.parametrize("empty", [float("nan"), Decimal("NaN"), pandas.NA])
def test_empty_cells_take_the_default_and_any_text_is_a_name(empty):
    name = 'É "\\ 竜 🐉'
    odds = warodds.load(one_shot(30, name=name, count=None, drain=empty)).odds()
    assert [unit.name for unit in odds.units] == [name, "Target"]


def test_a_float_is_the_simple_number_that_it_stands_for(house):
    sweep = warodds.load(house).sweep({"Knight.hit": [0.1 + 0.2, 1 / 3, 1e-7, Fraction(2, 7)]})
    assert [point.set["Knight.hit"] for point in sweep.points] == [0.3, "1/3", 1e-7, "2/7"]


def test_a_float_with_many_decimals_is_rounded(house):
    (point,) = warodds.load(house).sweep({"Knight.hit": [0.0009522533483234083]}).points
    assert point.odds is not None and point.set["Knight.hit"] == 0.000952253348323408


@pytest.mark.parametrize(
    "changes",
    [numpy.array(["Timmy.health=1", "Harold.health=2"]), pandas.Series({"Timmy.health": 1, "Harold.health": 2})],
)
def test_settings_come_in_an_array_or_a_series(changes):
    assert [unit.history[0][1] for unit in RESCUE.replay(set=changes).units[:2]] == [1, 2]


@pytest.mark.parametrize("values", [range(2, 7, 2), [2, 4, 6], {6, 4, 2}, numpy.arange(2, 7, 2), "2..6:2"])
def test_values_come_in_any_collection(values):
    points = RESCUE.sweep({"Pirate.count": values}, runs=10).points
    assert [len(point.odds.units) - 2 for point in points] == [2, 4, 6]


def test_a_range_in_a_list_is_one_roll():
    points = RESCUE.sweep({"Pirate.strength": ["3..6", "max(1, d4)"]}).points
    assert len(points) == 2 and round(points[0].odds.wins["heroes"].p, 5) == 0.90122


def test_set_gives_a_copy():
    changed = RESCUE.set({"Pirate.count": 2, "heroes.*.health": "+10%", "armour_can_heal": False})
    assert [unit.history[0][1] for unit in changed.replay().units] == [33, 33, 20, 20]
    assert len(RESCUE.replay().units) == 12


def test_a_scenario_needs_no_disk_once_it_is_read(house, command):
    expected = command("odds", house, "--set", "Wolf.count=3")
    wolves = {"like": "Wolf", "count": 3}
    from_dict = warodds.load(
        {
            "rules": "house.rules",
            "library": [house.with_name("units.csv")],
            "sides": {"town": {"like": "Knight"}, "wild": wolves},
        },
        folder=house.parent,
    )
    pickled = pickle.dumps(warodds.load(house).set("Wolf.count=3"))
    shutil.rmtree(house.parent)
    assert pickle.loads(pickled).odds().to_dict() == expected
    assert pickle.loads(pickle.dumps(from_dict)).odds().to_dict()["wins"] == expected["wins"]


def test_an_error_has_its_place_and_hint(house):
    house.write_text(house.read_text().replace("count", "cuont"))
    with pytest.raises(warodds.InputError) as raised:
        warodds.load(house)
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert (error.file, error.line, error.column) == (str(house), 6, 34)
        assert "`cuont`" in error.message and "`count`" in error.hints[0] and "^^^^^" in str(error)


def test_a_fight_that_fails_raises_and_can_be_replayed(house):
    house.with_name("house.rules").write_text(
        'extends "base.rules"\nreplace fn blow() -> int { return floor(4 / roll(0..3)) }'
    )
    with pytest.raises(warodds.InputError, match="zero"):
        warodds.load(house).odds(runs=1000)
    replays = [warodds.load(house).replay(run, seed=1) for run in range(1, 20)]
    assert {replay.error.line for replay in replays if replay.outcome == "failed"} == {2}


def loop():
    scenario = {}
    scenario["sides"] = scenario
    return scenario


@pytest.mark.parametrize(
    ("call", "kind", "says"),
    [
        (lambda: warodds.load("dragon-rescu"), warodds.InputError, "dragon-rescue"),
        (lambda: warodds.load(loop()), warodds.InputError, "holds itself"),
        (lambda: warodds.load({"rules": len}), warodds.InputError, "cannot hold"),
        (lambda: RESCUE.odds(run=5), TypeError, "did you mean 'runs'"),
        (lambda: RESCUE.replay(exact=True), TypeError, "'exact'"),
        (lambda: RESCUE.odds(runs=-1), warodds.InputError, "whole number"),
        (lambda: RESCUE.odds(runs=2.5), warodds.InputError, "whole number"),
        (lambda: RESCUE.odds(runs=0), warodds.InputError, "from 1"),
        (lambda: RESCUE.odds(runs=5, exact=True), warodds.InputError, "only one"),
        (lambda: RESCUE.odds(within="0.1"), warodds.InputError, "percentage points"),
        (lambda: RESCUE.odds(client="localhost"), TypeError, "Client"),
        (lambda: RESCUE.set({"Timmy.health": float("inf")}), warodds.InputError, "not a number"),
        (lambda: RESCUE.sweep({"Timmy.health": []}), warodds.InputError, "missing"),
        (lambda: RESCUE.odds(exact=True, memory=1000), warodds.TooLargeError, "states"),
        (lambda: RESCUE.replay(where="Timmy.health > 99"), warodds.NotFoundError, "none of"),
    ],
)
def test_a_wrong_call_names_its_cause(call, kind, says):
    with pytest.raises(kind, match=says):
        call()


def test_exact_false_samples_to_the_usual_margin():
    odds = RESCUE.odds(exact=False, seed=1)
    assert odds.method == "sampled" and odds == RESCUE.odds(within="0.1%", seed=1) == RESCUE.odds(within=0.001, seed=1)
