"""One fight, blow by blow."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ._errors import Error
from ._figures import Play
from ._maps import Map, Move, Place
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
    moves: list[Move] = field(default_factory=list, kw_only=True, repr=False)
    """Each place that it had on the map, in order."""


@dataclass(frozen=True)
class Line:
    """A line of the log. `unit` is a place in `Replay.units`."""

    round: int
    kind: Literal["log", "mark", "fall", "rise", "choice", "trace"]
    unit: int | None
    text: str
    cells: list[Place] = field(default_factory=list, kw_only=True)
    """The cells of the map that it is about, such as a path or an area."""


@dataclass(frozen=True)
class ChoiceOption:
    """One way that a choice could have gone, and what its side could expect after it."""

    name: str
    score: float | None
    chance: float | None = field(default=None, kw_only=True)
    """How likely it was to be taken, where its side could not see all."""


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
    secrets: list[str] = field(default_factory=list, kw_only=True)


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
    map: Map | None = field(default=None, kw_only=True)
    endless: bool = field(default=False, kw_only=True)
    error: Error | None = field(default=None, init=False, compare=False)
    """What went wrong in the rules, if the outcome is `"failed"`. The log goes up to that point."""

    def to_pandas(self, table: Literal["log", "health", "moves"] = "log") -> "DataFrame":
        """The log has a row for each line. The others have a row for each change to a unit's health or place."""
        if table == "moves":
            moves = ((unit, move) for unit in self.units for move in unit.moves)
            rows = ((unit.id, unit.side, move.round, *(move.at or (None, None))) for unit, move in moves)
            return frame(rows, ("id", "side", "round", "column", "row"))
        if table == "health":
            changes = ((unit.id, unit.side, *change) for unit in self.units for change in unit.history)
            return frame(changes, ("id", "side", "round", "health"))
        if table != "log":
            raise ValueError(f'the tables are "log", "health" and "moves", and not {table!r}')
        lines = (
            (line.round, line.kind, None if line.unit is None else self.units[line.unit].id, line.text)
            for line in self.log
        )
        return frame(lines, ("round", "kind", "unit", "text"))
