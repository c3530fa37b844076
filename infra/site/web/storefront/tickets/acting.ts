import { path } from "../../shared/api/http";
import type { Reservation } from "../../shared/api/types";
import type { Loaded } from "../../shared/load";
import { post } from "../../shared/session";
import type { Sales } from "./sales";

/** What the parts of a reservation's page are given. */
export interface Acting {
  reservation: Reservation;
  sales: Sales;
  load: Loaded<Reservation>;
  now: number;
}

/** Shows the answer. If the API refuses, what is on the page may be out of date, and is read again. */
export async function send({ reservation, load }: Acting, action: string, body?: unknown): Promise<void> {
  try {
    load.replace(await post<Reservation>(path`/v1/reservations/${reservation.id}/${action}`, body));
  } catch (problem) {
    load.reload();
    throw problem;
  }
}
