// The trains that make a journey on one day: those still to come, and then those that have left.

import { useRef, useState } from "preact/hooks";
import { useNow } from "../../shared/clock";
import { useLoad } from "../../shared/load";
import { go, route } from "../../shared/route";
import { addDays, stopDay } from "../../shared/times";
import { Await, More } from "../../shared/ui/notice";
import { Missing, Title } from "../../shared/ui/title";
import { words } from "../../shared/words";
import { orderLink } from "../sale/address";
import { readSought, type Sought, searchLink } from "./address";
import { findWays, leavesAt, type Way } from "./find";
import { NoTrain } from "./no-train";
import { Result } from "./result";
import { Search } from "./search";

const SHOWN_A_STEP = 30;

export function Journeys() {
  const sought = readSought(route.value.query);
  return sought ? <Results sought={sought} /> : <Missing />;
}

function Results({ sought }: { sought: Sought }) {
  const { search } = words();
  const { from, to, date, basket } = sought;
  const address = searchLink(sought);
  // Whoever repeats a search wants to know what has changed.
  const repeated = useRef<string>(undefined);
  const found = useLoad(address, () => findWays(sought, repeated.current === address));
  const searchAgain = (next: Sought) => {
    if (searchLink(next) !== address) return go(searchLink(next));
    repeated.current = address;
    found.reload();
  };
  return (
    <div class="stack wide">
      {basket && basket.parts.length > 0 ? (
        <p class="notice good">
          {search.adding} <a href={orderLink(basket)}>{search.backToOrder}</a>
        </p>
      ) : (
        basket?.replaces && <p class="notice good">{search.replacing}</p>
      )}
      <Search key={address} initial={sought} onSearch={searchAgain} />
      <div class="spread">
        <div>
          <Title>{`${from.name} → ${to.name}`}</Title>
          <p class="hint">{stopDay(date)}</p>
        </div>
        <div class="actions">
          <a class="button small" href={searchLink({ ...sought, date: addDays(date, -1) })}>
            {search.earlier}
          </a>
          <a class="button small" href={searchLink({ ...sought, date: addDays(date, 1) })}>
            {search.later}
          </a>
        </div>
      </div>
      <Await load={found}>{(ways) => <Ways key={address} ways={ways} sought={sought} />}</Await>
    </div>
  );
}

function Ways({ ways, sought }: { ways: Way[]; sought: Sought }) {
  const now = useNow(ways.map(leavesAt));
  const gone = ways.filter((way) => leavesAt(way) <= now);
  const toCome = ways.filter((way) => !gone.includes(way));
  return (
    <>
      {toCome.length > 0 ? (
        <List ways={toCome} sought={sought} />
      ) : (
        <NoTrain sought={sought} allLeft={gone.length > 0} />
      )}
      {gone.length > 0 && (
        <details class="gone">
          <summary>{`${words().search.left} (${gone.length})`}</summary>
          <List ways={gone} />
        </details>
      )}
    </>
  );
}

function List({ ways, sought }: { ways: Way[]; sought?: Sought }) {
  const [shown, setShown] = useState(SHOWN_A_STEP);
  return (
    <div class="stack">
      <ul class="runs">
        {ways.slice(0, shown).map((way) => (
          <Result
            key={way.segments.map(({ sale, from, to }) => [sale, from.index, to.index]).join()}
            way={way}
            sought={sought}
          />
        ))}
      </ul>
      <More list={{ hasMore: ways.length > shown, more: () => setShown(shown + SHOWN_A_STEP) }} />
    </div>
  );
}
