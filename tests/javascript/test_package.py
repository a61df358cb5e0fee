"""The npm package, as a game would use it: in Node, under TypeScript, and in a browser."""

import functools
import http.server
import json
import os
import re
import subprocess
import threading
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = re.findall(r"```js\n(.*?)```", (ROOT / "docs/javascript.md").read_text(encoding="utf-8"), re.DOTALL)
FILES = {
    "fights/raid.toml": 'rules = "../house.rules"\nlibrary = "data/units.csv"\n'
    'sides = { a = { like = "Red" }, b = { like = "Blue" } }',
    "fights/data/units.csv": "name,health\nRed,4\nBlue,3\nGrey,9\n",
    "house.rules": 'extends "risk"\n',
}


def node(project, script):
    """The program must end by itself, although it has idle workers."""
    (project / "main.js").write_text(script, encoding="utf-8")
    done = subprocess.run(["node", "main.js"], cwd=project, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


def value(project, body):
    script = f'import * as warodds from "warodds";\nconsole.log(JSON.stringify(await (async () => {{ {body} }})()));'
    return json.loads(node(project, script))


@pytest.fixture(scope="module")
def files(project):
    for name, text in FILES.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_of_the_manual_prints_what_it_says(project, example):
    said = re.findall(r"console\.log\(.*// (.*)", example)
    assert said and node(project, example).splitlines() == said


def test_the_examples_have_the_right_types_and_a_slip_does_not(project):
    slips = """import { load } from "warodds";
    const fight = await load("risk");
    // @ts-expect-error
    (await fight.odds()).rounds.mean;
    // @ts-expect-error
    await fight.odds({ run: 5 });"""
    for number, text in enumerate([*EXAMPLES, slips]):
        (project / f"example{number}.ts").write_text(text, encoding="utf-8")
    tsc, options = ROOT / "web/node_modules/typescript/bin/tsc", "--strict --noEmit --module nodenext --target es2022"
    done = subprocess.run(["node", tsc, *options.split(), *project.glob("*.ts")], cwd=project, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()


def test_every_question_gets_the_commands_json(project, files):
    raid, units = "fights/raid.toml", "fights/data/units.csv --scenario fights/raid.toml"
    questions = {
        "odds({ runs: 500, seed: 7, set: { 'Red.health': 5 } })": f"odds {raid} --runs 500 --seed 7 --set Red.health=5",
        "replay({ where: 'winner == b' })": f"replay {raid} --where winner==b",
        "sweep({ 'Red.health': [2, 3] })": f"sweep {raid} --vary Red.health=2,3",
        "tune({ vary: 'Red.health=1..9', goals: { a: [0.7, 0.8] } })": (
            f"tune {raid} --vary Red.health=1..9 --goal a=0.7..0.8"
        ),
        "advise('a', { step: 2 })": f"advise {raid} --for a --step 2",
        "credit('a')": f"credit {raid} --for a",
        "compare(fight.set('Blue.health=4'))": f"compare {raid} --with Blue.health=4",
        "matrix('data/units.csv')": f"matrix {units}",
        "balance('data/units.csv', { vary: '*.health=2..9' })": f"balance {units} --vary *.health=2..9",
    }
    asked = ", ".join(f"await fight.{question}" for question in questions)
    answers = value(project, f"const fight = await warodds.load('{raid}'); return [{asked}];")
    for words, answer in zip(questions.values(), answers, strict=True):
        call = [
            Path(os.environ["WARODDS"]).resolve(),
            *words.split(),
            "--json",
            *([] if "--seed" in words else ["--seed=1"]),
        ]
        assert answer == json.loads(subprocess.check_output(call, cwd=project)), words


def test_a_compiled_fight_gives_the_odds_of_each_state_without_compiling_again(project):
    states, compilations = value(
        project,
        """const fight = await warodds.load("dragon-rescue");
        const live = await fight.compile();
        const states = [{ "Timmy.health": 9 }, { "Pirate.count": 6 }, { "Harold.health": 4, "Pirate[2].health": 3 },
            { "Pirate.count": 6, "Timmy.health": 2 }, {}];
        const quick = await Promise.all(states.map((set) => live.odds(set, { runs: 500 })));
        const own = await Promise.all(states.map((set) => fight.odds({ set, runs: 500 })));
        live.close();
        return [states.map((_, at) => [quick[at].measures, own[at].measures]), live.compilations];""",
    )
    assert all(quick == own for quick, own in states) and len({str(own) for _, own in states}) == len(states)
    assert compilations == 2


def test_a_long_question_tells_its_progress_and_can_be_cancelled(project):
    body = """const [fight, stop] = [await warodds.load("dragon-rescue"), new AbortController()];
    const onProgress = (progress) => progress.done > 0 && stop.abort(progress);
    const reason = await fight.odds({ runs: 1e10, signal: stop.signal, onProgress }).catch((error) => error);
    return [reason.total, (await fight.odds({ runs: 10 })).runs];"""
    assert value(project, body) == [1e10, 10]


def test_a_fault_has_its_place_and_a_parsed_scenario_reads_no_file(project, files):
    wrong, unread, misspelt = value(
        project,
        """const why = (asked) => asked.then(() => null, (error) => [error.name, error.message]);
        return [
            await why(warodds.parse("rules = 'risk'\\nsides = 3")),
            await why(warodds.parse({ rules: "house.rules", sides: {} })),
            await why((await warodds.load("risk")).odds({ run: 5 })),
        ];""",
    )
    assert wrong[0] == "WaroddsError" and "line 2: expected a table" in wrong[1]
    assert "cannot find the file house.rules" in unread[1]
    assert misspelt == ["TypeError", 'this question has no option "run"']


def test_a_page_imports_it_with_no_bundler_and_fetches_a_scenarios_files(project, files, launch_chromium):
    (project / "index.html").write_text("<!doctype html><title>A game</title>")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=project)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, launch_chromium() as browser:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        chance = page.evaluate("""async () => {
            const { load } = await import("./node_modules/warodds/dist/browser/index.js");
            return (await (await load("fights/raid.toml")).odds()).wins.a.p;
        }""")
        server.shutdown()
    # Four armies beat three in Risk this often.
    assert chance == pytest.approx(0.64162, abs=1e-5)
