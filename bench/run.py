#!/usr/bin/env python3
"""Time warodds beside its peers, and print each ratio.

The two sides of a ratio run in turn, several times, and the median of those ratios is reported. Ours is the whole
process. A peer's is its own timer, which leaves out its start-up.
"""

import argparse
import bisect
import functools
import itertools
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import tactics

ROOT = Path(__file__).resolve().parent.parent
CASTERS = str(ROOT / "bench/casters.toml")
Timer = Callable[[], float]


@dataclass
class Bench:
    binary: str
    peers: Path
    python: str
    scratch: Path
    repeats: int

    def ours(self, *arguments: str) -> Timer:
        return lambda: measure([self.binary, *arguments])[0]

    def sampled(self, scenario: str, runs: int, threads: int = 1) -> Timer:
        """Seconds for each fight."""
        timer = self.ours("odds", scenario, "--json", f"--runs={runs}", f"--threads={threads}")
        return lambda: timer() / runs

    def c_peer(self, name: str, *arguments: str) -> Timer:
        """Seconds for each fight."""
        program = self.scratch / name
        subprocess.run(["gcc", "-O3", "-march=native", self.peers / f"{name}.c", "-o", program], check=True)
        return lambda: 1 / float(json.loads(measure([str(program), *arguments])[2])["battles_per_second"])

    def party(self) -> Timer:
        return self.c_peer("party_fast", "3", "3", "8", "1000000")

    def file(self, name: str, text: str) -> str:
        (self.scratch / name).write_text(text, encoding="utf-8")
        return str(self.scratch / name)

    def python_peer(self, name: str, *arguments: str) -> Timer:
        return lambda: float(json.loads(measure([self.python, str(self.peers / name), *arguments])[2])["seconds"])

    def ratio(self, name: str, top: Timer, bottom: Timer, repeats: int | None = None) -> str:
        pairs = [(top(), bottom()) for _ in range(repeats or self.repeats)]
        ratios = [a / b for a, b in pairs]
        times = " / ".join(duration(statistics.median(side)) for side in zip(*pairs, strict=True))
        spread = f"{min(ratios):.3g} to {max(ratios):.3g}"
        return f"| {name} | {statistics.median(ratios):.3g} | {spread} | {times} |"


