/** Forms for any value that rules can declare. Records and values hold each other, so they share this file. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Fault, Field, Shape, Table, Toml } from "../engine/protocol";
import { outline, statsOf } from "../fight/current";
import { folded, get, gist, isTable, items, nameOf, spoken, textOf, withKey } from "../fight/toml";
import { FaultNote } from "../parts/Faults";
import { Fold } from "../parts/Fold";
import { Check, LinkButton, Menu, Remove, Select, TextInput } from "../parts/inputs";
import { NumberInput } from "../parts/NumberInput";
import { firstRecord, firstValue } from "./starting";

interface FieldsProps {
  fields: Field[];
  own: Toml | undefined;
  /** What it has where it says nothing itself. Without this, those are the defaults. */
  inherited?: Table;
  /** The keys to show even if it does not give them. */
  common: (field: Field) => boolean;
  faultOf?: (key: string) => Fault | undefined;
  onChange: (key: string, value: Toml | null) => void;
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
export function Fields({ fields, own, inherited, common, faultOf, onChange }: FieldsProps): JSX.Element {
  const [search, setSearch] = useState("");
  // A field must not jump out of the fold while it is being typed in.
  const [touched] = useState(new Set<string>());
  const isFirst = (field: Field) => common(field) || (get(own, field.key) !== undefined && !touched.has(field.key));
  const row = (field: Field) => {
    const change = (value: Toml | null) => {
      if (!isFirst(field)) touched.add(field.key);
      onChange(field.key, value);
    };
    return (
      <Row
        key={field.key}
        field={field}
        own={get(own, field.key)}
        inherited={get(inherited, field.key) ?? field.default}
        fault={faultOf?.(field.key)}
        onChange={change}
      />
    );
  };
  // A key that the rules do not have must be in view, so that it can be taken out.
  const strays = Object.keys(isTable(own) ? own : {})
    .filter((key) => !NO_FIELDS.includes(folded(key)) && !fields.some((field) => folded(field.key) === folded(key)))
    .map((key) => plainField(key, { kind: "text" }, ""));
  const rest = fields.filter((field) => !isFirst(field));
  const isFound = (field: Field) => folded(`${field.key} ${field.doc}`).includes(folded(search));
  return (
    <>
      <div class="fields">{[...fields.filter(isFirst), ...strays].map(row)}</div>
      {rest.length > 0 && (
        <Fold title={`${rest.length} more`}>
          {() => (
            <>
              {rest.length > 12 && (
                <TextInput label="Find a field" placeholder="Find a field" value={search} onChange={setSearch} />
              )}
              <div class="fields">{rest.filter(isFound).map(row)}</div>
            </>
          )}
        </Fold>
      )}
    </>
  );
}

const present = (shape: Shape): Shape => (shape.kind === "optional" ? shape.item : shape);
const isWide = (shape: Shape): boolean => ["list", "bag", "table", "record"].includes(present(shape).kind);

function Row(props: {
  field: Field;
  own?: Toml;
  inherited: Toml | null;
  fault?: Fault;
  onChange: (value: Toml | null) => void;
}): JSX.Element {
  const { field, own, inherited, onChange } = props;
  const label = spoken(field.key);
  return (
    <div class={isWide(field.type) ? "field wide" : "field"} role="group" aria-label={label}>
      <span class={own === undefined ? "caption" : "caption own"}>
        <span aria-hidden="true">{label}</span>
        {own !== undefined && !field.isRequired && (
          <LinkButton label={`Reset ${label}`} onClick={() => onChange(null)}>
            reset
          </LinkButton>
        )}
      </span>
      <Value shape={field.type} field={field} label={label} own={own} inherited={inherited} onChange={onChange} />
      <FaultNote fault={props.fault} />
      {field.doc && <small>{field.doc.replaceAll("`", "")}</small>}
    </div>
  );
}

interface ValueProps {
  shape: Shape;
  field: Field;
  label: string;
  own: Toml | undefined;
  inherited?: Toml | null;
  onChange: (value: Toml | null) => void;
}

function Value(props: ValueProps): JSX.Element {
  const { field, label, own, inherited, onChange } = props;
  const [shape, value, isOptional] = [
    present(props.shape),
    own ?? inherited ?? undefined,
    props.shape.kind === "optional",
  ];
  const typed = { label, value: textOf(own), placeholder: textOf(inherited) };
  const fromText = (text: string) =>
    onChange(
      text === ""
        ? null
        : shape.kind !== "text" && String(Number(text)) === text && Number.isFinite(Number(text))
          ? Number(text)
          : text,
    );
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
          onChange={fromText}
        />
      );
    case "bool":
      return (
        <Check isOn={["true", "yes", "1"].includes(folded(textOf(value)))} onChange={onChange}>
          <span class="unseen">{label}</span>
        </Check>
      );
    case "enum":
      return (
        <Select
          label={label}
          value={folded(textOf(value))}
          options={isOptional ? ["none", ...shape.options] : shape.options}
          onChange={onChange}
        />
      );
    case "list":
      return <List {...props} shape={shape.item} values={value === "none" ? [] : items(value)} />;
    case "bag":
      return isTable(value) || items(value).length === 0 ? (
        <Bag {...props} shape={shape.item} copies={isTable(value) ? value : {}} />
      ) : (
        <List {...props} shape={shape.item} values={items(value)} />
      );
    case "table":
      return <Entries {...props} shape={shape.item} keys={shape.keys} />;
    case "record":
      return <RecordValue {...props} name={shape.name} value={value} />;
    default:
      return <TextInput {...typed} onChange={fromText} />;
  }
}

