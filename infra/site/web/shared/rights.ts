// What a buyer may do with a reservation at a given time. The API has the last word; this keeps the page from
// offering what it would refuse.

import type { Item, Reservation, Segment } from "./api/types";
import { hasLeft } from "./sale";

export function segmentsOf(reservation: Reservation): Segment[] {
  return reservation.segments ?? [reservation];
}

export function segmentOf(reservation: Reservation, item: Item): Segment {
  return segmentsOf(reservation)[item.segment ?? 0] ?? reservation;
}

export function isValid({ refunded, exchanged }: Item): boolean {
  return !refunded && !exchanged;
}

export function isUnused(item: Item): boolean {
  return isValid(item) && !item.used_at;
}

export function unusedOn(reservation: Reservation, segment: Segment): Item[] {
  return reservation.items.filter((item) => isUnused(item) && segmentOf(reservation, item) === segment);
}

/** Those that an exchange would give up. */
export function unusedSegments(reservation: Reservation): Segment[] {
  return segmentsOf(reservation).filter((segment) => unusedOn(reservation, segment).length > 0);
}

/** One item for each passenger or unit that it still has. */
export function remaining(old: Reservation): Item[] {
  const parties = segmentsOf(old).map((segment) => unusedOn(old, segment));
  return parties.sort((a, b) => b.length - a.length)[0] ?? [];
}

/** The end of a hold, or its train's departure if that comes first. */
export function payBy({ expires_at, from }: Reservation): string {
  return from?.departs_at && hasLeft(from, Date.parse(expires_at)) ? from.departs_at : expires_at;
}

/** The times at which the answers below change. */
export function deadlinesOf(reservation: Reservation): (string | null | undefined)[] {
  const departures = segmentsOf(reservation).map(({ from }) => from?.departs_at);
  return [reservation.expires_at, reservation.free_refund_until, ...departures];
}

export function hasDeparted({ from }: Pick<Segment, "from">, now: number): boolean {
  return from !== undefined && hasLeft(from, now);
}

/** While its journey is disrupted the buyer may leave it with no fee, whatever the terms and after departure too. */
export function isFreeToLeave({ state, free_refund_until }: Reservation, now: number): boolean {
  return state === "confirmed" && now < Date.parse(free_refund_until ?? "");
}

/** Undefined if the buyer cannot refund it. */
export function refundFeePercent(reservation: Reservation, item: Item, now: number): number | undefined {
  if (reservation.state !== "confirmed" || !isUnused(item)) return undefined;
  if (isFreeToLeave(reservation, now)) return 0;
  const segment = segmentOf(reservation, item);
  return segment.refundable && !hasDeparted(segment, now) ? segment.refund_fee_percent : undefined;
}

export function canRefund(reservation: Reservation, now: number): boolean {
  return reservation.items.some((item) => refundFeePercent(reservation, item, now) !== undefined);
}

/** An exchange takes all that the reservation still has, or on a disrupted journey all that is unused. */
export function canExchange(reservation: Reservation, now: number): boolean {
  if (isFreeToLeave(reservation, now)) return reservation.items.some(isUnused);
  const allowed = (item: Item) => {
    const segment = segmentOf(reservation, item);
    return isUnused(item) && segment.exchangeable && !hasDeparted(segment, now);
  };
  return reservation.state === "confirmed" && reservation.items.filter(isValid).every(allowed);
}

/** As the buyer would put it. The API ends a hold a little after its time, and has no state for "used". */
export function stateOf(reservation: Reservation, now: number): string {
  const { state, items } = reservation;
  if (state === "held" && now >= Date.parse(payBy(reservation))) return "expired";
  return state === "confirmed" && items.filter(isValid).every(({ used_at }) => used_at) ? "used" : state;
}
