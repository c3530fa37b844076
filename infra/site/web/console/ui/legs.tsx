import type { Stop } from "../../shared/api/types";
import { Menu } from "./form";

/** The indexes of two stops. */
export interface Legs {
  from: number;
  to: number;
}

/** From the first stop that takes passengers on to the last that lets them off. */
export function wholeRoute(stops: Stop[]): Legs {
  return {
    from: stops.findIndex(({ board }) => board !== false),
    to: stops.findLastIndex(({ alight }) => alight !== false),
  };
}

export function LegsFields({ stops, legs, onChange }: { stops: Stop[]; legs: Legs; onChange(legs: Legs): void }) {
  const options = stops.map(({ name }, index): [number, string] => [index, name]);
  return (
    <>
      <Menu
        label="From"
        name="from"
        value={legs.from}
        options={options.slice(0, -1)}
        onChange={(from) => onChange({ from, to: Math.max(legs.to, from + 1) })}
      />
      <Menu
        label="To"
        name="to"
        value={legs.to}
        options={options.slice(legs.from + 1)}
        onChange={(to) => onChange({ ...legs, to })}
      />
    </>
  );
}
