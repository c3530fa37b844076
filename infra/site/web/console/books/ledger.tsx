// One day's money.

import { withQuery } from "../../shared/api/http";
import { serverNow } from "../../shared/clock";
import { replaceRoute, route } from "../../shared/route";
import { addDays, stopDate } from "../../shared/times";
import { Field } from "../../shared/ui/fields";
import { Title } from "../../shared/ui/title";
import { count } from "../../shared/words";
import { groupBy } from "../groups";
import { inWords } from "../text";
import type { LedgerEntry } from "../types";
import { Live } from "../ui/live";
import { PagedTable, ReservationLink, SaleLink, Table } from "../ui/table";
import { MOST_ENTRIES, pauseAfter, SUM_COLUMNS, signed, signedMoney, sumsOf, useLedger } from "./entries";

function isDate(text: string | null): text is string {
  return text !== null && /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));
}

function show(date: string): void {
  if (isDate(date)) replaceRoute(withQuery("#/ledger", { date }));
}

export function Ledger() {
  const asked = route.value.query.get("date");
  const date = isDate(asked) ? asked : stopDate(new Date(serverNow()).toISOString());
  const load = useLedger({ date });
  return (
    <div class="stack">
      <div class="spread">
        <Title>Ledger</Title>
        <div class="inline-form">
          <Field
            label="Day, in UTC"
            type="date"
            value={date}
            onChange={({ currentTarget }) => show(currentTarget.value)}
          />
          <button type="button" class="button" onClick={() => show(addDays(date, -1))}>
            Day before
          </button>
          <button type="button" class="button" onClick={() => show(addDays(date, 1))}>
            Day after
          </button>
        </div>
      </div>
      <Live load={load} everyMs={pauseAfter(load.data)}>
        {({ items, next }) => (
          <>
            <section class="card stack">
              <h2>Totals</h2>
              {next && <p class="notice warn">These are of the day's first {count(MOST_ENTRIES)} entries only.</p>}
              <Totals entries={items} />
              <p class="hint">
                A refund enters once it is paid back. <code>berth ledger</code> gives longer periods, local days and a
                file.
              </p>
            </section>
            {items.length > 0 && <Entries entries={items} />}
          </>
        )}
      </Live>
    </div>
  );
}

function Totals({ entries }: { entries: LedgerEntry[] }) {
  const groups = groupBy(entries, ({ currency, provider }) => `${currency} ${provider}`);
  const rows = [...groups.values()].map((own) => ({
    provider: own[0].provider,
    currency: own[0].currency,
    ...sumsOf(own),
  }));
  return (
    <Table
      label="Totals"
      rows={rows}
      none="No money moved on this day."
      columns={{ Provider: ({ provider }) => provider, Currency: ({ currency }) => currency, ...SUM_COLUMNS }}
    />
  );
}

function Entries({ entries }: { entries: LedgerEntry[] }) {
  return (
    <section class="card stack">
      <h2>Entries</h2>
      <PagedTable
        label="Entries"
        rows={entries}
        columns={{
          "Time, UTC": ({ at }) => new Date(at).toLocaleTimeString("en-GB", { timeZone: "UTC" }),
          Kind: ({ kind }) => inWords(kind),
          Amount: (entry) => signedMoney(signed(entry), entry.currency),
          Payment: ({ provider, payment_id }) => (
            <>
              <code>{payment_id}</code> <p class="hint">{provider}</p>
            </>
          ),
          Sale: ({ sale }) => <SaleLink id={sale} />,
          Reservation: ({ reservation }) => <ReservationLink id={reservation} />,
          By: ({ by }) => by,
        }}
      />
    </section>
  );
}
