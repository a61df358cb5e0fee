"""What can go wrong."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._result import Result


class Error(Exception):
    """A failure. It prints as the command's message, with the line at fault."""

    __module__ = "warodds"

    message: str
    """The cause, in one line."""
    file: str | None
    line: int | None
    """Counted from 1, like `column`."""
    column: int | None
    hints: list[str]
    """What to do about it."""
    others: list["Error"]
    """The further errors that were found in the same files."""

    def __init__(
        self, message: str, place: tuple[str, int, int] | None = None, hints: Sequence[str] = (), shown: str = ""
    ) -> None:
        super().__init__(shown.removeprefix("error: ") or message)
        self.message, self.hints, self.others = message, list(hints), []
        self.file, self.line, self.column = place or (None, None, None)


class InputError(Error, ValueError):
    """A file, a value or a request is wrong."""

    __module__ = "warodds"


class TooLargeError(Error):
    """The fight is too large to solve exactly in the memory allowed."""

    __module__ = "warodds"


class NotFoundError(Error):
    """No run ends as `where` asks."""

    __module__ = "warodds"


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a job. `partial` has the runs or points that were finished, if any were."""

    __module__ = "warodds"

    def __init__(self, partial: "Result | None" = None) -> None:
        super().__init__()
        self.partial = partial


class ResultWarning(UserWarning):
    """Something to know before trusting a result."""

    __module__ = "warodds"
