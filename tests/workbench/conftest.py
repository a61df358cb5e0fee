"""Drives the built site in Chromium and Firefox; `-k chromium` takes one. WARODDS is the path of the program."""

import functools
import http.server
import os
import re
import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect
from steps import DOWNLOADS, PATIENCE

WEB = Path(__file__).resolve().parents[2] / "web"
# By path, the files that are served in place of the site's own.
DEPLOYED = {}
expect.set_options(timeout=PATIENCE * 1000)


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def translate_path(self, path):
        return str(DEPLOYED.get(path.split("?")[0], super().translate_path(path)))


@pytest.fixture(scope="module")
def site():
    """The site in a folder of a plain static host."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=WEB)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/dist/"
        server.shutdown()


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, playwright, launch_chromium):
    if request.param == "firefox":
        path = shutil.which("firefox") or shutil.which("firefox-esr")
        launched = playwright.firefox.launch(channel="moz-firefox", executable_path=path, downloads_path=DOWNLOADS.name)
    else:
        launched = launch_chromium(downloads_path=DOWNLOADS.name)
    with launched:
        yield launched


@pytest.fixture
def visit(browser, site):
    """Opens the site as a new visitor. Afterwards, no page may have erred or asked another host for anything."""
    faults, contexts = [], []

    def open_page(fragment="", before=None, width=1300, shows_figures=True, **options):
        context = browser.new_context(viewport={"width": width, "height": 900}, **options)
        context.set_default_timeout(PATIENCE * 1000)
        contexts.append(context)
        context.on("request", lambda it: it.url.startswith((site, "blob:", "data:")) or faults.append(it.url))
        unfolding = "try { localStorage['warodds.figures'] = '' } catch {}" if shows_figures else ""
        context.add_init_script(f"{before or ''};\n{unfolding}")
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(site + fragment)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def deploy(tmp_path):
    """Serves a site whose page has a version, with a service worker that knows it."""

    def serve(version):
        page, worker = [(WEB / "dist" / name).read_text() for name in ["index.html", "sw.js"]]
        (tmp_path / "index.html").write_text(page.replace("<html", f'<html data-version="{version}"'))
        (tmp_path / "sw.js").write_text(re.sub(r'(index\.html",revision:")', rf"\1{version}", worker))
        DEPLOYED.update({f"/dist/{name}": tmp_path / name for name in ["index.html", "sw.js"]})

    yield serve
    DEPLOYED.clear()


@pytest.fixture(scope="session")
def program():
    return str(Path(os.environ["WARODDS"]).resolve())
