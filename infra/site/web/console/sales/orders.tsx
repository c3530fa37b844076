import { useAction } from "../../shared/action";
import { path } from "../../shared/api/http";
import { Problem } from "../../shared/api/problem";
import type { Sale } from "../../shared/api/types";
import { fetchCode } from "../../shared/code";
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
import { SaleName } from "./sale-name";

const ORDERS_A_STEP = 20;
const REFRESH_MS = 5_000;
/** The file is made in the browser's memory. */
const MOST_EXPORTED = 100_000;

function readOrders(sale: string, most: number) {
  return adminList<Order>(path`/sales/${sale}/orders`, most);
}

/** By `berth export`'s name for each. */
const LISTS = {
  passengers: { sheet: "passengerSheet", ending: ".csv" },
  orders: { sheet: "orderSheet", ending: "-orders.csv" },
} as const;

async function download(sale: Sale, list: keyof typeof LISTS): Promise<void> {
  const [sheets, orders] = await Promise.all([fetchCode(() => import("./sheet")), readOrders(sale.id, MOST_EXPORTED)]);
  if (orders.next) {
    throw new Problem(
      "too_large",
      413,
      `The console exports up to ${count(MOST_EXPORTED)} orders. Use: berth export ${sale.id} --list ${list}`,
    );
  }
  const { sheet, ending } = LISTS[list];
  const href = URL.createObjectURL(new Blob([sheets[sheet](sale, orders.items)], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: sale.id + ending }).click();
  // Some browsers read the address only once the reader has chosen where to save.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The money of an order over several trains counts in the first one's sale. */
function amountIn(sale: Sale, order: Order) {
  if (order.sale === sale.id) return money(order.amount, order.currency);
  return (
    <span class="hint">
      Counted in <SaleName id={order.sale} />
    </span>
  );
}

export function Orders({ sale }: { sale: Sale }) {
  const every = () => REFRESH_MS;
  const orders = useGrowing(sale.id, ORDERS_A_STEP, (most) => readOrders(sale.id, most), { every });
  const saving = useAction();
  const exporter = (list: keyof typeof LISTS, label: string) => (
    <button
      type="button"
      class="button small"
      aria-busy={saving.working}
      onClick={() => saving.run(() => download(sale, list))}
    >
      {label}
    </button>
  );
  return (
    <section class="card stack">
      <div class="spread">
        <h2>Orders</h2>
        <div class="actions">
          {exporter("passengers", sale.kind === "train" ? "Export passengers" : "Export items")}
          {exporter("orders", "Export orders")}
        </div>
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
              Amount: (order) => amountIn(sale, order),
              Placed: ({ created_at }) => moment(created_at),
            }}
          />
        )}
      </Live>
      <More list={orders} />
    </section>
  );
}
