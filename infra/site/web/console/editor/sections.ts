// Which fields the form has for a definition, and what it calls them. What is not here is edited as JSON.

import { type Field, isOn, offsetOf, textOf } from "./field";
import { listAt, type Tree, valueAt } from "./tree";

/** A timetable may name a fare for every pair of 129 stops. */
const MOST_NAMED_FARES = 200;

export interface Group {
  /** Names what its fields are about, by id if that has one, so that it is the same before and after a change. */
  title?: string;
  fields: Field[];
  /** It is an entry of a list, from which it may be removed. */
  entry?: { list: string; index: number };
}

export interface Section {
  title: string;
  isOpen?: boolean;
  groups: Group[];
  adding?: { label: string; list: string; blank: Tree }[];
}

export function sectionsOf(tree: Tree): Section[] {
  const isTrain = tree.kind === "train";
  return [
    about(),
    classes(tree, isTrain),
    ...(isTrain ? [stops(tree)] : []),
    passengerTypes(tree),
    terms(tree),
    door(),
  ];
}

export function fieldsOf(tree: Tree): Field[] {
  return sectionsOf(tree).flatMap(({ groups }) => groups.flatMap(({ fields }) => fields));
}

function line(tree: Tree, path: string): string {
  return textOf(tree, { path, kind: "line" }).trim();
}

/** A group for each entry of a list. `fields` is given the entry's path. */
function entries(tree: Tree, list: string, noun: string, fields: (entry: string) => Field[]): Required<Group>[] {
  return listAt(tree, list).map((_, index) => ({
    title: `${noun} ${line(tree, `${list}[${index}].id`) || index + 1}`,
    fields: fields(`${list}[${index}]`),
    entry: { list, index },
  }));
}

function about(): Section {
  const zone = `In this device's time zone, ${Intl.DateTimeFormat().resolvedOptions().timeZone}.`;
  const fields: Field[] = [
    { path: "name", label: "Name", kind: "line", required: true },
    { path: "currency", label: "Currency", kind: "currency", required: true, hint: "Its code, such as EUR." },
    { path: "opens_at", label: "Opens", kind: "moment", required: true, hint: zone },
    { path: "closes_at", label: "Closes", kind: "moment", hint: "Leave it empty to stay open." },
    { path: "description", label: "Description", kind: "paragraph" },
    { path: "image_url", label: "Picture's address", kind: "line" },
    { path: "listed", label: "List it in the storefront", kind: "flag", fallback: true },
  ];
  return { title: "The sale", isOpen: true, groups: [{ fields }] };
}

function classes(tree: Tree, isTrain: boolean): Section {
  const own = entries(tree, "classes", "Class", (entry) => [
    { path: `${entry}.id`, label: "Class id", kind: "line", required: true },
    { path: `${entry}.name`, label: "Shown as", kind: "line" },
    ...(isTrain ? fares(tree, entry) : stock(entry)),
    { path: `${entry}.withdrawn`, label: "Withdrawn from sale", kind: "flag" },
  ]);
  const offersOf = ({ entry }: Required<Group>) => `classes[${entry.index}].offers`;
  return {
    title: "Classes and prices",
    isOpen: true,
    groups: own.flatMap((group) => [
      group,
      ...entries(tree, offersOf(group), `${group.title}, offer`, (entry) => offer(entry, isTrain)),
    ]),
    adding: [
      ...(isTrain ? [] : [{ label: "Add a class", list: "classes", blank: {} }]),
      ...own.map((group) => ({
        label: `Add an offer to ${group.title.replace("C", "c")}`,
        list: offersOf(group),
        blank: {},
      })),
    ],
  };
}

function stock(entry: string): Field[] {
  return [
    { path: `${entry}.stock`, label: "Stock", kind: "whole", required: true, hint: "With what has been sold." },
    { path: `${entry}.price`, label: "Price", kind: "money", required: true },
  ];
}

function fares(tree: Tree, entry: string): Field[] {
  const between = (from: unknown, to: unknown) =>
    `${line(tree, `stops[${from}].name`)} → ${line(tree, `stops[${to}].name`)}`;
  const legs = listAt(tree, `${entry}.leg_fares`).map(
    (_, leg): Field => ({
      path: `${entry}.leg_fares[${leg}]`,
      label: `Leg ${leg + 1}: ${between(leg, leg + 1)}`,
      kind: "money",
      required: true,
    }),
  );
  const named = listAt(tree, `${entry}.fares`)
    .slice(0, MOST_NAMED_FARES)
    .map((_, index): Field => {
      const fare = `${entry}.fares[${index}]`;
      const label = `Whole fare: ${between(valueAt(tree, `${fare}.from`), valueAt(tree, `${fare}.to`))}`;
      return { path: `${fare}.amount`, label, kind: "money", required: true };
    });
  return [
    { path: `${entry}.base_fare`, label: "Base fare", kind: "money", hint: "Added once to the legs." },
    ...legs,
    ...named,
  ];
}

