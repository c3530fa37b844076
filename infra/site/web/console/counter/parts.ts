// One train of a counter sale, or its goods, and what the form first suggests for it.

import type { Reservation, Sale, Seat, Stop, Train } from "../../shared/api/types";
import { unusedSegments } from "../../shared/rights";
import { keptSeats } from "../../shared/seats";
import { type Legs, wholeRoute } from "../ui/legs";

export interface Part {
  sale: Sale;
  class: string;
  legs?: Legs;
  offer?: string;
  /** Undefined leaves the choice to Berth. */
  seats?: Seat[];
}

interface Hints {
  class?: string;
  from?: Stop;
  /** The first of these that the train goes on to. */
  to: (Stop | undefined)[];
}

export function endsOf({ sale, legs }: Part): { from?: Stop; to?: Stop } {
  return sale.kind === "train" && legs ? { from: sale.stops[legs.from], to: sale.stops[legs.to] } : {};
}

function legsLike({ stops }: Train, hints: Hints): Legs {
  const whole = wholeRoute(stops);
  const isAt = (stop: Stop, hint?: Stop) =>
    stop.station && hint?.station ? stop.station === hint.station : stop.name === hint?.name;
  const boards = stops.findIndex((stop, index) => index < whole.to && stop.board !== false && isAt(stop, hints.from));
  const from = boards < 0 ? whole.from : boards;
  const alights = (hint?: Stop) =>
    stops.findIndex((stop, index) => index > from && stop.alight !== false && isAt(stop, hint));
  return { from, to: hints.to.map(alights).find((index) => index >= 0) ?? whole.to };
}

/** The train after those `before` it. It starts where they end, and goes where the `old` journey did, or back. */
export function suggestPart(sale: Sale, before: Part[], old?: Reservation): Part {
  const segments = old ? unusedSegments(old) : [];
  const same = segments.find((segment) => segment.sale === sale.id);
  const [first, last] = [before[0], before.at(-1)].map((part) => part && endsOf(part));
  const hints: Hints = {
    class: same?.class ?? before.at(-1)?.class ?? segments[0]?.class,
    from: same?.from ?? last?.to ?? segments[0]?.from,
    to: [same?.to, ...segments.map(({ to }) => to).reverse(), first?.from],
  };

  const onSale = sale.classes.filter(({ withdrawn }) => !withdrawn);
  const chosen = onSale.find(({ id }) => id === hints.class) ?? onSale[0] ?? sale.classes[0];
  const offer = chosen?.offers?.find(({ id }) => id === same?.offer)?.id;
  return { sale, class: chosen?.id ?? "", offer, legs: sale.kind === "train" ? legsLike(sale, hints) : undefined };
}

/** Those that were picked, or else those that an exchange has on this very journey. */
export function seatsOf({ sale, legs, seats, ...part }: Part, old?: Reservation): Seat[] | undefined {
  return (
    seats ?? (sale.kind === "train" && legs ? keptSeats({ train: sale, class: part.class, ...legs }, old) : undefined)
  );
}
