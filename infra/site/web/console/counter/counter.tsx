// Selling to someone who stands at the counter: from stock, exactly one block, or in exchange for a reservation.

import { path } from "../../shared/api/http";
import type { Sale } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { route } from "../../shared/route";
import { Await } from "../../shared/ui/notice";
import { admin } from "../api";
import { readBlocks } from "../running/block-list";
import type { FullReservation, SaleProps } from "../types";
import { attempts } from "./attempt";
import { Till } from "./till";

export function Counter({ sale }: SaleProps) {
  const block = route.value.query.get("block");
  const replaces = route.value.query.get("replaces");
  return (
    <section key={`${sale.id} ${block} ${replaces}`} class="card stack form-card">
      <h2>{replaces ? "Exchange at the counter" : "Sell at the counter"}</h2>
      {replaces && <ExchangeTill sale={sale} id={replaces} />}
      {!replaces && (block ? <BlockTill sale={sale} id={block} /> : <Till sale={sale} />)}
    </section>
  );
}

function ExchangeTill({ sale, id }: { sale: Sale; id: string }) {
  const load = useLoad(id, () => admin<FullReservation>(path`/reservations/${id}`));
  return <Await load={load}>{(old) => <Till sale={sale} old={old} />}</Await>;
}

function BlockTill({ sale, id }: { sale: Sale; id: string }) {
  const load = useLoad(id, () => readBlocks(sale.id));
  // A sale that got no answer may be what has ended the block.
  const isUnsettled = attempts.get(sale.id) !== undefined;
  return (
    <Await load={load}>
      {({ items }) => {
        const block = items.find((own) => own.id === id);
        return block || isUnsettled ? <Till sale={sale} block={block} /> : <p class="hint">That block has ended.</p>;
      }}
    </Await>
  );
}
