import { useState } from "preact/hooks";
import { submitting } from "../../shared/action";
import { Field } from "../../shared/ui/fields";
import { words } from "../../shared/words";
import type { Place, Sought } from "./address";
import { StationField } from "./station-field";

const NOWHERE: Place = { name: "" };

/** Each field follows `initial` until the reader changes it. */
export function Search({ initial, onSearch }: { initial: Partial<Sought>; onSearch(sought: Sought): void }) {
  const { search } = words();
  const [typed, setTyped] = useState<Partial<Sought>>({});
  const { from = NOWHERE, to = NOWHERE, date = "" } = { ...initial, ...typed };
  const change = (fields: Partial<Sought>) => setTyped((old) => ({ ...old, ...fields }));
  const trimmed = (place: Place) => ({ ...place, name: place.name.trim() });
  const submit = () => onSearch({ ...initial, from: trimmed(from), to: trimmed(to), date });
  return (
    <form class="card search" onSubmit={submitting(submit)}>
      <StationField label={search.from} value={from.name} onChange={(from) => change({ from })} />
      <button type="button" class="button swap" aria-label={search.swap} onClick={() => change({ from: to, to: from })}>
        <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
          <path d="M3 7h13l-3-3M17 13H4l3 3" />
        </svg>
      </button>
      <StationField label={search.to} value={to.name} onChange={(to) => change({ to })} />
      <Field
        label={search.date}
        type="date"
        required
        max="9999-12-31"
        value={date}
        onInput={(event) => change({ date: event.currentTarget.value })}
      />
      <button type="submit" class="button primary">
        {search.find}
      </button>
    </form>
  );
}
