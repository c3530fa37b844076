// What is being sold at the counter, as far as it decides the price and the seats.

import type { Sale, Seat } from "../../shared/api/types";
import type { Block } from "../types";
import { typed } from "../ui/form";
import { type Legs, wholeRoute } from "../ui/legs";

export interface CounterOrder {
  class: string;
  legs?: Legs;
  offer?: string;
  /** One for each item: its passenger type, or undefined for the full price. */
  types: (string | undefined)[];
  /** Undefined leaves the choice to Berth. */
  seats?: Seat[];
  /** Where no seat is free throughout, a passenger may change seats once. */
  mayChangeSeats?: boolean;
}

export function firstOrder(sale: Sale, block?: Block): CounterOrder {
  if (block) {
    const legs = block.from && block.to && { from: block.from.index, to: block.to.index };
    return { class: block.class, legs, types: block.items.map(() => undefined) };
  }
  const onSale = sale.classes.find(({ withdrawn }) => !withdrawn) ?? sale.classes[0];
  const legs = sale.kind === "train" ? wholeRoute(sale.stops) : undefined;
  return { class: onSale?.id ?? "", legs, types: [undefined] };
}

function request(order: CounterOrder, passengers: object[]): object {
  const isAnyoneDescribed = passengers.some((passenger) => Object.values(passenger).some(Boolean));
  return {
    class: order.class,
    ...order.legs,
    offer: order.offer,
    quantity: order.types.length,
    passengers: isAnyoneDescribed ? passengers : undefined,
  };
}

/** Names do not change the price, so the quote gets stand-ins, and no real ones. */
export function quoteRequest(order: CounterOrder): object {
  const standIns = order.types.map((type, index) => ({ type, name: "Passenger", document: `Q${index}` }));
  return request(order, standIns);
}

export function sellRequest(order: CounterOrder, fields: FormData): object {
  const passengers = order.types.map((type, index) => ({
    type,
    name: typed(fields, `passengers[${index}].name`),
    document: typed(fields, `passengers[${index}].document`),
  }));
  return {
    ...request(order, passengers),
    seats: order.seats,
    seat_changes: order.mayChangeSeats && !order.seats ? 1 : undefined,
  };
}
