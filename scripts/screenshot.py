#!/usr/bin/env python3
"""Make docs/report.png, the picture in the README. Takes the path of the warodds program."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = Path(folder) / "report.html"
        subprocess.run([sys.argv[1], "odds", "dragon-rescue", "--html", report], check=True, stdout=subprocess.DEVNULL)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 960, "height": 840})
        page.goto(report.as_uri())
        page.screenshot(path=Path(__file__).resolve().parent.parent / "docs/report.png")


if __name__ == "__main__":
    main()
