// What is being sold at the counter, as far as it decides the price and the seats.

import type { Rate, Reservation, Sale } from "../../shared/api/types";
import { remaining } from "../../shared/rights";
import type { Block } from "../types";
import { typed } from "../ui/form";
import { type Part, seatsOf, suggestPart } from "./parts";

/** The API's limits for one reservation. */
export const MOST_ITEMS = 20;
const MOST_TRAINS = 4;

export interface CounterOrder {
  /** In the order of travel. The first is of the counter's own sale. */
  parts: Part[];
  /** One for each passenger or unit: its type, or undefined for the full price. */
  types: (string | undefined)[];
  /** Where no seat is free throughout, a passenger may change seats once. */
  mayChangeSeats?: boolean;
  /** The reservation that it is exchanged for. */
  old?: Reservation;
}

export function firstOrder(sale: Sale, block?: Block, old?: Reservation): CounterOrder {
  if (block) {
    const legs = block.from && block.to && { from: block.from.index, to: block.to.index };
    return { parts: [{ sale, class: block.class, legs }], types: block.items.map(() => undefined) };
  }
  const types = old ? remaining(old).map(({ type }) => type ?? undefined) : [undefined];
  return { parts: [suggestPart(sale, [], old)], types, old };
}

/** With the counter's own sale as it is now, and without types that one of the trains lacks. */
export function fitted(order: CounterOrder, sale: Sale): CounterOrder {
  const parts = order.parts.map((part) => (part.sale.id === sale.id ? { ...part, sale } : part));
  const known = typesOf(parts).map(({ id }) => id);
  return { ...order, parts, types: order.types.map((type) => known.find((id) => id === type)) };
}

/** The passenger types that every train has. */
export function typesOf(parts: Part[]): Rate[] {
  const isCommon = ({ id }: Rate) => parts.every(({ sale }) => sale.passenger_types?.some((type) => type.id === id));
  return parts[0]?.sale.passenger_types?.filter(isCommon) ?? [];
}

export function hasRoomForTrain({ parts, types }: CounterOrder): boolean {
  return parts.length < MOST_TRAINS && (parts.length + 1) * types.length <= MOST_ITEMS;
}

export function needsDocuments({ parts }: CounterOrder): boolean {
  return parts.some(({ sale }) => sale.kind === "train" && sale.real_name);
}

/** An exchange has the old passengers, unless a new train wants documents that they never gave. */
export function carriesOver(order: CounterOrder): boolean {
  if (!order.old) return false;
  return !needsDocuments(order) || remaining(order.old).every(({ passenger }) => passenger?.document);
}

export function lacksSeats({ parts, types }: CounterOrder): boolean {
  return parts.some(({ seats }) => seats !== undefined && seats.length < types.length);
}

function request(order: CounterOrder, passengers: object[], withSeats: boolean): object {
  const isAnyoneDescribed = passengers.some((passenger) => Object.values(passenger).some(Boolean));
  const wanted = (part: Part) => ({
    class: part.class,
    ...part.legs,
    offer: part.offer,
    seats: withSeats ? seatsOf(part, order.old) : undefined,
  });
  const [first, ...onward] = order.parts;
  return {
    ...(first && wanted(first)),
    quantity: order.types.length,
    passengers: isAnyoneDescribed && !carriesOver(order) ? passengers : undefined,
    then: onward.length > 0 ? onward.map((part) => ({ sale: part.sale.id, ...wanted(part) })) : undefined,
    replaces: order.old?.id,
  };
}

/** Names do not change the price, so the quote gets stand-ins, and no real ones. */
export function quoteRequest(order: CounterOrder): object {
  const standIns = order.types.map((type, index) => ({ type, name: "Passenger", document: `Q${index}` }));
  return request(order, standIns, false);
}

export function sellRequest(order: CounterOrder, fields: FormData): object {
  const passengers = order.types.map((type, index) => ({
    type,
    name: typed(fields, `passengers[${index}].name`),
    document: typed(fields, `passengers[${index}].document`),
  }));
  const leavesSeatsOpen = order.parts.some(({ seats }) => !seats);
  return { ...request(order, passengers, true), seat_changes: order.mayChangeSeats && leavesSeatsOpen ? 1 : undefined };
}