def measure(command: list[str]) -> tuple[float, float, bytes]:
    """Seconds, peak megabytes and standard output."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024, output


def duration(seconds: float) -> str:
    scale, unit = next((pair for pair in [(1, "s"), (1e-3, "ms"), (1e-6, "µs")] if seconds >= pair[0]), (1e-9, "ns"))
    return f"{seconds / scale:.3g} {unit}"


def sampling(bench: Bench) -> Iterator[str]:
    dragon = bench.c_peer("dragon_fast", "10", "30", "10000000")
    skirmish = bench.c_peer("skirmish_fast", "4", "28", "24", "3000000")
    rescue = bench.sampled("dragon-rescue", 10_000_000)
    yield bench.ratio("Rescue: tuned C / one thread", dragon, rescue)
    yield bench.ratio("Rescue: one thread / two", rescue, bench.sampled("dragon-rescue", 10_000_000, 2))
    yield bench.ratio("Skirmish: tuned C / one thread", skirmish, bench.sampled("skirmish", 3_000_000))
    party, even = bench.party(), str(bench.peers / "party-even.toml")
    yield bench.ratio("Even party: tuned C / one thread", party, bench.sampled(even, 1_000_000))
    yield bench.ratio("Casters: the even party's C / one thread", party, bench.sampled(CASTERS, 50_000), 3)


def with_shield(scenario: Path) -> str:
    """The same fight, where the last orc knows a spell that it can never cast."""
    text, orcs = scenario.read_text("utf-8"), '{ like = "Orc", count = 8 }'
    assert orcs in text
    return text.replace(orcs, '{ like = "Orc", count = 7 }, { like = "Orc", spells = ["Shield"] }')


def waiting(bench: Bench) -> Iterator[str]:
    """Whole jobs, in the time of a million fights of the even party's C."""
    party = bench.party()

    def job(name: str, timer: Timer, repeats: int | None = None) -> str:
        return bench.ratio(f"{name} / a million party fights in C", timer, lambda: 1e6 * party(), repeats)

    def million(scenario: str, runs: int) -> Timer:
        timer = bench.sampled(scenario, runs)
        return lambda: 1e6 * timer()

    even = bench.peers / "party-even.toml"
    plain, shielded = million(str(even), 1_000_000), million(bench.file("shield.toml", with_shield(even)), 1_000_000)
    yield job("A million fights of the even party", plain)
    yield bench.ratio("The same, where one orc knows Shield and has no slots / as it is", shielded, plain, 3)
    yield job("A million fights of `white-dragon`", million("white-dragon", 1_000_000), 3)
    yield job("A million fights of the casters", million(CASTERS, 400_000), 3)
    yield job("Even party, no method", bench.ours("odds", str(even), "--threads=1"))
    yield job("Casters, no method", bench.ours("odds", CASTERS, "--threads=1"))
    yield job("Casters, 1,000 fights", bench.ours("odds", CASTERS, "--runs=1000", "--threads=1"))
    healths = '--vary="Young White Dragon".health=100..139'
    yield job("Sweep of 40 healths", bench.ours("sweep", "white-dragon", healths, "--runs=1000", "--threads=2"))
    undead = ['--vary="Young White Dragon".like=* where creature=undead', '--vary="Young White Dragon".count=1..8']
    most_drops = ["--goal=TPK<3%", "--goal=Somebody drops=max"]
    yield job("Tune of the undead", bench.ours("tune", "white-dragon", *undead, *most_drops, "--threads=2"), 3)
    advise = ["advise", "white-dragon", "--for=party", "--threads=2"]
    yield job("Advice for `white-dragon`", bench.ours(*advise), 3)
    yield job("The same, of all values", bench.ours(*advise, "--all"), 1)
    monsters = json.loads((bench.peers.parent / "data/5e-SRD-Monsters.json").read_bytes())[::5][:60]
    imported = measure([bench.binary, "import", "monsters", bench.file("monsters.json", json.dumps(monsters))])[2]
    matrix = bench.ours("matrix", bench.file("monsters.toml", imported.decode()), "--threads=2")
    yield job("Matrix of 60 monsters", matrix)

    crypt = str(ROOT / "docs/tutorial/crypt.toml")
    for name, monsters in [("undead", "creature=undead"), ("monster", "challenge>=0")]:
        search = [f"--vary=Foe.like=* where {monsters}", "--vary=Foe.count=1..8"]
        goals = ["--goal=TPK<3%", "--goal=Somebody drops>50%", "--top=5"]
        yield job(f"Which {name}", bench.ours("tune", crypt, *search, *goals, "--threads=2"), 1)

    def side(name: str) -> str:
        units = (f"{{ name = '{name}{n}', health = {10 + 7 * n % 31}, strength = {3 + n % 7} }}" for n in range(500))
        return f"{name} = [{', '.join(units)}]"

    armies = bench.file("armies.toml", f"rules = 'gauntlet'\n[sides]\n{side('a')}\n{side('b')}")
    yield job("Advice for 500 a side", bench.ours("advise", armies, "--for=a", "--runs=10", "--threads=2"), 1)


def crowding(bench: Bench) -> Iterator[str]:
    def for_each_unit(count: int, others: str, runs: int) -> Timer:
        side = f"[{{ like = 'Fighter 3', count = {count} }}, {others}]"
        timer = bench.sampled(bench.file(f"{count}.toml", f"rules = 'd20'\n[sides]\na = {side}\nb = {side}"), runs)
        return lambda: timer() / (2 * count)

    rear = "{ like = 'Fighter 3', name = 'Rear', rank = 'back' }"
    for name, others in [("Fighters", ""), ("With one at the back", rear)]:
        large, small = for_each_unit(2500, others, 100), for_each_unit(500, others, 500)
        yield bench.ratio(f"{name}, for each unit: 2,500 a side in 100 runs / 500 in 500", large, small, 5)


