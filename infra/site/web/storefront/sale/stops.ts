// Which journeys a train offers.

import type { Call, Stop, Train } from "../../shared/api/types";
import { serverNow } from "../../shared/clock";
import { hasLeft } from "../../shared/sale";

export interface Ends {
  from: Call;
  to: Call;
}

function calls(train: Train): Call[] {
  return train.stops.map((stop, index) => ({ ...stop, index }));
}

export function alightingStops(train: Train, from: number): Call[] {
  return calls(train).filter((stop) => stop.index > from && stop.alight !== false);
}

/** Stops that take passengers, lead somewhere, and have not yet seen the train leave. */
export function boardingStops(train: Train): Call[] {
  const last = alightingStops(train, 0).at(-1)?.index ?? 0;
  return calls(train).filter((stop) => stop.index < last && stop.board !== false && !hasLeft(stop, serverNow()));
}

/** The journey that is asked for, with any end that is missing or impossible moved as far out as it goes. */
export function chooseJourney(train: Train, asked: { from?: number; to?: number } = {}): Ends {
  const all = calls(train);
  // A stop that the train has left stays chosen: the buyer is told, and not quietly sold another journey.
  const possible = all.slice(0, -1).filter(({ board }) => board !== false);
  const from = (possible.find(({ index }) => index === asked.from) ?? boardingStops(train)[0] ?? all[0]) as Call;
  const onward = alightingStops(train, from.index);
  return { from, to: (onward.find(({ index }) => index === asked.to) ?? onward.at(-1) ?? all.at(-1)) as Call };
}

/** The stop that `chooseJourney` had to pass over because the train takes nobody on, or lets nobody off, there. */
export function unservedStop(
  { stops }: Train,
  { from = -1, to = -1 }: { from?: number; to?: number },
): Stop | undefined {
  if (stops[from]?.board === false) return stops[from];
  return stops[to]?.alight === false ? stops[to] : undefined;
}
