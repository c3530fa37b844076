// One JSON request to the API. Every failure comes out as a Problem.

import { Problem, problemFrom } from "./problem";

/** Just over the gateway's own limit, so that its answer comes first if there is one. */
const TIMEOUT_MS = 32_000;

export interface Options {
  method?: "POST" | "PUT" | "PATCH" | "DELETE";
  query?: Query;
  body?: unknown;
  headers?: Record<string, string>;
  onHeaders?(headers: Headers): void;
}

export type Query = Record<string, string | number | null | undefined>;

export async function request<T>(path: string, { method, query, body, headers, onHeaders }: Options = {}): Promise<T> {
  const offline = (): never => {
    throw new Problem("offline");
  };
  const response = await fetch(withQuery(path, query), {
    method,
    headers: body === undefined ? headers : { ...headers, "content-type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(offline);
  onHeaders?.(response.headers);
  if (!response.ok) throw await problemFrom(response);
  return response.json().catch(offline);
}

/** A template tag for paths, which escapes what is put into them. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

export function withQuery(base: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value == null ? [] : [[name, String(value)]]));
  return pairs.length > 0 ? `${base}?${new URLSearchParams(pairs)}` : base;
}
