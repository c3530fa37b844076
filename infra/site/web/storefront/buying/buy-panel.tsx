// The order's summary, what stands between the buyer and it, and the button.

import type { ComponentChildren } from "preact";
import type { ClassAvailability, Sale, SellBody } from "../../shared/api/types";
import { useReached } from "../../shared/clock";
import { money } from "../../shared/money";
import { useSaleState } from "../../shared/sale";
import { person } from "../../shared/session";
import { span, stopDay } from "../../shared/times";
import { askToSignIn } from "../../shared/ui/account";
import { className, Facts } from "../../shared/ui/labels";
import { Refusal, Stalled } from "../../shared/ui/notice";
import { wordFor, words } from "../../shared/words";
import { CancelReason } from "../cancel-reason";
import { Countdown } from "../countdown";
import type { Ends } from "../sale/stops";
import { Trip } from "../trip";
import { useDoor } from "./door";
import { abandon, type Purchase } from "./purchase";

const CLOSING_SOON_SECONDS = 86_400;

interface Props {
  sale: Sale;
  body: SellBody;
  ends?: Ends;
  offer?: ClassAvailability;
  purchase: Purchase;
}

export function BuyPanel({ sale, body, ends, offer, purchase }: Props) {
  const { sale: text, door: doorText, seats, refusals, buy } = words();
  const state = useSaleState(sale);
  const door = useDoor(sale, state);
  const { turn } = door;
  const departed = useReached(ends?.from.departs_at);
  const closing = useReached(sale.closes_at, CLOSING_SOON_SECONDS) && state === "open";
  const lottery = sale.spread_seconds > 0;
  const drawing = lottery && person.value !== undefined && !door.entered && !door.problem;

  let obstacle: string | undefined;
  if (state !== "open" && state !== "upcoming") obstacle = wordFor(refusals, state);
  else if (departed) obstacle = text.departed;
  else if (turn) obstacle = doorText.waiting;
  else if (drawing && state === "open") obstacle = doorText.drawing;
  else if (body.seats && body.seats.length < (body.quantity ?? 1)) obstacle = seats.choose;
  // Stock on show may be seconds old, so "sold out" is said but never keeps anyone from trying.
  let news = obstacle;
  if (purchase.stage === "retrying") news = buy.retrying;
  else if (offer?.available === 0 && !purchase.stage) news ??= refusals.sold_out;
  else if (lottery && state === "upcoming") news ??= doorText.lottery;
  else if (lottery && door.entered && !purchase.stage) news ??= doorText.ready;

  return (
    <section class="card stack summary">
      <h2>{text.summary}</h2>
      <Summary sale={sale} body={body} ends={ends} />
      {state === "upcoming" && <Countdown label={text.opensIn} until={sale.opens_at} />}
      {turn && <Countdown label={doorText.turnIn} until={turn} />}
      {closing && !turn && sale.closes_at && <Countdown label={text.closesIn} until={sale.closes_at} />}
      <p class="news" role="status">
        {news}
      </p>
      <CancelReason sale={sale} />
      {!purchase.stage && <Stalled load={{ problem: door.problem, resting: true, reload: door.tryAgain }} />}
      <Refusal problem={purchase.problem}>{purchase.stage === "unsure" && <p>{buy.unsure}</p>}</Refusal>
      <BuyButton sale={sale} purchase={purchase} barred={state !== "open" || obstacle !== undefined || !offer} />
      <ul class="hint">
        {offer?.price !== 0 && <li>{text.hold(span(sale.hold_seconds))}</li>}
        {sale.limit_per_buyer > 0 && <li>{text.limit(sale.limit_per_buyer)}</li>}
        <li>{sale.refundable ? text.refunds(sale.refund_fee_percent) : text.noRefunds}</li>
      </ul>
    </section>
  );
}

function Summary({ sale, body, ends }: Pick<Props, "sale" | "body" | "ends">) {
  const { sale: text, search, seats, passengers } = words();
  const places = body.seats?.map(({ carriage, seat }) => (
    <div key={carriage + seat}>{seats.place(carriage, seat)}</div>
  ));
  const facts: [string, ComponentChildren][] = [
    [search.date, ends?.from.departs_at && stopDay(ends.from.departs_at)],
    ends ? [text.class, className(body.class ?? "")] : [text.option, body.class],
    [ends ? passengers.title : text.quantity, body.quantity],
    [seats.title, places?.length ? places : undefined],
    [text.total, body.amount === undefined ? "…" : money(body.amount, sale.currency)],
  ];
  return (
    <>
      {ends && <Trip {...ends} />}
      <Facts look="sum" facts={facts} />
    </>
  );
}

function BuyButton({ sale, purchase: { stage }, barred }: { sale: Sale; purchase: Purchase; barred: boolean }) {
  const { buy, site } = words();
  const working = stage === "sending" || stage === "retrying";
  const unsure = stage === "unsure";
  const label = working ? buy.sending : unsure ? site.retry : buy.button;
  const blocked = barred && !working && !unsure;
  // It stays one element, and is never `disabled`, so that a keyboard can wait on it for the opening.
  const onClick = (event: MouseEvent) => {
    if (!person.value) askToSignIn();
    if (!person.value || blocked) event.preventDefault();
  };
  return (
    <>
      <button
        type="submit"
        class="button primary large"
        aria-disabled={blocked && person.value !== undefined}
        aria-busy={working}
        onClick={onClick}
      >
        {person.value ? label : buy.signIn}
      </button>
      {unsure && (
        <button type="button" class="button" onClick={() => abandon(sale)}>
          {buy.change}
        </button>
      )}
    </>
  );
}
