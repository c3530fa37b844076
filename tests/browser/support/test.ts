// Each test gets a server of its own. Whatever it does, it fails if a page threw, broke the content security
// policy, opened a script's dialog, or asked anything of a server that the test did not name.

import { type BrowserContext, test as base, expect, type Page } from "@playwright/test";
import { Berth } from "./berth";

interface Watch {
  faults: string[];
  origins: Set<string>;
}

interface Fixtures {
  /** Whether the server starts with its demo sales. */
  demo: boolean;
  /** Further options of `berth dev`. */
  flags: string[];
  berth: Berth;
  watch: Watch;
  /** A page in a second browser profile. */
  otherPage: Page;
}

async function guard(context: BrowserContext, { faults, origins }: Watch): Promise<void> {
  context.on("weberror", (error) => faults.push(`threw: ${error.error().message}`));
  context.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  context.on("request", (request) => {
    if (!origins.has(new URL(request.url()).origin)) faults.push(`third party: ${request.url()}`);
  });
  await context.exposeFunction("reportViolation", (directive: string) => faults.push(`policy: ${directive}`));
  await context.addInitScript(
    'addEventListener("securitypolicyviolation", (event) => reportViolation(event.effectiveDirective))',
  );
}

export const test = base.extend<Fixtures>({
  demo: [false, { option: true }],
  flags: [[], { option: true }],
  berth: async ({ demo, flags }, use) => {
    const berth = await Berth.start(demo, flags);
    await use(berth);
    await berth.stop();
  },
  baseURL: ({ berth }, use) => use(berth.url),
  watch: async ({ berth }, use) => {
    const watch = { faults: [], origins: new Set([berth.url]) };
    await use(watch);
    expect(watch.faults).toEqual([]);
  },
  context: async ({ context, watch }, use) => {
    await guard(context, watch);
    await use(context);
  },
  otherPage: async ({ browser, watch }, use) => {
    const context = await browser.newContext();
    await guard(context, watch);
    await use(await context.newPage());
    await context.close();
  },
});

export { expect };
