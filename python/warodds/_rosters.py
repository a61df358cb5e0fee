"""The answers of `teams` and `balance`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Literal

from ._errors import InputError
from ._figures import Mean
from ._result import Tabular, Value, frame

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class TeamUnit:
    """The `score` of the teams that have a unit, and its `effect`: that, less the score of those that lack it."""

    name: str
    score: Mean
    effect: Mean


@dataclass(frozen=True)
class TeamPair:
    """Two units. Their `synergy` is how much more effect one has beside the other."""

    units: list[str]
    score: Mean
    synergy: Mean
    is_clear: bool
    """Whether that is further from 0 than luck would put any of so many pairs."""


@dataclass(frozen=True, repr=False)
class Teams(Tabular):
    """The answer of `teams`, with the best unit and the best pair first."""

    seed: int
    size: int
    matches: int
    runs: int | None
    units: list[TeamUnit]
    pairs: list[TeamPair]
    partial: bool
    warnings: list[str]

    def to_pandas(self, table: Literal["units", "pairs"] = "units") -> "DataFrame":
        """A row for each unit, or for each pair."""
        if table == "pairs":
            pairs = ([*it.units, it.synergy.mean, it.synergy.low, it.synergy.high, it.score.mean] for it in self.pairs)
            return frame(pairs, ["unit", "with", "synergy", "low", "high", "score"])
        units = ([it.name, it.effect.mean, it.effect.low, it.effect.high, it.score.mean] for it in self.units)
        return frame(units, ["unit", "effect", "low", "high", "score"])


@dataclass(frozen=True)
class BalanceGoal:
    """The band for every match, or else for each unit's score against the field."""

    is_of_matchups: bool
    low: float
    high: float


@dataclass(frozen=True)
class Adjustment:
    """A change to one stat. Its `share` is of the old value."""

    unit: str
    stat: str
    old: Value = field(metadata={"key": "from"})
    new: Value = field(metadata={"key": "to"})
    share: float
    is_at_limit: bool


@dataclass(frozen=True)
class BalancedUnit:
    """A unit's score against all the others, `before` the changes and with them."""

    name: str
    before: float
    score: float


@dataclass(frozen=True)
class BalancedMatch:
    """The score of `first` against `second`, `before` the changes and with them."""

    first: str
    second: str
    before: float
    score: Mean


@dataclass(frozen=True, repr=False)
class Balance(Tabular):
    """The answer of `balance`. Its scores are from fresh runs."""

    _FORMS: ClassVar[tuple[str, ...]] = (*Tabular._FORMS, "library", "library error")

    seed: int
    goal: BalanceGoal
    reached: bool
    changes: list[Adjustment]
    units: list[BalancedUnit]
    matches: list[BalancedMatch]
    runs: int | None
    cycle: list[str]
    """If the goal is missed, three units that beat each other in a circle. It may be empty."""
    warnings: list[str]

    def to_library(self) -> str:
        """The text of the library's file with the changes made, as the command writes it with `--write`."""
        if error := self._render("library error"):
            raise InputError(error)
        return self._render("library")

    def to_pandas(self, table: Literal["changes", "matches"] = "changes") -> "DataFrame":
        """A row for each change, or for each match."""
        if table == "matches":
            matches = ([it.first, it.second, it.before, it.score.mean] for it in self.matches)
            return frame(matches, ["first", "second", "before", "score"])
        changes = ([it.unit, it.stat, it.old, it.new, it.share] for it in self.changes)
        return frame(changes, ["unit", "stat", "old", "new", "share"])
