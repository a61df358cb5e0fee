"""Stat blocks and characters, as the text of a library."""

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


def import_characters(path: str | PathLike[str]) -> str:
    """A library in TOML for the `d20` rules, with the characters in a file from Foundry or D&D Beyond.

    A warning names what is not modelled of each. A scenario can name the file itself as a library.
    """
    library, left_out = _native.import_characters(path)
    for warning in left_out:
        warnings.warn(warning, ResultWarning, stacklevel=2)
    return library
