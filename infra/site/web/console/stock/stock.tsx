// What is held, confirmed and free, as it changes.

import { path } from "../../shared/api/http";
import { PAGE_SIZE, readList } from "../../shared/api/lists";
import type { Drop, Sale } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { sum } from "../../shared/money";
import { capacity, useAvailability } from "../../shared/sale";
import { authorized } from "../../shared/session";
import { Facts } from "../../shared/ui/labels";
import { Await } from "../../shared/ui/notice";
import { count } from "../../shared/words";
import { Table } from "../table";
import type { OwnedSeat } from "../types";
import { SeatsByLegs } from "./seats-by-legs";
import { passengersIn, percentFull, type Tally, tally } from "./tally";

/** Every train is within this. A larger drop would take too many requests to follow unit by unit. */
const MOST_FOLLOWED = 10_000;
const REFRESH_MS_A_PAGE = 1_000;

export function Stock({ sale }: { sale: Sale }) {
  return sale.kind === "goods" && capacity(sale) > MOST_FOLLOWED ? <Estimated sale={sale} /> : <Followed sale={sale} />;
}

function Followed({ sale }: { sale: Sale }) {
  const read = async () =>
    (await readList<OwnedSeat>(path`/v1/admin/sales/${sale.id}/seats`, {}, MOST_FOLLOWED, authorized)).items;
  const load = useLoad(sale.id, read, { every: ({ length }) => REFRESH_MS_A_PAGE * Math.ceil(length / PAGE_SIZE) });
  return (
    <Await load={load}>
      {(seats) => (
        <>
          <Totals sale={sale} seats={seats} />
          {sale.kind === "train" && <SeatsByLegs train={sale} seats={seats} />}
        </>
      )}
    </Await>
  );
}

function Totals({ sale, seats }: { sale: Sale; seats: OwnedSeat[] }) {
  const isTrain = sale.kind === "train";
  const legs = isTrain ? sale.stops.length - 1 : 1;
  const total = tally(seats, legs);
  const unit = isTrain ? " seat-legs" : "";
  const classes = sale.classes.map(({ id }) => ({
    id,
    ...tally(
      seats.filter((seat) => seat.class === id),
      legs,
    ),
  }));
  return (
    <section class="card stack" aria-label="Stock">
      <Facts
        look="figures"
        facts={[
          [`Confirmed${unit}`, count(total.confirmed)],
          [`Held${unit}`, count(total.held)],
          [`Blocked${unit}`, total.blocked > 0 && count(total.blocked)],
          [`Free${unit}`, count(total.free)],
          ["Full", percentFull(total)],
          ["Passengers", isTrain && count(sum(seats.map(passengersIn)))],
          ["Seats with several passengers", isTrain && count(seats.filter((seat) => passengersIn(seat) > 1).length)],
        ]}
      />
      <Gauge {...total} />
      {classes.length > 1 && (
        <details open={!isTrain}>
          <summary>By class</summary>
          <Table
            label="Stock by class"
            rows={classes}
            columns={{
              Class: ({ id }) => id,
              Confirmed: ({ confirmed }) => count(confirmed),
              Held: ({ held }) => count(held),
              ...(total.blocked > 0 && { Blocked: ({ blocked }: Tally) => count(blocked) }),
              Free: ({ free }) => count(free),
              Full: percentFull,
            }}
          />
        </details>
      )}
    </section>
  );
}

function Gauge({ confirmed, held, blocked, all }: Tally) {
  return (
    <div class="gauge">
      <span class="confirmed" style={{ width: `${(100 * confirmed) / all}%` }} />
      <span class="held" style={{ width: `${(100 * held) / all}%` }} />
      <span class="blocked" style={{ width: `${(100 * blocked) / all}%` }} />
    </div>
  );
}

function Estimated({ sale }: { sale: Drop }) {
  const about = (value: number, exact: boolean) => (exact ? count(value) : `about ${count(value)}`);
  const stock = (id: string) => sale.classes.find((entry) => entry.id === id)?.stock ?? 0;
  return (
    <section class="card stack" aria-label="Stock">
      <Await load={useAvailability(sale.id)}>
        {({ classes }) => (
          <Table
            label="Stock by class"
            rows={classes}
            columns={{
              Class: ({ id }) => id,
              Taken: ({ id, available, exact }) => about(stock(id) - available, exact),
              Free: ({ available, exact }) => about(available, exact),
            }}
          />
        )}
      </Await>
      <p class="hint">Above {count(MOST_FOLLOWED)} units the console does not tell held from confirmed.</p>
    </section>
  );
}
