// A reservation's tickets, to print for a buyer at the counter.

import { path } from "../../shared/api/http";
import { money } from "../../shared/money";
import { Between, Facts } from "../../shared/ui/labels";
import { QrCode } from "../../shared/ui/qr-code";
import { Title } from "../../shared/ui/title";
import { SaleName } from "../sales/sale-name";
import { stopMoment } from "../text";
import type { FullReservation } from "../types";
import { isLive, partsOf } from "./parts";
import { Seats } from "./seats";

export function Tickets({ reservation }: { reservation: FullReservation }) {
  const { id, reference, currency } = reservation;
  const tickets = partsOf(reservation).flatMap((part) =>
    part.items.flatMap((item) => (item.ticket && isLive(item) ? [{ part, item, code: item.ticket }] : [])),
  );
  return (
    <div class="stack narrow">
      <div class="spread">
        <Title>{`Tickets ${reference}`}</Title>
        <div class="actions">
          <a class="button" href={path`#/reservations/${id}`}>
            The reservation
          </a>
          <button type="button" class="button primary" onClick={() => print()}>
            Print
          </button>
        </div>
      </div>
      {tickets.length === 0 && <p class="hint">This reservation has no valid ticket.</p>}
      {tickets.map(({ part, item, code }) => (
        <article key={code} class="card slip">
          <div class="stack">
            <h2>
              <SaleName id={part.sale} />
            </h2>
            <Facts
              look="tiles"
              facts={[
                ["Journey", part.from && <Between from={part.from} to={part.to} />],
                ["Departs", part.from?.departs_at && stopMoment(part.from.departs_at)],
                ["Class", part.class],
                ["Carriage and seat", item.seat && <Seats item={item} part={part} />],
                ["Passenger", item.passenger?.name],
                ["Type", item.type],
                ["Price", money(item.amount, currency)],
                ["Reference", reference],
              ]}
            />
            <code>{code}</code>
          </div>
          <QrCode text={item.signed_ticket ?? code} label="Ticket code" />
        </article>
      ))}
    </div>
  );
}
