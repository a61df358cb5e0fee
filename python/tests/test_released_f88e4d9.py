"""The calls that the manual of f88e4d9 added. Lines may be added here, but none changed."""

from fractions import Fraction
from pathlib import Path

import pytest

import warodds

SAVED = Path(__file__).parents[2] / "tests/cases/released/f88e4d9"
DUEL = {
    "rules": "risk",
    "sides": {"attacker": [{"name": "Red", "health": 1}], "defender": [{"name": "Blue", "health": 1}]},
}

pytestmark = pytest.mark.filterwarnings("ignore::warodds.ResultWarning")


def has(value, kind, attributes):
    assert isinstance(value, kind)
    assert [name for name in attributes.split() if not hasattr(value, name)] == []


def test_names():
    added = """Choice ChoiceOption Compared Comparison Condition Decision Difference Expectation GamePlan Mistake
        OptionUse Play RollChance RollTotal Rolls SideScore SummonOdds Table TableRow TestRun TestedFile
        compare roll run_tests"""
    assert set(added.split()) <= set(warodds.__all__)


def test_dice():
    score, hit = warodds.roll("4d6dl1", "2d20kh1+5 >= 15")
    has(score, warodds.RollTotal, "mean sd at_least")
    assert (score.mean, hit.p) == pytest.approx((15869 / 1296, 1 - (9 / 20) ** 2))
    assert len(warodds.roll(["d6"]).to_pandas()) == 6


def test_odds_with_summons_conditions_and_tables():
    odds = warodds.load(SAVED / "hive.toml").odds(histogram="rounds", exact=True)
    has(odds.summons[0], warodds.SummonOdds, "name side summoned survivors tallies")
    has(odds.conditions["Damage dealt"], warodds.Condition, "given chance runs")
    assert odds.rounds.at_least(0) == pytest.approx(1) and odds.to_csv().startswith("kind,name")
    assert len(odds.to_pandas("units")) == 4
    table = warodds.load(SAVED / "sunken-temple.toml").odds(runs=2, seed=1).tables[0]
    has(table, warodds.Table, "name row_name columns rows")
    has(table.rows[0], warodds.TableRow, "number labels measures")


def test_compare():
    comparison = warodds.compare(DUEL, changes={"Red.health": 2}, set={"Blue.health": Fraction(1)})
    has(comparison, warodds.Comparison, "method runs scenarios differences")
    has(comparison.differences[0], warodds.Difference, "scenario name delta verdict")
    assert comparison.scenarios[0].odds.wins["attacker"].p == pytest.approx(15 / 36)
    assert comparison.differences[0].verdict == "higher" and len(comparison.to_pandas()) >= 2


def test_expectations():
    for run in (warodds.run_tests(SAVED / "cards.toml"), warodds.load(SAVED / "cards.toml").test()):
        assert run and run.passed and len(run.to_pandas()) == 1
        has(run.files[0], warodds.TestedFile, "path method runs error expectations")
        has(run.files[0].expectations[0], warodds.Expectation, "name expected value verdict")


def test_shortlists_and_budgets():
    duel = warodds.load(DUEL).set({"Red.cost": 2})
    tuning = duel.tune({"Red.health": range(1, 6)}, {"attacker": "max"}, budget={"attacker.health": 3}, top=2)
    assert [best.set["Red.health"] for best in tuning.top] == [3, 2] and len(tuning.to_pandas("top")) == 2
    assert duel.tune("Red.health=1..9", {"attacker": (0.7, 0.8)}).reached
    matrix = warodds.matrix("d20", units=["Goblin", "Orc"], against="Ogre", budget={"cost": 450}, runs=5, seed=1)
    has(matrix.ranking[0], warodds.Standing, "group share dominated dominated_by cost spent fair_cost")
    assert len(matrix.to_pandas("units")) == 3


def test_best_play():
    book = warodds.load("gamebook")
    plan = book.plan(best="you", seed=1)
    has(plan, warodds.GamePlan, "sides decisions mistakes")
    assert plan.sides[0].gain.high >= 0 and len(plan.to_pandas()) >= 2
    has(book.odds(best=["you"], think=10, runs=5).play, warodds.Play, "think")
    has(book.replay(best="you", seed=1).choices[0], warodds.Choice, "round side owner decision options taken situation")
