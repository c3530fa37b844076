// Who has the chosen seat, stretch by stretch, and where those who change seats sit before and after.

import type { Train } from "../../shared/api/types";
import { Between, State } from "../../shared/ui/labels";
import { seatName } from "../text";
import type { OwnedSeat, Owner } from "../types";
import { ReservationLink } from "../ui/table";

interface Props {
  train: Train;
  /** All of the train's. */
  seats: OwnedSeat[];
  seat: OwnedSeat;
  /** It stays in view, over the chart. */
  isPinned: boolean;
}

/** The API does not say which of a group takes which seat, so several may be named. */
function changesOf({ reservation, from, to }: Owner, seats: OwnedSeat[]): string[] {
  const where = (meets: (other: Owner) => boolean) =>
    seats
      .filter(({ owners }) => owners.some((other) => other.reservation === reservation && meets(other)))
      .map(seatName)
      .join(" or ");
  const before = where((other) => other.to === from);
  const after = where((other) => other.from === to);
  return [before && `Comes from seat ${before}`, after && `Goes on in seat ${after}`].filter(Boolean);
}

export function Occupants({ train: { stops }, seats, seat, isPinned }: Props) {
  return (
    <section class={isPinned ? "occupants pinned" : "occupants"} aria-label="Chosen seat">
      <h3>
        Carriage {seat.carriage}, seat {seat.seat}
      </h3>
      {seat.owners.length === 0 && <p class="hint">Free all the way.</p>}
      <ol aria-label="Passengers in this seat">
        {seat.owners
          .toSorted((a, b) => a.from - b.from)
          .map((owner) => (
            <li key={owner.from}>
              <span class="spread">
                <Between from={stops[owner.from]} to={stops[owner.to]} /> <State state={owner.state} />
              </span>
              {owner.reservation && owner.state !== "blocked" && (
                <>
                  {changesOf(owner, seats).map((change) => (
                    <span key={change}>{change}</span>
                  ))}
                  <ReservationLink id={owner.reservation} />
                </>
              )}
            </li>
          ))}
      </ol>
    </section>
  );
}
