// One press of the buy button wins at most once. The request and its idempotency key are stored before anything
// is sent, and stay stored until the API has said yes or no, so that a reload or a retry repeats the same attempt.

import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { path } from "../../shared/api/http";
import { asProblem, type Problem } from "../../shared/api/problem";
import { retrying } from "../../shared/api/retry";
import type { Reservation, Sale, SellBody } from "../../shared/api/types";
import { go } from "../../shared/route";
import { authorized, person } from "../../shared/session";
import { recall, remember } from "../../shared/storage";
import { forgetDraft } from "../sale/draft";
import { sellUrl } from "./pass";

interface Attempt {
  key: string;
  body: SellBody;
  /** Set just before the first send. A repeat needs no new one, which a paused or closed sale would not give. */
  url?: string;
}

export interface Purchase {
  stage?: "sending" | "retrying" | "unsure" | "refused";
  problem?: Problem;
  /** The order must not change, because it may already have been bought. */
  locked?: boolean;
  /** What "try again" repeats, even where the browser refuses storage. */
  attempt?: Attempt;
}

const purchases = signal<Record<string, Purchase>>({});

function slotOf(sale: Sale): string {
  return `attempt:${sale.id}:${person.value?.id}`;
}

function report(slot: string, purchase: Purchase): void {
  purchases.value = { ...purchases.value, [slot]: purchase };
}

/** Starts an attempt with `body`, or repeats the one whose outcome is not known. */
export function buy(sale: Sale, body: SellBody): void {
  const slot = slotOf(sale);
  const { stage, attempt } = purchases.value[slot] ?? {};
  if (stage !== "sending" && stage !== "retrying") settle(sale, attempt ?? { key: crypto.randomUUID(), body });
}

/** Stops asking after an attempt whose outcome is not known. If it won, it is among the buyer's reservations. */
export function abandon(sale: Sale): void {
  remember(slotOf(sale), undefined);
  report(slotOf(sale), {});
}

/** How the buyer's purchase stands. An attempt that a reload interrupted carries on by itself. */
export function usePurchase(sale: Sale): Purchase {
  const slot = slotOf(sale);
  const purchase = purchases.value[slot];
  useEffect(() => {
    // Not `purchase`: Buy may have been pressed between the render and this effect.
    const interrupted = purchases.value[slot] ? undefined : recall<Attempt>(slot);
    if (interrupted) settle(sale, interrupted);
  }, [slot, sale]);
  // A refusal is news only until the buyer leaves the page.
  useEffect(() => () => purchases.value[slot]?.stage === "refused" && report(slot, {}), [slot]);
  return purchase ?? {};
}

async function settle(sale: Sale, attempt: Attempt): Promise<void> {
  const slot = slotOf(sale);
  let inDoubt = attempt.url !== undefined;
  let urlRefused = false;
  const send = async (): Promise<Reservation> => {
    if (!attempt.url || urlRefused) attempt.url = await sellUrl(sale, urlRefused);
    remember(slot, attempt);
    try {
      const headers = { "idempotency-key": attempt.key };
      return await authorized<Reservation>(attempt.url, { method: "POST", body: attempt.body, headers });
    } catch (error) {
      const { code, passing, status } = asProblem(error);
      // Every other refusal comes after the API has looked for an earlier win under this key.
      if (passing) inDoubt ||= status !== 429;
      else if (code !== "bad_url" && status !== 401) inDoubt = false;
      if (code !== "bad_url" || urlRefused) throw error;
      urlRefused = true;
      return send();
    }
  };

  remember(slot, attempt);
  report(slot, { stage: "sending", locked: true });
  try {
    const { id } = await retrying(send, () => report(slot, { stage: "retrying", locked: true }));
    remember(slot, undefined);
    forgetDraft(sale.id);
    go(path`#/reservations/${id}`);
    report(slot, {});
  } catch (error) {
    const problem = asProblem(error);
    if (!inDoubt) remember(slot, undefined);
    report(slot, inDoubt ? { stage: "unsure", problem, locked: true, attempt } : { stage: "refused", problem });
  }
}
