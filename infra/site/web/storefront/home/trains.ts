// The next trains to leave. A timetable has thousands of runs, listed in order of id, so it is read a day at a time.

import { readList } from "../../shared/api/lists";
import type { Train } from "../../shared/api/types";
import { serverNow } from "../../shared/clock";
import { isOver } from "../../shared/sale";
import { addDays, dateAtStop, stopDate } from "../../shared/times";
import { boardingStops } from "../sale/stops";

/** So few are read whole. Of more, these only show where in the world and the calendar the timetable is. */
const SAMPLE = 20;
const MAX_TRAINS_A_DAY = 300;
const DAYS_AHEAD = 7;

export interface Departures {
  trains: Train[];
  /** Whether the site has trains at all, to come or not. */
  any: boolean;
}

/** At least `wanted` of them, if the coming week has as many. */
export async function nextTrains(wanted: number): Promise<Departures> {
  const sample = await readList<Train>("/v1/sales", { kind: "train" }, SAMPLE);
  const sampled = soonestFirst(sample.items);
  const timed = sample.items.map(({ stops }) => stops[0]?.departs_at).find(Boolean);
  if (sample.next === null || !timed) return { trains: sampled, any: sample.items.length > 0 };

  let trains = await weekFrom(dateAtStop(timed, serverNow()), wanted);
  const later = sampled[0]?.stops[0]?.departs_at;
  if (trains.length === 0 && later) trains = await weekFrom(stopDate(later), wanted);
  return { trains: trains.length > 0 ? trains : sampled, any: true };
}

async function weekFrom(first: string, wanted: number): Promise<Train[]> {
  let trains: Train[] = [];
  for (let days = 0; days < DAYS_AHEAD && trains.length < wanted; days++) {
    const { items } = await readList<Train>("/v1/sales", { date: addDays(first, days) }, MAX_TRAINS_A_DAY);
    trains = soonestFirst([...trains, ...items]);
  }
  return trains;
}

/** Those that can still be boarded. One with no times goes by its opening. */
function soonestFirst(trains: Train[]): Train[] {
  const boardable = trains.flatMap((train) => {
    const [stop] = isOver(train) ? [] : boardingStops(train);
    return stop ? [{ train, at: Date.parse(stop.departs_at ?? train.opens_at) }] : [];
  });
  return boardable.sort((a, b) => a.at - b.at).map(({ train }) => train);
}
