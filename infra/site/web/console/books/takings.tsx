// A sale's money over time, from its entries in the ledger.

import { Facts } from "../../shared/ui/labels";
import { count } from "../../shared/words";
import { groupBy } from "../groups";
import type { LedgerEntry, SaleProps } from "../types";
import { Live } from "../ui/live";
import { Table } from "../ui/table";
import { MOST_ENTRIES, pauseAfter, SUM_COLUMNS, signedMoney, sumsOf, useLedger } from "./entries";
import { type Period, periodsOf } from "./periods";

/** A few periods are drawn no wider than if there were this many. */
const FEWEST_COLUMNS = 12;

export function Takings({ sale }: SaleProps) {
  const load = useLedger({ sale: sale.id });
  return (
    <Live load={load} everyMs={pauseAfter(load.data)}>
      {({ items, next }) => (
        <>
          {items.length === 0 && <p class="card hint">No money has moved yet.</p>}
          {next && <p class="notice warn">These figures are of the first {count(MOST_ENTRIES)} entries only.</p>}
          {/* A payment in the wrong currency is entered too, and then refunded. */}
          {Array.from(
            groupBy(items, ({ currency }) => currency),
            ([currency, entries]) => (
              <InCurrency key={currency} currency={currency} entries={entries} />
            ),
          )}
        </>
      )}
    </Live>
  );
}

function InCurrency({ currency, entries }: { currency: string; entries: LedgerEntry[] }) {
  const { length, periods } = periodsOf(entries);
  const sums = { ...sumsOf(entries), currency };
  const rows = periods
    .filter(({ taken, paidBack }) => taken !== 0 || paidBack !== 0)
    .map((own) => ({ ...own, currency }));
  return (
    <section class="card stack" aria-label={`Takings in ${currency}`}>
      <Facts look="figures" facts={Object.entries(SUM_COLUMNS).map(([name, amountOf]) => [name, amountOf(sums)])} />
      <h2>Net, each {length}</h2>
      <Columns periods={periods} currency={currency} />
      <details>
        <summary>As a table</summary>
        <Table
          label={`Takings each ${length}`}
          rows={rows}
          columns={{
            From: ({ label }) => label,
            ...SUM_COLUMNS,
            "So far": ({ total }) => signedMoney(total, currency),
          }}
        />
      </details>
      <p class="hint">
        Refunds that are still owed are not taken off. A journey on several trains counts in the first one's sale.
      </p>
    </section>
  );
}

function Columns({ periods, currency }: { periods: Period[]; currency: string }) {
  const top = Math.max(0, ...periods.map(({ net }) => net));
  const bottom = Math.min(0, ...periods.map(({ net }) => net));
  const y = (amount: number) => (100 * (top - amount)) / (top - bottom || 1);
  const width = Math.max(periods.length, FEWEST_COLUMNS);
  return (
    <div class="columns">
      <p class="scale hint">
        <span>{signedMoney(top, currency)}</span>
        <span>{signedMoney(bottom, currency)}</span>
      </p>
      <svg viewBox={`0 0 ${width} 100`} preserveAspectRatio="none" role="img" aria-label="Net takings, as in the table">
        {Array.from(periods.entries(), ([index, { label, net }]) => (
          <rect
            key={label}
            class={net < 0 ? "loss" : "gain"}
            x={index + 0.1}
            y={y(Math.max(net, 0))}
            width={0.8}
            height={Math.abs(y(net) - y(0))}
          >
            <title>{`${label}: ${signedMoney(net, currency)}`}</title>
          </rect>
        ))}
        <path d={`M0 ${y(0)}H${width}`} />
      </svg>
      <p class="span hint">
        {periods[0]?.label}
        {periods.length > 1 && ` to ${periods.at(-1)?.label}`}
      </p>
    </div>
  );
}
