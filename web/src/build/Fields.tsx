/** Forms for any value that rules can declare. Records and values hold each other, so they share this file. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Fault, Field, Shape, Table, Toml } from "../engine/protocol";
import { adding, amendedItems, ownItems, within, type Update } from "../fight/amendment";
import { fieldsOf, outline, statsOf } from "../fight/current";
import { gist, present } from "../fight/phrases";
import { folded, get, isTable, items, nameOf, textOf, withKey } from "../fight/toml";
import { FaultNote } from "../parts/Faults";
import { Fold } from "../parts/Fold";
import { Check, LinkButton, Menu, NameInput, Remove, Select, TextInput, WholeInput } from "../parts/inputs";
import { NumberInput } from "../parts/NumberInput";
import { caption, inQuotes, label as labelOf } from "../parts/wording";
import { Bag, Members } from "./Collections";
import { placeOf } from "./map/drawing";
import { NameMenu } from "./NameMenu";
import { firstRecord, firstValue } from "./starting";
import { entryOf, isAmending, type ValueProps } from "./value";

interface FieldsProps {
  fields: Field[];
  own: Toml | undefined;
  /** What it has where it says nothing itself. Without this, those are the defaults. */
  inherited?: Table;
  /** Whether that may follow formulas, so that a change to a part of a value must leave the rest of it unsaid. */
  amends?: boolean;
  /** Whether a table keeps the inherited entries that it leaves out. That of a record which is `like` another does not. */
  merges?: boolean;
  /** The keys to show even if it does not give them. */
  common: (field: Field) => boolean;
  /** Each title with its keys. The first group is shown with the common keys, and the others fold away. */
  groups?: [string, string[]][];
  /** The keys that have a form of their own elsewhere. */
  omitted?: string[];
  offers?: (key: string) => ValueProps["offers"];
  faultOf?: (key: string) => Fault | undefined;
  onChange: (key: string, update: Update) => void;
  /** It gets `null` for the name that is inherited. */
  onRename?: (name: string | null) => void;
}

const NO_FIELDS = ["name", "like", "left_out"];

export const plainField = (key: string, type: Shape, doc: string): Field => ({
  key,
  doc,
  type,
  isRequired: false,
  default: null,
  least: 0,
  most: null,
});

/** Those that are common or given come first, and the rest fold away. */
export function Fields(props: FieldsProps): JSX.Element {
  const { own, inherited, amends = false, merges, common, omitted = [], faultOf, onChange, onRename } = props;
  const fields = props.fields.filter(({ key }) => !omitted.includes(key));
  const inOrder = (keys: string[]) => keys.flatMap((key) => fields.find((field) => field.key === key) ?? []);
  const [[, firstKeys] = ["", []], ...groups] = props.groups ?? [];
  const isGrouped = ({ key }: Field) => props.groups?.some(([, keys]) => keys.includes(key)) ?? false;
  const [search, setSearch] = useState("");
  // A field must not jump out of the fold while it is being typed in.
  const [touched] = useState(new Set<string>());
  const isFirst = (field: Field) =>
    !isGrouped(field) && (common(field) || (get(own, field.key) !== undefined && !touched.has(field.key)));
  const row = (field: Field) => {
    const change = (update: Update) => {
      if (!isFirst(field)) touched.add(field.key);
      onChange(field.key, update);
    };
    return (
      <Row
        key={field.key}
        field={field}
        own={get(own, field.key)}
        inherited={get(inherited, field.key) ?? field.default}
        amends={amends}
        merges={merges}
        offers={props.offers?.(field.key)}
        fault={faultOf?.(field.key)}
        onChange={change}
        onRename={field.key === "name" ? onRename : undefined}
      />
    );
  };
  // A key that the rules do not have must be in view, so that it can be taken out.
  const strays = Object.keys(isTable(own) ? own : {})
    .filter(
      (key) => !NO_FIELDS.includes(folded(key)) && !props.fields.some((field) => folded(field.key) === folded(key)),
    )
    .map((key) => plainField(key, { kind: "text" }, ""));
  const rest = fields.filter((field) => !isFirst(field) && !firstKeys.includes(field.key));
  const isFound = (field: Field) =>
    search === ""
      ? !isGrouped(field)
      : folded(`${field.key} ${labelOf(field.key)} ${field.doc}`).includes(folded(search));
  const [names, given] = [true, false].map((isName) =>
    fields.filter((it) => isFirst(it) && (it.key === "name") === isName),
  );
  const title = ([name, keys]: [string, string[]]) => (
    <>
      {name} {keys.some((key) => get(own, key) !== undefined) && <small>changed</small>}
    </>
  );
  return (
    <>
      <div class="fields">{[...(names ?? []), ...inOrder(firstKeys), ...(given ?? []), ...strays].map(row)}</div>
      {groups.map(([name, keys]) => (
        <Fold key={name} title={title([name, keys])} isOpen={keys.some((key) => faultOf?.(key))}>
          {() => <div class="fields">{inOrder(keys).map(row)}</div>}
        </Fold>
      ))}
      {rest.length > 0 && (
        <Fold title={groups.length > 0 ? "Everything else" : `${rest.length} more`}>
          {() => (
            <>
              {rest.length > 12 && (
                <TextInput
                  label="Find a field"
                  placeholder="Find a field"
                  value={search}
                  onChange={setSearch}
                  isSearch
                />
              )}
              <div class="fields">{rest.filter(isFound).map(row)}</div>
            </>
          )}
        </Fold>
      )}
    </>
  );
}

