/** Picks some of the libraries' units, by menus for the columns that the rules' form filters by. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { plainForm, sizeOf, valuesIn } from "../../fight/forms";
import { Captioned, Select, TextInput } from "../../parts/inputs";
import { caption } from "../../parts/wording";
import { isTyping } from "../../work/views";
import { given } from "./state";

const TYPED = " typed";

const isNumeric = (column: string): boolean => valuesIn(column).every((value) => Number.isFinite(sizeOf(value)));

/** The filter as a study takes it, which is empty for all units, and its menus. `without` is a column that is not offered. */
export function useFilter(without?: string): [string, JSX.Element] {
  const [chosen, setChosen] = useState<Record<string, string>>({});
  const columns = plainForm.value.filters.filter((column) => column !== without);
  const bind = (key: string, label: string) => ({
    label,
    value: chosen[key] ?? "",
    onChange: (text: string) => setChosen({ ...chosen, [key]: text }),
  });
  const conditions = columns.flatMap((column) => {
    const [one, from, to] = [column, `${column} from`, `${column} to`].map((key) => chosen[key]);
    const [low, high] = from && to && sizeOf(from) > sizeOf(to) ? [to, from] : [from, to];
    return [one && `${column}=${one}`, low && `${column}>=${low}`, high && `${column}<=${high}`];
  });
  const menus = columns.flatMap((column) =>
    (isNumeric(column) ? [" from", " to"] : [""]).map((end) => (
      <Captioned key={column + end} caption={caption(column) + end}>
        <Select {...bind(column + end, caption(column) + end)} options={[["", "any"], ...valuesIn(column)]} />
      </Captioned>
    )),
  );
  const form = (
    <>
      <div class="item">{menus}</div>
      {(isTyping.value || chosen[TYPED]) && (
        <Captioned caption="Only where">
          <TextInput {...bind(TYPED, "Only where")} placeholder="health<100 and name=*giant*" />
        </Captioned>
      )}
    </>
  );
  return [[...conditions, given(chosen[TYPED] ?? "")].filter(Boolean).join(" and "), form];
}
