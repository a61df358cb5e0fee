/** What the form of any value gets. */
import type { Field, Shape, Toml } from "../engine/protocol";
import { isAmendment, type Update } from "../fight/amendment";
import { get, isTable } from "../fight/toml";

export interface Offers {
  /** Whether the record of this name is offered, in the place of the one that is there or `asAnother`. */
  has: (name: string, asAnother: boolean) => boolean;
  sectionOf: (name: string) => string;
  /** Whether they are only a special few, which take no qualifier. */
  isFew: boolean;
}

export interface ValueProps {
  shape: Shape;
  field: Field;
  label: string;
  own: Toml | undefined;
  inherited?: Toml | null;
  amends?: boolean;
  merges?: boolean;
  /** Without this, a menu of records has all of them, in one list. */
  offers?: Offers;
  onChange: (update: Update) => void;
}

/** Whether the value is, or is to be, an amendment of the one that is inherited. */
export function isAmending({ own, amends = false }: ValueProps, ownKeys?: string[]): boolean {
  return own === undefined ? amends : isAmendment(own, ownKeys);
}

/** A table is written entry by entry, or as one value for all. */
export const entryOf = (table: Toml | null | undefined, key: string): Toml | undefined =>
  isTable(table) ? (get(table, key) ?? get(table, "else")) : (table ?? undefined);
