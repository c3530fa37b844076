// The tab's memory, for components.

import { type Signal, signal } from "@preact/signals";
import { recall, remember } from "./tab";

export { forgetAll, recall, remember } from "./tab";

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
