// What a gate says of a ticket, and how it decides with no signal.

import type { Item, Segment } from "../../shared/api/types";

/** What a signed ticket says of itself. */
export interface Claims {
  ticket: string;
  sale: string;
  class: string;
  from?: number;
  to?: number;
  carriage?: string;
  seat?: string;
  moves?: Item["moves"];
}

/** What the server says that a valid ticket is good for now. */
export interface Validity extends Pick<Item, "type" | "carriage" | "seat" | "moves"> {
  segment: Segment;
}

/** A ticket in the downloaded list. */
export interface Standing {
  valid: boolean;
  used_at: string | null;
}

export interface Verdict {
  /** One of the API's, or `not_listed` or `unchecked`, which only this device gives. */
  result: string;
  usedAt?: string | null;
  validFor?: Validity | null;
  /** It was decided on this device. */
  isOffline?: boolean;
}

/** As the API reads a typed code: in capitals, without spaces or dashes. */
export function asCode(typed: string): string {
  return typed
    .normalize("NFKC")
    .toUpperCase()
    .replaceAll(/[\s\-\u2010-\u2015]/g, "");
}

/** `claims` are those of a ticket whose signature is good. */
export function judge(sale: string, standing?: Standing, claims?: Claims): Verdict {
  if (claims && claims.sale !== sale) return { result: "wrong_sale" };
  // One that was sold after the list was downloaded has only its signature to speak for it.
  if (!standing) return { result: claims ? "admitted" : "not_listed" };
  if (!standing.valid) return { result: "revoked" };
  return standing.used_at ? { result: "already_used", usedAt: standing.used_at } : { result: "admitted" };
}

/** A ticket never becomes valid or unused again, so of two accounts the worse is the newer. */
export function worseOf(listed?: Standing, seen?: Standing): Standing | undefined {
  if (!listed || !seen) return listed ?? seen;
  return { valid: listed.valid && seen.valid, used_at: listed.used_at ?? seen.used_at };
}
