import type { Refund, Reservation } from "../../shared/api/types";
import { money, sum } from "../../shared/money";
import { wordFor, words } from "../../shared/words";
import { stillPaid } from "./still-paid";

/** The reasons for which items are given back, and not money alone. */
const FOR_ITEMS = ["requested_by_buyer", "requested_by_operator", "sale_cancelled"];

export function Refunds({ reservation }: { reservation: Reservation }) {
  const { items, refunds, currency } = reservation;
  const givenBack = sum(items.filter(({ refunded }) => refunded).map(({ amount }) => amount));
  const returned = sum(refunds.filter(({ reason }) => FOR_ITEMS.includes(reason)).map(({ amount }) => amount));
  // What went back in another way, such as through the provider, is no fee.
  const fee = Math.min(givenBack - returned, stillPaid(reservation));
  const charged = refunds.some(({ reason }) => reason === "requested_by_buyer") && fee > 0;
  return (
    <>
      {refunds.map((refund) => (
        <RefundNews key={refund.id} refund={refund} />
      ))}
      {charged && <p>{words().refund.kept(money(fee, currency))}</p>}
    </>
  );
}

/** Where a refund stands, and why it was made if the buyer did not ask for it. An unknown state promises nothing. */
function RefundNews({ refund: { state, reason, amount, currency } }: { refund: Refund }) {
  const { refund: text } = words();
  const shown = money(amount, currency);
  const why = Object.hasOwn(text.reasons, reason) ? wordFor(text.reasons, reason) : "";

  if (state === "reversed") return <p>{text.reversed(shown)}</p>;
  if (state === "done") return <p>{`${why} ${text.done(shown)}`}</p>;
  if (state === "due" || state === "failed") return <p>{`${why} ${text.owed(shown)}`}</p>;
  return <p>{text.other(shown, state)}</p>;
}
