// The console's routes, and the lowest role that may open each.

import type { ComponentChild } from "preact";
import { route } from "../shared/route";
import { lazy } from "../shared/ui/lazy";
import { Missing } from "../shared/ui/title";
import { ReservationPage } from "./reservations/reservation-page";
import { isAtLeast, type Rank, rank } from "./role";
import { SaleList } from "./sales/sale-list";
import { SalePage } from "./sales/sale-page";
import { Results } from "./search/results";
import { NotAllowed } from "./ui/not-allowed";

const NewSale = lazy(async () => (await import("./editor")).NewSale);
const Refunds = lazy(async () => (await import("./books")).Refunds);
const Ledger = lazy(async () => (await import("./books")).Ledger);
const Webhooks = lazy(async () => (await import("./webhooks/webhooks")).Webhooks);
const Erasure = lazy(async () => (await import("./reservations/erasure")).Erasure);
const Gate = lazy(async () => (await import("./gate/gate")).Gate);

interface Section {
  needs: Rank;
  /** Its name in the menu, if it is there. */
  label?: string;
  page(id?: string, part?: string): ComponentChild;
}

/** By the first part of the route. */
const SECTIONS = new Map<string, Section>([
  ["", { needs: "clerk", label: "Sales", page: () => <SaleList /> }],
  ["new", { needs: "operator", page: () => <NewSale /> }],
  ["sales", { needs: "clerk", page: (id, part) => (id ? <SalePage id={id} part={part} /> : <SaleList />) }],
  ["search", { needs: "clerk", page: () => <Results /> }],
  [
    "reservations",
    { needs: "clerk", page: (id, part) => (id ? <ReservationPage id={id} part={part} /> : <Results />) },
  ],
  ["refunds", { needs: "operator", label: "Refunds", page: () => <Refunds /> }],
  ["ledger", { needs: "operator", label: "Ledger", page: () => <Ledger /> }],
  ["webhooks", { needs: "operator", label: "Webhooks", page: () => <Webhooks /> }],
  ["erasure", { needs: "operator", label: "Erasure", page: () => <Erasure /> }],
  ["gate", { needs: "nobody", label: "Gate", page: (id) => <Gate sale={id} /> }],
]);

export function links(): { part: string; label: string }[] {
  return [...SECTIONS].flatMap(([part, { needs, label }]) => (label && isAtLeast(needs) ? [{ part, label }] : []));
}

export function Page() {
  const [first = rank.value === "inspector" ? "gate" : "", id, part] = route.value.parts;
  const section = SECTIONS.get(first);
  if (!section) return <Missing />;
  return isAtLeast(section.needs) ? section.page(id, part) : <NotAllowed />;
}
