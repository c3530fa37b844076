import { useState } from "preact/hooks";
import type { Item, Purchase } from "../api/types";
import { money, refundFee, sum } from "../money";
import { words, wordsFor } from "../words";
import { Dialog } from "./dialog";
import { Facts, ItemName } from "./labels";

interface Props {
  purchase: Purchase;
  /** For all the items, or for each. One that is given none cannot be refunded. */
  feePercent: number | ((item: Item) => number | undefined);
  /** Tells apart the items of several trains. */
  describe?(item: Item): string | undefined;
  onRefund(items: number[]): Promise<unknown>;
  onClose(): void;
}

/** Asks which items to give back, and shows what that keeps and returns before anything is sent. */
export function RefundDialog({ purchase, feePercent, describe, onRefund, onClose }: Props) {
  const { refund } = words();
  const { items, currency } = purchase;
  const own = wordsFor(purchase);
  const valid = items.flatMap((item, index) => {
    const percent = typeof feePercent === "number" ? feePercent : feePercent(item);
    return item.refunded || percent === undefined ? [] : [{ item, index, percent }];
  });
  // Where there is a choice, none is made for the reader.
  const [ticked, setTicked] = useState(valid.length === 1 ? valid.map(({ index }) => index) : []);
  const toggle = (index: number) =>
    setTicked(ticked.includes(index) ? ticked.filter((other) => other !== index) : [...ticked, index]);

  const chosen = valid.filter(({ index }) => ticked.includes(index));
  const paid = sum(chosen.map(({ item }) => item.amount));
  const fee = sum(chosen.map(({ item, percent }) => refundFee(item.amount, percent)));
  const percents = new Set(valid.map(({ percent }) => percent));
  return (
    <Dialog
      title={own.refundTitle}
      confirm={refund.confirm(money(paid - fee, currency))}
      disabled={chosen.length === 0}
      onConfirm={() => onRefund(chosen.map(({ index }) => index))}
      onClose={onClose}
    >
      <fieldset>
        <legend class="hint">{own.refundWhich}</legend>
        {valid.map(({ item, index }) => (
          <label key={index} class="check">
            <input type="checkbox" checked={ticked.includes(index)} onChange={() => toggle(index)} />
            <span>
              <ItemName item={item} index={index} /> <bdi class="hint">{describe?.(item)}</bdi>
            </span>
          </label>
        ))}
      </fieldset>
      <Facts
        look="sum"
        facts={[
          [refund.paid, money(paid, currency)],
          [percents.size === 1 ? refund.fee(Math.max(...percents)) : refund.fees, money(fee, currency)],
          [refund.back, money(paid - fee, currency)],
        ]}
      />
    </Dialog>
  );
}
