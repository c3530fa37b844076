import { useState } from "preact/hooks";
import { path } from "../../shared/api/http";
import { readList } from "../../shared/api/lists";
import { useGrowing } from "../../shared/load";
import { authorized } from "../../shared/session";
import { moment, stopClock, stopDay } from "../../shared/times";
import { Field } from "../../shared/ui/fields";
import { State } from "../../shared/ui/labels";
import { Await, More } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { Table } from "../table";
import type { SaleRow } from "../types";
import { PauseButton } from "./pause-button";

const SALES_A_STEP = 200;
const REFRESH_MS = 10_000;

export function SaleList() {
  const read = (most: number) => readList<SaleRow>("/v1/admin/sales", {}, most, authorized);
  const sales = useGrowing("sales", SALES_A_STEP, read, { every: () => REFRESH_MS });
  const [filter, setFilter] = useState("");
  const matches = ({ id, name }: SaleRow) => `${id} ${name ?? ""}`.toLowerCase().includes(filter.trim().toLowerCase());
  return (
    <div class="stack">
      <div class="spread">
        <Title>Sales</Title>
        <a class="button primary" href="#/new">
          New sale
        </a>
      </div>
      <div class="card stack">
        <Field
          label="Filter by name or id"
          type="search"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <Await load={sales}>
          {({ items, next }) => (
            <Table
              label="Sales"
              rows={items.filter(matches)}
              none={next ? "None among the sales read so far." : "No sales."}
              columns={{
                Sale: ({ id, name, listed }) => (
                  <>
                    <a href={path`#/sales/${id}`}>
                      <bdi>{name ?? id}</bdi>
                    </a>
                    <p class="hint">{listed === false ? `${id} · unlisted` : id}</p>
                  </>
                ),
                State: ({ state }) => <State state={state} />,
                Departs: ({ departs_at }) => departs_at && `${stopDay(departs_at)}, ${stopClock(departs_at)}`,
                Opens: ({ opens_at }) => opens_at && moment(opens_at),
                Action: (sale) => (
                  <PauseButton
                    key={sale.id}
                    sale={sale}
                    onChange={(changed) =>
                      sales.replace({
                        next,
                        items: items.map((old) => (old.id === changed.id ? { ...old, ...changed } : old)),
                      })
                    }
                  />
                ),
              }}
            />
          )}
        </Await>
        <More list={sales} />
      </div>
    </div>
  );
}
