// What can be done with a reservation that is paid for.

import { useState } from "preact/hooks";
import type { Reservation } from "../../shared/api/types";
import { canExchange, canRefund, hasDeparted, isFreeToLeave, segmentsOf, unusedSegments } from "../../shared/rights";
import { stopClock, stopDay } from "../../shared/times";
import { Dialog } from "../../shared/ui/dialog";
import { words, wordsFor } from "../../shared/words";
import { searchLike } from "../journeys/address";
import { askedFor, orderLink } from "../sale/address";
import type { Acting } from "./acting";
import { downloadCalendar, eventsOf } from "./calendar";
import { ContactFields, collectedBy, saveContact } from "./contact";
import { RefundDialog } from "./refund-dialog";
import { PrintButton } from "./ticket";

export function Actions(acting: Acting) {
  const { tickets, contact } = words();
  const { reservation, sales, load, now } = acting;
  const own = wordsFor(reservation);
  const [asking, setAsking] = useState<"refund" | "contact">();
  const close = () => setAsking(undefined);
  const free = isFreeToLeave(reservation, now);
  const events = eventsOf(reservation, sales);
  const collect = collectedBy(sales);
  // One that cost nothing was confirmed with no checkout to ask for them.
  const lacking = collect.some((field) => !reservation.contact?.[field]);

  return (
    <>
      {lacking && <p class="notice warn">{contact.needed}</p>}
      <div class="actions">
        {reservation.items.some(({ ticket }) => ticket) && <PrintButton />}
        {events.length > 0 && (
          <button type="button" class="button" onClick={() => downloadCalendar(events, reservation.reference)}>
            {tickets.calendar}
          </button>
        )}
        {collect.length > 0 && (
          <button type="button" class="button" onClick={() => setAsking("contact")}>
            {lacking ? contact.give : contact.edit}
          </button>
        )}
        {canExchange(reservation, now) && (
          <a class="button" href={exchangeLink(reservation)}>
            {free ? own.exchangeFree : own.exchange}
          </a>
        )}
        {canRefund(reservation, now) && (
          <button type="button" class="button" onClick={() => setAsking("refund")}>
            {free ? own.refundFree : own.refund}
          </button>
        )}
      </div>
      {!free && <Deadline reservation={reservation} now={now} />}
      {asking === "refund" && <RefundDialog {...acting} onClose={close} />}
      {asking === "contact" && (
        <Dialog
          title={contact.title}
          confirm={contact.save}
          onConfirm={(fields) => saveContact(reservation, fields).then(load.replace)}
          onClose={close}
        >
          <ContactFields collect={collect} contact={reservation.contact} />
        </Dialog>
      )}
    </>
  );
}

/** To a search for the same way, up to where a return turns back. Goods are exchanged on their sale's page. */
function exchangeLink(reservation: Reservation): string {
  const replaces = reservation.id;
  const segments = unusedSegments(reservation);
  const from = segments[0]?.from;
  const ends = segments.map(({ to }) => to);
  const to = ends.at(-1)?.name === from?.name ? ends[Math.floor((ends.length - 1) / 2)] : ends.at(-1);
  if (from?.departs_at && to) return searchLike(from, to, from.departs_at, { basket: { parts: [], replaces } });
  return orderLink({ parts: [askedFor(reservation)], replaces });
}

/** When the next right ends, or that all have. */
function Deadline({ reservation, now }: { reservation: Reservation; now: number }) {
  const text = words().reservation;
  const flexible = segmentsOf(reservation).filter((each) => each.from && (each.refundable || each.exchangeable));
  const next = flexible.find((each) => !hasDeparted(each, now));
  if (flexible.length > 0 && !next) return <p class="hint">{text.tooLate}</p>;
  const leaves = next?.from?.departs_at;
  if (!leaves) return null;
  const until = next.refundable ? text.refundUntil : text.exchangeUntil;
  return <p class="hint">{until(`${stopDay(leaves)} ${stopClock(leaves)}`)}</p>;
}
