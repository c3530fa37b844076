// Checking one ticket: by the server if it answers soon, and else by the downloaded list.

import { signal } from "@preact/signals";
import { path } from "../../shared/api/http";
import { asProblem, Problem } from "../../shared/api/problem";
import { sleep } from "../../shared/api/retry";
import { serverNow } from "../../shared/clock";
import { person } from "../../shared/session";
import { admin, newKey } from "../api";
import { device, type TicketList } from "./device";
import { checkSignature, claimsOf, isSigned } from "./signature";
import { asCode, judge, type Validity, type Verdict, worseOf } from "./verdict";

/** How long a queue is kept waiting for the server, with a list to fall back on and without. */
const PATIENCE_MS = { withList: 3_000, without: 10_000 };

/** While it is false, a gate with a list does not wait for the server. `uploads` finds out when that is back. */
export const isReachable = signal(true);

/** The last scan that got no verdict. The server may have admitted it, and would again only with the same key. */
let undecided: { code: string; key: string } | undefined;

interface CheckIn {
  result: string;
  used_at: string | null;
  valid_for: Validity | null;
}

export function checkIn(sale: string, body: { ticket: string; at?: string }, key: string) {
  const options = { method: "POST", body, headers: { "idempotency-key": key } } as const;
  return admin<CheckIn>(path`/sales/${sale}/check-ins`, options);
}

/** Undefined if there is no answer to be had. */
async function askServer(sale: string, ticket: string, key: string, patienceMs: number): Promise<Verdict | undefined> {
  const tooLate = sleep(patienceMs).then(() => Promise.reject(new Problem("offline")));
  try {
    const { result, used_at, valid_for } = await Promise.race([checkIn(sale, { ticket }, key), tooLate]);
    isReachable.value = true;
    return { result, usedAt: used_at, validFor: valid_for };
  } catch (error) {
    const problem = asProblem(error);
    // A camera reads any code, and the API refuses a text that is too long to be a ticket.
    if (problem.code === "invalid" || problem.code === "too_large") return { result: "unknown" };
    if (!problem.passing && problem.code !== "unauthenticated") throw error;
    isReachable.value = false;
    return undefined;
  }
}

async function askList(list: TicketList, text: string, code: string): Promise<Verdict> {
  const signature = isSigned(text) ? await checkSignature(text, list.keys) : undefined;
  if (signature === "bad") return { result: "unknown" };
  const standing = worseOf(list.tickets.get(code), await device.sighting(code));
  return judge(list.sale.id, standing, signature === "good" ? claimsOf(text) : undefined);
}

export async function check(sale: string, list: TicketList | undefined, text: string): Promise<Verdict> {
  const code = claimsOf(text)?.ticket ?? asCode(text);
  const key = undecided?.code === code ? undecided.key : newKey();
  const at = new Date(serverNow()).toISOString();
  undecided = { code, key };

  // The server has not heard of what this device admitted and has yet to upload.
  const isUnsent = list && (await device.scans()).some((scan) => scan.code === code && !scan.objection);
  const goesByList = list && (isUnsent || !isReachable.value || !person.value);
  const patienceMs = list ? PATIENCE_MS.withList : PATIENCE_MS.without;
  const answer = goesByList ? undefined : await askServer(sale, text, key, patienceMs);
  const verdict = answer ?? (list && { ...(await askList(list, text, code)), isOffline: true });
  if (!verdict) return { result: "unchecked" };

  // Nothing else is uploaded: that would use up a good ticket whose holder was turned away.
  if (list && ["admitted", "already_used", "revoked"].includes(verdict.result)) {
    if (verdict.isOffline) await device.keepScan({ key, sale, code, at, result: verdict.result });
    await device.keepSighting(code, { valid: verdict.result !== "revoked", used_at: verdict.usedAt ?? at });
  }
  if (verdict.result !== "not_listed") undecided = undefined;
  return verdict;
}
