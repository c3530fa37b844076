// What one tab remembers across reloads and redirects. It may hold passengers' documents, so it ends with the tab.
// A browser can refuse storage; the site then works on, and only forgets.

import { type Signal, signal } from "@preact/signals";

const PREFIX = "berth:";

export function recall<T>(key: string): T | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Remembering `undefined` forgets. */
export function remember(key: string, value: unknown): void {
  try {
    if (value === undefined) sessionStorage.removeItem(PREFIX + key);
    else sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {}
}

export function forgetAll(): void {
  try {
    for (const key of Object.keys(sessionStorage)) if (key.startsWith(PREFIX)) sessionStorage.removeItem(key);
  } catch {}
}

/** Remembered values of one kind, by key. A component that gets one is rendered again when it is set. */
export class Stored<T> {
  readonly #values = new Map<string, Signal<T | undefined>>();

  constructor(private readonly kind: string) {}

  get(key: string): T | undefined {
    return this.#signal(key).value;
  }

  set(key: string, value: T | undefined): void {
    remember(`${this.kind}:${key}`, value);
    this.#signal(key).value = value;
  }

  #signal(key: string): Signal<T | undefined> {
    const value = this.#values.get(key) ?? signal(recall<T>(`${this.kind}:${key}`));
    this.#values.set(key, value);
    return value;
  }
}
