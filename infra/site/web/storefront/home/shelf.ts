import { useState } from "preact/hooks";
import { readList } from "../../shared/api/lists";
import type { Sale } from "../../shared/api/types";
import { useGrowing } from "../../shared/load";
import { isOver } from "../../shared/sale";
import { boardingStops } from "../sale/stops";

const READ_A_STEP = 100;
/** Each drop on show keeps asking for its stock, and a timetable may have thousands of runs. */
const SHOWN_A_STEP = 6;

/** When the sale next matters to a buyer, or undefined if it is over. */
function nextTime(sale: Sale): string | undefined {
  if (isOver(sale)) return undefined;
  if (sale.kind === "goods") return sale.opens_at;
  const [stop] = boardingStops(sale);
  return stop && (stop.departs_at ?? sale.opens_at);
}

/** The sales of one kind that are not over, soonest first, a few more each time that `more` is called. */
export function useShelf<T extends Sale>(kind: T["kind"]) {
  const load = useGrowing(kind, READ_A_STEP, (most) => readList<T>("/v1/sales", { kind }, most));
  const [shown, setShown] = useState(SHOWN_A_STEP);
  const current = (load.data?.items ?? [])
    .map((sale) => ({ sale, at: Date.parse(nextTime(sale) ?? "") }))
    .filter(({ sale, at }) => sale.kind === kind && !Number.isNaN(at))
    .sort((a, b) => a.at - b.at);
  const more = () => {
    if (current.length > shown) setShown(shown + SHOWN_A_STEP);
    if (current.length < shown + SHOWN_A_STEP && load.hasMore) load.more();
  };
  const sales = current.slice(0, shown).map(({ sale }) => sale);
  return { load, sales, hasMore: current.length > shown || load.hasMore, more };
}

export type Shelf = ReturnType<typeof useShelf>;
