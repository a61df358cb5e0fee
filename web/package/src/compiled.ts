import { ask, type Bench } from "./engine/pool.js";
import type { Files } from "./engine/protocol.js";
import type { Odds } from "./generated/results.js";
import { methodOf, type Options } from "./running.js";
import type { Assignments } from "./writing.js";

/**
 * A fight that is asked about again and again, with other stats each time. It has a worker of its own, which keeps its code.
 * `Scenario.compile` makes one.
 */
export class CompiledFight {
  /** How often it has been compiled. Other numbers seldom add to this, and another set of units does once. */
  compilations = 0;
  private readonly bench: Bench = [];
  private queue: Promise<unknown> = Promise.resolve();

  /** @internal */
  constructor(
    private readonly files: Files,
    private readonly path: string,
    private readonly settings: readonly string[],
  ) {}

  /** The odds with some `changes` to the scenario, from 2,000 fights unless `runs` says otherwise. Calls take turns. */
  async odds(changes?: Assignments, options: Pick<Options, "runs" | "seed" | "signal"> = {}): Promise<Odds> {
    const asked = { files: this.files, path: this.path, method: methodOf({ ...options, set: changes }, this.settings) };
    // A worker that is interrupted loses its code. So a cancelled call is dropped if it is waiting, and else runs out.
    const turn = this.queue.then(() => {
      options.signal?.throwIfAborted();
      return ask("live", asked, undefined, undefined, this.bench);
    });
    this.queue = turn.catch(() => undefined);
    const { json, compiled } = await turn;
    this.compilations = compiled;
    options.signal?.throwIfAborted();
    return JSON.parse(json) as Odds;
  }

  /** Frees its worker, once the calls so far have their answers. */
  close(): void {
    this.queue = this.queue.then(() => this.bench.splice(0).forEach((worker) => worker.end()));
  }
}
