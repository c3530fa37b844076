// How the press of the buy button stands, and where it leads.

import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Attempt } from "../../client/buyer";
import { path } from "../../shared/api/http";
import type { Problem } from "../../shared/api/problem";
import type { Reservation, Sale, SellBody, WaitlistEntry } from "../../shared/api/types";
import { serverNow } from "../../shared/clock";
import { go } from "../../shared/route";
import { person } from "../../shared/session";
import { Reservations } from "../pages";
import { forgetDraft } from "../sale/draft";
import type { Part } from "../sale/parts";
import { buyer } from "./buyer";
import { tellOtherTabs } from "./other-tabs";
import { shieldFromTaps } from "./shield";
import { handOver } from "./won";

/** A count of the stock may be this much older than its own date says. */
const COUNT_AGE_MS = 2_000;

export interface Purchase {
  stage?: "sending" | "retrying" | "unsure" | "refused" | "abandoned";
  problem?: Problem;
  /** The order must not change, because it may already have been bought. */
  locked?: boolean;
  refusedAt?: number;
}

const purchases = signal<Record<string, Purchase>>({});

function slotOf(sale: Sale): string {
  return `${sale.id} ${person.value?.id}`;
}

function report(slot: string, purchase: Purchase): void {
  purchases.value = { ...purchases.value, [slot]: purchase };
}

function dismissRefusal(slot: string): void {
  if (purchases.value[slot]?.stage === "refused") report(slot, {});
}

/** Starts an attempt with `body`, or repeats the one whose outcome is not known. */
export function buy(sale: Sale, aim: Attempt["aim"], body: SellBody): void {
  const { stage } = purchases.value[slotOf(sale)] ?? {};
  if (stage !== "sending" && stage !== "retrying") settle(sale, buyer().begin(sale.id, aim, body));
}

export function abandon(sale: Sale): void {
  buyer().abandon(sale.id);
  report(slotOf(sale), { stage: "abandoned" });
}

/** An attempt that a reload interrupted carries on by itself. `short` is whether the stock on show is too little. */
export function usePurchase(sale: Sale, body: SellBody, parts: Part[], short: boolean): Purchase {
  const slot = slotOf(sale);
  const purchase = purchases.value[slot] ?? {};
  useEffect(() => {
    // Not `purchase`: Buy may have been pressed between the render and this effect.
    const interrupted = purchases.value[slot] ? undefined : buyer().unsettled(sale.id);
    if (interrupted) settle(sale, interrupted);
  }, [slot, sale]);

  const signedIn = person.value !== undefined;
  useEffect(() => {
    // A winner must not then wait for the page that takes their payment.
    if (signedIn) Reservations.preload();
  }, [signedIn]);

  // A refusal is news until the buyer changes the order or leaves the page, or the stock has come back.
  const order = JSON.stringify(body);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the order is what its clean-up waits for
  useEffect(() => () => dismissRefusal(slot), [slot, order]);
  const recounted = parts.every(({ countedAt = 0 }) => countedAt > (purchase.refusedAt ?? 0) + COUNT_AGE_MS);
  const restocked = purchase.problem?.code === "sold_out" && recounted && !short;
  useEffect(() => {
    if (restocked) dismissRefusal(slot);
  }, [slot, restocked]);
  return purchase;
}

async function settle(sale: Sale, attempt: Attempt): Promise<void> {
  const slot = slotOf(sale);
  report(slot, { stage: "sending", locked: true });
  const onRetry = (problem: Problem) => report(slot, { stage: "retrying", problem, locked: true });
  const settled = await buyer().settle<Reservation | WaitlistEntry>(sale.id, attempt, onRetry);
  if (settled.kind !== "won") {
    const { kind: stage, problem } = settled;
    return report(slot, { stage, problem, locked: stage === "unsure", refusedAt: serverNow() });
  }

  const { id } = settled.answer;
  if ("items" in settled.answer) handOver(settled.answer);
  forgetDraft(sale.id);
  tellOtherTabs();
  shieldFromTaps();
  go(attempt.aim === "wait" ? path`#/waitlist/${id}` : path`#/reservations/${id}`);
  report(slot, {});
}
