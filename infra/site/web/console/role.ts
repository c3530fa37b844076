// What the person who is signed in may do. Only the API knows, since issuers name roles in many ways.

import { signal } from "@preact/signals";
import { asProblem } from "../shared/api/problem";
import { admin } from "./api";

/** Each may do all that those before it may. */
const RANKS = ["nobody", "inspector", "clerk", "operator"] as const;

export type Rank = (typeof RANKS)[number];

/** From the top: a cheap read that each role is the lowest to be allowed. */
const PROBES: [Rank, string][] = [
  ["operator", "/refunds"],
  ["clerk", "/sales"],
  ["inspector", "/sales/role-probe/tickets"],
];

export const rank = signal<Rank>("nobody");

export function isAtLeast(needed: Rank): boolean {
  return RANKS.indexOf(rank.value) >= RANKS.indexOf(needed);
}

async function isAllowed(path: string): Promise<boolean> {
  try {
    await admin(path, { query: { limit: 1 } });
    return true;
  } catch (error) {
    const { code } = asProblem(error);
    if (code !== "forbidden" && code !== "not_found") throw error;
    // The role is checked before the sale is looked for.
    return code === "not_found";
  }
}

export async function findRank(): Promise<Rank> {
  for (const [candidate, path] of PROBES) {
    if (await isAllowed(path)) return candidate;
  }
  return "nobody";
}
