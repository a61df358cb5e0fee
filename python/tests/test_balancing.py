"""Comparing, testing, shortlisting and pricing give the command's answers."""

import io
import pickle

import pandas
import pytest

import warodds

SAMPLED = {"runs": 3000, "seed": 5}
FLAGS = ["--runs", 3000, "--seed", 5]


def survives(result):
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result and "<svg" in copy.to_html()
    return pandas.read_csv(io.StringIO(copy.to_csv()))


def test_a_comparison_may_change_the_rules(house, command):
    other = f"rules={house.parent / 'base.rules'}"
    comparison = warodds.compare(house, changes=other, set={"Wolf.count": 3}, **SAMPLED)
    assert comparison.to_dict() == command("compare", house, "--set", "Wolf.count=3", "--with", other, *FLAGS)
    exact = [warodds.load(house).set(["Wolf.count=3", *more]).odds(exact=True).wins["town"].p for more in [[], [other]]]
    town = comparison.to_pandas().set_index("name").loc["town"]
    assert town.low < exact[1] - exact[0] < town.high
    assert survives(comparison).delta.dropna().tolist() == pytest.approx(comparison.to_pandas().delta.tolist())


def test_a_scenario_under_other_rules_survives_a_pickle(house):
    changed = warodds.load(house).set({"Wolf.count": 3, "rules": str(house.parent / "base.rules")})
    (house.parent / "base.rules").unlink()
    assert pickle.loads(pickle.dumps(changed)).odds().to_dict() == changed.odds().to_dict()


def test_a_test_run_is_true_if_it_passed(house, command):
    house.write_text(house.read_text() + "[expect]\ntown = '>10%'")
    run = warodds.run_tests(house.parent)
    assert run and run.to_dict() == command("test", house.parent)
    failed = warodds.load(house).test(set="Wolf.count=9")
    assert not failed and survives(failed).verdict.tolist() == failed.to_pandas().verdict.tolist() == ["fail"]


def test_a_shortlist_keeps_within_its_budget(house, command):
    vary = {"Wolf.like": "*", "Wolf.count": range(1, 5)}
    found = warodds.load(house).tune(vary, {"town": (0.1, None), "wild": "max"}, budget={"wild.cost": 4}, top=3, seed=5)
    words = "--vary Wolf.like=* --vary Wolf.count=1..4 --goal town>=0.1 --goal wild=max --budget wild.cost=4 --top 3"
    assert found.to_dict() == command("tune", house, *words.split(), "--seed", 5)
    top = found.to_pandas("top")
    assert found.affordable == 7 and top.wild.is_monotonic_decreasing and top["wild.cost"].max() <= 4
    assert survives(found)["rank"].unique().tolist() == [1, 2, 3]


def test_a_matrix_takes_two_lists(house, command):
    library, rules = house.parent / "units.csv", house.parent / "house.rules"
    matrix = warodds.matrix(library, rules, budget="cost=3", units=["Wolf", "Bear"], against="cost>2", **SAMPLED)
    words = "--budget cost=3 --units Wolf,Bear --against cost>2"
    assert matrix.to_dict() == command("matrix", library, "--rules", rules, *words.split(), *FLAGS)
    assert [unit.group for unit in matrix.ranking] == [0, 0, 1]
    assert matrix.to_pandas("units").set_index("name").spent.to_dict() == {"Wolf": 3, "Bear": 2, "Knight": 3}


def test_credit_is_the_commands_and_its_rounds_add_up(command):
    credit = warodds.load("autobattler").credit("player", runs=300, seed=5)
    assert credit.to_dict() == command("credit", "autobattler", "--for", "player", "--runs", 300, "--seed", 5)
    units, by_round = credit.to_pandas().set_index("unit"), credit.to_pandas("rounds").groupby("unit").damage.sum()
    assert by_round[units.index].tolist() == pytest.approx(units.damage.tolist())
    assert (units.without + units.worth).dropna().tolist() == pytest.approx([credit.wins.p] * sum(units["count"] > 0))
    assert len(credit.to_pandas("parts")) == sum(len(unit.parts) for unit in credit.units) > 0
    assert len(survives(credit)) > len(units)


def test_a_unit_is_rated_in_a_scenario_or_from_its_file(house, command):
    rating = warodds.rate(warodds.load(house), "Wolf", by="cost", set={"Wolf.count": 3}, **SAMPLED)
    assert rating.to_dict() == command("rate", house, "Wolf", "--by", "cost", "--set", "Wolf.count=3", *FLAGS)
    assert rating == warodds.rate(house, "Wolf", by="cost", set={"Wolf.count": 3}, **SAMPLED)
    assert rating.to_pandas().name.tolist() == [unit.name for unit in rating.nearest] and len(survives(rating)) > 1
    with pytest.raises(warodds.InputError, match="name the unit"):
        warodds.rate(warodds.load(house), by="cost")


def test_a_side_is_filled_with_lineups(house, command):
    found = warodds.load(house).tune(goals={"town": (0.2, 0.8)}, fill={"wild": "*"}, seed=5)
    assert found.to_dict() == command("tune", house, "--fill", "wild=*", "--goal", "town=20%..80%", "--seed", 5)
    assert found.best.lineup
    with pytest.raises(TypeError, match="in place of `vary`"):
        warodds.load(house).tune("Wolf.count=1..3", "town=50%", fill="wild=*")
