// One press of a buy button wins at most once. The request and its idempotency key are stored before anything is
// sent, and stay stored until the API has said yes or no, so that a reload or a retry repeats the same attempt.

import { asProblem, type Problem } from "../shared/api/problem";
import { retrying } from "../shared/api/retry";
import type { SellBody } from "../shared/api/types";
import { Door } from "./door";
import type { Link } from "./link";

export interface Attempt {
  key: string;
  /** To win a reservation, or to join the waiting list. */
  aim: "buy" | "wait";
  body: SellBody;
  /** By sale, set just before the first send. A repeat needs no new ones, which a closed sale would not give. */
  urls?: Record<string, string>;
}

/** While it is `unsure` the attempt may have won, and stays stored. */
export type Settled<T> = { kind: "won"; answer: T } | { kind: "refused" | "unsure"; problem: Problem };

export class Buyer {
  readonly #doors = new Map<string, Door>();

  constructor(readonly link: Link) {}

  door(sale: string): Door {
    const door = this.#doors.get(sale) ?? new Door(this.link, sale);
    this.#doors.set(sale, door);
    return door;
  }

  /** The attempt whose outcome is not known. */
  unsettled(sale: string): Attempt | undefined {
    return this.link.memory.get(`attempt:${sale}`);
  }

  /** The attempt whose outcome is not known, or else a new one. */
  begin(sale: string, aim: Attempt["aim"], body: SellBody): Attempt {
    return this.unsettled(sale) ?? { key: crypto.randomUUID(), aim, body };
  }

  /** Stops asking after it. If it won, it is among the buyer's reservations. */
  abandon(sale: string): void {
    this.link.memory.set(`attempt:${sale}`, undefined);
  }

  async settle<T>(sale: string, attempt: Attempt, onRetry?: (problem: Problem) => void): Promise<Settled<T>> {
    const store = () => this.link.memory.set(`attempt:${sale}`, attempt);
    let inDoubt = attempt.urls !== undefined;
    let urlRefused = false;
    const send = async (): Promise<T> => {
      if (!attempt.urls || urlRefused) attempt.urls = await this.#sellUrls(sale, attempt.body, urlRefused);
      store();
      try {
        return await this.#post(sale, attempt, attempt.urls);
      } catch (error) {
        const { code, passing, status } = asProblem(error);
        // Every other refusal comes after the API has looked for an earlier win under this key.
        if (passing) inDoubt ||= status !== 429;
        else if (code !== "bad_url" && status !== 401) inDoubt = false;
        if (code !== "bad_url" || urlRefused) throw error;
        urlRefused = true;
        return send();
      }
    };

    store();
    try {
      const answer = await retrying(send, onRetry);
      this.abandon(sale);
      return { kind: "won", answer };
    } catch (error) {
      if (!inDoubt) this.abandon(sale);
      return { kind: inDoubt ? "unsure" : "refused", problem: asProblem(error) };
    }
  }

  async #sellUrls(first: string, body: SellBody, fresh: boolean): Promise<Record<string, string>> {
    const sales = new Set([first, ...(body.then ?? []).map(({ sale }) => sale)]);
    const pairs = [...sales].map(async (sale) => [sale, await this.door(sale).sellUrl(fresh)]);
    return Object.fromEntries(await Promise.all(pairs));
  }

  #post<T>(first: string, { key, aim, body }: Attempt, urls: Record<string, string>): Promise<T> {
    const then = body.then?.map(({ sale, ...wanted }) => ({ ...wanted, url: urls[sale] }));
    const url = aim === "wait" ? `${urls[first]}/wait` : `${urls[first]}`;
    return this.link.send(url, { method: "POST", body: { ...body, then }, headers: { "idempotency-key": key } });
  }
}
