// What an edit would do: as a patch for the API, and as a list for the operator.

import { inPlainWords } from "./field";
import { sectionsOf } from "./sections";
import { isSame, leaves, type Tree } from "./tree";

/** A sale shows these beside its definition. */
const NOT_DEFINED = ["id", "revision", "state", "paused", "cancel_reason", "warnings"];

/** What a patch says in place of leaving a field out, where null will not do. */
const CLEARED: Tree = { exchange_fee: 0, passenger_types: [], collect: [], metadata: {} };

export interface Change {
  what: string;
  before?: string;
  after?: string;
}

export function definitionOf(sale: object): Tree {
  return Object.fromEntries(Object.entries(sale).filter(([name]) => !NOT_DEFINED.includes(name)));
}

export function patchBetween(before: Tree, after: Tree): Tree {
  const names = Object.keys({ ...before, ...after }).filter((name) => !isSame(before[name], after[name]));
  return Object.fromEntries(names.map((name) => [name, after[name] ?? CLEARED[name] ?? null]));
}

/** All that a definition says, by the form's name for it or else by its path. */
function statements(definition: Tree): Map<string, string | undefined> {
  const said = new Map<string, string | undefined>();
  const covered = new Set<string>();
  for (const { title, fields } of sectionsOf(definition).flatMap(({ groups }) => groups)) {
    for (const field of fields) {
      const name = title ? `${title}: ${field.label}` : field.label;
      said.set(said.has(name) ? field.path : name, inPlainWords(definition, field));
      covered.add(field.path);
    }
  }
  for (const [path, value] of leaves(definition)) {
    if (!covered.has(path) && !covered.has(path.replace(/\[\d+\]$/, ""))) said.set(path, String(value));
  }
  return said;
}

export function changesBetween(before: Tree, after: Tree): Change[] {
  const old = statements(before);
  const next = statements(after);
  return [...new Set([...next.keys(), ...old.keys()])]
    .map((what) => ({ what, before: old.get(what), after: next.get(what) }))
    .filter((change) => change.before !== change.after);
}
