import type { Platform } from "./platform.js";

export const platform: Platform = {
  cores: navigator.hardwareConcurrency || 2,

  spawn() {
    // Bundlers look for a call of just this form.
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    return {
      post: (message) => worker.postMessage(message),
      listen(listeners) {
        worker.onmessage = ({ data }) => listeners?.hear(data);
        worker.onerror = (event) => {
          event.preventDefault();
          listeners?.fail(event.message);
        };
      },
      end: () => worker.terminate(),
    };
  },

  serve(hear) {
    onmessage = ({ data }) => hear(data);
    return (message) => postMessage(message);
  },

  async open(url) {
    const { ok, body } = await fetch(url);
    if (!ok || !body) throw new Error(`${url.href} could not be fetched`);
    return body;
  },

  locate(file) {
    const { origin, pathname } = new URL(file, location.href);
    // The name of a built-in example has no dot, and stays as it is.
    const path = typeof file === "string" && !file.includes(".") ? file : decodeURIComponent(pathname);
    const read = async (wanted: string) => {
      // A scenario can name files only on its own site.
      const response = await fetch(`${origin}/${wanted.split("/").filter(Boolean).map(encodeURIComponent).join("/")}`);
      return response.ok ? new Uint8Array(await response.arrayBuffer()) : undefined;
    };
    return { path, read };
  },
};
