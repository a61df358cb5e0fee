/** Values to start from, which the user then changes. */
import type { Field, Shape, Table, Toml } from "../engine/protocol";
import { outline } from "../fight/current";
import { plainForm } from "../fight/forms";
import { isTable } from "../fight/toml";

export function firstValue(shape: Shape, field?: Field): Toml {
  switch (shape.kind) {
    case "int":
    case "number":
      return Math.min(field?.most ?? Infinity, Math.max(field?.least ?? 1, field?.key === "health" ? 10 : 1));
    case "dice":
      return "1d6";
    case "bool":
      return false;
    case "cell":
      return [1, 1];
    case "enum":
      return shape.options[0] ?? "";
    case "list":
    case "bag":
      return [];
    case "table":
    case "optional":
      return firstValue(shape.item, field);
    case "record": {
      const fields = outline.value?.rules.records[shape.name];
      return outline.value?.library.names[shape.name]?.[0] ?? (fields ? firstRecord(fields) : "");
    }
    default:
      return "New";
  }
}

export function firstRecord(fields: Field[]): Table {
  const required = fields.filter((field) => field.isRequired);
  return Object.fromEntries(
    required.map((field) => [field.key, field.type.kind === "record" ? {} : firstValue(field.type, field)]),
  );
}

export function newUnit(): Table {
  const { blank } = plainForm.value;
  return { ...firstRecord(outline.value?.rules.unit ?? []), ...(isTable(blank) && blank) };
}
