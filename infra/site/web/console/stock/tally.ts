import type { Sale } from "../../shared/api/types";
import { sum } from "../../shared/money";
import { groupBy } from "../groups";
import type { OwnedSeat, Owner } from "../types";

/** In seat-legs. A unit of goods has one leg, so for goods these are units. */
export interface Tally {
  confirmed: number;
  held: number;
  blocked: number;
  /** Not taken, and not on sale either. */
  withdrawn: number;
  free: number;
  all: number;
}

/** A state that is new to us counts as held: taken, and not known to be paid for. */
export function kindOf({ state }: Owner): "confirmed" | "held" | "blocked" {
  // A used ticket keeps its seat when the rest of its journey is exchanged.
  if (state === "exchanged") return "confirmed";
  return state === "confirmed" || state === "blocked" ? state : "held";
}

export function passengersIn({ owners }: OwnedSeat): number {
  return owners.filter((owner) => kindOf(owner) !== "blocked").length;
}

/** Someone who changes seats owns several, so only those are counted who have a seat where their journey begins. */
export function passengersAboard(seats: OwnedSeat[]): number {
  const owners = seats.flatMap((seat) => seat.owners).filter((owner) => kindOf(owner) !== "blocked");
  const parties = [...groupBy(owners, ({ reservation }) => reservation).values()];
  const boarding = (party: Owner[]) => {
    const first = Math.min(...party.map(({ from }) => from));
    return party.filter(({ from }) => from === first).length;
  };
  return sum(parties.map(boarding));
}

export function isWithdrawn(sale: Sale, seat: Pick<OwnedSeat, "class" | "carriage">): boolean {
  const own = sale.classes.find(({ id }) => id === seat.class);
  const carriage = own && "carriages" in own ? own.carriages.find(({ name }) => name === seat.carriage) : undefined;
  return Boolean(own?.withdrawn || carriage?.withdrawn);
}

export function tally(sale: Sale, seats: OwnedSeat[]): Tally {
  const legs = sale.kind === "train" ? sale.stops.length - 1 : 1;
  const counts = { confirmed: 0, held: 0, blocked: 0, withdrawn: 0, free: 0, all: seats.length * legs };
  for (const seat of seats) {
    let untaken = legs;
    for (const owner of seat.owners) {
      counts[kindOf(owner)] += owner.to - owner.from;
      untaken -= owner.to - owner.from;
    }
    counts[isWithdrawn(sale, seat) ? "withdrawn" : "free"] += untaken;
  }
  return counts;
}

/** Of what is taken or on sale. */
export function percentFull({ free, withdrawn, all }: Tally): string {
  const offered = all - withdrawn;
  return `${offered === 0 ? 0 : Math.floor((100 * (offered - free)) / offered)}%`;
}
