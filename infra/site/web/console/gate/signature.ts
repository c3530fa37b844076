// Signed tickets: a compact JWS with EdDSA. The browsers that the site is built for cannot all check that themselves.

import { verifyAsync } from "@noble/ed25519";
import type { Claims } from "./verdict";

export interface TicketKey {
  kid: string;
  x: string;
}

export function isSigned(text: string): boolean {
  return text.startsWith("ey") && text.split(".").length === 3;
}

function bytes(base64url: string): Uint8Array {
  return Uint8Array.from(atob(base64url.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
}

function json<T>(base64url: string): T {
  return JSON.parse(new TextDecoder().decode(bytes(base64url)));
}

/** What a ticket says, whoever wrote it. */
export function claimsOf(text: string): Claims | undefined {
  try {
    const claims = json<Claims>(text.split(".")[1] ?? "");
    return isSigned(text) && typeof claims.ticket === "string" ? claims : undefined;
  } catch {
    return undefined;
  }
}

/** `new_key` is no proof of forgery: the keys may have been rotated since these were downloaded. */
export async function checkSignature(text: string, keys: TicketKey[]): Promise<"good" | "bad" | "new_key"> {
  const [header = "", payload = "", signature = ""] = text.split(".");
  try {
    const key = keys.find(({ kid }) => kid === json<{ kid?: string }>(header).kid);
    if (!key) return "new_key";
    const signed = new TextEncoder().encode(`${header}.${payload}`);
    return (await verifyAsync(bytes(signature), signed, bytes(key.x), { zip215: false })) ? "good" : "bad";
  } catch {
    return "bad";
  }
}
