/** The engine and the importers come in xz, which is smaller than what a static host would send. */
import { XzReadableStream } from "xz-decompress";

export async function download(url: string): Promise<ArrayBuffer> {
  const { ok, body } = await fetch(url);
  if (!ok || !body) throw new Error(`${url} could not be fetched`);
  return new Response(new XzReadableStream(body)).arrayBuffer();
}
