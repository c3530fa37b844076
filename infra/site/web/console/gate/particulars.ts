// What a ticket is for, in the lines under the verdict.

import { stretchesOf } from "../../shared/seats";
import type { GateSale } from "./device";
import type { Claims, Validity } from "./verdict";

function nameOf(id: string, among: { id: string; name?: string | null }[] = []): string {
  return among.find((each) => each.id === id)?.name ?? id;
}

/** Each seat with its stretch, and the class. */
function place({ stops, classes }: GateSale, { from, to, ...ticket }: Omit<Claims, "ticket" | "sale">): string[] {
  const className = nameOf(ticket.class, classes);
  if (from === undefined || to === undefined) return [className];
  const seats = stretchesOf(ticket, from, to).flatMap((stretch, turn) => [
    `${turn === 0 ? "Carriage" : "Then carriage"} ${stretch.carriage}, seat ${stretch.seat}`,
    `${stops[stretch.from]} → ${stops[stretch.to]}`,
  ]);
  return [...seats, `Class: ${className}`];
}

/** By the server, which knows of a reseat since the ticket was drawn. */
export function validLines(sale: GateSale, { segment, type, ...seats }: Validity): string[] {
  const { from, to, offer } = segment;
  const lines = place(sale, { ...seats, class: segment.class, from: from?.index, to: to?.index });
  if (offer) lines.push(`Offer: ${nameOf(offer, sale.classes?.find(({ id }) => id === segment.class)?.offers)}`);
  if (type || sale.types?.length) lines.push(`Type: ${type ? nameOf(type, sale.types) : "Full price"}`);
  return lines;
}

/** By a signed ticket itself. One for another sale names that: a connection has one ticket for each train. */
export function claimedLines(sale: GateSale, claims?: Claims): string[] {
  if (!claims) return [];
  return claims.sale === sale.id ? place(sale, claims) : [`This one is for ${claims.sale}.`];
}
