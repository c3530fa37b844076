// What a gate keeps on the device, in IndexedDB, so that it outlasts the tab and a flat battery.

import { clear, createStore, del, get, set, values } from "idb-keyval";
import type { Rate, SaleClass } from "../../shared/api/types";
import type { TicketKey } from "./signature";
import type { Standing } from "./verdict";

/** What the gate shows of its sale. */
export interface GateSale {
  id: string;
  name: string;
  departsAt?: string;
  stops: string[];
  /** For their names. A list that an earlier release stored has neither. */
  classes?: SaleClass[];
  types?: Rate[];
}

export interface TicketList {
  sale: GateSale;
  downloadedAt: number;
  keys: TicketKey[];
  tickets: Map<string, Standing>;
}

/** A scan that was decided on this device. */
export interface Scan {
  /** Its idempotency key. */
  key: string;
  sale: string;
  code: string;
  at: string;
  result: string;
  /** Set once it has been uploaded, if the server would not have admitted what this device did. */
  objection?: string;
}

const lists = createStore("berth-gate-lists", "lists");
/** What this device has learnt of single tickets, by their codes. */
const sightings = createStore("berth-gate-sightings", "sightings");
const scans = createStore("berth-gate-scans", "scans");

export const device = {
  lists: () => values<TicketList>(lists),
  list: (sale: string) => get<TicketList>(sale, lists),
  keepList: (list: TicketList) => set(list.sale.id, list, lists),
  async forgetList(sale: string) {
    await del(sale, lists);
    if ((await values(lists)).length === 0) await clear(sightings);
  },

  sighting: (code: string) => get<Standing>(code, sightings),
  keepSighting: (code: string, standing: Standing) => set(code, standing, sightings),

  /** Oldest first. */
  scans: async () => (await values<Scan>(scans)).sort((a, b) => a.at.localeCompare(b.at)),
  keepScan: (scan: Scan) => set(scan.key, scan, scans),
  forgetScan: (scan: Scan) => del(scan.key, scans),
};

/** A list holds codes that admit whoever shows them. Scans stay until they are uploaded, by whoever signs in next. */
export function forgetLists(): Promise<void> {
  return clear(lists);
}
