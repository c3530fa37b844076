import { useRef } from "preact/hooks";
import type { Problem } from "../../shared/api/problem";
import { Field, Select } from "../../shared/ui/fields";
import { words } from "../../shared/words";
import {
  type Editing,
  listsPassengers,
  mostPassengers,
  NOBODY,
  needsDocuments,
  type Traveller,
  typesOf,
} from "./draft";
import type { Part } from "./parts";

/** The index of the passenger whose document the API refused. */
export function conflictIn(problem?: Problem): number | undefined {
  const index =
    problem?.code === "passenger_conflict" ? problem.more.field?.match(/^passengers\[(\d+)]/)?.[1] : undefined;
  return index === undefined ? undefined : Number(index);
}

interface Props extends Editing {
  parts: Part[];
  /** Their number cannot change. */
  fixed: boolean;
  problem?: Problem;
}

export function Passengers({ parts, fixed, problem, draft, edit }: Props) {
  const text = words().passengers;
  const { passengers } = draft;
  const add = useRef<HTMLButtonElement>(null);
  const full = passengers.length >= mostPassengers(parts);
  const realName = needsDocuments(parts);
  const types = typesOf(parts).map(({ id, name }) => ({ value: id, content: name ?? id }));
  const mixed = passengers.some(({ type }) => type) && passengers.some(({ type }) => !type);

  const change = (index: number, fields: Partial<Traveller>) =>
    edit({ passengers: passengers.map((old, i) => (i === index ? { ...old, ...fields } : old)) });
  const remove = (index: number) => {
    edit({ passengers: passengers.toSpliced(index, 1) });
    add.current?.focus();
  };
  const rules = { pattern: ".*\\S.*", autocomplete: "off" };

  return (
    <section class="card stack">
      <h2>{text.title}</h2>
      <p class="hint">{realName ? text.realName : mixed ? text.nameNeeded : text.optional}</p>
      {Array.from(passengers.entries(), ([index, { name, document, type }]) => (
        <fieldset key={index} class="passenger" aria-label={text.numbered(index + 1)}>
          <span class="number">{index + 1}</span>
          <div class="pair">
            <Field
              label={text.name}
              {...rules}
              required={realName || (listsPassengers(draft) && !type)}
              dir="auto"
              maxLength={100}
              value={name}
              onInput={(event) => change(index, { name: event.currentTarget.value })}
            />
            {realName && (
              <Field
                label={text.document}
                {...rules}
                required
                error={conflictIn(problem) === index ? text.checkNumber : undefined}
                maxLength={64}
                spellcheck={false}
                value={document}
                onInput={(event) => change(index, { document: event.currentTarget.value })}
              />
            )}
            {types.length > 0 && (
              <Select
                label={text.type}
                value={type}
                options={[{ value: "", content: text.fullFare }, ...types]}
                onChange={(type) => change(index, { type })}
              />
            )}
          </div>
          {passengers.length > 1 && !fixed && (
            <button
              type="button"
              class="button plain"
              aria-label={text.remove(index + 1)}
              onClick={() => remove(index)}
            >
              <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
                <path d="m5 5 10 10M15 5 5 15" />
              </svg>
            </button>
          )}
        </fieldset>
      ))}
      {!fixed && (
        <div>
          <button
            ref={add}
            type="button"
            class="button small"
            aria-disabled={full}
            onClick={() => full || edit({ passengers: [...passengers, NOBODY] })}
          >
            {text.add}
          </button>
        </div>
      )}
    </section>
  );
}
