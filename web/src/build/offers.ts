/** What the menu of one of a unit's stats has, by its form's `narrow` and `menu`. */
import type { UnitForm, Whole } from "../engine/protocol";
import { get, isTable, items, nameOf, textOf } from "../fight/toml";
import { caption } from "../parts/wording";
import { keyOf } from "./Levels";
import type { Offers } from "./value";

export function offersOf(stat: string, form: UnitForm, whole?: Whole): Offers {
  const [[other, key] = [], { only, sections } = { only: null, sections: null }] = [
    form.narrowings[stat],
    form.menus[stat],
  ];
  // A narrowed menu has only what goes with the unit's other stat, and one for each of those.
  const goesWithOther = (name: string, asAnother: boolean) => {
    if (other === undefined || key === undefined) return true;
    const keysIn = (of: string) => {
      const value = get(whole?.stats, of);
      return (isTable(value) ? Object.keys(value) : items(value).map(nameOf)).map((it) => keyOf(of, it, key));
    };
    const own = keyOf(stat, name, key);
    return own === undefined || (keysIn(other).includes(own) && !(asAnother && keysIn(stat).includes(own)));
  };
  const sectionOf = (name: string) => {
    const value = sections === null ? undefined : keyOf(stat, name, sections);
    return value === undefined ? "" : caption(sections ?? "") + (value === true ? "" : ` ${textOf(value)}`);
  };
  return {
    has: (name, asAnother) =>
      goesWithOther(name, asAnother) && (!only || (keyOf(stat, name, only[0]) === true) === only[1]),
    sectionOf,
    isFew: other !== undefined || only?.[1] === true,
  };
}
