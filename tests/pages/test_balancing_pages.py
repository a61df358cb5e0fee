"""The pages of `compare`, `test`, a shortlist and prices show the figures of their JSON."""

import pytest
from test_layout import CJK, FAULTS


def percentages(locator):
    return [float(text.split("%")[0]) / 100 for text in locator.all_inner_texts() if "%" in text]


def assert_fits(page):
    for width in [1200, 390, 320]:
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(FAULTS) == [], width
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_comparison_has_a_bar_for_each_scenario_and_says_what_is_noise(visit):
    page, found = visit(f"compare risk --with Red.health+=1 --with 'Blue.name=<b>{CJK}' --runs 12 --seed 1")
    wins = [scenario["odds"]["wins"]["attacker"]["p"] for scenario in found["scenarios"]]
    assert percentages(page.locator("#figures .value"))[:2] == pytest.approx(wins, abs=6e-4)
    noise = [it for it in found["differences"] if it["verdict"] == "noise"]
    assert page.locator("#figures .name", has_text="only luck").count() == len(noise) > 0
    assert f"<b>{CJK}" in page.locator("section").first.inner_text()
    assert_fits(page)


def test_a_test_run_draws_each_bound(visit):
    page, run = visit("test ../../../docs/tutorial/crypt.toml --runs 2000")
    expectations = run["files"][0]["expectations"]
    assert page.locator(".file .name b").all_inner_texts() == [it["verdict"] for it in expectations]
    assert page.locator("line.goal").count() == sum(1 + (".." in it["expected"]) for it in expectations)
    assert_fits(page)


def test_a_shortlist_has_a_row_for_each_of_the_top(visit):
    page, found = visit("tune risk --vary Red.health=5..20 --goal 'attacker>70%' --top 4")
    assert page.locator("#top td:nth-child(2)").all_inner_texts() == [
        str(it["set"]["Red.health"]) for it in found["top"]
    ]
    wins = [it["odds"]["wins"]["attacker"]["p"] for it in found["top"]]
    assert percentages(page.locator("#top td:nth-child(3)")) == pytest.approx(wins, abs=1e-5)


def test_a_matrix_shows_each_fair_cost(visit):
    page, matrix = visit("matrix d20 --units Goblin,Orc,Ogre --budget cost=500 --runs 300 --seed 1")
    shown = [float(text) for text in page.locator("#worth td:nth-child(4)").all_inner_texts()]
    assert shown == pytest.approx([unit["fair_cost"] for unit in matrix["ranking"]], rel=5e-3)


def test_credit_has_a_row_for_each_unit_and_each_part(visit):
    page, credit = visit("credit autobattler --for player --runs 300 --seed 1")
    shown = page.locator("#parts td:first-child, #parts tbody th").all_inner_texts()
    assert shown == [part["name"] for unit in credit["units"] for part in unit["parts"]] != []
    damages = [
        float(text) for text in page.locator(".sheet").first.locator("tbody tr > :nth-child(2)").all_inner_texts()
    ]
    assert damages == pytest.approx([unit["damage"]["mean"] for unit in credit["units"]], abs=0.051)
    assert_fits(page)


def test_a_rating_draws_a_dot_for_each_known_unit(visit):
    page, rating = visit("rate d20 Ogre --among creature=giant --vary party.*.level=1,3 --runs 100 --seed 1")
    assert page.locator("circle.dot").count() == len(rating["nearest"]) > 5
    assert page.locator("#trials tbody tr").count() == 2
    assert_fits(page)
