/** A result always comes with what it is the answer to, so it can tell when that is no longer what the page shows. */
import { batch, signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";

import { faultsOf, type Fault, type Files, type Forms, type Progress } from "../engine/protocol";
import { areSame } from "../work/work";

/** All that an answer depends on. */
export interface Basis {
  files?: Files;
  /** The question, as any text that changes with it. */
  asked?: string;
}

export interface Answer {
  forms: Forms;
  basis: Basis;
}

/** It may show several results, each better than the last. */
type Task = (signal: AbortSignal, show: (forms: Forms) => void) => Promise<void>;

/** Work whose latest result is in view. Starting it again cancels what it was doing. */
export class Job {
  readonly answer = signal<Answer | null>(null);
  readonly faults = signal<Fault[]>([]);
  readonly isBusy = signal(false);
  /** If the user has stopped it, what takes it up again. */
  readonly resume = signal<(() => void) | null>(null);
  readonly progress = signal<Progress | null>(null);
  private running?: { controller: AbortController; again: () => void };

  start(basis: Basis, task: Task, pause = 0): void {
    this.cancel();
    this.running = { controller: new AbortController(), again: () => this.start(basis, task) };
    this.isBusy.value = true;
    const { signal } = this.running.controller;
    const show = (forms: Forms) =>
      signal.aborted || batch(() => ([this.answer.value, this.faults.value] = [{ forms, basis }, []]));
    const run = async () => {
      try {
        signal.throwIfAborted();
        await task(signal, show);
      } catch (error) {
        if (!signal.aborted) this.faults.value = faultsOf(error);
      }
      if (!signal.aborted) this.cancel();
    };
    setTimeout(() => void run(), pause);
  }

  cancel(): void {
    this.running?.controller.abort();
    batch(() => ([this.isBusy.value, this.progress.value, this.resume.value] = [false, null, null]));
  }

  /** Any faults are those of an earlier start, so they go. */
  stop(): void {
    if (!this.isBusy.peek()) return;
    batch(() => {
      this.cancel();
      [this.resume.value, this.faults.value] = [this.running?.again ?? null, []];
    });
  }

  clear(): void {
    this.cancel();
    batch(() => ([this.answer.value, this.faults.value] = [null, []]));
  }

  /** Why the result in view is not the answer to `now`, if it is not. */
  whyOutdated(now: Basis): string | undefined {
    const then = this.answer.value?.basis;
    if (then && !areSame(then.files, now.files)) return "The fight has changed since this was worked out.";
    return then && then.asked !== now.asked ? "The question has changed since this was worked out." : undefined;
  }
}

/** One that `isBrief` has no count beside its bar. */
export function Busy({
  job,
  onStop,
  isBrief,
}: {
  job: Job;
  onStop?: () => void;
  isBrief?: boolean;
}): JSX.Element | null {
  const [progress, resume] = [job.progress.value, job.resume.value];
  if (!job.isBusy.value)
    return (
      resume && (
        <span class="stepper">
          <span>Stopped</span>
          <button type="button" onClick={resume}>
            Resume
          </button>
        </span>
      )
    );
  const total = progress?.total ? ` of ${progress.total.toLocaleString("en")}` : "";
  return (
    <span class="busy">
      {progress?.total ? (
        <progress aria-label="Progress" value={progress.done} max={progress.total} />
      ) : (
        <progress aria-label="Progress" />
      )}
      {!isBrief && progress && (
        <small>
          {(progress.total !== null || progress.done > 0) && progress.done.toLocaleString("en")}
          {total} {progress.unit}
        </small>
      )}
      <button type="button" onClick={onStop ?? (() => job.stop())}>
        Stop
      </button>
    </span>
  );
}

interface ResultProps {
  job: Job;
  now: Basis;
  id?: string;
  class?: string;
  /** For a job that does not start again by itself. */
  again?: () => void;
  children: (answer: Answer, isOutdated: boolean) => ComponentChildren;
}

/** A job's result, which says so if it is out of date. */
export function Result({ job, now, id, again, children, ...props }: ResultProps): JSX.Element | null {
  const [answer, why, isBusy] = [job.answer.value, job.whyOutdated(now), job.isBusy.value];
  if (!answer) return null;
  const state = isBusy ? "working" : why ? "outdated" : job.resume.value ? "stopped" : "settled";
  return (
    <div class={`result ${props.class ?? ""} ${why ? "stale" : ""}`} data-state={state} id={id}>
      {why && isBusy && <p class="passing">Out of date: working it out again…</p>}
      {why && !isBusy && (
        <p class="notice">
          <b>Out of date.</b> {why}{" "}
          {again && (
            <button type="button" onClick={again}>
              Work it out again
            </button>
          )}
        </p>
      )}
      {children(answer, why !== undefined)}
    </div>
  );
}
