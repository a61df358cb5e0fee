"""The answers of `sweep`, `tune`, `advise` and `matrix`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ._figures import ROW, Figures, Mean, Method, Play, Probability, rows
from ._result import Result, Tabular, Value, frame

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Point:
    """One combination of values. If it is invalid, it has an `error` and no `odds`."""

    set: dict[str, Value]
    odds: Figures | None
    error: str | None = None


@dataclass(frozen=True, repr=False)
class Sweep(Tabular):
    """The answer of `Scenario.sweep`."""

    seed: int
    points: list[Point]
    partial: bool
    warnings: list[str]

    def to_pandas(self, *, tidy: bool = False) -> "DataFrame":
        """A row for each point and a column for each figure, or if `tidy` the CSV's row for each point and figure."""
        paths, table = list(self.points[0].set), list[list[object]]()
        if tidy:
            for point in self.points:
                values, odds = point.set.values(), point.odds
                table += (
                    [[*values, *row, odds.method, odds.runs, None] for row in rows(odds)]
                    if odds
                    else [[*values, *[None] * (len(ROW) + 2), point.error]]
                )
            return frame(table, [*paths, *ROW, "method", "runs", "error"])
        # Other rules may have other measures.
        keys = list(dict.fromkeys(row[:2] for point in self.points if point.odds for row in rows(point.odds)))
        for point in self.points:
            figures = {row[:2]: row[2] for row in rows(point.odds)} if point.odds else {}
            table.append([*point.set.values(), *map(figures.get, keys)])
        return frame(table, paths + [name for _, name in keys])


@dataclass(frozen=True)
class Best:
    """The values that come nearest, and their odds from fresh runs."""

    set: dict[str, Value]
    odds: Figures
    reached: bool = field(default=False, kw_only=True)
    spent: dict[str, float] = field(default_factory=dict, kw_only=True)
    """Of each budget, by names such as `attacker.cost`."""
    lineup: str | None = field(default=None, kw_only=True)
    """What `fill` proposes, in words."""


@dataclass(frozen=True)
class Goal:
    """A figure to aim for, and the `value` that the answer gives."""

    name: str
    target: float
    tolerance: float
    value: Mean | None
    kind: Literal["near", "within", "max", "min"] = field(default="near", kw_only=True)
    low: float | None = field(default=None, kw_only=True)
    high: float | None = field(default=None, kw_only=True)
    words: str | None = field(default=None, kw_only=True)
    """What is wanted of the verdict. The other fields are then in its levels."""


@dataclass(frozen=True)
class Trial:
    """A point that a search tried, with its last estimate for each goal."""

    set: dict[str, Value]
    values: list[float | None]
    runs: int | None


@dataclass(frozen=True, repr=False)
class Tuning(Tabular):
    """The answer of `Scenario.tune`."""

    seed: int
    best: Best
    reached: bool
    goals: list[Goal]
    space: float
    tried: list[Trial]
    total_runs: int
    partial: bool
    warnings: list[str]
    top: list[Best] = field(default_factory=list, kw_only=True)
    affordable: int | None = field(default=None, kw_only=True)

    def to_pandas(self, table: Literal["tried", "top"] = "tried") -> "DataFrame":
        """A row for each point that was tried: its values, each goal's figure, and the `runs` behind those.

        With `"top"`, a row for each of the best: its values, what it spends, `reached`, and every figure.
        """
        if table == "top":
            keys = [row[:2] for row in rows(self.best.odds)]
            figures = [{row[:2]: row[2] for row in rows(best.odds)} for best in self.top]
            top = (
                [*best.set.values(), *best.spent.values(), best.reached, *map(own.get, keys)]
                for best, own in zip(self.top, figures, strict=True)
            )
            return frame(top, [*self.best.set, *self.best.spent, "reached", *(name for _, name in keys)])
        trials = ([*trial.set.values(), *trial.values, trial.runs] for trial in self.tried)
        return frame(trials, [*self.best.set, *(goal.name for goal in self.goals), "runs"])


@dataclass(frozen=True)
class Change:
    """One change, and what it adds to the figure."""

    set: dict[str, Value]
    old: Value = field(metadata={"key": "from"})
    delta: Probability
    runs: int | None


@dataclass(frozen=True, repr=False)
class Advice(Result):
    """The answer of `Scenario.advise`, with the largest gain first."""

    name: str = field(metadata={"key": "for"})
    method: Method
    runs: int | None
    seed: int | None
    base: Mean
    changes: list[Change]
    partial: bool
    warnings: list[str]
    play: Play | None = field(default=None, kw_only=True)
    is_of_knobs: bool = field(default=False, kw_only=True)

    def to_pandas(self) -> "DataFrame":
        """A row for each change."""
        changes = (
            (path, change.old, new, change.delta.p, change.delta.low, change.delta.high)
            for change in self.changes
            for path, new in change.set.items()
        )
        return frame(changes, ("path", "old", "new", "delta", "low", "high"))


@dataclass(frozen=True)
class Standing:
    """How one unit fares. `against` is its score against each unit, in the ranking's order."""

    name: str
    count: int
    score: float
    against: list[float | None] = field(repr=False)
    beats_all: bool
    loses_to_all: bool
    group: int = field(default=0, kw_only=True, metadata={"key": "list"})
    """0, or 1 if it is among those that the others were set `against`."""
    dominated: bool = field(default=False, kw_only=True)
    dominated_by: str | None = field(default=None, kw_only=True)
    share: float | None = field(default=None, kw_only=True)
    cost: float | None = field(default=None, kw_only=True)
    spent: float | None = field(default=None, kw_only=True)
    fair_cost: float | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Match:
    """One unit against another."""

    first: str
    second: str
    method: Method
    runs: int | None
    first_wins: Probability
    second_wins: Probability
    draw: Probability
    unfinished: Probability
    play: Play | None = field(default=None, kw_only=True)


@dataclass(frozen=True, repr=False)
class Matrix(Tabular):
    """The answer of `matrix`, with the best unit first."""

    seed: int
    ranking: list[Standing]
    matches: list[Match]
    partial: bool
    warnings: list[str]
    budget: float | None = field(default=None, kw_only=True)

    def to_pandas(self, table: Literal["scores", "units"] = "scores", *, tidy: bool = False) -> "DataFrame":
        """Each row's score against each column, or if `tidy` a row for each match. `"units"` has each one's worth."""
        if table == "units":
            columns = ["name", "count", "score", "share", "dominated_by", "cost", "spent", "fair_cost"]
            return frame(([getattr(unit, column) for column in columns] for unit in self.ranking), columns)
        if tidy:
            chances = ("first_wins", "second_wins", "draw", "unfinished")
            matches = (
                [match.first, match.second, *(getattr(match, name).p for name in chances), match.method, match.runs]
                for match in self.matches
            )
            return frame(matches, ["first", "second", *chances, "method", "runs"])
        names = [unit.name for unit in self.ranking]
        return frame((unit.against for unit in self.ranking), names).set_axis(names)
