// What a buyer won, from "queued" through paying to the tickets.

import { isQueued } from "../../client/follow";
import { path } from "../../shared/api/http";
import type { Reservation } from "../../shared/api/types";
import { useNow } from "../../shared/clock";
import type { Loaded } from "../../shared/load";
import { deadlinesOf, hasDeparted, payBy, segmentsOf, stateOf } from "../../shared/rights";
import { moment } from "../../shared/times";
import { State } from "../../shared/ui/labels";
import { Await } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { words, wordsFor } from "../../shared/words";
import { CancelReasons } from "../cancel-reason";
import { Countdown } from "../countdown";
import { useKeeping } from "../offline/keeping";
import { KeptMeanwhile } from "../offline/kept-tickets";
import { saleLink } from "../sale/address";
import { useWares } from "../wares";
import type { Acting } from "./acting";
import { Actions } from "./actions";
import { asKeptInLine, isInLine } from "./checkout";
import { Disruption } from "./disruption";
import { facesOf } from "./face";
import { useReservation } from "./follow";
import { Payment } from "./payment";
import { Receipt } from "./receipt";
import { Refunds } from "./refund-news";
import { useSales } from "./sales";
import { Tickets } from "./ticket";

export function ReservationPage({ id }: { id: string }) {
  const load = useReservation(id);
  return (
    <div class="stack narrow">
      <KeptMeanwhile load={load} id={id} />
      <Await load={load}>{(reservation) => <Details reservation={asKeptInLine(reservation)} load={load} />}</Await>
    </div>
  );
}

function Details({ reservation, load }: { reservation: Reservation; load: Loaded<Reservation> }) {
  const { reservation: text, tickets } = words();
  const { state } = reservation;
  const ids = segmentsOf(reservation).map(({ sale }) => sale);
  const { sales, ready } = useSales(ids, state === "cancelled" || state === "refunded" || reservation.disrupted);
  const now = useNow(deadlinesOf(reservation));
  const faces = facesOf(reservation, sales);
  const kept = useKeeping(reservation, faces, ready);
  useWares([reservation.from ? "train" : "goods"]);

  const acting = { reservation, sales, load, now };
  const payable = stateOf(reservation, now) === "held";
  const inLine = payable && isInLine(reservation);
  const gaveUp = load.resting && !load.problem && (isQueued(reservation) || (state === "held" && !payable));
  return (
    <>
      <div class="heading no-print">
        <Title>{text.title}</Title>
        <State state={stateOf(reservation, now)} />
      </div>
      <section class="card stack status no-print">
        {(payable || state === "confirmed") && <Steps reservation={reservation} />}
        {payable && <Countdown label={text.held} until={payBy(reservation)} />}
        {payable && payBy(reservation) !== reservation.expires_at && <p class="hint">{text.beforeDeparture}</p>}
        <div class="news" role="status">
          <p>{gaveUp && (payable || state === "confirmed") ? text.slow : newsOf(acting)}</p>
          {inLine && <p>{text.inLine(moment(reservation.expires_at))}</p>}
          <Refunds reservation={reservation} />
          <CancelReasons sales={ids.map((id) => sales[id])} />
          <Disruption reservation={reservation} now={now} />
        </div>
        {gaveUp && (
          <button type="button" class="button more" onClick={load.reload}>
            {text.check}
          </button>
        )}
        {payable && ready && <Payment {...acting} />}
        {payable && !inLine && <p class="hint">{text.justPaid}</p>}
        {state === "confirmed" && <Actions {...acting} />}
        {!payable && state !== "confirmed" && <Onward reservation={reservation} />}
      </section>
      <Tickets faces={faces} />
      {kept && <p class="hint no-print">{tickets.kept}</p>}
      <Receipt reservation={reservation} sales={sales} />
    </>
  );
}

function newsOf({ reservation, sales, now }: Acting): string | undefined {
  const { reservation: text, refusals, exchange } = words();
  const own = wordsFor(reservation);
  switch (reservation.state) {
    case "held":
      if (hasDeparted(reservation, now)) return text.departed;
      return stateOf(reservation, now) === "held" ? undefined : text.lapsing;
    case "confirmed":
      if (isQueued(reservation)) return own.issuing;
      return reservation.disrupted ? undefined : own.confirmed;
    case "expired":
      return text.expired;
    case "cancelled":
      return Object.values(sales).some((sale) => sale?.state === "cancelled") ? refusals.cancelled : text.cancelled;
    case "refunded":
      return own.refunded;
    case "exchanged":
      return reservation.items.some(({ ticket }) => ticket) ? exchange.partlyDone : exchange.done;
    default:
      return undefined;
  }
}

/** A hold can be paid before its order is written, so the queue matters only afterwards. */
function Steps({ reservation: { order, state } }: { reservation: Reservation }) {
  const { steps, progress } = words().reservation;
  const paid = state === "confirmed";
  const placing = order ? steps.ordered : steps.queued;
  return (
    <ol class="steps" aria-label={progress} aria-live="polite">
      <li data-done={true}>{steps.reserved}</li>
      <li data-done={paid}>{paid ? steps.paid : steps.unpaid}</li>
      <li data-done={paid && Boolean(order)}>{paid ? placing : steps.order}</li>
    </ol>
  );
}

/** Where to go from a reservation that has ended. */
function Onward({ reservation }: { reservation: Reservation }) {
  const { exchange, reservation: text } = words();
  const { replaced_by, replaces, state } = reservation;
  let onward = { href: saleLink(reservation), label: text.again };
  if (replaced_by) onward = { href: path`#/reservations/${replaced_by}`, label: exchange.toNew };
  else if (replaces && state !== "refunded") onward = { href: path`#/reservations/${replaces}`, label: exchange.toOld };
  return (
    <a class="button more" href={onward.href}>
      {onward.label}
    </a>
  );
}
