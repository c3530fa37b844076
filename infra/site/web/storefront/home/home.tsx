import { useState } from "preact/hooks";
import { path } from "../../shared/api/http";
import type { Drop, Train } from "../../shared/api/types";
import { serverNow } from "../../shared/clock";
import { useLoad } from "../../shared/load";
import { go } from "../../shared/route";
import { stopDate, wallClock } from "../../shared/times";
import { More, Stalled } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { words } from "../../shared/words";
import { Countdown } from "../countdown";
import { searchLink } from "../journeys/address";
import { Search } from "../journeys/search";
import { boardingStops } from "../sale/stops";
import { useWares } from "../wares";
import { DropCard } from "./drop-card";
import { useDrops } from "./drops";
import { TrainRow } from "./train-row";
import { nextTrains } from "./trains";

/** Each drop on show keeps asking for its stock. */
const SHOWN_A_STEP = 6;

export function Home() {
  const { home, site } = words();
  const drops = useDrops();
  const [shown, setShown] = useState(SHOWN_A_STEP);
  // One more than is shown tells whether there are more.
  const departures = useLoad("trains", () => nextTrains(shown + 1));
  const { trains = [], any: hasTrains } = departures.data ?? {};
  const hasDrops = drops.sales.length > 0;
  useWares(hasTrains ? ["train"] : departures.data && hasDrops ? ["goods"] : []);

  if ([drops.load, departures].some(({ data, resting }) => !data && !resting)) {
    return <p class="loading">{site.loading}</p>;
  }
  const more = () => {
    setShown(shown + SHOWN_A_STEP);
    if (trains.length <= shown + SHOWN_A_STEP) departures.reload();
  };
  return (
    <div class="stack wide">
      {hasTrains && <Hero next={trains[0]} nextDrop={drops.next} />}
      {(hasDrops || !hasTrains) && (
        <section class="stack">
          {hasTrains ? <h2>{home.drops}</h2> : <Title>{hasDrops ? home.drops : home.title}</Title>}
          <Drops sales={drops.sales} level={hasTrains ? "h3" : "h2"} />
        </section>
      )}
      <Stalled load={drops.load} />
      {trains.length > 0 && (
        <section class="stack">
          <h2>{home.trains}</h2>
          <ul class="runs">
            {trains.slice(0, shown).map((sale) => (
              <TrainRow key={sale.id} sale={sale} />
            ))}
          </ul>
          <More list={{ hasMore: trains.length > shown, more }} />
        </section>
      )}
      <Stalled load={departures} />
      {!hasDrops && !hasTrains && <p class="empty">{home.nothing}</p>}
    </div>
  );
}

function Hero({ next, nextDrop }: { next?: Train; nextDrop?: Drop }) {
  const { home, sale } = words();
  const leaves = next && boardingStops(next)[0]?.departs_at;
  return (
    <div class="stack">
      {nextDrop && (
        <div class="card spread next-drop">
          <p>
            <span class="hint">{home.nextDrop}</span>{" "}
            <a class="covering" href={path`#/sales/${nextDrop.id}`}>
              <bdi>{nextDrop.name}</bdi>
            </a>
          </p>
          <Countdown label={sale.opensIn} until={nextDrop.opens_at} />
        </div>
      )}
      <section class="hero">
        <div class="stack">
          <Title tab={home.title}>{home.headline}</Title>
          <p>{home.lead}</p>
        </div>
        <SharedSeats />
        <Search
          initial={{ date: stopDate(leaves ?? wallClock(serverNow())) }}
          onSearch={(sought) => go(searchLink(sought))}
        />
      </section>
    </div>
  );
}

function Drops({ sales, level }: { sales: Drop[]; level: "h2" | "h3" }) {
  const [shown, setShown] = useState(SHOWN_A_STEP);
  return (
    <>
      <ul class="drops">
        {sales.slice(0, shown).map((sale) => (
          <DropCard key={sale.id} sale={sale} level={level} />
        ))}
      </ul>
      <More list={{ hasMore: sales.length > shown, more: () => setShown(shown + SHOWN_A_STEP) }} />
    </>
  );
}

/** The headline as a picture: four seats along a route, each carrying one passenger after another. */
function SharedSeats() {
  return (
    <svg class="shared-seats" viewBox="0 0 320 132" aria-hidden="true">
      <path class="rule" d="M8 8v122M84 8v122M160 8v122M236 8v122M312 8v122M8 8h304" />
      <path class="stations" d="M8 8h0M84 8h0M160 8h0M236 8h0M312 8h0" />
      <path class="others" d="M19 38h130M171 38h130M19 64h54M247 64h54M19 90h206M95 116h54M171 116h130" />
      <path class="yours" d="M95 64h130" />
    </svg>
  );
}
