import { useState } from "preact/hooks";
import { Problem } from "../../shared/api/problem";
import type { Item } from "../../shared/api/types";
import { money, refundFee, sum } from "../../shared/money";
import { refundFeePercent, segmentOf, segmentsOf } from "../../shared/rights";
import { Dialog } from "../../shared/ui/dialog";
import { Facts, ItemName } from "../../shared/ui/labels";
import { words, wordsFor } from "../../shared/words";
import { readReservation } from "../sale/exchange";
import { type Acting, send } from "./acting";
import { stillPaid } from "./still-paid";

/** The seller may have paid some back since the page was read, and the request cannot name an amount. */
async function refundFor(acting: Acting, items: number[], promised: number): Promise<void> {
  const fresh = await readReservation(acting.reservation.id);
  const isRepeat = items.every((index) => fresh.items[index]?.refunded);
  if (isRepeat || stillPaid(fresh) >= promised) return send(acting, "refund", { items });
  acting.load.replace(fresh);
  throw new Problem("refund_changed", 409);
}

/** Asks which items to give back, and shows what that keeps and returns before anything is sent. */
export function RefundDialog({ onClose, ...acting }: Acting & { onClose(): void }) {
  const { refund } = words();
  const { reservation, now } = acting;
  const { items, currency } = reservation;
  const own = wordsFor(reservation);
  const valid = items.flatMap((item, index) => {
    const percent = refundFeePercent(reservation, item, now);
    return percent === undefined ? [] : [{ item, index, percent }];
  });
  // Where there is a choice, none is made for the reader.
  const [ticked, setTicked] = useState(valid.length === 1 ? valid.map(({ index }) => index) : []);
  const toggle = (index: number) =>
    setTicked(ticked.includes(index) ? ticked.filter((other) => other !== index) : [...ticked, index]);

  const chosen = valid.filter(({ index }) => ticked.includes(index));
  const paid = sum(chosen.map(({ item }) => item.amount));
  const fee = sum(chosen.map(({ item, percent }) => refundFee(item.amount, percent)));
  const back = Math.min(paid - fee, stillPaid(reservation));
  const backAlready = paid - fee - back;
  const shown = money(back, currency);
  const promise = backAlready > 0 && reservation.replaces ? refund.atLeast(shown) : shown;
  const percents = new Set(valid.map(({ percent }) => percent));
  const trainOf = (item: Item) => {
    const { from, to } = segmentOf(reservation, item);
    return segmentsOf(reservation).length > 1 ? `${from?.name} → ${to?.name}` : undefined;
  };
  return (
    <Dialog
      title={own.refundTitle}
      confirm={refund.confirm(promise)}
      disabled={chosen.length === 0}
      onConfirm={() =>
        refundFor(
          acting,
          chosen.map(({ index }) => index),
          back,
        )
      }
      onClose={onClose}
    >
      <fieldset>
        <legend class="hint">{own.refundWhich}</legend>
        {valid.map(({ item, index }) => (
          <label key={index} class="check">
            <input type="checkbox" checked={ticked.includes(index)} onChange={() => toggle(index)} />
            <span>
              <ItemName item={item} index={index} /> <bdi class="hint">{trainOf(item)}</bdi>
            </span>
          </label>
        ))}
      </fieldset>
      <Facts
        look="sum"
        facts={[
          [refund.paid, money(paid, currency)],
          [percents.size === 1 ? refund.fee(Math.max(...percents)) : refund.fees, money(fee, currency)],
          [refund.backAlready, backAlready > 0 && money(backAlready, currency)],
          [refund.back, promise],
        ]}
      />
    </Dialog>
  );
}
