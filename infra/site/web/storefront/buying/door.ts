// Takes a signed-in buyer through the door at the times that timing.ts gives, so that buying is then one request.
// It goes on in a hidden tab: otherwise everyone who looked away would call at once as they came back for the opening.

import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { asProblem, Problem } from "../../shared/api/problem";
import type { Sale } from "../../shared/api/types";
import { serverNow, useReached } from "../../shared/clock";
import { expectRush, person } from "../../shared/session";
import { Stored } from "../../shared/storage";
import { type Answer, knock, ownerOf, solveChallenge, solvedUntil } from "./pass";
import type { Outcome, Step, Terms, Visit } from "./timing";
import * as timing from "./timing";

export interface Door {
  /** The buyer's turn, while it is known and still to come. */
  turn?: string;
  entered: boolean;
  /** Why the page has stopped calling, if it has. */
  problem?: Problem;
  tryAgain(): void;
}

const visits = new Stored<Visit>("visit");
/** By owner. One that trying again cannot mend stops the calls until the buyer asks or the sale changes. */
const lastProblems = signal<Record<string, Problem | undefined>>({});
const calling = new Set<string>();

export function useDoor(sale: Sale, state: string): Door {
  const owner = ownerOf(sale);
  const attending = person.value !== undefined && ["upcoming", "open", "paused"].includes(state);
  useEffect(() => {
    if (attending) look(owner, termsOf(sale));
  }, [attending, owner, sale]);

  const { opensAt, spreadMs } = termsOf(sale);
  useEffect(() => (attending ? expectRush(opensAt, opensAt + spreadMs) : undefined), [attending, opensAt, spreadMs]);

  const visit = attending ? visits.get(owner) : undefined;
  const problem = visit && stoppedBy(visit, lastProblems.value[owner]);
  const step = visit && !problem ? timing.nextStep(visit, solvedUntil(sale), serverNow()) : undefined;
  const due = useReached(step?.at);
  useEffect(() => {
    // The visit is another if the sale was read anew in this same render. Another render then follows.
    if (due && step && visit === visits.get(owner)) take(step, sale);
  });

  const turn = visit && !visit.entered && !visit.terms.paused ? timing.turnAt(visit) : undefined;
  const turnCame = useReached(turn);
  return {
    turn: turn === undefined || turnCame ? undefined : new Date(turn).toISOString(),
    entered: visit?.entered ?? false,
    problem,
    tryAgain() {
      noteProblem(owner, undefined);
      if (visit) visits.set(owner, timing.tryAgain(visit));
    },
  };
}

function termsOf(sale: Sale): Terms {
  return {
    opensAt: Date.parse(sale.opens_at),
    closesAt: sale.closes_at ? Date.parse(sale.closes_at) : undefined,
    spreadMs: sale.spread_seconds * 1000,
    challenged: sale.challenge === "altcha",
    paused: sale.paused,
  };
}

function look(owner: string, terms: Terms): void {
  const old = visits.get(owner);
  const visit = old ? timing.see(old, terms, serverNow()) : timing.arrive(terms, serverNow(), Math.random);
  if (visit.since !== old?.since) noteProblem(owner, undefined);
  visits.set(owner, visit);
}

function noteProblem(owner: string, problem: Problem | undefined): void {
  lastProblems.value = { ...lastProblems.value, [owner]: problem };
}

function stoppedBy(visit: Visit, last?: Problem): Problem | undefined {
  if (timing.hasGivenUp(visit)) return last ?? new Problem("busy");
  return last?.passing ? undefined : last;
}

async function take({ act }: Step, sale: Sale): Promise<void> {
  const owner = ownerOf(sale);
  if (calling.has(owner)) return;
  calling.add(owner);

  let outcome: Outcome;
  try {
    outcome =
      act === "knock" ? outcomeOf(await knock(sale)) : await solveChallenge(sale).then(() => ({ kind: "solved" }));
    noteProblem(owner, undefined);
  } catch (error) {
    const problem = asProblem(error);
    outcome = { kind: "failed", retryAfterMs: (problem.more.retryAfterSeconds ?? 0) * 1000 };
    noteProblem(owner, problem);
  }

  calling.delete(owner);
  const visit = visits.get(owner);
  if (visit) visits.set(owner, timing.record(visit, outcome, serverNow(), Math.random));
}

function outcomeOf(answer: Answer): Outcome {
  if (answer.exposed) return { kind: "entered" };
  if (answer.reason === "paused") return { kind: "paused" };
  if (!answer.retry_at) throw new Problem(answer.reason, 409);
  return { kind: "told", turn: Date.parse(answer.retry_at), opensAt: Date.parse(answer.opens_at) };
}