def plugging(bench: Bench) -> Iterator[str]:
    """One fight with three abilities: as flags, as traits, and beside 197 more traits that nobody has."""
    folder = ROOT / "bench/traits"
    roles = ["Swing as attacker", "Hit as attacker", "Hit as target", "Hit as anyone"]
    unused = (
        f"trait Spare{n} {f'where bearer.speed == {1000 + n}' if n % 3 == 0 else ''} "
        f"{{ amount = 2, var uses = 0, on {roles[n % 4]} {{ uses += 1; bearer.health += roll(1..amount) }} }}"
        for n in range(197)
    )
    bench.file("many.rules", "\n".join([(folder / "traits.rules").read_text("utf-8"), *unused]))
    few = str(folder / "traits.toml")
    many = bench.file("many.toml", Path(few).read_text("utf-8").replace("traits.rules", "many.rules"))
    runs, flags = 3_000_000, str(folder / "flags.toml")
    odds = [measure([bench.binary, "odds", it, "--runs=1000", "--seed=1", "--json"])[2] for it in (flags, few, many)]
    assert len({json.dumps(json.loads(it)["wins"]) for it in odds}) == 1, "the three are meant to be one fight"
    yield bench.ratio("200 traits declared / only the 3 in use", bench.sampled(many, runs), bench.sampled(few, runs))
    yield bench.ratio("3 traits / the same as flags", bench.sampled(few, runs), bench.sampled(flags, runs))
    starts = [bench.ours("odds", it, "--runs=100") for it in (many, few)]
    yield bench.ratio("100 fights: 200 traits declared / only the 3", starts[0], starts[1], 51)
    large, small = (json.loads(measure([bench.binary, "profile", it, "--json"])[2])["size"] for it in (many, few))
    yield f"| Operations in the program: 200 declared / only the 3 | {large / small:.3g} | | {large} / {small} |"


def mapping(bench: Bench) -> Iterator[str]:
    """The example `tactics`, and the same fight in the middle of a map that is twice as wide and twice as high."""
    text = measure([bench.binary, "examples", "tactics"])[2].decode()
    before, drawing, after = text.split('"""')
    rows = ["".join(row.split()) for row in drawing.strip().splitlines()]
    wide = [*["." * 24] * 6, *(f"......{row}......" for row in rows), *["." * 24] * 6]
    large = bench.file("large.toml", '"""'.join([before, "\n".join(wide), after]))
    usual = bench.sampled("tactics", 100_000)
    yield bench.ratio("A fight of `tactics` / one of the even party's C", usual, bench.party())
    yield bench.ratio("On four times the area / as it is", bench.sampled(large, 100_000), usual)


def starting(bench: Bench) -> Iterator[str]:
    def cat() -> float:
        return measure(["cat", str(ROOT / "rustfmt.toml")])[0]

    war = bench.ours("war", str(ROOT / "tests/cases/war/revivals.in"))
    yield bench.ratio("100 rescues / `cat`", bench.ours("odds", "dragon-rescue", "--runs=100"), cat, 51)
    yield bench.ratio("A 600-move war / `cat`", war, cat, 51)


