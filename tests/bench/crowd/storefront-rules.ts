// The storefront's own timing rules, driven as its door.ts drives them.

import type { Outcome } from "../../../infra/site/web/client/timing";
import * as timing from "../../../infra/site/web/client/timing";
import { type Buyer, type Reply, type Script, TICK_MS } from "./buyer";
import { type Scenario, termsAt } from "./scenario";

/** A change is in every cache after the first, and a page reads the sale once in each of the second. */
const CACHES_MS = 2_000;
const POLL_MS = 3_000;

export function* storefrontRules(buyer: Buyer, scenario: Scenario, start: number): Script<number | undefined> {
  const { random } = buyer;
  const news = scenario.changes
    .filter(({ at }) => at > start)
    .map(({ at, terms }) => ({ at: at + random() * CACHES_MS + random() * POLL_MS, terms }));
  let now = start;
  let visit = timing.arrive(termsAt(scenario, now), now, random);
  let solvedUntil = Number.NEGATIVE_INFINITY;

  // The rules bound the calls between two changes.
  while (!visit.entered) {
    const step = timing.nextStep(visit, solvedUntil, now);
    const change = news[0];
    if (change && (!step || change.at <= step.at)) {
      news.shift();
      now = Math.max(now, change.at);
      visit = timing.see(timing.see(visit, visit.terms, now - POLL_MS), change.terms, now);
      continue;
    }
    if (!step) return undefined;

    const at = step.at > now ? step.at + random() * TICK_MS : now;
    const reply = yield { route: step.act === "solve" ? "challenge" : "expose-url", at };
    now = reply.now;
    const outcome = outcomeOf(reply, step);
    if (outcome.kind === "solved") {
      solvedUntil = at + timing.KEEP_MS;
      now += buyer.solvingMs;
    }
    visit = timing.record(visit, outcome, now, random);
  }
  return now;
}

function outcomeOf(reply: Reply, { act }: timing.Step): Outcome {
  if (reply.kind === "throttled") return { kind: "failed", retryAfterMs: 0 };
  if (reply.kind === "ok") return { kind: act === "solve" ? "solved" : "entered" };
  return reply;
}
