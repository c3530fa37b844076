// Paying. A buyer who is in line must keep asking, so the page does that by itself, also from a hidden tab.

import { useEffect, useRef } from "preact/hooks";
import { Checkout } from "../../client/checkout";
import { type Action, useAction } from "../../shared/action";
import type { Reservation } from "../../shared/api/types";
import { useReached } from "../../shared/clock";
import { language } from "../../shared/words";
import { buyer } from "../buying/buyer";

function checkoutOf(id: string): Checkout {
  return new Checkout(buyer().link, id);
}

/** With its hold's end where the line has moved it. */
export function asKeptInLine(reservation: Reservation): Reservation {
  const moved = checkoutOf(reservation.id).heldUntil;
  const later = moved && Date.parse(moved) > Date.parse(reservation.expires_at);
  return later ? { ...reservation, expires_at: moved } : reservation;
}

export function isInLine({ id }: Reservation): boolean {
  return checkoutOf(id).askAt !== undefined;
}

export interface Paying extends Omit<Action, "run"> {
  /** `first` must succeed before the checkout is asked for. */
  start(first?: () => Promise<unknown>): void;
}

/** Asks, and leaves for the checkout, only while `wanted`. That must end with the hold, and so bounds the asking. */
export function useCheckout(id: string, wanted: boolean, onRefused: () => void): Paying {
  const { run, working, problem } = useAction();
  const checkout = checkoutOf(id);
  const stillWanted = useRef(wanted);
  useEffect(() => {
    stillWanted.current = wanted;
    return () => {
      stillWanted.current = false;
    };
  }, [wanted]);

  const proceed: Paying["start"] = (first) =>
    run(async () => {
      try {
        await first?.();
        const address = await checkout.ask();
        if (address && stillWanted.current) leaveFor(address);
      } catch (error) {
        onRefused();
        throw error;
      }
    });

  const inLine = checkout.askAt !== undefined;
  const due = useReached(checkout.askAt);
  useEffect(() => {
    if (due && wanted && !working) proceed();
  });
  return { working: working || inLine, problem, start: (first) => inLine || proceed(first) };
}

function leaveFor(address: URL): void {
  // Only `berth dev` has a checkout on the site's own origin, and it cannot see which language the reader chose.
  if (address.origin === location.origin) address.searchParams.set("lang", language.value.tag);
  location.assign(address);
}
