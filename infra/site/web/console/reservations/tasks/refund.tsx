import { useState } from "preact/hooks";
import { asProblem } from "../../../shared/api/problem";
import { money, sum } from "../../../shared/money";
import { seatNames } from "../../text";
import { readAmount } from "../../ui/amount";
import { Check, Input, mistake, typed } from "../../ui/form";
import { Task } from "../../ui/task";
import { isLive, partsOf, stillKept } from "../parts";
import { type StepProps, take } from "./step";

export function RefundItems(props: StepProps) {
  // As it was when the dialog opened, so that the figures do not move under a request that is being repeated.
  const [reservation] = useState(props.reservation);
  const { items, currency } = reservation;
  const parts = partsOf(reservation);
  const live = [...items.entries()].filter(([, item]) => isLive(item));
  const [chosen, choose] = useState(live.length === 1 ? live.map(([index]) => index) : []);
  const price = sum(chosen.map((index) => items[index]?.amount ?? 0));
  const back = Math.min(price, stillKept(reservation));

  return (
    <Task
      title="Refund items"
      confirm={`Refund ${money(back, currency)}`}
      disabled={chosen.length === 0}
      onConfirm={() => take(props, "refund", { items: chosen })}
      onClose={props.onClose}
    >
      <fieldset>
        <legend class="hint">These go back on sale, and their tickets are revoked. No fee is kept.</legend>
        {live.map(([index, item]) => {
          const leaves = parts.length > 1 && `from ${parts[item.segment ?? 0]?.from?.name}`;
          const facts = [item.seat && seatNames(item), leaves, item.passenger?.name, item.used_at && "used"];
          return (
            <Check
              key={index}
              checked={chosen.includes(index)}
              onChange={(on) => choose(on ? [...chosen, index] : chosen.filter((other) => other !== index))}
            >
              {[`Item ${index + 1}`, ...facts, money(item.amount, currency)].filter(Boolean).join(" · ")}
            </Check>
          );
        })}
      </fieldset>
      {back < price && <p class="hint">The rest of their price has been refunded already.</p>}
    </Task>
  );
}

export function RefundAmount(props: StepProps) {
  const { currency } = props.reservation;
  const kept = money(stillKept(props.reservation), currency);
  const refund = async (fields: FormData, key: string) => {
    const amount = readAmount(typed(fields, "amount") ?? "", currency, "amount");
    try {
      await take(props, "refund", { amount }, key);
    } catch (error) {
      // The API's sentence counts in minor units.
      if (asProblem(error).more.field !== "amount") throw error;
      throw mistake("amount", `must be more than nothing, and no more than the ${kept} that is still kept`);
    }
  };
  return (
    <Task title="Refund an amount" confirm="Refund it" onConfirm={refund} onClose={props.onClose}>
      <p>This pays money back, as for a late train or a fee. The tickets stay as they are.</p>
      <Input
        label={`Amount in ${currency}`}
        name="amount"
        required
        inputMode="decimal"
        autocomplete="off"
        hint={`${kept} is still kept.`}
      />
    </Task>
  );
}
