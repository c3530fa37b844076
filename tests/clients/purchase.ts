/** One purchase through `openapi-typescript`'s types, with no cast. Takes an address and a token; prints the ticket. */

import { setTimeout as sleep } from "node:timers/promises";
import createClient from "openapi-fetch";
import type { paths } from "./generated/api.js";

const LOOKS = 300;
const PAUSE_MS = 100;

const [baseUrl, token] = process.argv.slice(2);
const berth = createClient<paths>({ baseUrl, headers: { authorization: `Bearer ${token}` } });
const sale = "typescript";

async function answer<T>(call: Promise<{ data?: T; error?: unknown }>): Promise<T> {
  const { data, error } = await call;
  if (data === undefined) {
    throw new Error(`refused: ${JSON.stringify(error)}`);
  }
  return data;
}

async function ticketOf(id: string): Promise<string> {
  for (let look = 0; look < LOOKS; look++) {
    const { items } = await answer(berth.GET("/v1/reservations/{id}", { params: { path: { id } } }));
    if (items[0].ticket) {
      return items[0].ticket;
    }
    await sleep(PAUSE_MS);
  }
  throw new Error(`${id} got no ticket`);
}

// Only what is required, so this stops compiling if a field with a default comes out as required.
await answer(
  berth.PUT("/v1/admin/sales/{sale}", {
    params: { path: { sale } },
    body: {
      kind: "goods",
      name: "Drop",
      currency: "EUR",
      opens_at: "2020-01-01T00:00:00Z",
      classes: [{ id: "standard", stock: 1, price: 900 }],
    },
  }),
);

// Each branch reads a field that only its own answer has.
const exposure = await answer(berth.POST("/v1/sales/{sale}/expose-url", { params: { path: { sale } } }));
if (!exposure.exposed) {
  throw new Error(`no sell URL: ${exposure.reason}`);
}
const pass = exposure.url.slice(exposure.url.lastIndexOf("/") + 1);

const { id, amount, currency } = await answer(
  berth.POST("/v1/sales/{sale}/sell/{pass}", {
    params: { path: { sale, pass }, header: { "Idempotency-Key": "first" } },
    body: {},
  }),
);
await answer(
  berth.POST("/v1/admin/reservations/{id}/payments", {
    params: { path: { id } },
    body: { payment_id: "cash-typescript", amount, currency },
  }),
);
console.log(await ticketOf(id));
