"""The forms, and the mistakes that people make in them."""

import tomllib

from playwright.sync_api import expect
from steps import DUEL, PARTY, button, expect_text, field, link, opener, records, says, scenario_text, settled, shows


def test_a_typo_is_marked_where_it_is_and_changes_no_other_form(visit):
    page = visit(link(PARTY))
    opener(page, "Orc").click()
    expect(field(page, "AC")).to_have_attribute("placeholder", "13")
    field(page, "Level of Rogue").fill("")
    field(page, "Level of Fighter").focus()
    expect(field(page, "Level of Rogue")).to_have_value("2")
    for typed, why in [("x", "Type a number"), ("25", "From 1 to 20")]:
        field(page, "Level of Rogue").fill(typed)
        says(page.locator(".unit", has_text="Rogue").get_by_role("alert"), why)
        field(page, "Level of Fighter").focus()
        expect(field(page, "Level of Rogue")).to_have_value("2")
    field(page, "Level of Rogue").fill("=nothing")
    says(page.locator(".unit", has_text="Rogue").locator(".fault"), "“nothing”")
    says(page.locator("#results").get_by_role("alert"), "party › Rogue › level")
    button(page, "More AC").click()
    expect_text(page, '{ like = "Orc", ac = 14 }')


def test_a_measure_or_a_param_that_is_left_over_is_shown_and_can_be_taken_out(visit):
    page = visit(link(DUEL + '[params]\nluck = 2\n[measures]\nSafe = "Green.alive"\n'))
    button(page, "Reset Luck").click()
    says(page.locator("#making .fault"), "Green")
    button(page, "Remove Safe").click()
    shows(page, "52.975%")
    field(page, "Name of the side").first.fill("defender")
    page.keyboard.press("Enter")
    says(page.locator(".notice"), "already one called defender")
    expect(field(page, "Name of the side").first).to_have_value("attacker")


def test_units_are_moved_copied_and_replaced_and_the_name_is_the_title(visit):
    page = visit(link(PARTY))
    opener(page, "Rogue").click()
    button(page, "Move up").click()
    expect(button(page, "Move down")).to_be_visible()
    button(page, "Duplicate").click()
    button(page, "Replace Orc").click()
    field(page, "Search by name").fill("wolf")
    field(page, "Search by name").press("Enter")
    field(page, "Name of this work").fill("Wolves")
    page.keyboard.press("Enter")
    expect_text(page, "Wolves")
    rogue, fighter = {"like": "Rogue", "level": 2}, {"like": "Fighter", "level": 1}
    sides = {"party": [rogue, fighter, rogue], "foes": [{"like": "Wolf"}]}
    assert tomllib.loads(scenario_text(page)) == {"title": "Wolves", "rules": "d20", "sides": sides}


def test_a_librarys_record_shows_its_own_values_and_can_be_changed(visit):
    rules = """record Card { name = "Card"\n cost = 1\n power = 1 }
    unit { deck: bag of Card }
    battle { win max(u in units by sum(card in u.deck of card.power)).side }"""
    cards = "[[cards]]\nname = 'Axe'\npower = 3\n[[cards]]\nname = 'Bow'\npower = 4"
    scenario = """rules = "r.rules"\nlibrary = "cards.toml"\n[sides]
    a = [{ name = "A", health = 1, deck = { Axe = 1 } }]\nb = [{ name = "B", health = 1, deck = { Bow = 1 } }]"""
    page = visit(link(scenario, {"r.rules": rules, "cards.toml": cards}))
    expect(page.locator("#odds .verdict")).to_contain_text("to b")
    page.locator(".opener").first.click()
    expect(page.locator(".inside .item")).to_contain_text("Axe power 3")
    records(page, "Each card, by name")
    for _ in range(2):
        button(page, "More Power").click()
    expect(page.locator("#odds .verdict")).to_contain_text("to a")
    assert tomllib.loads(scenario_text(page))["Card"] == [{"name": "Axe", "like": "Axe", "power": 5}]


def test_a_game_of_ones_own_starts_with_rules_that_run(visit):
    page = visit(link(DUEL))
    settled(page)
    button(page, "New fight").click()
    button(page, "Start from a game").click()
    button(page, "A game of my own").click()
    expect(page.locator("#figures #units")).to_contain_text("Bandit")
    opener(page, "Knight").click()
    expect(page.get_by_role("group", name="Accuracy")).to_contain_text("Its chance to hit.")
