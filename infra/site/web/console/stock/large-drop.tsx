// A drop with too many units to read them all. The API's estimate is a sample, which can miss the first thousands
// of sales altogether, so those are counted from the order book.

import { path } from "../../shared/api/http";
import { PAGE_SIZE } from "../../shared/api/lists";
import type { Drop } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { sum } from "../../shared/money";
import { useAvailability } from "../../shared/sale";
import { count } from "../../shared/words";
import { adminList } from "../api";
import { isLive } from "../reservations/parts";
import type { Block, Order } from "../types";
import { Live } from "../ui/live";
import { Table } from "../ui/table";
import type { Tally } from "./tally";
import { Totals } from "./totals";

const MOST_COUNTED = 5_000;
const REFRESH_MS_A_PAGE = 5_000;

interface Counted {
  classes: (Tally & { id: string })[];
  orders: number;
  /** Whether every order and block was read. */
  isWhole: boolean;
}

async function countOrders(sale: Drop): Promise<Counted> {
  const [orders, blocks] = await Promise.all([
    adminList<Order>(path`/sales/${sale.id}/orders`, MOST_COUNTED),
    adminList<Block>(path`/sales/${sale.id}/blocks`, MOST_COUNTED),
  ]);
  const classes = sale.classes.map(({ id, stock, withdrawn }) => {
    const units = (state: string) => {
      const own = orders.items.filter((order) => order.class === id && order.state === state);
      return own.flatMap(({ items }) => items.filter(isLive)).length;
    };
    const blocked = sum(blocks.items.filter((block) => block.class === id).map(({ items }) => items.length));
    const taken = { confirmed: units("confirmed"), held: units("held"), blocked };
    const rest = stock - sum(Object.values(taken));
    return { id, ...taken, withdrawn: withdrawn ? rest : 0, free: withdrawn ? 0 : rest, all: stock };
  });
  return { classes, orders: orders.items.length, isWhole: !orders.next && !blocks.next };
}

function pauseAfter(counted?: Counted): number {
  return REFRESH_MS_A_PAGE * Math.max(1, Math.ceil((counted?.orders ?? 0) / PAGE_SIZE));
}

export function LargeDrop({ sale }: { sale: Drop }) {
  const every = (counted: Counted) => (counted.isWhole ? pauseAfter(counted) : undefined);
  const load = useLoad(sale.id, () => countOrders(sale), { every });
  if (load.data?.isWhole === false) return <Estimated sale={sale} counted={load.data} />;
  return (
    <Live load={load} everyMs={pauseAfter(load.data)}>
      {({ classes }) => <Totals classes={classes} />}
    </Live>
  );
}

function Estimated({ sale, counted }: { sale: Drop; counted: Counted }) {
  const availability = useAvailability(sale.id);
  const rows = counted.classes.map(({ id, all, free, withdrawn }) => {
    const told = availability.data?.classes.find((own) => own.id === id);
    const atLeast = all - free - withdrawn;
    const estimate = told && withdrawn === 0 ? all - told.available : 0;
    if (told?.exact && withdrawn === 0) return { id, taken: count(estimate), all };
    return { id, taken: estimate > atLeast ? `about ${count(estimate)}` : `at least ${count(atLeast)}`, all };
  });
  return (
    <section class="card stack" aria-label="Stock">
      <Live load={availability} everyMs={REFRESH_MS_A_PAGE}>
        {() => (
          <Table
            label="Stock by class"
            rows={rows}
            columns={{ Class: ({ id }) => id, Taken: ({ taken }) => taken, Stock: ({ all }) => count(all) }}
          />
        )}
      </Live>
      <p class="hint">
        Above {count(MOST_COUNTED)} orders the console estimates. <code>berth audit {sale.id}</code> counts exactly.
      </p>
    </section>
  );
}
