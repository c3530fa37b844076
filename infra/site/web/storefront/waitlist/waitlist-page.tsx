// A place on a waiting list, from joining to the offer.

import { useState } from "preact/hooks";
import { path } from "../../shared/api/http";
import type { WaitlistEntry } from "../../shared/api/types";
import { type Loaded, useLoad } from "../../shared/load";
import { authorized, post } from "../../shared/session";
import { span } from "../../shared/times";
import { SignedIn } from "../../shared/ui/account";
import { Dialog } from "../../shared/ui/dialog";
import { State } from "../../shared/ui/labels";
import { Await } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { count, wordFor, words } from "../../shared/words";
import { saleLink } from "../sale/address";
import { Gist } from "../tickets/gist";
import { useSales } from "../tickets/sales";

const FIRST_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 15_000;

/** The wait may last days, and is bounded by the reader's: a hidden tab reads nothing. */
function every({ state }: WaitlistEntry, reads: number): number | undefined {
  return state === "waiting" ? Math.min(FIRST_PAUSE_MS * 1.3 ** reads, LONGEST_PAUSE_MS) : undefined;
}

export function WaitlistPage({ id }: { id: string }) {
  return (
    <SignedIn title={words().waitlist.title}>
      <Following id={id} />
    </SignedIn>
  );
}

function Following({ id }: { id: string }) {
  const load = useLoad(id, () => authorized<WaitlistEntry>(path`/v1/waitlist/${id}`), { every });
  return <Await load={load}>{(entry) => <Entry entry={entry} load={load} />}</Await>;
}

function Entry({ entry, load }: { entry: WaitlistEntry; load: Loaded<WaitlistEntry> }) {
  const { waitlist: text, reservation, refusals, buy } = words();
  const { state, position, reason } = entry;
  const sale = useSales([entry.sale]).sales[entry.sale];
  const [leaving, setLeaving] = useState(false);
  const leave = () => post<WaitlistEntry>(path`/v1/waitlist/${entry.id}/leave`).then(load.replace);
  const news: Record<string, string | undefined> = {
    waiting: sale && text.waiting(span(sale.offer_seconds ?? sale.hold_seconds)),
    offered: text.offered,
    left: text.left,
    lapsed: `${text.lapsed} ${reason && Object.hasOwn(refusals, reason) ? wordFor(refusals, reason) : ""}`,
  };

  return (
    <div class="stack narrow">
      <div class="heading">
        <Title tab={state === "offered" ? text.offered : text.title}>{text.title}</Title>
        <State state={state} />
      </div>
      <section class="card stack status">
        <h2>
          <bdi>{sale?.name ?? entry.sale}</bdi>
        </h2>
        <Gist sale={sale} of={entry} quantity={entry.quantity} />
        {state === "waiting" && position && (
          <p class="countdown">
            <span>{text.position}</span> <strong>{count(position)}</strong>
          </p>
        )}
        <p role="status">{news[state]}</p>
        {state === "waiting" ? (
          <button type="button" class="button more" onClick={() => setLeaving(true)}>
            {text.leave}
          </button>
        ) : entry.reservation ? (
          <a class="button primary more" href={path`#/reservations/${entry.reservation}`}>
            {buy.toHold}
          </a>
        ) : (
          <a class="button more" href={saleLink(entry)}>
            {reservation.again}
          </a>
        )}
      </section>
      {leaving && state === "waiting" && (
        <Dialog title={text.leave} confirm={text.leave} onConfirm={leave} onClose={() => setLeaving(false)}>
          <p>{text.leaveWarning}</p>
        </Dialog>
      )}
    </div>
  );
}
