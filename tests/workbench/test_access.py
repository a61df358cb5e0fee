"""Every view passes axe, in light and dark, and fits a phone. The keyboard alone can do the job."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from steps import DUEL, PARTY, ask, button, field, link, records, settled, shows, tab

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
    button(page, "Pin to compare").click()
    button(page, "More Level of Rogue").click()
    page.locator(".opener").last.click()
    page.get_by_text("Everything else").click()
    records(page, "Each spell or action, by name")
    check("#change section")
    for name in ["New fight", "Your work", "Share", "Add a monster to foes", "Add a character to party"]:
        button(page, name).click()
        check("dialog")
        page.keyboard.press("Escape")
    tab(page, "Text")
    tab(page, "Watch")
    check("#fight .player")
    tab(page, "Rules and libraries")
    ask(page, "sweep")
    button(page, "Show me").click()
    check(".study section")
    for study in ["find", "propose", "tune", "credit", "rate", "advise", "plan", "matrix", "balance", "test"]:
        ask(page, study)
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
    tab_to("input[aria-label=Armies]")
    page.keyboard.press("ArrowUp")
    expect(page.locator("p.unseen[role=status]")).to_contain_text("attacker in 64.162%")
    tab_to("#results [role=tab]")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#fight")).to_be_visible()


def test_the_focus_stays_near_a_control_that_goes_and_a_class_is_a_few_keys_away(visit):
    page = visit(link(PARTY))
    button(page, "Remove Fighter").press("Enter")
    expect(page.locator(".opener b")).to_have_text(["Rogue", "Orc"])
    expect(page.get_by_role("region", name="The side party").locator(":focus")).to_have_count(1)
    button(page, "Add a character to party").press("Enter")
    expect(field(page, "Search by name")).to_be_focused()
    page.keyboard.type("pal")
    for key in ["Enter", "Escape"]:
        page.keyboard.press(key)
    expect(page.locator(".opener b")).to_have_text(["Rogue", "Paladin", "Orc"])
    expect(button(page, "Add a character to party")).to_be_focused()


def test_a_phone_has_large_targets_number_keys_and_notices_in_view(visit, browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("Playwright cannot give Firefox a touch screen")
    page = visit(link(PARTY), width=390, has_touch=True, is_mobile=True, shows_figures=False)
    settled(page)
    page.locator(".opener").first.click()
    expect(field(page, "Level of Rogue")).to_have_attribute("inputmode", "numeric")
    small = """(all) => all
        .filter((it) => it.checkVisibility() && Math.min(it.offsetWidth, it.offsetHeight) < 44)
        .map((it) => it.outerHTML.slice(0, 120))"""
    assert page.locator("button, select, summary, input:not([type=checkbox])").evaluate_all(small) == []
    for name in page.get_by_role("tab").all():
        box = name.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= 390
    button(page, "Save to your characters").click()
    expect(page.locator(".notice")).to_be_in_viewport(ratio=1)
