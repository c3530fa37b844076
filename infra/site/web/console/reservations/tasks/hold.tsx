import { money } from "../../../shared/money";
import { PaymentFields, readPayment } from "../../counter/payment";
import { Task } from "../../ui/task";
import { type StepProps, take } from "./step";

export function CancelHold(props: StepProps) {
  return (
    <Task
      title="Cancel this hold"
      confirm="Cancel the hold"
      grave
      onConfirm={() => take(props, "cancel")}
      onClose={props.onClose}
    >
      <p>It goes back on sale at once, and someone else may take it.</p>
    </Task>
  );
}

export function RecordPayment(props: StepProps) {
  const { amount, currency, state } = props.reservation;
  const record = (fields: FormData, key: string) =>
    take(props, "payments", { ...readPayment(fields, "", key), amount, currency });
  return (
    <Task
      title="Record a payment"
      confirm={`${money(amount, currency)} was paid`}
      onConfirm={record}
      onClose={props.onClose}
    >
      {state === "expired" && (
        <p class="notice warn">
          This hold has run out. If what it held has gone, the payment is recorded as one to pay back.
        </p>
      )}
      <PaymentFields prefix="" />
    </Task>
  );
}
