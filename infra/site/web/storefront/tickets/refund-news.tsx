import type { Refund } from "../../shared/api/types";
import { money } from "../../shared/money";
import { wordFor, words } from "../../shared/words";

/** Where a refund stands, and why it was made if the buyer did not ask for it. An unknown state promises nothing. */
export function RefundNews({ refund: { state, reason, amount, currency } }: { refund: Refund }) {
  const { refund: text } = words();
  const sum = money(amount, currency);
  const why = Object.hasOwn(text.reasons, reason) ? wordFor(text.reasons, reason) : "";

  if (state === "reversed") return <p>{text.reversed(sum)}</p>;
  if (state === "done") return <p>{`${why} ${text.done(sum)}`}</p>;
  if (state === "due" || state === "failed") return <p>{`${why} ${text.owed(sum)}`}</p>;
  return <p>{text.other(sum, state)}</p>;
}
