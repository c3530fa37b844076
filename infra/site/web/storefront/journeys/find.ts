// Asks the API for the ways to make a journey, and for why there are none.

import { request } from "../../shared/api/http";
import { readList } from "../../shared/api/lists";
import type { Connection, Journey, Page, Station } from "../../shared/api/types";
import { serverNow } from "../../shared/clock";
import { addDays, stopDate, wallClock } from "../../shared/times";
import { MAX_TRAINS } from "../sale/address";
import type { Place, Sought } from "./address";

/** Of each kind, in a day. Those that have left are among them, so all are read before any is shown. */
const MAX_WAYS = 500;
export const DAYS_AHEAD = 14;
const SUGGESTIONS = 5;
/** Results stay on the page for longer than this anyway. The last few seats are counted afresh all the same. */
const MAX_AGE_SECONDS = 30;

/** A direct train, or two with a change. */
export type Way = Connection;

export function leavesAt({ segments }: Way): number {
  return Date.parse(segments[0]?.from.departs_at ?? "");
}

/** In order of departure, without those that cannot follow the trains that the order has. */
export async function findWays({ from, to, date, basket, notBefore }: Sought, fresh = false): Promise<Way[]> {
  const query = {
    from: from.station ?? from.name,
    to: to.station ?? to.name,
    date,
    max_age: fresh ? undefined : MAX_AGE_SECONDS,
  };
  const roomForTwo = (basket?.parts.length ?? 0) + 2 <= MAX_TRAINS;
  const [direct, changing] = await Promise.allSettled([
    readList<Journey>("/v1/journeys", query, MAX_WAYS),
    roomForTwo ? readList<Connection>("/v1/connections", query, MAX_WAYS) : { items: [] },
  ]);
  if (direct.status === "rejected") throw direct.reason;
  // Direct trains are worth showing alone. With none, "no train" could be untrue.
  if (changing.status === "rejected" && direct.value.items.length === 0) throw changing.reason;

  const ways: Way[] = direct.value.items.map((journey) => ({ segments: [journey] }));
  if (changing.status === "fulfilled") ways.push(...changing.value.items);
  const ordered = basket?.parts.map(({ sale }) => sale) ?? [];
  const fits = (way: Way) =>
    !(leavesAt(way) < Date.parse(notBefore ?? "")) && way.segments.every(({ sale }) => !ordered.includes(sale));
  return ways.filter(fits).sort((a, b) => leavesAt(a) - leavesAt(b));
}

export interface Doubt {
  end: "from" | "to";
  /** The stations that the name may be the start of. None if it is unknown. */
  stations: Station[];
}

export interface Advice {
  doubts: Doubt[];
  nextDay?: string;
}

/** For a search that found no train to come. */
export async function advise(sought: Sought): Promise<Advice> {
  const doubts = (await Promise.all([doubtAbout(sought, "from"), doubtAbout(sought, "to")])).flat();
  const unknown = doubts.filter(({ stations }) => stations.length === 0);
  if (unknown.length > 0) return { doubts: unknown };

  // A name in doubt may yet be an alias, which only finding a train shows.
  const nextDay = await nextDayWithTrain(sought);
  return { doubts: nextDay ? [] : doubts, nextDay };
}

async function doubtAbout(sought: Sought, end: Doubt["end"]): Promise<Doubt[]> {
  const place: Place = sought[end];
  if (place.station) return [];
  const { items } = await request<Page<Station>>("/v1/stations", { query: { q: place.name } });
  const named = items.some(({ name, code, station }) => [name, code, station].some((own) => alike(own, place.name)));
  return named ? [] : [{ end, stations: items.slice(0, SUGGESTIONS) }];
}

function alike(a: string | undefined, b: string): boolean {
  return a?.localeCompare(b, "en", { sensitivity: "base", ignorePunctuation: true }) === 0;
}

async function nextDayWithTrain(sought: Sought): Promise<string | undefined> {
  // The station's today may be the reader's yesterday.
  const earliest = addDays(stopDate(wallClock(serverNow())), -1);
  const first = sought.date < earliest ? earliest : addDays(sought.date, 1);
  for (let days = 0; days < DAYS_AHEAD; days++) {
    const date = addDays(first, days);
    if ((await findWays({ ...sought, date })).some((way) => leavesAt(way) > serverNow())) return date;
  }
  return undefined;
}
