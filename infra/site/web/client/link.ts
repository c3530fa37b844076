// The purchase logic is shared by the storefront and /berth.js, and knows neither. This is all that it is given.

import type { Challenge } from "altcha-lib";
import type { Options } from "../shared/api/http";
import type { ServerClock } from "../shared/api/server-clock";
import { recall, remember } from "../shared/tab";

export interface Link {
  /** A request with the buyer's token. */
  send<T>(path: string, options?: Options): Promise<T>;
  clock: ServerClock;
  memory: Memory;
  solve(challenge: Challenge): Promise<string>;
  /** Called whenever something that a page might show has changed. */
  changed(): void;
}

/** What one buyer's purchases have come to. It outlasts a reload, since many a buyer reloads at the opening. */
export class Memory {
  /** Serves alone where the browser refuses storage. */
  readonly #values = new Map<string, unknown>();

  constructor(private readonly owner: string) {}

  get<T>(key: string): T | undefined {
    if (!this.#values.has(key)) this.#values.set(key, recall(`${key}:${this.owner}`));
    return this.#values.get(key) as T | undefined;
  }

  set(key: string, value: unknown): void {
    this.#values.set(key, value);
    remember(`${key}:${this.owner}`, value);
  }
}
