/** Colours and completions. They go by the look of words alone: the engine is what reads the rules. */
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

import { outline } from "../fight/current";

const KEYWORDS =
  `all and any battle break by choose const continue count first last list sum descending draw else enum extend extends fn for format given if in log
  mark match measure mod not of open or param part rating record replace require return rounds sealed sides standings summons table tally then
  unit use var where while win as ask assume cancel event events expect knobs lasts on order question raise rolls secret setup stacks test together trait verdict
  form labels phrase stages`.split(/\s+/);
const TYPES = "int number real bool dice text bag side template".split(" ");
const SCENARIO_KEYS =
  "title rules library best maximise minimise seed params sides side_stats traits measures expect summons moves name like count cost".split(
    " ",
  );

const rules = StreamLanguage.define(
  simpleMode({
    start: [
      { regex: /#.*/, token: "comment" },
      { regex: /"(?:[^\\"]|\\.)*"?|'(?:[^\\']|\\.)*'?/, token: "string" },
      { regex: /\d*d\d[\w!]*|\d+(?:\.\d+)?%?/, token: "number" },
      { regex: /(?:true|false|none)\b/, token: "atom" },
      { regex: new RegExp(`(?:${KEYWORDS.join("|")})\\b`), token: "keyword" },
      { regex: /[A-Z]\w*/, token: "typeName" },
      { regex: /\w+/, token: "variableName" },
      { regex: /[{[(]/, indent: true },
      { regex: /[}\])]/, dedent: true },
    ],
    languageData: { commentTokens: { line: "#" }, indentOnInput: /^\s*[}\])]$/ },
  }),
);

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
  { tag: [tags.keyword, tags.propertyName], color: "var(--accent)" },
  { tag: tags.string, color: "var(--text-green)" },
  { tag: [tags.number, tags.atom], color: "var(--text-orange)" },
  { tag: tags.typeName, color: "var(--text-purple)" },
]);

export function language(path: string): Extension {
  const grammar = path.endsWith(".rules") ? rules : path.endsWith(".toml") ? StreamLanguage.define(toml) : [];
  return [grammar, syntaxHighlighting(colours)];
}

export function completions(path: string, context: CompletionContext): CompletionResult | null {
  const [word, known] = [context.matchBefore(/\w*/), outline.peek()];
  if (!word || (word.from === word.to && !context.explicit) || context.matchBefore(/#.*/)) return null;
  const plain =
    (type: string) =>
    (label: string): Completion => ({ label, type });
  const words = (known?.rules.words ?? []).map((it) => ({ ...it, info: it.info || undefined }));
  if (path.endsWith(".rules"))
    return {
      from: word.from,
      options: [...KEYWORDS.map(plain("keyword")), ...TYPES.map(plain("type")), ...words],
      validFor: /^\w*$/,
    };
  if (!path.endsWith(".toml")) return null;
  const text = context.matchBefore(/[=[,]\s*["'][^"']*/);
  if (text) {
    const names = Object.values(known?.library.names ?? {})
      .flat()
      .map(plain("constant"));
    return {
      from: text.from + text.text.search(/["']/) + 1,
      options: [...names, ...words.filter((it) => it.type === "enum")],
    };
  }
  const fields = known
    ? [
        known.rules.unit,
        known.rules.side,
        known.rules.params,
        ...Object.values({ ...known.rules.records, ...known.rules.traits }),
      ].flat()
    : [];
  const keys = fields.map((field): Completion => ({
    label: field.key,
    type: "property",
    info: field.doc || undefined,
  }));
  return { from: word.from, options: [...SCENARIO_KEYS.map(plain("keyword")), ...keys], validFor: /^\w*$/ };
}
