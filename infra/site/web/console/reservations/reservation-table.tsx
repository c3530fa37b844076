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
  const parts = partsOf(purchase).filter(({ sale }) => only === undefined || sale === only);
  return Array.from(parts.entries(), ([index, { sale, items, from, to, ...part }]) => (
    <div key={index}>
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
  ));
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
