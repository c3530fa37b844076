// Requests to /v1/admin. Paths are given without that prefix.

import type { Options, Query } from "../shared/api/http";
import { readList } from "../shared/api/lists";
import { retrying } from "../shared/api/retry";
import type { Page } from "../shared/api/types";
import { authorized } from "../shared/session";

const PREFIX = "/v1/admin";

export function admin<T>(path: string, options?: Options): Promise<T> {
  return authorized(PREFIX + path, options);
}

export function adminList<T>(path: string, most: number, query: Query = {}): Promise<Page<T>> {
  return readList(PREFIX + path, query, most, authorized);
}

/** A write, retried through passing trouble. One that a repeat would apply twice must have a `key`. */
export function write<T>(method: Options["method"], path: string, body?: unknown, key?: string): Promise<T> {
  const headers = key ? { "idempotency-key": key } : undefined;
  return retrying(() => admin<T>(path, { method, body, headers }));
}

/** Not `randomUUID`, which a page that is served over plain http lacks. */
export function newKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
