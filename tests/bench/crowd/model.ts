// Runs every buyer's script against the gateway and the door, in virtual time and from a seed.

import { randomLcg } from "d3-random";
import FlatQueue from "flatqueue";
import { type Buyer, type Call, type Rules, type Script, type Verdict, visit } from "./buyer";
import { gateway, type Route } from "./gateway";
import { BUYERS, type Scenario, termsAt } from "./scenario";

/** A buyer who gets the sell URL more than this after their turn has lost places in the line. */
const LATE_MS = 2_000;

/** Each is a percentage of the buyers. */
export interface Result {
  /** Had a 429 from the challenge, the door or `sell`, even once. */
  throttled: number;
  /** Never got a sell URL: the page gave up. */
  stalled: number;
  /** Stalled, or got it late, counted from their turn or from their arrival if that was later. */
  late: number;
  /** Had a 429 as the page first read the server's time. That holds nobody up, and its retries are left out. */
  withoutClock: number;
}

interface Running {
  buyer: Buyer;
  script: Script<number | undefined>;
  call: Call;
  reachesGatewayAt: number;
}

export function simulate(scenario: Scenario, rules: Rules, seed = 1): Result {
  const buckets = gateway();
  const queue = new FlatQueue<Running>();
  const throttled = new Set<Buyer>();
  const counts = { stalled: 0, late: 0, withoutClock: 0 };

  const advance = (buyer: Buyer, script: Running["script"], next: IteratorResult<Call, number | undefined>) => {
    if (!next.done) {
      const reachesGatewayAt = next.value.at + buyer.roundTripMs / 2;
      queue.push({ buyer, script, call: next.value, reachesGatewayAt }, reachesGatewayAt);
      return;
    }
    const enteredAt = next.value ?? Number.POSITIVE_INFINITY;
    if (next.value === undefined) counts.stalled += 1;
    if (enteredAt > Math.max(turnOf(buyer, scenario, enteredAt), buyer.arrivesAt) + LATE_MS) counts.late += 1;
  };

  for (const buyer of crowd(scenario, randomLcg(seed))) {
    const script = visit(buyer, scenario, rules);
    advance(buyer, script, script.next());
  }
  for (let running = queue.pop(); running; running = queue.pop()) {
    const { buyer, script, call, reachesGatewayAt: time } = running;
    const admitted = buckets[call.route].admits(time);
    if (!admitted && call.route === "health") counts.withoutClock += 1;
    else if (!admitted) throttled.add(buyer);
    const verdict: Verdict = admitted ? answer(call.route, buyer, scenario, time) : { kind: "throttled" };
    advance(buyer, script, script.next({ now: time + buyer.roundTripMs / 2, ...verdict }));
  }

  const percent = (count: number) => (100 * count) / BUYERS;
  return {
    throttled: percent(throttled.size),
    stalled: percent(counts.stalled),
    late: percent(counts.late),
    withoutClock: percent(counts.withoutClock),
  };
}

function crowd({ arrivals }: Scenario, random: () => number): Buyer[] {
  const between = (least: number, most: number) => least + random() * (most - least);
  return arrivals.flatMap(({ share, from, to }) =>
    Array.from({ length: Math.round(share * BUYERS) }, () => ({
      arrivesAt: between(from, to) * 1000,
      draw: random(),
      roundTripMs: between(40, 300),
      solvingMs: between(200, 3_000),
      reactionMs: between(300, 3_000),
      random,
    })),
  );
}

function turnOf(buyer: Buyer, scenario: Scenario, time: number): number {
  const { opensAt, spreadMs } = termsAt(scenario, time);
  return opensAt + buyer.draw * spreadMs;
}

/** The door's rule. The functions and the table behind it are taken to keep up. */
function answer(route: Route, buyer: Buyer, scenario: Scenario, time: number): Verdict {
  if (route !== "expose-url") return { kind: "ok" };
  const { paused, opensAt } = termsAt(scenario, time);
  if (paused) return { kind: "paused" };
  const turn = turnOf(buyer, scenario, time);
  return time < turn ? { kind: "told", turn, opensAt } : { kind: "ok" };
}
