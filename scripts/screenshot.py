#!/usr/bin/env python3
"""Make docs/workbench.png, the picture in the README. Takes the address at which the workbench is served."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright


def main() -> None:
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page(viewport={"width": 1280, "height": 640})
        page.goto(sys.argv[1])
        page.wait_for_selector("#odds[data-state=settled]")
        page.screenshot(path=Path(__file__).resolve().parent.parent / "docs/workbench.png")


if __name__ == "__main__":
    main()
