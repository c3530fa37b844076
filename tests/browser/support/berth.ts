// A `berth dev` for one test, and the API calls that set a scene or check what the pages did.

import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import type { Availability, Page, Reservation } from "../../../infra/site/web/shared/api/types";
import { listen } from "./loopback";

const BINARY = process.env.BERTH ?? "berth";
const OPERATOR = "operator";

/** Nothing of the developer's own environment, so that no AWS profile or BERTH_URL can be picked up. */
const ENVIRONMENT = {
  PATH: process.env.PATH,
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_ACCESS_KEY_ID: "test",
  AWS_SECRET_ACCESS_KEY: "test",
  AWS_REGION: "us-east-1",
};

export class Berth {
  constructor(
    readonly url: string,
    readonly stop: () => Promise<void>,
  ) {}

  /** `flags` are further options of `berth dev`. */
  static async start(demo: boolean, flags: string[] = []): Promise<Berth> {
    const data = await mkdtemp(join(tmpdir(), "berth-browser-"));
    const { url, close } = await listen();
    await close();
    const args = ["dev", "--port", new URL(url).port, "--data", data, ...flags];
    if (!demo) args.push("--empty");
    if (process.env.BERTH_SITE) args.push("--site", process.env.BERTH_SITE);

    const child = spawn(BINARY, args, {
      env: { ...ENVIRONMENT, AWS_ENDPOINT_URL: url },
      stdio: ["ignore", "ignore", "pipe"],
    });
    const exited = once(child, "exit");
    let log = "";
    child.stderr.on("data", (text) => {
      log = (log + text).slice(-4000);
    });
    const berth = new Berth(url, async () => {
      child.kill("SIGKILL");
      await exited;
      await rm(data, { recursive: true, force: true });
    });
    const health = () =>
      fetch(`${url}/v1/health`).then(
        ({ status }) => status,
        () => log,
      );
    try {
      await expect.poll(health, { message: "berth dev starts", intervals: [50] }).toBe(200);
    } catch (error) {
      await berth.stop();
      throw error;
    }
    return berth;
  }

  /** Runs one of the operator's commands against this server, and returns what it printed. */
  async command(...args: string[]): Promise<string> {
    return (await promisify(execFile)(BINARY, args, { env: this.environment() })).stdout;
  }

  /** Starts a command that the test talks to. `signal` ends it. */
  launch(args: string[], variables: Record<string, string>, signal: AbortSignal): ChildProcessWithoutNullStreams {
    return spawn(BINARY, args, { env: { ...this.environment(), ...variables }, signal });
  }

  private environment(): NodeJS.ProcessEnv {
    return { ...ENVIRONMENT, AWS_ENDPOINT_URL: this.url, BERTH_URL: this.url };
  }

  async token(sub: string): Promise<string> {
    return (await this.call<{ token: string }>("POST", "/dev/tokens", { sub, admin: sub === OPERATOR })).token;
  }

  /** Fails unless the API says yes. */
  async call<T>(method: string, path: string, body?: unknown, as?: string): Promise<T> {
    const headers = new Headers({ "content-type": "application/json" });
    if (as) headers.set("authorization", `Bearer ${await this.token(as)}`);
    const response = await fetch(this.url + path, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }

  operate<T>(method: string, path: string, body?: unknown): Promise<T> {
    return this.call(method, `/v1/admin${path}`, body, OPERATOR);
  }

  async define(sale: string, definition: object): Promise<void> {
    await this.operate("PUT", `/sales/${sale}`, definition);
  }

  async sellUrl(sale: string, buyer: string): Promise<string> {
    return (await this.call<{ url: string }>("POST", `/v1/sales/${sale}/expose-url`, {}, buyer)).url;
  }

  async hold(sale: string, buyer: string, body: object = {}): Promise<Reservation> {
    return this.call("POST", await this.sellUrl(sale, buyer), body, buyer);
  }

  /** Holds and pays, and waits for the order, with which the tickets come. */
  async buy(sale: string, buyer: string, body: object = {}): Promise<Reservation> {
    const { id, amount, currency } = await this.hold(sale, buyer, body);
    await this.operate("POST", `/reservations/${id}/payments`, { payment_id: randomUUID(), amount, currency });
    const read = () => this.call<Reservation>("GET", `/v1/reservations/${id}`, undefined, buyer);
    await expect.poll(async () => (await read()).order).not.toBeNull();
    return read();
  }

  async reservations(buyer: string): Promise<Reservation[]> {
    return (await this.call<Page<Reservation>>("GET", "/v1/reservations", undefined, buyer)).items;
  }

  async available(sale: string): Promise<number | undefined> {
    return (await this.call<Availability>("GET", `/v1/sales/${sale}/availability`)).classes[0]?.available;
  }
}
