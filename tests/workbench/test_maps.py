"""Painting a map, and placing units on it."""

import tomllib

import pytest
from playwright.sync_api import expect
from steps import button, field, link, opener, scenario_text, settled, shows, tab
from test_access import AXE, VIOLATIONS

# The archer's chance is 90%, less 10 points for each step to its target.
RULES = """use "map"
battle {
    let u = first(units)
    let foe = last(units)
    if sees(u, foe) and chance(9 - distance(u, foe), 10) { foe.health = 0 } else { u.health = 0 }
}"""
FIGHT = """rules = "shot.rules"
params.map = \"\"\"
. . . . .
. . . . .
\"\"\"
[sides]
us = [{ name = "Ann", health = 1, at = [1, 1] }]
them = [{ name = "Bob", health = 1, at = [4, 1] }]
"""


def start(visit, **options):
    page = visit(link(FIGHT, {"shot.rules": RULES}), **options)
    shows(page, "60.000%")
    return page


def point(page, column, row):
    box = page.get_by_role("application").bounding_box()
    return box["x"] + box["width"] * (column - 0.4) / 5.2, box["y"] + box["height"] * (row - 0.4) / 2.2


def drag(page, start, end):
    page.mouse.move(*point(page, *start))
    page.mouse.down()
    page.mouse.move(*point(page, *end), steps=2)
    page.mouse.up()


def test_a_pointer_drags_units_and_paints(visit):
    page = start(visit)
    drag(page, (4, 1), (3, 2))
    shows(page, "70.000%")
    page.mouse.click(*point(page, 2, 2))
    shows(page, "80.000%")
    drag(page, (2, 2), (5, 1))
    button(page, "Wall").click()
    drag(page, (2, 1), (4, 1))
    shows(page, "100.000%")
    fight = tomllib.loads(scenario_text(page))
    assert (fight["params"]["map"], fight["sides"]["them"][0]["at"]) == (". # # # .\n. . . . .\n", [5, 1])
    page.keyboard.press("Control+z")
    shows(page, "50.000%")


def test_the_keyboard_does_the_same(visit):
    page = start(visit)
    button(page, "Bob at column 4, row 1").focus()
    page.keyboard.press("ArrowLeft")
    shows(page, "70.000%")
    page.get_by_role("application").focus()
    for key in ["ArrowRight", "#"]:
        page.keyboard.press(key)
    shows(page, "100.000%")
    button(page, "Bob at column 3, row 1").focus()
    page.keyboard.press("ArrowDown")
    expect(button(page, "Bob at column 3, row 2")).to_be_focused()
    page.keyboard.press("Delete")
    expect(button(page, "Bob at column 4, row 1")).to_be_visible()
    assert "at" not in tomllib.loads(scenario_text(page))["sides"]["them"][0]


def test_a_place_can_be_typed_and_a_map_resized(visit):
    page = start(visit)
    field(page, "Columns of the map").fill("12")
    field(page, "Columns of the map").press("Enter")
    opener(page, "Bob").click()
    field(page, "Starts at").fill("9, 2")
    field(page, "Starts at").press("Enter")
    shows(page, "90.000%")
    field(page, "Starts at").fill("13, 2")
    field(page, "Starts at").press("Enter")
    expect(page.get_by_text("[13, 2] is off the map").first).to_be_visible()
    expect(page.get_by_role("application")).to_be_visible()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1300), ("dark", 360)])
def test_the_boards_are_accessible_and_fit(visit, scheme, width):
    page = start(visit, color_scheme=scheme, width=width)
    settled(page)
    page.evaluate(AXE.read_text())
    for name, shown in [("Odds", "#figures #falls .heat"), ("Watch", "#fight .token")]:
        tab(page, name)
        expect(page.locator(shown).first).to_be_visible()
        assert page.evaluate(VIOLATIONS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_built_in_map_is_picked_by_name_and_painting_copies_it(visit):
    fight = 'rules = "d20"\n[sides]\nus = [{ like = "Orc" }]\nthem = [{ like = "Goblin" }]\n'
    page = visit(link(fight))
    settled(page)
    page.get_by_text("Map", exact=True).first.click()
    page.get_by_role("combobox", name="Map", exact=True).first.select_option("corridor")
    expect(field(page, "Columns of the map")).to_have_value("24")
    expect(button(page, "Difficult ground")).to_be_visible()
    page.get_by_role("application").focus()
    page.keyboard.press("~")
    expect(page.get_by_role("combobox", name="Map", exact=True).first).to_have_value("your own")
    rows = tomllib.loads(scenario_text(page))["params"]["map"].replace(" ", "").split()
    assert (rows[0], len(rows)) == ("~.....############......", 6)
