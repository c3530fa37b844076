import { defineConfig } from "@playwright/test";

/** With this set, the run takes the pictures of docs/images instead of testing. */
const pictures = Boolean(process.env.BERTH_PICTURES);

export default defineConfig({
  testMatch: pictures ? /browser\/[\w-]*pictures\.ts$/ : "specs/*.spec.ts",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  reporter: "list",
  // Generous, so that a crowded machine is slow and not wrong.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    locale: "en-GB",
    timezoneId: "Europe/London",
    actionTimeout: 30_000,
    // A worker's requests pass by a test's routes, so only the tests of working offline allow one.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.CHROMIUM,
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-gpu",
        "--disable-quic",
        "--disable-sync",
        "--no-first-run",
        // Only `berth login`'s localhost resolves, so the browser cannot reach beyond the servers that the tests start.
        "--host-resolver-rules=MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
    },
  },
});
