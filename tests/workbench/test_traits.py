"""The forms for traits and for the stats of a side."""

import tomllib

from playwright.sync_api import expect
from steps import button, field, link, opener, records, rename, scenario_text, shows

RULES = """side { luck: number = 0 }
question Odds { who: unit, var value: number }
trait Lucky { bonus: number = 10%, on Odds as who { event.value += bonus } }
trait Cursed { on Odds as who order 1 { event.value *= 1/2 } }
battle {
    let u = first(units)
    if chance(ask Odds(who = u, value = 1/2 + u.side.luck).value) { win u.side } else { win last(units).side }
}"""
FIGHT = """rules = "luck.rules"
[sides]
us = [{ name = "Ann", health = 1, traits = ["Lucky"] }]
them = [{ name = "Bob", health = 1 }]
"""


def test_a_trait_has_a_form_with_its_own_stats(visit):
    page = visit(link(FIGHT, {"luck.rules": RULES}))
    shows(page, "60.000%")
    records(page, "Each trait, by name")
    field(page, "Which trait").select_option("Lucky")
    field(page, "Bonus").fill("0.2")
    shows(page, "70.000%")
    page.get_by_text("Each trait, by name").click()
    opener(page, "Ann").click()
    button(page, "Change Traits 1").click()
    field(page, "Bonus").fill("0.4")
    shows(page, "90.000%")
    field(page, "Add to Traits").select_option("Cursed")
    shows(page, "55.000%")
    assert tomllib.loads(scenario_text(page))["sides"]["us"][0]["traits"] == [{"like": "Lucky", "bonus": 0.4}, "Cursed"]


def test_a_side_keeps_its_stats_when_it_is_renamed(visit):
    page = visit(link(FIGHT, {"luck.rules": RULES}))
    page.get_by_text("Stats of us").click()
    field(page, "Luck").fill("0.25")
    shows(page, "85.000%")
    rename(field(page, "Name of the side").first, "town")
    expect(page.get_by_text("Stats of town")).to_be_visible()
    assert tomllib.loads(scenario_text(page))["side_stats"] == {"town": {"luck": 0.25}}
