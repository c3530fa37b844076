// From a draft to its price and its sell request.

import type { SellBody, Wanted } from "../../shared/api/types";
import { priceAt, sum } from "../../shared/money";
import { type Draft, listsPassengers, namedSeats, needsDocuments } from "./draft";
import { leftOf, type Part } from "./parts";

/** Worked out here, since a quote is a request that no cache can answer. The API sells at no other total. */
export function totalOf(parts: Part[], { passengers }: Draft): number | undefined {
  const amounts = parts.flatMap(({ sale, classId, stock, offer }) => {
    const offers = sale.classes.find(({ id }) => id === classId)?.offers;
    const offerPercent = offers?.find(({ id }) => id === offer?.id)?.percent;
    const typePercent = (type: string) => sale.passenger_types?.find(({ id }) => id === type)?.percent;
    return stock ? passengers.map(({ type }) => priceAt(stock.price, offerPercent, typePercent(type))) : [];
  });
  return parts.every(({ stock }) => stock) ? sum(amounts) : undefined;
}

/** Whether the buyer has agreed to change seats, on a train where that would help. */
export function changesSeats(parts: Part[], { seatChange, wish }: Draft): boolean {
  return seatChange && wish !== "map" && parts.some(({ stock }) => stock?.with_seat_change);
}

/** The first part that has too little for the order. */
export function shortPart(parts: Part[], draft: Draft): Part | undefined {
  const bridged = ({ stock }: Part) => stock?.with_seat_change && changesSeats(parts, draft);
  return parts.find((part) => (leftOf(part) ?? Infinity) < draft.passengers.length && !bridged(part));
}

export function sellBody(parts: Part[], draft: Draft): SellBody {
  const wanted = (part: Part): Wanted => ({
    class: part.classId,
    from: part.ends?.from.index,
    to: part.ends?.to.index,
    offer: part.offer?.id,
    seats: namedSeats(draft, part, parts),
  });
  const passengers = draft.passengers.map(({ name, document, type }) => ({
    name: name.trim() || undefined,
    document: (needsDocuments(parts) && document.trim()) || undefined,
    type: type || undefined,
  }));
  const [first, ...rest] = parts;
  return {
    ...(first && wanted(first)),
    quantity: passengers.length,
    passengers: listsPassengers(draft) ? passengers : undefined,
    preference: draft.wish === "window" || draft.wish === "aisle" ? draft.wish : undefined,
    seat_changes: changesSeats(parts, draft) ? 1 : undefined,
    then: rest.length > 0 ? rest.map((part) => ({ sale: part.sale.id, ...wanted(part) })) : undefined,
  };
}

/** The list offers any seats, at the plain price of that moment. */
export function waitBody({ seats, offer, seat_changes, amount, ...rest }: SellBody): SellBody {
  return rest;
}
