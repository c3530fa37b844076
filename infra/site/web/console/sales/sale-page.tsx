import { path } from "../../shared/api/http";
import type { Sale } from "../../shared/api/types";
import { capacity, useSale, useSaleState } from "../../shared/sale";
import { moment, stopDay } from "../../shared/times";
import { State } from "../../shared/ui/labels";
import { Await } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { count } from "../../shared/words";
import { Stock } from "../stock/stock";
import { Audit } from "./audit";
import { Orders } from "./orders";
import { PauseButton } from "./pause-button";
import { Warnings } from "./warnings";

export function SalePage({ id }: { id: string }) {
  const load = useSale(id);
  return (
    <div class="stack">
      <Await load={load}>
        {(sale) => (
          <>
            <Heading sale={sale} onChange={load.replace} />
            <Warnings sale={sale.id} />
            <Stock sale={sale} />
            <Audit sale={sale.id} />
            <Orders sale={sale.id} />
          </>
        )}
      </Await>
    </div>
  );
}

function describe(sale: Sale): string {
  if (sale.kind === "goods") return `${count(capacity(sale))} units`;
  const leaves = sale.stops[0]?.departs_at;
  return `${count(capacity(sale))} seats, ${sale.stops.length} stops${leaves ? ` · ${stopDay(leaves)}` : ""}`;
}

function Heading({ sale, onChange }: { sale: Sale; onChange(sale: Sale): void }) {
  return (
    <div class="spread">
      <div>
        <div class="heading">
          <Title>{sale.name}</Title>
          <State state={useSaleState(sale)} />
        </div>
        <p class="hint">
          <code>{sale.id}</code> · {describe(sale)} · opening {moment(sale.opens_at)}
          {sale.closes_at && ` · closing ${moment(sale.closes_at)}`}
        </p>
      </div>
      <div class="actions">
        <a class="button small" href={path`/#/sales/${sale.id}`}>
          See in the storefront
        </a>
        <PauseButton sale={sale} onChange={onChange} />
      </div>
    </div>
  );
}
