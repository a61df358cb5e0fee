"""Users' jobs, from start to finish. Three armies beat three in Risk 47.025% of the time, and four 64.162%."""

import json
import tomllib

from playwright.sync_api import expect
from steps import (
    DUEL,
    ask,
    button,
    downloaded,
    expect_text,
    field,
    link,
    opener,
    says,
    scenario_text,
    settled,
    shows,
    tab,
)

BLOCK = """Mire Hag
Medium fey, neutral evil
Armor Class 15
Hit Points 45 (7d8 + 14)
Speed 30 ft.
Challenge 2 (450 XP)
Actions
Claws. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 10 (2d6 + 3) slashing damage.
"""


def test_the_first_screen_offers_an_example_and_every_game_has_forms(visit):
    page = visit()
    expect(page.locator("main")).to_contain_text("Who wins this fight")
    button(page, "See an example").click()
    expect(page.locator("#odds #verdict")).to_have_text("Deadly")
    expect(page.locator(".unit")).to_have_count(5)

    def show_games():
        button(page, "New fight").click()
        button(page, "Start from a game").click()

    show_games()
    for title in page.locator(".gallery section li:first-child").all_inner_texts():
        button(page, title).click()
        expect(field(page, "Name of this work")).to_have_value(title)
        page.locator(".opener").first.click()
        page.locator(".inside > details > summary").last.click()
        expect(page.locator(".inside .field").first).to_be_visible()
        expect(page.locator("#odds #headline")).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)
        show_games()


def test_a_form_moves_the_odds_and_keeps_the_comments_and_undo_takes_it_back(visit):
    page = visit(link(DUEL))
    shows(page, "52.975%")
    button(page, "Pin to compare").click()
    page.locator(".opener").first.click()
    button(page, "More Armies").click()
    shows(page, "64.162%")
    expect(page.locator("#change #headline")).to_contain_text("B is better than A for attacker, by 17.137 points")
    expect(page.locator("#change > .note")).to_have_text("Since you pinned it: Red health: 3 to 4.")
    assert scenario_text(page) == DUEL.replace("health = 3", "health = 4", 1)
    page.keyboard.press("Control+z")
    shows(page, "52.975%")
    button(page, "Redo").click()
    shows(page, "64.162%")


def test_a_number_can_be_dragged_and_the_text_moves_the_form(visit):
    page = visit(link(DUEL))
    page.locator(".opener").first.click()
    grip = page.locator(".inside .grip").first.bounding_box()
    page.mouse.move(grip["x"] + 5, grip["y"] + 5)
    page.mouse.down()
    page.mouse.move(grip["x"] + 5 + 42, grip["y"] + 5, steps=7)
    page.mouse.up()
    expect_text(page, "health = 10")
    tab(page, "Text")
    page.locator(".cm-content").fill(DUEL.replace("Red", "Green"))
    tab(page, "Fight")
    expect(page.locator(".opener").first).to_contain_text("Green")


def test_a_game_master_lays_out_a_day(visit):
    page = visit()
    button(page, "See an example").click()
    button(page, "Add a character to party").click()
    field(page, "Level").fill("6")
    button(page, "Druid").click()
    button(page, "Bard").click()
    button(page, "Done").click()
    button(page, "+ Another encounter").click()
    field(page, "Type").select_option("undead")
    field(page, "CR").select_option("3")
    field(page, "Search by name").fill("wig")
    field(page, "Search by name").press("Enter")
    button(page, "More Count of Wight").click()
    field(page, "Rest before Encounter 2").select_option("short")
    button(page, "Add a monster to monsters, Encounter 2").click()
    page.get_by_text("Paste a stat block").click()
    field(page, "Stat block").fill(BLOCK)
    button(page, "Add it").click()
    expect(page.locator("#figures #units")).to_contain_text("Mire Hag")
    says(page.locator("#odds .warnings"), "Mire Hag fights without")
    text = scenario_text(page)
    for part in [
        '"Druid", level = 6 }',
        '"Bard", level = 6 }',
        '{ like = "Wight", wave = 2, count = 2 }',
        'rests = ["short"]',
    ]:
        assert part in text