def solving(bench: Bench) -> Iterator[str]:
    def rescue(scale: int) -> list[str]:
        return [
            "odds",
            "dragon-rescue",
            "--exact",
            f"--set=Pirate.count={10 * scale}",
            f"--set=heroes.*.health={30 * scale}",
        ]

    def storm(scale: int, *flags: str) -> Timer:
        return bench.python_peer("dragon_storm.py", str(10 * scale), str(30 * scale), "--solver", "ACYCLIC", *flags)

    small, skirmish = bench.ours(*rescue(1)), bench.ours("odds", "skirmish", "--exact")
    yield bench.ratio("Rescue: Storm / exact", storm(1), small)
    yield bench.ratio("Rescue: tuned Storm / exact", storm(1, "--per-fight"), small)
    yield bench.ratio("Rescue: icepool / exact", bench.python_peer("dragon_icepool.py", "10", "30"), small)
    yield bench.ratio("Rescue 3x: tuned Storm / exact", storm(3, "--per-fight"), bench.ours(*rescue(3)), 3)
    storm_skirmish = bench.python_peer("skirmish_storm.py", "4", "28", "24", "--precision", "1e-14")
    # These two spend much of their time on fresh memory, whose cost varies widely. So they get more pairs.
    yield bench.ratio("Skirmish: Storm / exact", storm_skirmish, skirmish, 101)
    pig = bench.ours("odds", str(bench.peers.parent / "cases/play/pig-one.toml"), "--best=leader", "--exact")
    yield bench.ratio("Best play in Pig: Storm / exact", bench.python_peer("pig_storm.py", "100"), pig, 21)
    seconds, megabytes, _ = measure([bench.binary, *rescue(10)])
    yield bench.ratio(f"Storm on 3x / exact on 10x ({megabytes:.0f} MB)", storm(3), lambda: seconds, 1)
    sides = "a = [{ like = 'Fighter 3', targets = 'random' }]\nb = [{ like = 'Goblin', count = 5 }]"
    command = [bench.binary, "odds", bench.file("goblins.toml", f"rules = 'd20'\n[sides]\n{sides}"), "--exact"]
    stopped = re.search(r"after ([\d,]+) states", subprocess.run(command, capture_output=True, text=True).stderr)
    assert stopped, "this fight is meant to fill the memory"
    yield f"| Bytes for each state, of {stopped[1]} in 2 GB | {2**31 / int(stopped[1].replace(',', '')):.0f} | | |"


def searching(bench: Bench) -> Iterator[str]:
    for name, side in [("pig-one", "leader"), ("deck", "player"), ("large/deck", "player")]:
        case = str(bench.peers.parent / f"cases/play/{name}.toml")
        command = [bench.binary, "odds", case, f"--best={side}", "--think=1000", "--runs=2000", "--seed=1", "--json"]
        seconds, _, output = measure(command)
        wins = json.loads(output)["wins"][side]
        chances = f"{wins['p']:.1%} | {wins['low']:.1%} to {wins['high']:.1%}"
        yield f"| Wins by search in {name} | {chances} | {duration(seconds)} |"


def hiding(bench: Bench) -> Iterator[str]:
    """Games in which sides cannot see all. `PYTHON` needs open_spiel."""
    cases = bench.peers.parent / "cases/secrets"

    def case(name: str) -> list[str]:
        return ["odds", str(cases / f"{name}.toml"), *json.loads((cases / f"{name}.json").read_bytes())["flags"]]

    peer = bench.python_peer("leduc_openspiel.py", "0.001")
    yield bench.ratio("Leduc's poker: OpenSpiel / exact", peer, bench.ours(*case("poker-leduc"), "--exact"), 3)
    for name, think in itertools.product(["duel-even", "duel-uneven", "auction", "duel-against-chance"], [200, 1000]):
        flags = [f"--think={think}", "--runs=10k", "--seed=1", "--json"]
        seconds, _, output = measure([bench.binary, *case(name), *flags])
        solved = json.loads((cases / f"{name}.json").read_bytes())["/wins/red/p"]
        searched = json.loads(output)["wins"]["red"]["p"]
        yield f"| Red in {name}, searched with {think} / solved | {searched:.1%} | {solved:.1%} | {duration(seconds)} |"
    both = bench.ours("odds", "creatures", "--best=home", "--best=away", "--threads=2")
    party = bench.party()
    yield bench.ratio("`creatures`, both best / a million party fights in C", both, lambda: 1e6 * party(), 1)


