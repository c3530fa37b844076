// For comparison, the rules of Berth's first storefront: solve the challenge two minutes before the opening, call the
// door at the opening and again at the turn, and give up after five failures in a row. It knows of no changes.

import { type Buyer, pauseAfter, retrying, type Script, TICK_MS } from "./buyer";
import type { Scenario } from "./scenario";

const SOLVE_AHEAD_MS = 120_000;
const LEAST_PAUSE_MS = 250;
const MAX_FAILURES = 5;

export function* naiveRules(buyer: Buyer, { terms }: Scenario, start: number): Script<number | undefined> {
  const tick = buyer.random() * TICK_MS;
  let now = start;
  let solved = !terms.challenged;
  function* solve(): Script<void> {
    const reply = yield* retrying(buyer, "challenge", now);
    solved = reply.kind === "ok";
    now = reply.now + (solved ? buyer.solvingMs : 0);
  }

  now = Math.max(now, terms.opensAt - SOLVE_AHEAD_MS + tick);
  if (!solved) yield* solve();

  now = Math.max(now, terms.opensAt + tick);
  for (let failures = 0; failures < MAX_FAILURES; ) {
    if (!solved) yield* solve();
    const reply = solved ? yield { route: "expose-url", at: now } : undefined;
    now = reply?.now ?? now;
    if (reply?.kind === "ok") return now;
    if (reply?.kind === "told") {
      failures = 0;
      now = Math.max(reply.turn, now + LEAST_PAUSE_MS);
    } else {
      failures += 1;
      now += pauseAfter(failures, buyer);
    }
  }
  return undefined;
}
