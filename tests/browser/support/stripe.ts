// A stand-in for Stripe, with a hosted page to pay on. It answers the calls that Berth makes and signs its events;
// tests/clients holds those calls to Stripe's own types.

import { createHmac } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { listen } from "./loopback";
import { test as base } from "./test";

const WEBHOOK_SECRET = "whsec_mock";

interface Session {
  id: string;
  url: string;
  status: "open" | "complete" | "expired";
  payment_status: "unpaid" | "paid";
  payment_intent?: string;
  amount_total: number;
  currency: string;
  success_url: string;
  metadata: Record<string, string>;
}

interface Refund {
  id: string;
  status: "succeeded";
  amount: number;
  payment_intent: string | null;
  metadata: Record<string, string>;
}

function metadataOf(form: URLSearchParams): Record<string, string> {
  return Object.fromEntries(
    [...form].flatMap(([name, value]) => (name.startsWith("metadata[") ? [[name.slice(9, -1), value]] : [])),
  );
}

export class Stripe {
  url = "";
  /** Where events go. */
  berth = "";
  /** As with a bank debit, the buyer is done at once and the money comes only with `settle`. */
  slowMoney = false;
  /** Called as each event is sent. */
  onEvent = () => {};
  readonly sessions: Session[] = [];
  readonly refunds: Refund[] = [];

  async serve(asked: IncomingMessage, answer: ServerResponse): Promise<void> {
    const { pathname, searchParams } = new URL(asked.url ?? "", this.url);
    const session = this.sessions.find(({ id }) => pathname.split("/").includes(id));
    if (session && pathname.startsWith("/pay/")) return this.host(session, asked, answer);

    const form = asked.method === "POST" ? new URLSearchParams(await text(asked)) : searchParams;
    const found = this.answer(`${asked.method} ${pathname.replace(/cs_\d+/, "ID")}`, form, session);
    answer.writeHead(found ? 200 : 404, { "content-type": "application/json" }).end(JSON.stringify(found ?? {}));
  }

  async settle(session: Session, event = "checkout.session.async_payment_succeeded"): Promise<void> {
    session.payment_status = "paid";
    await this.announce(event, session);
  }

  private answer(call: string, form: URLSearchParams, session?: Session): object | undefined {
    const paidBy = ({ payment_intent }: Session | Refund) => payment_intent === form.get("payment_intent");
    switch (call) {
      case "POST /v1/checkout/sessions":
        return this.open(form);
      case "GET /v1/checkout/sessions":
        return { data: this.sessions.filter(paidBy), has_more: false };
      case "GET /v1/checkout/sessions/ID":
        return session;
      case "POST /v1/checkout/sessions/ID/expire":
        return session?.status === "open" ? Object.assign(session, { status: "expired" }) : undefined;
      case "GET /v1/refunds":
        return { data: this.refunds.filter(paidBy), has_more: false };
      case "POST /v1/refunds":
        return this.refund(form);
      default:
        return undefined;
    }
  }

  private open(form: URLSearchParams): Session {
    const id = `cs_${this.sessions.length}`;
    const session: Session = {
      id,
      url: `${this.url}/pay/${id}`,
      status: "open",
      payment_status: "unpaid",
      amount_total: Number(form.get("line_items[0][price_data][unit_amount]")),
      currency: form.get("line_items[0][price_data][currency]") ?? "",
      success_url: form.get("success_url") ?? "",
      metadata: metadataOf(form),
    };
    this.sessions.push(session);
    return session;
  }

  private refund(form: URLSearchParams): Refund {
    const refund: Refund = {
      id: `re_${this.refunds.length}`,
      status: "succeeded",
      amount: Number(form.get("amount")),
      payment_intent: form.get("payment_intent"),
      metadata: metadataOf(form),
    };
    this.refunds.push(refund);
    return refund;
  }

  private async host(session: Session, asked: IncomingMessage, answer: ServerResponse): Promise<void> {
    if (asked.method !== "POST" || session.status !== "open") {
      const page = session.status === "open" ? '<form method="post"><button>Pay at Stripe</button></form>' : "Expired";
      answer.writeHead(200, { "content-type": "text/html" }).end(page);
      return;
    }
    Object.assign(session, { status: "complete", payment_intent: `pi_${session.id}` });
    const event = "checkout.session.completed";
    await (this.slowMoney ? this.announce(event, session) : this.settle(session, event));
    answer.writeHead(303, { location: session.success_url }).end();
  }

  private async announce(type: string, object: Session): Promise<void> {
    const body = JSON.stringify({ object: "event", type, data: { object } });
    const now = Math.floor(Date.now() / 1000);
    const signature = createHmac("sha256", WEBHOOK_SECRET).update(`${now}.${body}`).digest("hex");
    const headers = { "stripe-signature": `t=${now},v1=${signature}` };
    this.onEvent();
    const { status } = await fetch(`${this.berth}/v1/webhooks/stripe`, { method: "POST", body, headers });
    if (status !== 200) throw new Error(`${type}: ${status}`);
  }
}

export const test = base.extend<{ stripe: Stripe }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  stripe: async ({}, use) => {
    const stripe = new Stripe();
    const server = await listen((asked, answer) => stripe.serve(asked, answer).catch(() => answer.destroy()));
    stripe.url = server.url;
    await use(stripe);
    await server.close();
  },
  flags: ({ stripe }, use) =>
    use(["--stripe-url", stripe.url, "--stripe-key", "sk_test_mock", "--stripe-webhook-secret", WEBHOOK_SECRET]),
});
