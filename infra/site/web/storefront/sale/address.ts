// What is being ordered lives in the page's address, so that Back, a reload and a shared link all keep it.

import { path, withQuery } from "../../shared/api/http";

/** The API's limit for one reservation. */
export const MAX_TRAINS = 4;
/** No id holds it, and an address does not escape it. */
const SEPARATOR = "*";

/** One sale's part of an order. What is left out is chosen by the page. */
export interface Asked {
  sale: string;
  from?: number;
  to?: number;
  class?: string;
  offer?: string;
}

export interface Basket {
  parts: Asked[];
  /** The reservation that the order is exchanged for. */
  replaces?: string;
}

export function orderLink({ parts: [first, ...rest], replaces }: Basket): string {
  if (!first) return "#/";
  const { sale, from, to, offer } = first;
  return withQuery(path`#/sales/${sale}`, { from, to, class: first.class, offer, then: writeParts(rest), replaces });
}

/** The page of the sale and journey that a reservation, a search or a waiting entry names. */
export function saleLink(to: Parameters<typeof askedFor>[0]): string {
  return orderLink({ parts: [askedFor(to)] });
}

export function askedFor(to: {
  sale: string;
  class?: string;
  from?: { index: number } | null;
  to?: { index: number } | null;
}): Asked {
  return { sale: to.sale, from: to.from?.index, to: to.to?.index, class: to.class };
}

export function readBasket(sale: string, query: URLSearchParams): Basket {
  const first = part([sale, ...["from", "to", "class", "offer"].map((name) => query.get(name) ?? "")]);
  return {
    parts: [first, ...readParts(query.get("then"))].slice(0, MAX_TRAINS),
    replaces: query.get("replaces") ?? undefined,
  };
}

export function writeParts(parts: Asked[]): string | undefined {
  const write = (each: Asked) => [each.sale, each.from, each.to, each.class, each.offer].join(SEPARATOR);
  return parts.map(write).join(" ") || undefined;
}

export function readParts(text: string | null): Asked[] {
  return text ? text.split(" ").map((each) => part(each.split(SEPARATOR))) : [];
}

function part([sale = "", from, to, classId, offer]: string[]): Asked {
  const index = (text?: string) => (text ? Number(text) : undefined);
  return { sale, from: index(from), to: index(to), class: classId || undefined, offer: offer || undefined };
}
