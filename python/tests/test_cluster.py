"""A real cluster of processes on loopback gives the very result that one machine does."""

import os
import pickle
import shutil
import signal
import time

import dask
import pytest
from distributed import Client, LocalCluster, WorkerPlugin

import warodds

RESCUE = warodds.load("dragon-rescue")


@pytest.fixture(scope="module")
def client():
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        yield client


def served(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


def assert_same(client, ask):
    before = served(client)
    spread = ask(client=client)
    assert sum(served(client).values()) > sum(before.values())
    alone = ask()
    assert (spread.to_dict(), spread.to_html()) == (alone.to_dict(), alone.to_html())


QUESTIONS = {
    "few runs": lambda fight, **on: fight.odds(runs=7, seed=1, **on),
    "many runs": lambda fight, **on: fight.odds(runs=3_000_001, seed=1, **on),
    "a margin": lambda fight, **on: fight.odds(within="0.2%", seed=1, set="Wolf.count=3", **on),
    "cut off": lambda fight, **on: fight.odds(runs=50_000, max_steps=5, seed=1, **on),
    "an exact sweep": lambda fight, **on: fight.sweep("Knight.health=0..20", seed=1, **on),
    "a sampled sweep": lambda fight, **on: fight.sweep(
        ["Wolf.count=1..9", "Wolf.hit=0.1..0.9:0.1"], runs=999, seed=1, **on
    ),
    "large points": lambda fight, **on: fight.sweep("Wolf.count=1,2", runs=2e6, seed=1, **on),
    "a search": lambda fight, **on: fight.tune(
        ["Knight.health=1..40", "Wolf.health=1..20"], "town=70%", runs=2000, seed=1, **on
    ),
    "a shortlist": lambda fight, **on: fight.tune(
        ["Wolf.like=*", "Wolf.count=1..12"], "town>50%", budget="wild.cost=20", top=3, runs=2500, seed=1, **on
    ),
    "a comparison": lambda fight, **on: warodds.compare(fight, changes="Wolf.like=Bear", runs=90_001, seed=1, **on),
    "lineups": lambda fight, **on: fight.tune(goals="town=20%..80%", fill="wild=*", runs=900, seed=1, **on),
    "credit": lambda fight, **on: fight.credit("town", runs=700, seed=1, **on),
    "a rating": lambda fight, **on: warodds.rate(fight, "Wolf", by="cost", runs=700, seed=1, **on),
    "exact advice": lambda fight, **on: fight.advise("town", **on),
    "sampled advice": lambda fight, **on: fight.advise("Left", runs=5000, seed=1, **on),
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_workers_need_no_files(question, client, house):
    fight = warodds.load(house)
    shutil.rmtree(house.parent)
    assert_same(client, lambda **on: QUESTIONS[question](fight, **on))


@pytest.mark.parametrize(("budget", "runs"), [(None, None), ("cost=6", 500), ("cost=1", 2e6)])
def test_a_matrix_is_the_same(budget, runs, client, house):
    library, rules = house.with_name("units.csv"), house.with_name("house.rules")
    library.write_text(library.read_text() + "Rat,1,20%,1\n")
    assert_same(client, lambda **on: warodds.matrix(library, rules, budget=budget, runs=runs, seed=1, **on))


def test_teams_and_a_balance_are_the_same(client, house):
    library, rules = house.with_name("units.csv"), house.with_name("house.rules")
    assert_same(client, lambda **on: warodds.teams(library, rules, size=2, runs=2, seed=1, **on))
    vary = "*.health=-80%..+200%:10%"
    assert_same(client, lambda **on: warodds.balance(library, rules, vary=vary, runs=300, seed=1, **on))


def test_single_fights_are_the_same(client, house):
    fight = warodds.load(house)
    assert fight.fights(runs=999, seed=1, client=client).equals(fight.fights(runs=999, seed=1))


def test_built_in_rules_libraries_and_scripted_moves_travel(client):
    assert_same(client, lambda **on: warodds.load("party").odds(runs=20_000, seed=1, **on))
    war = warodds.load("middle-earth").set("max_rounds=40")
    assert_same(client, lambda **on: war.odds(runs=20_000, seed=1, **on))


def test_an_error_names_the_same_lowest_run(client, house):
    house.with_name("house.rules").write_text(
        'extends "base.rules"\nreplace fn blow() -> int { return ceil(1 / roll(0..99999)) }'
    )
    messages = []
    for on in (None, client):
        with pytest.raises(warodds.InputError, match="run") as raised:
            warodds.load(house).odds(runs=1e6, seed=1, client=on)
        messages.append(str(raised.value))
    assert messages[0] == messages[1]


@pytest.mark.parametrize(
    ("ask", "midway"),
    [
        (lambda **on: RESCUE.odds(runs=30e6, seed=1, **on), 5e6),
        (lambda **on: RESCUE.sweep("Timmy.health=1..100", runs=300e3, seed=1, **on), 10),
    ],
)
def test_a_worker_can_be_killed_midway(ask, midway, client):
    client.wait_for_workers(2)
    victim, killed_at = min(client.run(os.getpid).values()), []

    def kill(progress):
        if progress.done >= midway and not killed_at:
            os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
            killed_at.append(progress)

    assert ask(client=client, progress=kill).to_dict() == ask().to_dict()
    assert killed_at[0].done < killed_at[0].total
    client.wait_for_workers(2)
    assert victim not in client.run(os.getpid).values()


def test_ctrl_c_frees_the_workers(client):
    def interrupt(_):
        if any(client.call_stack().values()):
            raise KeyboardInterrupt

    with pytest.raises(warodds.Interrupted):
        RESCUE.sweep("Timmy.health=1..8", runs=1e12, client=client, progress=interrupt)
    deadline = time.monotonic() + 60
    while any(client.run(lambda dask_worker: len(dask_worker.state.executing)).values()):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_another_version_is_refused():
    other = pickle.dumps(RESCUE).replace(warodds.__version__.encode(), b"9" * len(warodds.__version__), 1)
    with pytest.raises(warodds.InputError, match="same version"):
        pickle.loads(other)


def test_workers_that_keep_dying_raise_our_own_error():
    class Doom(WorkerPlugin):
        def setup(self, worker):
            warodds._cluster._worker = lambda job: os._exit(1)

    with dask.config.set({"distributed.scheduler.allowed-failures": 0}):
        cluster = LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as doomed:
        doomed.register_plugin(Doom())
        with pytest.raises(warodds.Error, match="kept dying"):
            RESCUE.odds(runs=10, client=doomed)


def test_other_rules_expectations_and_prices_travel(client, house):
    house.write_text(house.read_text() + "[expect]\ntown = '>10%'")
    fight, folder, sampled = warodds.load(house), house.parent, {"runs": 2000, "seed": 1}
    rules = [str(folder / name) for name in ["house.rules", "base.rules"]]
    assert_same(client, lambda **on: fight.sweep({"Wolf.count": [1, 2], "rules": rules}, **sampled, **on))
    assert_same(client, lambda **on: warodds.compare(fight, changes={"rules": rules[1]}, **sampled, **on))
    assert_same(client, lambda **on: warodds.run_tests(folder, **sampled, **on))
    lineup = {"budget": "cost=6", "against": "Wolf", "set": "Bear.cost=3"}
    assert_same(client, lambda **on: warodds.matrix(folder / "units.csv", rules[0], **lineup, **sampled, **on))
