// The train as it is sold: every carriage in small, one of them in full, and who has the chosen seat.

import { useState } from "preact/hooks";
import type { Train } from "../../shared/api/types";
import { Choices } from "../../shared/ui/fields";
import { Legend } from "../../shared/ui/labels";
import { groupBy } from "../groups";
import type { OwnedSeat } from "../types";
import { Bars } from "./bars";
import { Chart } from "./chart";
import { Occupants } from "./occupants";
import { isWithdrawn, passengersIn, percentFull, tally } from "./tally";

const LEGEND = {
  confirmed: "Confirmed",
  held: "Held",
  blocked: "Blocked",
  turns: "Next passenger in the same seat",
  unsold: "Free",
};

function busiest(seats: OwnedSeat[]): number {
  const passengers = seats.map(passengersIn);
  return passengers.indexOf(Math.max(...passengers));
}

export function SeatsByLegs({ train, seats }: { train: Train; seats: OwnedSeat[] }) {
  const legs = train.stops.length - 1;
  // Two classes may share a carriage's name, so the key holds both.
  const carriages = groupBy(seats, (seat) => `${seat.carriage} · ${seat.class}`);
  const [chosen, choose] = useState<{ carriage: string; seat?: number }>({ carriage: [...carriages.keys()][0] ?? "" });
  const shown = carriages.get(chosen.carriage) ?? [];
  const index = chosen.seat ?? busiest(shown);
  const options = [...carriages].map(([value, own]) => ({
    value,
    content: (
      <>
        <svg viewBox={`0 0 ${own.length} ${legs}`} preserveAspectRatio="none" aria-hidden="true">
          <Bars seats={own} column={1} leg={1} thickness={1} inset={0} />
        </svg>
        <span class="spread">
          <bdi>{value}</bdi>{" "}
          <span class="hint">{isWithdrawn(train, own[0]) ? "withdrawn" : percentFull(tally(train, own))}</span>
        </span>
      </>
    ),
  }));

  return (
    <section class="card stack" aria-labelledby="seats-by-legs">
      <div class="spread">
        <div>
          <h2 id="seats-by-legs">Seats by legs</h2>
          <p class="hint">Each column is one seat, and each bar one passenger's journey in it.</p>
        </div>
        <Legend entries={LEGEND} />
      </div>
      <Choices
        label="Carriage"
        look="consist"
        value={chosen.carriage}
        options={options}
        onChange={(carriage) => choose({ carriage })}
      />
      <div>
        <Chart stops={train.stops} seats={shown} chosen={index} onChoose={(seat) => choose({ ...chosen, seat })} />
        {shown[index] && (
          <Occupants train={train} seats={seats} seat={shown[index]} isPinned={chosen.seat !== undefined} />
        )}
      </div>
    </section>
  );
}
