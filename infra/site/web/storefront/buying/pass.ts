// The calls that get a sell URL: the challenge, which the buyer never sees, and `expose-url`.

import type { Challenge } from "altcha-lib";
import { path } from "../../shared/api/http";
import { Problem } from "../../shared/api/problem";
import type { Sale } from "../../shared/api/types";
import { serverNow, timed } from "../../shared/clock";
import { authorized, person } from "../../shared/session";
import { Stored } from "../../shared/storage";
import { KEEP_MS } from "./timing";

export type Answer =
  | { exposed: true; url: string; now: string }
  | { exposed: false; reason: string; opens_at: string; retry_at: string | null; now: string };

interface Kept {
  value: string;
  until: number;
}

// Both outlast a reload, since many a buyer reloads at the opening.
const solutions = new Stored<Kept>("solution");
const urls = new Stored<Kept>("pass");
const solving = new Map<string, Promise<string>>();

/** The key of what belongs to this buyer in this sale. */
export function ownerOf(sale: Sale): string {
  return `${sale.id}:${person.value?.id}`;
}

function stillGood(kept?: Kept): string | undefined {
  return kept && serverNow() < kept.until ? kept.value : undefined;
}

export function solvedUntil(sale: Sale): number {
  return solutions.get(ownerOf(sale))?.until ?? 0;
}

/** Fetches and solves a new challenge, or joins the work on one. */
export function solveChallenge(sale: Sale): Promise<string> {
  const owner = ownerOf(sale);
  const work = async () => {
    const until = serverNow() + KEEP_MS;
    const posed = authorized<Challenge>(path`/v1/sales/${sale.id}/challenge`);
    const [{ solve }, challenge] = await Promise.all([import("./altcha"), posed]);
    const value = await solve(challenge);
    solutions.set(owner, { value, until });
    return value;
  };
  const running = solving.get(owner) ?? work().finally(() => solving.delete(owner));
  solving.set(owner, running);
  return running;
}

/** Calls `expose-url`, with a solution if one is at hand. */
export async function knock(sale: Sale): Promise<Answer> {
  const owner = ownerOf(sale);
  const send = (challenge?: string) =>
    timed(() => authorized<Answer>(path`/v1/sales/${sale.id}/expose-url`, { method: "POST", body: { challenge } }));

  const answer = await send(stillGood(solutions.get(owner))).catch(async (error) => {
    if (!(error instanceof Problem && error.code === "challenge_failed")) throw error;
    // The operator has just switched the challenge on, or made it harder.
    solutions.set(owner, undefined);
    return send(await solveChallenge(sale));
  });
  if (answer.exposed) urls.set(owner, { value: answer.url, until: serverNow() + KEEP_MS });
  return answer;
}

/** The buyer's sell URL, or the door's refusal. `fresh` passes over one that is being kept. */
export async function sellUrl(sale: Sale, fresh: boolean): Promise<string> {
  const kept = stillGood(urls.get(ownerOf(sale)));
  if (kept && !fresh) return kept;

  if (sale.challenge === "altcha" && solvedUntil(sale) <= serverNow()) await solveChallenge(sale);
  const answer = await knock(sale);
  if (!answer.exposed) throw new Problem(answer.reason, 409);
  return answer.url;
}
