// What the buyer already has in this sale: holds to pay for, and places on its waiting list.

import { useEffect, useRef } from "preact/hooks";
import { path } from "../../shared/api/http";
import { PAGE_SIZE, readList } from "../../shared/api/lists";
import type { Reservation, Sale, WaitlistEntry } from "../../shared/api/types";
import { serverNow, useNow } from "../../shared/clock";
import { useLoad } from "../../shared/load";
import { payBy, segmentsOf } from "../../shared/rights";
import { authorized, person } from "../../shared/session";
import { words } from "../../shared/words";
import { Countdown } from "../countdown";
import { onWinElsewhere } from "./other-tabs";
import type { Purchase } from "./purchase";

/** A waiting entry may become a hold, and a hold be paid for or given up elsewhere. */
const REFRESH_MS = 10_000;
const MAX_READS = 180;

export interface Own {
  holds: Reservation[];
  entries: WaitlistEntry[];
}

const NOTHING: Own = { holds: [], entries: [] };

async function readOwn(sale: Sale): Promise<Own> {
  // Nobody has anything before the opening, and the opening itself starts no read.
  if (!person.value || serverNow() < Date.parse(sale.opens_at)) return NOTHING;
  const mine = async <T,>(list: string) => (await readList<T>(list, {}, PAGE_SIZE, authorized)).items;
  const entries = sale.waitlist ? await mine<WaitlistEntry>("/v1/waitlist") : [];
  const reservations = await mine<Reservation>("/v1/reservations");
  return {
    holds: reservations.filter((each) => each.state === "held" && segmentsOf(each).some((s) => s.sale === sale.id)),
    entries: entries.filter((each) => each.state === "waiting" && each.sale === sale.id),
  };
}

export function useOwn(sale: Sale, { stage }: Purchase): Own {
  const every = ({ holds, entries }: Own, reads: number) =>
    holds.length + entries.length > 0 && reads < MAX_READS ? REFRESH_MS : undefined;
  // Buying does not depend on this, so a failure, as in a rush, is neither told nor tried without end.
  const load = useLoad(`${sale.id} ${person.value?.id}`, () => readOwn(sale).catch(() => NOTHING), { every });
  const reload = useRef(load.reload);
  reload.current = load.reload;

  useEffect(() => {
    const returned = () => document.hidden || reload.current();
    const stopListening = onWinElsewhere(() => reload.current());
    document.addEventListener("visibilitychange", returned);
    addEventListener("online", returned);
    return () => {
      stopListening();
      document.removeEventListener("visibilitychange", returned);
      removeEventListener("online", returned);
    };
  }, []);
  useEffect(() => {
    if (stage === "unsure" || stage === "abandoned") reload.current();
  }, [stage]);

  const { holds, entries } = load.data ?? NOTHING;
  const now = useNow(holds.map(payBy));
  return { holds: holds.filter((hold) => Date.parse(payBy(hold)) > now), entries };
}

export function OwnNotices({ own: { holds, entries } }: { own: Own }) {
  const { buy, reservation, waitlist } = words();
  return (
    <>
      {holds.map((hold) => (
        <div key={hold.id} class="notice warn own">
          <strong>{buy.holding}</strong>
          <Countdown label={reservation.held} until={payBy(hold)} />
          <a class="button primary wrapping" href={path`#/reservations/${hold.id}`}>
            {buy.toHold}
          </a>
        </div>
      ))}
      {entries.map(({ id }) => (
        <p key={id} class="notice good">
          {waitlist.joined} <a href={path`#/waitlist/${id}`}>{waitlist.toEntry}</a>
        </p>
      ))}
    </>
  );
}
