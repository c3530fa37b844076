// The order as the buyer has filled it in so far. It outlasts a reload and the trip to the identity provider.

import { useState } from "preact/hooks";
import type { Item, Seat } from "../../shared/api/types";
import { recall, remember } from "../../shared/storage";
import type { Part } from "./parts";

/** The API's limit for one reservation. */
const MAX_ITEMS = 20;

export type Wish = "any" | "window" | "aisle" | "map";

export interface Traveller {
  name: string;
  document: string;
  /** Blank for the full fare. */
  type: string;
  /** By `seatingOf`, so that a seat is never carried into another class or journey. */
  seats: Record<string, Seat | undefined>;
}

export interface Draft {
  /** One for each item. Those of goods have no names. */
  passengers: Traveller[];
  wish: Wish;
  seatChange: boolean;
}

export interface Editing {
  draft: Draft;
  edit(changes: Partial<Draft>): void;
}

export const NOBODY: Traveller = { name: "", document: "", type: "", seats: {} };
const BLANK: Draft = { passengers: [NOBODY], wish: "any", seatChange: false };

export function seatingOf({ sale, classId, ends }: Part): string {
  return [sale.id, classId, ends?.from.index, ends?.to.index].join(" ");
}

function draftFor(party: Item[]): Draft {
  const traveller = ({ passenger, type }: Item) => ({ ...NOBODY, name: passenger?.name ?? "", type: type ?? "" });
  return { ...BLANK, passengers: party.map(traveller) };
}

/** The map of a train that is kept starts with everyone where they sit. */
function inKeptSeats(passengers: Traveller[], part: Part): Traveller[] {
  const seating = seatingOf(part);
  if (!part.kept || passengers.some(({ seats }) => seating in seats)) return passengers;
  return passengers.map((each, i) => ({ ...each, seats: { ...each.seats, [seating]: part.kept?.[i] } }));
}

/** In an exchange it starts from the old reservation's `party`, whose number cannot change. */
export function useDraft(parts: Part[], party?: Item[]): Editing {
  const slot = `order:${parts[0]?.sale.id}`;
  const [stored, setStored] = useState(() => recall<Draft>(slot) ?? (party ? draftFor(party) : BLANK));

  // The limit may have been lowered, or a type or a train removed, since the draft was made.
  const length = party ? Math.max(party.length, 1) : Math.min(stored.passengers.length, mostPassengers(parts));
  const types = typesOf(parts).map(({ id }) => id);
  const fitted = ({ type, ...rest }: Traveller) => ({ ...rest, type: types.includes(type) ? type : "" });
  const passengers = Array.from({ length }, (_, i) => fitted(stored.passengers[i] ?? NOBODY));
  const draft = { ...stored, passengers: parts.reduce(inKeptSeats, passengers) };

  const edit = (changes: Partial<Draft>) => {
    remember(slot, { ...draft, ...changes });
    setStored({ ...draft, ...changes });
  };
  return { draft, edit };
}

export function forgetDraft(sale: string): void {
  remember(`order:${sale}`, undefined);
}

export function mostPassengers(parts: Part[]): number {
  const limits = parts.map(({ sale }) => sale.limit_per_buyer || MAX_ITEMS);
  return Math.min(...limits, Math.floor(MAX_ITEMS / parts.length));
}

/** The passenger types that every train of the order knows. */
export function typesOf(parts: Part[]) {
  const known = (id: string) => parts.every(({ sale }) => sale.passenger_types?.some((type) => type.id === id));
  return parts[0]?.sale.passenger_types?.filter(({ id }) => known(id)) ?? [];
}

export function needsDocuments(parts: Part[]): boolean {
  return parts.some(({ sale }) => sale.kind === "train" && sale.real_name);
}

/** Whether the request lists its passengers. The API then wants a name or a type for each. */
export function listsPassengers({ passengers }: Draft): boolean {
  return passengers.some(({ name, type }) => name.trim() !== "" || type !== "");
}

export function chosenSeats({ passengers }: Draft, part: Part): Seat[] {
  return passengers.flatMap(({ seats }) => seats[seatingOf(part)] ?? []);
}

/** The seats that the request names. Beside other trains, a wish for a window or the aisle is not about one that is kept. */
export function namedSeats(draft: Draft, part: Part, parts: Part[]): Seat[] | undefined {
  if (draft.wish === "map") return part.ends && chosenSeats(draft, part);
  return draft.wish === "any" || parts.length > 1 ? part.kept : undefined;
}

export function withoutSeats({ passengers }: Draft, part: Part): Traveller[] {
  return passengers.map((each) => ({ ...each, seats: { ...each.seats, [seatingOf(part)]: undefined } }));
}
