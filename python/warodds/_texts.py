"""The commands that fight nothing: they check a file, or give the text of one."""

import json
import warnings
from collections.abc import Mapping
from typing import Any, overload

from . import _native
from ._errors import ResultWarning
from ._options import Path
from ._writing import assignments, value


def check(path: Path, rules: Path | None = None, *, columns: Mapping[str, str] | None = None) -> str:
    """Says what a sound file is: rules, a scenario, a library or a war. A library is held against `rules`.

    For a file with faults it raises an `InputError`, whose `others` are the rest of them.
    """
    summary, doubts = _native.check(path, rules, assignments(columns, str))
    for warning in doubts:
        warnings.warn(warning, ResultWarning, stacklevel=2)
    return summary


def show(rules: Path, unit: str, /, **stats: object) -> str:
    """A built-in unit in full, as a library in TOML: `show("d20", "Paladin", level=7)`."""
    return _native.show_unit(rules, unit, assignments(stats, value))


def new(rules: Path, *, edition: int | str | None = None) -> str:
    """A scenario to start from, in TOML, with every stat and param explained."""
    return _native.starter(rules, None if edition is None else str(edition))


def schema(rules: Path | None = None, *, result: str | None = None) -> dict[str, Any]:
    """The JSON Schema of the scenarios for some `rules` or like a scenario file, or of a `result` such as `"odds"`."""
    if (rules is None) == (result is None):
        raise TypeError("give rules or a result, and not both")
    text = _native.result_schema(str(result)) if rules is None else _native.scenario_schema(rules)
    return dict(json.loads(text))


def _built_in(kind: str, name: str | None) -> dict[str, str] | str:
    return dict(_native.built_in_names(kind)) if name is None else _native.built_in_text(kind, name)


@overload
def rules() -> dict[str, str]: ...
@overload
def rules(name: str) -> str: ...
def rules(name: str | None = None) -> dict[str, str] | str:
    """The built-in rules, each name with its summary. With a `name`, the text of those rules or of a module."""
    return _built_in("rules", name)


@overload
def examples() -> dict[str, str]: ...
@overload
def examples(name: str) -> str: ...
def examples(name: str | None = None) -> dict[str, str] | str:
    """The built-in scenarios, each name with its title. With a `name`, the text of that one."""
    return _built_in("examples", name)


@overload
def libraries() -> dict[str, str]: ...
@overload
def libraries(name: str) -> str: ...
def libraries(name: str | None = None) -> dict[str, str] | str:
    """The built-in libraries, each name with its summary. With a `name`, the text of that one."""
    return _built_in("libraries", name)


def list_units(
    library: str, *, name: str | None = None, type: str | None = None, rating: float | str | None = None
) -> str:
    """A built-in library's units as a table in text: those with `name` in theirs, of a `type`, and of a `rating`."""
    return _native.list_units(library, name, type, None if rating is None else value(rating))
