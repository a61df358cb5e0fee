/** Runs a study on several workers. `crates/web/src/relay.rs` says how. */
import { ask, order, SLOTS } from "./pool.js";
import type { Forms, Given, News, Progress } from "./protocol.js";

/** Starting again costs a moment, so other workers help only with a batch that has this long to go. */
const WORTH_SHARING_MS = 1500;

interface Batch {
  job: string;
  tasks: string[];
  answers: Record<number, string>;
  started: number;
  isShared: boolean;
}

export class Study {
  private readonly answers: Record<number, string>[] = [];
  private attempt = new AbortController();
  private helpers = new AbortController();
  private batch?: Batch;
  private isStopped = false;

  constructor(
    private readonly asked: Given<"study">,
    private readonly report: (progress: Progress) => void,
  ) {}

  async run(signal: AbortSignal): Promise<Forms> {
    for (;;) {
      const relay = { slots: SLOTS, answers: this.answers, isStopped: this.isStopped };
      const asked = { ...this.asked, method: { ...this.asked.method, relay } };
      this.attempt = new AbortController();
      try {
        return await ask("study", asked, AbortSignal.any([signal, this.attempt.signal]), (news) => this.hear(news));
      } catch (error) {
        if (signal.aborted || !this.attempt.signal.aborted) throw error;
      } finally {
        this.helpers.abort();
      }
    }
  }

  /** Goes on after `stop`, with the answers that it has. */
  resume(signal: AbortSignal): Promise<Forms> {
    this.isStopped = false;
    return this.run(signal);
  }

  /** Makes `run` give what is finished. */
  stop(): void {
    this.isStopped = true;
    this.report({ unit: "Stopping…", done: 0, total: null });
    this.attempt.abort();
  }

  private hear(news: News): void {
    if (news.news === "batch") {
      this.helpers.abort();
      while (this.answers.length <= news.batch) this.answers.push({});
      const answers = this.answers[news.batch] ?? {};
      this.batch = { job: news.job, tasks: news.tasks, answers, started: performance.now(), isShared: false };
    } else if (news.news === "task" && this.batch) {
      this.note(this.batch, news.task, news.answer);
    } else if (news.news === "progress" && !this.batch && !this.isStopped) {
      this.report(news);
    }
  }

  private note(batch: Batch, task: number, answer: string): void {
    batch.answers[task] = answer;
    const [done, total] = [Object.keys(batch.answers).length, batch.tasks.length];
    // A search has batch after batch, and cannot tell how many are to come.
    const soFar = this.answers.reduce((sum, answers) => sum + Object.keys(answers).length, 0);
    this.report({ unit: "parts", done: soFar, total: this.answers.length > 1 ? null : total });
    if (done === total && batch.isShared) this.attempt.abort();
    const toGo = ((performance.now() - batch.started) / done) * (total - done);
    if (toGo > WORTH_SHARING_MS && !batch.isShared) this.share(batch);
  }

  private share(batch: Batch): void {
    batch.isShared = true;
    const [open, { signal }] = [[...batch.tasks.entries()], (this.helpers = new AbortController())];
    const help = async () => {
      for (let next = open.pop(); next && !(next[0] in batch.answers); next = open.pop()) {
        this.note(batch, next[0], await order({ job: batch.job, task: next[1] }, signal));
      }
    };
    // What a helper leaves undone, the first worker comes to in the end.
    for (let helper = 1; helper < SLOTS; helper++) help().catch(() => undefined);
  }
}
