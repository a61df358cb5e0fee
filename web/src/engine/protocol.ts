/** What the engine is asked and answers. */
import { fault, WaroddsError, type Fault } from "warodds/workbench";

export type * from "warodds/workbench";
export { inWords, isWorkbook } from "warodds/workbench";

/** An index past the end of any list, at which an edit adds to it. */
export const END = 2 ** 32 - 1;

export function faultsOf(error: unknown): Fault[] {
  return error instanceof WaroddsError ? error.faults : [fault(error instanceof Error ? error.message : String(error))];
}
