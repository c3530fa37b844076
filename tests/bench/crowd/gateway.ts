// API Gateway's throttles as the template sets them: a token bucket for each route.

import { readFileSync } from "node:fs";
import { parse } from "yaml";

export type Route = "health" | "challenge" | "expose-url" | "sell";

const TEMPLATE = new URL("../../../infra/template.yaml", import.meta.url);

// Silent, because CloudFormation's own tags are unknown to the parser.
const { Parameters } = parse(readFileSync(TEMPLATE, "utf8"), { logLevel: "silent" });

function defaultOf(parameter: string): number {
  const value = Number(Parameters[parameter]?.Default);
  if (!(value > 0)) throw new Error(`infra/template.yaml gives ${parameter} no default`);
  return value;
}

export const SELL_RATE = defaultOf("SellRequestsPerSecond");
const OTHER_RATE = defaultOf("OtherRequestsPerSecond");
const BURST = defaultOf("BurstRequests");

class Bucket {
  #tokens = BURST;
  #filledAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly perSecond: number) {}

  /** Calls must come in the order of time. */
  admits(now: number): boolean {
    this.#tokens = Math.min(this.#tokens + ((now - this.#filledAt) * this.perSecond) / 1000, BURST);
    this.#filledAt = now;
    if (this.#tokens < 1) return false;
    this.#tokens -= 1;
    return true;
  }
}

export function gateway(): Record<Route, Bucket> {
  return {
    health: new Bucket(OTHER_RATE),
    challenge: new Bucket(SELL_RATE),
    "expose-url": new Bucket(SELL_RATE),
    sell: new Bucket(SELL_RATE),
  };
}
