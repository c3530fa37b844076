// Which train or sale to check. An inspector may not list sales, so these are the public ones.

import { useState } from "preact/hooks";
import { path, type Query } from "../../shared/api/http";
import { readList } from "../../shared/api/lists";
import type { Page, Sale } from "../../shared/api/types";
import { serverNow } from "../../shared/clock";
import { useLoad } from "../../shared/load";
import { readSale } from "../../shared/sale";
import { person } from "../../shared/session";
import { addDays, stopDate, wallClock } from "../../shared/times";
import { askToSignIn } from "../../shared/ui/account";
import { Await } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { asQuery, type Filter, FilterFields } from "../sales/filter";
import { stopMoment } from "../text";
import { isId } from "../ui/id";
import { device, type GateSale } from "./device";
import { gateSale } from "./download";

/** Each comes with its whole definition. */
const MOST_SHOWN = 20;

function isUnderWay(sale: Sale): boolean {
  const arrives = sale.kind === "train" ? sale.stops.at(-1)?.arrives_at : undefined;
  return arrives !== undefined && Date.parse(arrives) > serverNow();
}

/** Yesterday's trains that are still under way, today's, goods, and tomorrow's to download beforehand. */
async function nearby(): Promise<Page<Sale>[]> {
  const day = (days: number) => read({ date: addDays(stopDate(wallClock(serverNow())), days) });
  const [yesterday, ...others] = await Promise.all([day(-1), day(0), read({ kind: "goods" }), day(1)]);
  return [{ ...yesterday, items: yesterday.items.filter(isUnderWay) }, ...others];
}

function read(query: Query): Promise<Page<Sale>> {
  return readList("/v1/sales", query, MOST_SHOWN);
}

async function find(filter: Filter): Promise<{ sales: GateSale[]; hasMore: boolean }> {
  const words = filter.words.trim();
  const pages = words || filter.date ? [await read(asQuery(filter))] : await nearby();
  const found = pages.flatMap(({ items }) => items);
  // Only its whole id finds a sale that is not listed.
  const unlisted = found.length === 0 && isId(words) ? await readSale(words).catch(() => undefined) : undefined;
  return { sales: (unlisted ? [unlisted] : found).map(gateSale), hasMore: pages.some(({ next }) => next) };
}

export function SaleChoice() {
  const kept = useLoad("lists", () => device.lists()).data ?? [];
  return (
    <>
      <Title>Gate</Title>
      {kept.length > 0 && (
        <section class="card stack">
          <h2>On this device</h2>
          <Sales sales={kept.map(({ sale }) => sale)} />
        </section>
      )}
      {person.value ? (
        <Finder />
      ) : (
        <button type="button" class="button large primary" onClick={askToSignIn}>
          Sign in to check tickets
        </button>
      )}
    </>
  );
}

function Finder() {
  const [filter, setFilter] = useState<Filter>({ words: "" });
  const load = useLoad(JSON.stringify(filter), () => find(filter));
  return (
    <section class="card stack">
      <h2>Choose what to check</h2>
      <FilterFields filter={filter} onChange={setFilter} />
      {load.problem?.passing ? (
        <p class="notice warn">The server cannot be reached.</p>
      ) : (
        <Await load={load}>
          {({ sales, hasMore }) => (
            <>
              <Sales sales={sales} />
              {sales.length === 0 && <p class="hint">None found. Give a name, a number, a whole id or another day.</p>}
              {hasMore && <p class="hint">There are more. Give a name or a number.</p>}
            </>
          )}
        </Await>
      )}
    </section>
  );
}

function Sales({ sales }: { sales: GateSale[] }) {
  return (
    <ul class="gate-sales">
      {sales.map(({ id, name, departsAt }) => (
        <li key={id}>
          <a href={path`#/gate/${id}`}>
            <bdi>{name}</bdi> <span class="hint">{departsAt ? stopMoment(departsAt) : id}</span>
          </a>
        </li>
      ))}
    </ul>
  );
}
