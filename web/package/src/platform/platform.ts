/** All that differs between Node and a browser. `#platform` is whichever of the two the package is built for. */

/** A worker, as the thread that made it sees it. */
export interface Thread {
  post(message: unknown): void;
  /** `fail` gets no reason if the worker's script did not arrive. A thread with no listeners does not keep a program running. */
  listen(listeners?: { hear: (message: unknown) => void; fail: (why?: string) => void }): void;
  end(): void;
}

/** A file that a caller names, and a way to those around it. Paths are as the engine joins them, with forward slashes. */
export interface Location {
  path: string;
  read(path: string): Promise<Uint8Array | undefined>;
}

export interface Platform {
  cores: number;
  spawn(): Thread;
  /** In a worker: calls `hear` with each message, and gives the function that answers. */
  serve(hear: (message: unknown) => void): (message: unknown) => void;
  /** Opens one of the package's own files. */
  open(url: URL): Promise<ReadableStream<Uint8Array>>;
  locate(file: string | URL): Location;
}
