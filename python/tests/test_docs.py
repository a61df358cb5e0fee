"""The examples in the docs run, and say what is so."""

import doctest
from pathlib import Path

import nbclient
import nbformat
import pytest

import warodds

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    "test",
    [
        lambda: doctest.testmod(warodds),
        lambda: doctest.testfile(str(DOCS / "python.md"), module_relative=False, optionflags=doctest.ELLIPSIS),
    ],
)
def test_transcripts_are_true(test):
    failed, attempted = test()
    assert attempted > 0 and failed == 0


def test_the_notebook_runs_and_draws(tmp_path):
    notebook = nbformat.read(DOCS / "balancing.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path, timeout=300)
    shown = [
        output.get("data", {}).get("text/html", "") for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert sum("<iframe" in page for page in shown) == 6
    assert any("<table" in page for page in shown)
