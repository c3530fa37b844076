// The order as the buyer has filled it in so far. It outlasts a reload and the trip to the identity provider.

import { useState } from "preact/hooks";
import type { ClassAvailability, Passenger, Sale, Seat, SellBody } from "../../shared/api/types";
import { recall, remember } from "../../shared/storage";
import type { Ends } from "./stops";

/** The API's limit for one reservation. */
const MAX_ITEMS = 20;

export type Wish = "any" | "window" | "aisle" | "map";

export interface Draft {
  /** One for each item. Those of goods stay blank. */
  passengers: Required<Passenger>[];
  wish: Wish;
  seats: Seat[];
}

export interface Editing {
  draft: Draft;
  edit(changes: Partial<Draft>): void;
}

export const NOBODY = { name: "", document: "" };

export function useDraft(sale: Sale): Editing {
  const slot = `draft:${sale.id}`;
  const [draft, setDraft] = useState(
    () => recall<Draft>(slot) ?? { passengers: [NOBODY], wish: "any" as const, seats: [] },
  );
  const edit = (changes: Partial<Draft>) =>
    setDraft((old) => {
      const changed = { ...old, ...changes };
      changed.seats = changed.seats.slice(-changed.passengers.length);
      remember(slot, changed);
      return changed;
    });
  // The limit may have been lowered since the draft was made.
  const most = mostItems(sale);
  return { draft: { ...draft, passengers: draft.passengers.slice(0, most), seats: draft.seats.slice(0, most) }, edit };
}

export function forgetDraft(sale: string): void {
  remember(`draft:${sale}`, undefined);
}

export function mostItems(sale: Sale): number {
  return Math.min(sale.limit_per_buyer || MAX_ITEMS, MAX_ITEMS);
}

export function hasNames({ passengers }: Draft): boolean {
  return passengers.some(({ name }) => name.trim() !== "");
}

export function sellBody(draft: Draft, classId: string, offer?: ClassAvailability, ends?: Ends): SellBody {
  const passengers = draft.passengers.map(({ name, document }) => ({
    name: name.trim(),
    document: document.trim() || undefined,
  }));
  return {
    class: classId,
    quantity: passengers.length,
    amount: offer && offer.price * passengers.length,
    from: ends?.from.index,
    to: ends?.to.index,
    passengers: hasNames(draft) ? passengers : undefined,
    seats: draft.wish === "map" ? draft.seats : undefined,
    preference: draft.wish === "window" || draft.wish === "aisle" ? draft.wish : undefined,
  };
}
