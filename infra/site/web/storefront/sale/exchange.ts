// An order that takes the place of a reservation.

import { path } from "../../shared/api/http";
import type { Quote, Reservation, SellBody } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { remaining } from "../../shared/rights";
import { authorized } from "../../shared/session";
import { needsDocuments } from "./draft";
import { askedOf, type Part } from "./parts";

export function readReservation(id: string): Promise<Reservation> {
  return authorized(path`/v1/reservations/${id}`);
}

/** Goods that would be exchanged for the very same. On a train the seats at least may differ. */
export function changesNothing(old: Reservation, [part]: Part[]): boolean {
  const sameOption = part?.sale.id === old.sale && part.classId === old.class;
  return sameOption && !part.ends && part.offer?.id === (old.offer ?? undefined);
}

/** The passengers carry over, unless the new train wants documents that the old one did not. */
export function carriesOver(old: Reservation, parts: Part[]): boolean {
  return !needsDocuments(parts) || remaining(old).every(({ passenger }) => passenger?.document);
}

/** Only the API knows what the old reservation is still worth. */
export function useQuote(parts: Part[], body: SellBody) {
  const priced = {
    ...body,
    seats: undefined,
    then: body.then?.map((next) => ({ ...next, seats: undefined })),
    passengers: body.passengers?.map(({ type }) => ({ type })),
  };
  const ask = () =>
    authorized<Quote>(path`/v1/sales/${parts[0]?.sale.id ?? ""}/quote`, { method: "POST", body: priced });
  const key = body.replaces ? JSON.stringify([priced, parts.map(askedOf), parts.map(({ sale }) => sale.revision)]) : "";
  return useLoad(key, async () => (body.replaces ? ask() : undefined));
}
