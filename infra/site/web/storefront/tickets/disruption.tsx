// A journey that is no longer the one that was bought, and the refund with no fee that this gives a right to.

import type { Reservation } from "../../shared/api/types";
import { useReached } from "../../shared/clock";
import { moment } from "../../shared/times";
import { words } from "../../shared/words";

/** The end of that right, while the buyer has it. It holds whatever the terms, and after departure too. */
export function useFreeRefundUntil({ state, free_refund_until: until }: Reservation): string | undefined {
  const ended = useReached(until);
  return until && !ended && state === "confirmed" ? until : undefined;
}

export function Disruption({ reservation }: { reservation: Reservation }) {
  const { tickets } = words();
  const { disrupted, state } = reservation;
  const until = useFreeRefundUntil(reservation);
  if (!disrupted || (state !== "held" && state !== "confirmed")) return null;
  return (
    <div class="notice bad">
      <p>{tickets.disrupted}</p>
      {until && <p>{tickets.freeRefund(moment(until))}</p>}
    </div>
  );
}
