// Choosing one of the sales that can still be sold.

import { useState } from "preact/hooks";
import type { Sale } from "../../shared/api/types";
import { useGrowing } from "../../shared/load";
import { isOver } from "../../shared/sale";
import { State } from "../../shared/ui/labels";
import { Await, More } from "../../shared/ui/notice";
import { adminList } from "../api";
import { stopMoment } from "../text";
import type { SaleRow } from "../types";
import { Table } from "../ui/table";
import { asQuery, type Filter, FilterFields } from "./filter";

const SALES_A_STEP = 20;

interface Props {
  kind: Sale["kind"];
  /** The day to start from, as `2030-03-06`. */
  date?: string;
  /** The ids of sales to leave out. */
  without?: string[];
  onChoose(id: string): void;
}

export function SaleFinder({ date, ...props }: Props) {
  const [filter, setFilter] = useState<Filter>({ words: "", date });
  return (
    <>
      <FilterFields filter={filter} onChange={setFilter} />
      <Found key={JSON.stringify(filter)} filter={filter} {...props} />
    </>
  );
}

function Found({ filter, kind, without = [], onChoose }: Props & { filter: Filter }) {
  const read = (most: number) => adminList<SaleRow>("/sales", most, { ...asQuery(filter), kind });
  const sales = useGrowing("sales", SALES_A_STEP, read);
  const fits = (row: SaleRow) => !isOver(row) && row.state !== "unreadable" && !without.includes(row.id);
  return (
    <>
      <Await load={sales}>
        {({ items }) => (
          <Table<SaleRow>
            label="Sales to choose from"
            rows={items.filter(fits)}
            none="None found. Give another name, number or day."
            columns={{
              Sale: ({ id, name }) => (
                <>
                  <button type="button" class="button small" onClick={() => onChoose(id)}>
                    <bdi>{name ?? id}</bdi>
                  </button>
                  <p class="hint">{id}</p>
                </>
              ),
              ...(kind === "train" && { Departs: ({ departs_at }) => departs_at && stopMoment(departs_at) }),
              State: ({ state }) => <State state={state} />,
            }}
          />
        )}
      </Await>
      <More list={sales} />
    </>
  );
}
