import { useAction } from "../../shared/action";
import { path } from "../../shared/api/http";
import { Problem } from "../../shared/api/problem";
import type { Sale } from "../../shared/api/types";
import { useGrowing } from "../../shared/load";
import { money } from "../../shared/money";
import { moment } from "../../shared/times";
import { State } from "../../shared/ui/labels";
import { More, Refusal } from "../../shared/ui/notice";
import { count } from "../../shared/words";
import { adminList } from "../api";
import { Bought } from "../reservations/reservation-table";
import type { Order } from "../types";
import { Live } from "../ui/live";
import { ReservationLink, Table } from "../ui/table";

const ORDERS_A_STEP = 20;
const REFRESH_MS = 5_000;
/** The file is made in the browser's memory. */
const MOST_EXPORTED = 100_000;

function readOrders(sale: string, most: number) {
  return adminList<Order>(path`/sales/${sale}/orders`, most);
}

async function download(sale: Sale): Promise<void> {
  const [{ passengerSheet }, orders] = await Promise.all([import("./sheet"), readOrders(sale.id, MOST_EXPORTED)]);
  if (orders.next) {
    throw new Problem(
      "too_large",
      413,
      `The console exports up to ${count(MOST_EXPORTED)} orders. Use: berth export ${sale.id}`,
    );
  }
  const href = URL.createObjectURL(new Blob([passengerSheet(sale, orders.items)], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: `${sale.id}.csv` }).click();
  // Some browsers read the address only once the reader has chosen where to save.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function Orders({ sale }: { sale: Sale }) {
  const every = () => REFRESH_MS;
  const orders = useGrowing(sale.id, ORDERS_A_STEP, (most) => readOrders(sale.id, most), { every });
  const saving = useAction();
  return (
    <section class="card stack">
      <div class="spread">
        <h2>Orders</h2>
        <button
          type="button"
          class="button small"
          aria-busy={saving.working}
          onClick={() => saving.run(() => download(sale))}
        >
          Download the export
        </button>
      </div>
      <Refusal problem={saving.problem} />
      <Live load={orders} everyMs={REFRESH_MS}>
        {({ items }) => (
          <Table
            label="Orders"
            rows={items}
            none="No orders yet."
            columns={{
              Reference: ({ reservation, reference }) => <ReservationLink id={reservation} reference={reference} />,
              Buyer: ({ buyer }) => <bdi>{buyer}</bdi>,
              State: ({ state }) => <State state={state} />,
              Bought: (order) => <Bought purchase={order} only={sale.id} />,
              Amount: ({ amount, currency }) => money(amount, currency),
              Placed: ({ created_at }) => moment(created_at),
            }}
          />
        )}
      </Live>
      <More list={orders} />
    </section>
  );
}
