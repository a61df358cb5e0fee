"""Drives the built site in Chromium and Firefox; `-k chromium` takes one. WARODDS is the path of the program."""

import functools
import http.server
import os
import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from steps import DOWNLOADS, PATIENCE

WEB = Path(__file__).resolve().parents[2] / "web"
expect.set_options(timeout=PATIENCE * 1000)


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    """The site in a folder of a plain static host."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=WEB)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/dist/"
        server.shutdown()


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    with sync_playwright() as playwright:
        if request.param == "firefox":
            path = shutil.which("firefox") or shutil.which("firefox-esr")
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=path, downloads_path=DOWNLOADS.name)
        else:
            quiet = ["--disable-background-networking", "--disable-component-update"]
            yield playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=quiet, downloads_path=DOWNLOADS.name
            )


@pytest.fixture
def visit(browser, site):
    """Opens the site as a new visitor. Afterwards, no page may have erred or asked another host for anything."""
    faults, contexts = [], []

    def open_page(fragment="", before=None, width=1300, **options):
        context = browser.new_context(viewport={"width": width, "height": 900}, **options)
        context.set_default_timeout(PATIENCE * 1000)
        contexts.append(context)
        context.on("request", lambda it: it.url.startswith((site, "blob:", "data:")) or faults.append(it.url))
        if before:
            context.add_init_script(before)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(site + fragment)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="session")
def program():
    return str(Path(os.environ["WARODDS"]).resolve())
