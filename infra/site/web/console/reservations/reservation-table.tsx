import { money } from "../../shared/money";
import { moment } from "../../shared/times";
import { Between, State } from "../../shared/ui/labels";
import { SaleName } from "../sales/sale-name";
import { stopMoment } from "../text";
import type { Booking, FullReservation } from "../types";
import { ReservationLink, Table } from "../ui/table";
import { partsOf } from "./parts";

/** What was bought, with each sale's name and departure, or just what was bought in the sale `only`. */
export function Bought({ purchase, only }: { purchase: Booking; only?: string }) {
  const parts = partsOf(purchase);
  const shown = parts.filter(({ sale }) => only === undefined || sale === only);
  const notes = [
    shown[0] && shown.length < parts.length && `Train ${parts.indexOf(shown[0]) + 1} of ${parts.length}`,
    shown.some(({ items }) => items.some(({ moves }) => moves?.length)) && "With a change of seat",
    purchase.replaces && "By exchange",
  ].filter(Boolean);
  return (
    <>
      {shown.map(({ sale, items, from, to, ...part }) => (
        <div key={sale}>
          {!only && (
            <p>
              <SaleName id={sale} />
              {from?.departs_at && `, ${stopMoment(from.departs_at)}`}
            </p>
          )}
          {items.length} × {part.class}
          {from && ", "}
          <Between from={from} to={to} />
        </div>
      ))}
      {notes.length > 0 && <p class="hint">{notes.join(" · ")}</p>}
    </>
  );
}

export function ReservationTable({ rows, none }: { rows: FullReservation[]; none: string }) {
  return (
    <Table
      label="Reservations"
      rows={rows}
      none={none}
      columns={{
        Reference: ({ id, reference }) => <ReservationLink id={id} reference={reference} />,
        Buyer: ({ buyer }) => <bdi>{buyer}</bdi>,
        State: ({ state }) => <State state={state} />,
        Bought: (purchase) => <Bought purchase={purchase} />,
        Amount: ({ amount, currency }) => money(amount, currency),
        Booked: ({ created_at }) => moment(created_at),
      }}
    />
  );
}
