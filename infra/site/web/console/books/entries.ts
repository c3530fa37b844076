// Reading the ledger, and adding it up.

import { PAGE_SIZE } from "../../shared/api/lists";
import type { Page } from "../../shared/api/types";
import { type Loaded, useLoad } from "../../shared/load";
import { money, sum } from "../../shared/money";
import { adminList } from "../api";
import type { LedgerEntry } from "../types";

/** They are added up in the browser. */
export const MOST_ENTRIES = 50_000;
const REFRESH_MS_A_PAGE = 10_000;

export function pauseAfter(page?: Page<LedgerEntry>): number {
  return REFRESH_MS_A_PAGE * Math.max(1, Math.ceil((page?.items.length ?? 0) / PAGE_SIZE));
}

export function useLedger(query: { date: string } | { sale: string }): Loaded<Page<LedgerEntry>> {
  const read = () => adminList<LedgerEntry>("/ledger", MOST_ENTRIES, query);
  return useLoad(JSON.stringify(query), read, { every: pauseAfter });
}

/** What the entry did to the seller's money. A kind that is new to us counts for nothing. */
export function signed({ kind, amount }: LedgerEntry): number {
  if (kind === "refund") return -amount;
  return kind === "payment" || kind === "refund_reversed" ? amount : 0;
}

export interface Sums {
  taken: number;
  /** Less what came back again. */
  paidBack: number;
  net: number;
}

/** Of entries in one currency. */
export function sumsOf(entries: LedgerEntry[]): Sums {
  const taken = sum(entries.filter(({ kind }) => kind === "payment").map(signed));
  const net = sum(entries.map(signed));
  return { taken, paidBack: taken - net, net };
}

export function signedMoney(amount: number, currency: string): string {
  return (amount < 0 ? "−" : "") + money(Math.abs(amount), currency);
}

export const SUM_COLUMNS = {
  Taken: ({ taken, currency }: Sums & { currency: string }) => signedMoney(taken, currency),
  "Paid back": ({ paidBack, currency }: Sums & { currency: string }) => signedMoney(paidBack, currency),
  Net: ({ net, currency }: Sums & { currency: string }) => signedMoney(net, currency),
};
