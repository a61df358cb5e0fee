"""Who wins, and how often."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import fsum
from typing import TYPE_CHECKING, Literal

from ._result import Tabular, Value, frame

if TYPE_CHECKING:
    from pandas import DataFrame

Method = Literal["exact", "sampled"]
Row = tuple[str, str, float | None, float | None, float | None]
ROW = ("kind", "name", "value", "low", "high")


@dataclass(frozen=True)
class Probability:
    """A chance. `low` and `high` are a 95% interval when sampled, and bound the error when exact."""

    p: float
    low: float
    high: float

    def __float__(self) -> float:
        return self.p


@dataclass(frozen=True)
class Mean:
    """A mean and its interval."""

    mean: float
    low: float
    high: float

    def __float__(self) -> float:
        return self.mean


@dataclass(frozen=True)
class Distribution(Mean):
    """How a number is spread."""

    histogram: list[tuple[float, float]] = field(repr=False)
    """Each value and its probability, for the lowest 4,096 values at most."""
    omitted: float = field(repr=False)
    """The probability that the histogram leaves out. The mean covers it."""

    def at_least(self, value: float) -> float:
        """The chance of `value` or more. All that is `omitted` counts as more."""
        return min(fsum([self.omitted, *(p for other, p in self.histogram if other >= value)]), 1.0)

    def to_pandas(self) -> "DataFrame":
        """A row for each `value`, with its `p`."""
        return frame(self.histogram, ("value", "p"))


@dataclass(frozen=True)
class Condition:
    """What a fight must meet to count for a measure: the formula after `given`."""

    given: str
    chance: Probability | None
    """The chance that a fight that finishes meets it."""
    runs: int | None
    """The sampled fights that met it."""


@dataclass(frozen=True)
class UnitOdds:
    """How one unit fares. Its `id` is its name, with a number if others share it."""

    id: str
    name: str
    side: str
    survives: Probability | None
    health: Distribution | None
    tallies: dict[str, Mean | None]
    standings: dict[str, Probability | None] = field(default_factory=dict, kw_only=True)
    """The chances that it ends alive, out with no health, and dead, if the rules have words for those."""
    tallies_by_key: dict[str, dict[str, Mean]] = field(default_factory=dict, kw_only=True)
    """For each tally that has a key, its mean by key. A key whose mean is 0 is left out."""


@dataclass(frozen=True)
class TableRow:
    """One row of a table. `labels` are known before the fight, and a measure is `None` if no fight counts for it."""

    number: int
    labels: dict[str, str]
    measures: dict[str, Probability | Distribution | None]


@dataclass(frozen=True)
class Table:
    """A table that the rules add to the report, such as one with a row for each encounter of a day."""

    name: str
    row_name: str
    columns: list[str]
    rows: list[TableRow]

    def to_pandas(self) -> "DataFrame":
        """Its labels, chances and means."""
        return frame(
            (
                [row.number, *(row.labels.get(column, _value(row.measures.get(column))) for column in self.columns)]
                for row in self.rows
            ),
            [self.row_name, *self.columns],
        )


@dataclass(frozen=True)
class SummonOdds:
    """How the units fare that one side summons from one template. Each figure is for them all together."""

    name: str
    side: str
    summoned: Mean | None
    survivors: Mean | None
    tallies: dict[str, Mean | None]
    tallies_by_key: dict[str, dict[str, Mean]] = field(default_factory=dict, kw_only=True)


@dataclass(frozen=True)
class Aim:
    """A measure whose mean the first side that plays best wants high, or low."""

    measure: str
    is_lowest: bool


@dataclass(frozen=True)
class Play:
    """Who played best, and how. Searched figures are what that player achieves, and no more."""

    best: list[str]
    method: Literal["solved", "searched"]
    think: int | None
    idle: list[str]
    """Those of the sides that never had a choice to make."""
    aim: Aim | None = field(default=None, kw_only=True)
    sees: str = field(default="", kw_only=True)
    """What they could see, in a sentence."""
    could_gain: float | None = field(default=None, kw_only=True)
    """Where play that mixes was solved: the most that either side could gain by playing otherwise."""


@dataclass(frozen=True)
class VerdictSign:
    """A figure that a verdict goes by, and the `word` that it would give alone."""

    value: Mean
    is_chance: bool
    word: str


@dataclass(frozen=True)
class FightVerdict:
    """A fight in a `word`, which is one of the rules' `words`."""

    word: str
    words: list[str]
    level: Mean
    """The place of the word among those, from 0, plus how far the fight is on the way to the next."""
    signs: dict[str, VerdictSign]


