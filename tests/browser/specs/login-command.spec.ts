// `berth login`, with the test as the person at the browser.

import type { Page } from "@playwright/test";
import { test as base } from "../support/deploy";
import { API, COMMAND_CLIENT } from "../support/issuer";
import { expect } from "../support/test";

interface Exit {
  code: number | null;
  stdout: string;
  stderr: string;
}

type Login = (flags?: string[], environment?: Record<string, string>) => Promise<Exit>;

const test = base.extend<{ login: Login }>({
  login: async ({ page, berth, issuer, watch }, use) => {
    const stop = new AbortController();
    await use(async (flags = [], environment = {}) => {
      const args = ["login", "--issuer", issuer.url, "--client-id", COMMAND_CLIENT, "--port", "0", "--no-browser"];
      const child = berth.launch([...args, ...flags], environment, stop.signal);
      const exit: Exit = { code: null, stdout: "", stderr: "" };
      for (const stream of ["stdout", "stderr"] as const) {
        child[stream].on("data", (text) => {
          exit[stream] += text;
        });
      }
      const closed = new Promise<number | null>((resolve) =>
        child.on("close", resolve).on("error", () => resolve(null)),
      );

      await expect.poll(() => exit.stderr).toMatch(/Sign in at \S+\n/);
      await signInAt(page, new URL(exit.stderr.match(/Sign in at (\S+)/)?.[1] ?? ""), watch.origins);
      exit.code = await closed;
      return exit;
    });
    stop.abort();
  },
});

async function signInAt(page: Page, address: URL, allowed: Set<string>): Promise<void> {
  allowed.add(new URL(address.searchParams.get("redirect_uri") ?? "").origin);
  await page.goto(address.href);
}

test("berth login prints a token that the API takes from an operator", async ({ login, issuer, deploy }) => {
  issuer.user = "operator";
  const { code, stdout } = await login();
  expect(code).toBe(0);
  const headers = { authorization: `Bearer ${stdout.trim()}` };
  expect((await fetch(`${deploy.site}/v1/admin/refunds`, { headers })).status).toBe(200);
});

test("berth login fails, and prints no token, when the issuer refuses", async ({ login, issuer }) => {
  issuer.user = undefined;
  expect(await login()).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining("access_denied") });
});

for (const setting of ["audience", "resource"] as const) {
  test(`berth login gets a token for the API with --${setting}, or its variable`, async ({ login, issuer }) => {
    issuer.needs = setting;
    const byFlag = await login([`--${setting}`, API]);
    const byVariable = await login([], { [`BERTH_${setting.toUpperCase()}`]: API });
    for (const { stdout } of [byFlag, byVariable]) {
      expect(await issuer.verify(stdout.trim())).toMatchObject({ sub: "buyer", aud: API });
    }
  });
}

for (const [form, change] of [
  ["opaque", { needs: "audience" }],
  ["encrypted", { encrypts: true }],
] as const) {
  test(`berth login fails on an ${form} token, and names the flag`, async ({ login, issuer }) => {
    Object.assign(issuer, change);
    expect(await login()).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining("--audience") });
  });
}
