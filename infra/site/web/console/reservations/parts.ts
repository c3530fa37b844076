// A reservation, train by train. One of goods, or on a single train, has one part.

import type { Call, Item } from "../../shared/api/types";
import { sum } from "../../shared/money";
import type { Booking, FullReservation } from "../types";

export interface Part {
  sale: string;
  class: string;
  offer?: string | null;
  from?: Call;
  to?: Call;
  items: Item[];
}

export function partsOf(purchase: Booking): Part[] {
  const count = purchase.segments?.length || 1;
  return Array.from({ length: count }, (_, segment) => partOf(purchase, { segment }));
}

/** The part that an item is in. */
export function partOf(purchase: Booking, { segment = 0 }: Pick<Item, "segment">): Part {
  const { sale, class: classId, offer, from, to } = purchase.segments?.[segment] ?? purchase;
  const items = purchase.items.filter((item) => (item.segment ?? 0) === segment);
  return { sale, class: classId, offer, from, to, items };
}

/** An exchanged one keeps the items that were used before the exchange. */
export function hasSeats({ state }: Booking): boolean {
  return ["held", "confirmed", "exchanged"].includes(state);
}

/** Whether it still has its seat or unit, as long as its reservation does. */
export function isLive({ refunded, exchanged }: Item): boolean {
  return !refunded && !exchanged;
}

/** What was paid for it, or came along from an exchange, and is neither paid back, owed nor passed on. */
export function stillKept({ payments, refunds }: FullReservation): number {
  const applied = payments.filter((payment) => payment.applied);
  const received = sum(applied.map(({ amount, brought, passed_on }) => (brought ?? amount) - (passed_on ?? 0)));
  const given = refunds.filter(
    (refund) => refund.state !== "reversed" && applied.some(({ payment_id }) => payment_id === refund.payment_id),
  );
  return Math.max(0, received - sum(given.map(({ amount }) => amount)));
}
