// Small things that both pages show the same way.

import type { ComponentChildren } from "preact";
import type { Item, Stop } from "../api/types";
import { wordFor, words } from "../words";

export function State({ state }: { state: string }) {
  return (
    <span class="state" data-state={state}>
      {wordFor(words().states, state)}
    </span>
  );
}

export function className(id: string, name?: string | null): string {
  return name ?? wordFor(words().classes, id);
}

export function Between({ from, to }: { from?: Stop; to?: Stop }) {
  return from && to ? (
    <span>
      <bdi>{from.name}</bdi> → <bdi>{to.name}</bdi>
    </span>
  ) : null;
}

/** An item's seat and passenger, or its number if it has neither. */
export function ItemName({ item: { carriage, seat, passenger }, index }: { item: Item; index: number }) {
  return (
    <span>
      {carriage && seat ? words().seats.place(carriage, seat) : words().reservation.item(index + 1)}
      {passenger && " · "}
      {passenger && <bdi>{passenger.name}</bdi>}
    </span>
  );
}

/** Names and their values; those with no value are left out. */
export function Facts({ look = "", facts }: { look?: string; facts: [string, ComponentChildren][] }) {
  const known = facts.filter(([, value]) => value || value === 0);
  return (
    <dl class={`facts ${look}`}>
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The key to a picture's colours, by the class that draws each. */
export function Legend({ entries }: { entries: Record<string, string> }) {
  return (
    <ul class="legend">
      {Object.entries(entries).map(([look, label]) => (
        <li key={look}>
          <span class={`swatch ${look}`} />
          {label}
        </li>
      ))}
    </ul>
  );
}
