/** The engine and the importers come in xz, which is smaller than what a static host would send. */
import { platform } from "#platform";
import { XzReadableStream } from "xz-decompress";

// These paths are from the built files. Bundlers find them by this form.
export const ENGINE = new URL("../engine_bg.wasm.xz", import.meta.url);
export const IMPORTERS = new URL("../importers_bg.wasm.xz", import.meta.url);

export async function download(url: URL): Promise<ArrayBuffer> {
  return new Response(new XzReadableStream(await platform.open(url))).arrayBuffer();
}
