import { useEffect, useRef } from "preact/hooks";
import type { Sale } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { readSale } from "../../shared/sale";

/** By id. A reservation names its sales only so, and the ids serve as names until these have been read. */
export type Sales = Record<string, Sale | undefined>;

/** They are read again when `ended` turns, since a reservation may end because its sale was cancelled. */
export function useSales(ids: string[], ended = false): { sales: Sales; ready: boolean } {
  const read = async () => Object.fromEntries((await Promise.all(ids.map(readSale))).map((sale) => [sale.id, sale]));
  const { data, problem, reload } = useLoad<Sales>(ids.join(), read);
  const endedBefore = useRef(ended);
  useEffect(() => {
    if (ended !== endedBefore.current) reload();
    endedBefore.current = ended;
  });
  return { sales: data ?? {}, ready: data !== undefined || problem !== undefined };
}
