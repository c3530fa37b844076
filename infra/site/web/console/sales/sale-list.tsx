import { withQuery } from "../../shared/api/http";
import type { Sale } from "../../shared/api/types";
import { useGrowing } from "../../shared/load";
import { replaceRoute, route } from "../../shared/route";
import { moment } from "../../shared/times";
import { State } from "../../shared/ui/labels";
import { More } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { adminList } from "../api";
import { isAtLeast } from "../role";
import { stopMoment } from "../text";
import type { SaleRow } from "../types";
import { Live } from "../ui/live";
import { SaleLink, Table } from "../ui/table";
import { asQuery, type Filter, FilterFields } from "./filter";
import { PauseButton } from "./pause-button";

const SALES_A_STEP = 50;
const REFRESH_MS = 10_000;

/** In the address, so that Back returns to the same list. */
function keep({ words, date }: Filter): void {
  replaceRoute(withQuery("#/", { q: words || undefined, date }));
}

export function SaleList() {
  const { query } = route.value;
  const filter = { words: query.get("q") ?? "", date: query.get("date") ?? undefined };
  return (
    <div class="stack">
      <div class="spread">
        <Title>Sales</Title>
        {isAtLeast("operator") && (
          <a class="button primary" href="#/new">
            New sale
          </a>
        )}
      </div>
      <div class="card stack">
        <FilterFields filter={filter} onChange={keep} />
        <FoundSales key={JSON.stringify(filter)} {...filter} />
      </div>
    </div>
  );
}

export function FoundSales(filter: Filter) {
  const read = (most: number) => adminList<SaleRow>("/sales", most, asQuery(filter));
  const sales = useGrowing("sales", SALES_A_STEP, read, { every: () => REFRESH_MS });
  const showChange = ({ id, state, paused }: Sale) => {
    if (!sales.data) return;
    const items = sales.data.items.map((row) => (row.id === id ? { ...row, state, paused } : row));
    sales.replace({ ...sales.data, items });
  };

  return (
    <>
      <Live load={sales} everyMs={REFRESH_MS}>
        {({ items }) => (
          <Table<SaleRow>
            label="Sales"
            rows={items}
            none={filter.words || filter.date ? "No sale matches." : "No sales."}
            columns={{
              Sale: ({ id, name, listed }) => (
                <>
                  <SaleLink id={id} name={name} />
                  <p class="hint">{listed === false ? `${id} · unlisted` : id}</p>
                </>
              ),
              State: ({ state }) => <State state={state} />,
              Departs: ({ departs_at }) => departs_at && stopMoment(departs_at),
              Opens: ({ opens_at }) => opens_at && moment(opens_at),
              ...(isAtLeast("operator") && { Action: (sale) => <PauseButton sale={sale} onChange={showChange} /> }),
            }}
          />
        )}
      </Live>
      <More list={sales} />
    </>
  );
}
