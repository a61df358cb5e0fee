"""Scenarios, and the questions that can be asked of them."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Self, Unpack, cast

from . import _native
from ._comparison import Comparison
from ._expectations import TestRun
from ._figures import Odds
from ._options import Assignments, Options, Path, ReplayOptions, refuse_unknown, whole
from ._plan import GamePlan
from ._profile import Profile
from ._replay import Replay
from ._result import read_csv
from ._running import run_job
from ._studies import Advice, Sweep, Tuning
from ._worth import Credit, Rating
from ._writing import assignments, document, goal, names, value, values

if TYPE_CHECKING:
    from pandas import DataFrame


class Scenario:
    """A fight to ask about: its rules, its sides and what to measure.

    `source` is a file, a built-in example such as `"dragon-rescue"`, or a dict with the keys of a scenario file. Files
    that a dict names are looked for in `folder`. Every file is read at once, and the scenario never changes.
    """

    def __init__(self, source: Path | Mapping[str, object], *, folder: Path = "") -> None:
        if isinstance(source, Mapping):
            self._native = _native.Scenario.from_toml(document(source), folder)
        elif folder:
            raise TypeError("`folder` is for a dict: the files that a file names are looked for beside it")
        else:
            self._native = _native.Scenario.load(source)

    @property
    def title(self) -> str:
        """Its title, or else the name of its file."""
        return self._native.title()

    @property
    def warnings(self) -> list[str]:
        """What is doubtful in its files, what the rules do not model, and the values that cannot affect the fight."""
        return self._native.warnings()

    def set(self, changes: Assignments) -> Self:
        """A copy with some values changed, as `--set` does: `{"Pirate.count": 12, "heroes.*.health": "+10%"}`."""
        changed = object.__new__(type(self))
        changed._native = self._with(changes)
        return changed

    def show(self, *units: str) -> str:
        """The units with these names, or all of them, in full as they will fight. It is a library in TOML."""
        return self._native.show(list(units))

    def odds(self, *, histogram: str | Iterable[str] = (), **options: Unpack[Options]) -> Odds:
        """Who wins, and how often. Its text ends with each `histogram`: a measure, `"rounds"` or a unit's health."""
        scenario, drawn = self._with(options.get("set")), [histogram] if isinstance(histogram, str) else list(histogram)
        return run_job(Odds, lambda method: scenario.odds(drawn, method), options)

    def fights(self, **options: Unpack[Options]) -> "DataFrame":
        """A row for each sampled fight: its `run`, `winner` and `rounds`, the measures, and each unit's figures."""
        return read_csv(run_job(Odds, self._with(options.get("set")).fights, options).to_csv(), texts=["winner"])

    def replay(
        self, run: int = 1, *, where: str | None = None, trace: bool = False, **options: Unpack[ReplayOptions]
    ) -> Replay:
        """The fight that the sampler counts as `run`, or the first from there that ends with `where` true.

        With `trace`, its log also has the rules' calls, events and rolls.
        """
        refuse_unknown(options, ReplayOptions.__annotations__)
        scenario = self._with(options.get("set"))
        return run_job(
            Replay, lambda method: scenario.replay(whole("run", run), where, trace, method), cast(Options, options)
        )

    def sweep(self, vary: Assignments, **options: Unpack[Options]) -> Sweep:
        """The odds at every combination of values: `{"Pirate.count": range(5, 16)}` or `"Pirate.count=5..15"`."""
        scenario = self._with(options.get("set"))
        return run_job(Sweep, lambda method: scenario.sweep(assignments(vary, values), method), options)

    def tune(
        self,
        vary: Assignments | None = None,
        goals: Assignments | None = None,
        *,
        budget: Assignments | None = None,
        fill: Assignments | None = None,
        each: Assignments | None = None,
        top: int | None = None,
        **options: Unpack[Options],
    ) -> Tuning:
        """The `top` values among `vary` for `goals`: `{"heroes": 0.75}`, `{"party": (0.6, 0.8)}` or `"TPK<3%"`.

        A word of the rules' verdict is a goal too, such as `"hard"`. With nothing to `vary`, their knobs are turned.
        A `budget` such as `{"attacker.cost": 29}` limits what a side's units come to.

        In place of `vary`, `fill` proposes three mixed lineups for a side: `{"monsters": "* where creature=undead"}`.
        With `each`, such as `{"wave": range(1, 4)}`, a lineup has a group for each value of that stat.
        """
        scenario, varied, aims = self._with(options.get("set")), assignments(vary, values), assignments(goals, goal)
        sides, stats = assignments(fill, str), assignments(each, values)
        limits, count = assignments(budget, value), whole("top", (3 if sides else 1) if top is None else top)
        if len(sides) > 1 or len(stats) > len(sides) or sides and varied:
            raise TypeError("`fill` takes one side, in place of `vary`, and `each` takes one stat to go with it")
        if sides:
            lineup = (sides[0], stats[0] if stats else None)
            return run_job(Tuning, lambda method: scenario.propose(lineup, aims, limits, count, method), options)
        return run_job(Tuning, lambda method: scenario.tune(varied, aims, limits, count, method), options)

    def test(self, **options: Unpack[Options]) -> TestRun:
        """Whether its figures are as its `expect` says."""
        return run_job(TestRun, self._with(options.get("set")).test, options)

    def advise(
        self, name: str, *, step: float | str | None = None, all: bool = False, **options: Unpack[Options]
    ) -> Advice:
        """Every change of one `step` (1, or such as `"5%"`), ranked by what it does for the side or measure `name`.

        If the rules mark some knobs, it turns only those, unless `all` is asked for.
        """
        scenario, written = self._with(options.get("set")), None if step is None else value(step)
        return run_job(Advice, lambda method: scenario.advise(name, written, all, method), options)

    def credit(self, side: str, **options: Unpack[Options]) -> Credit:
        """What each unit of a side does, with what and when, and the odds without each unit, spell, card and trait."""
        scenario = self._with(options.get("set"))
        return run_job(Credit, lambda method: scenario.credit(side, method), options)

    def plan(self, **options: Unpack[Options]) -> GamePlan:
        """What the play of the `best` side gains, which options are real, and where the default goes wrong."""
        return run_job(GamePlan, self._with(options.get("set")).plan, options)

    def profile(self, *, runs: float | None = None, seed: int | None = None, set: Assignments | None = None) -> Profile:
        """Where the work of a fight goes, by function and trait of the rules. Without any `seed`, it is 1."""
        return run_job(Profile, self._with(set).profile, Options(runs=runs, seed=seed))

    def _with(self, changes: Assignments | None, flag: str = "set") -> _native.Scenario:
        settings = assignments(changes, value)
        return self._native.changed(settings, flag) if settings else self._native

    def __repr__(self) -> str:
        return f"<warodds.Scenario {self.title!r}>"

    def __getstate__(self) -> str:
        return self._native.pack()

    def __setstate__(self, state: str) -> None:
        self._native = _native.Scenario.unpack(state)


