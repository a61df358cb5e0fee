/** A menu for each column of a sheet, which says what stat it gives. */
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { ask } from "../engine/pool";
import { fieldsOf, outline, parsed, rulesName } from "../fight/current";
import { present, recordIn } from "../fight/phrases";
import { mapColumn, mappedIn } from "../files/own";
import { Fold } from "../parts/Fold";
import { Captioned, Select, WholeInput } from "../parts/inputs";
import { caption, label, listed } from "../parts/wording";
import { files } from "../work/current";
import { isTyping } from "../work/views";

/** So many stats of the first record in a list can be picked. Any other path can be typed. */
const STATS_OF_A_RECORD = 4;

type Column = [title: string, stat: string | null];

/** What the engine finds in a sheet, as it is mapped now. A file that is no sheet has none. */
export function useColumns(path: string): Column[] {
  const [columns, setColumns] = useState<Column[]>([]);
  const [text, rules, mapped] = [files.value?.[path], rulesName.value, mappedIn(parsed.value?.document, path)];
  useEffect(() => {
    if (text === undefined || rules === "") return setColumns([]);
    const reading = new AbortController();
    ask("columns", { files: files.peek(), path, rules, columns: mapped }, reading.signal).then(
      setColumns,
      () => reading.signal.aborted || setColumns([]),
    );
    return () => reading.abort();
  }, [path, text, rules, mapped.join()]);
  return columns;
}

function stats(): [string, string][] {
  const fields = outline.value?.rules.unit ?? [];
  const list = fields.find(({ type }) => present(type).kind === "list" && recordIn(type));
  const inner = (fieldsOf(recordIn(list?.type) ?? "") ?? []).slice(0, STATS_OF_A_RECORD);
  const options = [
    ...[...new Set([...fields.map(({ key }) => key), "cost", "abilities"])].map((key) => [key, caption(key)]),
    ...inner.map(({ key }) => [`${list?.key}[1].${key}`, `${caption(list?.key ?? "")}, the first: ${label(key)}`]),
  ] as [string, string][];
  return [["", "Not used"], ...options.sort(([, a], [, b]) => a.localeCompare(b))];
}

/** What to do, while a stat that every unit needs has no column. */
export function whatLacks(columns: Column[]): string | undefined {
  const has = (key: string) => columns.some(([, stat]) => stat?.split(/[.[]/)[0] === key);
  const lacking = outline.value?.rules.unit.filter((it) => it.isRequired && !has(it.key)) ?? [];
  if (columns.length === 0 || lacking.length === 0 || has("like")) return undefined;
  return `Say which column has ${listed(lacking.map(({ key }) => label(key)))}.`;
}

/** It opens by itself while a column is unused or lacking. */
export function Columns({ path, columns }: { path: string; columns: Column[] }): JSX.Element | null {
  if (columns.length === 0) return null;
  const lacking = whatLacks(columns);
  const used = columns.filter(([, stat]) => stat !== null).length;
  const row = ([title, stat]: Column) => {
    const props = {
      label: `The column ${title}`,
      value: stat ?? "",
      onChange: (next: string) => void mapColumn(path, title, next || null, stat),
    };
    return (
      <Captioned key={title} caption={title}>
        {isTyping.value ? <WholeInput {...props} placeholder="Not used" /> : <Select {...props} options={stats()} />}
      </Captioned>
    );
  };
  return (
    <Fold
      title={`What each column is (${used} of ${columns.length} used)`}
      isOpen={used < columns.length || lacking !== undefined}
    >
      {() => (
        <>
          {lacking && <p class="fault">{lacking}</p>}
          <div class="fields">{columns.map(row)}</div>
        </>
      )}
    </Fold>
  );
}
