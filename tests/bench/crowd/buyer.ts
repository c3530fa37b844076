// One buyer, as a script that yields each call and is resumed with its reply.

import { Problem } from "../../../infra/site/web/shared/api/problem";
import { backOffMs, MAX_TRIES } from "../../../infra/site/web/shared/api/retry";
import type { Route } from "./gateway";
import type { Scenario } from "./scenario";

/** The page notices that a time has come on its clock's next tick. */
export const TICK_MS = 200;

export interface Buyer {
  arrivesAt: number;
  /** The lottery's hash, as a share from 0 to 1. */
  draw: number;
  roundTripMs: number;
  /** How long this device takes over a challenge. */
  solvingMs: number;
  /** From the button coming alive to its being pressed. */
  reactionMs: number;
  random(): number;
}

export interface Call {
  route: Route;
  at: number;
}

export type Verdict =
  { kind: "throttled" } | { kind: "ok" } | { kind: "paused" } | { kind: "told"; turn: number; opensAt: number };

/** A verdict, and when the page has it. */
export type Reply = Verdict & { now: number };

export type Script<Result> = Generator<Call, Result, Reply>;

/** A page's way through the door. It returns when it got the sell URL, or nothing if it gave up. */
export type Rules = (buyer: Buyer, scenario: Scenario, now: number) => Script<number | undefined>;

export function* visit(buyer: Buyer, scenario: Scenario, rules: Rules): Script<number | undefined> {
  const { now } = yield { route: "health", at: buyer.arrivesAt };
  const enteredAt = yield* rules(buyer, scenario, now);
  if (enteredAt !== undefined) yield* retrying(buyer, "sell", enteredAt + buyer.reactionMs);
  return enteredAt;
}

/** The site's `retrying`. */
export function* retrying(buyer: Buyer, route: Route, at: number): Script<Reply> {
  let reply = yield { route, at };
  for (let tries = 1; tries < MAX_TRIES && reply.kind === "throttled"; tries++) {
    reply = yield { route, at: reply.now + pauseAfter(tries, buyer) };
  }
  return reply;
}

const THROTTLED = new Problem("busy", 429);

export function pauseAfter(failures: number, buyer: Buyer): number {
  return backOffMs(THROTTLED, failures, buyer.random);
}
