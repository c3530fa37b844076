// Getting to the checkout. When the payment provider is at its limit the API puts the buyer in line, and keeps their
// hold for longer as long as they keep asking. So the page asks by itself, also from a hidden tab and after a reload.

import { useEffect, useRef } from "preact/hooks";
import { type Action, useAction } from "../../shared/action";
import { path } from "../../shared/api/http";
import { asProblem, Problem } from "../../shared/api/problem";
import { backOffMs, retrying } from "../../shared/api/retry";
import type { Reservation } from "../../shared/api/types";
import { serverNow, useReached } from "../../shared/clock";
import { authorized } from "../../shared/session";
import { Stored } from "../../shared/storage";

/** The least that the API asks for. */
const LEAST_WAIT_MS = 5_000;
/** Added at random, so that those who were told the same wait do not return in step. */
const JITTER_MS = 1_000;

interface Line {
  /** The hold's end as the line has moved it, which may be ahead of the reservation on the page. */
  heldUntil: string;
  /** Absent once the buyer is out of the line. */
  askAt?: number;
  /** The wait that the API last asked for. */
  waitMs: number;
  failures: number;
}

const lines = new Stored<Line>("line");

export function holdEnd({ id, expires_at }: Reservation): string {
  const moved = lines.get(id)?.heldUntil;
  return moved && Date.parse(moved) > Date.parse(expires_at) ? moved : expires_at;
}

export function isInLine({ id }: Reservation): boolean {
  return lines.get(id)?.askAt !== undefined;
}

export interface Checkout extends Omit<Action, "run"> {
  start(): void;
}

/** Asks, and leaves for the checkout, only while `wanted`. That must end with the hold, and so bounds the asking. */
export function useCheckout(id: string, wanted: boolean, onRefused: () => void): Checkout {
  const { run, working, problem } = useAction();
  const stillWanted = useRef(wanted);
  useEffect(() => {
    stillWanted.current = wanted;
    return () => {
      stillWanted.current = false;
    };
  }, [wanted]);

  const proceed = (asking: () => Promise<URL | undefined>) =>
    run(async () => {
      try {
        const checkout = await asking();
        if (!checkout) return;
        leaveLine(id);
        if (stillWanted.current) location.assign(checkout);
      } catch (error) {
        leaveLine(id);
        onRefused();
        throw error;
      }
    });

  const askAt = lines.get(id)?.askAt;
  const due = useReached(askAt);
  useEffect(() => {
    if (due && wanted && !working) proceed(() => askFromLine(id));
  });

  const start = () => {
    if (askAt === undefined) proceed(() => retrying(() => ask(id)));
  };
  return { working: working || askAt !== undefined, problem, start };
}

/** The checkout's address, or nothing if the buyer is in line. */
async function ask(id: string): Promise<URL | undefined> {
  try {
    const answer = await authorized<{ checkout_url: string }>(path`/v1/reservations/${id}/checkout`, {
      method: "POST",
    });
    const checkout = new URL(answer.checkout_url, location.href);
    if (!["https:", "http:"].includes(checkout.protocol)) throw new Problem("unexpected");
    return checkout;
  } catch (error) {
    const { inLineUntil, retryAfterSeconds = 0 } = asProblem(error).more;
    if (!inLineUntil) throw error;
    const waitMs = Math.max(retryAfterSeconds * 1000, LEAST_WAIT_MS);
    const askAt = serverNow() + waitMs + Math.random() * JITTER_MS;
    lines.set(id, { heldUntil: inLineUntil, askAt, waitMs, failures: 0 });
    return undefined;
  }
}

/** A long line also meets the gateway's own throttle, many times over, and that must not cost the place in it. */
async function askFromLine(id: string): Promise<URL | undefined> {
  try {
    return await ask(id);
  } catch (error) {
    const problem = asProblem(error);
    const line = lines.get(id);
    if (!line || !problem.passing) throw error;
    const failures = line.failures + 1;
    lines.set(id, { ...line, failures, askAt: serverNow() + line.waitMs + backOffMs(problem, failures) });
    return undefined;
  }
}

function leaveLine(id: string): void {
  const line = lines.get(id);
  if (line) lines.set(id, { ...line, askAt: undefined });
}
