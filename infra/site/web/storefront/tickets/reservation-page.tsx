// What a buyer won, from "queued" through paying to the tickets.

import type { Reservation } from "../../shared/api/types";
import { useReached } from "../../shared/clock";
import type { Loaded } from "../../shared/load";
import { money } from "../../shared/money";
import { moment, stopDay } from "../../shared/times";
import { className, Facts, ItemName, State } from "../../shared/ui/labels";
import { Await } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { words } from "../../shared/words";
import { CancelReason } from "../cancel-reason";
import { Countdown } from "../countdown";
import { Trip } from "../trip";
import { Actions } from "./actions";
import { holdEnd, isInLine } from "./checkout";
import { Disruption } from "./disruption";
import { isQueued, useReservation } from "./follow";
import { RefundNews } from "./refund-news";
import { Tickets, useSaleOf } from "./ticket";

export function ReservationPage({ id }: { id: string }) {
  const load = useReservation(id);
  return (
    <div class="stack narrow">
      <Await load={load}>{(reservation) => <Details reservation={reservation} load={load} />}</Await>
    </div>
  );
}

function Details({ reservation, load }: { reservation: Reservation; load: Loaded<Reservation> }) {
  const { reservation: text } = words();
  const { state } = reservation;
  const sale = useSaleOf(reservation);
  const name = sale?.name ?? reservation.sale;
  const heldUntil = holdEnd(reservation);
  const lapsed = useReached(heldUntil) && state === "held";
  const payable = state === "held" && !lapsed;
  const inLine = payable && isInLine(reservation);
  const gaveUp = load.resting && !load.problem && (isQueued(reservation) || lapsed);
  const news: Record<string, string> = {
    held: lapsed ? text.lapsing : "",
    confirmed: isQueued(reservation) ? text.issuing : text.confirmed,
    expired: text.expired,
    cancelled: sale?.state === "cancelled" ? words().refusals.cancelled : text.cancelled,
    refunded: text.refunded,
  };

  return (
    <>
      <div class="heading no-print">
        <Title>{text.title}</Title>
        <State state={state} />
      </div>
      <section class="card stack status no-print">
        {(state === "held" || state === "confirmed") && <Steps reservation={reservation} />}
        {payable && <Countdown label={text.held} until={heldUntil} />}
        <div class="news" role="status">
          <p>{gaveUp && !lapsed ? text.slow : news[state]}</p>
          {inLine && <p>{text.inLine(moment(heldUntil))}</p>}
          {reservation.refunds.map((refund) => (
            <RefundNews key={refund.id} refund={refund} />
          ))}
          <CancelReason sale={sale} />
          <Disruption reservation={reservation} />
        </div>
        {gaveUp && (
          <button type="button" class="button more" onClick={load.reload}>
            {text.check}
          </button>
        )}
        <Actions reservation={reservation} payable={payable} onChange={load.replace} onStale={load.reload} />
        {payable && !inLine && <p class="hint">{text.justPaid}</p>}
      </section>
      <Tickets reservation={reservation} saleName={name} />
      <Receipt reservation={reservation} saleName={name} />
    </>
  );
}

function Steps({ reservation: { order, state } }: { reservation: Reservation }) {
  const { steps, progress } = words().reservation;
  const paid = state === "confirmed";
  return (
    <ol class="steps" aria-label={progress} aria-live="polite">
      <li data-done={true}>{steps.reserved}</li>
      <li data-done={Boolean(order)}>{order ? steps.ordered : steps.queued}</li>
      <li data-done={paid}>{paid ? steps.paid : steps.unpaid}</li>
    </ol>
  );
}

function Receipt({ reservation, saleName }: { reservation: Reservation; saleName: string }) {
  const { id, from, to, items, amount, currency } = reservation;
  return (
    <section class="card stack no-print">
      <div>
        <h2>
          <bdi>{saleName}</bdi>
        </h2>
        <p class="hint">
          {from?.departs_at && `${stopDay(from.departs_at)} · `}
          {from ? className(reservation.class) : reservation.class}
        </p>
      </div>
      {from && to && <Trip from={from} to={to} />}
      <ul class="receipt">
        {Array.from(items.entries(), ([index, item]) => (
          <li key={index}>
            <ItemName item={item} index={index} />
            {item.refunded ? <State state="refunded" /> : money(item.amount, currency)}
          </li>
        ))}
      </ul>
      <Facts look="sum" facts={[[words().sale.total, money(amount, currency)]]} />
      <p class="hint">
        {words().reservation.reference} <code>{id}</code>
      </p>
    </section>
  );
}
