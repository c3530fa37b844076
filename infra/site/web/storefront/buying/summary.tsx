// The order in short, with its total.

import type { ComponentChildren } from "preact";
import type { Quote, Reservation, Seat } from "../../shared/api/types";
import type { Loaded } from "../../shared/load";
import { money, sum } from "../../shared/money";
import { unusedSegments } from "../../shared/rights";
import { stopDay } from "../../shared/times";
import { Facts } from "../../shared/ui/labels";
import { words } from "../../shared/words";
import { nameOfClass } from "../names";
import { namedSeats } from "../sale/draft";
import type { Part } from "../sale/parts";
import { Trip } from "../trip";
import type { Order } from "./standing";

export interface Exchange {
  old: Reservation;
  quote: Loaded<Quote | undefined>;
}

type Fact = [string, ComponentChildren];

export function Summary({ order: { parts, draft, amount }, exchange }: { order: Order; exchange?: Exchange }) {
  const { sale, passengers, exchange: text } = words();
  const shown = (amount?: number) => (amount === undefined ? "…" : money(amount, parts[0]?.sale.currency ?? ""));
  const quote = exchange?.quote.data;
  const reckoning: Fact[] = [
    [text.newPrice, shown(quote && sum(quote.items.map(({ amount }) => amount)))],
    [text.fee, quote?.fee ? shown(quote.fee) : undefined],
    [text.credit, quote && `−${shown(quote.credit ?? 0)}`],
    [text.toPay, shown(amount)],
  ];
  const total: Fact[] = exchange ? reckoning : [[sale.total, shown(amount)]];
  return (
    <>
      {Array.from(parts.entries(), ([index, part]) => (
        <PartSummary key={index} part={part} named={namedSeats(draft, part, parts)} />
      ))}
      <Facts
        look="sum"
        facts={[[parts[0]?.ends ? passengers.title : sale.quantity, draft.passengers.length], ...total]}
      />
    </>
  );
}

function PartSummary({ part, named = [] }: { part: Part; named?: Seat[] }) {
  const { sale: text, search, seats } = words();
  const { sale, ends, classId, offer } = part;
  const places = named.map(({ carriage, seat }) => <div key={carriage + seat}>{seats.place(carriage, seat)}</div>);
  const facts: Fact[] = [
    [search.date, ends?.from.departs_at && stopDay(ends.from.departs_at)],
    [ends ? text.class : text.option, nameOfClass(sale, classId)],
    [ends ? text.fare : text.price, offer && (offer.name ?? offer.id)],
    [seats.title, places.length > 0 ? places : undefined],
  ];
  return (
    <div class="stack part">
      {ends && <Trip {...ends} />}
      <Facts look="rows" facts={facts} />
    </div>
  );
}

/** What pressing the button does to the old reservation and its money. */
export function ExchangeTerms({ old, quote: { data: quote } }: Exchange) {
  const text = words().exchange;
  if (!quote) return null;
  const { amount, currency, items, credit = 0, fee = 0, refund } = quote;
  const cheaper = credit > fee + sum(items.map(({ amount }) => amount));
  return (
    <>
      {quote.segments.length < unusedSegments(old).length && <p class="notice warn">{text.fewer}</p>}
      <p class="small">
        {amount > 0 ? text.whenPaid : text.atOnce}{" "}
        {cheaper && (refund ? text.surplus(money(refund, currency)) : text.surplusKept)}
      </p>
    </>
  );
}
