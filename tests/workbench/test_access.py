"""Every view passes axe, in light and dark, and fits a phone. The keyboard alone can do the job."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from steps import DUEL, PARTY, button, link, settled, shows, tab

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"
VIOLATIONS = "axe.run().then(({ violations }) => violations.map((it) => `${it.id}: ${it.nodes[0].html.slice(0, 200)}`))"


@pytest.mark.parametrize(("scheme", "width"), [("light", 1300), ("dark", 360)])
def test_every_view_is_accessible_and_fits(visit, scheme, width):
    page, found = visit(link(PARTY), color_scheme=scheme, width=width), set()

    def check(shown):
        expect(page.locator(shown).first).to_be_visible()
        found.update(page.evaluate(VIOLATIONS))
        assert page.evaluate("document.documentElement.scrollWidth") <= width, shown

    settled(page)
    page.evaluate(AXE.read_text())
    button(page, "Pin").click()
    button(page, "More Level of Rogue").click()
    page.locator(".opener").last.click()
    page.locator(".inside > details > summary").click()
    page.get_by_text("Each Action, by name").click()
    check("#change section")
    for name in ["Games", "Your work", "Share", "Add a unit to foes"]:
        button(page, name).click()
        check("dialog")
        page.keyboard.press("Escape")
    tab(page, "Text")
    tab(page, "Watch")
    check("#fight .player")
    tab(page, "Rules and libraries")
    tab(page, "Balance")
    button(page, "Sweep").click()
    check(".study section")
    for name in ["Tune", "Advise", "Find a monster", "Matrix"]:
        tab(page, name)
        check("form:visible")
    for name, shown in [("Dice", "#dice section"), ("Manual", ".manual")]:
        tab(page, name)
        check(shown)
    assert found == set()


def test_the_keyboard_alone_changes_a_fight_and_moves_between_tabs(visit):
    page = visit(link(DUEL))
    shows(page, "52.975%")

    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return
        raise AssertionError(f"{selector} cannot be reached")

    tab_to(".opener")
    page.keyboard.press("Enter")
    tab_to("input[aria-label=Health]")
    page.keyboard.press("ArrowUp")
    expect(page.get_by_role("status").last).to_contain_text("attacker in 64.162%")
    tab_to("#results [role=tab]")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#fight")).to_be_visible()
