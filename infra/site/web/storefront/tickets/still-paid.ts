// How much of a buyer's money is left to refund. A buyer is not shown the payments, so it is worked out from the rest.

import type { Reservation } from "../../shared/api/types";
import { sum } from "../../shared/money";

/** A payment that is refunded for one of these never paid for the reservation. */
const STRAY = ["late_payment", "duplicate_payment", "wrong_amount", "wrong_currency", "cancelled"];

/** After an exchange there may be more: fees that were kept of the earlier reservation, which this one does not tell. */
export function stillPaid({ items, fee, refunds }: Reservation): number {
  const stray = refunds.filter(({ reason }) => STRAY.includes(reason)).map(({ payment_id }) => payment_id);
  const back = refunds.filter(({ state, payment_id }) => state !== "reversed" && !stray.includes(payment_id));
  const paid = sum(items.map(({ amount }) => amount)) + (fee ?? 0);
  return Math.max(0, paid - sum(back.map(({ amount }) => amount)));
}
