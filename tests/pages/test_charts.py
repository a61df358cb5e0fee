"""Charts say what is so: their axes are in order, every side is there, and their words fit their figures."""

import re

import pytest
from playwright.sync_api import expect

SAMPLED = "--runs 200 --seed 1"


def along(labels, direction="x"):
    """The texts of some labels, from left to right or from the bottom up."""
    places = labels.evaluate_all("all => all.map((label) => [label.getBoundingClientRect(), label.textContent])")
    return [text for _, text in sorted(places, key=lambda place: place[0]["x"] if direction == "x" else -place[0]["y"])]


def colours(marks):
    return marks.evaluate_all("all => all.map((mark) => getComputedStyle(mark).fill)")


def section(page, title):
    return page.locator("section", has=page.locator("h2", has_text=title))


def test_the_axes_of_a_search_are_numbers_whatever_the_order_tried(visit):
    varied = "--vary Pirate.health=-20%..+20% --vary Timmy.health=-20%..+20%"
    page, _ = visit(f"tune dragon-rescue {varied} --goal heroes=75% {SAMPLED}")
    for number, path in enumerate(["Pirate.health", "Timmy.health"]):
        chart = page.locator(".plot").nth(number)
        assert along(chart.locator(".tick.x")) == ["-20%", "-10%", "+0%", "+10%", "+20%"]
        changes = [int(re.search(f"{path}=(.*?)%", dot)[1]) for dot in along(chart.locator(".dot"))]
        assert changes == sorted(changes) and len(set(changes)) > 20


def test_values_that_are_not_numbers_keep_the_order_given(visit):
    varied = "--vary 'Fighter.attacks[1].damage=1d4,1d12,1d6,2d6' --vary Fighter.health=1..200"
    page, _ = visit(f"tune skirmish {varied} --goal heroes=75% --runs 50 --seed 1")
    assert along(page.locator(".plot").first.locator(".tick.x")) == ["1d4", "1d12", "1d6", "2d6"]


def test_the_edges_of_a_map_rise(visit):
    page, _ = visit("sweep risk --vary Red.health=10,2,5 --vary Blue.health=+10%,-50%,-20%")
    chart = page.locator(".plot").first
    assert along(chart.locator(".tick.y"), "y") == ["2", "5", "10"]
    assert along(chart.locator(".tick.x")) == ["-50%", "-20%", "+10%"]


@pytest.mark.parametrize(
    ("varied", "words"),
    [
        ("Blue.health=1..3", "falls from 41.667% to 2.702% as Blue.health goes from 1 to 3"),
        ("Blue.health=3,1,2", "falls from 41.667% to 2.702% as Blue.health goes from 1 to 3"),
        ("Red.health=1..2", "rises from 41.667% to 75.424% as Red.health goes from 1 to 2"),
        ("Blue.count=1..3", "is 41.667% at every point that has an answer, which is 1 of 3"),
    ],
)
def test_the_headline_of_a_sweep_has_the_direction_of_its_curve(visit, varied, words):
    page, _ = visit(f"sweep risk --set '*.health=1' --vary {varied}")
    expect(page.locator(".verdict")).to_contain_text(words)


def test_the_headline_of_a_flat_sweep_says_so(visit):
    page, _ = visit("sweep lottery.toml --vary bonus=1..2")
    expect(page.locator(".verdict")).to_contain_text("is 11.111% at every point")


@pytest.mark.parametrize("method", ["--exact", SAMPLED])
def test_a_constant_mean_has_distinct_ticks_and_a_thin_band(visit, method):
    page, _ = visit(f"sweep lottery.toml --vary bonus=1..3 {method}")
    for title in ["Mean rounds", "Mean Halves"]:
        chart = section(page, title)
        ticks = [float(tick) for tick in along(chart.locator(".tick.y"), "y")]
        assert ticks == sorted(set(ticks)) and len(ticks) >= 2
        assert chart.locator(".band").bounding_box()["height"] < chart.locator(".chart").bounding_box()["height"] / 4


