/** Scenarios, and the questions that can be asked of them. */
import { CompiledFight } from "./compiled.js";
import { fault, WaroddsError } from "./engine/errors.js";
import type { Files, Forms, Question, Roster } from "./engine/protocol.js";
import type * as results from "./generated/results.js";
import { methodOf, resultOf, whole, work, type Options, type Result } from "./running.js";
import { assignments, goal, value, values, type Assignments } from "./writing.js";

export interface ReplayOptions extends Omit<Options, "runs" | "within"> {
  /** The fight that the sampler counts as this one, from 1. */
  run?: number;
  /** Goes on from there to the first that ends with this formula or measure true. */
  where?: string;
}

export interface TuneOptions extends Options {
  /** `{ heroes: 0.75 }`, `{ party: [0.6, 0.8] }`, `"TPK<3%"`, or a word of the rules' verdict. */
  goals: Assignments;
  /** As for `sweep`. Without it, the rules' knobs are turned. */
  vary?: Assignments;
  /** In place of `vary`, proposes lineups for a side: `{ monsters: "* where creature=undead" }`. */
  fill?: Assignments;
  /** With `fill`, a group for each value of a stat: `{ wave: "1..3" }`. */
  each?: Assignments;
  /** Limits what a side's units come to: `{ "attacker.cost": 29 }`. */
  budget?: Assignments;
  top?: number;
}

export interface RosterOptions extends Options {
  /** Names or a filter, as in `"creature=undead"`. */
  units?: string;
  /** Fields armies of equal cost: `{ cost: 1000 }`. */
  budget?: Assignments;
}

/** A fight to ask about: its rules, its sides and what to measure. It never changes. `load` and `parse` make one. */
export class Scenario {
  /** @internal */
  constructor(
    private readonly files: Files,
    private readonly path: string,
    private readonly settings: readonly string[] = [],
  ) {}

  /** A copy with some values changed. A wrong one is an error of the copy's first question. */
  set(changes: Assignments): Scenario {
    return new Scenario(this.files, this.path, [...this.settings, ...assignments(changes, value)]);
  }

  /** Makes it ready to be asked many times with other stats. */
  async compile(): Promise<CompiledFight> {
    const compiled = new CompiledFight(this.files, this.path, this.settings);
    await compiled.odds({}, { runs: 1 }).catch((error: unknown) => {
      compiled.close();
      throw error;
    });
    return compiled;
  }

  /** Who wins, and how often. */
  async odds(options: Options = {}): Promise<Result<results.Odds>> {
    return resultOf(await this.ask({ ask: "odds", path: this.path, withFights: false }, options));
  }

  /** One fight, round by round. */
  async replay({ run = 1, where, ...options }: ReplayOptions = {}): Promise<Result<results.Replay>> {
    const question: Question = { ask: "replay", path: this.path, run: whole("run", run), wanted: where ?? null };
    return resultOf(await this.ask(question, options));
  }

  /** The odds at every combination of values: `{ "Pirate.count": "5..15", "Timmy.armour": [3, 5] }`. */
  async sweep(vary: Assignments, options: Options = {}): Promise<Result<results.Sweep>> {
    return resultOf(await this.ask({ ask: "sweep", path: this.path, varied: assignments(vary, values) }, options));
  }

  /** The values, the monsters or the army that best meets some goals. */
  async tune({ goals, vary, fill, each, budget, top, ...options }: TuneOptions): Promise<Result<results.Tuning>> {
    const [sides, stats, varied] = [assignments(fill, value), assignments(each, values), assignments(vary, values)];
    if (sides.length > 1 || stats.length > sides.length || (sides.length > 0 && varied.length > 0))
      throw new TypeError("fill takes one side, in place of vary, and each takes one stat to go with it");
    const common = { path: this.path, goals: assignments(goals, goal), budgets: assignments(budget, value) };
    const question: Question = sides[0]
      ? { ask: "propose", ...common, fill: sides[0], each: stats[0] ?? null, top: whole("top", top ?? 3) }
      : { ask: "tune", ...common, varied, top: whole("top", top ?? 1) };
    return resultOf(await this.ask(question, options));
  }

