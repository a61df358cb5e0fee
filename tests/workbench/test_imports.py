"""Other tools' files, pasted or opened."""

import io
import json
import zipfile

import openpyxl
from playwright.sync_api import expect
from steps import DUEL, PARTY, button, download, field, link, open_files, says, scenario_text, settled, shows, tab

BLOCK = """Mire Hag
Armor Class 14
Hit Points 40
claw - Melee Weapon Attack: +5 to hit. Hit: 7 (1d8 + 3) slashing damage. The target is cursed.
Hex [once per day]: One creature must succeed on a DC 13 Wisdom saving throw or take 14 (4d6) psychic damage.
"""


def paste(page, text):
    button(page, "Add a monster to foes").click()
    page.get_by_text("Paste a stat block", exact=True).click()
    field(page, "Stat block").fill(text)


def workbook():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in [["My armies"], [], ["Name", "HP"], ["Red", 3], ["Blue", 3]]:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


def test_a_pasted_block_shows_what_is_understood_and_only_then_are_the_importers_loaded(visit):
    page, asked = visit(), []
    page.context.on("request", lambda request: asked.append(request.url))
    page.goto(page.url.split("#")[0] + link(PARTY))
    settled(page)
    assert not any("importers" in url or "Manual" in url for url in asked)
    paste(page, "A shopping list")
    says(page.locator("dialog .faults"), "no monsters")
    expect(button(page, "Add it")).to_be_disabled()
    field(page, "Stat block").fill(BLOCK)
    understood = page.get_by_role("group", name="What was understood")
    for part in ["Mire Hag", "Hit points 40", "Claw +5 to hit, 1d8+3", "DC 13", "uses: 1", "The target is cursed"]:
        expect(understood).to_contain_text(part)
    button(page, "Add it").click()
    expect(page.locator("#figures #units")).to_contain_text("Mire Hag")


def test_a_second_visit_keeps_the_importers_and_the_manual_for_working_offline(visit):
    page = visit(link(PARTY))
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    page.reload()
    page.evaluate("""async () => {
        for (const cache of [await caches.open("importers"), await caches.open("manual")])
            while ((await cache.keys()).length === 0) await new Promise((go) => setTimeout(go, 100));
    }""")
    page.context.set_offline(True)
    page.reload()
    tab(page, "Manual")
    expect(page.locator(".manual")).to_contain_text("Short guides")
    paste(page, BLOCK)
    expect(button(page, "Add it")).to_be_enabled()


def test_a_workbook_opens_with_a_scenario_in_json_and_is_kept_byte_for_byte(visit, tmp_path):
    sides = {"attacker": [{"like": "Red"}], "defender": [{"like": "Blue", "count": None}]}
    scenario, book = json.dumps({"rules": "risk", "sides": sides, "library": ["armies.xlsx"]}), workbook()
    page = visit(link(PARTY))
    open_files(page, tmp_path, {"raid.json": scenario, "armies.xlsx": book})
    shows(page, "52.975%")
    assert 'library = ["armies.xlsx"]' in scenario_text(page)
    tab(page, "Rules and libraries")
    assert download(page, "Download armies.xlsx").read_bytes() == book
    button(page, "Your work").click()
    assert zipfile.ZipFile(download(page, "Download all its files")).read("armies.xlsx") == book


def test_a_file_of_another_kind_is_named(visit, tmp_path):
    page = visit(link(DUEL))
    open_files(page, tmp_path, {"hag.pdf": b"%PDF-1.7\n\xe2\xe3\xcf\xd3"})
    expect(page.get_by_text("hag.pdf is a PDF, which warodds does not read")).to_be_visible()


def test_a_characters_file_joins_the_party(visit, tmp_path):
    abilities = {key: {"value": 14} for key in ["str", "dex", "con", "int", "wis", "cha"]}
    monk = {"type": "class", "name": "Monk", "system": {"levels": 3, "hitDice": "d8"}}
    actor = {"name": "Dagna", "type": "character", "system": {"abilities": abilities}, "items": [monk]}
    page = visit(link(PARTY))
    open_files(page, tmp_path, {"dagna.json": json.dumps(actor)})
    expect(page.locator("#figures #units")).to_contain_text("Dagna")
    assert "health = 24" in scenario_text(page)


def test_the_edition_says_what_a_name_means(visit):
    page = visit(link(PARTY))
    settled(page)
    expect(page.locator("#figures")).to_contain_text("band")
    field(page, "Edition").select_option("2024")
    expect(page.locator("#figures")).to_contain_text("budget")
    assert "edition = 2024" in scenario_text(page)