def deciding(bench: Bench) -> Iterator[str]:
    """The default tactics of `d20`, against a search and against a character that lacks something."""

    def wins(path: str, runs: int, *flags: str) -> float:
        output = measure([bench.binary, "odds", path, f"--runs={runs}", "--seed=1", "--json", *flags])[2]
        return 100 * float(json.loads(output)["wins"]["party"]["p"])

    for party, level, foes, params in tactics.FIGHTS:
        path = bench.file("tactics.toml", tactics.scenario(party, level, foes, params))
        name = f"{' and '.join(party)} {level} against {' and '.join(foes)}"
        usual, searched = wins(path, 20_000), wins(path, 1000, "--best=party", "--think=50")
        yield f"| {name}: points that a search gains | {searched - usual:.1f} | | {usual:.1f}% / {searched:.1f}% |"
        losses = (f"{hero}.{gift}" for hero in party for gift in tactics.GIFTS)
        most, loss = max((wins(path, 20_000, f"--set={loss}"), loss) for loss in losses)
        yield f"| {name}: the most that a loss gains | {most - usual:.1f} | | `{loss}` |"


def rating(bench: Bench) -> Iterator[str]:
    """Every seventh of the SRD's monsters, rated without its own challenge. A step is one rating to the next."""
    steps = [0, 1 / 8, 1 / 4, 1 / 2, *range(1, 31)]

    def step(challenge: float) -> float:
        above = min(bisect.bisect_right(steps, challenge), len(steps) - 1)
        return above - (steps[above] - challenge) / (steps[above] - steps[above - 1])

    monsters = json.loads((bench.peers.parent / "data/5e-SRD-Monsters.json").read_bytes())[::7]
    misses: list[tuple[float, float, str]] = []
    for monster in monsters:
        output = measure([bench.binary, "rate", "d20", monster["name"], "--seed=1", "--json"])[2]
        own, found = monster["challenge_rating"], json.loads(output)["rating"]["mean"]
        misses.append((own, step(found) - step(own), f"{monster['name']} {own:g} as {found:.2g}"))
    for low, high in [(0, 0.5), (1, 4), (5, 10), (11, 30), (0, 30)]:
        some = sorted((abs(miss), words) for own, miss, words in misses if low <= own <= high)
        near = " / ".join(str(sum(miss <= most for miss, _ in some)) for most in (1, 2))
        name = (
            f"Challenge {low} to {high}, {len(some)} monsters: the median miss in steps, those within 1 / 2, the worst"
        )
        yield f"| {name} | {statistics.median(miss for miss, _ in some):.1f} | {near} | {some[-1][1]} |"


def studying(bench: Bench) -> Iterator[str]:
    grid = ["dragon-rescue", "--json", "--vary=Pirate.health=11..30", "--vary=Timmy.health=21..40"]
    sweep, single = bench.ours("sweep", *grid, "--runs=100k"), bench.ours("odds", "dragon-rescue", "--runs=40M")
    yield bench.ratio("Sweep of 400 points / one `odds` of as many runs", sweep, single, 3)

    tune = ["tune", *grid, "--vary=Harold.health=16..40", "--goal=heroes=70%", "--goal=Both heroes=30%", "--runs=100k"]
    yield bench.ratio("Tune of 10,000 points / 25 such sweeps", bench.ours(*tune), lambda: 25 * sweep(), 1)
    best = json.loads(measure([bench.binary, *tune])[2])["best"]["set"]
    settings = [f"--set={path}={value}" for path, value in best.items()]
    odds = json.loads(measure([bench.binary, "odds", "dragon-rescue", "--exact", "--json", *settings])[2])
    miss = max(abs(odds["wins"]["heroes"]["p"] - 0.7), abs(odds["measures"]["Both heroes"]["p"] - 0.3))
    yield f"| Its answer's worse miss, exactly, in points | {100 * miss:.2f} | | |"


def balancing(bench: Bench) -> Iterator[str]:
    """Rosters of the tutorial's brawl, whose stats are spread by arithmetic."""
    rules = ["--rules", str(ROOT / "docs/tutorial/brawl.rules"), "--seed=1", "--threads=2"]
    for units in (12, 100):
        rows = (f"Unit {n},{30 + 7 * n % 23},{6 + 3 * n % 5}\n" for n in range(units))
        library = bench.file("roster.csv", "name,health,strength\n" + "".join(rows))
        varied = ["--vary=*.health=-50%..+50%", "--vary=*.strength=-30%..+30%"]
        seconds, _, output = measure([bench.binary, "balance", library, *rules, *varied, "--json"])
        matrix = bench.ours("matrix", library, *rules, "--runs=1800")
        name = f"Balance of {units} units (reached: {json.loads(output)['reached']}) / one matrix at its runs"
        yield bench.ratio(name, functools.partial(float, seconds), matrix, 1)


