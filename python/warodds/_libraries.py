"""The questions that can be asked of a whole library."""

from collections.abc import Iterable, Mapping
from typing import Unpack

from . import _native
from ._options import Assignments, Options, Path, whole
from ._rosters import Balance, Teams
from ._running import run_job
from ._studies import Matrix
from ._writing import assignments, goal, names, value, values


class Roster:
    """A library and who of it takes part, as the compiled half takes them."""

    def __init__(
        self,
        library: Path,
        rules: Path | None,
        scenario: Path | None,
        budget: str | Mapping[str, float] | None,
        columns: Mapping[str, str] | None,
        lists: tuple[str | Iterable[str] | None, str | Iterable[str] | None],
        options: Options,
    ) -> None:
        if rules is not None and scenario is not None:
            raise TypeError("give rules or a scenario, and not both")
        self.library, self.rules, self.scenario = library, rules, scenario
        self.budget = None if budget is None else ", ".join(assignments(budget, value))
        self.columns, self.settings = assignments(columns, str), assignments(options.get("set"), value)
        self.units, self.against = names(lists[0]), names(lists[1])


def matrix(
    library: Path,
    rules: Path | None = None,
    *,
    scenario: Path | None = None,
    budget: str | Mapping[str, float] | None = None,
    columns: Mapping[str, str] | None = None,
    units: str | Iterable[str] | None = None,
    against: str | Iterable[str] | None = None,
    **options: Unpack[Options],
) -> Matrix:
    """Every unit of a library against every other.

    A `budget` such as `{"cost": 1000}` buys armies of equal cost. `columns` such as `{"strength": "Sp. Atk"}` says
    which column of a sheet has a stat. `units` picks some by name or by a filter such as `"creature=undead"`, and
    `against` gives them opponents. In place of `rules`, a `scenario` file gives its rules, params, records, columns
    and best play.
    """
    roster = Roster(library, rules, scenario, budget, columns, (units, against), options)
    return run_job(Matrix, lambda method: _native.matrix(roster, method), options)


def teams(
    library: Path,
    rules: Path | None = None,
    *,
    size: int = 3,
    scenario: Path | None = None,
    budget: str | Mapping[str, float] | None = None,
    columns: Mapping[str, str] | None = None,
    units: str | Iterable[str] | None = None,
    **options: Unpack[Options],
) -> Teams:
    """What each unit and each pair adds to a team of `size`, from random teams. The rest is as for `matrix`."""
    roster, count = Roster(library, rules, scenario, budget, columns, (units, None), options), whole("size", size)
    return run_job(Teams, lambda method: _native.teams(roster, count, method), options)


def balance(
    library: Path,
    rules: Path | None = None,
    *,
    vary: Assignments,
    goals: Assignments = "matchups=45%..55%",
    scenario: Path | None = None,
    budget: str | Mapping[str, float] | None = None,
    columns: Mapping[str, str] | None = None,
    units: str | Iterable[str] | None = None,
    **options: Unpack[Options],
) -> Balance:
    """Small changes among `vary`, such as `"*.health=-50%..+50%"`, that make the units even.

    The one goal is a band for all `"matchups"` or for the units' `"scores"`, as in `{"scores": (0.48, 0.52)}`. The rest
    is as for `matrix`.
    """
    roster = Roster(library, rules, scenario, budget, columns, (units, None), options)
    varied, aim = assignments(vary, values), ", ".join(assignments(goals, goal))
    return run_job(Balance, lambda method: _native.balance(roster, varied, aim, method), options)
