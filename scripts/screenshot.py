#!/usr/bin/env python3
"""Make the pictures of the README and the short guides. Takes the address at which the workbench is served."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

DOCS = Path(__file__).resolve().parent.parent / "docs"
ROSTER = "name,health\nScouts,3\nMilitia,4\nKnights,5\nHorde,7\n"


def click(page: Page, name: str, role: str = "button") -> None:
    page.locator(f"role={role}[name='{name}']").first.click()


def save(page: Page, part: Locator, name: str, most_height: float = 520) -> None:
    part.evaluate("(it) => it.scrollIntoView()")
    page.mouse.move(0, 0)
    box = part.bounding_box()
    assert box
    box["height"] = min(box["height"], most_height)
    page.screenshot(path=DOCS / f"pictures/{name}.png", clip=box)


def of_a_game_master(page: Page) -> None:
    click(page, "See an example")
    page.wait_for_selector("#odds[data-state=settled]")
    page.screenshot(path=DOCS / "workbench.png")
    page.set_viewport_size({"width": 1280, "height": 1200})
    save(page, page.locator(".glance"), "verdict")
    page.locator(".opener").first.click()
    save(page, page.locator(".unit").first, "character", 605)
    click(page, "Dice", "tab")
    page.get_by_role("textbox", name="Dice or a comparison").fill("4d6dl1")
    page.wait_for_selector("#dice[data-state=settled]")
    save(page, page.locator("#dice section").first, "dice")


def of_a_designer(page: Page) -> None:
    page.set_viewport_size({"width": 1280, "height": 1600})
    page.locator("input[type=file]").set_input_files(
        {"name": "armies.csv", "mimeType": "text/csv", "buffer": ROSTER.encode()}
    )
    page.locator("dialog button", has_text="risk").click()
    click(page, "Match them")
    save(page, page.locator(".study section:has(svg)").first, "matrix")


def main() -> None:
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        for take_pictures in (of_a_game_master, of_a_designer):
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(sys.argv[1])
            take_pictures(page)


if __name__ == "__main__":
    main()
