"""Times the workbench's engine in a worker of Chromium. The site must have been built."""

import functools
import http.server
import json
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

SITE = Path(__file__).resolve().parent.parent / "web/dist"
# The site has the engine only in xz.
ENGINE = SITE.parent / "generated/engine_bg.wasm"
# A new worker has no compiled fight, so each time includes reading, lowering and compiling, as the command's does.
ASK = """async ([script, engine, request]) => {
    window.compiled ??= await WebAssembly.compileStreaming(fetch(engine));
    const [started, worker] = [performance.now(), new Worker(script, { type: "module" })];
    worker.postMessage(window.compiled);
    worker.postMessage({ request });
    const reply = await new Promise((done) => {
        worker.onmessage = ({ data }) => data.news !== "progress" && done(data);
    });
    worker.terminate();
    return [(performance.now() - started) / 1000, reply.text ?? reply.why];
}"""


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: object, **__: object) -> None:
        pass


@contextmanager
def sampler() -> Iterator[Callable[[str, int], float]]:
    """Gives a function of a scenario's text and some runs, which gives the seconds that their odds take."""
    assets = [f"assets/{next(SITE.glob('assets/worker-*.js')).name}", "engine.wasm"]
    handler = functools.partial(QuietHandler, directory=str(SITE))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        quiet = ["--disable-background-networking", "--disable-component-update"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet).new_page()
        page.route("**/engine.wasm", lambda route: route.fulfill(path=ENGINE, content_type="application/wasm"))
        page.goto(f"http://127.0.0.1:{server.server_port}/icon.svg")

        def seconds(scenario: str, runs: int) -> float:
            question = {"ask": "odds", "path": "fight.toml", "withFights": False}
            request = {
                "kind": "study",
                "files": {"fight.toml": scenario},
                "question": question,
                "method": {"runs": runs},
            }
            time, reply = page.evaluate(ASK, [*assets, json.dumps(request)])
            if not reply.startswith('{"kind":"study"'):
                raise SystemExit(f"failed: {reply[:300]}")
            return float(time)

        yield seconds
        server.shutdown()
