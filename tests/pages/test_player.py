"""The player of one fight."""

import re

import pytest
from playwright.sync_api import expect

PARTY = "replay party --seed 1"


@pytest.mark.parametrize("command", [PARTY, "war ../../cases/war/revivals.in"])
def test_the_player_steps_scrubs_and_plays(visit, command):
    page, replay = visit(command)

    def assert_at(number):
        expect(page.locator("output")).to_have_text(f"Round {number}")
        health = [[health for changed, health in unit["history"] if changed <= number][-1] for unit in replay["units"]]
        assert page.locator(".gauge b").all_inner_texts() == [str(value) for value in health]
        assert page.locator(".now li").all_inner_texts() == [
            line["text"] for line in replay["log"] if line["round"] == number
        ]

    assert_at(replay["rounds"])
    page.get_by_label("Back a round").click()
    assert_at(replay["rounds"] - 1)
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    assert_at(1)
    page.locator("input[type=range]").fill("2")
    assert_at(2)
    page.locator(".player").press(" ")
    expect(page.locator("output")).not_to_have_text("Round 2")
    assert page.locator(".glyph.fall").count() > 0 and page.locator(".glyph.mark").count() > 0


def test_space_plays_after_a_click_on_next_and_the_keys_are_named(visit):
    page, _ = visit(PARTY)
    expect(page.locator(".keys")).to_contain_text("Space plays", use_inner_text=True)
    page.locator(".player").press("Home")
    page.get_by_label("Next round").click()
    page.keyboard.press(" ")
    expect(page.locator(".play")).to_have_text("Pause")


def test_shortcuts_and_the_keys_of_a_focused_table_are_left_to_the_browser(visit):
    page, replay = visit(PARTY, width=390)
    page.evaluate("addEventListener('keydown', (event) => { window.taken ||= event.defaultPrevented })")
    page.locator(".player").press("Alt+ArrowRight")
    page.locator(".player").press("Control+Home")
    page.locator(".figures summary").click()
    table = page.locator(".figures .scroll")
    table.press("ArrowLeft")
    table.press("ArrowRight")
    assert page.evaluate("window.taken") is False
    expect(table).not_to_have_js_property("scrollLeft", 0)
    expect(page.locator("output")).to_have_text(f"Round {replay['rounds']}")


@pytest.mark.parametrize("width", [390, 1200])
def test_the_round_box_is_by_its_buttons_and_shows_a_round_from_its_start(visit, width):
    page, _ = visit("replay party --set Orc.count=40 --seed 1", width=width)
    controls, box = (page.locator(part).bounding_box() for part in [".controls", ".now"])
    assert 0 <= box["y"] - controls["y"] - controls["height"] < 60 and box["height"] > 400
    page.locator("input[type=range]").fill("1")
    assert page.locator(".now").evaluate("box => { box.scrollTop = 50; return box.scrollTop }") == 50
    page.get_by_label("Next round").click()
    expect(page.locator(".now")).to_have_js_property("scrollTop", 0)


def test_a_round_that_fits_the_screen_needs_no_scrolling(visit):
    plain = [f"--set '{name}.like={name} 5'" for name in ["Fighter", "Rogue", "Cleric", "Wizard"]]
    page, replay = visit(" ".join([PARTY, *plain, "--set Orc.count=1"]))
    for number in range(replay["rounds"] + 1):
        page.locator("input[type=range]").fill(str(number))
        assert page.locator(".now").evaluate("box => box.scrollHeight <= box.clientHeight")


def test_a_long_name_is_shortened_and_its_number_and_damage_stay(visit):
    name = "The " + "very " * 35 + "last pirate"
    page, replay = visit(f"replay dragon-rescue --set 'Pirate.name={name}' --seed 1")
    shown = page.locator(".log li").all_text_contents()
    assert max(map(len, shown)) < 100
    assert [re.findall(r"\d+", line) for line in shown] == [re.findall(r"\d+", line["text"]) for line in replay["log"]]
    labels = page.locator(".fighter .name").all_inner_texts()[2:]
    assert [label.split()[-1] for label in labels] == [f"pirate[{number}]" for number in range(1, 11)]
