"""Jobs leave Python free, and stop on Ctrl-C."""

import _thread
import threading

import pytest

import warodds

RESCUE = warodds.load("dragon-rescue")
ENDLESS = 10**12


def interrupt_once(done):
    """A listener that has another thread press Ctrl-C. That thread can run only if the job lets go of the GIL."""
    pressing = threading.Timer(0.03, _thread.interrupt_main)

    def listen(progress):
        if progress.done >= done and pressing.ident is None:
            pressing.start()

    return listen


def test_ctrl_c_keeps_the_runs_that_are_done():
    with pytest.raises(KeyboardInterrupt) as raised:
        RESCUE.odds(runs=ENDLESS, seed=1, progress=interrupt_once(1000))
    partial = raised.value.partial
    assert partial.partial and 1000 <= partial.runs < ENDLESS
    assert partial.wins == RESCUE.odds(runs=partial.runs, seed=1).wins


def test_ctrl_c_keeps_the_points_that_are_done():
    with pytest.raises(warodds.Interrupted) as raised:
        RESCUE.sweep("Timmy.health=1..50000", runs=1e6, progress=interrupt_once(2))
    assert raised.value.partial.partial and 2 <= len(raised.value.partial.points) < 50000


def test_ctrl_c_stops_an_exact_solution():
    with pytest.raises(warodds.Interrupted) as raised:
        RESCUE.odds(exact=True, set=["Pirate.count=300", "heroes.*.health=900"], progress=interrupt_once(1))
    assert raised.value.partial is None


def test_a_listener_that_raises_ends_the_call():
    with pytest.raises(ZeroDivisionError):
        RESCUE.odds(runs=ENDLESS, progress=lambda _: 1 / 0)


def test_threads_with_small_stacks_can_share_a_scenario():
    results, usual = [], threading.stack_size(1 << 17)
    party = warodds.load("party")
    threads = [threading.Thread(target=lambda: results.append(party.odds(runs=3000, seed=1))) for _ in range(3)]
    for thread in threads:
        thread.start()
    threading.stack_size(usual)
    for thread in threads:
        thread.join()
    assert results == [party.odds(runs=3000, seed=1, threads=1)] * 3
