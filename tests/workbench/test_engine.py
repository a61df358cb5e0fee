"""The page gives what the command gives, byte for byte."""

import gzip
import json
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect
from steps import DUEL, ask, button, downloaded, drop, field, link, says, settled, shows

SHEET = "Name;HP;Cost\nScout;1;10\nRaider;2;25\nHorde;4;51\n"
# No solver can hold the states of this count.
COUNTER = """var n = 0
battle {
    for i in 1..6 {
        n = n * 99 + roll(d99)
        if choose stop in bool for first(sides[1]) else false { break }
    }
    win sides[1 + n mod 2]
}"""


def command(program, folder, *words):
    return subprocess.run([program, *words, "--seed=1"], cwd=folder, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("example", ["party", "dragon-rescue", "autobattler", "deckbuilder", "wargame", "middle-earth"])
def test_a_seed_gives_the_commands_odds(visit, program, tmp_path, example):
    text = subprocess.check_output([program, "examples", example], text=True)
    (tmp_path / "fight.toml").write_text(text)
    page = visit(link(text))
    settled(page)
    assert downloaded(page, "JSON") == command(program, tmp_path, "odds", "fight.toml", "--json", "--csv=odds.csv")
    assert downloaded(page, "CSV") == (tmp_path / "odds.csv").read_text()


def test_a_crowd_and_a_search_for_best_play_give_the_commands_odds(visit, program, tmp_path):
    crowd = "rules = 'd20'\n[sides]\na = [{ like = 'Fighter 1', count = 40 }]\nb = [{ like = 'Orc', count = 45 }]"
    duel = DUEL.replace("risk", "count.rules")
    (tmp_path / "count.rules").write_text(COUNTER)
    for text, best in [(crowd, []), (duel, ["attacker"])]:
        (tmp_path / "fight.toml").write_text(text)
        page = visit(link(text, {"count.rules": COUNTER}, best=best))
        settled(page)
        flags = [f"--best={side}" for side in best]
        assert downloaded(page, "JSON") == command(program, tmp_path, "odds", "fight.toml", "--json", *flags)


def test_work_that_opens_with_best_play_shows_a_hasty_search_first(visit):
    watch = "new MutationObserver(() => (window.firstPlay ??= document.getElementById('play')?.textContent))"
    watch += ".observe(document, { childList: true, subtree: true })"
    text = 'best = ["attacker"]\n' + DUEL.replace("risk", "count.rules")
    page = visit(link(text, {"count.rules": COUNTER}), before=watch)
    expect(page.locator("#play")).to_be_visible()
    assert "searched with 20 playouts" in page.evaluate("window.firstPlay")


def test_a_study_that_workers_share_gives_the_commands_answer_and_one_that_is_stopped_a_part(visit, program, tmp_path):
    text = subprocess.check_output([program, "examples", "party"], text=True)
    (tmp_path / "fight.toml").write_text(text)
    page = visit(link(text))
    settled(page)
    ask(page, "sweep", is_typed=True)
    field(page, "Values 1").fill("1..6")
    field(page, "Effort").select_option("100000")
    button(page, "Show me").click()
    expect(page.locator(".study")).to_be_visible(timeout=120_000)
    flags = ["--vary=Orc.count=1..6", "--runs=100000", "--json"]
    assert downloaded(page, "JSON") == command(program, tmp_path, "sweep", "fight.toml", *flags)

    def parts_done():
        expect(page.locator(".busy small")).to_contain_text("parts")
        return int(page.locator(".busy small").inner_text().split()[0])

    field(page, "Values 1").fill("1..60")
    button(page, "Show me").click()
    before = parts_done()
    button(page, "Stop").click()
    says(page.locator(".study .warnings"), "Interrupted")
    stopped = json.loads(downloaded(page, "JSON"))
    assert stopped["partial"] and 0 < len(stopped["points"]) < 60
    for point in (stopped["points"][0], stopped["points"][-1]):
        flags = [f"--set=Orc.count={point['set']['Orc.count']}", "--runs=100000", "--json"]
        alone = json.loads(command(program, tmp_path, "odds", "fight.toml", *flags))
        assert all(point["odds"][part] == alone[part] for part in ("runs", "wins", "measures", "units"))
    button(page, "Resume").click()
    assert parts_done() > before


def test_a_dropped_spreadsheet_gives_the_commands_matrix(visit, program, tmp_path):
    (tmp_path / "units.csv").write_text(SHEET)
    page = visit(link(DUEL))
    shows(page, "52.975%")
    ask(page, "matrix")
    drop(page, page.locator(".drop"), "units.csv", SHEET)
    expect(field(page, "List")).to_have_value("units.csv")
    button(page, "Match them").click()
    expect(page.locator(".study #headline")).to_have_text("Horde")
    assert downloaded(page, "JSON") == command(program, tmp_path, "matrix", "units.csv", "--rules=risk", "--json")


def test_a_matrix_has_the_params_of_the_fight(visit):
    rules = "param low_wins = false\nbattle { win max(u in units by if low_wins then -u.health else u.health).side }"
    scenario = DUEL.replace('"risk"', '"r.rules"\nparams = { low_wins = true }')
    page = visit(link(scenario, {"r.rules": rules, "units.csv": SHEET}))
    settled(page)
    ask(page, "matrix")
    button(page, "Match them").click()
    expect(page.locator(".study #headline")).to_have_text("Scout")


def test_the_first_load_is_under_two_megabytes():
    """`test_imports` checks that a first visit does not fetch the importers or the manual."""
    files = [path for path in (Path(__file__).parents[2] / "web/dist").rglob("*") if path.is_file()]
    files = [path for path in files if not path.name.startswith(("importers_bg", "Manual-"))]
    assert any(path.name.startswith("engine_bg") for path in files)
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in files) < 2_000_000


def test_a_game_with_secrets_is_played_for_the_measure_that_is_picked(visit, program):
    tutorial = Path(__file__).parents[2] / "docs/tutorial"
    text = "best = ['opener', 'dealer']\n" + (tutorial / "bluff.toml").read_text()
    page = visit(link(text, {"bluff.rules": (tutorial / "bluff.rules").read_text()}))
    settled(page)
    page.get_by_label("What to play for").select_option(label="opener plays for the most Chips")
    expect(page.locator("#play")).to_contain_text("the most Chips")
    settled(page)
    flags = ["--best=opener", "--best=dealer", "--maximise=Chips", "--json"]
    assert downloaded(page, "JSON") == command(program, tutorial, "odds", "bluff.toml", *flags)
