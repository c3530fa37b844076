// What the storefront asks for in five stories. The benchmark prices exactly these requests.

import type { Page } from "@playwright/test";
import { en } from "../../../infra/site/web/shared/words/en";
import { Recorder } from "../support/recorder";
import { holdToRecording } from "../support/recording";
import { drop, FIRST_DAY, run, sizes, train } from "../support/sales";
import { button } from "../support/steps";
import { test as base } from "../support/stripe";

const SECOND = 1000;
const HOLD_SECONDS = 1800;
/** To read a page and press its button. */
const READING_MS = 5 * SECOND;
const KEY_PRESS_MS = 250;

/** The visitor is signed in already. The test's title is the name of its recording. */
const test = base.extend<{ story: Recorder }>({
  story: async ({ page, berth, stripe, watch }, use, info) => {
    stripe.berth = berth.url;
    watch.origins.add(stripe.url);
    const session = JSON.stringify({ name: "buyer", token: await berth.token("buyer") });
    const stored = { "berth:began:buyer": "true", "berth:dev:buyer": session };
    await page.addInitScript((stored) => void Object.assign(sessionStorage, stored), stored);

    const story = await Recorder.follow(page, berth.url);
    stripe.onEvent = () => story.note("POST /v1/webhooks/stripe", 200);
    await use(story);
    if (info.status === "passed") holdToRecording(info.title, { files: story.files.length, steps: story.steps });
  },
});

async function arrive(page: Page, story: Recorder, sale: string): Promise<void> {
  await page.goto(`/#/sales/${sale}`);
  await story.see(page.getByText(/^\d+ left$/));
}

async function win(page: Page, story: Recorder): Promise<void> {
  await arrive(page, story, "lamp");
  await story.wait(READING_MS);
  await button(page, "Buy").click();
  await story.see(button(page, /^Pay /));
}

test("purchase", async ({ page, berth, story }) => {
  await berth.define("lamp", drop({ hold_seconds: HOLD_SECONDS }));
  await win(page, story);
  await story.wait(2 * READING_MS);
  await button(page, /^Pay /).click();
  await page.waitForURL("**/pay/*");

  await story.wait(30 * SECOND);
  await button(page, "Pay at Stripe").click();
  await page.waitForURL("**/#/reservations/*");
  await story.see(page.getByRole("article"));
  await story.wait(60 * SECOND);
});

test("abandoned", async ({ page, berth, story }) => {
  await berth.define("lamp", drop({ hold_seconds: HOLD_SECONDS }));
  await win(page, story);
  await story.wait(HOLD_SECONDS * SECOND);
  await story.wait(120 * SECOND);
  await story.see(page.getByText(en.reservation.expired));
});

test("loser", async ({ page, berth, story }) => {
  await berth.define("lamp", drop({ classes: sizes({ brass: 1 }) }));
  await arrive(page, story, "lamp");
  await story.wait(READING_MS);
  await berth.hold("lamp", "other");
  await button(page, "Buy").click();
  await story.see(page.getByRole("alert").getByText(en.buy.missed));
  await story.wait(READING_MS);
});

test("watching", async ({ page, berth, story }) => {
  await berth.define("night", train());
  await arrive(page, story, "night");
  await story.wait(1.5 * SECOND);
  story.restart();
  await story.wait(60 * SECOND);
});

test("search", async ({ page, berth, story }) => {
  const stations = { from: "Lausanne", to: "Winterthur" };
  await berth.define("direct", run("Direct", [stations.from, "08:00"], [stations.to, "10:40"], 7400));
  await page.goto("/");
  await story.see(button(page, "Find trains"));
  story.restart();
  story.stations = stations;

  for (const [label, name] of Object.entries({ From: stations.from, To: stations.to })) {
    await page.getByRole("combobox", { name: label }).click();
    await story.wait(SECOND);
    // Two letters, a look at the suggestions, and two more.
    for (const [index, letter] of [...name.slice(0, 4)].entries()) {
      await page.keyboard.type(letter);
      await story.wait(index % 2 === 0 ? KEY_PRESS_MS : SECOND);
    }
    await page.getByRole("option", { name }).click();
  }
  await page.getByLabel("Date").fill(FIRST_DAY);
  await button(page, "Find trains").click();
  await story.see(page.getByRole("heading", { name: "Direct" }));
  await story.wait(60 * SECOND);
});
