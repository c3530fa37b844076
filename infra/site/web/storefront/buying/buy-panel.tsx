// The order's summary, what stands between the buyer and it, and the button.

import type { Quote, Sale } from "../../shared/api/types";
import { useNow } from "../../shared/clock";
import { stateAt } from "../../shared/sale";
import { person } from "../../shared/session";
import { span } from "../../shared/times";
import { askToSignIn } from "../../shared/ui/account";
import { Refusal, Stalled } from "../../shared/ui/notice";
import { words } from "../../shared/words";
import { CancelReasons } from "../cancel-reason";
import { Countdown } from "../countdown";
import type { Asked } from "../sale/address";
import { termsInWords } from "../sale/offers";
import { type Part, termsOf } from "../sale/parts";
import { useDoors } from "./doors";
import { abandon, type Purchase } from "./purchase";
import { Alternatives, Setback } from "./setback";
import { isTooLate, newsIn, type Order, obstacleIn } from "./standing";
import { type Exchange, ExchangeTerms, Summary } from "./summary";

const CLOSING_SOON_MS = 86_400_000;

interface Props {
  /** The same array until they are read again. */
  sales: Sale[];
  order: Order;
  exchange?: Exchange;
  purchase: Purchase;
  onChange(part: Part, wanted: Partial<Asked>): void;
}

export function BuyPanel({ sales, order, exchange, purchase, onChange }: Props) {
  const { sale: text, door, site } = words();
  const { parts } = order;
  const sale = sales[0] as Sale;
  const opensAt = Math.max(...sales.map(({ opens_at }) => Date.parse(opens_at)));
  const closesAt = Math.min(...sales.map(({ closes_at }) => (closes_at ? Date.parse(closes_at) : Infinity)));
  const departures = parts.map(({ ends }) => ends?.from.departs_at);
  const now = useNow([opensAt, closesAt, closesAt - CLOSING_SOON_MS, ...departures]);
  const state = jointState(sales.map((each) => stateAt(each, now)));

  const doors = useDoors(sales, state);
  const scene = { order, state, doors, purchase, now, signedIn: person.value !== undefined };
  const barred = state !== "open" || obstacleIn(scene) !== undefined || order.amount === undefined;
  const turn = doors.turn && !isTooLate(doors.turn, parts) ? doors.turn : undefined;
  const closing = state === "open" && !turn && now >= closesAt - CLOSING_SOON_MS;

  return (
    <section class="card stack summary">
      <h2>{text.summary}</h2>
      <Summary order={order} exchange={exchange} />
      {state === "upcoming" && <Countdown label={text.opensIn} until={opensAt} />}
      {turn && <Countdown label={door.turnIn} until={turn} />}
      {closing && <Countdown label={text.closesIn} until={closesAt} />}
      <Setback purchase={purchase} order={order} />
      <p class="news" role="status">
        {newsIn(scene)}
      </p>
      {state === "open" && !purchase.locked && (
        <Alternatives order={order} replaces={exchange?.old.id} onChange={onChange} />
      )}
      <CancelReasons sales={sales} />
      <Refusal problem={purchase.problem || purchase.locked ? undefined : doors.problem}>
        <button type="button" class="button small" onClick={doors.tryAgain}>
          {site.retry}
        </button>
      </Refusal>
      {exchange && <Stalled load={exchange.quote} />}
      {exchange && !order.unchanged && <ExchangeTerms {...exchange} />}
      <BuyButton sale={sale} label={labelFor(order, exchange)} purchase={purchase} barred={barred} />
      <SmallPrint order={order} quote={exchange?.quote.data} />
    </section>
  );
}

/** An order can be bought only while all of its sales are open. */
function jointState(states: string[]): string {
  const notOpen = states.filter((state) => state !== "open");
  return notOpen.find((state) => state !== "upcoming") ?? notOpen[0] ?? "open";
}

function labelFor({ waits, holding }: Order, exchange?: Exchange): string {
  if (exchange) return words().exchange.button;
  if (waits) return words().waitlist.join;
  return holding ? words().buy.another : words().buy.button;
}

/** An exchange keeps some of the old terms, so its `quote` has the last word. */
function SmallPrint({ order: { parts, amount, waits }, quote }: { order: Order; quote?: Quote }) {
  const text = words().sale;
  const seconds = parts.map(({ sale }) => (waits && sale.offer_seconds) || sale.hold_seconds);
  const limits = parts.map(({ sale }) => sale.limit_per_buyer).filter((limit) => limit > 0);
  const terms = parts.map((part, index) => termsInWords(quote?.segments[index] ?? termsOf(part), part.sale.currency));
  const named = terms.map((each, index) => `${parts[index]?.sale.name}: ${each}`);
  return (
    <ul class="hint">
      {amount !== 0 && <li>{text.hold(span(Math.min(...seconds)))}</li>}
      {limits.length > 0 && <li>{text.limit(Math.min(...limits))}</li>}
      {(new Set(terms).size === 1 ? terms.slice(0, 1) : named).map((each) => (
        <li key={each}>{each}</li>
      ))}
    </ul>
  );
}

function BuyButton(props: { sale: Sale; label: string; purchase: Purchase; barred: boolean }) {
  const { buy, site } = words();
  const { stage } = props.purchase;
  const working = stage === "sending" || stage === "retrying";
  const unsure = stage === "unsure";
  const label = working ? buy.sending : unsure ? site.retry : props.label;
  const blocked = props.barred && !working && !unsure;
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
        <button type="button" class="button" onClick={() => abandon(props.sale)}>
          {buy.change}
        </button>
      )}
    </>
  );
}
