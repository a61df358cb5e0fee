"""Ordinary actions that must not lose work: two tabs, double clicks, undo, namesakes, and a new deployment."""

import json
import shutil
import subprocess
import tomllib
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect
from steps import (
    DUEL,
    PARTY,
    button,
    choose_work,
    download,
    downloaded,
    drop,
    field,
    link,
    open_files,
    opener,
    saved,
    says,
    scenario_text,
    settled,
    shows,
    tab,
)

FULL = "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }"
SHEET = "name,health\nRed,4\n"
RAID = DUEL.replace('"risk"', '"house.rules"\nlibrary = "units.csv"').replace(
    'name = "Red", health = 3', 'like = "Red"'
)
RAID_FILES = {"house.rules": 'extends "risk"\n', "units.csv": SHEET}


def two_tabs(visit, site):
    """Both have the same saved work, in which Red has 4 health."""
    first = visit(link(DUEL))
    button(first, "More Armies of Red").click()
    saved(first)
    second = first.context.new_page()
    second.goto(site)
    expect(field(second, "Armies of Red")).to_have_value("4")
    return first, second


def test_the_saved_work_of_version_1_opens_whole(visit):
    stored = Path(__file__).with_name("saved-1.json").read_text()
    page = visit(
        before=f"location.protocol !== 'http:' || localStorage.length || Object.assign(localStorage, {stored})"
    )
    # Those of the release, which recorded this file.
    shows(page, "99.08%")
    choose_work(page, "The raid")
    shows(page, "64.162%")
    expect(field(page, "Seed")).to_have_value("7")
    assert tomllib.loads(scenario_text(page))["best"] == ["attacker"]


def test_a_list_that_was_left_open_gives_the_work_as_another_tab_has_left_it(visit, site):
    first, second = two_tabs(visit, site)
    button(first, "Your work").click()
    field(second, "Armies of Red").fill("9")
    first.locator("dialog li button", has_text="A test").click()
    expect(field(first, "Armies of Red")).to_have_value("9")
    button(first, "More Armies of Blue").click()
    expect(field(second, "Armies of Blue")).to_have_value("4")
    expect(field(second, "Armies of Red")).to_have_value("9")


def test_redo_does_not_write_over_another_tab_and_a_deletion_there_shows(visit, site):
    first, second = two_tabs(visit, site)
    button(first, "Undo").click()
    expect(field(second, "Armies of Red")).to_have_value("3")
    field(second, "Armies of Blue").fill("9")
    expect(field(first, "Armies of Blue")).to_have_value("9")
    expect(button(first, "Redo")).to_be_disabled()
    button(second, "Your work").click()
    button(second, "Delete").click()
    button(second, "Really delete?").click()
    expect(first.locator(".saving")).to_have_text("Deleted")
    button(first, "More Armies of Red").click()
    saved(first)
    expect(second.locator("dialog li:visible")).to_have_count(1)


def test_a_tab_that_has_missed_anothers_change_goes_on_in_a_copy(visit):
    page = visit(link(DUEL))
    button(page, "More Armies of Red").click()
    saved(page)
    # A page gets no event for its own writes.
    page.evaluate("""() => {
        const key = Object.keys(localStorage).find((key) => key.startsWith("warodds.work."));
        localStorage[key] = localStorage[key].replace("A test", "Theirs");
    }""")
    button(page, "More Armies of Red").click()
    says(page.locator(".notice"), "in a copy")
    choose_work(page, "Theirs")
    expect(field(page, "Armies of Red")).to_have_value("4")


