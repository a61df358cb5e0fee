"""Sees a job through: its progress, its cluster, and Ctrl-C."""

import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from . import _cluster, _native
from ._errors import Error, Interrupted, ResultWarning
from ._figures import Odds
from ._options import Method, Options, Progress, method, refuse_unknown
from ._result import Result

R = TypeVar("R", bound=Result)

# How long Ctrl-C waits for what is finished. A job notices only between fights, and one fight can be long.
_PATIENCE = 3.0


def run_job(kind: type[R], start: Callable[[Method], _native.Job], options: Options) -> R:
    refuse_unknown(options, Options.__annotations__)
    client, listener = options.get("client"), options.get("progress")
    job = start(method(options, 0.001 if kind is Odds else 0.01, None if client is None else _cluster.slots(client)))

    def tick() -> None:
        if listener is not None and (progress := job.progress()):
            listener(Progress(*progress))

    try:
        while not isinstance(event := job.wait(_cluster.TICK), _native.Report):
            if isinstance(event, _native.Batch) and client is not None:
                _cluster.spread(client, event, tick)
            tick()
    except KeyboardInterrupt:
        job.stop()
        raise Interrupted(_partial(kind, job)) from None
    finally:
        job.stop()
    result = _read(kind, event)
    for warning in result.warnings:
        warnings.warn(warning, ResultWarning, stacklevel=3)
    return result


def _read(kind: type[R], report: _native.Report) -> R:
    error = report.error()
    return kind._read(report.render, {"error": error} if error else {})


def _partial(kind: type[R], job: _native.Job) -> R | None:
    deadline = time.monotonic() + _PATIENCE
    # The job may have nothing to show, or have ended just before.
    with suppress(Error, RuntimeError):
        while time.monotonic() < deadline:
            if isinstance(event := job.wait(_cluster.TICK), _native.Report):
                return _read(kind, event)
    return None
