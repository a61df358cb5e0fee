import { batch, signal } from "@preact/signals";
import type { JSX } from "preact";

import { faultsOf, type Fault, type Forms, type Progress } from "../engine/protocol";

/** Work whose latest result is in view. Starting it again cancels what it was doing. */
export class Job {
  readonly forms = signal<Forms | null>(null);
  readonly faults = signal<Fault[]>([]);
  readonly isBusy = signal(false);
  /** Whether the result in view is that of an earlier start. */
  readonly isStale = signal(false);
  readonly progress = signal<Progress | null>(null);
  private running?: AbortController;

  /** `work` may show several results, each better than the last. */
  start(work: (signal: AbortSignal, show: (forms: Forms) => void) => Promise<void>, pause = 0): void {
    this.cancel();
    const { signal } = (this.running = new AbortController());
    batch(() => ([this.isBusy.value, this.isStale.value] = [true, true]));
    const show = (forms: Forms) =>
      batch(() => ([this.forms.value, this.faults.value, this.isStale.value] = [forms, [], false]));
    const run = async () => {
      try {
        signal.throwIfAborted();
        await work(signal, show);
      } catch (error) {
        if (!signal.aborted) this.faults.value = faultsOf(error);
      }
      if (!signal.aborted) this.cancel();
    };
    setTimeout(() => void run(), pause);
  }

  cancel(): void {
    this.running?.abort();
    batch(() => ([this.isBusy.value, this.progress.value] = [false, null]));
  }

  clear(): void {
    this.cancel();
    batch(() => ([this.forms.value, this.faults.value] = [null, []]));
  }
}

export function Busy({ job, onStop }: { job: Job; onStop?: () => void }): JSX.Element | null {
  const progress = job.progress.value;
  if (!job.isBusy.value) return null;
  const total = progress?.total ? ` of ${progress.total.toLocaleString("en")}` : "";
  return (
    <span class="busy">
      {progress?.total ? (
        <progress aria-label="Progress" value={progress.done} max={progress.total} />
      ) : (
        <progress aria-label="Progress" />
      )}
      {onStop && progress && (
        <small>
          {(progress.total !== null || progress.done > 0) && progress.done.toLocaleString("en")}
          {total} {progress.unit}
        </small>
      )}
      <button type="button" onClick={onStop ?? (() => job.cancel())}>
        Stop
      </button>
    </span>
  );
}
