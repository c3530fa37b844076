import { useState } from "preact/hooks";
import { path } from "../../shared/api/http";
import { PAGE_SIZE, readList } from "../../shared/api/lists";
import type { Reservation } from "../../shared/api/types";
import { useGrowing } from "../../shared/load";
import { money } from "../../shared/money";
import { authorized } from "../../shared/session";
import { moment } from "../../shared/times";
import { Between, State } from "../../shared/ui/labels";
import { Await, More } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { words } from "../../shared/words";
import { Countdown } from "../countdown";
import { Disruption } from "./disruption";
import { PrintButton, Tickets, useSaleOf } from "./ticket";

const SHOWN_A_STEP = 20;

export function MyTickets() {
  const { tickets, site } = words();
  // The list comes in no useful order, so all of it is read before the newest are shown.
  const list = useGrowing("mine", PAGE_SIZE, (most) => readList<Reservation>("/v1/reservations", {}, most, authorized));
  const [shown, setShown] = useState(SHOWN_A_STEP);
  const all = list.data?.items.toSorted((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at)) ?? [];
  const rest = all.length > shown ? { hasMore: true, more: () => setShown(shown + SHOWN_A_STEP) } : list;
  return (
    <div class="stack wide narrow">
      <div class="spread no-print">
        <Title>{tickets.title}</Title>
        {all.some(({ items }) => items.some(({ ticket }) => ticket)) && <PrintButton />}
      </div>
      <Await load={list}>
        {() =>
          all.length === 0 && (
            <p class="empty">
              {tickets.none} <a href="#/">{site.home}</a>
            </p>
          )
        }
      </Await>
      {all.slice(0, shown).map((reservation) => (
        <Entry key={reservation.id} reservation={reservation} />
      ))}
      <More list={rest} />
    </div>
  );
}

function Entry({ reservation }: { reservation: Reservation }) {
  const { id, state, amount, currency, created_at, expires_at } = reservation;
  const name = useSaleOf(reservation)?.name ?? reservation.sale;
  return (
    <section class="stack">
      <div class="card entry spread no-print">
        <div>
          <h2>
            <a class="covering" href={path`#/reservations/${id}`}>
              <bdi>{name}</bdi>
            </a>
          </h2>
          <Between from={reservation.from} to={reservation.to} />
          <p class="hint">
            {moment(created_at)} · {money(amount, currency)}
          </p>
        </div>
        {state === "held" && <Countdown label={words().reservation.held} until={expires_at} />}
        <State state={state} />
      </div>
      <Disruption reservation={reservation} />
      <Tickets reservation={reservation} saleName={name} />
    </section>
  );
}
