import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { path } from "../../shared/api/http";
import { More } from "../../shared/ui/notice";

const ROWS_A_STEP = 100;

interface Props<T> {
  label: string;
  rows: T[];
  /** How to fill each column, by its heading. */
  columns: Record<string, (row: T) => ComponentChildren>;
  /** What to say in place of a table with no rows. */
  none?: string;
}

/** A row may hold an open dialog, which must stay with its own row when the list changes. */
function keyOf(row: object, index: number): unknown {
  return "id" in row ? row.id : index;
}

export function Table<T extends object>({ label, rows, columns, none }: Props<T>) {
  if (rows.length === 0) return none ? <p class="hint">{none}</p> : null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide one scrolls, so the keyboard must reach it
    <div class="table" tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {Object.keys(columns).map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {Array.from(rows.entries(), ([index, row]) => (
            <tr key={keyOf(row, index)}>
              {Object.entries(columns).map(([heading, cell]) => (
                <td key={heading} data-heading={heading}>
                  <div>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** For rows that are all in memory, and may be too many to draw at once. */
export function PagedTable<T extends object>({ rows, ...table }: Props<T>) {
  const [most, setMost] = useState(ROWS_A_STEP);
  return (
    <>
      <Table {...table} rows={rows.slice(0, most)} />
      <More list={{ hasMore: rows.length > most, more: () => setMost(most + ROWS_A_STEP) }} />
    </>
  );
}

export function SaleLink({ id, name }: { id: string; name?: string | null }) {
  return (
    <a href={path`#/sales/${id}`}>
      <bdi>{name ?? id}</bdi>
    </a>
  );
}

export function ReservationLink({ id, reference }: { id: string; reference?: string }) {
  return (
    <a href={path`#/reservations/${id}`}>
      <code>{reference ?? id}</code>
    </a>
  );
}