const isPart = (shape: Shape): boolean =>
  shape.kind === "record" && Boolean(outline.value?.rules.parts.includes(shape.name));
const isWide = (shape: Shape): boolean => ["list", "bag", "table", "record"].includes(present(shape).kind);

function Row(
  props: Omit<ValueProps, "shape" | "label"> & Pick<FieldsProps, "onRename"> & { fault?: Fault },
): JSX.Element {
  const { field, own, inherited, onChange, onRename } = props;
  const label = caption(field.key);
  const canReset = own !== undefined && !field.isRequired;
  return (
    <div class={isWide(field.type) ? "field wide" : "field"} role="group" aria-label={label}>
      <span class={own === undefined ? "caption" : "caption own"}>
        <span aria-hidden="true">{label}</span>
        {canReset && (
          <LinkButton label={`Reset ${label}`} onClick={() => (onRename ? onRename(null) : onChange(() => null))}>
            reset
          </LinkButton>
        )}
      </span>
      {onRename ? (
        <NameInput class="" label={label} value={textOf(own ?? inherited)} onChange={onRename} />
      ) : (
        <Value {...props} shape={field.type} label={label} />
      )}
      <FaultNote fault={props.fault} />
      {field.doc && <small>{inQuotes(field.doc)}</small>}
    </div>
  );
}

function Value(props: ValueProps): JSX.Element {
  const { field, label, own, inherited } = props;
  const [shape, value] = [present(props.shape), own ?? inherited ?? undefined];
  const typed = { label, value: textOf(own), placeholder: textOf(inherited) };
  const set = (next: Toml | null) => props.onChange(() => next);
  const isNumber = (text: string) => String(Number(text)) === text && Number.isFinite(Number(text));
  const fromText = (text: string) =>
    set(text === "" ? null : shape.kind !== "text" && isNumber(text) ? Number(text) : text);
  if (typeof own === "string" && own.startsWith("=") && shape.kind !== "int")
    return <TextInput {...typed} onChange={fromText} />;
  switch (shape.kind) {
    case "int":
    case "number":
      return (
        <NumberInput
          {...typed}
          least={field.least}
          most={field.most}
          step={shape.kind === "number" && (field.most ?? 2) <= 1 ? 0.05 : 1}
          isFractional={shape.kind === "number"}
          takesFormulas
          onChange={fromText}
        />
      );
    case "bool":
      return (
        <Check isOn={["true", "yes", "1"].includes(folded(textOf(value)))} onChange={set}>
          <span class="unseen">{label}</span>
        </Check>
      );
    case "enum":
      return (
        <Select
          label={label}
          value={folded(textOf(value))}
          options={props.shape.kind === "optional" ? ["none", ...shape.options] : shape.options}
          onChange={set}
        />
      );
    case "list":
      return <List {...props} shape={shape.item} />;
    case "bag": {
      const shown = isAmending(props) ? inherited : value;
      const Shown = isTable(shown) || items(shown).length === 0 ? Bag : List;
      return <Shown {...props} shape={shape.item} />;
    }
    case "table": {
      const Shown = shape.item.kind === "bool" ? Members : Entries;
      return <Shown {...props} shape={shape.item} keys={shape.keys} />;
    }
    case "record":
      return <RecordValue {...props} name={shape.name} />;
    case "cell": {
      const shown = (place?: Toml | null) => items(place).map(textOf).join(", ");
      const hint = placeOf(inherited) ? shown(inherited) : "column, row";
      return (
        <WholeInput
          label={label}
          value={shown(own)}
          placeholder={hint}
          onChange={(text) => set(placeOf(text) ?? (text || null))}
        />
      );
    }
    default:
      return <TextInput {...typed} onChange={fromText} />;
  }
}

