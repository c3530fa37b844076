/** infra/manifest.json with types: the source of routes, table, timeouts and permissions. */

import json from "../../manifest.json";

export type FunctionName = keyof typeof json.functions;
export type QueueName = "orders" | "chores" | "events" | "webhooks";
export type SecretName = "url" | "hash" | "ticket" | "origin" | "stripe";

export interface Key {
  readonly name: string;
  readonly type: "S" | "N";
}

export interface Keyed {
  readonly partition_key: Key;
  readonly sort_key: Key;
}

export interface FunctionSpec {
  readonly timeout_seconds: number;
  /** DynamoDB actions on the table. */
  readonly table: readonly string[];
  /** DynamoDB actions on the index. */
  readonly index: readonly string[];
  readonly sends: readonly QueueName[];
  readonly consumes?: QueueName;
  readonly secrets: readonly SecretName[];
}

export interface Route {
  /** A method and a path, as in `GET /v1/sales/{sale}`. */
  readonly key: string;
  readonly function: FunctionName;
  readonly access: "public" | "buyer" | "inspector" | "clerk" | "operator";
}

export interface Manifest {
  readonly table: Keyed & {
    readonly ttl_attribute: string;
    readonly index: Keyed & { readonly name: string; readonly projected: string[] };
  };
  readonly functions: Record<FunctionName, FunctionSpec>;
  readonly routes: readonly Route[];
}

export const manifest = json as Manifest;

export const functionNames = Object.keys(manifest.functions).sort() as FunctionName[];
export const queueNames: readonly QueueName[] = ["orders", "chores", "events", "webhooks"];

/** A record with one value for each key. */
export function each<K extends string, V>(keys: readonly K[], make: (key: K) => V): Record<K, V> {
  return Object.fromEntries(keys.map((key) => [key, make(key)])) as Record<K, V>;
}

export function methodAndPath(route: Route): [method: string, path: string] {
  const space = route.key.indexOf(" ");
  return [route.key.slice(0, space), route.key.slice(space + 1)];
}
