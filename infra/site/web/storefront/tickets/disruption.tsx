import type { Reservation } from "../../shared/api/types";
import { moment } from "../../shared/times";
import { words } from "../../shared/words";
import { isFreeToLeave } from "./rights";

/** A journey that is no longer the one that was bought, and the free way out of it while there is one. */
export function Disruption({ reservation, now }: { reservation: Reservation; now: number }) {
  const { tickets } = words();
  const { disrupted, state, free_refund_until: until } = reservation;
  if (!disrupted || (state !== "held" && state !== "confirmed")) return null;
  return (
    <div class="notice bad">
      <p>{tickets.disrupted}</p>
      {until && isFreeToLeave(reservation, now) && <p>{tickets.freeRefund(moment(until))}</p>}
    </div>
  );
}
