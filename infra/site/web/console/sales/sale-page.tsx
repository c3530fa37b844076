// One sale: its heading, and a tab for each thing that the reader's role may do with it.

import type { FunctionComponent } from "preact";
import { path } from "../../shared/api/http";
import type { Sale } from "../../shared/api/types";
import { capacity, isOver, useSale, useSaleState } from "../../shared/sale";
import { moment, stopDay } from "../../shared/times";
import { State } from "../../shared/ui/labels";
import { lazy } from "../../shared/ui/lazy";
import { Title } from "../../shared/ui/title";
import { isAtLeast, type Rank } from "../role";
import { Stock } from "../stock/stock";
import { counted } from "../text";
import type { SaleProps } from "../types";
import { JobProgress } from "../ui/job";
import { Live } from "../ui/live";
import { Audit } from "./audit";
import { Orders } from "./orders";
import { PauseButton } from "./pause-button";
import { Warnings } from "./warnings";

/** As `useSale` reads it. */
const REFRESH_MS = 3_000;

const Counter = lazy(async () => (await import("../counter/counter")).Counter);
const EditSale = lazy(async () => (await import("../editor")).EditSale);
const Blocks = lazy(async () => (await import("../running")).Blocks);
const Disruptions = lazy(async () => (await import("../running")).Disruptions);
const Waiting = lazy(async () => (await import("../running")).Waiting);
const Takings = lazy(async () => (await import("../books")).Takings);

interface Tab {
  part: string;
  label: string;
  needs: Rank;
  Content: FunctionComponent<SaleProps>;
  fits?(sale: Sale): boolean;
}

const TABS: Tab[] = [
  { part: "", label: "Overview", needs: "clerk", Content: Overview },
  { part: "counter", label: "Counter", needs: "clerk", Content: Counter, fits: (sale) => !isOver(sale) },
  { part: "edit", label: "Edit", needs: "operator", Content: EditSale, fits: ({ state }) => state !== "cancelled" },
  { part: "blocks", label: "Blocks", needs: "operator", Content: Blocks, fits: (sale) => !isOver(sale) },
  { part: "disruptions", label: "Disruptions", needs: "operator", Content: Disruptions },
  { part: "waiting", label: "Waiting list", needs: "operator", Content: Waiting, fits: ({ waitlist }) => !!waitlist },
  { part: "takings", label: "Takings", needs: "operator", Content: Takings },
];

export function SalePage({ id, part = "" }: { id: string; part?: string }) {
  const load = useSale(id);
  const sale = load.problem?.code === "not_found" ? undefined : load.data;
  return (
    <div class="stack">
      <Live load={load} everyMs={REFRESH_MS}>
        {(read) => <Heading sale={read} onChange={load.replace} />}
      </Live>
      {sale && <Tabs sale={sale} part={part} />}
      <JobProgress subject={`sale ${id}`} />
      {sale && <Content sale={sale} part={part} onChange={load.replace} />}
    </div>
  );
}

function tabsOf(sale: Sale): Tab[] {
  return TABS.filter(({ needs, fits }) => isAtLeast(needs) && fits?.(sale) !== false);
}

function Tabs({ sale, part }: { sale: Sale; part: string }) {
  return (
    <nav class="tabs" aria-label="This sale">
      {tabsOf(sale).map((tab) => (
        <a key={tab.part} href={path`#/sales/${sale.id}/${tab.part}`} aria-current={tab.part === part && "page"}>
          {tab.label}
        </a>
      ))}
    </nav>
  );
}

function Content({ part, ...props }: SaleProps & { part: string }) {
  const tab = tabsOf(props.sale).find((own) => own.part === part);
  if (!tab) return <p class="empty">That page is not there for this sale, or not for your role.</p>;
  return (
    <>
      <Warnings sale={props.sale.id} />
      <tab.Content {...props} />
    </>
  );
}

function Overview({ sale }: SaleProps) {
  return (
    <>
      <Stock sale={sale} />
      {isAtLeast("operator") && <Audit sale={sale.id} />}
      <Orders sale={sale} />
    </>
  );
}

function describe(sale: Sale): string {
  if (sale.kind === "goods") return counted(capacity(sale), "unit");
  const leaves = sale.stops[0]?.departs_at;
  return `${counted(capacity(sale), "seat")}, ${sale.stops.length} stops${leaves ? ` · ${stopDay(leaves)}` : ""}`;
}

function Heading({ sale, onChange }: SaleProps) {
  return (
    <div class="spread">
      <div>
        <div class="heading">
          <Title>{sale.name}</Title>
          <State state={useSaleState(sale)} />
        </div>
        <p class="hint">
          <code>{sale.id}</code> · {describe(sale)} · opening {moment(sale.opens_at)}
          {sale.closes_at && ` · closing ${moment(sale.closes_at)}`}
          {sale.cancel_reason && ` · cancelled: ${sale.cancel_reason}`}
        </p>
      </div>
      <div class="actions">
        <a class="button small" href={path`/#/sales/${sale.id}`}>
          See in the storefront
        </a>
        <a class="button small" href={path`#/gate/${sale.id}`}>
          Check tickets
        </a>
        {isAtLeast("operator") && <PauseButton sale={sale} onChange={onChange} />}
      </div>
    </div>
  );
}