def test_every_side_has_a_colour_of_its_own_in_every_chart(visit):
    page, _ = visit("odds lottery.toml")
    sides = colours(page.locator(".whole .part"))
    assert len(set(sides)) == 9
    assert (
        colours(page.locator("#units .bar .fill")) == colours(page.locator(".player").first.locator(".area")) == sides
    )

    page, _ = visit("sweep lottery.toml --vary bonus=1..2")
    assert colours(section(page, "Chance to win").locator("circle"))[::2] == sides


def test_a_sweep_of_two_values_maps_every_side(visit):
    page, sweep = visit("sweep lottery.toml --vary bonus=1..2 --vary One.health=1..2")
    titles = section(page, "Chance to win").locator("h2").all_inner_texts()
    assert titles == [f"Chance to win: {side}" for side in sweep["points"][0]["odds"]["wins"]]


@pytest.mark.parametrize(("command", "part"), [("replay", ".player"), ("odds --runs 20", "#units")])
def test_only_namesakes_are_thinned(visit, command, part):
    page, result = visit(f"{command} kobolds.toml --seed 1")
    shown = page.locator(f"{part} .row .name").all_inner_texts()
    assert len(shown) < len(result["units"])
    assert {name.split("[")[0] for name in shown} == {"Troll", "Kobold", "Shaman", "Rat"}


def test_a_histogram_has_the_values_that_occur_however_rare(visit):
    page, _ = visit("odds lottery.toml --exact")
    halves, rare = (page.locator("#measures figure", has_text=name) for name in ["Halves", "Rare"])
    assert along(halves.locator("rect")) == ["0: 33.333%", "0.5: 33.333%", "1: 33.333%"]
    assert rare.locator("td:first-child").all_text_contents() == ["0", "1", "2", "500", "501", "502"]


def test_usually_is_explained_and_what_is_always_0_is_only_named(visit):
    page, _ = visit("odds lottery.toml --exact")
    expect(page.locator("#measures")).to_contain_text('"Usually" covers at least 90% of fights')
    expect(page.locator("#measures")).to_contain_text("Always 0: Never.")
    expect(page.locator("#measures .row")).to_have_count(0)


def test_the_grey_bars_of_advice_are_explained(visit):
    page, _ = visit(f"advise skirmish --all --for heroes {SAMPLED}")
    assert page.locator(".bar .none").count() > 0
    expect(page.locator(".key li:has(.none)")).to_contain_text("may be only luck")


def test_a_sweep_shows_its_unfinished_fights(visit):
    page, sweep = visit("sweep dragon-rescue --set Pirate.count=2 --vary '*.armour=3..12' --exact")
    dots = along(section(page, "Chance to win").locator("circle.unfinished"))
    shown = [float(dot.split()[-1].strip("%<>")) / 100 for dot in dots]
    assert shown == pytest.approx([point["odds"]["unfinished"]["p"] for point in sweep["points"]], abs=2e-5)
    expect(page.locator("#unfinished")).to_contain_text("never end")
    expect(section(page, "Mean rounds").locator("h2")).to_contain_text("in the fights that finish")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--set '*.armour=12' --exact", "of fights never end"),
        (f"--max-steps 3 {SAMPLED}", "of fights were cut off before they finished"),
    ],
)
def test_only_a_fight_that_is_proved_endless_is_said_never_to_end(visit, flags, words):
    page, _ = visit(f"odds dragon-rescue {flags}")
    expect(page.locator(".verdict")).to_contain_text(words)


def test_a_page_of_dice_has_each_value_and_its_tail(visit):
    page, _ = visit("roll 2d6 'd20+5 >= 15'", width=390)
    expect(page.locator("#chances .value")).to_contain_text("55.000%")
    assert along(page.locator("#totals rect"))[5] == "7: 16.667%"
    assert page.locator("#totals tbody tr").nth(5).locator("td").all_text_contents() == ["7", "16.667%", "58.333%"]
    assert page.locator("#at-least circle").last.text_content() == "2d6: at least 12 in 2.778%"
