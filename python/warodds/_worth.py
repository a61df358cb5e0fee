"""The answers of `credit` and `rate`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ._figures import Mean, Method, Play, Probability
from ._result import Tabular, Value, frame

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Work:
    """Means for one fight: the health that foes lose, the health that allies gain, and the rules' tallies."""

    damage: Mean
    healing: Mean
    tallies: dict[str, Mean]

    def _means(self) -> list[float]:
        return [figure.mean for figure in (self.damage, self.healing, *self.tallies.values())]


@dataclass(frozen=True)
class Share(Work):
    """A part of a side, which wins so often `without` it, and loses `worth` by that. `set` takes it away."""

    name: str
    without: Probability | None
    worth: Probability | None
    set: list[str]

    def _figures(self) -> list[float | None]:
        return [*self._means(), *(chance.p if chance else None for chance in (self.without, self.worth))]


@dataclass(frozen=True)
class PartCredit(Share):
    """A spell, an attack, a card or a trait."""

    uses: Mean


@dataclass(frozen=True)
class UnitCredit(Share):
    """A side's units of one name. `without` is with one of them fewer, and `count` is 0 for summons."""

    count: int
    rounds: list[Work] = field(repr=False)
    parts: list[PartCredit]


@dataclass(frozen=True)
class RoundCredit(Work):
    """A side's work in one round, over all fights. A share `reached` of those come to it."""

    round: int
    reached: float


@dataclass(frozen=True, repr=False)
class Credit(Tabular):
    """The answer of `Scenario.credit`."""

    name: str = field(metadata={"key": "for"})
    method: Method
    runs: int | None
    followed: int
    """The fights that were followed to see who does what."""
    seed: int
    play: Play | None
    wins: Probability
    units: list[UnitCredit]
    rest: UnitCredit
    """The damage that is no unit's doing, and the side's own traits."""
    rounds: list[RoundCredit]
    partial: bool
    warnings: list[str]

    def to_pandas(self, table: Literal["units", "parts", "rounds"] = "units") -> "DataFrame":
        """A row for each unit, for each of their parts, or for each unit in each round."""
        work, units = ["damage", "healing", *self.rest.tallies], [*self.units, self.rest]
        if table == "parts":
            parts = ([unit.name, it.name, it.uses.mean, *it._figures()] for unit in units for it in unit.parts)
            return frame(parts, ["unit", "part", "uses", *work, "without", "worth"])
        if table == "rounds":
            rounds = (
                [unit.name, whole.round, *own._means()]
                for unit in units
                for whole, own in zip(self.rounds, unit.rounds, strict=True)
            )
            return frame(rounds, ["unit", "round", *work])
        rows = ([unit.name, unit.count, *unit._figures()] for unit in self.units)
        return frame(rows, ["unit", "count", *work, "without", "worth"])


@dataclass(frozen=True)
class Performance:
    """How the side of a unit does. `prowess` has the three others in one figure, from -1 to 1."""

    score: Mean
    health_left: Mean
    foes_health_left: Mean
    prowess: float


@dataclass(frozen=True)
class KnownUnit(Performance):
    """A unit of the library, with its `value` in the column."""

    name: str
    value: float


@dataclass(frozen=True)
class RatingTrial(Performance):
    """One of the fights that a unit was tried in."""

    set: dict[str, Value]
    verdict: str | None


@dataclass(frozen=True, repr=False)
class Rating(Tabular, Performance):
    """The answer of `rate`, with the nearest known unit first."""

    unit: str
    by: str
    rating: Mean
    beyond: Literal["weaker", "stronger"] | None
    """If it lies past all the known units, the rating is only a bound."""
    set: dict[str, Value]
    nearest: list[KnownUnit]
    trials: list[RatingTrial]
    runs: int | None
    seed: int
    play: Play | None
    partial: bool
    warnings: list[str]

    def to_pandas(self) -> "DataFrame":
        """A row for each known unit."""
        known = (
            [it.name, it.value, it.prowess, it.score.mean, it.health_left.mean, it.foes_health_left.mean]
            for it in self.nearest
        )
        return frame(known, ["name", "value", "prowess", "score", "health_left", "foes_health_left"])
