// Drives a door for a page that has no render loop to do it.

import { asProblem, Problem } from "../shared/api/problem";
import { sleep } from "../shared/api/retry";
import type { ServerClock } from "../shared/api/server-clock";
import type { Sale } from "../shared/api/types";
import type { Progress, Watching } from "./contract";
import type { Door } from "./door";

const TICK_MS = 200;
/** As the storefront, whose rules for a sale that changes count on it. */
const READ_EVERY_MS = 3_000;

interface Way {
  door: Door;
  clock: ServerClock;
  readSale(): Promise<Sale>;
  /** The buyer has asked to buy, so where there is no lottery they wait for nothing but the opening. */
  eager: boolean;
}

/** Ends when the buyer is in, the sale is over, the door gives up or the signal says so. */
export async function enter({ door, clock, readSale, eager }: Way, { onProgress, signal }: Watching): Promise<void> {
  let sale = await readSale();
  let readAt = Date.now();
  let told = "";
  door.look(sale);
  if (door.problem) door.tryAgain();

  while (!door.entered) {
    signal?.throwIfAborted();
    if (door.problem) throw door.problem;
    if (sale.state === "closed" || sale.state === "cancelled") throw new Problem("closed", 409);
    const progress = progressOf(sale, door, clock.now());
    if (eager && sale.spread_seconds === 0 && progress.stage !== "opening" && progress.stage !== "paused") return;
    if (JSON.stringify(progress) !== told) onProgress?.(progress);
    told = JSON.stringify(progress);

    door.proceed();
    await sleep(TICK_MS);
    if (document.hidden || Date.now() - readAt < READ_EVERY_MS) continue;
    try {
      sale = await readSale();
      door.look(sale);
    } catch (error) {
      if (!asProblem(error).passing) throw error;
    }
    readAt = Date.now();
  }
}

function progressOf(sale: Sale, door: Door, now: number): Progress {
  if (sale.paused) return { stage: "paused" };
  if (door.turn !== undefined && door.turn > now) return { stage: "turn", until: new Date(door.turn).toISOString() };
  if (Date.parse(sale.opens_at) > now) return { stage: "opening", until: sale.opens_at };
  return { stage: door.solving ? "challenge" : "drawing" };
}
