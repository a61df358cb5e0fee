"""Links, saved work and files, and all that can go wrong with them."""

import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect
from steps import (
    DUEL,
    button,
    download,
    downloaded,
    drop,
    field,
    link,
    packed,
    says,
    scenario_text,
    settled,
    shows,
    tab,
)

HOUSE = 'extends "risk"\nparam unused = 1\n'
SCRIPT = "<img src=x onerror=\"document.title='owned'\">"


def test_a_link_of_version_1_opens_whole(visit):
    page = visit(Path(__file__).with_name("link-1.txt").read_text().strip())
    shows(page, "64.162%")
    expect(field(page, "Name of this work")).to_have_value("Première ✓")
    expect(field(page, "Seed")).to_have_value("7")
    expect(page.get_by_role("checkbox", name="attacker")).to_be_checked()


def test_files_open_and_travel_in_a_link_and_work_survives_a_reload(visit, tmp_path):
    scenario = DUEL.replace('"risk"', '"house.rules"\nlibrary = "units.csv"').replace(
        'name = "Red", health = 3', 'like = "Red"'
    )
    (tmp_path / "raid.toml").write_text(scenario, encoding="utf-16")
    (tmp_path / "house.rules").write_text(HOUSE)
    (tmp_path / "units.csv").write_text("name,health\nRed,4\n")
    page = visit()
    button(page, "Your work").click()
    page.locator("dialog input[type=file]").first.set_input_files(list(tmp_path.iterdir()))
    shows(page, "64.162%")
    page.reload()
    shows(page, "64.162%")
    assert scenario_text(page) == scenario
    assert "<h2>A typical fight</h2>" in downloaded(page, "Report page")
    button(page, "Share").click()
    expect(button(page, "Copy")).to_be_enabled()
    shows(visit("#" + field(page, "Link").input_value().split("#")[1]), "64.162%")


def test_a_folder_opens_on_the_scenario_that_is_chosen_with_only_the_files_that_it_reads(visit, browser, tmp_path):
    if browser.browser_type.name != "chromium":
        pytest.skip("Playwright cannot give Firefox a folder")
    raid = DUEL.replace('"risk"', '"../rules/house.rules"\nlibrary = "data/units.csv"')
    texts = {
        "fights/duel.toml": DUEL,
        "fights/raid.toml": raid.replace('name = "Red", health = 3', 'like = "Red"'),
        "fights/data/units.csv": "name,health\nRed,4\n",
        "rules/house.rules": 'extends "../base.rules"\n',
        "base.rules": HOUSE,
        "diary.txt": "Private.",
        "broken.toml": "[",
    }
    for path, text in texts.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    page = visit(link(DUEL))
    button(page, "Your work").click()
    page.locator("dialog input[webkitdirectory]").set_input_files(tmp_path)
    page.get_by_role("button", name="raid.toml").click()
    shows(page, "64.162%")
    button(page, "Pin to compare").click()
    button(page, "More Armies of Blue").click()
    expect(page.locator("#change #headline")).to_contain_text("B is worse than A")
    tab(page, "Rules and libraries")
    kept = field(page, "File").locator("option").all_inner_texts()
    assert sorted(kept) == ["../base.rules", "../rules/house.rules", "data/units.csv"]
    button(page, "Your work").click()
    with zipfile.ZipFile(download(page, "Download all its files")) as archive:
        assert sorted(archive.namelist()) == [
            "base.rules",
            "fight/data/units.csv",
            "fight/fight.toml",
            "rules/house.rules",
        ]
        assert archive.read("base.rules").decode() == HOUSE


def test_a_war_file_gives_the_courses_output(visit):
    war = Path(__file__).parents[1] / "cases/war/revivals.in"
    page = visit(link(DUEL))
    settled(page)
    drop(page, page.locator(".app"), "war.txt", war.read_text())
    expect(field(page, "Name of this work")).to_have_value("war.txt")
    tab(page, "Watch")
    assert downloaded(page, "Output of the war") == war.with_suffix(".out").read_text()
    drop(page, page.locator(".app"), "war.in", "ten")
    says(page.locator(".notice"), "war.in, line 1")


