"""Other programs' files: stat blocks, characters, and the course's wars."""

import warnings
from os import PathLike

from . import _native
from ._errors import ResultWarning
from ._options import Assignments
from ._writing import assignments, value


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


def import_war(path: str | PathLike[str], *, moves: bool = True, set: Assignments | None = None) -> str:
    """A war file as a scenario in TOML. Without its `moves`, they are picked at random."""
    return _native.import_war(path, moves, assignments(set, value))


def war(path: str | PathLike[str], *, set: Assignments | None = None) -> str:
    """Fights a scripted war in Middle-earth, and gives the result in the course's format."""
    return _native.war(path, assignments(set, value))
