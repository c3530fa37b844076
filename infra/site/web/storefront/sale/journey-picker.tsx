import type { Call, Train } from "../../shared/api/types";
import { useNow } from "../../shared/clock";
import { hasLeft } from "../../shared/sale";
import { shortDay, stopClock, stopDate } from "../../shared/times";
import { Select } from "../../shared/ui/fields";
import { words } from "../../shared/words";
import { alightingStops, boardingStops, type Ends, unservedStop } from "./stops";

interface Props {
  train: Train;
  ends: Ends;
  asked: { from?: number; to?: number };
  onChange(ends: { from?: number; to?: number }): void;
}

export function JourneyPicker({ train, ends: { from, to }, asked, onChange }: Props) {
  const { sale, search } = words();
  const now = useNow(train.stops.map(({ departs_at }) => departs_at));
  const boarding = boardingStops(train);
  const origin = train.stops.find(({ board }) => board !== false);
  const note = origin && boarding[0] && hasLeft(origin, now) && sale.hasLeft(origin.name, boarding[0].name);
  const unserved = unservedStop(train, asked);
  if (!boarding.some(({ index }) => index === from.index)) boarding.unshift(from);

  const times = train.stops.flatMap((stop) => [stop.arrives_at ?? [], stop.departs_at ?? []].flat());
  const overnight = new Set(times.map(stopDate)).size > 1;
  const when = (time: string) => (overnight ? `${shortDay(time)} ${stopClock(time)}` : stopClock(time));
  const option = ({ index, name }: Call, time?: string) => ({
    value: index,
    content: time ? `${name} · ${when(time)}` : name,
  });
  return (
    <section class="card stack">
      <h2>{sale.journey}</h2>
      {unserved && <p class="notice bad">{sale.unserved(unserved.name)}</p>}
      {note && <p class="notice warn">{note}</p>}
      <div class={overnight ? "pair roomy" : "pair"}>
        <Select
          label={search.from}
          value={from.index}
          options={boarding.map((stop) => option(stop, stop.departs_at))}
          onChange={(from) => onChange({ from })}
        />
        <Select
          label={search.to}
          value={to.index}
          options={alightingStops(train, from.index).map((stop) => option(stop, stop.arrives_at))}
          onChange={(to) => onChange({ to })}
        />
      </div>
      <div class="line" aria-hidden="true">
        {Array.from(train.stops.entries(), ([index, { name }]) => (
          <span
            key={index}
            data-stop={index >= from.index && index <= to.index}
            data-leg={index >= from.index && index < to.index}
          >
            <bdi>{name}</bdi>
          </span>
        ))}
      </div>
      <p class="hint">{sale.legs(to.index - from.index, train.stops.length - 1)}</p>
    </section>
  );
}
