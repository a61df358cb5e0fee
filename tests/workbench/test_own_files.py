"""Writing, making, deleting and opening files leaves a fight that works. So does a browser that lacks something."""

import tomllib

import pytest
from playwright.sync_api import expect
from steps import (
    DUEL,
    PARTY,
    ask,
    button,
    downloaded,
    drop,
    field,
    link,
    open_files,
    says,
    scenario_text,
    settled,
    shows,
    tab,
)

ODD_SHEET = "Unit,Troops\nScout,1\nHorde,4\n"


def test_enter_after_a_whole_word_is_a_new_line(visit):
    page = visit(link(DUEL.replace("risk", "r.rules"), {"r.rules": 'extends "risk"\nunit {\n'}))
    tab(page, "Rules and libraries")
    page.locator(".cm-content").press("Control+End")
    page.keyboard.type("speed: int")
    expect(page.locator(".cm-completionLabel").first).to_be_visible()
    page.wait_for_timeout(200)
    page.keyboard.press("Enter")
    assert downloaded(page, "Download r.rules").rstrip(" ").endswith("speed: int\n")


@pytest.mark.parametrize("scenario", [DUEL, PARTY], ids=["risk", "d20"])
def test_files_are_made_and_deleted_with_all_that_names_them(visit, scenario):
    page = visit(link(scenario))
    settled(page)
    odds = page.locator("#odds #headline").inner_text()
    tab(page, "Rules and libraries")
    steps = [
        "New library",
        "New house rules",
        "Delete",
        "New house rules",
        "New house rules",
        "Delete",
        "Delete",
        "Delete",
    ]
    for number, (step, count) in enumerate(zip(steps, [1, 2, 1, 2, 3, 2, 1, 0], strict=True)):
        if number == 5:
            field(page, "File").select_option("house.rules")
        button(page, step).click()
        expect(field(page, "File").locator("option")).to_have_count(count)
        settled(page)
        shows(page, odds)
        expect(page.get_by_role("alert")).to_have_count(0)
    assert tomllib.loads(scenario_text(page)) == tomllib.loads(scenario)


def test_the_only_rules_of_a_game_are_not_deleted(visit):
    page = visit(link(DUEL.replace("risk", "r.rules"), {"r.rules": "battle { win sides[1] }"}))
    tab(page, "Rules and libraries")
    button(page, "Delete").click()
    says(page.locator(".notice"), "need r.rules")
    shows(page, "100.000%")


def test_a_sheet_goes_to_the_matrix_that_is_in_view_and_can_be_mapped_wherever_it_lands(visit):
    page = visit(link(DUEL))
    settled(page)
    ask(page, "matrix")
    drop(page, page.locator("#results"), "mine.csv", ODD_SHEET)
    expect(field(page, "List")).to_have_value("mine.csv")
    for title, stat in [("Unit", "name"), ("Troops", "health")]:
        field(page, f"The column {title}").select_option(stat)
        expect(field(page, f"The column {title}")).to_have_value(stat)
    expect(page.get_by_text("2 of 2 used")).to_be_visible()
    button(page, "Match them").click()
    expect(page.locator(".study #headline")).to_have_text("Horde")
    columns = {"name": "Unit", "health": "Troops"}
    assert tomllib.loads(scenario_text(page))["library"] == [{"file": "mine.csv", "columns": columns}]
    button(page, "Undo").click()
    button(page, "Undo").click()
    tab(page, "Odds")
    drop(page, page.locator(".app"), "other.csv", ODD_SHEET)
    expect(page.locator(".notices")).to_contain_text("can be mapped")
    settled(page)
    for title, stat in [("Unit", "name"), ("Troops", "health")]:
        field(page, f"The column {title}").select_option(stat)
    expect(page.locator("#making").get_by_text("2 of 2 used")).to_be_visible()
    tab(page, "Fight")
    button(page, "Replace Red").click()
    page.get_by_role("button", name="Horde").click()
    shows(page, "64.162%")


def test_what_is_no_library_is_refused_and_a_file_goes_where_the_scenario_looks_for_it(visit, tmp_path):
    page = visit(link(DUEL))
    for name, text, why in [
        ("README.md", "# My game\nIt has orcs.", "not a scenario, rules or a library"),
        ("units.csv", "\n", "it is empty"),
        ("Cargo.toml", "[package]\nname = 'x'", "no “package”"),
    ]:
        drop(page, page.locator(".app"), name, text)
        says(page.locator(".notice"), why)
    expect(button(page, "Undo")).to_be_disabled()
    raid = "library = 'lib/units.csv'\n" + DUEL.replace('name = "Red", health = 3', 'like = "Red"')
    open_files(page, tmp_path, {"raid.toml": raid, "units.csv": "name,health\nRed,4", "README.md": "# Mine"})
    says(page.locator(".notice"), "Left out README.md")
    shows(page, "64.162%")
    drop(page, page.locator(".app"), "raid.toml", raid)
    says(page.locator("#results .faults"), "lib/units.csv")
    drop(page, page.locator(".app"), "Units.csv", "name,health\nRed,3")
    shows(page, "52.975%")
    assert scenario_text(page) == raid


def test_files_join_together_and_are_kept_while_the_scenario_is_half_typed(visit, tmp_path):
    page = visit(link(DUEL))
    settled(page)
    texts = {"a.rules": "param luck = 1", "b.rules": 'extends "risk"\nuse "a.rules"', "units.csv": "name,health\nX,1"}
    open_files(page, tmp_path, texts)
    expect(page.locator(".notices")).to_contain_text("Opened a.rules, b.rules, units.csv.")
    scenario = tomllib.loads(scenario_text(page))
    assert (scenario["rules"], scenario["library"]) == ("b.rules", ["units.csv"])
    drop(page, page.locator(".app"), "fight.toml", DUEL + "[par")
    says(page.locator("#results .faults"), "not valid TOML")
    drop(page, page.locator(".app"), "units.csv", texts["units.csv"])
    expect(field(page, "File").locator("option")).to_have_text(["units.csv"])


@pytest.mark.parametrize("end", [".", ").", "%3E"])
def test_a_link_may_end_a_sentence(visit, end):
    shows(visit(link(DUEL) + end), "52.975%")


def test_a_link_too_long_for_discord_says_so_and_copy_needs_no_clipboard(visit):
    noise = "# " + "".join(f"{pow(7, number, 99991):x}" for number in range(700)) + "\n"
    page = visit(link(noise + DUEL), before="Object.defineProperty(navigator, 'clipboard', { value: undefined })")
    button(page, "Share").click()
    expect(page.get_by_role("dialog")).to_contain_text("Discord")
    assert 2000 < len(field(page, "Link").input_value()) < 4000
    button(page, "Copy").click()
    says(page.get_by_role("alert"), "copy it yourself")
    assert field(page, "Link").evaluate("(it) => it.selectionEnd - it.selectionStart === it.value.length")


@pytest.mark.parametrize("fragment", ["", link(DUEL)], ids=["first visit", "link"])
def test_an_engine_that_fails_to_load_can_be_tried_again(visit, fragment):
    page = visit(
        fragment, before="const usual = fetch; fetch = (url) => window.isMended ? usual(url) : Promise.reject()"
    )
    expect(button(page, "Try again")).to_be_visible()
    page.evaluate("window.isMended = true")
    button(page, "Try again").click()
    if not fragment:
        button(page, "See an example").click()
    expect(page.locator("#odds #headline")).to_be_visible()
    expect(page.locator(".opener").first).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
