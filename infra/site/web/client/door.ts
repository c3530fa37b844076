// Takes a buyer through one sale's door at the times that timing.ts gives, so that buying is then one request.
// Its owner shows it the sale whenever that has been read, and calls `proceed` when `dueAt` comes.

import { asProblem, Problem } from "../shared/api/problem";
import type { Sale } from "../shared/api/types";
import type { Link } from "./link";
import { type Answer, Pass } from "./pass";
import type { Outcome, Step, Terms, Visit } from "./timing";
import * as timing from "./timing";

export class Door {
  readonly #pass: Pass;
  #lastProblem?: Problem;
  #calling = false;

  constructor(
    private readonly link: Link,
    private readonly sale: string,
  ) {
    this.#pass = new Pass(link, sale);
  }

  get entered(): boolean {
    return this.#visit?.entered ?? false;
  }

  get solving(): boolean {
    return this.#pass.solving;
  }

  /** The buyer's turn in the lottery, from when it is known until they are in. */
  get turn(): number | undefined {
    const visit = this.#visit;
    return visit && !visit.entered && !visit.terms.paused ? timing.turnAt(visit) : undefined;
  }

  /** Why it has stopped calling, if it has. It goes on when the buyer asks, or the sale changes. */
  get problem(): Problem | undefined {
    if (this.#visit && timing.hasGivenUp(this.#visit)) return this.#lastProblem ?? new Problem("busy");
    return this.#lastProblem?.passing ? undefined : this.#lastProblem;
  }

  /** Whether its last call got no answer at all. */
  get unreachable(): boolean {
    return this.#lastProblem?.code === "offline";
  }

  get dueAt(): number | undefined {
    return this.#nextStep()?.at;
  }

  look(sale: Sale): void {
    const old = this.#visit;
    const now = this.link.clock.now();
    const visit = old ? timing.see(old, termsOf(sale), now) : timing.arrive(termsOf(sale), now, Math.random);
    if (visit.since !== old?.since) this.#lastProblem = undefined;
    this.#keep(visit);
  }

  tryAgain(): void {
    this.#lastProblem = undefined;
    if (this.#visit) this.#keep(timing.tryAgain(this.#visit));
  }

  /** Takes the next step if its time has come. */
  async proceed(): Promise<void> {
    const step = this.#nextStep();
    if (!step || step.at > this.link.clock.now() || this.#calling) return;
    this.#calling = true;
    const outcome = await this.#take(step);
    this.#calling = false;
    if (this.#visit) this.#keep(timing.record(this.#visit, outcome, this.link.clock.now(), Math.random));
  }

  sellUrl(fresh: boolean): Promise<string> {
    return this.#pass.sellUrl(this.#visit?.terms.challenged ?? false, fresh);
  }

  get #visit(): Visit | undefined {
    return this.link.memory.get(`visit:${this.sale}`);
  }

  #keep(visit: Visit): void {
    this.link.memory.set(`visit:${this.sale}`, visit);
    this.link.changed();
  }

  #nextStep(): Step | undefined {
    if (!this.#visit || this.problem) return undefined;
    return timing.nextStep(this.#visit, this.#pass.solvedUntil, this.link.clock.now());
  }

  async #take({ act }: Step): Promise<Outcome> {
    this.#lastProblem = undefined;
    try {
      if (act === "knock") return outcomeOf(await this.#pass.knock());
      await this.#pass.solve();
      return { kind: "solved" };
    } catch (error) {
      this.#lastProblem = asProblem(error);
      return { kind: "failed", retryAfterMs: (this.#lastProblem.more.retryAfterSeconds ?? 0) * 1000 };
    }
  }
}

export function termsOf(sale: Sale): Terms {
  return {
    opensAt: Date.parse(sale.opens_at),
    closesAt: sale.closes_at ? Date.parse(sale.closes_at) : undefined,
    spreadMs: sale.spread_seconds * 1000,
    challenged: sale.challenge === "altcha",
    paused: sale.paused,
  };
}

function outcomeOf(answer: Answer): Outcome {
  if (answer.exposed) return { kind: "entered" };
  if (answer.reason === "paused") return { kind: "paused" };
  if (!answer.retry_at) throw new Problem(answer.reason, 409);
  return { kind: "told", turn: Date.parse(answer.retry_at), opensAt: Date.parse(answer.opens_at) };
}
