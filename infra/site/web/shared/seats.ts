// Which seats can be had for a journey. In an exchange, the old reservation's own count as free.

import { path } from "./api/http";
import { readList } from "./api/lists";
import { asProblem } from "./api/problem";
import type { Item, Reservation, Seat, Train } from "./api/types";
import { remaining, unusedOn, unusedSegments } from "./rights";
import { capacity } from "./sale";

export type ListedSeat = Seat & { available: boolean };

/** A class of a train, between two stops that are given by their indexes. */
export interface Ride {
  train: Train;
  class: string;
  from: number;
  to: number;
}

/** A seat, between two stops that are given by their indexes. */
export interface Stretch extends Partial<Seat> {
  from: number;
  to: number;
}

/** The seats that a passenger has in turn. Most have one. */
export function stretchesOf(item: Pick<Item, "carriage" | "seat" | "moves">, from: number, to: number): Stretch[] {
  const seats = [{ ...item, at: from }, ...(item.moves ?? [])];
  return seats.map(({ carriage, seat, at }, turn) => ({ carriage, seat, from: at, to: seats[turn + 1]?.at ?? to }));
}

export function isSameSeat(a: Partial<Seat>, b: Partial<Seat>): boolean {
  return a.carriage === b.carriage && a.seat === b.seat;
}

/** What `old` would give up in the ride's train and class, but for carriages that are no longer sold. */
function ownStretches(ride: Ride, old?: Reservation): Stretch[] {
  const segment = old && unusedSegments(old).find(({ sale }) => sale === ride.train.id);
  if (!old || !segment?.from || !segment.to || segment.class !== ride.class) return [];
  const { from, to } = segment;
  const carriages = ride.train.classes.find(({ id }) => id === ride.class)?.carriages ?? [];
  return unusedOn(old, segment)
    .flatMap((item) => stretchesOf(item, from.index, to.index))
    .filter(({ carriage }) => carriages.some(({ name, withdrawn }) => name === carriage && !withdrawn));
}

/** The seats that `old` has for this very ride, if each of its passengers has one throughout. */
export function keptSeats(ride: Ride, old?: Reservation): Seat[] | undefined {
  const seats = ownStretches(ride, old).flatMap(({ carriage, seat, from, to }) =>
    carriage && seat && from === ride.from && to === ride.to ? [{ carriage, seat }] : [],
  );
  return old && seats.length > 0 && seats.length === remaining(old).length ? seats : undefined;
}

async function list({ train, ...query }: Ride): Promise<ListedSeat[]> {
  return (await readList<ListedSeat>(path`/v1/sales/${train.id}/seats`, query, capacity(train))).items;
}

/** The parts of a ride that lie before, between and after the stretches in one seat. */
function gapsIn(ride: Ride, stretches: Stretch[]): Ride[] {
  const inOrder = stretches.toSorted((a, b) => a.from - b.from);
  const starts = [ride.from, ...inOrder.map(({ to }) => to)];
  const gaps = starts.map((from, turn) => ({ ...ride, from, to: inOrder[turn]?.from ?? ride.to }));
  return gaps.filter(({ from, to }) => from < to);
}

/** The API's list is the same for everyone. A seat of `old`'s is free here if nobody has it for the rest of the ride. */
export async function readSeats(ride: Ride, old?: Reservation): Promise<ListedSeat[]> {
  const seats = await list(ride);
  const own = ownStretches(ride, old).filter(({ from, to }) => from < ride.to && ride.from < to);

  const lists = new Map<string, Promise<ListedSeat[] | undefined>>();
  const isFreeIn = async (gap: Ride, seat: Seat) => {
    const key = `${gap.from} ${gap.to}`;
    if (!lists.has(key)) lists.set(key, list(gap).catch(unlessUnlisted));
    return !(await lists.get(key))?.some((other) => isSameSeat(other, seat) && !other.available);
  };

  const withOwn = async (seat: ListedSeat) => {
    const stretches = own.filter((stretch) => isSameSeat(stretch, seat));
    if (stretches.length === 0) return seat;
    const free = await Promise.all(gapsIn(ride, stretches).map((gap) => isFreeIn(gap, seat)));
    return { ...seat, available: free.every(Boolean) };
  };
  return Promise.all(seats.map(withOwn));
}

/** There is no list from a stop where nobody may board. The seat is then offered, and selling has the last word. */
function unlessUnlisted(error: unknown): undefined {
  if (asProblem(error).code !== "invalid") throw error;
}
