// The calls that get a sell URL: the challenge, and `expose-url`.

import type { Challenge } from "altcha-lib";
import { path } from "../shared/api/http";
import { asProblem, Problem } from "../shared/api/problem";
import type { Link } from "./link";
import { KEEP_MS } from "./timing";

export type Answer =
  | { exposed: true; url: string; now: string }
  | { exposed: false; reason: string; opens_at: string; retry_at: string | null; now: string };

interface Kept {
  value: string;
  until: number;
}

/** One buyer's way into one sale. */
export class Pass {
  #solving?: Promise<string>;

  constructor(
    private readonly link: Link,
    private readonly sale: string,
  ) {}

  get solving(): boolean {
    return this.#solving !== undefined;
  }

  get solvedUntil(): number {
    return this.link.memory.get<Kept>(`solution:${this.sale}`)?.until ?? 0;
  }

  /** Fetches and solves a new challenge, or joins the work on one. */
  solve(): Promise<string> {
    this.#solving ??= this.#work().finally(() => {
      this.#solving = undefined;
      this.link.changed();
    });
    this.link.changed();
    return this.#solving;
  }

  /** Calls `expose-url`, with a solution if one is at hand. */
  async knock(): Promise<Answer> {
    const { clock, memory, send } = this.link;
    const call = (challenge?: string) =>
      clock.timed(() => send<Answer>(path`/v1/sales/${this.sale}/expose-url`, { method: "POST", body: { challenge } }));

    const answer = await call(this.#kept("solution")).catch(async (error) => {
      if (asProblem(error).code !== "challenge_failed") throw error;
      // The operator has just switched the challenge on, or made it harder.
      memory.set(`solution:${this.sale}`, undefined);
      return call(await this.solve());
    });
    if (answer.exposed) memory.set(`pass:${this.sale}`, { value: answer.url, until: clock.now() + KEEP_MS });
    return answer;
  }

  /** The buyer's sell URL, or the door's refusal. `fresh` passes over one that is being kept. */
  async sellUrl(challenged: boolean, fresh: boolean): Promise<string> {
    const kept = this.#kept("pass");
    if (kept && !fresh) return kept;

    if (challenged && !this.#kept("solution")) await this.solve();
    const answer = await this.knock();
    if (!answer.exposed) throw new Problem(answer.reason, 409);
    return answer.url;
  }

  async #work(): Promise<string> {
    const { clock, memory, send, solve } = this.link;
    const until = clock.now() + KEEP_MS;
    const value = await solve(await send<Challenge>(path`/v1/sales/${this.sale}/challenge`));
    memory.set(`solution:${this.sale}`, { value, until });
    return value;
  }

  #kept(kind: "solution" | "pass"): string | undefined {
    const kept = this.link.memory.get<Kept>(`${kind}:${this.sale}`);
    return kept && this.link.clock.now() < kept.until ? kept.value : undefined;
  }
}