def test_a_link_never_overwrites_saved_work(visit, site):
    page = visit(link(DUEL))
    button(page, "More Armies of Red").click()
    expect(page.locator(".saving")).to_have_text("Saved")
    page.goto(site + link(DUEL.replace("Red", "Green")))
    button(page, "More Armies of Green").click()
    expect(page.locator(".saving")).to_have_text("Saved")
    button(page, "Your work").click()
    expect(page.locator("dialog li")).to_have_count(2)
    page.locator("dialog li button", has_text="A test").last.click()
    expect(field(page, "Armies of Red")).to_have_value("4")


@pytest.mark.parametrize(
    ("fragment", "message"),
    [
        (lambda: link(DUEL)[:-20], "cut short"),
        (lambda: "#work=%%%", "damaged"),
        (lambda: packed(b"[1]"), "damaged"),
        (lambda: link(DUEL, {"a": 1}), "damaged"),
        (lambda: link(DUEL, version=3), "newer version"),
        (lambda: packed(b" " * 300_000_000), "more than 8 MB"),
    ],
)
def test_a_bad_link_gets_a_message_and_a_page_that_works(visit, fragment, message):
    page = visit(fragment())
    says(page.locator(".notice"), message)
    button(page, "See an example").click()
    expect(page.locator("#odds .verdict")).to_contain_text("party")


def test_a_links_text_stays_text(visit):
    rules = f'extends "risk"\nparam x = 1 ## {SCRIPT}\n'
    name = "'''" + SCRIPT + "'''"
    page = visit(link(DUEL.replace("risk", "r.rules").replace('"Red"', name), {"r.rules": rules}, name=SCRIPT))
    expect(page.locator("#figures #units")).to_contain_text("<img")
    page.get_by_text("Rules and their options").click()
    expect(page.get_by_role("group", name="X", exact=True)).to_contain_text(SCRIPT)
    tab(page, "Watch")
    expect(page.locator("#fight .log")).to_contain_text("<img")
    assert page.locator("img").count() == 1 and page.title().startswith("<img")


def test_an_endless_fight_and_a_scenario_of_odd_shapes_leave_a_page_that_works(visit):
    page = visit(link(DUEL.replace("risk", "r.rules"), {"r.rules": "battle { rounds { } }"}))
    expect(page.locator("#odds .verdict")).to_contain_text("never end")
    odd = "rules = 'd20'\nparams = 3\nmeasures = [1]\n"
    odd += "[sides]\na = 'x'\nb = [[], { wave = 1e99, saves = [{}], attacks = 2 }]"
    page = visit(link(odd))
    expect(page.locator("#results .faults")).to_be_visible()
    page.locator(".opener").last.click()
    tab(page, "Text")
    page.locator(".cm-content").fill(DUEL)
    shows(page, "52.975%")


def test_a_worker_that_dies_is_replaced(visit):
    sabotage = """const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (order) {
        this.isBroken ||= order.request?.includes("d666");
        post.call(this, this.isBroken ? { request: "{" } : order);
    }"""
    page = visit(link(DUEL), before=sabotage)
    settled(page)
    tab(page, "Dice")
    page.get_by_role("textbox", name="Dice or a comparison").fill("d666")
    says(page.get_by_role("alert"), "The engine stopped")
    page.get_by_role("textbox", name="Dice or a comparison").fill("2d6 >= 11")
    expect(page.locator("#dice section")).to_contain_text(["8.333%"])


@pytest.mark.parametrize(
    "before",
    [
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }",
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError') } })",
    ],
)
def test_storage_that_is_full_or_forbidden_gets_a_message(visit, before):
    page = visit(link(DUEL), before=before)
    page.locator(".opener").first.click()
    button(page, "More Armies").click()
    says(page.get_by_role("alert"), "cannot save")
    shows(page, "64.162%")
    button(page, "Your work").click()
    expect(page.get_by_role("dialog")).to_contain_text("Nothing is saved")


def test_it_works_offline_after_the_first_visit(visit):
    page = visit(link(DUEL))
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    page.context.set_offline(True)
    page.reload()
    shows(page, "52.975%")
    tab(page, "Text")
    expect(page.locator(".cm-content")).to_contain_text("the raid")
