// Getting to the checkout. When the payment provider is at its limit the API puts the buyer in line, and keeps their
// hold for longer as long as they keep asking. The place in line outlasts a reload.

import { path } from "../shared/api/http";
import { asProblem, Problem } from "../shared/api/problem";
import { backOffMs, retrying } from "../shared/api/retry";
import type { Link } from "./link";

/** The least that the API asks for. */
const LEAST_WAIT_MS = 5_000;
/** Added at random, so that those who were told the same wait do not return in step. */
const JITTER_MS = 1_000;

interface Line {
  heldUntil: string;
  /** Absent once the buyer is out of the line. */
  askAt?: number;
  /** The wait that the API last asked for. */
  waitMs: number;
  failures: number;
}

export class Checkout {
  constructor(
    private readonly link: Link,
    private readonly reservation: string,
    private readonly returnUrl?: string,
  ) {}

  /** When to ask again, while the buyer is in line. */
  get askAt(): number | undefined {
    return this.#line?.askAt;
  }

  /** The hold's end as the line has moved it, which may be ahead of a reservation that was read earlier. */
  get heldUntil(): string | undefined {
    return this.#line?.heldUntil;
  }

  /** The checkout's address, or nothing while the buyer is in line. */
  async ask(): Promise<URL | undefined> {
    try {
      const address = await (this.askAt === undefined ? retrying(() => this.#askOnce()) : this.#askFromLine());
      if (address) this.#leaveLine();
      return address;
    } catch (error) {
      this.#leaveLine();
      throw error;
    }
  }

  async #askOnce(): Promise<URL | undefined> {
    try {
      const answer = await this.link.send<{ checkout_url: string }>(
        path`/v1/reservations/${this.reservation}/checkout`,
        { method: "POST", body: this.returnUrl ? { return_url: this.returnUrl } : undefined },
      );
      const address = new URL(answer.checkout_url, location.href);
      if (!["https:", "http:"].includes(address.protocol)) throw new Problem("unexpected");
      return address;
    } catch (error) {
      const { inLineUntil, retryAfterSeconds = 0 } = asProblem(error).more;
      if (!inLineUntil) throw error;
      const waitMs = Math.max(retryAfterSeconds * 1000, LEAST_WAIT_MS);
      const askAt = this.link.clock.now() + waitMs + Math.random() * JITTER_MS;
      this.#keep({ heldUntil: inLineUntil, askAt, waitMs, failures: 0 });
      return undefined;
    }
  }

  /** A long line also meets the gateway's own throttle, many times over, and that must not cost the place in it. */
  async #askFromLine(): Promise<URL | undefined> {
    try {
      return await this.#askOnce();
    } catch (error) {
      const problem = asProblem(error);
      const line = this.#line;
      if (!line || !problem.passing) throw error;
      const failures = line.failures + 1;
      this.#keep({ ...line, failures, askAt: this.link.clock.now() + line.waitMs + backOffMs(problem, failures) });
      return undefined;
    }
  }

  #leaveLine(): void {
    if (this.#line) this.#keep({ ...this.#line, askAt: undefined });
  }

  get #line(): Line | undefined {
    return this.link.memory.get(`line:${this.reservation}`);
  }

  #keep(line: Line): void {
    this.link.memory.set(`line:${this.reservation}`, line);
    this.link.changed();
  }
}
