import type { OwnedSeat, Owner } from "../types";

/** In seat-legs. A unit of goods has one leg, so for goods these are units. */
export interface Tally {
  confirmed: number;
  held: number;
  blocked: number;
  free: number;
  all: number;
}

/** A state that is new to us counts as held: taken, and not known to be paid for. */
export function kindOf({ state }: Owner): "confirmed" | "held" | "blocked" {
  return state === "confirmed" || state === "blocked" ? state : "held";
}

export function passengersIn({ owners }: OwnedSeat): number {
  return owners.filter((owner) => kindOf(owner) !== "blocked").length;
}

export function tally(seats: OwnedSeat[], legs: number): Tally {
  const counts = { confirmed: 0, held: 0, blocked: 0 };
  for (const owner of seats.flatMap(({ owners }) => owners)) {
    counts[kindOf(owner)] += owner.to - owner.from;
  }
  const all = seats.length * legs;
  return { ...counts, free: all - counts.confirmed - counts.held - counts.blocked, all };
}

export function percentFull({ free, all }: Tally): string {
  return `${Math.floor((100 * (all - free)) / all)}%`;
}
