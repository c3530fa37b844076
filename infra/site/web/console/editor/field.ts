// A field of the form, and the way between what is typed into it and what the API takes.
//
// While it is edited, a definition holds the text of each field that was touched in place of the value. So a draft can
// be kept with its mistakes, and what was not touched goes back to the API exactly as it came.

import { decimal, money } from "../../shared/money";
import { moment, wallClock } from "../../shared/times";
import { stopMoment } from "../text";
import { readAmount } from "../ui/amount";
import { mistake } from "../ui/form";
import { isTree, listAt, type Tree, valueAt, withValue } from "./tree";

interface Common {
  path: string;
  label: string;
  hint?: string;
}

/** A `moment` is typed in the device's time zone, and a `stopTime` in the offset that it has. */
export interface TextField extends Common {
  kind: "line" | "paragraph" | "currency" | "whole" | "money" | "moment" | "stopTime";
  required?: boolean;
}

export interface FlagField extends Common {
  kind: "flag";
  /** What it is when it is left out. */
  fallback?: boolean;
  /** The path is of a list, and the flag says whether this is in it. */
  member?: string;
}

export interface ChoiceField extends Common {
  kind: "choice";
  options: [value: unknown, text: string][];
}

export type Field = TextField | FlagField | ChoiceField;

interface Typed {
  typed: string;
  was?: unknown;
}

function isTyped(value: unknown): value is Typed {
  return isTree(value) && typeof value.typed === "string";
}

export function currencyOf(tree: Tree): string {
  return textOf(tree, { path: "currency", kind: "currency" }).trim().toUpperCase();
}

export function textOf(tree: Tree, { path, kind }: Pick<TextField, "path" | "kind">): string {
  const value = valueAt(tree, path);
  if (isTyped(value)) return value.typed;
  if (value === undefined || value === null) return "";
  if (kind === "money") return decimal(Number(value), currencyOf(tree));
  if (kind === "moment") return wallClock(Date.parse(String(value)));
  return kind === "stopTime" ? String(value).slice(0, 16) : String(value);
}

export function withText(tree: Tree, { path }: TextField, typed: string): Tree {
  const value = valueAt(tree, path);
  return withValue(tree, path, { typed, was: isTyped(value) ? value.was : value });
}

export function isOn(tree: Tree, { path, member, fallback }: FlagField): boolean {
  return member ? listAt(tree, path).includes(member) : Boolean(valueAt(tree, path) ?? fallback);
}

export function withFlag(tree: Tree, { path, member }: FlagField, on: boolean): Tree {
  if (!member) return withValue(tree, path, on);
  const others = listAt(tree, path).filter((other) => other !== member);
  return withValue(tree, path, on ? [...others, member] : others);
}

export function offsetOf(time: unknown): string {
  return String(isTyped(time) ? time.was : time).match(/[+-]\d\d:\d\d$/)?.[0] ?? "+00:00";
}

function read(tree: Tree, field: TextField): unknown {
  const value = valueAt(tree, field.path);
  const text = textOf(tree, field).trim();
  if (!text && field.required) throw mistake(field.path, "is needed");
  if (!isTyped(value)) return value;
  if (!text) return undefined;

  switch (field.kind) {
    case "currency":
      if (!/^[a-z]{3}$/i.test(text)) throw mistake(field.path, "must be three letters, such as EUR");
      return text.toUpperCase();
    case "whole":
      if (!/^\d{1,9}$/.test(text)) throw mistake(field.path, "must be a whole number, in at most nine digits alone");
      return Number(text);
    case "money":
      return readAmount(text, currencyOf(tree), field.path);
    case "moment":
      if (Number.isNaN(Date.parse(text))) throw mistake(field.path, "must be a date and a time");
      return new Date(text).toISOString();
    case "stopTime":
      return `${text.slice(0, 16)}:00${offsetOf(value)}`;
    default:
      return text;
  }
}

/** The definition for the API. Throws the first mistake. */
export function finished(tree: Tree, fields: Field[]): Tree {
  let definition = tree;
  for (const field of fields) {
    if (field.kind !== "flag" && field.kind !== "choice")
      definition = withValue(definition, field.path, read(tree, field));
  }
  return definition;
}

/** A field of a finished definition, to read. One that was written as JSON may hold anything. */
export function inPlainWords(definition: Tree, field: Field): string | undefined {
  const value = valueAt(definition, field.path) ?? undefined;
  if (field.kind === "flag") return isOn(definition, field) ? "Yes" : "No";
  if (field.kind === "choice") return field.options.find(([own]) => own === value)?.[1] ?? JSON.stringify(value);
  if (value === undefined) return undefined;

  const currency = currencyOf(definition);
  if (field.kind === "money" && Number.isSafeInteger(value) && /^[A-Z]{3}$/.test(currency)) {
    return money(Number(value), currency);
  }
  if (typeof value !== "string") return JSON.stringify(value);
  if (field.kind === "moment") return moment(value, "medium");
  return field.kind === "stopTime" ? `${stopMoment(value)} (${offsetOf(value)})` : value;
}
