import type { Reservation, Sale } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { money } from "../../shared/money";
import { readSale } from "../../shared/sale";
import { stopDay } from "../../shared/times";
import { className, Facts } from "../../shared/ui/labels";
import { QrCode } from "../../shared/ui/qr-code";
import { words } from "../../shared/words";
import { Trip } from "../trip";

/**
 * A reservation names its sale only by id, which serves as its name until this has been read.
 * It is read again when the reservation ends, since the cause may be that the sale was cancelled.
 */
export function useSaleOf({ sale, state }: Reservation): Sale | undefined {
  const ended = state === "cancelled" || state === "refunded";
  return useLoad(`${sale} ${ended}`, () => readSale(sale)).data;
}

/** The reservation's tickets that are valid. */
export function Tickets({ reservation, saleName }: { reservation: Reservation; saleName: string }) {
  const { tickets, seats, sale, search } = words();
  const { from, to, items, currency } = reservation;
  return (
    <>
      {items.map(
        ({ ticket, signed_ticket, passenger, carriage, seat, amount }) =>
          ticket && (
            <article key={ticket} class={signed_ticket ? "ticket signed" : "ticket"}>
              <div class="stack">
                <div class="spread">
                  <strong>
                    <bdi>{saleName}</bdi>
                  </strong>
                  <span>{money(amount, currency)}</span>
                </div>
                {from && to && <Trip from={from} to={to} />}
                <Facts
                  look="tiles"
                  facts={[
                    [search.date, from?.departs_at && stopDay(from.departs_at)],
                    from ? [sale.class, className(reservation.class)] : [sale.option, reservation.class],
                    [seats.carriage, carriage],
                    [seats.seat, seat],
                    [tickets.passenger, passenger?.name],
                    [words().passengers.document, passenger?.document],
                  ]}
                />
              </div>
              <div class="stub">
                <QrCode text={signed_ticket ?? ticket} label={words().tickets.code} />
                <code>{ticket}</code>
              </div>
            </article>
          ),
      )}
    </>
  );
}

export function PrintButton() {
  return (
    <button type="button" class="button" onClick={() => print()}>
      {words().tickets.print}
    </button>
  );
}
