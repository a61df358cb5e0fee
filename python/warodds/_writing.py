"""Python's values, written as a scenario or a flag would have them.

TOML libraries move tables after plain values, which would change the order of sides. So tables are written inline.
"""

import json
import math
import os
from collections.abc import Callable, Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real

from ._errors import InputError
from ._options import Assignments

_DEEPEST = 64


def document(scenario: Mapping[str, object]) -> str:
    return "".join(f"{pair}\n" for pair in _pairs(scenario, 0))


def assignments(given: Assignments | None, write: Callable[[object], str]) -> list[str]:
    """A pandas Series is no `Mapping`, but has its `items`."""
    if given is None:
        return []
    if hasattr(given, "items"):
        return [f"{path}={write(value)}" for path, value in given.items()]
    return [given] if isinstance(given, str) else list(given)


def value(given: object) -> str:
    """One value of `--set` or `--goal`. A string is taken as it would be typed."""
    given = _plain(given)
    if isinstance(given, str):
        return given
    if given is None:
        return "none"
    return _number(given) if isinstance(given, Real | Decimal) and not isinstance(given, bool) else _toml(given, 0)


def goal(given: object) -> str:
    """One value of `--goal`. A pair is a range, either end of which may be `None`."""
    if isinstance(given, tuple) and len(given) == 2:
        return "..".join("" if end is None else value(end) for end in given)
    return value(given)


def names(given: str | Iterable[str] | None) -> str | None:
    """The list of `--units`. A string is taken as it would be typed."""
    if given is None or isinstance(given, str):
        return given
    return ",".join(f'"{name}"' if "," in str(name) else str(name) for name in _ordered(given))


def values(given: object) -> str:
    """The values of `--vary`."""
    if isinstance(given, range) and given.step > 0 and given:
        return f"{given[0]}..{given[-1]}:{given.step}"
    given = _plain(given)
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        return value(given)
    return ",".join(map(_item, _ordered(given)))


def _item(given: object) -> str:
    """In a collection, "3..6" is one roll, and not four values."""
    return f"roll({given})" if isinstance(given, str) and ".." in given and "(" not in given else value(given)


def _ordered(items: Iterable[object]) -> Iterable[object]:
    """A set's order differs from one process to the next, and results must not."""
    return (
        sorted(items, key=lambda item: (0, item) if isinstance(item, Real) else (1, str(item)))
        if isinstance(items, Set)
        else items
    )


def _plain(given: object) -> object:
    """NumPy's and pandas' values as Python's own."""
    return given.tolist() if hasattr(given, "tolist") else given


def _number(number: Real | Decimal) -> str:
    """Rules compute exactly, so a float stands for the simple number that it is nearest: 0.1 + 0.2 is 0.3."""
    if isinstance(number, Rational | Decimal):
        return str(number)
    if not math.isfinite(number):
        raise InputError(f"`{number}` is not a number")
    for simple in (f"{float(number):.9g}", str(Fraction(float(number)).limit_denominator(10_000))):
        if math.isclose(Fraction(simple), number, rel_tol=1e-15):
            return simple
    # A number holds 18 decimals. One that would lose most of its digits to that is refused where it is read.
    return repr(round(float(number), 18) if abs(float(number)) >= 1e-9 else float(number))


def _pairs(table: Mapping[str, object], depth: int) -> list[str]:
    given = ((key, _plain(item)) for key, item in table.items())
    return [f"{_toml(str(key), depth)} = {_toml(item, depth + 1)}" for key, item in given if not _is_empty(item)]


def _is_empty(item: object) -> bool:
    """`None`, and pandas' empty cells: NaN and `NA`."""
    return item is None or type(item).__name__ == "NAType" or (isinstance(item, float | Decimal) and math.isnan(item))


def _toml(given: object, depth: int) -> str:
    if depth > _DEEPEST:
        raise InputError(f"this value holds itself, or is nested more than {_DEEPEST} deep")
    match _plain(given):
        case bool(flag):
            return str(flag).lower()
        case str(text):
            return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
        case None:
            return '"none"'
        case os.PathLike() as path:
            return _toml(os.fspath(path), depth)
        case Real() | Decimal() as number:
            return f'"{written}"' if "/" in (written := _number(number)) else written
        case Mapping() as table:
            return f"{{ {', '.join(_pairs(table, depth))} }}"
        case list() | tuple() | Set() as items:
            # An item a line lets an error show just the unit at fault.
            start = "\n" + "  " * depth if depth else ""
            return f"[{','.join(start + _toml(item, depth + 1) for item in _ordered(items))}]"
    raise InputError(f"a scenario cannot hold a {type(given).__name__}: {given!r:.60}")
