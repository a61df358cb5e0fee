/** What the workbench needs beyond the public API. This is its plumbing, and may change in any version. */
export { IMPORTERS } from "./engine/download.js";
export { fault, inWords, WaroddsError } from "./engine/errors.js";
export { ask, loading, type Bench } from "./engine/pool.js";
export type * from "./engine/protocol.js";
export { Study } from "./engine/study.js";
export { isWorkbook } from "./sources.js";
