"""Times the workbench's engine in a worker of Chromium. The site must have been built."""

import functools
import http.server
import json
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

SITE = Path(__file__).resolve().parent.parent / "web/dist"
# The site has the engine only in xz.
ENGINE = SITE.parent / "package/src/generated/engine_bg.wasm"
FIRST_RUNS = 400
ASK = """async ([script, engine, request, isKept]) => {
    window.compiled ??= await WebAssembly.compileStreaming(fetch(engine));
    const started = performance.now();
    const hire = () => {
        const worker = new Worker(script, { type: "module" });
        worker.postMessage(window.compiled);
        return worker;
    };
    const worker = isKept ? (window.kept ??= hire()) : hire();
    worker.postMessage({ request });
    const reply = await new Promise((done) => {
        worker.onmessage = ({ data }) => data.news !== "progress" && done(data);
    });
    if (!isKept) worker.terminate();
    return [(performance.now() - started) / 1000, reply.text ?? reply.why];
}"""


@dataclass
class Engine:
    page: Page

    def ask(self, ask: str, scenario: str, runs: int, is_kept: bool = False) -> float:
        """The seconds that an answer takes. A worker that is not kept has read nothing yet, like the command."""
        assets = [f"assets/{next(SITE.glob('assets/worker-*.js')).name}", "engine.wasm"]
        question = {"ask": ask, "path": "fight.toml", "withFights": False}
        request = {"kind": "study", "files": {"fight.toml": scenario}, "question": question, "method": {"runs": runs}}
        time, reply = self.page.evaluate(ASK, [*assets, json.dumps(request), is_kept])
        if not reply.startswith('{"kind":"study"'):
            raise SystemExit(f"failed: {reply[:300]}")
        return float(time)


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: object, **__: object) -> None:
        pass


@contextmanager
def engine() -> Iterator[Engine]:
    handler = functools.partial(QuietHandler, directory=str(SITE))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        quiet = ["--disable-background-networking", "--disable-component-update"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet).new_page()
        page.route("**/engine.wasm", lambda route: route.fulfill(path=ENGINE, content_type="application/wasm"))
        page.goto(f"http://127.0.0.1:{server.server_port}/icon.svg")
        yield Engine(page)
        server.shutdown()
