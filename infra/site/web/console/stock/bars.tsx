import type { OwnedSeat } from "../types";
import { kindOf } from "./tally";

interface Props {
  seats: OwnedSeat[];
  /** The width of a seat's column and the height of a leg, in the picture's units. */
  column: number;
  leg: number;
  /** The thickness of a bar, and how far short of its stops it ends. */
  thickness: number;
  inset: number;
}

/**
 * A bar down a seat's column for each of its owners, from their stop to their stop. Those who follow one another
 * in a seat take turns at two tones. There is one path for each colour, so 10,000 seats are still a few elements.
 */
export function Bars({ seats, column, leg, thickness, inset }: Props) {
  const paths: Record<string, string> = {};
  seats.forEach(({ owners }, index) => {
    owners
      .toSorted((a, b) => a.from - b.from)
      .forEach((owner, turn) => {
        const { from, to } = owner;
        const look = `${kindOf(owner)}${turn % 2 === 1 ? " next" : ""}`;
        paths[look] = `${paths[look] ?? ""}M${(index + 0.5) * column} ${from * leg + inset}V${to * leg - inset}`;
      });
  });
  return (
    <g class="bars" stroke-width={thickness}>
      {Object.entries(paths).map(([look, d]) => (
        <path key={look} class={look} d={d} />
      ))}
    </g>
  );
}
