import { useEffect, useState } from "preact/hooks";
import { path } from "../../shared/api/http";
import { PAGE_SIZE, readList } from "../../shared/api/lists";
import type { Reservation, WaitlistEntry } from "../../shared/api/types";
import { useNow } from "../../shared/clock";
import { useGrowing, useLoad } from "../../shared/load";
import { money } from "../../shared/money";
import { deadlinesOf, payBy, segmentOf, segmentsOf, stateOf } from "../../shared/rights";
import { authorized } from "../../shared/session";
import { moment } from "../../shared/times";
import { State } from "../../shared/ui/labels";
import { Await, More, Stalled } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { words } from "../../shared/words";
import { Countdown } from "../countdown";
import { useKeeping } from "../offline/keeping";
import { KeptMeanwhile } from "../offline/kept-tickets";
import { keepOnly } from "../offline/shelf";
import { ownWords, useWares } from "../wares";
import { Disruption } from "./disruption";
import { facesOf } from "./face";
import { Gist } from "./gist";
import { Refunds } from "./refund-news";
import { useSales } from "./sales";
import { PrintButton, Tickets } from "./ticket";

const SHOWN_A_STEP = 20;

function hasTickets({ items }: Reservation): boolean {
  return items.some(({ ticket }) => ticket);
}

export function MyTickets() {
  const { site } = words();
  // The list comes in no useful order, so all of it is read before the newest are shown.
  const list = useGrowing("mine", PAGE_SIZE, (most) => readList<Reservation>("/v1/reservations", {}, most, authorized));
  const entries = useLoad("waiting", () => readList<WaitlistEntry>("/v1/waitlist", {}, PAGE_SIZE, authorized));
  const [shown, setShown] = useState(SHOWN_A_STEP);
  const all = list.data?.items.toSorted((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at)) ?? [];
  const waiting = entries.data?.items.filter(({ state }) => state === "waiting") ?? [];
  const rest = all.length > shown ? { hasMore: true, more: () => setShown(shown + SHOWN_A_STEP) } : list;

  useWares([...all, ...waiting].map(({ from }) => (from ? "train" : "goods")));
  useEffect(() => {
    const ticketed = list.data?.items.filter(hasTickets).map(({ id }) => id);
    if (ticketed && list.data?.next === null) keepOnly(ticketed);
  }, [list.data]);

  return (
    <div class="stack wide narrow">
      <div class="spread no-print">
        <Title>{ownWords().mine}</Title>
        {all.some(hasTickets) && <PrintButton />}
      </div>
      <KeptMeanwhile load={list} />
      <Await load={list}>
        {() =>
          all.length + waiting.length === 0 && (
            <p class="empty">
              {ownWords().none} <a href="#/">{site.home}</a>
            </p>
          )
        }
      </Await>
      {list.data && <Stalled load={entries} />}
      {waiting.map((entry) => (
        <Waiting key={entry.id} entry={entry} />
      ))}
      {all.slice(0, shown).map((reservation) => (
        <Entry key={reservation.id} reservation={reservation} />
      ))}
      <More list={rest} />
    </div>
  );
}

function Waiting({ entry }: { entry: WaitlistEntry }) {
  const sale = useSales([entry.sale]).sales[entry.sale];
  return (
    <section class="card stack entry no-print">
      <Heading name={sale?.name ?? entry.sale} href={path`#/waitlist/${entry.id}`} state={entry.state} />
      <Gist sale={sale} of={entry} quantity={entry.quantity} />
      {entry.position && <p class="hint">{`${words().waitlist.position}: ${entry.position}`}</p>}
    </section>
  );
}

function Entry({ reservation }: { reservation: Reservation }) {
  const { tickets, reservation: text } = words();
  const { id, amount, currency, created_at, reference, items } = reservation;
  const segments = segmentsOf(reservation);
  const { sales, ready } = useSales(segments.map(({ sale }) => sale));
  const now = useNow(deadlinesOf(reservation));
  const state = stateOf(reservation, now);
  const faces = facesOf(reservation, sales);
  useKeeping(reservation, faces, ready);
  const name = segments.map(({ sale }) => sales[sale]?.name ?? sale).join(" + ");
  return (
    <section class="stack">
      <div class="card stack entry no-print">
        <Heading name={name} href={path`#/reservations/${id}`} state={state} />
        {segments.map((segment) => (
          <Gist
            key={`${segment.sale} ${segment.from?.index}`}
            sale={sales[segment.sale]}
            of={segment}
            quantity={items.filter((item) => segmentOf(reservation, item) === segment).length}
          />
        ))}
        {state === "held" && <Countdown label={text.held} until={payBy(reservation)} />}
        <Refunds reservation={reservation} />
        <Disruption reservation={reservation} now={now} />
        <p class="hint">
          {[money(amount, currency), `${text.reference} ${reference}`, tickets.bought(moment(created_at))].join(" · ")}
        </p>
      </div>
      <Tickets faces={faces} />
    </section>
  );
}

function Heading({ name, href, state }: { name: string; href: string; state: string }) {
  return (
    <div class="spread">
      <h2>
        <a class="covering" href={href}>
          <bdi>{name}</bdi>
        </a>
      </h2>
      <State state={state} />
    </div>
  );
}
