import { useState } from "preact/hooks";
import type { Stop } from "../../shared/api/types";
import { stopClock } from "../../shared/times";
import { changeSale } from "../sales/change";
import { stopMoment } from "../text";
import type { TrainProps } from "../types";
import { Input, Menu } from "../ui/form";
import { Table } from "../ui/table";
import { type Closing, Opener, Task } from "../ui/task";

const MOST_MINUTES = 7 * 24 * 60;
/** A journey that moves by this much is disrupted. */
const DISRUPTING_MINUTES = 60;
/** Of `2030-03-06T09:00:00`, after which come any fraction and the offset. */
const CLOCK_LENGTH = 19;

/** The stop's own clock moves on, and its offset stays. */
function later(time: string | undefined, minutes: number): string | undefined {
  if (!time) return time;
  const moved = new Date(Date.parse(`${time.slice(0, CLOCK_LENGTH)}Z`) + minutes * 60_000);
  return moved.toISOString().slice(0, CLOCK_LENGTH) + time.slice(CLOCK_LENGTH);
}

function delayed(stop: Stop, minutes: number): Stop {
  return { ...stop, arrives_at: later(stop.arrives_at, minutes), departs_at: later(stop.departs_at, minutes) };
}

export function Timetable({ train, onChange }: TrainProps) {
  return (
    <section class="card stack">
      <div class="spread">
        <h2>Times</h2>
        <Opener label="Delay">{(close) => <Delay train={train} onChange={onChange} onClose={close} />}</Opener>
      </div>
      <details>
        <summary>The {train.stops.length} stops</summary>
        <Table
          label="Stops"
          rows={train.stops}
          columns={{
            Stop: ({ name }) => <bdi>{name}</bdi>,
            Arrives: ({ arrives_at }) => arrives_at && stopMoment(arrives_at),
            Departs: ({ departs_at }) => departs_at && stopMoment(departs_at),
          }}
        />
      </details>
    </section>
  );
}

function Delay({ onChange, onClose, ...props }: TrainProps & Closing) {
  // Counted from the times as they were when the dialog opened, so that a repeat does not delay twice.
  const [train] = useState(props.train);
  const [from, setFrom] = useState(0);
  const [text, setText] = useState("");
  const minutes = Math.abs(Number(text)) <= MOST_MINUTES ? Math.trunc(Number(text)) : 0;
  const stops = train.stops.map((stop, index) => (index < from ? stop : delayed(stop, minutes)));

  const change = (time?: string) =>
    time && (
      <>
        {stopClock(time)} → <strong>{stopClock(later(time, minutes) ?? "")}</strong>
      </>
    );
  return (
    <Task
      title="Delay this train"
      confirm="Change the times"
      onConfirm={() => changeSale(train, { stops }).then(onChange)}
      onClose={onClose}
    >
      <div class="pair">
        <Input
          label="Minutes"
          name="minutes"
          type="number"
          required
          min={-MOST_MINUTES}
          max={MOST_MINUTES}
          hint="Added to any earlier delay. Below 0 makes up time."
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
        <Menu
          label="From"
          name="from"
          value={from}
          options={train.stops.map(({ name }, index) => [index, name])}
          onChange={setFrom}
        />
      </div>
      {Math.abs(minutes) >= DISRUPTING_MINUTES && (
        <p class="notice warn">
          Whoever's journey is then an hour or more from what they bought may refund or exchange it with no fee.
        </p>
      )}
      <Table
        label="New times"
        rows={minutes === 0 ? [] : train.stops.slice(from)}
        columns={{
          Stop: ({ name }) => <bdi>{name}</bdi>,
          Arrives: ({ arrives_at }) => change(arrives_at),
          Departs: ({ departs_at }) => change(departs_at),
        }}
      />
    </Task>
  );
}
