"""The board of a fight on a map, and the heat map of its odds."""

import re

import pytest
from playwright.sync_api import expect

# The cell under each token's centre, by the numbers at the board's edges.
CELLS = """board => [...board.querySelectorAll(".token")].map((token) => {
    const middle = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
    const centre = (part) => middle(part.getBoundingClientRect());
    const numbers = [...board.querySelectorAll(".lines text")];
    const lines = [numbers.slice(0, numbers.length / 2), numbers.slice(numbers.length / 2)];
    const gap = (number, axis) => Math.abs(centre(number)[axis] - centre(token)[axis]);
    return lines.map((line, axis) => Number(line.sort((a, b) => gap(a, axis) - gap(b, axis))[0].textContent));
})"""


@pytest.mark.parametrize("width", [1200, 360])
def test_the_board_follows_the_log_line_by_line(visit, width):
    page, replay = visit("replay tactics --seed 2", width=width, reduced_motion="reduce")
    board, log = page.locator("svg.board"), replay["log"]
    for told in [len(log), 0, 1, 9, 30]:
        page.locator("input[type=range]").fill(str(told))
        places = [[move["at"] for move in unit["moves"] if move["line"] <= told][-1] for unit in replay["units"]]
        assert board.evaluate(CELLS) == places
        assert page.locator(".now .current").all_inner_texts() == [line["text"] for line in log[:told][-1:]]
        assert page.locator(".marked:visible").count() == (1 if told and "cells" in log[told - 1] else 0)
        assert page.locator(".token.fallen").count() == page.locator(".gauge b", has_text=re.compile("^0$")).count()
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_tile_changes_when_the_log_says_so(visit):
    page, replay = visit(["replay", "tactics", "--seed=1", "--where=any(c in cells() where c.tile.name == 'Ashes')"])
    line, ashes = replay["map"]["changes"][0]["line"], page.locator("[data-from] .ground.flame").first
    page.locator("input[type=range]").fill(str(line - 1))
    expect(ashes).to_be_hidden()
    page.get_by_label("Next step").click()
    expect(ashes).to_be_visible()


def test_the_heat_map_adds_up_to_the_losses_in_the_odds(visit):
    page, odds = visit("odds hex-ford")
    for figure, unit in zip(page.locator("#falls figure").all(), odds["units"], strict=True):
        rates = [float(title.split(": ")[1].split()[0]) for title in figure.locator(".heat title").all_text_contents()]
        assert sum(rates) == pytest.approx(1 - unit["survives"]["p"], abs=0.04)
