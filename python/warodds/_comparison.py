"""How some scenarios differ."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ._figures import Figures, Method, Probability
from ._result import Tabular, frame

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Compared:
    """One of the scenarios of a comparison."""

    title: str
    odds: Figures


@dataclass(frozen=True)
class Difference:
    """One figure of the scenario at this place, less that of the first."""

    scenario: int
    name: str
    delta: Probability
    verdict: Literal["higher", "lower", "noise", "same"]


@dataclass(frozen=True, repr=False)
class Comparison(Tabular):
    """The answer of `compare`."""

    method: Method
    runs: int | None
    seed: int | None
    scenarios: list[Compared]
    differences: list[Difference]
    partial: bool
    warnings: list[str]

    def to_pandas(self) -> "DataFrame":
        """A row for each difference."""
        differences = (
            (
                it.scenario,
                self.scenarios[it.scenario].title,
                it.name,
                it.delta.p,
                it.delta.low,
                it.delta.high,
                it.verdict,
            )
            for it in self.differences
        )
        return frame(differences, ("scenario", "title", "name", "delta", "low", "high", "verdict"))
