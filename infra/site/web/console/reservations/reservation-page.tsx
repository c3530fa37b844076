// One reservation: what it is for, all that has happened to it, and what can be done with it.

import { path } from "../../shared/api/http";
import type { Contact } from "../../shared/api/types";
import { serverNow } from "../../shared/clock";
import { useLoad } from "../../shared/load";
import { money } from "../../shared/money";
import { canExchange } from "../../shared/rights";
import { moment } from "../../shared/times";
import { Between, Facts, State } from "../../shared/ui/labels";
import { lazy } from "../../shared/ui/lazy";
import { Title } from "../../shared/ui/title";
import { admin } from "../api";
import { SaleName } from "../sales/sale-name";
import { stopMoment } from "../text";
import type { FullReservation } from "../types";
import { Live } from "../ui/live";
import { Exchanges } from "./exchanges";
import { type Part, partsOf } from "./parts";
import { Records } from "./records";
import { Steps } from "./steps";
import type { StepProps } from "./tasks/step";

const REFRESH_MS = 5_000;
/** Tickets come with the order, and at the counter someone is waiting for them. */
const QUEUED_REFRESH_MS = 1_000;

const Tickets = lazy(async () => (await import("./tickets")).Tickets);
const ExchangeChoice = lazy(async () => (await import("./exchange-choice")).ExchangeChoice);

export function ReservationPage({ id, part }: { id: string; part?: string }) {
  const every = ({ order }: FullReservation) => (order ? REFRESH_MS : QUEUED_REFRESH_MS);
  const load = useLoad(id, () => admin<FullReservation>(path`/reservations/${id}`), { every });
  return (
    <Live load={load} everyMs={REFRESH_MS}>
      {(reservation) => <Content reservation={reservation} part={part} onChange={load.replace} />}
    </Live>
  );
}

function Content({ reservation, part, onChange }: Omit<StepProps, "onClose"> & { part?: string }) {
  if (part === "tickets") return <Tickets reservation={reservation} />;
  if (part === "exchange" && canExchange(reservation, serverNow())) return <ExchangeChoice reservation={reservation} />;
  return (
    <>
      <div class="heading">
        <Title>{`Reservation ${reservation.reference}`}</Title>
        <State state={reservation.state} />
      </div>
      <Steps reservation={reservation} onChange={onChange} />
      <Overview reservation={reservation} />
      <Records reservation={reservation} />
    </>
  );
}

function Overview({ reservation }: { reservation: FullReservation }) {
  const { state, currency, contact, replaces, credit, fee, free_refund_until } = reservation;
  return (
    <section class="card stack overview" aria-label="Overview">
      {reservation.disrupted && (
        <p class="notice warn">
          This journey is disrupted.
          {free_refund_until && ` Its buyer may refund or exchange it with no fee until ${moment(free_refund_until)}.`}
        </p>
      )}
      <Exchanges reservation={reservation} />
      {Array.from(partsOf(reservation).entries(), ([index, part]) => (
        <PartFacts key={index} {...part} />
      ))}
      <Facts
        look="tiles"
        facts={[
          ["Buyer", <bdi key="buyer">{reservation.buyer}</bdi>],
          ["Booked", moment(reservation.created_at)],
          ["Held until", state === "held" && moment(reservation.expires_at, "medium")],
          [replaces ? "Amount, after credit and fee" : "Amount", money(reservation.amount, currency)],
          ["Credit", replaces && money(credit ?? 0, currency)],
          ["Exchange fee", replaces && money(fee ?? 0, currency)],
          ["Id", <code key="id">{reservation.id}</code>],
          ["Order", reservation.order ? <code>{reservation.order.id}</code> : "Queued"],
        ]}
      />
      {contact && <ContactFacts {...contact} />}
      {Object.keys(reservation.metadata ?? {}).length > 0 && (
        <Facts look="tiles" facts={Object.entries(reservation.metadata ?? {})} />
      )}
    </section>
  );
}

function timeOf(time?: string, bought?: string) {
  if (!time) return undefined;
  return (
    <>
      {stopMoment(time)}
      {bought && <p class="hint">Bought as {stopMoment(bought)}</p>}
    </>
  );
}

function PartFacts({ sale, from, to, offer, ...part }: Part) {
  return (
    <Facts
      look="tiles"
      facts={[
        [from ? "Train" : "Sale", <SaleName key="sale" id={sale} />],
        ["Journey", from && <Between from={from} to={to} />],
        ["Departs", timeOf(from?.departs_at, from?.was_departs_at)],
        ["Arrives", timeOf(to?.arrives_at, to?.was_arrives_at)],
        ["Class", part.class],
        ["Offer", offer],
      ]}
    />
  );
}

function ContactFacts({ name, email, phone, address }: Contact) {
  const place = address && [...address.lines, address.city, address.region, address.postal_code, address.country];
  return (
    <Facts
      look="tiles"
      facts={[
        ["Contact", name],
        ["Email", email],
        ["Phone", phone],
        ["Address", place?.filter(Boolean).join(", ")],
      ]}
    />
  );
}
