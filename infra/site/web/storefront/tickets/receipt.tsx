// What was bought, item by item, and what it came to.

import { path } from "../../shared/api/http";
import type { Item, Reservation, Segment } from "../../shared/api/types";
import { money } from "../../shared/money";
import { segmentOf, segmentsOf } from "../../shared/rights";
import { stopDay } from "../../shared/times";
import { Facts, ItemName, State } from "../../shared/ui/labels";
import { words } from "../../shared/words";
import { nameOfClass, nameOfOffer, nameOfRate } from "../names";
import { termsInWords } from "../sale/offers";
import { Trip } from "../trip";
import { ContactFacts } from "./contact";
import { movesOf } from "./face";
import type { Sales } from "./sales";
import { Moves } from "./ticket";

interface Props {
  reservation: Reservation;
  sales: Sales;
}

export function Receipt({ reservation, sales }: Props) {
  const { sale, exchange, reservation: text } = words();
  const { amount, currency, fee, credit, replaces, contact, state } = reservation;
  return (
    <section class="card stack no-print">
      {segmentsOf(reservation).map((segment) => (
        <Bought
          key={`${segment.sale} ${segment.from?.index}`}
          reservation={reservation}
          sales={sales}
          segment={segment}
        />
      ))}
      <Facts
        look="sum"
        facts={[
          [exchange.fee, fee ? money(fee, currency) : undefined],
          [exchange.credit, credit ? `−${money(credit, currency)}` : undefined],
          [sale.total, money(amount, currency)],
        ]}
      />
      {contact && state !== "held" && <ContactFacts contact={contact} />}
      <p class="spread hint">
        <span>
          {text.reference} <strong class="reference">{reservation.reference}</strong>
        </span>
        {replaces && <a href={path`#/reservations/${replaces}`}>{exchange.toOld}</a>}
      </p>
    </section>
  );
}

function Bought({ reservation, sales, segment }: Props & { segment: Segment }) {
  const { from, to } = segment;
  const sale = sales[segment.sale];
  const about = [
    from?.departs_at && stopDay(from.departs_at),
    nameOfClass(sale, segment.class, from !== undefined),
    nameOfOffer(sale, segment.class, segment.offer),
  ];
  const own = [...reservation.items.entries()].filter(([, item]) => segmentOf(reservation, item) === segment);
  const price = ({ refunded, exchanged, amount }: Item) => {
    if (exchanged) return <State state="exchanged" />;
    return refunded ? <State state="refunded" /> : money(amount, reservation.currency);
  };
  return (
    <div class="stack part">
      <div>
        <h2>
          <bdi>{sale?.name ?? segment.sale}</bdi>
        </h2>
        <p class="hint">{about.filter(Boolean).join(" · ")}</p>
      </div>
      {from && to && <Trip from={from} to={to} />}
      <ul class="receipt">
        {own.map(([index, item]) => (
          <li key={index}>
            <span>
              <ItemName item={item} index={index} />{" "}
              <bdi class="hint">{nameOfRate(sale?.passenger_types, item.type)}</bdi>
            </span>
            {price(item)}
            {reservation.state === "held" && <Moves moves={movesOf(reservation, item, sales)} />}
          </li>
        ))}
      </ul>
      <p class="hint">{termsInWords(segment, reservation.currency)}</p>
    </div>
  );
}
