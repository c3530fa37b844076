// Hands a win's answer to the reservation's page, which so has something to show at once and nothing to ask for.

import type { Reservation } from "../../shared/api/types";

/** The page may never be reached, and one that is opened later must read the reservation. */
const GOOD_FOR_MS = 2_000;

let won: { reservation: Reservation; at: number } | undefined;

export function handOver(reservation: Reservation): void {
  won = { reservation, at: Date.now() };
}

export function takeOver(id: string): Reservation | undefined {
  const last = won;
  won = undefined;
  return last?.reservation.id === id && Date.now() - last.at < GOOD_FOR_MS ? last.reservation : undefined;
}