function List(props: ValueProps): JSX.Element {
  const { shape, field, label, own, inherited, onChange } = props;
  const fields = shape.kind === "record" ? fieldsOf(shape.name) : undefined;
  const beneath = inherited === "none" ? [] : items(inherited);
  const names = (shape.kind === "record" && outline.value?.library.names[shape.name]) || [];
  const whole = (value?: Toml): Toml[] => (value === undefined ? beneath : value === "none" ? [] : items(value));
  // A list of parts is written whole, as a sheet has it. What it lacks is then filled in.
  const amends = isAmending(
    isPart(shape) ? { ...props, amends: false } : props,
    fields?.map(({ key }) => key),
  );
  const offered = names.filter((name) => props.offers?.has(name, true) ?? true);
  const isPlain = shape.kind !== "record" || !(shape.name in (outline.value?.rules.records ?? {}));
  const shown = amends ? amendedItems(own, beneath, isPlain) : ownItems(whole(own), whole);
  const add = (item: Toml) => onChange(amends ? adding(item) : (now) => [...whole(now), item]);
  return (
    <div class="list">
      {shown.map((item, place) => (
        <div class="item" key={place}>
          <Value
            shape={shape}
            field={field}
            label={`${label} ${place + 1}`}
            own={item.own}
            inherited={item.inherited}
            amends={item.inherited !== undefined}
            merges={item.inherited !== undefined}
            offers={props.offers}
            onChange={(update) => onChange(item.change(update))}
          />
          <Remove label={`${label} ${place + 1}`} onClick={() => onChange(item.remove)} />
        </div>
      ))}
      <div class="bar">
        {offered.length > 0 && (
          <Menu
            label={`Add to ${label}`}
            prompt="Add…"
            options={offered}
            sectionOf={props.offers?.sectionOf}
            onChoose={add}
          />
        )}
        {names.length === 0 ? (
          <LinkButton label={`Add to ${label}`} onClick={() => add(firstValue(shape, field))}>
            + Add
          </LinkButton>
        ) : (
          fields &&
          !isPart(shape) && (
            <LinkButton label={`Add your own to ${label}`} onClick={() => add(firstRecord(fields))}>
              + Add your own
            </LinkButton>
          )
        )}
      </div>
    </div>
  );
}

function Entries(props: ValueProps & { keys: string[] }): JSX.Element {
  const { shape, field, label, keys, own, inherited, merges, onChange } = props;
  // Any table keeps the defaults that it leaves out.
  const first = merges || inherited === field.default ? undefined : inherited;
  const asTable = (value = first): Toml | undefined =>
    isTable(value) ? value : value === undefined || value === null ? undefined : { else: value };
  return (
    <div class="fields">
      {keys.map((key) => (
        <div class="field" key={key}>
          <span class="caption" aria-hidden="true">
            {caption(key)}
          </span>
          <Value
            shape={shape}
            field={field}
            label={`${label}: ${key}`}
            own={entryOf(own, key)}
            inherited={entryOf(inherited, key)}
            onChange={(update) => onChange((now) => within(key, update)(asTable(now)))}
          />
        </div>
      ))}
    </div>
  );
}

