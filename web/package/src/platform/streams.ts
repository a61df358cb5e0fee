/** The reader of xz imports Node's module of streams even where it does not need it. This stands in for that. */
export const { ReadableStream } = globalThis;
