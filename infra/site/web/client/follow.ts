// How often to read a reservation while something is about to happen to it.

import type { Reservation } from "../shared/api/types";

const FIRST_PAUSE_MS = 300;
const LONGEST_PAUSE_MS = 15_000;
/** With those pauses about four minutes, which outlasts the sweeper's rescue of an order that the queue lost. */
const MAX_READS = 26;
/** A buyer who paid late may be back from the checkout some seconds before their payment is. */
const MAX_READS_OF_EXPIRED = 9;

/** Whether its order, or the tickets that come with the order, are still in the queue. */
export function isQueued({ state, order }: Reservation): boolean {
  return !order && (state === "held" || state === "confirmed");
}

/** Milliseconds until the next read, or undefined if no news is likely. */
export function nextPause(reservation: Reservation, reads: number): number | undefined {
  const { state, refunds } = reservation;
  const expecting =
    isQueued(reservation) ||
    state === "held" ||
    refunds.some(({ state }) => state === "due") ||
    (state === "expired" && refunds.length === 0 && reads < MAX_READS_OF_EXPIRED);
  return expecting && reads < MAX_READS ? Math.min(FIRST_PAUSE_MS * 1.5 ** reads, LONGEST_PAUSE_MS) : undefined;
}

/** The same for a hold that has just been won, and that its buyer has not set out to pay. Only staff could change it. */
export function pauseWhileUnpaid(reads: number): number {
  return LONGEST_PAUSE_MS * 2 ** reads;
}
