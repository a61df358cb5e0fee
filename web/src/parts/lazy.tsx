import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";

/** A view whose code is loaded when it is first shown. */
export function lazy<Props extends object>(
  load: () => Promise<{ default: FunctionComponent<Props> }>,
): FunctionComponent<Props> {
  const loaded = signal<{ default: FunctionComponent<Props> } | "failed" | null>(null);
  return function Lazy(props) {
    if (loaded.value === "failed") return <p role="alert">This part could not be loaded. Try reloading the page.</p>;
    if (loaded.value) return <loaded.value.default {...props} />;
    void load()
      .catch(() => "failed" as const)
      .then((result) => (loaded.value = result));
    return null;
  };
}
