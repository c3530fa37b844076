// One way to make a journey, with a link for each way to buy it.

import type { ClassAvailability, Journey } from "../../shared/api/types";
import { money, sum } from "../../shared/money";
import { span } from "../../shared/times";
import { className, State } from "../../shared/ui/labels";
import { words } from "../../shared/words";
import { type Asked, askedFor, orderLink } from "../sale/address";
import { Left } from "../sale/offers";
import { Trip } from "../trip";
import type { Sought } from "./address";
import type { Way } from "./find";

/** Without `sought` it has left, and cannot be bought. */
export function Result({ way, sought }: { way: Way; sought?: Sought }) {
  const { segments } = way;
  const link = (parts: Asked[]) =>
    orderLink({ ...sought?.basket, parts: [...(sought?.basket?.parts ?? []), ...parts] });
  const state = segments.find(({ state }) => state !== "open")?.state ?? "open";
  const [only] = segments.length === 1 ? segments : [];
  return (
    <li class="card run">
      <div>
        <h2>
          <bdi>{segments.map(({ name }) => name).join(" + ")}</bdi>
        </h2>
        <State state={sought ? state : "departed"} />
      </div>
      <div class="stack legs">
        {segments.map((journey, index) => (
          <div key={journey.sale} class="stack legs">
            <Change from={segments[index - 1]} to={journey} inSeat={way.in_seat} />
            <Trip from={journey.from} to={journey.to} />
          </div>
        ))}
      </div>
      {sought && (
        <div class="fares">{only ? <Classes journey={only} link={link} /> : <Together way={way} link={link} />}</div>
      )}
    </li>
  );
}

function Change({ from, to, inSeat }: { from?: Journey; to: Journey; inSeat?: boolean }) {
  const { search } = words();
  if (!from) return null;
  const seconds = (Date.parse(to.from.departs_at ?? "") - Date.parse(from.to.arrives_at ?? "")) / 1000;
  return <p class="hint change">{inSeat ? search.stay(to.from.name) : search.change(to.from.name, span(seconds))}</p>;
}

/** The lowest price at which a class can be had now. */
function lowest({ price, offers = [] }: ClassAvailability): number {
  return Math.min(price, ...offers.filter(({ available }) => available > 0).map(({ price }) => price));
}

function Classes({ journey, link }: { journey: Journey; link(parts: Asked[]): string }) {
  return (
    <>
      {journey.classes.map((each) => {
        const price = money(lowest(each), journey.currency);
        return (
          <a key={each.id} href={link([askedFor({ ...journey, class: each.id })])}>
            <bdi>{className(each.id, each.name)}</bdi>{" "}
            <span class="price">{lowest(each) < each.price ? words().sale.priceFrom(price) : price}</span>{" "}
            <Left {...each} />
          </a>
        );
      })}
    </>
  );
}

/** Starts from each train's cheapest class that has seats. The order's page offers the others. */
function Together({ way: { segments }, link }: { way: Way; link(parts: Asked[]): string }) {
  const cheapest = ({ classes }: Journey) =>
    classes.toSorted((a, b) => Number(a.available === 0) - Number(b.available === 0) || lowest(a) - lowest(b))[0];
  const classes = segments.flatMap((journey) => cheapest(journey) ?? []);
  const scarcest = classes.toSorted((a, b) => a.available - b.available)[0];
  const price = money(sum(classes.map(lowest)), segments[0]?.currency ?? "");
  return (
    <a href={link(segments.map((journey) => askedFor({ ...journey, class: cheapest(journey)?.id })))}>
      {words().search.oneChange} <span class="price">{words().sale.priceFrom(price)}</span>{" "}
      {scarcest && <Left {...scarcest} />}
    </a>
  );
}
