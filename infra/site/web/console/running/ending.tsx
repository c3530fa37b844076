// The two steps that end a sale for good. Each first says what it will touch.

import { path } from "../../shared/api/http";
import type { Sale } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { money, sum } from "../../shared/money";
import { isOver } from "../../shared/sale";
import { Await } from "../../shared/ui/notice";
import { adminList, write } from "../api";
import { hasSeats, isLive, partsOf } from "../reservations/parts";
import { counted } from "../text";
import type { Job, Order } from "../types";
import { Input, typed } from "../ui/form";
import { follow } from "../ui/job";
import { type Closing, Opener, Task } from "../ui/task";

const MOST_COUNTED = 10_000;

export function Ending({ sale }: { sale: Sale }) {
  return (
    <section class="card stack">
      <div class="spread">
        <div>
          <h2>Ending the sale</h2>
          <p class="hint">This cannot be undone. To stop selling for a while, pause it.</p>
        </div>
        <div class="actions">
          {sale.state !== "cancelled" && (
            <Opener label="Cancel the sale">{(close) => <Cancel sale={sale} onClose={close} />}</Opener>
          )}
          {(isOver(sale) || sale.state === "upcoming") && (
            <Opener label="Delete the sale">{(close) => <Delete sale={sale} onClose={close} />}</Opener>
          )}
        </div>
      </div>
    </section>
  );
}

async function whatCancellingDoes({ id, kind, currency }: Sale): Promise<string> {
  const { items: orders, next } = await adminList<Order>(path`/sales/${id}/orders`, MOST_COUNTED);
  const holds = orders.filter(({ state }) => state === "held");
  const parts = orders.filter((order) => order.state !== "held" && hasSeats(order)).flatMap(partsOf);
  const paid = parts.filter(({ sale }) => sale === id).flatMap(({ items }) => items.filter(isLive));
  const worth = money(sum(paid.map(({ amount }) => amount)), currency);
  const least = next ? "at least " : "";
  const items = counted(paid.length, kind === "train" ? "ticket" : "item");
  return `This ends ${least}${counted(holds.length, "hold")}, and refunds ${least}${items} worth ${worth} with no fee.`;
}

function Cancel({ sale, onClose }: Closing & { sale: Sale }) {
  const effect = useLoad(sale.id, () => whatCancellingDoes(sale));
  const cancel = async (fields: FormData) => {
    const body = { reason: typed(fields, "reason") };
    follow(`sale ${sale.id}`, await write<Job>("POST", path`/sales/${sale.id}/cancel`, body));
  };
  return (
    <Task
      title={`Cancel ${sale.name}`}
      confirm="Cancel it for good"
      grave
      disabled={!effect.data}
      onConfirm={cancel}
      onClose={onClose}
    >
      <Await load={effect}>{(sentence) => <p>{sentence}</p>}</Await>
      <Input label="Reason" name="reason" maxLength={500} hint="Buyers see it." />
    </Task>
  );
}

function Delete({ sale, onClose }: Closing & { sale: Sale }) {
  const remove = async () => follow(`sale ${sale.id}`, await write<Job>("DELETE", path`/sales/${sale.id}`));
  return (
    <Task title={`Delete ${sale.name}`} confirm="Delete it for good" grave onConfirm={remove} onClose={onClose}>
      <p>
        This removes the sale with its orders and reservations, so download the export first. Its entries in the ledger
        stay. The id <code>{sale.id}</code> can never be used again.
      </p>
    </Task>
  );
}
