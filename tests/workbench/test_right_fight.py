"""Each answer is for the fight that is shown, or says that it is not. Each edit changes what it says, and no more."""

import json
import subprocess
import tomllib

from playwright.sync_api import expect
from steps import (
    DUEL,
    PARTY,
    ask,
    button,
    downloaded,
    expect_text,
    field,
    link,
    opener,
    records,
    rename,
    says,
    scenario_text,
    settled,
    shows,
    tab,
)

# While `window.isHeld`, no study gets to a worker.
HOLD = """const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (order) {
    if (!(window.isHeld && order.request?.includes('"study"'))) post.call(this, order);
}"""
DRAGON = """rules = "d20"
[sides]
party = [{ like = "Paladin", level = 5 }]
foes = [{ like = "Young White Dragon" }]
"""
CARDS = """rules = "deckbuilder"
[sides]
heroes = [{ name = "Hero", health = 9, deck = { Jab = 3, Guard = 1 } }]
monsters = [{ name = "Rat", health = 9, cycle = ["Jab"] }]
[[cards]]
name = "Jab"
damage = 2
[measures]
Safe = "Hero.alive and winner == heroes"
"""


def group(page, name):
    return page.get_by_role("group", name=name, exact=True)


def shown_unit(page, program, folder, name):
    """As the command reads the page's text."""
    (folder / "fight.toml").write_text(scenario_text(page))
    return tomllib.loads(subprocess.check_output([program, "show", folder / "fight.toml", name], text=True))["units"][0]


def test_odds_and_a_replay_that_are_out_of_date_say_so_and_can_be_resumed(visit):
    page = visit(link(DUEL), before=HOLD, width=700)
    changes = [button(page, "More Armies of Red"), page.get_by_role("checkbox", name="attacker")]
    for view, result in [("Odds", "#odds"), ("Watch", "#fight")]:
        tab(page, view)
        for change in changes:
            expect(page.locator(result)).to_have_attribute("data-state", "settled")
            page.evaluate("window.isHeld = true")
            change.click()
            says(page.locator(f"{result} > .passing"), "Out of date")
            button(page, "Stop").click()
            says(page.locator(f"{result} > .notice"), "The fight has changed")
            expect(page.locator(".headline")).to_contain_text("Out of date")
            expect(button(page, "JSON")).to_be_disabled()
            page.evaluate("window.isHeld = false")
            button(page, "Resume").click()
            expect(page.locator(result)).to_have_attribute("data-state", "settled")
        if view == "Odds":
            shows(page, "64.162%")


def test_a_result_under_an_error_and_a_study_of_other_play_are_out_of_date(visit):
    page = visit(link(DUEL))
    settled(page)
    field(page, "Armies of Red").fill("=x")
    says(page.locator("#odds > .notice"), "The fight has changed")
    expect(button(page, "CSV")).to_be_disabled()
    field(page, "Armies of Red").fill("3")
    ask(page, "sweep", is_typed=True)
    button(page, "Show me").click()
    expect(page.locator(".study")).to_have_attribute("data-state", "settled")
    tab(page, "Odds")
    page.get_by_role("checkbox", name="attacker").check()
    ask(page, "sweep")
    says(page.locator(".study > .notice"), "Out of date")
    expect(page.locator(".suggestions button").first).to_be_disabled()
    button(page, "Work it out again").click()
    expect(page.locator(".study")).to_have_attribute("data-state", "settled")
    assert json.loads(downloaded(page, "JSON"))["points"][0]["odds"]["play"]["best"] == ["attacker"]
    field(page, "Vary 1").fill("Nobody.health")
    button(page, "Show me").click()
    expect(page.get_by_role("alert")).to_be_visible()
    says(page.locator(".study > .notice"), "The question has changed")


def test_a_classs_attacks_and_spells_follow_its_level_after_any_edit(visit, program, tmp_path):
    page = visit(link(DRAGON))
    opener(page, "Paladin").click()
    for title in ["Spells", "Attacks and actions"]:
        page.locator(".inside > details > summary", has_text=title).click()
    group(page, "Attacks").locator("summary").first.click()
    rename(group(page, "Attacks").get_by_role("textbox", name="Name", exact=True), "Fang")
    expect(group(page, "Attacks").locator("summary").first).to_contain_text("Fang")
    expect(button(page, "Reset Count")).to_have_count(0)
    button(group(page, "Attacks"), "More Count").click()
    button(group(page, "Attacks"), "Reset Count").click()
    expect(field(group(page, "Attacks"), "Count")).to_have_attribute("placeholder", "2")
    button(page, "Remove Spells 2").click()
    expect(field(page, "Spells 2")).to_have_value("Shield of Faith")
    button(page, "Change Spells 1").click()
    rename(group(page, "Spells").get_by_role("textbox", name="Name", exact=True), "haste")
    expect(field(page, "Spells 1")).to_have_value("Haste")
    field(page, "Level of Paladin").fill("17")
    paladin = shown_unit(page, program, tmp_path, "Paladin")
    assert [(it["name"], it["hit"], it["count"]) for it in paladin["attacks"]] == [("Fang", 11, 2)]
    assert paladin["spells"] == ["Haste", "Shield of Faith", "Banishment", "Death Ward", "Flame Strike"]


