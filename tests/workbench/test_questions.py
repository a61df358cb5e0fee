"""A game master's and a designer's questions, asked with menus alone."""

import json
import re
import subprocess
import tomllib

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
    opener,
    rename,
    says,
    scenario_text,
    settled,
    shows,
    tab,
)

SCALE = ["Trivial", "Easy", "Medium", "Hard", "Deadly", "Hopeless"]
JARGON = re.compile(r"`|--[a-z]|\w\[\d+\]\.\w")


def add(page, opening, typed):
    button(page, opening).click()
    field(page, "Search by name").fill(typed)
    field(page, "Search by name").press("Enter")


def answer(page, verb):
    button(page, verb).click()
    expect(page.locator(".study:visible")).to_have_attribute("data-state", "settled")
    assert not JARGON.search("".join(page.locator(".study:visible :is(section, .warnings)").all_inner_texts()))
    return json.loads(downloaded(page, "JSON"))


def test_a_party_is_built_from_menus_saved_and_used_in_another_fight(visit):
    page = visit()
    button(page, "Start from a party").click()
    field(page, "Level").fill("5")
    for name in ["Fighter", "Cleric", "Done"]:
        button(page, name).click()
    opener(page, "Fighter").click()
    attack = page.locator(".sheet dd").first
    # At level 5 a fighter has Strength 18 and a proficiency bonus of 3.
    expect(attack).to_contain_text("2 attacks, +7 to hit")
    for menu, offered, other in [("Feats", "Sentinel", "Archery"), ("Fighting style", "Archery", "Sentinel")]:
        options = field(page, f"Add to {menu}").locator("option").all_text_contents()
        assert offered in options and other not in options
    field(page, "Kind of Items 1").select_option("+1")
    expect(attack).to_contain_text("2 attacks, +8 to hit")
    add(page, "Add a monster to monsters", "Veterans")
    title = field(page, "Name of this work")
    expect(title).to_have_value("Fighter and Cleric against Veteran")
    rename(title, "Tonight")
    add(page, "Add a monster to monsters", "2 owlbares")
    expect(field(page, "Count of Owlbear")).to_have_value("2")
    expect(title).to_have_value("Tonight")
    button(page, "Save party for other fights").click()
    rename(field(page, "Name to save under"), "The Lanterns")
    says(page.locator(".notice"), "Saved The Lanterns")
    party = tomllib.loads(scenario_text(page))["sides"]["party"]
    button(page, "New fight").click()
    button(page, "See an example").click()
    field(page, "Use saved ones as party").select_option("The Lanterns")
    expect(page.locator(".opener b")).to_have_text(["Fighter", "Cleric", "Young White Dragon"])
    assert tomllib.loads(scenario_text(page))["sides"]["party"] == party
    opener(page, "Dragon").click()
    for part in ["Claw 2 attacks", "DC 15, 10d8 cold"]:
        expect(page.locator(".sheet")).to_contain_text(part)


def test_a_fight_is_made_harder_and_easier_by_its_verdict(visit):
    page = visit(link(PARTY.replace("Orc", "Goblin")), shows_figures=False)
    settled(page)
    for way, sign in [("harder", 1), ("easier", -1)]:
        before = SCALE.index(page.locator("#verdict").inner_text())
        button(page, f"Make it {way}").click()
        expect(page.locator(".glance")).to_contain_text(f"Made it {way}")
        settled(page)
        assert sign * (SCALE.index(page.locator("#verdict").inner_text()) - before) > 0
    page.locator("#shares").scroll_into_view_if_needed()
    expect(page.locator("#shares li")).to_contain_text(["Fighter", "Rogue"])
    page.locator("#typical").scroll_into_view_if_needed()
    expect(page.locator("#typical .player")).to_be_visible()


def test_a_monster_is_found_and_rated_and_the_work_is_credited_as_the_command_does(visit, program, tmp_path):
    page = visit(link(PARTY))
    settled(page)
    ask(page, "find")
    field(page, "Wanted 1").select_option("hard")
    field(page, "Type").select_option("undead")
    field(page, "CR to").select_option("1/4")
    found = answer(page, "Find")["best"]
    assert found["odds"]["verdict"]["word"] == "hard" and found["set"]["Candidate.like"] in ["Skeleton", "Zombie"]
    ask(page, "rate")
    field(page, "Type").select_option("humanoid")
    assert 1 / 8 < answer(page, "Rate it")["rating"]["mean"] < 2
    ask(page, "credit")
    (tmp_path / "fight.toml").write_text(PARTY)
    words = [program, "credit", "fight.toml", "--for=party", "--runs=1000", "--seed=1", "--json"]
    assert answer(page, "Find out") == json.loads(subprocess.check_output(words, cwd=tmp_path))


def test_a_roster_is_mapped_balanced_and_given_back(visit):
    page = visit()
    expect(button(page, "See an example")).to_be_visible()
    drop(page, page.locator(".app"), "armies.csv", "Name,Troops,Note\nFew,8,ours\nMany,12,theirs\n")
    page.locator("dialog button", has_text="risk").click()
    field(page, "The column Troops").select_option("health")
    expect(page.get_by_text("2 of 3 used").first).to_be_visible()
    ask(page, "balance")
    assert answer(page, "Balance them")["reached"]
    rows = [row.split(",") for row in downloaded(page, "Download the changed list").split()]
    assert [(row[0], row[2]) for row in rows] == [("Name", "Note"), ("Few", "ours"), ("Many", "theirs")]
    assert rows[1][1] == rows[2][1]


def test_a_plan_and_an_expectation_need_no_formula(visit):
    rules = "battle { if (choose grab in bool for first(sides[1]) else false) { win sides[1] }\nwin sides[roll(d2)] }"
    page = visit(link(DUEL.replace("risk", "r.rules"), {"r.rules": rules}))
    settled(page)
    ask(page, "plan")
    answer(page, "Work it out")
    expect(page.locator(".study:visible #headline")).to_contain_text("100")
    ask(page, "test")
    button(page, "+ Expect something").click()
    assert answer(page, "Check")["passed"]
    field(page, "Figure 1").fill("55")
    expect(page.locator(".study:visible")).to_have_attribute("data-state", "outdated")
    assert not answer(page, "Check")["passed"]


def test_a_search_for_an_ending_that_never_comes_gives_up(visit):
    page = visit(link(DUEL.replace("risk", "r.rules"), {"r.rules": "battle { win sides[1] }"}))
    shows(page, "100.000%")
    tab(page, "Watch")
    field(page, "Which fight").select_option(label="Victory for defender")
    expect(button(page, "Keep looking")).to_be_visible()
