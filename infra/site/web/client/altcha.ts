// Solves the door's proof of work. WebCrypto does the hashing off the main thread, so the page stays responsive.

import { type Challenge, solveChallenge } from "altcha-lib";
import { deriveKey } from "altcha-lib/algorithms/web/pbkdf2";
import { Problem } from "../shared/api/problem";

const TIMEOUT_MS = 120_000;
const MAX_SEARCHES = 4;

/** The value for `expose-url`'s `challenge`. */
export async function solve(challenge: Challenge): Promise<string> {
  const controller = new AbortController();
  const counterStep = Math.min(navigator.hardwareConcurrency || 1, MAX_SEARCHES);
  const searches = Array.from({ length: counterStep }, (_, counterStart) =>
    solveChallenge({ challenge, deriveKey, controller, counterStart, counterStep, timeout: TIMEOUT_MS }),
  );
  const found = await Promise.race(searches).finally(() => controller.abort());
  if (!found) throw new Problem("challenge_failed");
  const json = JSON.stringify({ challenge, solution: { counter: found.counter, derivedKey: found.derivedKey } });
  return btoa(String.fromCharCode(...new TextEncoder().encode(json)));
}
