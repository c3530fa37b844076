// What both pages read of a sale.

import { path, request } from "./api/http";
import type { Availability, Sale, Stop } from "./api/types";
import { useNow } from "./clock";
import { type Loaded, useLoad } from "./load";
import { sum } from "./money";

/** Longer than the two seconds that a change takes to reach every server, so an old answer never undoes one. */
export const REFRESH_MS = 3_000;

export function readSale(id: string): Promise<Sale> {
  return request(path`/v1/sales/${id}`);
}

export function useSale(id: string): Loaded<Sale> {
  return useLoad(id, () => readSale(id), { every: () => REFRESH_MS });
}

export function readAvailability(sale: string, legs: { from?: number; to?: number } = {}): Promise<Availability> {
  return request(path`/v1/sales/${sale}/availability`, { query: { ...legs } });
}

export function useAvailability(sale: string, legs: { from?: number; to?: number } = {}): Loaded<Availability> {
  return useLoad(`${sale} ${legs.from} ${legs.to}`, () => readAvailability(sale, legs), { every: () => REFRESH_MS });
}

/** The sale's state at `now`, which turns at the opening and the close without waiting to be told. */
export function stateAt(sale: Sale, now: number): string {
  if (sale.closes_at && Date.parse(sale.closes_at) <= now && !isOver(sale)) return "closed";
  if (sale.state !== "upcoming" || now < Date.parse(sale.opens_at)) return sale.state;
  return sale.paused ? "paused" : "open";
}

export function useSaleState(sale: Sale): string {
  return stateAt(sale, useNow([sale.opens_at, sale.closes_at]));
}

export function isOver({ state }: Pick<Sale, "state">): boolean {
  return state === "closed" || state === "cancelled";
}

/** Seats or units. */
export function capacity(sale: Sale): number {
  return sale.kind === "goods"
    ? sum(sale.classes.map(({ stock }) => stock))
    : sum(sale.classes.flatMap(({ carriages }) => carriages.map(({ seats }) => seats)));
}

export function hasLeft({ departs_at }: Stop, now: number): boolean {
  return Date.parse(departs_at ?? "") <= now;
}
