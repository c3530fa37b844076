// The tickets that this device keeps. Unlike all else that the site remembers, they outlast the tab.

import type { Face } from "../tickets/face";

const KEY = "berth:tickets";
const MAX_RESERVATIONS = 50;
const DAY_MS = 86_400_000;
/** Past its arrival a journey is kept for a day. What has no arrival is kept this long after it was last seen. */
const UNTIMED_MS = 90 * DAY_MS;

export interface Kept {
  id: string;
  owner: string;
  faces: Face[];
  keptAt: number;
}

function endOf({ faces, keptAt }: Kept): number {
  return Math.max(
    ...faces.map(({ to }) => (to?.arrives_at ? Date.parse(to.arrives_at) + DAY_MS : keptAt + UNTIMED_MS)),
  );
}

/** The soonest to end first. */
export function readKept(): Kept[] {
  try {
    const all: Kept[] = JSON.parse(localStorage.getItem(KEY) ?? "[]");
    return all.filter((kept) => endOf(kept) > Date.now()).sort((a, b) => endOf(a) - endOf(b));
  } catch {
    return [];
  }
}

/** False if the browser refuses storage. */
function write(all: Kept[]): boolean {
  try {
    if (all.length === 0) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, JSON.stringify(all));
    return true;
  } catch {
    return false;
  }
}

/** Says whether it is now kept. One with no tickets is removed, and so is whatever another person left. */
export function keep(kept: Kept): boolean {
  const others = readKept().filter(({ id, owner }) => id !== kept.id && owner === kept.owner);
  const wanted = endOf(kept) > Date.now();
  return write(wanted ? [kept, ...others].slice(0, MAX_RESERVATIONS) : others) && wanted;
}

/** An exchange revokes all the tickets of the old reservation but those that have been used. */
export function forgetUnused(id: string): void {
  const used = (kept: Kept) => ({ ...kept, faces: kept.faces.filter(({ usedAt }) => usedAt) });
  const all = readKept().map((kept) => (kept.id === id ? used(kept) : kept));
  write(all.filter(({ faces }) => faces.length > 0));
}

export function keepOnly(ids: string[]): void {
  write(readKept().filter(({ id }) => ids.includes(id)));
}

export function forgetKept(): void {
  write([]);
}