def test_a_double_click_deletes_one_unit_and_no_work_and_deleted_work_comes_back(visit, browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("Playwright gives Firefox two single clicks")
    page = visit(link(PARTY.replace("level = 2 }", 'level = 2 }, { like = "Bard", level = 1 }')))
    button(page, "Remove Fighter").dblclick(delay=150)
    expect(page.locator(".opener b")).to_have_text(["Rogue", "Bard", "Orc"])
    button(page, "Undo").click()
    # Two clicks that both come before the first has had its effect.
    button(page, "Remove Fighter").evaluate("(it) => (it.click(), it.click())")
    says(page.locator(".notice"), "had just changed")
    expect(page.locator(".opener b")).to_have_text(["Rogue", "Bard", "Orc"])
    button(page, "Your work").click()
    button(page, "Delete").dblclick(delay=50)
    button(page, "Really delete?").click()
    page.reload()
    button(page, "Your work").click()
    page.get_by_text("Deleted work (1)").click()
    button(page, "Restore A test").click()
    page.locator("dialog li button", has_text="A test").click()
    expect(page.locator(".opener b")).to_have_text(["Rogue", "Bard", "Orc"])


def test_a_file_that_is_dropped_on_an_editor_is_not_pasted(visit):
    page = visit(link(DUEL))
    button(page, "More Armies of Red").click()
    tab(page, "Text")
    drop(page, page.locator(".cm-line").nth(1), "party.toml", PARTY)
    expect(field(page, "Name of this work")).to_have_value("party.toml")
    choose_work(page, "A test")
    assert scenario_text(page) == DUEL.replace("3", "4", 1)


def test_a_namesake_is_replaced_only_if_the_user_says_so(visit):
    page = visit(
        link(RAID.replace("units.csv", "lib/units.csv"), {"house.rules": 'extends "risk"', "lib/units.csv": SHEET})
    )
    shows(page, "64.162%")
    for choice, odds, count in [("Close", "64.162%", 2), ("Replace it", "52.975%", 2)]:
        drop(page, page.locator(".app"), "units.csv", SHEET.replace("4", "3"))
        page.get_by_role("dialog").get_by_role("button", name=choice).click()
        shows(page, odds)
        tab(page, "Rules and libraries")
        expect(field(page, "File").locator("option")).to_have_count(count)
    drop(page, page.locator(".app"), "units.csv", SHEET)
    page.get_by_role("button", name="Keep both").click()
    expect(field(page, "File").locator("option")).to_have_count(3)
    shows(page, "52.975%")


def test_work_that_is_not_saved_stays_in_the_list(visit, site):
    page = visit(link(DUEL), before=FULL)
    button(page, "More Armies of Red").click()
    expect(page.locator(".saving")).to_have_text("Not saved")
    button(page, "New fight").click()
    button(page, "Start from a game").click()
    button(page, "A game of my own").click()
    choose_work(page, "only in this tab")
    expect(field(page, "Armies of Red")).to_have_value("4")


def test_undo_in_a_name_or_a_search_or_after_opening_files_leaves_the_fight(visit, tmp_path):
    page = visit(link(PARTY))
    button(page, "More Level of Rogue").click()
    opener(page, "Orc").click()
    page.get_by_text("Everything else").click()
    for label in ["Name of this work", "Name of the side", "Name", "Find a field"]:
        box = field(page, label).first
        old = box.input_value()
        box.press("x")
        box.press("Control+z")
        expect(box).to_have_value(old)
    expect(field(page, "Level of Rogue")).to_have_value("3")
    field(page, "Level of Rogue").press("Control+z")
    expect(field(page, "Level of Rogue")).to_have_value("2")
    open_files(page, tmp_path, {"raid.toml": RAID, **RAID_FILES})
    shows(page, "64.162%")
    page.keyboard.press("Control+z")
    page.reload()
    shows(page, "64.162%")


def test_its_zip_has_best_play_and_the_seed_for_the_command_and_opens_again(visit, program, tmp_path):
    rules = """battle {
        if (choose grab in bool for first(sides[1]) else false) and roll(d4) > 1 { win sides[1] }
        win sides[roll(d2)]
    }"""
    page = visit(link(DUEL.replace("risk", "../r.rules"), {"../r.rules": rules, "spare.csv": SHEET}))
    page.get_by_role("checkbox", name="attacker").check()
    field(page, "Seed").fill("7")
    shows(page, "87.500%")
    button(page, "Your work").click()
    archive = shutil.copy(download(page, "Download all its files"), tmp_path / "work.zip")
    with zipfile.ZipFile(archive) as files:
        files.extractall(tmp_path)
    odds = json.loads(subprocess.check_output([program, "odds", tmp_path / "fight/fight.toml", "--json", "--runs=9"]))
    assert (odds["seed"], odds["play"]["best"]) == (7, ["attacker"])
    other = visit(link(PARTY))
    open_files(other, tmp_path, {"work.zip": Path(archive).read_bytes()})
    shows(other, "87.500%")
    tab(other, "Rules and libraries")
    expect(field(other, "File").locator("option")).to_have_count(2)


def test_storage_is_asked_to_persist_and_a_backup_brings_all_work_to_another_browser(visit, site, tmp_path):
    page = visit(link(DUEL), before="(navigator.storage ?? {}).persist = async () => (window.wasAsked = true)")
    button(page, "More Armies of Red").click()
    page.wait_for_function("() => window.wasAsked")
    page.goto(site + link(RAID, RAID_FILES, name="Second"))
    button(page, "More Count of Red").click()
    saved(page)
    button(page, "Your work").click()
    expect(page.get_by_role("dialog")).to_contain_text("Safari")
    backup, other = downloaded(page, "Back up all work"), visit(link(PARTY))
    for restored in ["2 of the 2", "0 of the 2"]:
        open_files(other, tmp_path, {"backup.json": backup})
        says(other.locator(".notice"), restored)
    choose_work(other, "A test")
    shows(other, "64.162%")


def test_a_new_deployment_is_offered_and_keeps_the_work(visit, deploy):
    page = visit(link(DUEL))
    button(page, "More Armies of Red").click()
    page.wait_for_function("() => navigator.serviceWorker.controller !== null")
    settled(page)
    expect(button(page, "Reload")).to_have_count(0)
    deploy("Newer")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    button(page, "Reload").click()
    expect(page.locator("html")).to_have_attribute("data-version", "Newer")
    shows(page, "64.162%")