@dataclass(frozen=True)
class Figures:
    """The odds of a fight. Measures, units and rounds describe the fights that finish, and are `None` if none does."""

    method: Method
    runs: int | None
    seed: int | None
    wins: dict[str, Probability]
    draw: Probability
    unfinished: Probability
    cut_off: Probability
    measures: dict[str, Probability | Distribution | None]
    units: list[UnitOdds] = field(repr=False)
    rounds: Distribution | None
    partial: bool
    warnings: list[str]
    conditions: dict[str, Condition] = field(default_factory=dict, kw_only=True)
    """For each measure that has one. Such a measure is `None` if no fight meets it."""
    summons: list[SummonOdds] = field(default_factory=list, kw_only=True, repr=False)
    """What each side can summon. `units` has only those that start."""
    tables: list[Table] = field(default_factory=list, kw_only=True, repr=False)
    """Those that the rules declare. The points of a study have none."""
    play: Play | None = field(default=None, kw_only=True)
    verdict: FightVerdict | None = field(default=None, kw_only=True)

    def to_pandas(self, table: Literal["summary", "units", "tallies"] = "summary") -> "DataFrame":
        """The summary has a row for each figure. `"units"` has each unit's survival, mean health and tallies.

        `"tallies"` has a row for each key of each unit's tallies that have keys.
        """
        if table == "summary":
            return frame(rows(self), ROW)
        if table == "tallies":
            keyed = (
                (unit.id, unit.side, tally, key, mean.mean, mean.low, mean.high)
                for unit in self.units
                for tally, means in unit.tallies_by_key.items()
                for key, mean in means.items()
            )
            return frame(keyed, ("id", "side", "tally", "key", "value", "low", "high"))
        if table != "units":
            raise ValueError(f'the tables are "summary", "units" and "tallies", and not {table!r}')
        return frame(
            (
                [unit.id, unit.name, unit.side, *map(_value, [unit.survives, unit.health, *unit.tallies.values()])]
                for unit in self.units
            ),
            ["id", "name", "side", "survives", "health", *self.units[0].tallies],
        )


@dataclass(frozen=True)
class Alternative:
    """The odds if one of the rules' assumptions is otherwise. `label` follows "if"."""

    label: str
    set: dict[str, Value]
    odds: Figures


@dataclass(frozen=True, repr=False)
class Odds(Tabular, Figures):
    """The answer of `Scenario.odds`."""

    assumptions: list[Alternative] = field(default_factory=list, kw_only=True)
    """The odds under each alternative to what the rules assume. There are none if a method is named."""


def rows(odds: Figures) -> Iterator[Row]:
    """In the order of a sweep's CSV."""
    figures: list[tuple[str, str, Probability | Mean | None]] = [
        *(("win", side, chance) for side, chance in odds.wins.items()),
        *(("measure", name, measure) for name, measure in odds.measures.items()),
        ("draw", "draw", odds.draw),
        ("rounds", "rounds", odds.rounds),
        ("unfinished", "unfinished", odds.unfinished),
    ]
    for kind, name, figure in figures:
        yield (kind, name, float(figure), figure.low, figure.high) if figure else (kind, name, None, None, None)


def _value(figure: Probability | Mean | None) -> float | None:
    return None if figure is None else float(figure)
