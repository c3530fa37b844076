// All that a ticket shows, as plain data, so that it can also be kept for when there is no signal.

import type { Call, Item, Money, Passenger, Reservation, Seat } from "../../shared/api/types";
import { segmentOf } from "../../shared/rights";
import { nameOfOffer, nameOfRate } from "../names";
import type { Sales } from "./sales";

export interface Move extends Seat {
  stop: string;
}

export interface Face extends Money, Partial<Seat> {
  code: string;
  signed?: string | null;
  reference: string;
  saleName: string;
  from?: Call;
  to?: Call;
  class: { id: string; name?: string | null };
  offer?: string;
  type?: string;
  moves: Move[];
  passenger?: Passenger | null;
  usedAt?: string | null;
}

export function movesOf(reservation: Reservation, item: Item, sales: Sales): Move[] {
  const sale = sales[segmentOf(reservation, item).sale];
  const stops = sale?.kind === "train" ? sale.stops : [];
  return item.moves?.map(({ at, ...seat }) => ({ ...seat, stop: stops[at]?.name ?? "…" })) ?? [];
}

/** One for each of its tickets that is valid. */
export function facesOf(reservation: Reservation, sales: Sales): Face[] {
  return reservation.items.flatMap((item) => {
    if (!item.ticket) return [];
    const segment = segmentOf(reservation, item);
    const sale = sales[segment.sale];
    return {
      code: item.ticket,
      signed: item.signed_ticket,
      reference: reservation.reference,
      saleName: sale?.name ?? segment.sale,
      amount: item.amount,
      currency: reservation.currency,
      from: segment.from,
      to: segment.to,
      class: { id: segment.class, name: sale?.classes.find(({ id }) => id === segment.class)?.name },
      offer: nameOfOffer(sale, segment.class, segment.offer),
      type: nameOfRate(sale?.passenger_types, item.type),
      carriage: item.carriage,
      seat: item.seat,
      moves: movesOf(reservation, item, sales),
      passenger: item.passenger,
      usedAt: item.used_at,
    };
  });
}
