"""What the tests that drive a browser share."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def playwright():
    """A thread can run only one Playwright at a time, so every test uses this one."""
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def launch_chromium(playwright):
    def launch(**options):
        quiet = ["--disable-background-networking", "--disable-component-update"]
        return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet, **options)

    return launch
