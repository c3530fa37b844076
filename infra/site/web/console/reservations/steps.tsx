// What staff can do with a reservation in its present state.

import type { FunctionComponent } from "preact";
import { path, withQuery } from "../../shared/api/http";
import { serverNow } from "../../shared/clock";
import { canExchange } from "../../shared/rights";
import { lazy } from "../../shared/ui/lazy";
import { isAtLeast } from "../role";
import type { FullReservation } from "../types";
import { Opener } from "../ui/task";
import { isLive, stillKept } from "./parts";
import type { StepProps } from "./tasks/step";

interface Step {
  label: string;
  states: string[];
  fits?(reservation: FullReservation): boolean;
  Dialog: FunctionComponent<StepProps>;
}

function dialog(name: keyof typeof import("./tasks")): FunctionComponent<StepProps> {
  return lazy<StepProps>(async () => (await import("./tasks"))[name]);
}

const isJourney = ({ from }: FullReservation) => Boolean(from);
const hasItems = ({ items }: FullReservation) => items.some(isLive);
const hasMoney = (reservation: FullReservation) => stillKept(reservation) > 0;

const STEPS: Step[] = [
  { label: "Record a payment", states: ["held", "expired"], Dialog: dialog("RecordPayment") },
  { label: "Cancel the hold", states: ["held"], Dialog: dialog("CancelHold") },
  { label: "Refund", states: ["confirmed", "exchanged"], fits: hasItems, Dialog: dialog("RefundItems") },
  {
    label: "Refund an amount",
    states: ["confirmed", "refunded", "exchanged"],
    fits: hasMoney,
    Dialog: dialog("RefundAmount"),
  },
  { label: "Reseat", states: ["held", "confirmed"], fits: isJourney, Dialog: dialog("Reseat") },
  { label: "Change passengers", states: ["held", "confirmed"], fits: isJourney, Dialog: dialog("ChangePassengers") },
  { label: "Change the contact", states: ["held", "confirmed"], Dialog: dialog("ChangeContact") },
];

export function Steps({ reservation, onChange }: Omit<StepProps, "onClose">) {
  const { id, state, buyer, items } = reservation;
  const possible = STEPS.filter(({ states, fits }) => states.includes(state) && fits?.(reservation) !== false);
  return (
    <div class="actions">
      {state === "confirmed" && items.some(({ ticket }) => ticket) && (
        <a class="button small primary" href={path`#/reservations/${id}/tickets`}>
          Tickets to print
        </a>
      )}
      {canExchange(reservation, serverNow()) && (
        <a class="button small" href={path`#/reservations/${id}/exchange`}>
          Exchange…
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