def test_a_suggested_value_is_applied_with_a_click(visit):
    page = visit(link(DUEL))
    settled(page)
    ask(page, "tune", is_typed=True)
    field(page, "Vary 1").fill("Red.health")
    field(page, "Wanted 1").fill(">60%")
    button(page, "Find the change").click()
    button(page, "Red armies → 4").click()
    says(page.locator(".study .notice"), "The fight has changed")
    tab(page, "Odds")
    shows(page, "64.162%")


def test_a_monster_that_is_found_has_nothing_of_the_one_that_it_replaces(visit):
    foes = (
        "[{ like = 'Rat' }, { name = 'Titan', health = 999, ac = 30, wave = 2, attacks = [{ hit = 9, damage = 99 }] }]"
    )
    page = visit(link(f"rules = 'd20'\n[sides]\nparty = [{{ like = 'Fighter 3' }}]\nfoes = {foes}"))
    settled(page)
    ask(page, "find", is_typed=True)
    field(page, "Only where").fill("name=*bat")
    button(page, "Find").click()
    expect(page.locator(".study h3")).to_contain_text("as you wanted")
    best = json.loads(downloaded(page, "JSON"))["best"]
    like, count = best["set"].values()
    page.get_by_role("button", name=f"{count} × {like}").first.click()
    expect(opener(page, like)).to_be_visible()
    assert tomllib.loads(scenario_text(page))["sides"]["foes"][1] == {"like": like, "count": count, "wave": 2}
    assert best["odds"]["wins"]["party"]["p"] > 0.5


def test_a_swept_value_changes_a_librarys_record(visit):
    volley = "rules = 'wargame'\n[sides]\na = [{ like = 'Legionary' }]\nb = [{ like = 'Automaton' }]"
    page = visit(link(volley))
    settled(page)
    ask(page, "sweep", is_typed=True)
    field(page, "Vary 1").fill("Weapon.*.attacks")
    field(page, "Values 1").fill("7")
    button(page, "Show me").click()
    expect(page.locator(".study")).to_be_visible()
    swept = json.loads(downloaded(page, "JSON"))["points"][0]["odds"]["wins"]["a"]["p"]
    page.locator(".suggestions button").click()
    expect_text(page, "attacks = 7")
    tab(page, "Odds")
    settled(page)
    assert abs(json.loads(downloaded(page, "JSON"))["wins"]["a"]["p"] - swept) < 0.02


def test_a_fight_of_a_chosen_ending_plays_round_by_round(visit):
    page = visit(link(DUEL))
    settled(page)
    tab(page, "Watch")
    expect(page.locator("#fight #headline")).to_contain_text("Victory for defender")
    field(page, "Which fight").select_option(label="Victory for attacker")
    expect(page.locator("#fight #headline")).to_contain_text("Victory for attacker")
    page.locator("#fight .player").press("Home")
    expect(page.locator("#fight output")).to_have_text("Round 0")
    page.get_by_role("checkbox", name="attacker").check()
    expect(page.locator("#fight li.choice").first).to_be_attached()


def test_rules_are_written_with_completion_and_errors_in_place_and_get_forms(visit):
    page = visit(link(DUEL))
    settled(page)
    tab(page, "Rules and libraries")
    button(page, "New house rules").click()
    page.locator(".cm-content").press("Control+End")
    page.keyboard.type("param luck = 1 + armies ## A blessing.")
    expect(page.locator(".cm-lintRange-error")).to_have_text("armies")
    page.locator(".cm-content").fill('extends "risk"\nparam luck = 1 ## A blessing.\nfn f() -> int = ')
    page.keyboard.type("clam")
    expect(page.locator(".cm-completionLabel").first).to_have_text("clamp")
    page.keyboard.type("p(luck, 1, 2)")
    expect(page.get_by_role("alert")).to_have_count(0)
    tab(page, "Fight")
    page.get_by_text("Rules and their options").click()
    expect(page.get_by_role("group", name="Luck")).to_contain_text("A blessing.")
    tab(page, "Manual")
    field(page, "Page of the manual").select_option("language.md")
    page.locator(".manual a[href='scenarios.md#dice']").first.click()
    expect(page.locator(".manual h2", has_text="Dice")).to_be_in_viewport()


def test_the_dice_box_answers_as_it_is_typed_in(visit):
    page = visit(link(DUEL))
    tab(page, "Dice")
    page.get_by_role("textbox", name="Dice or a comparison").fill("2d6 >= 11")
    expect(page.locator("#dice section")).to_contain_text(["8.333%"])
