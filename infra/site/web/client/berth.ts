// /berth.js: the storefront's purchase logic for a shop's own page. contract.ts describes each call.

import { type Options, path, request } from "../shared/api/http";
import { Problem } from "../shared/api/problem";
import { retrying, sleep } from "../shared/api/retry";
import { ServerClock } from "../shared/api/server-clock";
import type { Reservation, Sale, SellBody, WaitlistEntry } from "../shared/api/types";
import { solve } from "./altcha";
import { type Attempt, Buyer } from "./buyer";
import { Checkout } from "./checkout";
import type { Berth, Settings, Watching } from "./contract";
import { enter } from "./entering";
import { nextPause } from "./follow";
import { type Link, Memory } from "./link";

export function connect({ url, buyer: owner, token }: Settings): Berth {
  const { origin } = new URL(url);
  const clock = new ServerClock();
  const send = async <T>(address: string, options: Options = {}) => {
    const headers = { ...options.headers, authorization: `Bearer ${await token()}` };
    return request<T>(origin + address, { ...options, headers });
  };
  const link: Link = { send, clock, solve, memory: new Memory(`${origin} ${owner}`), changed() {} };
  const buyer = new Buyer(link);

  const read = <T>(address: string, options?: Options) => retrying(() => request<T>(origin + address, options));
  const call = <T>(address: string, options?: Options) => retrying(() => send<T>(address, options));
  const readSale = (sale: string) => read<Sale>(path`/v1/sales/${sale}`);
  const reservation = (id: string) => call<Reservation>(path`/v1/reservations/${id}`);
  // If this fails, the device's clock serves until the door answers.
  const clockSet = clock.timed(() => read<{ now: string }>("/v1/health")).catch(() => undefined);

  const goIn = async (sale: string, eager: boolean, watching: Watching) => {
    await clockSet;
    await enter({ door: buyer.door(sale), clock, eager, readSale: () => readSale(sale) }, watching);
  };

  const settle = async <T>(sale: string, aim: Attempt["aim"], order: SellBody, watching: Watching): Promise<T> => {
    const attempt = buyer.begin(sale, aim, order);
    if (attempt.aim !== aim) throw new Problem("unsure", 0, "an attempt of another kind is not settled");
    if (!attempt.urls) {
      const sales = [sale, ...(attempt.body.then ?? []).map((next) => next.sale)];
      await Promise.all(sales.filter((id) => !buyer.door(id).entered).map((id) => goIn(id, true, watching)));
    }

    watching.onProgress?.({ stage: "sending" });
    const settled = await buyer.settle<T>(sale, attempt, () => watching.onProgress?.({ stage: "retrying" }));
    if (settled.kind === "won") return settled.answer;
    throw settled.kind === "unsure" ? new Problem("unsure", 0, settled.problem.message) : settled.problem;
  };

  const running = new Map<string, Promise<unknown>>();
  const once = <T>(sale: string, aim: Attempt["aim"], order: SellBody = {}, watching: Watching = {}) => {
    const key = `${aim} ${sale}`;
    const attempt = running.get(key) ?? settle(sale, aim, order, watching).finally(() => running.delete(key));
    running.set(key, attempt);
    return attempt as Promise<T>;
  };

  return {
    sale: readSale,
    availability: (sale, journey) => read(path`/v1/sales/${sale}/availability`, { query: journey }),
    quote: (sale, order) => call(path`/v1/sales/${sale}/quote`, { method: "POST", body: order }),
    enter: (sale, watching = {}) => goIn(sale, false, watching),
    buy: (sale, order, watching) => once<Reservation>(sale, "buy", order, watching),
    joinWaitlist: (sale, order, watching) => once<WaitlistEntry>(sale, "wait", order, watching),
    async resume(sale, watching) {
      return buyer.unsettled(sale)?.aim === "buy" ? once<Reservation>(sale, "buy", {}, watching) : undefined;
    },
    abandon: (sale) => buyer.abandon(sale),
    reservation,
    setContact: (id, contact) => call(path`/v1/reservations/${id}`, { method: "PATCH", body: { contact } }),
    checkout: (id, returnUrl, watching = {}) => waitInLine(new Checkout(link, id, returnUrl), clock, watching),
    outcome: (id, watching = {}) => follow(() => reservation(id), watching),
    cancel: (id) => call(path`/v1/reservations/${id}/cancel`, { method: "POST" }),
    secondsUntil: (time) => Math.max(0, Math.ceil((Date.parse(time) - clock.now()) / 1000)),
  };
}

/** The hold's end bounds the asking. */
async function waitInLine(checkout: Checkout, clock: ServerClock, { onProgress, signal }: Watching): Promise<string> {
  for (;;) {
    signal?.throwIfAborted();
    const address = await checkout.ask();
    if (address) return address.href;

    const { askAt = 0, heldUntil = "" } = checkout;
    if (!(Date.parse(heldUntil) > clock.now())) throw new Problem("wrong_state", 409, "the hold has ended");
    onProgress?.({ stage: "in_line", until: heldUntil });
    await sleep(askAt - clock.now());
  }
}

async function follow(read: () => Promise<Reservation>, { signal }: Watching): Promise<Reservation> {
  for (let reads = 1; ; reads++) {
    signal?.throwIfAborted();
    const reservation = await read();
    const pause = nextPause(reservation, reads);
    if (pause === undefined || (reservation.state === "confirmed" && reservation.order)) return reservation;
    await sleep(pause);
  }
}
