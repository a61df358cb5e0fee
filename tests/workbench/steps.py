"""What a user does, and sees."""

import base64
import json
import os
import tempfile
import time
import zlib
from pathlib import Path

from playwright.sync_api import expect

PATIENCE = int(os.environ.get("WARODDS_PATIENCE", "90"))
DOWNLOADS = tempfile.TemporaryDirectory()
DUEL = """# A duel.
rules = "risk"

[sides]
attacker = [
    { name = "Red", health = 3 }, # the raid
]
defender = [{ name = "Blue", health = 3 }]
"""
PARTY = """rules = "d20"
[sides]
party = [{ like = "Fighter", level = 1 }, { like = "Rogue", level = 2 }]
foes = [{ like = "Orc" }]
"""


def packed(data):
    return "#work=" + base64.urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")


def link(scenario, files=None, **changes):
    work = {"version": 1, "name": "A test", "files": {"fight.toml": scenario, **(files or {})}, "best": [], "seed": 1}
    return packed(json.dumps(work | changes).encode())


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def ask(page, study, is_typed=False):
    """Opens a study's form. `is_typed` has its menus give way to paths and formulas."""
    tab(page, "Ask")
    page.locator(".questions").wait_for(state="attached")
    if button(page, "← All questions").is_visible():
        button(page, "← All questions").click()
    page.locator(f"[data-study={study}]").click()
    if is_typed:
        page.get_by_role("checkbox", name="Type paths and formulas myself").check()


def records(page, title):
    """Opens the form for the game's named records, and in it the one with this title if there are several."""
    page.get_by_text("Your own changes to the game’s lists").click()
    fold = page.locator("details", has=page.get_by_text(title, exact=True)).last
    if fold.get_attribute("open") is None:
        fold.locator("summary").first.click()


def field(page, name):
    return page.get_by_label(name, exact=True).and_(page.locator("input, select, textarea")).filter(visible=True)


def settled(page):
    expect(page.locator("#odds")).to_have_attribute("data-state", "settled")


def shows(page, headline):
    expect(page.locator("#odds #headline")).to_have_text(headline)


def says(messages, text):
    """Waits until one of the messages has this text. Others may come and go beside it meanwhile."""
    expect(messages).to_contain_text([text])


def download(page, name):
    """Firefox tells Playwright nothing of a download, so this watches the folder."""
    old = set(Path(DOWNLOADS.name).iterdir())
    button(page, name).click()
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        page.wait_for_timeout(100)
        new = list(set(Path(DOWNLOADS.name).iterdir()) - old)
        if len(new) == 1 and new[0].suffix not in (".part", ".crdownload") and new[0].stat().st_size > 0:
            return new[0]
    raise AssertionError(f"{name} downloads nothing")


def downloaded(page, name):
    return download(page, name).read_text()


def opener(page, name):
    return page.locator(".opener", has_text=name)


def scenario_text(page):
    tab(page, "Text")
    text = downloaded(page, "Download fight.toml")
    tab(page, "Fight")
    return text


def expect_text(page, part):
    tab(page, "Text")
    expect(page.locator(".cm-content")).to_contain_text(part)
    tab(page, "Fight")


def drop(page, target, name, text):
    script = """([name, text]) => {
        const data = new DataTransfer();
        data.items.add(new File([text], name));
        return data;
    }"""
    target.dispatch_event("drop", {"dataTransfer": page.evaluate_handle(script, [name, text])})


def saved(page):
    expect(page.locator(".saving")).to_have_text("Saved")


def rename(box, name):
    box.fill(name)
    box.press("Enter")


def choose_work(page, name):
    button(page, "Your work").click()
    page.locator("dialog li button", has_text=name).click()


def open_files(page, folder, texts):
    for name, text in texts.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    button(page, "Your work").click()
    page.locator("dialog input[type=file]").first.set_input_files([folder / name for name in texts])
