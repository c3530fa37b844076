// A search for trains, as the page's address holds it.

import { withQuery } from "../../shared/api/http";
import type { Station } from "../../shared/api/types";
import { stopDate } from "../../shared/times";
import { type Basket, readParts, writeParts } from "../sale/address";

/** The id is known if the station was picked and not typed. It tells namesakes apart. */
export type Place = Pick<Station, "name" | "station">;

export interface Sought {
  from: Place;
  to: Place;
  date: string;
  /** The order that the chosen train joins. */
  basket?: Basket;
  /** When the last train of that order arrives. */
  notBefore?: string;
}

export function searchLink({ from, to, date, basket, notBefore }: Sought): string {
  return withQuery("#/journeys", {
    from: from.name,
    to: to.name,
    date,
    from_id: from.station,
    to_id: to.station,
    after: writeParts(basket?.parts ?? []),
    not_before: notBefore,
    replaces: basket?.replaces,
  });
}

/** A search between two stops, on the day of a stop's `time`. */
export function searchLike(from: Place, to: Place, time: string, more: Pick<Sought, "basket" | "notBefore">): string {
  return searchLink({ from, to, date: stopDate(time), ...more });
}

export function readSought(query: URLSearchParams): Sought | undefined {
  const { from, to, date = "", from_id, to_id, after, not_before, replaces } = Object.fromEntries(query);
  if (!from || !to || !/^\d{4}-\d\d-\d\d$/.test(date) || Number.isNaN(Date.parse(date))) return undefined;
  return {
    from: { name: from, station: from_id },
    to: { name: to, station: to_id },
    date,
    basket: { parts: readParts(after ?? null), replaces },
    notBefore: not_before,
  };
}
