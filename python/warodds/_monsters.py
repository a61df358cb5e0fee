"""Stat blocks, as the text of a library."""

import warnings
from os import PathLike

from . import _native
from ._errors import ResultWarning


def import_monsters(path: str | PathLike[str]) -> str:
    """A library in TOML for the `d20` rules, with what was understood of each stat block in a file.

    A scenario can name the file itself as a library. This is for looking at the result, or correcting it.
    """
    library, unreadable = _native.import_monsters(path)
    for warning in unreadable:
        warnings.warn(warning, ResultWarning, stacklevel=2)
    return library