def test_an_inherited_set_table_and_record_keep_their_formulas(visit, program, tmp_path):
    page = visit(link(DRAGON))
    opener(page, "Paladin").click()
    page.get_by_text("Everything else").click()
    field(page, "Find a field").first.fill("aura_immune")
    group(page, "Aura immune").get_by_role("checkbox", name="stunned").click()
    field(page, "Find a field").first.fill("saves")
    field(page, "Saving throws: int").fill("9")
    field(page, "Find a field").first.fill("slots")
    button(page, "More Spell slots 1").click()
    field(page, "Find a field").first.fill("innate")
    group(page, "Innate spells").get_by_text("Sacred Weapon").click()
    group(page, "Effect").locator("summary").first.click()
    field(group(page, "Effect"), "Worth").fill("3")
    field(page, "Level of Paladin").fill("20")
    paladin = shown_unit(page, program, tmp_path, "Paladin")
    (tmp_path / "plain.toml").write_text(DRAGON.replace("5", "20"))
    plain = tomllib.loads(subprocess.check_output([program, "show", tmp_path / "plain.toml", "Paladin"], text=True))
    plain = plain["units"][0]
    assert set(paladin["aura_immune"]) == {"charmed", "frightened", "stunned"}
    assert paladin["slots"] == [5, *plain["slots"][1:]]
    assert paladin["saves"] == plain["saves"] | {"int": 9}
    assert paladin["innate"][1]["effect"] == plain["innate"][1]["effect"] | {"worth": 3}


def test_a_change_inside_a_librarys_record_leaves_the_rest_and_one_that_is_in_use_is_not_deleted(visit):
    page = visit(link(DRAGON))
    records(page, "Each spell or action, by name")
    field(page, "Which Action").select_option("Bless")
    group(page, "Effect").locator("summary").first.click()
    field(page, "To attacks").fill("1d6")
    expect(button(page, "Reset To attacks")).to_be_visible()
    expect(button(page, "Reset To saves")).to_have_count(0)
    rename(field(page, "Name of this Action"), "Boon")
    button(page, "Delete").click()
    expect(page.locator(".notices")).to_contain_text("has Boon")
    boon = {"name": "Boon", "like": "Bless", "effect": {"change": {"to_attacks": "1d6"}}}
    assert tomllib.loads(scenario_text(page))["Action"] == [boon]


def test_a_suggestion_gives_the_fight_that_was_studied_and_never_undoes_the_users_changes(visit):
    page = visit(link(DUEL.replace("3", "10", 1)))
    settled(page)
    ask(page, "sweep", is_typed=True)
    field(page, "Vary 1").fill("Red.health")
    field(page, "Values 1").fill("-20%,+20%")
    button(page, "Show me").click()
    for place, health in [(0, "8"), (0, "8"), (1, "12")]:
        page.locator(".suggestions button").nth(place).click()
        expect(page.locator(".notices")).to_contain_text("The fight now has")
        expect(field(page, "Armies of Red")).to_have_value(health)
        button(page, "Dismiss").click()
    button(page, "More Armies of Blue").click()
    expect(page.locator(".suggestions button").first).to_be_disabled()


def test_an_old_result_of_find_does_not_overwrite_another_monster(visit):
    page = visit(link(PARTY.replace('{ like = "Orc" }', '{ like = "Rat" }, { like = "Orc" }')))
    settled(page)
    ask(page, "find", is_typed=True)
    field(page, "In place of").select_option(label="Rat")
    field(page, "Only where").fill("name=bat")
    button(page, "Find").click()
    expect(page.locator(".suggestions button").first).to_be_enabled()
    button(page, "Remove Rat").click()
    expect(page.locator(".suggestions button").first).to_be_disabled()


