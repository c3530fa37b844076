// The parts of an order, one for each train or for the goods: what the address asks for, as the sales now have it.

import { useRef } from "preact/hooks";
import type {
  ClassAvailability,
  FareTerms,
  OfferAvailability,
  Reservation,
  Sale,
  SaleClass,
  Seat,
} from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { REFRESH_MS, readAvailability } from "../../shared/sale";
import { keptSeats } from "../../shared/seats";
import type { Asked } from "./address";
import { chooseJourney, type Ends } from "./stops";

export interface Part {
  sale: Sale;
  ends?: Ends;
  classId: string;
  /** In an exchange that leaves this train, class and journey as they were: the seats that the buyer has. */
  kept?: Seat[];
  /** These three are absent until the stock has been read. */
  classes?: ClassAvailability[];
  stock?: ClassAvailability;
  offer?: OfferAvailability;
  /** When the server counted it. */
  countedAt?: number;
}

export function classesOnSale(sale: Sale): SaleClass[] {
  const offered = sale.classes.filter(({ withdrawn }) => !withdrawn);
  return offered.length > 0 ? offered : sale.classes;
}

export function askedOf({ sale, ends, classId, offer }: Part): Asked {
  return { sale: sale.id, from: ends?.from.index, to: ends?.to.index, class: classId, offer: offer?.id };
}

export function termsOf({ sale, offer }: Pick<Part, "sale" | "offer">): FareTerms {
  return offer ?? { ...sale, exchangeable: sale.exchangeable ?? sale.refundable };
}

/** How many can be had, if that is known. */
export function leftOf({ stock, offer }: Part): number | undefined {
  return (offer ?? stock)?.available;
}

/** A boarding stop or a class that the page chose stays chosen: neither may change under the buyer's finger. */
export function useParts(sales: Sale[], asked: Asked[], old?: Reservation) {
  const chosen = useRef<{ from?: number; class?: string }[]>([]).current;
  const journeys = sales.map((sale, index) => {
    const from = asked[index]?.from ?? chosen[index]?.from;
    const ends = sale.kind === "train" ? chooseJourney(sale, { ...asked[index], from }) : undefined;
    chosen[index] = { ...chosen[index], from: ends?.from.index };
    return { sale, ends, query: { from: ends?.from.index, to: ends?.to.index } };
  });

  const availability = useLoad(
    JSON.stringify(journeys.map(({ sale, query }) => [sale.id, query])),
    () => Promise.all(journeys.map(({ sale, query }) => readAvailability(sale.id, query))),
    { every: () => REFRESH_MS },
  );

  const parts = journeys.map(({ sale, ends }, index): Part => {
    const counted = availability.data?.[index];
    const classes = counted?.classes;
    const ids = classesOnSale(sale).map(({ id }) => id);
    const named = ids.find((id) => id === (asked[index]?.class ?? chosen[index]?.class));
    const classId = named ?? classes?.find(({ available }) => available > 0)?.id ?? ids[0] ?? "";
    if (classes) chosen[index] = { ...chosen[index], class: classId };

    const stock = classes?.find(({ id }) => id === classId);
    const offer = stock?.offers?.find(({ id }) => id === asked[index]?.offer);
    const legs = ends && { from: ends.from.index, to: ends.to.index };
    const kept = sale.kind === "train" && legs ? keptSeats({ train: sale, class: classId, ...legs }, old) : undefined;
    return { sale, ends, classId, kept, classes, stock, offer, countedAt: counted && Date.parse(counted.as_of) };
  });
  return { parts, availability };
}
