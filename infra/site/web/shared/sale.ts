// What both pages read of a sale.

import { path, request } from "./api/http";
import type { Availability, Sale } from "./api/types";
import { useReached } from "./clock";
import { type Loaded, useLoad } from "./load";
import { sum } from "./money";

/** Longer than the two seconds that a change takes to reach every server, so an old answer never undoes one. */
const REFRESH_MS = 3_000;

export function readSale(id: string): Promise<Sale> {
  return request(path`/v1/sales/${id}`);
}

export function useSale(id: string): Loaded<Sale> {
  return useLoad(id, () => readSale(id), { every: () => REFRESH_MS });
}

export function useAvailability(sale: string, legs: { from?: number; to?: number } = {}): Loaded<Availability> {
  const read = () => request<Availability>(path`/v1/sales/${sale}/availability`, { query: { ...legs } });
  return useLoad(`${sale} ${legs.from} ${legs.to}`, read, { every: () => REFRESH_MS });
}

/** The sale's state at this instant, which turns at the opening and the close without waiting to be told. */
export function useSaleState(sale: Sale): string {
  const opened = useReached(sale.opens_at);
  const closed = useReached(sale.closes_at);
  if (closed && !isOver(sale)) return "closed";
  return sale.state === "upcoming" && opened ? (sale.paused ? "paused" : "open") : sale.state;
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
