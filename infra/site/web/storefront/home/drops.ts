// The drops that are not over: the next to open first, and then the newest.

import { readList } from "../../shared/api/lists";
import type { Drop } from "../../shared/api/types";
import { useNow } from "../../shared/clock";
import { useLoad } from "../../shared/load";
import { isOver, stateAt } from "../../shared/sale";

/** The list is in order of id, so the next to open may be anywhere in it. */
const MAX_DROPS = 1000;
const REFRESH_MS_A_HUNDRED = 5_000;

export function useDrops() {
  const read = async () => (await readList<Drop>("/v1/sales", { kind: "goods" }, MAX_DROPS)).items;
  const every = (drops: Drop[]) =>
    drops.length > 0 ? REFRESH_MS_A_HUNDRED * Math.ceil(drops.length / 100) : undefined;
  const load = useLoad("drops", read, { every });
  const now = useNow(load.data?.flatMap(({ opens_at, closes_at }) => [opens_at, closes_at]) ?? []);

  const opens = ({ opens_at }: Drop) => Date.parse(opens_at);
  const current = (load.data ?? []).filter((sale) => !isOver({ state: stateAt(sale, now) }));
  const coming = current.filter((sale) => opens(sale) > now).sort((a, b) => opens(a) - opens(b));
  const open = current.filter((sale) => opens(sale) <= now).sort((a, b) => opens(b) - opens(a));
  return { load, sales: [...coming, ...open], next: coming[0] };
}
