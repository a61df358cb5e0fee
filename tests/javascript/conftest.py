"""Installs the npm package from its tarball, in a project outside the checkout. WARODDS is the path of the program."""

import shutil
import subprocess
from pathlib import Path

import pytest

WEB = Path(__file__).resolve().parents[2] / "web"


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    folder, npm = tmp_path_factory.mktemp("game"), shutil.which("npm")
    (folder / "package.json").write_text('{ "type": "module" }')
    subprocess.run([npm, "pack", "--pack-destination", folder], cwd=WEB / "package", check=True, capture_output=True)
    subprocess.run([npm, "install", "--offline", "--no-audit", *folder.glob("*.tgz")], cwd=folder, check=True)
    return folder