def spreading(bench: Bench) -> Iterator[str]:
    """Both sides are calls in this process, so it needs the package and dask. The cluster's start is left out."""
    from distributed import Client

    import warodds

    def timed(ask: Callable[[Client | None], object], client: Client | None) -> Timer:
        return lambda: timeit.timeit(lambda: ask(client), number=1)

    rescue, grid = warodds.load("dragon-rescue"), ["Pirate.health=11..30", "Timmy.health=21..40"]
    questions: dict[str, Callable[[Client | None], object]] = {
        "Sweep of 400 points": lambda client: rescue.sweep(grid, runs=1e6, client=client),
        "One `odds` of 400M runs": lambda client: rescue.odds(runs=400e6, client=client),
    }
    with Client(n_workers=os.cpu_count(), threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        for name, ask in questions.items():
            yield bench.ratio(f"{name}: local cluster / threads", timed(ask, client), timed(ask, None), 3)


def browsing(bench: Bench) -> Iterator[str]:
    """The workbench's engine against the command. It needs Playwright, Chromium and the built site."""
    import browser

    fights = [
        ("Even party", bench.peers / "party-even.toml", 1_000_000),
        ("Casters", Path(CASTERS), 30_000),
    ]
    with browser.engine() as engine:
        for name, path, runs in fights:
            native, text = bench.ours("odds", str(path), f"--runs={runs}", "--threads=1"), path.read_text("utf-8")
            worker = functools.partial(engine.ask, "odds", text, runs)
            yield bench.ratio(f"{name}: one thread / one worker", native, worker, 5)
        dragon = measure([bench.binary, "examples", "white-dragon"])[2].decode()
        like = 'like = "Young White Dragon"'
        assert like in dragon
        edited = (dragon.replace(like, f"{like}, health = {health}") for health in itertools.count(100))

        def after_edit(ask: str) -> Timer:
            engine.ask(ask, next(edited), browser.FIRST_RUNS, is_kept=True)
            return lambda: engine.ask(ask, next(edited), browser.FIRST_RUNS, is_kept=True)

        kept, afresh = after_edit("estimate"), after_edit("odds")
        yield bench.ratio("A first estimate after an edit: with the fight kept / compiled again", kept, afresh)


def embedding(bench: Bench) -> Iterator[str]:
    """The npm package, which must have been built. Each time is the median of 15 calls."""
    for example, unit, runs in [("dragon-rescue", "Timmy", 2000), ("white-dragon", "Paladin", 2000)]:
        command = ["node", str(ROOT / "bench/compiled.mjs"), example, unit, str(runs)]
        times = iter([time for _ in range(bench.repeats) for time in json.loads(measure(command)[2])])
        yield bench.ratio(f"{example} in Node: a compiled fight / plain odds", times.__next__, times.__next__)


def main() -> None:
    of_fights = (sampling, waiting, crowding, plugging, mapping, starting, solving, searching, hiding, deciding, rating)
    parts = {part.__name__: part for part in (*of_fights, studying, balancing, spreading, browsing, embedding)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)} (default: all)")
    parser.add_argument("--peers", type=Path, required=True, help="the folder of the peers' programs")
    parser.add_argument("--python", default="python3", help="a Python 3.12 with stormpy and icepool")
    parser.add_argument("--binary", default=str(ROOT / "target/release/warodds"))
    parser.add_argument("--repeats", type=int, default=7)
    arguments = parser.parse_args()
    print("| Ratio | Median | Range | Times |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.binary, arguments.peers, arguments.python, Path(scratch), arguments.repeats)
        for part in arguments.parts or parts:
            for row in parts[part](bench):
                print(row, flush=True)


if __name__ == "__main__":
    main()
