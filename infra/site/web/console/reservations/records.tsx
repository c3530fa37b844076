import type { Item, Refund } from "../../shared/api/types";
import { money } from "../../shared/money";
import { moment } from "../../shared/times";
import { State } from "../../shared/ui/labels";
import { SaleName } from "../sales/sale-name";
import { inWords } from "../text";
import type { FullReservation, Payment } from "../types";
import { Table } from "../ui/table";
import { History } from "./history";
import { partOf, partsOf } from "./parts";
import { Seats } from "./seats";

const REFUND_COLUMNS = {
  Amount: ({ amount, currency }: Refund) => money(amount, currency),
  Reason: ({ reason }: Refund) => inWords(reason),
  Payment: ({ payment_id }: Refund) => <code>{payment_id}</code>,
  State: ({ state }: Refund) => <State state={state} />,
};

/** A reservation's items, money and history. */
export function Records({ reservation }: { reservation: FullReservation }) {
  return (
    <div class="records">
      <section class="card stack">
        <h2>Items</h2>
        <Items reservation={reservation} />
        <h2>Payments</h2>
        <Table
          label="Payments"
          rows={reservation.payments}
          none="None."
          columns={{
            Payment: ({ payment_id }) => <code>{payment_id}</code>,
            Provider: ({ provider }) => provider,
            Amount: amountOf,
            Received: ({ received_at }) => moment(received_at),
            Applied: ({ applied }) => (applied ? "Yes" : "No"),
          }}
        />
        <h2>Refunds</h2>
        <Table label="Refunds" rows={reservation.refunds} none="None." columns={REFUND_COLUMNS} />
      </section>
      <section class="card stack">
        <h2>History</h2>
        <History reservation={reservation} />
      </section>
    </div>
  );
}

function Items({ reservation }: { reservation: FullReservation }) {
  const { items, currency } = reservation;
  const hasSeveralTrains = partsOf(reservation).length > 1;
  return (
    <Table<Item>
      label="Items"
      rows={items}
      columns={{
        Item: (item) => items.indexOf(item) + 1,
        ...(hasSeveralTrains && { Train: (item) => <SaleName id={partOf(reservation, item).sale} /> }),
        ...(reservation.from && { Seat: (item) => <Seats item={item} part={partOf(reservation, item)} /> }),
        ...(items.some(({ passenger, type }) => passenger || type) && { Passenger: passengerOf }),
        Price: ({ amount }) => money(amount, currency),
        Ticket: ticketOf,
      }}
    />
  );
}

function amountOf({ amount, currency, brought, passed_on }: Payment) {
  return (
    <>
      {money(amount, currency)}
      {brought !== undefined && <p class="hint">{money(brought, currency)} came by exchange</p>}
      {passed_on !== undefined && <p class="hint">{money(passed_on, currency)} went to its replacement</p>}
    </>
  );
}

function passengerOf({ passenger, type }: Item) {
  return (
    <>
      <bdi>{passenger?.name}</bdi> <span class="hint">{[type, passenger?.document].filter(Boolean).join(" · ")}</span>
    </>
  );
}

function ticketOf({ ticket, refunded, exchanged, used_at }: Item) {
  if (refunded || exchanged) return <State state={exchanged ? "exchanged" : "refunded"} />;
  return (
    <>
      <code>{ticket ?? "—"}</code>
      {used_at && <p class="hint">Used {moment(used_at)}</p>}
    </>
  );
}
