// Searching for a journey, and being told why there is none.

import { en } from "../../../infra/site/web/shared/words/en";
import { FIRST_DAY, train } from "../support/sales";
import { button } from "../support/steps";
import { expect, test } from "../support/test";

test("searching again gives fresh counts", async ({ page, berth }) => {
  await berth.define("night", train());
  await page.goto(`/#/journeys?from=Wien&to=Budapest&date=${FIRST_DAY}`);
  await expect(page.getByRole("link", { name: "32 left" })).toBeVisible();
  await berth.hold("night", "other", { quantity: 2 });
  // A count may be two seconds old.
  await expect(async () => {
    await button(page, "Find trains").click();
    await expect(page.getByRole("link", { name: "30 left" })).toBeVisible({ timeout: 1500 });
  }).toPass();
});

test("an empty search names the unknown station, the likely one, or the next day with a train", async ({
  page,
  berth,
}) => {
  await berth.define("night", train());
  const status = page.getByRole("status");
  await page.goto(`/#/journeys?from=Wien&to=Atlantis&date=${FIRST_DAY}`);
  await expect(status).toHaveText("We know no station called “Atlantis”.");

  await page.goto("/#/journeys?from=zurich&to=Buda&date=2099-03-03");
  await expect(status).toContainText("By “Buda”, did you mean:");
  await status.getByRole("link", { name: "Budapest" }).click();
  await expect(status).toContainText(en.search.none);
  await status.getByRole("link", { name: "The next is on Fri, 6 Mar 2099" }).click();
  await expect(page.getByRole("heading", { name: "Night line" })).toBeVisible();

  await page.getByRole("link", { name: "Day after" }).click();
  await expect(status).toContainText("Nor is there one in the 14 days that follow.");
});

test("in the evening the trains still to come are first, and then the next day is offered", async ({ page, berth }) => {
  for (const [name, day, hour] of [
    ["Morning", "06", "08"],
    ["Evening", "06", "20"],
    ["Tomorrow", "07", "08"],
  ] as const) {
    const stops = [
      { name: "Basel", departs_at: `2099-03-${day}T${hour}:00:00Z` },
      { name: "Thun", arrives_at: `2099-03-${day}T${hour}:50:00Z` },
    ];
    const classes = [{ id: "second", carriages: [{ name: "1", seats: 4 }], leg_fares: [900] }];
    await berth.define(name, train({ name, stops, classes }));
  }
  let now = `${FIRST_DAY}T19:00:00Z`;
  // The device's clock is wrong, so the page asks for the time.
  await page.clock.setSystemTime(0);
  await page.route("**/v1/health", (route) => route.fulfill({ json: { now } }));
  await page.goto(`/#/journeys?from=Basel&to=Thun&date=${FIRST_DAY}`);
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(["Evening"]);
  await page.getByText("Already left (1)").click();
  await expect(page.getByRole("listitem").last()).toContainText(/Morning.*Departed/);
  await expect(page.getByRole("listitem").last().getByRole("link")).toHaveCount(0);

  now = `${FIRST_DAY}T21:00:00Z`;
  await page.reload();
  await expect(page.getByRole("status")).toContainText(`${en.search.allLeft}The next is on Sat, 7 Mar 2099`);
  await page.goto("/#/");
  await expect(page.getByLabel("Date")).toHaveValue("2099-03-07");
});

test("the stops of a train that runs for three days have their days", async ({ page, berth }) => {
  const stops = [
    { name: "Toronto", departs_at: "2099-03-06T09:55:00-05:00" },
    { name: "Winnipeg", arrives_at: "2099-03-07T19:30:00-06:00", departs_at: "2099-03-07T21:30:00-06:00" },
    { name: "Saskatoon", arrives_at: "2099-03-08T09:50:00-06:00", departs_at: "2099-03-08T10:50:00-06:00" },
    { name: "Edmonton", arrives_at: "2099-03-08T20:50:00-07:00" },
  ];
  await berth.define("long", train({ stops }));
  await page.goto("/#/sales/long");
  await expect(page.getByLabel("To", { exact: true }).locator("option")).toHaveText([
    "Winnipeg · Sat 7 Mar 19:30",
    "Saskatoon · Sun 8 Mar 09:50",
    "Edmonton · Sun 8 Mar 20:50",
  ]);
});
