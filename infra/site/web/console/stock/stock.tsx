// What is held, confirmed and free, as it changes.

import { path } from "../../shared/api/http";
import { PAGE_SIZE } from "../../shared/api/lists";
import type { Sale } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { capacity } from "../../shared/sale";
import { adminList } from "../api";
import { isAtLeast } from "../role";
import type { OwnedSeat } from "../types";
import { Live } from "../ui/live";
import { LargeDrop } from "./large-drop";
import { OnSale } from "./on-sale";
import { SeatsByLegs } from "./seats-by-legs";
import { passengersAboard, passengersIn, tally } from "./tally";
import { Totals } from "./totals";

/** Every train is within this. A larger drop would take too many requests to follow unit by unit. */
const MOST_FOLLOWED = 10_000;
const REFRESH_MS_A_PAGE = 1_000;

export function Stock({ sale }: { sale: Sale }) {
  if (!isAtLeast("operator")) return <OnSale sale={sale} />;
  return sale.kind === "goods" && capacity(sale) > MOST_FOLLOWED ? <LargeDrop sale={sale} /> : <Followed sale={sale} />;
}

function Followed({ sale }: { sale: Sale }) {
  const everyMs = REFRESH_MS_A_PAGE * Math.ceil(capacity(sale) / PAGE_SIZE);
  const read = () => adminList<OwnedSeat>(path`/sales/${sale.id}/seats`, MOST_FOLLOWED);
  const load = useLoad(sale.id, read, { every: () => everyMs });
  const classesOf = (seats: OwnedSeat[]) =>
    sale.classes.map(({ id }) => {
      const own = seats.filter((seat) => seat.class === id);
      return { id, ...tally(sale, own) };
    });

  return (
    <Live load={load} everyMs={everyMs}>
      {({ items: seats }) =>
        sale.kind === "goods" ? (
          <Totals classes={classesOf(seats)} />
        ) : (
          <>
            <Totals
              classes={classesOf(seats)}
              train={{
                passengers: passengersAboard(seats),
                sharedSeats: seats.filter((seat) => passengersIn(seat) > 1).length,
              }}
            />
            <SeatsByLegs train={sale} seats={seats} />
          </>
        )
      }
    </Live>
  );
}
