// Keeping a reservation on the page up to date.

import { useEffect, useMemo, useRef } from "preact/hooks";
import { nextPause, pauseWhileUnpaid } from "../../client/follow";
import type { Reservation } from "../../shared/api/types";
import { serverNow, useReached } from "../../shared/clock";
import { type Loaded, useLoad } from "../../shared/load";
import { segmentsOf } from "../../shared/rights";
import { takeOver } from "../buying/won";
import { readReservation } from "../sale/exchange";

/** A ticket that is left open on the day of its journey hears of a delay. */
const ON_THE_DAY_MS = 60_000;
const DAY_MS = 86_400_000;

function every(reservation: Reservation, reads: number): number | undefined {
  const now = serverNow();
  const soon = segmentsOf(reservation).some(
    ({ from, to }) => Date.parse(from?.departs_at ?? "") - DAY_MS < now && now < Date.parse(to?.arrives_at ?? ""),
  );
  const travelling = soon && reservation.state === "confirmed" && reservation.order;
  return nextPause(reservation, reads) ?? (travelling ? ON_THE_DAY_MS : undefined);
}

export function useReservation(id: string): Loaded<Reservation> {
  const won = useMemo(() => takeOver(id), [id]);
  // Whatever has the reservation read afresh, such as a return from elsewhere, may be the start of a payment.
  const untouched = useRef(won !== undefined);
  const loaded = useLoad(id, () => readReservation(id), {
    known: won,
    every: (reservation, reads) =>
      untouched.current && reservation.state === "held" ? pauseWhileUnpaid(reads) : every(reservation, reads),
  });
  const load = {
    ...loaded,
    reload() {
      untouched.current = false;
      loaded.reload();
    },
  };
  const reload = useRef(load.reload);
  reload.current = load.reload;

  // Polling slows and stops, so it starts afresh when news is likely: as the hold ends, and on a return to the page.
  const lapsed = useReached(load.data?.state === "held" ? load.data.expires_at : undefined);
  useEffect(() => {
    if (lapsed) reload.current();
  }, [lapsed]);
  useEffect(() => {
    const returned = () => document.hidden || reload.current();
    document.addEventListener("visibilitychange", returned);
    return () => document.removeEventListener("visibilitychange", returned);
  }, []);
  return load;
}
