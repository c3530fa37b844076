// Cutting a sale's ledger into periods of a length that suits how long it has been selling.

import { locale } from "../../shared/words";
import { groupBy } from "../groups";
import type { LedgerEntry } from "../types";
import { type Sums, sumsOf } from "./entries";

const MINUTE_MS = 60_000;
const DAY_MS = 1_440 * MINUTE_MS;
const MOST_PERIODS = 60;

const LONGEST = { name: "30 days", ms: 30 * DAY_MS };
const LENGTHS = [
  { name: "minute", ms: MINUTE_MS },
  { name: "10 minutes", ms: 10 * MINUTE_MS },
  { name: "hour", ms: 60 * MINUTE_MS },
  { name: "6 hours", ms: 360 * MINUTE_MS },
  { name: "day", ms: DAY_MS },
  { name: "7 days", ms: 7 * DAY_MS },
];

export interface Period extends Sums {
  /** Its start, on the reader's clock. */
  label: string;
  /** The net of this and all earlier periods. */
  total: number;
}

/** What the reader's clock read, as if that were UTC, so that days are cut at the reader's midnight. */
function wallTime({ at }: LedgerEntry): number {
  const time = new Date(at);
  return time.getTime() - time.getTimezoneOffset() * MINUTE_MS;
}

/** Every period from the first entry to the last, empty ones too. The entries are in one currency. */
export function periodsOf(entries: LedgerEntry[]): { length: string; periods: Period[] } {
  const times = entries.map(wallTime).sort((a, b) => a - b);
  const first = times[0] ?? 0;
  const last = times.at(-1) ?? 0;
  const { name, ms } = LENGTHS.find((length) => (last - first) / length.ms < MOST_PERIODS) ?? LONGEST;
  const groups = groupBy(entries, (entry) => Math.floor(wallTime(entry) / ms));
  const format = new Intl.DateTimeFormat(locale(), {
    dateStyle: "medium",
    timeStyle: ms < DAY_MS ? "short" : undefined,
    hourCycle: "h23",
    timeZone: "UTC",
  });

  const periods: Period[] = [];
  for (let number = Math.floor(first / ms); number <= Math.floor(last / ms); number++) {
    const sums = sumsOf(groups.get(number) ?? []);
    periods.push({ ...sums, label: format.format(number * ms), total: (periods.at(-1)?.total ?? 0) + sums.net });
  }
  return { length: name, periods };
}