function List({ shape, field, label, values, onChange }: ValueProps & { values: Toml[] }): JSX.Element {
  const fields = shape.kind === "record" ? outline.value?.rules.records[shape.name] : undefined;
  const names = (shape.kind === "record" && outline.value?.library.names[shape.name]) || [];
  return (
    <div class="list">
      {values.map((value, place) => (
        <div class="item" key={place}>
          <Value
            shape={shape}
            field={field}
            label={`${label} ${place + 1}`}
            own={value}
            onChange={(next) => onChange(values.with(place, next ?? ""))}
          />
          <Remove label={`${label} ${place + 1}`} onClick={() => onChange(values.toSpliced(place, 1))} />
        </div>
      ))}
      <div class="bar">
        {names.length > 0 && (
          <Menu
            label={`Add to ${label}`}
            prompt="Add…"
            options={names}
            onChoose={(name) => onChange([...values, name])}
          />
        )}
        {names.length === 0 ? (
          <LinkButton label={`Add to ${label}`} onClick={() => onChange([...values, firstValue(shape, field)])}>
            + Add
          </LinkButton>
        ) : (
          fields && (
            <LinkButton label={`Add your own to ${label}`} onClick={() => onChange([...values, firstRecord(fields)])}>
              + Add your own
            </LinkButton>
          )
        )}
      </div>
    </div>
  );
}

function Bag({ shape, label, copies, onChange }: ValueProps & { copies: Table }): JSX.Element {
  const names =
    shape.kind === "enum"
      ? shape.options
      : shape.kind === "record"
        ? (outline.value?.library.names[shape.name] ?? [])
        : [];
  return (
    <div class="list">
      {Object.entries(copies).map(([name, count]) => (
        <div class="item" key={name}>
          <span class="grow">
            {name} <small>{shape.kind === "record" && gist(statsOf(shape.name, name))}</small>
          </span>
          <NumberInput
            label={`Copies of ${name}`}
            least={0}
            value={textOf(count)}
            onChange={(text) => onChange(withKey(copies, name, /^\d+$/.test(text) ? Number(text) : text))}
          />
          <Remove label={name} onClick={() => onChange(withKey(copies, name, null))} />
        </div>
      ))}
      <Menu
        label={`Add to ${label}`}
        prompt="Add…"
        options={names.filter((name) => get(copies, name) === undefined)}
        onChoose={(name) => onChange(withKey(copies, name, 1))}
      />
    </div>
  );
}

/** A table is written entry by entry, as one value for all, or as a list of the keys that are true. */
function Entries({
  shape,
  field,
  label,
  keys,
  own,
  inherited,
  onChange,
}: ValueProps & { keys: string[] }): JSX.Element {
  const entry = (table: Toml | null | undefined, key: string): Toml | undefined => {
    if (isTable(table)) return get(table, key) ?? get(table, "else");
    const isListed = shape.kind === "bool" && table !== undefined && table !== null && typeof table !== "boolean";
    return isListed ? items(table).some((item) => folded(textOf(item)) === key) : (table ?? undefined);
  };
  if (shape.kind === "bool") {
    const chosen = keys.filter((key) => (entry(own, key) ?? entry(inherited, key)) === true);
    const toggle = (key: string, isOn: boolean) =>
      onChange(keys.filter((other) => (other === key ? isOn : chosen.includes(other))));
    return (
      <div class="chips">
        {keys.map((key) => (
          <Check key={key} isOn={chosen.includes(key)} onChange={(isOn) => toggle(key, isOn)}>
            {key.replaceAll("_", " ")}
          </Check>
        ))}
      </div>
    );
  }
  const table = isTable(own) ? own : own === undefined ? {} : { else: own };
  return (
    <div class="fields">
      {keys.map((key) => (
        <div class="field" key={key}>
          <span class="caption" aria-hidden="true">
            {spoken(key)}
          </span>
          <Value
            shape={shape}
            field={field}
            label={`${label}: ${key}`}
            own={entry(own, key)}
            inherited={entry(inherited, key)}
            onChange={(value) => onChange(withKey(table, key, value))}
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

/** A record is given by its name, or written out. */
function RecordValue({
  name,
  label,
  value,
  onChange,
}: ValueProps & { name: string; value: Toml | undefined }): JSX.Element {
  const fields = outline.value?.rules.records[name];
  if (isTable(value) && fields) {
    const inherited = statsOf(name, textOf(get(value, "like")));
    const title = (
      <>
        {nameOf(value) || name} <small>{gist({ ...inherited, ...value })}</small>
      </>
    );
    return (
      <Fold title={title} isOpen={gist(value) === ""}>
        {() => (
          <Fields
            fields={fields}
            own={value}
            inherited={inherited}
            common={isTelling(fields, inherited)}
            onChange={(key, part) => onChange(withKey(value, key, part))}
          />
        )}
      </Fold>
    );
  }
  const [text, isNamed] = [textOf(value), !["", "none"].includes(textOf(value))];
  return (
    <span class="item grow">
      <TextInput
        label={label}
        value={text}
        suggestions={outline.value?.library.names[name]}
        onChange={(next) => onChange(next || null)}
      />
      {fields && (
        <LinkButton
          label={`Write out ${label}`}
          onClick={() => onChange(isNamed ? { like: text } : firstRecord(fields))}
        >
          {isNamed ? "change" : "write out"}
        </LinkButton>
      )}
    </span>
  );
}
