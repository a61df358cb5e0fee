/** A link's fragment is `work=` and the work's text, deflated and in URL-safe base 64. */
import { fromText, MOST_BYTES, toText, type Work } from "./work";

const START = "#work=";

export function hasWork(fragment: string): boolean {
  return fragment.startsWith(START);
}

export async function toFragment(work: Work): Promise<string> {
  const text = new Blob([toText(work)]);
  if (text.size > MOST_BYTES)
    throw new Error(`This work is too large for a link: the limit is ${MOST_BYTES >> 20} MB.`);
  const packed = await new Response(text.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const binary = Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join("");
  return START + btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function fromFragment(fragment: string): Promise<Work> {
  const [chunks, decoder] = [[] as string[], new TextDecoder()];
  let size = 0;
  try {
    // A chat program may take the full stop or the bracket after a link for a part of it.
    const code = /^[\w-]*/.exec(fragment.slice(START.length))?.[0] ?? "";
    const binary = atob(code.replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]).stream();
    const reader = packed.pipeThrough(new DecompressionStream("deflate")).getReader();
    // A few bytes can inflate to gigabytes, so they are counted as they come.
    for (let next = await reader.read(); !next.done && size <= MOST_BYTES; next = await reader.read()) {
      size += next.value.length;
      chunks.push(decoder.decode(next.value, { stream: true }));
    }
    await reader.cancel();
  } catch {
    throw new Error("it is damaged or cut short");
  }
  if (size > MOST_BYTES) throw new Error(`it holds more than ${MOST_BYTES >> 20} MB`);
  return fromText(chunks.join(""));
}
