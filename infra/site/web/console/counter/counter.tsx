// Selling to someone who stands at the counter: from stock, or exactly one block.

import { useState } from "preact/hooks";
import { useAction } from "../../shared/action";
import { path, request } from "../../shared/api/http";
import { asProblem, Problem } from "../../shared/api/problem";
import type { Money, Sale } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { money } from "../../shared/money";
import { go, route } from "../../shared/route";
import { Stored } from "../../shared/storage";
import { Choices } from "../../shared/ui/fields";
import { Await } from "../../shared/ui/notice";
import { newKey, write } from "../api";
import { blockedItems, readBlocks } from "../running/block-list";
import type { Block, FullReservation, SaleProps } from "../types";
import { Form, Input, Submit, typed } from "../ui/form";
import { Trouble } from "../ui/trouble";
import { ContactFields, readContact } from "./contact";
import { firstOrder, quoteRequest, sellRequest } from "./order";
import { OrderFields, PassengerFields } from "./order-fields";
import { PaymentFields, readPayment } from "./payment";

const WAYS_TO_PAY = [
  { value: "now", content: "Paid now" },
  { value: "later", content: "Hold it, to be paid later" },
];

/** A request whose outcome is not known yet. It outlasts a reload, and is settled before anything else is sold. */
interface Attempt {
  key: string;
  body: object;
}

const attempts = new Stored<Attempt>("counter");

async function send(sale: string, attempt: Attempt): Promise<void> {
  attempts.set(sale, attempt);
  try {
    const { id } = await write<FullReservation>("POST", path`/sales/${sale}/sell`, attempt.body, attempt.key);
    attempts.set(sale, undefined);
    go(path`#/reservations/${id}`);
  } catch (error) {
    // A session that has ended says nothing of an earlier try.
    const problem = asProblem(error);
    if (!problem.passing && problem.status !== 401) attempts.set(sale, undefined);
    throw error;
  }
}

export function Counter({ sale }: SaleProps) {
  const blockId = route.value.query.get("block");
  return (
    <section class="card stack form-card">
      <h2>Sell at the counter</h2>
      {blockId && !attempts.get(sale.id) ? <BlockTill sale={sale} id={blockId} /> : <Till sale={sale} />}
    </section>
  );
}

function BlockTill({ sale, id }: { sale: Sale; id: string }) {
  const load = useLoad(id, () => readBlocks(sale.id));
  return (
    <Await load={load}>
      {({ items }) => {
        const block = items.find((own) => own.id === id);
        return block ? <Till sale={sale} block={block} /> : <p class="hint">That block has ended.</p>;
      }}
    </Await>
  );
}

function Till({ sale, block }: { sale: Sale; block?: Block }) {
  const [order, setOrder] = useState(() => firstOrder(sale, block));
  const [paying, setPaying] = useState("now");
  const action = useAction();
  const asked = quoteRequest(order);
  const quote = useLoad(JSON.stringify([asked, sale.revision]), () =>
    request<Money>(path`/v1/sales/${sale.id}/quote`, { method: "POST", body: asked }),
  );
  const amount = quote.data?.amount;
  const unsettled = attempts.get(sale.id);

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
      if (asProblem(error).code !== "price_changed") throw error;
      quote.reload();
      throw new Problem("price_changed", 409, "The price has changed, so nothing was sold. Check the new total.");
    });
  };

  const lacksSeats = order.seats !== undefined && order.seats.length < order.types.length;
  const total = amount === undefined ? "" : ` for ${money(amount, sale.currency)}`;
  const button = (
    <Submit action={action} disabled={!unsettled && (amount === undefined || lacksSeats)}>
      {unsettled && !action.working ? "Send the last sale again" : `${paying === "now" ? "Sell" : "Hold"}${total}`}
    </Submit>
  );

  return (
    <Form action={action} onSubmit={sell} buttons={button}>
      {unsettled && !action.working && (
        <p class="notice warn">The last sale got no answer. Send it again to learn what became of it.</p>
      )}
      <fieldset class="stack" disabled={unsettled !== undefined && !action.working}>
        {block ? (
          <p class="notice good">This sells the block of {blockedItems(block)}, and ends it.</p>
        ) : (
          <OrderFields sale={sale} order={order} onChange={setOrder} />
        )}
        <PassengerFields sale={sale} order={order} onChange={setOrder} />
        <details open={Boolean(sale.collect?.length)}>
          <summary>Buyer and contact</summary>
          <div class="stack">
            <Input
              label="Buyer's id"
              name="buyer"
              autocomplete="off"
              hint="With it, the buyer sees this in the storefront, and it counts against their limit."
            />
            <ContactFields />
          </div>
        </details>
        <Choices label="Payment" look="chips" value={paying} options={WAYS_TO_PAY} onChange={setPaying} />
        {paying === "now" && amount !== 0 && <PaymentFields prefix="payment." />}
        {paying === "now" && <p class="hint">Take the money once the sale has gone through.</p>}
      </fieldset>
      <Trouble problem={quote.problem?.passing ? undefined : quote.problem} />
    </Form>
  );
}
