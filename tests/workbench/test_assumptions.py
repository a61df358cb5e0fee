"""The range over the rules' assumptions, and settling one with a click."""

import tomllib

from playwright.sync_api import expect
from steps import button, link, scenario_text, shows

RULES = """param is_dark = false
assume is_dark { "it is dark" = true }
battle { if chance(if is_dark then 9 else 6, 10) { win sides[1] } else { win sides[2] } }"""
FIGHT = """rules = "night.rules"
[sides]
us = [{ name = "Ann", health = 1 }]
them = [{ name = "Bob", health = 1 }]
"""


def test_an_alternative_becomes_the_fights_own(visit):
    page = visit(link(FIGHT, {"night.rules": RULES}))
    expect(page.locator(".tiles div").first).to_have_text("Victory for us60% 60% to 90%")
    button(page, "That is so: it is dark").click()
    shows(page, "90.000%")
    expect(page.locator("#odds #assumptions")).to_be_hidden()
    assert tomllib.loads(scenario_text(page))["params"] == {"is_dark": True}
