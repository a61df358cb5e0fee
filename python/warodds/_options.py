"""The keywords that every question takes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from numbers import Real
from os import PathLike
from typing import TYPE_CHECKING, NamedTuple, SupportsInt, TypedDict, cast

from ._errors import InputError

if TYPE_CHECKING:
    from distributed import Client

Path = str | PathLike[str]
Assignments = str | Iterable[str] | Mapping[str, object]
"""`"PATH=VALUE"` as the command takes it, several of those, or `{PATH: VALUE}`."""


class Progress(NamedTuple):
    """How far a job has got, in `unit`s such as runs, states or points."""

    unit: str
    done: int
    total: int | None


class ReplayOptions(TypedDict, total=False):
    """The keywords of `Scenario.replay`. `None` is each one's default."""

    set: Assignments | None
    """Changes to the scenario, for this call alone."""
    seed: int | None
    threads: int | None
    max_steps: float | None
    best: str | Iterable[str] | None
    """The side that makes its decisions as well as it can, or both of two."""
    maximise: str | None
    """The first of those plays for the highest mean of this measure, and a second against it."""
    minimise: str | None
    think: float | None
    """Searches for that play, with this many playouts for each decision."""
    progress: Callable[[Progress], object] | None
    """Called about ten times a second, on the caller's thread."""


class Options(ReplayOptions, total=False):
    """The keywords of `Scenario.odds` and of the studies. `None` is each one's default."""

    exact: bool | None
    """`True` solves and `False` samples. By default, odds are exact when that is quick."""
    runs: float | None
    within: float | str | None
    """The margin to sample to: `0.001` or `"0.1%"`."""
    memory: float | None
    """The bytes that an exact solution may use."""
    client: "Client | None"
    """A `dask.distributed` client to spread the work over."""


@dataclass(frozen=True)
class Method:
    """Options as the compiled half takes them."""

    exact: bool
    runs: int | None
    within: float | None
    seed: int | None
    threads: int | None
    max_steps: int | None
    memory: int | None
    best: list[str]
    maximise: str | None
    minimise: str | None
    think: int | None
    slots: int | None


def refuse_unknown(options: Mapping[str, object], known: Iterable[str]) -> None:
    for name in options.keys() - known:
        nearest = "".join(f"; did you mean {match!r}?" for match in get_close_matches(name, list(known), 1))
        raise TypeError(f"unexpected keyword argument {name!r}{nearest}")


def method(options: Options, margin: float, slots: int | None) -> Method:
    """`margin` is what to sample to when sampling is asked for with no size."""
    exact, runs, within = options.get("exact"), options.get("runs"), options.get("within")
    if bool(exact) + (runs is not None) + (within is not None) > 1:
        raise InputError("give only one of `exact`, `runs` and `within`")
    if exact is not None and not exact and runs is None and within is None:
        within = margin
    counts = {
        name: None if (value := options.get(name)) is None else whole(name, value)
        for name in ("runs", "seed", "threads", "max_steps", "memory", "think")
    }
    best = options.get("best")
    sides = [best] if isinstance(best, str) else list(best or ())
    within = None if within is None else _margin(within)
    most, least = options.get("maximise"), options.get("minimise")
    if most is not None and least is not None:
        raise InputError("give only one of `maximise` and `minimise`")
    return Method(exact=bool(exact), within=within, best=sides, maximise=most, minimise=least, slots=slots, **counts)


def whole(name: str, value: object) -> int:
    """Takes `1e6` and NumPy's numbers too."""
    is_whole = isinstance(value, Real) and not isinstance(value, bool) and value % 1 == 0
    if is_whole and 0 <= (number := int(cast(SupportsInt, value))) < 2**64:
        return number
    raise InputError(f"`{name}` must be a whole number from 0 to 2^64 - 1, and not {value!r}")


def _margin(within: float | str) -> float:
    if not isinstance(within, str):
        return float(within)
    points, sign, rest = within.strip().partition("%")
    try:
        if sign and not rest:
            return float(points) / 100
    except ValueError:
        pass
    raise InputError(f'`within` is a probability such as 0.001, or percentage points such as "0.1%", not {within!r}')
