// Where to sit: a wish, exact seats, or two seats in turn where no one seat is free.

import type { Carriage, Reservation } from "../../shared/api/types";
import { Choices } from "../../shared/ui/fields";
import { lazy } from "../../shared/ui/lazy";
import { words } from "../../shared/words";
import { type Editing, seatingOf, type Wish } from "./draft";
import type { Part } from "./parts";

const SeatPicker = lazy(async () => (await import("./seat-picker")).SeatPicker);

function carriagesOf({ sale, classId }: Part): Carriage[] {
  return (sale.kind === "train" && sale.classes.find(({ id }) => id === classId)?.carriages) || [];
}

export function Seats({ parts, old, ...editing }: { parts: Part[]; old?: Reservation } & Editing) {
  const { seats } = words();
  const { draft, edit } = editing;
  const laidOut = parts.flatMap(carriagesOf).some(({ layout }) => layout);
  const wishes: Wish[] = laidOut ? ["any", "window", "aisle", "map"] : ["any", "map"];
  const options = wishes.map((value) => ({ value, content: seats.wishes[value] }));
  const wish = wishes.includes(draft.wish) ? draft.wish : "any";
  const picker = (part: Part) =>
    part.sale.kind === "train" &&
    part.ends && (
      <div key={seatingOf(part)} class="stack">
        {parts.length > 1 && (
          <h3>
            <bdi>{part.sale.name}</bdi>
          </h3>
        )}
        <SeatPicker
          part={part}
          train={part.sale}
          ends={part.ends}
          carriages={carriagesOf(part)}
          old={old}
          {...editing}
        />
      </div>
    );
  return (
    <section class="card stack">
      <h2>{seats.title}</h2>
      <Choices label={seats.title} look="chips" value={wish} options={options} onChange={(wish) => edit({ wish })} />
      {wish === "map" ? parts.map(picker) : <p class="hint">{seats.wishNote}</p>}
      {wish !== "map" && parts.some(({ stock }) => stock?.with_seat_change) && (
        <div class="notice warn">
          <p>{seats.changeNote}</p>
          <label class="check">
            <input
              type="checkbox"
              checked={draft.seatChange}
              onChange={() => edit({ seatChange: !draft.seatChange })}
            />
            {seats.allowChange}
          </label>
        </div>
      )}
    </section>
  );
}
