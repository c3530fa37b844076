// The demand that waits, which says where more stock would sell.

import { path } from "../../shared/api/http";
import { PAGE_SIZE } from "../../shared/api/lists";
import { useLoad } from "../../shared/load";
import { sum } from "../../shared/money";
import { moment } from "../../shared/times";
import { Between, Facts } from "../../shared/ui/labels";
import { count } from "../../shared/words";
import { adminList } from "../api";
import { groupBy } from "../groups";
import { inWords } from "../text";
import type { SaleProps, Waiter } from "../types";
import { Live } from "../ui/live";
import { PagedTable, ReservationLink, Table } from "../ui/table";

const MOST_READ = 20_000;
const REFRESH_MS_A_PAGE = 5_000;

/** Those who wait for the same class and journey, with the most wanted first. */
function demandOf(waiting: Waiter[]) {
  const groups = groupBy(waiting, (entry) => `${entry.class} ${entry.from?.index} ${entry.to?.index}`);
  const rows = [...groups.values()].map((entries) => ({
    first: entries[0],
    entries: entries.length,
    wanted: sum(entries.map(({ quantity }) => quantity)),
  }));
  return rows.sort((a, b) => b.wanted - a.wanted);
}

function pauseAfter(entries: Waiter[] = []): number {
  return REFRESH_MS_A_PAGE * Math.max(1, Math.ceil(entries.length / PAGE_SIZE));
}

function wish(entry: Waiter) {
  return (
    <>
      {entry.class}
      {entry.from && ", "}
      <Between from={entry.from} to={entry.to} />
    </>
  );
}

export function Waiting({ sale }: SaleProps) {
  const read = () => adminList<Waiter>(path`/sales/${sale.id}/waitlist`, MOST_READ);
  const load = useLoad(sale.id, read, { every: ({ items }) => pauseAfter(items) });
  const wantedHeading = sale.kind === "train" ? "Seats wanted" : "Units wanted";
  return (
    <Live load={load} everyMs={pauseAfter(load.data?.items)}>
      {({ items, next }) => {
        const inState = (state: string) => items.filter((entry) => entry.state === state);
        const demand = demandOf(inState("waiting"));
        return (
          <>
            <section class="card stack" aria-label="Demand">
              <Facts
                look="figures"
                facts={[
                  ["Waiting", count(inState("waiting").length)],
                  [wantedHeading, count(sum(demand.map(({ wanted }) => wanted)))],
                  ["Offered", count(inState("offered").length)],
                  ["Left or lapsed", count(inState("left").length + inState("lapsed").length)],
                ]}
              />
              {next && <p class="notice warn">These figures are of the first {count(MOST_READ)} entries only.</p>}
              <Table
                label="Demand"
                rows={demand}
                none="Nobody is waiting."
                columns={{
                  For: ({ first }) => wish(first),
                  [wantedHeading]: ({ wanted }) => count(wanted),
                  Entries: ({ entries }) => count(entries),
                  Since: ({ first }) => moment(first.joined_at),
                }}
              />
            </section>
            <Entries entries={items} />
          </>
        );
      }}
    </Live>
  );
}

function Entries({ entries }: { entries: Waiter[] }) {
  return (
    <section class="card stack">
      <h2>Entries</h2>
      <PagedTable
        label="Entries"
        rows={entries}
        none="Nobody has joined."
        columns={{
          Joined: ({ joined_at }) => moment(joined_at, "medium"),
          Buyer: ({ buyer }) => <bdi>{buyer}</bdi>,
          For: (entry) => (
            <>
              {entry.quantity} × {wish(entry)}
            </>
          ),
          State: ({ state, reason }) => inWords(reason ? `${state}: ${reason}` : state),
          Offer: ({ reservation }) => reservation && <ReservationLink id={reservation} />,
        }}
      />
    </section>
  );
}