  /** Every change of one `step`, ranked by what it does for a side or a measure. `all` goes beyond the rules' knobs. */
  async advise(
    name: string,
    { step, all = false, ...options }: Options & { step?: number | string; all?: boolean } = {},
  ): Promise<Result<results.Advice>> {
    const written = step === undefined ? null : value(step);
    return resultOf(await this.ask({ ask: "advise", path: this.path, name, step: written, all }, options));
  }

  /** What each unit of a side does, and the odds without each. */
  async credit(side: string, options: Options = {}): Promise<Result<results.Credit>> {
    return resultOf(await this.ask({ ask: "credit", path: this.path, side }, options));
  }

  /** The value of the libraries' column `by` whose units do as well as this one. `among` picks those units. */
  async rate(
    unit: string,
    { by, among, ...options }: Options & { by?: string; among?: string } = {},
  ): Promise<Result<results.Rating>> {
    return resultOf(
      await this.ask({ ask: "rate", path: this.path, unit, by: by ?? null, among: among ?? null }, options),
    );
  }

  /** What the play of the `best` side gains, and where the default goes wrong. */
  async plan(options: Options = {}): Promise<Result<results.GamePlan>> {
    return resultOf(await this.ask({ ask: "plan", path: this.path }, options));
  }

  /** Whether its figures are as its `expect` says. */
  async test(options: Options = {}): Promise<Result<results.TestRun>> {
    return resultOf(await this.ask({ ask: "test", paths: [this.path] }, options));
  }

  /** How some others differ from this one, on the same luck. */
  async compare(others: Scenario | readonly Scenario[], options: Options = {}): Promise<Result<results.Comparison>> {
    const all = [this, others].flat();
    const files = Object.fromEntries(all.flatMap((it) => Object.entries(it.files)));
    const clash = all.flatMap((it) => Object.entries(it.files)).find(([path, text]) => files[path] !== text);
    if (clash) throw new WaroddsError([fault(`these scenarios have different files called ${clash[0]}`, "rename one")]);
    const [paths, changes] = [all.map((it) => it.path), all.map((it) => [...it.settings])];
    return resultOf(await work(files, { ask: "compare", paths, changes }, methodOf(options, []), options));
  }

  /** Every unit of a library against every other, under this scenario's rules and params. */
  async matrix(
    library: string,
    { against, units, budget, ...options }: RosterOptions & { against?: string } = {},
  ): Promise<Result<results.Matrix>> {
    const roster = { ...this.roster(library, units, budget), against: against ?? null };
    return resultOf(await this.ask({ ask: "matrix", roster }, options));
  }

  /** What each unit and each pair of a library adds to a team of `size`. */
  async teams(
    library: string,
    { size = 3, units, budget, ...options }: RosterOptions & { size?: number } = {},
  ): Promise<Result<results.Teams>> {
    const roster = this.roster(library, units, budget);
    return resultOf(await this.ask({ ask: "teams", roster, size: whole("size", size) }, options));
  }

  /** Small changes that make a library's units even. The result's `library` is the file's text with them, if it can be written. */
  async balance(
    library: string,
    { vary, goals, units, budget, ...options }: RosterOptions & { vary: Assignments; goals?: Assignments },
  ): Promise<Result<results.Balance> & { readonly library: string | null }> {
    const [varied, band] = [assignments(vary, values), assignments(goals ?? "matchups=45%..55%", goal).join(", ")];
    const roster = this.roster(library, units, budget);
    const forms = await this.ask({ ask: "balance", roster, varied, goal: band }, options);
    const result = resultOf<results.Balance & { library: string | null }>(forms);
    return Object.defineProperty(result, "library", { value: forms.library });
  }

  /** A library is named as the scenario would name it. */
  private roster(library: string, units?: string, budget?: Assignments): Roster {
    const folder = /\.\w+$/.test(library) ? this.path.slice(0, this.path.lastIndexOf("/") + 1) : "";
    const amount = assignments(budget, value).join(", ") || null;
    return { path: folder + library, scenario: this.path, budget: amount, units: units ?? null, against: null };
  }

  private ask(question: Question, options: Options): Promise<Forms> {
    return work(this.files, question, methodOf(options, this.settings), options);
  }
}
