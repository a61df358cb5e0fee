"""Opens pages in a real browser. WARODDS is the path of the program, which runs in the folder `fights`."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

FIGHTS = Path(__file__).resolve().parent / "fights"


@pytest.fixture(scope="session")
def browser(launch_chromium):
    with launch_chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, tmp_path):
    """Runs a command, and gives its page and its JSON. Afterwards, no page may have erred or asked for anything."""
    faults, pages = [], []

    def open_page(arguments, width=1200, **options):
        path = tmp_path / "page.html"
        words = shlex.split(arguments) if isinstance(arguments, str) else arguments
        command = [Path(os.environ["WARODDS"]).resolve(), *words, "--json", "--html", path]
        run = subprocess.run(command, cwd=FIGHTS, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
        assert path.stat().st_size < 5_000_000
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        pages.append(page)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.goto(path.as_uri())
        return page, json.loads(run.stdout)

    yield open_page
    for page in pages:
        page.close()
    assert faults == []
