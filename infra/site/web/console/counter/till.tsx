// The counter's form, priced by the API as it is filled in.

import { useState } from "preact/hooks";
import { useAction } from "../../shared/action";
import { path } from "../../shared/api/http";
import { asProblem, Problem } from "../../shared/api/problem";
import type { Quote, Reservation, Sale } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { money } from "../../shared/money";
import { Choices } from "../../shared/ui/fields";
import { admin, newKey } from "../api";
import { blockedItems } from "../running/block-list";
import type { Block } from "../types";
import { Form, Input, Submit, typed } from "../ui/form";
import { cause, Trouble } from "../ui/trouble";
import { attempts, send } from "./attempt";
import { ContactFields, readContact } from "./contact";
import { OldBooking, Reckoning } from "./exchange";
import { type CounterOrder, carriesOver, firstOrder, fitted, lacksSeats, quoteRequest, sellRequest } from "./order";
import { OrderFields, PassengerFields } from "./order-fields";
import { PaymentFields, readPayment } from "./payment";

const WAYS_TO_PAY = [
  { value: "now", content: "Paid now" },
  { value: "later", content: "Hold it, to be paid later" },
];

/** An exchange's credit and fee change with a refund or a delay, which no revision of the new sale tells of. */
const EXCHANGE_REFRESH_MS = 5_000;

/** Says which train or reservation a refusal is about, where the API gives an index or a field that no control has. */
function named(problem: Problem, { parts }: CounterOrder): Problem {
  const { code, status, more } = problem;
  if (more.field === "replaces") return new Problem(code, status, `The old reservation ${cause(problem)}`);
  const train = more.segment === undefined ? undefined : parts[more.segment]?.sale.name;
  if (!train || more.field?.startsWith("passengers[")) return problem;
  return new Problem(code, status, `${train}: ${cause(problem)}`);
}

function useQuote(sale: Sale, order: CounterOrder) {
  const body = quoteRequest(order);
  const ask = () => admin<Quote>(path`/sales/${sale.id}/quote`, { method: "POST", body });
  const load = useLoad(JSON.stringify([body, sale.revision]), ask, { every: () => order.old && EXCHANGE_REFRESH_MS });
  const refusal = load.problem && !load.problem.passing ? named(load.problem, order) : undefined;
  return { quote: refusal ? undefined : load.data, refusal, requote: load.reload };
}

function buttonLabel(quote: Quote | undefined, isExchange: boolean, isPaidNow: boolean): string {
  if (isExchange && !quote?.amount) return "Exchange";
  const now = isExchange ? "Exchange" : "Sell";
  const total = quote ? ` for ${money(quote.amount, quote.currency)}` : "";
  return `${isPaidNow ? now : "Hold"}${total}`;
}

export function Till({ sale, block, old }: { sale: Sale; block?: Block; old?: Reservation }) {
  const [entered, enter] = useState(() => firstOrder(sale, block, old));
  const order = fitted(entered, sale);
  // A type that an added train lacks comes back when that train is removed.
  const setOrder = (next: CounterOrder) => enter(next.types === order.types ? { ...next, types: entered.types } : next);
  const lostType = entered.types.some((type, index) => type !== order.types[index]);
  const [paying, setPaying] = useState("now");
  const action = useAction();
  const { quote, refusal, requote } = useQuote(sale, order);
  const amount = quote?.amount;
  const unsettled = attempts.get(sale.id);
  const isUnanswered = unsettled !== undefined && !action.working;

  const sell = async (fields: FormData) => {
    if (unsettled) return send(sale.id, unsettled);
    const key = newKey();
    const body = {
      ...sellRequest(order, fields),
      amount,
      block: block?.id,
      buyer: typed(fields, "buyer"),
      contact: readContact(fields),
      payment: paying === "now" && amount ? readPayment(fields, "payment.", key) : undefined,
    };
    await send(sale.id, { key, body }).catch((error) => {
      if (asProblem(error).code !== "price_changed") throw named(asProblem(error), order);
      requote();
      throw new Problem("price_changed", 409, "The price has changed, so nothing was sold. Check the new total.");
    });
  };

  const button = (
    <Submit action={action} disabled={!unsettled && (amount === undefined || lacksSeats(order))}>
      {isUnanswered ? "Send the last sale again" : buttonLabel(quote, old !== undefined, paying === "now")}
    </Submit>
  );

  return (
    <Form action={action} onSubmit={sell} buttons={button}>
      {isUnanswered && (
        <p class="notice warn">The last sale got no answer. Send it again to learn what became of it.</p>
      )}
      {old && <OldBooking old={old} />}
      <fieldset class="stack" disabled={isUnanswered}>
        {block ? (
          <p class="notice good">This sells the block of {blockedItems(block)}, and ends it.</p>
        ) : (
          <OrderFields sale={sale} order={order} onChange={setOrder} />
        )}
        {!carriesOver(order) && <PassengerFields sale={sale} order={order} onChange={setOrder} />}
        {lostType && !carriesOver(order) && (
          <p class="notice warn">A passenger whose type one of the trains lacks pays in full.</p>
        )}
        <details open={order.parts.some((part) => part.sale.collect?.length)}>
          <summary>{old ? "Contact" : "Buyer and contact"}</summary>
          <div class="stack">
            {!old && (
              <Input
                label="Buyer's id"
                name="buyer"
                autocomplete="off"
                hint="With it, the buyer sees this in the storefront, and it counts against their limit."
              />
            )}
            <ContactFields contact={old?.contact} />
          </div>
        </details>
        {old && quote && <Reckoning old={old} quote={quote} />}
        {amount !== 0 && (
          <>
            <Choices label="Payment" look="chips" value={paying} options={WAYS_TO_PAY} onChange={setPaying} />
            {paying === "now" && <PaymentFields prefix="payment." />}
            {paying === "now" && <p class="hint">Take the money once the sale has gone through.</p>}
          </>
        )}
      </fieldset>
      <Trouble problem={unsettled ? undefined : refusal} />
    </Form>
  );
}
