// What staff can do with a reservation in its present state.

import type { FunctionComponent } from "preact";
import { path, withQuery } from "../../shared/api/http";
import { lazy } from "../../shared/ui/lazy";
import { isAtLeast } from "../role";
import { Opener } from "../ui/task";
import type { StepProps } from "./tasks/step";

interface Step {
  label: string;
  states: string[];
  onlyTrains?: boolean;
  Dialog: FunctionComponent<StepProps>;
}

function dialog(name: keyof typeof import("./tasks")): FunctionComponent<StepProps> {
  return lazy<StepProps>(async () => (await import("./tasks"))[name]);
}

const STEPS: Step[] = [
  { label: "Record a payment", states: ["held", "expired"], Dialog: dialog("RecordPayment") },
  { label: "Cancel the hold", states: ["held"], Dialog: dialog("CancelHold") },
  { label: "Refund", states: ["confirmed"], Dialog: dialog("RefundItems") },
  { label: "Refund an amount", states: ["confirmed", "refunded"], Dialog: dialog("RefundAmount") },
  { label: "Reseat", states: ["held", "confirmed"], onlyTrains: true, Dialog: dialog("Reseat") },
  { label: "Change passengers", states: ["held", "confirmed"], onlyTrains: true, Dialog: dialog("ChangePassengers") },
  { label: "Change the contact", states: ["held", "confirmed"], Dialog: dialog("ChangeContact") },
];

export function Steps({ reservation, onChange }: Omit<StepProps, "onClose">) {
  const { id, state, buyer, items, from } = reservation;
  const possible = STEPS.filter(({ states, onlyTrains }) => states.includes(state) && (from || !onlyTrains));
  return (
    <div class="actions">
      {state === "confirmed" && items.some(({ ticket }) => ticket) && (
        <a class="button small primary" href={path`#/reservations/${id}/tickets`}>
          Tickets to print
        </a>
      )}
      {possible.map(({ label, Dialog }) => (
        <Opener key={label} label={label}>
          {(close) => <Dialog reservation={reservation} onChange={onChange} onClose={close} />}
        </Opener>
      ))}
      {isAtLeast("operator") && buyer !== "erased" && (
        <a class="button small" href={withQuery("#/erasure", { buyer })}>
          Erase the buyer…
        </a>
      )}
    </div>
  );
}
