// Where to sit: a wish, or exact seats from a map that follows what others buy.

import { useEffect, useState } from "preact/hooks";
import { path } from "../../shared/api/http";
import { PAGE_SIZE, readList } from "../../shared/api/lists";
import type { Carriage, Seat, Train } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { capacity } from "../../shared/sale";
import { Choices } from "../../shared/ui/fields";
import { Legend } from "../../shared/ui/labels";
import { Await } from "../../shared/ui/notice";
import { count, words } from "../../shared/words";
import type { Editing, Wish } from "./draft";
import { type Drawn, SeatMap } from "./seat-map";
import { chooseJourney, type Ends } from "./stops";

const REFRESH_MS_A_PAGE = 3_000;

type Listed = Seat & { available: boolean };
type Props = { train: Train; classId: string; ends: Ends } & Editing;

export function Seats(props: Props) {
  const { seats } = words();
  const { train, classId, draft, edit } = props;
  const carriages = train.classes.find(({ id }) => id === classId)?.carriages ?? [];
  const wishes: Wish[] = carriages.some(({ layout }) => layout) ? ["any", "window", "aisle", "map"] : ["any", "map"];
  const options = wishes.map((value) => ({ value, content: seats.wishes[value] }));
  const wish = wishes.includes(draft.wish) ? draft.wish : "any";
  return (
    <section class="card stack">
      <h2>{seats.title}</h2>
      <Choices label={seats.title} look="chips" value={wish} options={options} onChange={(wish) => edit({ wish })} />
      {wish === "map" ? (
        <Picker key={classId} {...props} carriages={carriages} />
      ) : (
        <p class="hint">{seats.wishNote}</p>
      )}
    </section>
  );
}

function useSeats(train: Train, classId: string, { from, to }: Ends, live: boolean) {
  const query = { class: classId, from: from.index, to: to.index };
  const read = async () => (await readList<Listed>(path`/v1/sales/${train.id}/seats`, query, capacity(train))).items;
  const every = (seats: Listed[]) => (live ? REFRESH_MS_A_PAGE * Math.ceil(seats.length / PAGE_SIZE) : undefined);
  // A list that is read only once is read again when the sale changes, since carriages may have been added.
  return useLoad(JSON.stringify([query, live || train.revision]), read, { every });
}

function same(a: Seat, b: Seat): boolean {
  return a.carriage === b.carriage && a.seat === b.seat;
}

function Picker({ train, classId, ends, carriages, draft, edit }: Props & { carriages: Carriage[] }) {
  const text = words().seats;
  const seats = useSeats(train, classId, ends, true);
  // A seat that is free for this journey but not for the whole route has another passenger before or after.
  const wholeRoute = useSeats(train, classId, chooseJourney(train), false).data;
  const [shown, setShown] = useState(draft.seats[0]?.carriage);
  const firstFree = seats.data?.find(({ available }) => available)?.carriage;
  useEffect(() => setShown((old) => old ?? firstFree), [firstFree]);
  const carriage = carriages.find(({ name }) => name === (shown ?? firstFree)) ?? (carriages[0] as Carriage);

  const isChosen = (seat: Seat) => draft.seats.some((chosen) => same(chosen, seat));
  const lost = draft.seats.filter((chosen) => !seats.data?.some((seat) => seat.available && same(seat, chosen)));
  const toggle = (seat: Seat) => {
    const others = draft.seats.filter((chosen) => ![seat, ...lost].some((gone) => same(gone, chosen)));
    edit({ seats: isChosen(seat) ? others : [...others, seat] });
  };
  const draw = (seat: Listed, index: number): Drawn[] => {
    if (seat.carriage !== carriage.name) return [];
    const free = wholeRoute?.[index]?.available === false ? "shared" : "free";
    return [{ seat: seat.seat, kind: !seat.available ? "taken" : isChosen(seat) ? "chosen" : free }];
  };
  const option = (all: Listed[], name: string) => {
    const left = all.filter((seat) => seat.carriage === name && seat.available).length;
    const content = (
      <>
        {text.carriageNamed(name)} <span class="left">{words().sale.left(count(left))}</span>
      </>
    );
    return { value: name, content };
  };

  return (
    <Await load={seats}>
      {(all) => (
        <>
          {carriages.length > 1 && (
            <Choices
              label={text.carriage}
              look="carriages"
              value={carriage.name}
              options={carriages.map(({ name }) => option(all, name))}
              onChange={setShown}
            />
          )}
          <SeatMap
            key={carriage.name}
            carriage={carriage}
            seats={all.flatMap(draw)}
            onToggle={(seat) => toggle({ carriage: carriage.name, seat })}
          />
          <Legend entries={text.kinds} />
          <p class="hint" role="status">
            {lost.length > 0 ? text.lost : text.chosen(draft.seats.length, draft.passengers.length)}
          </p>
        </>
      )}
    </Await>
  );
}
