"""One fight, blow by blow."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ._errors import Error
from ._figures import Play
from ._result import Result, Value, frame

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class UnitStory:
    """What became of one unit."""

    id: str
    name: str
    side: str
    health: int
    survives: bool
    tallies: dict[str, int]
    history: list[tuple[int, int]] = field(repr=False)
    """The round and its health, for round 0 and each round that changed it."""
    summoned: bool = field(default=False, kw_only=True)
    """Whether it entered in mid-fight."""
    tallies_by_key: dict[str, dict[str, int]] = field(default_factory=dict, kw_only=True)


@dataclass(frozen=True)
class Line:
    """A line of the log. `unit` is a place in `Replay.units`."""

    round: int
    kind: Literal["log", "mark", "fall", "rise", "choice", "trace"]
    unit: int | None
    text: str


@dataclass(frozen=True)
class ChoiceOption:
    """One way that a choice could have gone, and what its side could expect after it."""

    name: str
    score: float | None


@dataclass(frozen=True)
class Choice:
    """A decision that a side made as well as it could. `taken` is a place in `options`, whose first is the default."""

    round: int
    side: str
    owner: str
    decision: str
    options: list[ChoiceOption]
    taken: int
    situation: list[str]


@dataclass(frozen=True, repr=False)
class Replay(Result):
    """The answer of `Scenario.replay`."""

    seed: int
    run: int
    outcome: Literal["win", "draw", "cut_off", "failed"]
    winner: str | None
    rounds: int
    measures: dict[str, Value]
    units: list[UnitStory]
    log: list[Line]
    omitted_lines: int
    warnings: list[str]
    play: Play | None = field(default=None, kw_only=True)
    choices: list[Choice] = field(default_factory=list, kw_only=True)
    endless: bool = field(default=False, kw_only=True)
    error: Error | None = field(default=None, init=False, compare=False)
    """What went wrong in the rules, if the outcome is `"failed"`. The log goes up to that point."""

    def to_pandas(self, table: Literal["log", "health"] = "log") -> "DataFrame":
        """The log has a row for each line. `"health"` has a row for each change to a unit's health."""
        if table == "health":
            changes = ((unit.id, unit.side, *change) for unit in self.units for change in unit.history)
            return frame(changes, ("id", "side", "round", "health"))
        if table != "log":
            raise ValueError(f'the tables are "log" and "health", and not {table!r}')
        lines = (
            (line.round, line.kind, None if line.unit is None else self.units[line.unit].id, line.text)
            for line in self.log
        )
        return frame(lines, ("round", "kind", "unit", "text"))