def test_a_matrix_has_the_fights_records_columns_and_best_play(visit):
    rules = """record Weapon { name = "", power = 0 }
    unit { weapon: Weapon, skill = 0 }
    fn might(u: unit) -> int = u.weapon.power + u.skill
    battle {
        if first(sides[1]).health > 1 and (choose grab in bool for first(sides[1]) else false) { win sides[1] }
        win max(u in units by might(u)).side
    }"""
    scenario = """rules = "r.rules"
    library = [{ file = "units.csv", columns = { skill = "Knack" } }, "gear.toml"]
    sides = { a = { like = "Axeman" }, b = { like = "Bowman" } }"""
    sheet = "name,health,weapon,Knack\nAxeman,1,Axe,0\nBowman,1,Bow,2\nCheat,2,Bow,0\n"
    gear = "weapons = [{ name = 'Axe', power = 3 }, { name = 'Bow', power = 2 }]"
    page = visit(link(scenario, {"r.rules": rules, "units.csv": sheet, "gear.toml": gear}))
    settled(page)

    def scores():
        ask(page, "matrix")
        button(page, "Match them").click()
        expect(page.locator(".study")).to_have_attribute("data-state", "settled")
        return [(unit["name"], unit["score"]) for unit in json.loads(downloaded(page, "JSON"))["ranking"]]

    assert scores() == [("Bowman", 1), ("Axeman", 0.5), ("Cheat", 0)]
    records(page, "Each weapon, by name")
    field(page, "Power").fill("9")
    tab(page, "Odds")
    # The box is ticked only once the edit before it has been made.
    page.get_by_role("checkbox", name="a", exact=True).click()
    expect(page.get_by_role("checkbox", name="a", exact=True)).to_be_checked()
    assert scores() == [("Axeman", 0.75), ("Cheat", 0.5), ("Bowman", 0.25)]


def test_the_pin_says_what_has_changed(visit):
    page = visit(link(DRAGON))
    settled(page)
    button(page, "Pin to compare").click()
    opener(page, "Dragon").click()
    group(page, "Actions").get_by_text("Cold Breath").click()
    field(group(page, "Actions"), "Damage").fill("6d8")
    opener(page, "Paladin").click()
    rename(field(page, "Name").first, "Mira")
    note = "Since you pinned it: Paladin renamed Mira; Young White Dragon's Cold Breath: 10d8 to 6d8."
    expect(page.locator("#change > .note")).to_have_text(note)


def test_a_new_name_reaches_best_play_decks_measures_goals_and_menus(visit):
    page = visit(link('best = ["heroes"]\n' + CARDS))
    settled(page)
    odds = page.locator("#odds #headline").inner_text()
    ask(page, "tune", is_typed=True)
    field(page, "Vary 1").fill("Hero.deck.Jab")
    field(page, "Wanted 1").fill(">1%")
    tab(page, "Watch")
    field(page, "Which fight").select_option(label="Victory for heroes")
    rename(field(page, "Name of the side").first, "the guild")
    opener(page, "Hero").click()
    rename(field(page, "Name"), "Mira")
    records(page, "Each card, by name")
    rename(field(page, "Name of this Card"), "Poke")
    expect(field(page, "Copies of Poke")).to_have_value("3")
    expect(field(page, "Which fight").locator("option:checked")).to_have_text("Victory for the guild")
    expect(page.locator("#fight #headline")).to_contain_text("Victory for the guild")
    tab(page, "Ask")
    expect(field(page, "Vary 1")).to_have_value("Mira.deck.Poke")
    expect(field(page, "Goal 1")).to_have_value("the guild")
    tab(page, "Odds")
    settled(page)
    shows(page, odds)
    expect(page.get_by_role("checkbox", name="the guild")).to_be_checked()
    button(page, "Undo").click()
    tab(page, "Ask")
    expect(field(page, "Vary 1")).to_have_value("Mira.deck.Jab")


def test_a_plain_unit_and_a_measure_are_added_beside_what_is_there(visit):
    page = visit(link(PARTY.replace('"Orc"', '"Orc", health = 200')))
    for _ in range(2):
        button(page, "Add a monster to foes").click()
        field(page, "Search by name").fill("orc")
        field(page, "Search by name").press("Enter")
    expect_text(page, '[{ like = "Orc", health = 200 }, { like = "Orc", count = 2 }]')
    settled(page)
    before = json.loads(downloaded(page, "JSON"))["measures"]
    page.get_by_text("What to measure").click()
    button(page, "+ Add a measure").click()
    expect(field(page, "Name of the measure")).to_have_count(4)
    settled(page)
    assert list(json.loads(downloaded(page, "JSON"))["measures"]) == [*before, "Measure 4"]
