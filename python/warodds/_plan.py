"""The best play, explained."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ._figures import Mean, Play
from ._replay import Choice
from ._result import Result, frame

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class SideScore:
    """What one side scores: 1 for a win, and a half for a draw or a fight with no end. Or else its measure's mean."""

    side: str
    default: Mean
    best: Mean
    gain: Mean


@dataclass(frozen=True)
class OptionUse:
    """What becomes of one option. `best` and `taken` are shares of its offers."""

    name: str
    offered: float
    best: float
    taken: float
    is_always_best: bool
    is_never_best: bool
    ban_costs: Mean | None


@dataclass(frozen=True)
class Decision:
    """One of the rules' decisions, as one side meets it."""

    side: str
    name: str
    per_fight: float
    default_is_best: float
    options: list[OptionUse]


@dataclass(frozen=True)
class Mix:
    """How often a side takes each option, with these `secrets`, `after` these choices, and in this `situation`."""

    side: str
    owner: str
    decision: str
    per_fight: float
    round: int
    secrets: list[str]
    after: list[tuple[str, str]]
    situation: list[str]
    chances: dict[str, float]


@dataclass(frozen=True)
class Mistake:
    """One option that the default takes where another is better. `worst` is a choice of run `run`."""

    side: str
    decision: str
    default: str
    better: str
    per_fight: float
    loss: float
    run: int
    worst: Choice


@dataclass(frozen=True, repr=False)
class GamePlan(Result):
    """The answer of `Scenario.plan`."""

    play: Play
    runs: int
    seed: int
    sides: list[SideScore]
    decisions: list[Decision]
    mistakes: list[Mistake]
    partial: bool
    warnings: list[str]
    mixes: list[Mix] = field(default_factory=list, kw_only=True)

    def to_pandas(self, table: Literal["options", "mixes"] = "options") -> "DataFrame":
        """A row for each option of each decision, or of each mix."""
        if table == "mixes":
            mixes = (
                (it.side, it.decision, it.round, ", ".join(it.secrets), ", ".join(seen for _, seen in it.after), *taken)
                for it in self.mixes
                for taken in it.chances.items()
            )
            return frame(mixes, ("side", "decision", "round", "secrets", "after", "option", "chance"))
        options = (
            (
                decision.side,
                decision.name,
                use.name,
                use.offered,
                use.best,
                use.taken,
                use.ban_costs and use.ban_costs.mean,
            )
            for decision in self.decisions
            for use in decision.options
        )
        return frame(options, ("side", "decision", "option", "offered", "best", "taken", "ban_costs"))