function rate(entry: string, noun: string): Field[] {
  return [
    { path: `${entry}.id`, label: `${noun} id`, kind: "line", required: true },
    { path: `${entry}.name`, label: "Shown as", kind: "line" },
    { path: `${entry}.percent`, label: "Percent of the full price", kind: "whole", required: true },
  ];
}

function offer(entry: string, isTrain: boolean): Field[] {
  const ends: Field = {
    path: `${entry}.until_seconds_before_departure`,
    label: "Ends, in seconds before departure",
    kind: "whole",
  };
  const options: [unknown, string][] = [
    [undefined, "As the sale"],
    [true, "Yes"],
    [false, "No"],
  ];
  return [
    ...rate(entry, "Offer"),
    { path: `${entry}.quota`, label: "Quota", kind: "whole", hint: "Leave it empty for none." },
    ...(isTrain ? [ends] : []),
    { path: `${entry}.refundable`, label: "Refundable", kind: "choice", options },
    { path: `${entry}.exchangeable`, label: "Exchangeable", kind: "choice", options },
  ];
}

function stops(tree: Tree): Section {
  const groups = listAt(tree, "stops").map((_, index): Group => {
    const entry = `stops[${index}]`;
    // A time that the stop lacks has no offset to keep, so it is added as JSON.
    const times = Object.entries({ arrives_at: "Arrives", departs_at: "Departs" }).flatMap(([name, label]): Field[] => {
      const time = valueAt(tree, `${entry}.${name}`);
      return time
        ? [{ path: `${entry}.${name}`, label, kind: "stopTime", required: true, hint: `UTC${offsetOf(time)}` }]
        : [];
    });
    return {
      title: `Stop ${index + 1}`,
      fields: [
        { path: `${entry}.name`, label: "Station", kind: "line", required: true },
        ...times,
        { path: `${entry}.board`, label: "Passengers may board", kind: "flag", fallback: true },
        { path: `${entry}.alight`, label: "Passengers may alight", kind: "flag", fallback: true },
      ],
    };
  });
  return { title: "Stops", groups };
}

function passengerTypes(tree: Tree): Section {
  return {
    title: "Passenger types",
    groups: entries(tree, "passenger_types", "Type", (entry) => rate(entry, "Type")),
    adding: [{ label: "Add a type", list: "passenger_types", blank: {} }],
  };
}

function terms(tree: Tree): Section {
  const refundable = {
    path: "refundable",
    label: "Buyers may refund",
    kind: "flag",
    fallback: tree.kind === "train",
  } as const;
  const fields: Field[] = [
    { path: "hold_seconds", label: "Seconds to pay", kind: "whole", required: true },
    { path: "limit_per_buyer", label: "Limit for each buyer", kind: "whole", hint: "0 is no limit." },
    { path: "refund_fee_percent", label: "Refund fee, in percent", kind: "whole", required: true },
    { path: "exchange_fee", label: "Exchange fee for each item", kind: "money" },
    { path: "offer_seconds", label: "Seconds to pay from the waiting list", kind: "whole" },
    refundable,
    { path: "exchangeable", label: "Buyers may exchange", kind: "flag", fallback: isOn(tree, refundable) },
    { path: "waitlist", label: "Keep a waiting list", kind: "flag" },
    { path: "signed_tickets", label: "Sign tickets, for gates with no signal", kind: "flag" },
    { path: "collect", member: "email", label: "Ask for an email address", kind: "flag" },
    { path: "collect", member: "phone", label: "Ask for a phone number", kind: "flag" },
    { path: "collect", member: "address", label: "Ask for a postal address", kind: "flag" },
  ];
  return { title: "Terms", groups: [{ fields }] };
}

function door(): Section {
  const options: [unknown, string][] = [
    ["none", "None"],
    ["altcha", "Browsers solve one"],
  ];
  const fields: Field[] = [
    {
      path: "spread_seconds",
      label: "Seconds of lottery",
      kind: "whole",
      required: true,
      hint: "0 lets all in at once.",
    },
    { path: "challenge", label: "Challenge", kind: "choice", options },
  ];
  return { title: "The door", groups: [{ fields }] };
}
