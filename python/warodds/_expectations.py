"""Whether some scenarios meet their expectations, and some rules pass their tests."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Literal

from ._figures import Mean, Method, Play
from ._result import Tabular, frame

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Expectation:
    """One line of an `[expect]`. One that is `unclear` is too near a bound to tell."""

    name: str
    expected: str
    value: Mean | None
    verdict: Literal["pass", "fail", "unclear"]


@dataclass(frozen=True)
class RulesTest:
    """A `test` in a rules file. If it failed, `trace` has the values at hand and the calls that led there."""

    name: str
    place: str
    passed: bool
    failure: str | None
    trace: list[str]


@dataclass(frozen=True)
class TestedFile:
    """One scenario or rules file. If it cannot be read or fought, it has an `error`."""

    # Or pytest would take it for a class of tests.
    __test__: ClassVar[bool] = False

    path: str
    method: Method | None
    runs: int | None
    play: Play | None
    expectations: list[Expectation]
    error: str | None
    tests: list[RulesTest] = field(default_factory=list, kw_only=True)


@dataclass(frozen=True, repr=False)
class TestRun(Tabular):
    """The answer of `run_tests`. It is true if it `passed`, so it can be asserted."""

    __test__: ClassVar[bool] = False

    passed: bool
    seed: int
    files: list[TestedFile]
    partial: bool
    warnings: list[str]

    def __bool__(self) -> bool:
        return self.passed

    def to_pandas(self) -> "DataFrame":
        """A row for each expectation or test, or for a file with an error."""
        table = list[list[object]]()
        for file in self.files:
            if file.error:
                table.append([file.path, None, None, None, None, None, "error", file.error])
            for it in file.expectations:
                figure = [it.value.mean, it.value.low, it.value.high] if it.value else [None, None, None]
                table.append([file.path, it.name, it.expected, *figure, it.verdict, None])
            for test in file.tests:
                table.append(
                    [file.path, test.name, None, None, None, None, "pass" if test.passed else "fail", test.failure]
                )
        return frame(table, ("file", "name", "expected", "value", "low", "high", "verdict", "error"))
