// Who is signed in, and requests made as them. /config.json says how: a name under `berth dev`, else OIDC.

import { signal } from "@preact/signals";
import { type Options, request } from "../api/http";
import { asProblem, Problem } from "../api/problem";
import { retrying } from "../api/retry";
import { checkClock, serverNow } from "../clock";
import { forgetAll, recall, remember } from "../storage";
import { refusedWhenNew } from "./audience";
import { devProvider } from "./dev";
import type { Config, Person, Provider, Role } from "./provider";

export const person = signal<Person | undefined>(undefined);
export const isDev = signal(false);
export const signInProblem = signal<Problem | undefined>(undefined);

let role: Role = "buyer";
let config: Config | undefined;
let provider: Provider | undefined;

async function readConfig(): Promise<Config> {
  config ??= await retrying(() => request<Config>("/config.json", { onHeaders: checkClock }));
  isDev.value = config.auth === "dev";
  return config;
}

/** The OIDC library is as large as the rest of the site, so a visitor who only looks never loads it. */
async function loadProvider(): Promise<Provider> {
  const config = await readConfig();
  provider ??=
    config.auth === "dev" ? devProvider(role) : (await import("./oidc")).oidcProvider(config, role, endSession);
  return provider;
}

function report(error: unknown): void {
  const problem = asProblem(error);
  signInProblem.value = problem.code === "token_unusable" ? problem : new Problem("sign_in_failed", 0, problem.detail);
}

/** Asks the person to sign in again, and returns the reason. */
function endSession(): Problem {
  const problem = new Problem("unauthenticated", 401);
  if (person.value) {
    remember(`began:${role}`, undefined);
    person.value = undefined;
    signInProblem.value = problem;
  }
  return problem;
}

/** Picks up this tab's session, or finishes a sign-in that has just come back from the provider. */
export async function startSession(as: Role): Promise<void> {
  role = as;
  try {
    await readConfig();
    if (recall(`began:${role}`)) person.value = await (await loadProvider()).resume();
  } catch (error) {
    report(error);
  }
}

export async function signIn(name = ""): Promise<void> {
  signInProblem.value = undefined;
  remember(`began:${role}`, true);
  try {
    person.value = await (await loadProvider()).signIn(name);
  } catch (error) {
    report(error);
  }
}

const cleanUps: (() => Promise<unknown>)[] = [];

/** For what is kept outside the tab's session storage, and must not outlast the session either. */
export function onSignOut(cleanUp: () => Promise<unknown>): void {
  cleanUps.push(cleanUp);
}

/** Ends by loading the page anew, so that nothing of this person is left for the next one at the device. */
export async function signOut(): Promise<void> {
  forgetAll();
  await Promise.allSettled(cleanUps.map((cleanUp) => cleanUp()));
  try {
    await provider?.signOut?.();
    location.assign(location.pathname);
  } catch (error) {
    person.value = undefined;
    report(error);
  }
}

/** Keeps renewals clear of an opening, given by the server's clock, until the function that it returns is called. */
export function expectRush(opensAt: number, lastTurnAt: number): () => void {
  const skew = Date.now() - serverNow();
  provider?.expectRush?.({ opensAt: opensAt + skew, lastTurnAt: lastTurnAt + skew, knownAt: Date.now() });
  return () => provider?.expectRush?.(undefined);
}

/** As `request`, with the signed-in person's token. One that the API refuses is renewed, once. */
export async function authorized<T>(path: string, options: Options = {}): Promise<T> {
  const send = (token: string) =>
    request<T>(path, { ...options, headers: { ...options.headers, authorization: `Bearer ${token}` } });

  const token = await provider?.token();
  if (!token) throw endSession();
  try {
    return await send(token);
  } catch (error) {
    if (asProblem(error).status !== 401) throw error;
  }

  const renewed = await provider?.replaceToken?.(token);
  if (!renewed) throw endSession();
  try {
    return await send(renewed);
  } catch (error) {
    throw asProblem(error).status === 401 ? refusedWhenNew() : error;
  }
}

/** A write that the API applies once however often it is sent, and that is therefore retried. */
export function post<T>(path: string, body?: unknown): Promise<T> {
  return retrying(() => authorized<T>(path, { method: "POST", body }));
}