/** A record shows its first fields, and whichever set it apart. */
export const isTelling =
  (fields: Field[], stats?: Table) =>
  (field: Field): boolean =>
    field.isRequired || fields.indexOf(field) < 3 || get(stats, field.key) !== undefined;

/** A record is given by its name, or written out, or is the inherited one with some changes. */
function RecordValue(props: ValueProps & { name: string }): JSX.Element {
  const { name, label, own, inherited, onChange } = props;
  const described = [own, inherited].map((it) =>
    textOf(get(it ?? undefined, "like") ?? get(it ?? undefined, "name") ?? it),
  );
  const fields = described.map((it) => fieldsOf(name, it)).find((it) => it !== undefined);
  const names = outline.value?.library.names[name];
  const [isOpened, setOpened] = useState(false);
  const isThere = (value?: Toml | null) => isTable(value) || !["", "none"].includes(textOf(value));
  const amends =
    isThere(inherited) &&
    isAmending(
      props,
      fields?.map(({ key }) => key),
    );
  const value = amends ? inherited : (own ?? inherited);
  if (!fields || !(isTable(value) || (amends && (isOpened || own !== undefined)))) {
    const [text, Input] = [textOf(value), isThere(inherited) ? NameInput : TextInput];
    const offered = (names ?? []).filter((it) => props.offers?.has(it, false) ?? true);
    const writeOut = () => onChange(() => (isThere(value) ? { like: text } : firstRecord(fields ?? [])));
    return (
      <span class="item grow">
        {fields && names?.[0] ? (
          <NameMenu
            record={name}
            label={label}
            value={text}
            names={[...(props.shape.kind === "optional" ? ["none"] : []), ...offered]}
            hasQualifiers={!props.offers?.isFew}
            sectionOf={props.offers?.sectionOf}
            onChange={(next) => onChange(() => next)}
          />
        ) : (
          <Input
            class=""
            label={label}
            value={text}
            suggestions={names}
            onChange={(next) => onChange(() => next || null)}
          />
        )}
        {fields && (isThere(value) || !isPart(present(props.shape))) && (
          <LinkButton
            label={`${isThere(value) ? "Change" : "Write out"} ${label}`}
            onClick={amends ? () => setOpened(true) : writeOut}
          >
            {isThere(value) ? "details" : "write out"}
          </LinkButton>
        )}
      </span>
    );
  }
  const changesIn = (now?: Toml) => (amends ? get(now, "change") : (now ?? value));
  const [changes, model] = [changesIn(own) ?? {}, textOf(amends ? value : get(value, "like"))];
  const beneath = amends && isTable(value) ? value : statsOf(name, model);
  const change = (key: string, update: Update) =>
    onChange(amends ? within("change", within(key, update)) : (now) => within(key, update)(changesIn(now) ?? {}) ?? {});
  // The name of another of the libraries' records means that one, and not this one under its name.
  const rename = (next: string | null) => {
    const called = (text: string | null) => names?.find((it) => folded(it) === folded(text ?? ""));
    const [old, other] = [called(model || (amends ? nameOf(value ?? "") : "")), called(next)];
    if (old === undefined || other === undefined || other === old) return change("name", () => next);
    const kept = withKey(withKey(isTable(changes) ? changes : {}, "name", null), "like", null);
    setOpened(false);
    onChange(() => (Object.keys(kept).length > 0 ? { like: other, ...kept } : other));
  };
  const stats = { ...beneath, ...(isTable(changes) && changes) };
  const isBare = Object.keys(isTable(changes) ? changes : {}).every((key) => NO_FIELDS.includes(key));
  const title = (
    <>
      {nameOf(stats) || model || caption(name)}{" "}
      <small>
        {model !== "" && nameOf(stats) !== model && `like ${model}, `}
        {gist(name, stats)}
      </small>
    </>
  );
  return (
    <Fold title={title} isOpen={isOpened || (!amends && isBare)}>
      {() => (
        <Fields
          fields={fields}
          own={changes}
          inherited={beneath}
          amends={amends || model !== ""}
          merges={amends}
          common={isTelling(fields, beneath)}
          onChange={change}
          onRename={rename}
        />
      )}
    </Fold>
  );
}
