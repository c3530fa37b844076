// Exact seats on one train, from a map that follows what others buy.

import { useEffect, useState } from "preact/hooks";
import { PAGE_SIZE } from "../../shared/api/lists";
import type { Carriage, Reservation, Seat, Train } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { isSameSeat, type ListedSeat, readSeats } from "../../shared/seats";
import { Choices } from "../../shared/ui/fields";
import { Legend } from "../../shared/ui/labels";
import { Await } from "../../shared/ui/notice";
import { count, words } from "../../shared/words";
import { chosenSeats, type Editing, seatingOf } from "./draft";
import type { Part } from "./parts";
import { type Drawn, SeatMap } from "./seat-map";
import { chooseJourney, type Ends } from "./stops";

const REFRESH_MS_A_PAGE = 3_000;

interface Props extends Editing {
  part: Part;
  train: Train;
  ends: Ends;
  carriages: Carriage[];
  /** The reservation that is being exchanged. */
  old?: Reservation;
}

function useSeats(train: Train, classId: string, { from, to }: Ends, live: boolean, old?: Reservation) {
  const query = { class: classId, from: from.index, to: to.index };
  const read = () => readSeats({ train, ...query }, old);
  const every = (seats: ListedSeat[]) => (live ? REFRESH_MS_A_PAGE * Math.ceil(seats.length / PAGE_SIZE) : undefined);
  // A list that is read only once is read again when the sale changes, since carriages may have been added.
  return useLoad(JSON.stringify([query, live || train.revision]), read, { every });
}

export function SeatPicker({ part, train, ends, carriages, old, draft, edit }: Props) {
  const text = words().seats;
  const { classId } = part;
  const picked = chosenSeats(draft, part);
  const seats = useSeats(train, classId, ends, true, old);
  // A seat that is free for this journey but not for the whole route has another passenger before or after.
  const wholeRoute = useSeats(train, classId, chooseJourney(train), false, old).data;
  const [shown, setShown] = useState(picked[0]?.carriage);
  const firstFree = seats.data?.find(({ available }) => available)?.carriage;
  useEffect(() => setShown((earlier) => earlier ?? firstFree), [firstFree]);
  const carriage = carriages.find(({ name }) => name === (shown ?? firstFree)) ?? (carriages[0] as Carriage);

  const isChosen = (seat: Seat) => picked.some((chosen) => isSameSeat(chosen, seat));
  const lost = picked.filter((chosen) => !seats.data?.some((seat) => seat.available && isSameSeat(seat, chosen)));
  // Each passenger keeps their own seat. A new one goes to the first who has none, or else to the last.
  const toggle = (seat: Seat) => {
    const seating = seatingOf(part);
    const dropped = (own?: Seat) => own && [seat, ...lost].some((gone) => isSameSeat(gone, own));
    const places = draft.passengers.map(({ seats }) => (dropped(seats[seating]) ? undefined : seats[seating]));
    if (!isChosen(seat)) places[places.includes(undefined) ? places.indexOf(undefined) : places.length - 1] = seat;
    const passengers = draft.passengers.map((each, i) => ({ ...each, seats: { ...each.seats, [seating]: places[i] } }));
    edit({ passengers });
  };
  const draw = (seat: ListedSeat, index: number): Drawn[] => {
    if (seat.carriage !== carriage.name) return [];
    const free = wholeRoute?.[index]?.available === false ? "shared" : "free";
    return [{ seat: seat.seat, kind: !seat.available ? "taken" : isChosen(seat) ? "chosen" : free }];
  };
  const option = (all: ListedSeat[], name: string) => {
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
            {lost.length > 0 ? text.lost : text.chosen(picked.length, draft.passengers.length)}
          </p>
        </>
      )}
    </Await>
  );
}
