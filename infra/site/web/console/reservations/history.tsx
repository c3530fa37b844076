import { money } from "../../shared/money";
import { moment } from "../../shared/times";
import { inWords, stopMoment } from "../text";
import type { FullReservation } from "../types";

/** The steps whose detail starts with the index of one of the reservation's refunds. */
const ABOUT_A_REFUND = ["refund_done", "refund_failed", "refund_settled"];
/** Those whose detail has indexes of items and the API's codes. Others may hold a payment's id, which must stay. */
const ABOUT_ITEMS = ["refunded", "passenger_changed", "checked_in", "scan_refused"];
const TIME = /\d{4}-\d\d-\d\dT[^\s,]+/g;

/** The API counts from 0 and writes for programs. */
function readable({ refunds }: FullReservation, event: string, detail: string): string {
  if (ABOUT_A_REFUND.includes(event)) {
    return detail.replace(/^refund (\d+)/, (whole, index) => {
      const refund = refunds[Number(index)];
      return refund ? money(refund.amount, refund.currency) : whole;
    });
  }
  if (event === "retimed") return detail.replaceAll(TIME, stopMoment);
  if (event === "hold_extended") return detail.replaceAll(TIME, (time) => moment(time, "medium"));
  // The overview links to the other reservation.
  if (event === "exchanged") return "";
  if (!ABOUT_ITEMS.includes(event)) return detail;
  return detail
    .replaceAll(/(?<=^|, )item (\d+)/g, (_, index) => `item ${Number(index) + 1}`)
    .replace(/(?<=: )[a-z_]+/, (code) => code.replaceAll("_", " "))
    .replace(/(?<=offline at )\S+$/, (time) => moment(time, "medium"));
}

export function History({ reservation }: { reservation: FullReservation }) {
  return (
    <ol class="history" aria-label="History">
      {Array.from(reservation.history.entries(), ([index, { at, event, detail, by }]) => (
        <li key={index}>
          <strong>{inWords(event)}</strong> {detail && readable(reservation, event, detail)}
          <p class="hint">
            {moment(at, "medium")}
            {by && ` · by ${by}`}
          </p>
        </li>
      ))}
    </ol>
  );
}
