"""The pages, in a real browser. WARODDS is the path of the program."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
WAR = str(ROOT / "tests/cases/war/revivals.in")
SAMPLED = ["--runs", "2000", "--seed", "1"]
COMMANDS = {
    "odds": ["odds", "dragon-rescue", *SAMPLED],
    "replay": ["replay", "party", "--seed", "1"],
    "war": ["war", WAR],
    "curve": ["sweep", "dragon-rescue", "--vary", "Pirate.count=8..16", *SAMPLED],
    "map": ["sweep", "risk", "--vary", "Red.health=1..10", "--vary", "Blue.health=1..10"],
    "tune": ["tune", "dragon-rescue", "--vary", "Timmy.health=5..40", "--goal", "heroes=80%", *SAMPLED],
    "advise": ["advise", "dragon-rescue", "--for", "heroes", *SAMPLED],
    "matrix": ["matrix", "d20", "--runs", "50", "--seed", "1"],
}


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@pytest.fixture
def visit(browser, tmp_path):
    """Runs a command, and gives its page and its JSON. Afterwards, no page may have erred or asked for anything."""
    faults = []

    def open_page(arguments, **options):
        path = tmp_path / "page.html"
        run = subprocess.run(
            [os.environ["WARODDS"], *arguments, "--json", "--html", path], capture_output=True, check=True
        )
        assert path.stat().st_size < 5_000_000
        page = browser.new_page(**options)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.goto(path.as_uri())
        return page, json.loads(run.stdout)

    yield open_page
    assert faults == []


def share(text):
    """A chance that rounds to 0% or 100% is shown as a bound, such as ">99.9%"."""
    figure = text.split("%")[0].split()[-1]
    return {"<": 0, ">": 1}[figure[0]] if figure[0] in "<>" else float(figure) / 100


@pytest.mark.parametrize("kind", COMMANDS)
def test_every_page_fits_a_phone_and_has_charts_and_tables_without_scripts(visit, kind):
    page, _ = visit(
        COMMANDS[kind], java_script_enabled=False, viewport={"width": 375, "height": 700}, color_scheme="dark"
    )
    expect(page.locator("svg[role=img]").first).to_be_visible()
    assert page.locator("svg title").count() > 0 and page.locator("details.figures td").count() > 0
    assert page.locator("text.axis").count() > 0 and page.locator(".controls:visible").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_odds_show_the_figures_of_the_json_and_the_command_that_repeats_them(visit):
    page, odds = visit(COMMANDS["odds"])
    assert share(page.inner_text("#headline")) == pytest.approx(odds["wins"]["heroes"]["p"], abs=6e-4)
    shown = [share(text) for text in page.locator("#measures .value b, #units .value b").all_inner_texts()]
    figures = [*odds["measures"].values(), *(unit["survives"] for unit in odds["units"])]
    assert shown == pytest.approx([figure["p"] for figure in figures], abs=6e-4)
    assert page.inner_text("#command") == "warodds " + " ".join(COMMANDS["odds"])
    expect(page.locator("section", has_text="An upset")).to_contain_text("Victory for pirates")
    expect(page.locator("section", has_text="A typical fight")).to_contain_text("Victory for heroes")


@pytest.mark.parametrize("kind", ["replay", "war"])
def test_the_player_steps_scrubs_and_plays(visit, kind):
    page, replay = visit(COMMANDS[kind])

    def assert_at(number):
        expect(page.locator("output")).to_have_text(f"Round {number}")
        health = [[health for changed, health in unit["history"] if changed <= number][-1] for unit in replay["units"]]
        assert page.locator(".gauge b").all_inner_texts() == [str(value) for value in health]
        assert page.locator(".now li").all_inner_texts() == [
            line["text"] for line in replay["log"] if line["round"] == number
        ]

    assert_at(replay["rounds"])
    page.get_by_label("Back a round").click()
    assert_at(replay["rounds"] - 1)
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    assert_at(1)
    page.locator("input[type=range]").fill("2")
    assert_at(2)
    page.locator(".player").press(" ")
    expect(page.locator("output")).not_to_have_text("Round 2")
    assert page.locator(".glyph.fall").count() > 0 and page.locator(".glyph.mark").count() > 0


def test_studies_show_the_figures_of_the_json(visit):
    page, sweep = visit(COMMANDS["map"])
    tiles = page.locator("section", has_text="Chance to win").locator(".tile title").all_text_contents()
    expected = [point["odds"]["wins"]["attacker"]["p"] for point in sweep["points"]]
    assert [share(tile) for tile in tiles] == pytest.approx(expected, abs=2e-5)

    page, sweep = visit(COMMANDS["curve"])
    dots = page.locator("section", has_text="Chance to win").locator("circle.s0 title").all_text_contents()
    expected = [point["odds"]["wins"]["heroes"]["p"] for point in sweep["points"]]
    assert [share(dot) for dot in dots] == pytest.approx(expected, abs=1e-3)

    page, tuning = visit(COMMANDS["tune"])
    assert page.inner_text("#flags") == f"--set Timmy.health={tuning['best']['set']['Timmy.health']}"
    assert page.locator(".dot").count() == len(tuning["tried"])

    page, advice = visit(COMMANDS["advise"])
    assert float(page.locator(".value b").first.inner_text()) == pytest.approx(
        100 * advice["changes"][0]["delta"]["p"], abs=0.06
    )

    page, matrix = visit(COMMANDS["matrix"])
    scores = [share(text) for text in page.locator("#ranking .value").all_inner_texts()]
    assert scores == pytest.approx([unit["score"] for unit in matrix["ranking"]], abs=6e-4)


@pytest.mark.parametrize("command", ["odds", "replay"])
def test_a_name_that_looks_like_markup_stays_text(visit, command):
    page, _ = visit([command, "risk", "--set", "Blue.name=</script><b>x"])
    expect(page.locator(".name", has_text="</script><b>x").first).to_be_visible()


@pytest.mark.parametrize("command", [["odds", "--runs", "20"], ["replay"]])
def test_a_thousand_units_are_summarised(visit, command):
    page, _ = visit(
        [*command, "skirmish", "--set", "Goblin.count=600", "--set", "Scout.count=400", "--set", "heroes.*.health=5000"]
    )
    expect(page.locator(".summarised", has_text="1,002 units").first).to_be_visible()


def test_a_war_of_100_000_rounds_is_summarised(visit, tmp_path):
    kinds = ["Hobbit", "Men", "Elves", "Dwarfs", "Wizards"]
    members = [f"{side}{number} {kind} 9 2 900000" for side in "AB" for number, kind in enumerate(kinds)]
    moves = [f"{'AB'[turn % 2]}{turn % 5} {'BA'[turn % 2]}{turn // 7 % 5} SPECIAL" for turn in range(100_000)]
    (tmp_path / "long.in").write_text("\n".join(["100000", *members, *moves]))
    page, _ = visit(["war", tmp_path / "long.in"])
    expect(page.locator(".summarised", has_text="100,000 rounds")).to_be_visible()
