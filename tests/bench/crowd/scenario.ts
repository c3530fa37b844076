// Who comes when, and what the sale does. Time is in milliseconds from the opening that was first announced.

import type { Terms } from "../../../infra/site/web/client/timing";
import { SELL_RATE } from "./gateway";

export const BUYERS = 200_000;

/** The runbook's advice: turns take half of the throttle, which leaves the rest to late arrivals and retries. */
export const ADVISED_SPREAD_SECONDS = Math.ceil((2 * BUYERS) / SELL_RATE);
/** Turns alone use up the throttle. */
export const FULL_SPREAD_SECONDS = Math.ceil(BUYERS / SELL_RATE);

/** This share of the buyers opens the sale's page, signed in, evenly between two times in seconds. */
export interface Wave {
  share: number;
  from: number;
  to: number;
}

export const ARRIVALS: Wave[] = [
  { share: 0.25, from: -1800, to: -300 },
  { share: 0.35, from: -300, to: -60 },
  { share: 0.4, from: -60, to: 0 },
];

/** Half come in the last minute, and a tenth in the minute after. */
export const LATER_ARRIVALS: Wave[] = [
  { share: 0.4, from: -300, to: -60 },
  { share: 0.5, from: -60, to: 0 },
  { share: 0.1, from: 0, to: 60 },
];

export interface Change {
  at: number;
  terms: Terms;
}

export interface Scenario {
  arrivals: Wave[];
  terms: Terms;
  /** What the operator does, in the order of time. */
  changes: Change[];
}

export function opening(spreadSeconds: number, challenged: boolean, arrivals = ARRIVALS): Scenario {
  return { arrivals, terms: { opensAt: 0, spreadMs: spreadSeconds * 1000, challenged, paused: false }, changes: [] };
}

export function paused(scenario: Scenario, fromSeconds: number, toSeconds: number): Scenario {
  const pause = { at: fromSeconds * 1000, terms: { ...scenario.terms, paused: true } };
  return { ...scenario, changes: [pause, { at: toSeconds * 1000, terms: scenario.terms }] };
}

export function moved(scenario: Scenario, atSeconds: number, toSeconds: number): Scenario {
  return { ...scenario, changes: [{ at: atSeconds * 1000, terms: { ...scenario.terms, opensAt: toSeconds * 1000 } }] };
}

export function termsAt({ terms, changes }: Scenario, time: number): Terms {
  return changes.findLast(({ at }) => at <= time)?.terms ?? terms;
}
