// Follows one visitor on a clock that only the test moves, and notes each request that their page makes.

import { expect, type Locator, type Page, type Request, type Route } from "@playwright/test";
import { type Step, stepOf } from "./recording";

/** The order writer's batch window, and time to write the batch. */
const ORDER_MS = 1_500;
/** Half of the time between the sweeper's ticks. */
const EXPIRY_MS = 30_000;
/** A page that is being drawn sets timers of less than this. */
const FRAME_MS = 120;

interface Pending {
  fetches: number;
  /** When the next timer is due. */
  dueAt: number;
}

declare function pending(): Pending;

/** Runs in the page, on top of Playwright's clock. */
function trackPending(): void {
  const { setTimeout: set, clearTimeout: clear, fetch: send } = window;
  const timers = new Map<number, number>();
  let fetches = 0;
  const tracked = {
    setTimeout(act: () => void, ms = 0) {
      const id = set(() => timers.delete(id) && act(), ms);
      timers.set(id, Date.now() + ms);
      return id;
    },
    clearTimeout(id: number) {
      timers.delete(id);
      clear(id);
    },
    async fetch(address: string, options: RequestInit) {
      fetches += 1;
      try {
        const response = await send(address, options);
        const text = await response.clone().text();
        return Object.assign(response, { json: async () => JSON.parse(text) });
      } finally {
        fetches -= 1;
      }
    },
    pending: (): Pending => ({ fetches, dueAt: Math.min(Number.MAX_SAFE_INTEGER, ...timers.values()) }),
  };
  Object.assign(window, tracked);
}

export class Recorder {
  steps: Step[] = [];
  /** The page's own files. One with a hash in its name is fetched once, and then comes from the browser's cache. */
  files: string[] = [];
  /** The stations that the visitor types. */
  stations: Record<string, string> = {};

  #now = Date.now();
  #startedAt = this.#now;
  #hold?: { wonAt: number; endsAt: number };
  readonly #loading = new Set<Request>();

  private constructor(private readonly page: Page) {}

  static async follow(page: Page, origin: string): Promise<Recorder> {
    const recorder = new Recorder(page);
    await page.clock.install({ time: recorder.#now - 3_600_000 });
    await page.clock.pauseAt(recorder.#now);
    await page.addInitScript(trackPending);
    await page.route(`${origin}/v1/**`, (route) => recorder.#relay(route));
    await page.route(`${origin}/config.json`, async (route) => {
      const response = await route.fetch();
      const date = new Date(recorder.#now).toUTCString();
      await route.fulfill({ response, headers: { ...response.headers(), date } });
    });
    page.on("request", (request) => recorder.#noteFile(request, origin));
    page.on("requestfinished", (request) => recorder.#loading.delete(request));
    page.on("requestfailed", (request) => recorder.#loading.delete(request));
    return recorder;
  }

  /** The story begins here. */
  restart(): void {
    this.steps = [];
    this.files = [];
    this.#startedAt = this.#now;
  }

  /** For a request that is not the page's. */
  note(request: string, status: number): void {
    this.steps.push({ at: this.#now - this.#startedAt, request, status });
  }

  /** Lets time pass, from one of the page's timers to the next. */
  async wait(ms: number): Promise<void> {
    const end = this.#now + ms;
    while (this.#now < end) await this.#moveTo(Math.min(await this.#nextTimer(), end));
  }

  /** Lets the page draw until this shows, and no more time pass than that takes. */
  async see(locator: Locator): Promise<void> {
    const draw = async () => {
      const dueAt = await this.#nextTimer();
      if (dueAt > this.#now + FRAME_MS) return locator.isVisible();
      await this.#moveTo(dueAt);
      return false;
    };
    await expect.poll(draw, { intervals: [0] }).toBe(true);
  }

  async #moveTo(time: number): Promise<void> {
    const ms = Math.max(Math.ceil(time - this.#now), 1);
    this.#now += ms;
    await this.page.clock.fastForward(ms);
  }

  /** Waits until nothing is on its way to the page. */
  async #nextTimer(): Promise<number> {
    let dueAt = 0;
    const isQuiet = async () => {
      const wasLoading = this.#loading.size > 0;
      const state = await this.page.evaluate(() => pending());
      dueAt = state.dueAt;
      return !wasLoading && state.fetches === 0 && this.#loading.size === 0;
    };
    if (!(await isQuiet())) await expect.poll(isQuiet, { intervals: [5] }).toBe(true);
    return dueAt;
  }

  #noteFile(request: Request, origin: string): void {
    const url = new URL(request.url());
    if (url.origin !== origin || url.pathname.startsWith("/v1/")) return;
    this.#loading.add(request);
    if (!url.pathname.startsWith("/assets/") || !this.files.includes(url.pathname)) this.files.push(url.pathname);
  }

  async #relay(route: Route): Promise<void> {
    const step = { at: this.#now - this.#startedAt, ...stepOf(route.request(), this.stations), status: 0 };
    this.steps.push(step);
    const response = await route.fetch();
    step.status = response.status();
    await route.fulfill({ response, json: this.#asDeployed(await response.json(), step) });
  }

  /** `berth dev` keeps real time and has no batch to wait for. This is what a stack would say by the story's clock. */
  #asDeployed(answer: Record<string, unknown>, { request, status }: Step): object {
    const time = (ms: number) => new Date(ms).toISOString();
    if ("now" in answer) return { ...answer, now: time(this.#now) };
    if (status === 202) {
      const holdMs = Date.parse(String(answer.expires_at)) - Date.parse(String(answer.created_at));
      this.#hold = { wonAt: this.#now, endsAt: this.#now + holdMs };
    } else if (request !== "GET /v1/reservations/{reservation}") return answer;
    if (!this.#hold) return answer;

    const { wonAt, endsAt } = this.#hold;
    const order = answer.order ?? { id: answer.id };
    return {
      ...answer,
      expires_at: time(endsAt),
      order: this.#now < wonAt + ORDER_MS ? null : order,
      state: answer.state === "held" && this.#now >= endsAt + EXPIRY_MS ? "expired" : answer.state,
    };
  }
}
