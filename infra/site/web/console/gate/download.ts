// Getting ready to go without a signal.

import { path, request } from "../../shared/api/http";
import { Problem } from "../../shared/api/problem";
import { retrying } from "../../shared/api/retry";
import type { Sale } from "../../shared/api/types";
import { serverNow } from "../../shared/clock";
import { count } from "../../shared/words";
import { adminList } from "../api";
import { device, type GateSale, type TicketList } from "./device";
import type { TicketKey } from "./signature";
import type { Standing } from "./verdict";

/** The list is held in the phone's memory. */
const MOST_TICKETS = 200_000;

export function gateSale(sale: Sale): GateSale {
  const stops = sale.kind === "train" ? sale.stops : [];
  return {
    id: sale.id,
    name: sale.name,
    departsAt: stops[0]?.departs_at,
    stops: stops.map(({ name }) => name),
    classes: sale.classes.map(({ id, name, offers }) => ({ id, name, offers })),
    types: sale.passenger_types,
  };
}

export async function download(sale: GateSale): Promise<TicketList> {
  const downloadedAt = serverNow();
  const [{ keys }, { items, next }] = await Promise.all([
    retrying(() => request<{ keys: TicketKey[] }>("/v1/ticket-keys")),
    adminList<Standing & { ticket: string }>(path`/sales/${sale.id}/tickets`, MOST_TICKETS),
    // The camera may first be wanted when there is no signal.
    import("./camera"),
  ]);
  if (next) throw new Problem("too_large", 413, `A device keeps up to ${count(MOST_TICKETS)} tickets of one sale.`);

  const tickets = new Map(items.map(({ ticket, ...standing }) => [ticket, standing]));
  const list = { sale, downloadedAt, keys, tickets };
  await device.keepList(list);
  return list;
}
