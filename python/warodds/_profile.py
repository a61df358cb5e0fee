"""Where the work of a fight goes."""

from dataclasses import astuple, dataclass, fields
from typing import TYPE_CHECKING, Literal

from ._result import Result, frame

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class ProfilePart:
    """A function, a handler or an event. `work` includes all that it calls, and `own_work` does not."""

    name: str
    place: str | None
    calls: float
    own_work: float
    work: float
    size: int


@dataclass(frozen=True)
class ProfileTrait:
    """All the handlers of one trait, with all that they call but the handlers of others."""

    name: str
    work: float


@dataclass(frozen=True, repr=False)
class Profile(Result):
    """The answer of `Scenario.profile`. Work is counted in operations, for the mean fight."""

    runs: int
    seed: int
    work: float
    size: int
    memory: int
    parts: list[ProfilePart]
    traits: list[ProfileTrait]
    warnings: list[str]

    def to_pandas(self, table: Literal["parts", "traits"] = "parts") -> "DataFrame":
        """A row for each part, or with `"traits"` for each trait."""
        if table == "traits":
            return frame(map(astuple, self.traits), (field.name for field in fields(ProfileTrait)))
        if table != "parts":
            raise ValueError(f'the tables are "parts" and "traits", and not {table!r}')
        return frame(map(astuple, self.parts), (field.name for field in fields(ProfilePart)))
