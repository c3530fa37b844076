// Definitions for tests to start from.

export function inSeconds(seconds: number): string {
  return new Date(Date.now() + seconds * 1000).toISOString();
}

export function drop(changes: object = {}): object {
  const classes = [{ id: "brass", stock: 5, price: 4990 }];
  return { kind: "goods", name: "Signal lamp", currency: "EUR", opens_at: inSeconds(-60), classes, ...changes };
}

/** The date on which `train` leaves, and the one on which it ends its run. */
export const [FIRST_DAY, SECOND_DAY] = ["2099-03-06", "2099-03-07"];

export function carriages(...seats: number[]): object[] {
  const cars = seats.map((count, index) => ({ name: String(index + 1), seats: count, layout: "AB_CD" }));
  return [{ id: "second", carriages: cars, leg_fares: [1999, 3000, 2500] }];
}

/** Runs overnight, and into another time zone at its last stop. */
export function train(changes: object = {}): object {
  const stops = [
    { name: "Zürich", code: "ZRH", departs_at: `${FIRST_DAY}T19:40:00+01:00` },
    { name: "Wien", arrives_at: `${FIRST_DAY}T23:30:00+01:00`, departs_at: `${FIRST_DAY}T23:45:00+01:00` },
    { name: "Budapest", arrives_at: `${SECOND_DAY}T02:20:00+01:00`, departs_at: `${SECOND_DAY}T02:30:00+01:00` },
    { name: "București", arrives_at: `${SECOND_DAY}T15:05:00+02:00` },
  ];
  const terms = { name: "Night line", currency: "EUR", opens_at: inSeconds(-60) };
  return { kind: "train", ...terms, stops, classes: carriages(16, 16), ...changes };
}

/** Four stops, the first of which the train leaves in `seconds`, and the others an hour apart. */
export function stopsFrom(seconds: number): object[] {
  const names = ["Basel", "Olten", "Bern", "Thun"];
  const at = (index: number) => inSeconds(seconds + index * 3600);
  return names.map((name, index) => ({
    name,
    arrives_at: index > 0 ? at(index) : undefined,
    departs_at: index < names.length - 1 ? at(index) : undefined,
  }));
}

/** Goods in these sizes, each with its stock. */
export function sizes(stock: Record<string, number>, price = 4990): object[] {
  return Object.entries(stock).map(([id, stock]) => ({ id, stock, price }));
}

/** A station, and a time on `FIRST_DAY`. */
type At = [name: string, clock: string];

/** A train of one leg and four seats. */
export function run(name: string, from: At, to: At, fare: number, changes: object = {}): object {
  const stops = [
    { name: from[0], departs_at: `${FIRST_DAY}T${from[1]}:00+01:00` },
    { name: to[0], arrives_at: `${FIRST_DAY}T${to[1]}:00+01:00` },
  ];
  return train({ name, stops, classes: [{ ...carriages(4)[0], leg_fares: [fare] }], ...changes });
}
