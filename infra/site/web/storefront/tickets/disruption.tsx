import type { Reservation, Segment } from "../../shared/api/types";
import { isFreeToLeave, segmentsOf } from "../../shared/rights";
import { moment } from "../../shared/times";
import { words } from "../../shared/words";

const HOUR_MS = 3_600_000;

/** The API says only that it is disrupted. Where the times do not show why, a train or a stop has gone. */
function causeIn(segments: Segment[]): "connection" | "time" | "service" {
  const between = (first?: string, second?: string) => Date.parse(second ?? "") - Date.parse(first ?? "");
  const missed = segments.some(({ from }, index) => between(segments[index - 1]?.to?.arrives_at, from?.departs_at) < 0);
  if (missed) return "connection";

  const shifts = segments.flatMap(({ from, to }) => [
    between(from?.was_departs_at, from?.departs_at),
    between(to?.was_arrives_at, to?.arrives_at),
  ]);
  return shifts.some((shift) => Math.abs(shift) >= HOUR_MS) ? "time" : "service";
}

/** A journey that is no longer the one that was bought, and the free way out of it while there is one. */
export function Disruption({ reservation, now }: { reservation: Reservation; now: number }) {
  const { tickets } = words();
  const { disrupted, state, free_refund_until: until } = reservation;
  if (!disrupted || (state !== "held" && state !== "confirmed")) return null;
  return (
    <div class="notice bad">
      <p>
        <strong>{tickets.disrupted}</strong> {tickets.causes[causeIn(segmentsOf(reservation))]}
      </p>
      {until && isFreeToLeave(reservation, now) && <p>{tickets.freeRefund(moment(until))}</p>}
    </div>
  );
}