def load(source: Path | Mapping[str, object], *, folder: Path = "") -> Scenario:
    """Reads a scenario file, a built-in example, or a dict with the keys of a scenario file."""
    return Scenario(source, folder=folder)


def compare(
    *scenarios: Scenario | Path | Mapping[str, object],
    changes: Assignments | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Scenarios side by side on the same luck, and how each differs from the first.

    `changes` are made to all but the first, or to a copy if there is only one. `set` is for all.
    """
    loaded = [given if isinstance(given, Scenario) else Scenario(given) for given in scenarios]
    loaded = [scenario.set(assignments(options.get("set"), value)) for scenario in loaded]
    settings = assignments(changes, value)
    others = loaded if settings and len(loaded) == 1 else loaded[1:]
    natives = [scenario._native for scenario in loaded[:1]] + [other._with(settings, "with") for other in others]
    return run_job(Comparison, lambda method: _native.compare(natives, method), options)


def rate(
    source: Scenario | Path | Mapping[str, object],
    unit: str | None = None,
    *,
    by: str | None = None,
    among: str | Iterable[str] | None = None,
    vary: Assignments | None = None,
    **options: Unpack[Options],
) -> Rating:
    """The value of the libraries' column `by` whose units do as well as `unit` does, in its place.

    `source` is a scenario. For `d20` it may be a library, a file of stat blocks or `"d20"`, and standard parties are
    then the foes. `among` picks the known units. With `vary`, it is rated in the most even of those fights.
    """
    scenario = Scenario(source) if isinstance(source, Mapping) else source
    native = scenario._native if isinstance(scenario, Scenario) else scenario
    asked = (by, names(among), assignments(vary, values), assignments(options.get("set"), value))
    return run_job(Rating, lambda method: _native.rate(native, unit, asked, method), options)


def run_tests(*paths: Path, **options: Unpack[Options]) -> TestRun:
    """Holds scenarios against their `[expect]`, and rules against their tests. A path may be a folder.

    Without a `seed`, it is 1."""
    settings = assignments(options.get("set"), value)
    return run_job(TestRun, lambda method: _native.test(list(paths), settings, method), options)
