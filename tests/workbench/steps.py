"""What a user does, and sees."""

import base64
import json
import zlib

from playwright.sync_api import expect

DUEL = """# A duel.
rules = "risk"

[sides]
attacker = [
    { name = "Red", health = 3 }, # the raid
]
defender = [{ name = "Blue", health = 3 }]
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


def field(page, name):
    return page.get_by_label(name, exact=True).and_(page.locator("input, select, textarea")).filter(visible=True)


def settled(page):
    expect(page.locator("#odds")).to_have_attribute("data-state", "settled")


def shows(page, headline):
    expect(page.locator("#odds #headline")).to_have_text(headline)


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path().read_text()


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
