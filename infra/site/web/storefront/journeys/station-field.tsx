// A text field that suggests stations, after the ARIA combobox pattern. A <datalist> would not do: the browser
// filters it again, and so hides what the API matched by code or without accents.

import { useEffect, useId, useState } from "preact/hooks";
import { request } from "../../shared/api/http";
import type { Page, Station } from "../../shared/api/types";
import { Field } from "../../shared/ui/fields";
import { words } from "../../shared/words";
import type { Place } from "./address";

const SUGGESTIONS = 8;
/** Longer than between the keys of a word, so that a word in one go is one request. */
const TYPING_PAUSE_MS = 300;
/** Stations come with a new timetable, and one that is not yet suggested can be typed. */
const MAX_AGE_SECONDS = 300;

/** An empty prefix gives the first few of all, as a hint of what to type. */
function useStations(prefix: string | undefined): Station[] {
  const [stations, setStations] = useState<Station[]>([]);
  useEffect(() => {
    if (prefix === undefined) return setStations([]);
    let wanted = true;
    const timer = setTimeout(
      async () => {
        const query = { q: prefix, limit: SUGGESTIONS, max_age: MAX_AGE_SECONDS };
        // Without suggestions the field still takes a name, so a failure needs no message.
        const found = await request<Page<Station>>("/v1/stations", { query }).catch(() => undefined);
        if (wanted) setStations(found?.items ?? []);
      },
      prefix ? TYPING_PAUSE_MS : 0,
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [prefix]);
  return stations;
}

export function StationField({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange(place: Place): void;
}) {
  const list = useId();
  const [open, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const stations = useStations(open ? value.trim() : undefined);
  const expanded = open && stations.length > 0;
  const marked = expanded ? stations[active] : undefined;

  const change = ({ name, station }: Place, suggest: boolean) => {
    onChange({ name, station });
    setOpen(suggest);
    setActive(-1);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    // While an input method is composing, the arrows and Enter are its own.
    if (event.isComposing) return;
    if (event.key === "ArrowDown") {
      setOpen(true);
      setActive(active + 1 < stations.length ? active + 1 : 0);
    } else if (event.key === "ArrowUp") setActive(active > 0 ? active - 1 : stations.length - 1);
    else if (event.key === "Enter" && marked) change(marked, false);
    else if (event.key === "Escape") setOpen(false);
    else return;
    event.preventDefault();
  };

  return (
    <div class="station">
      <Field
        label={label}
        type="text"
        role="combobox"
        required
        pattern=".*\S.*"
        maxLength={200}
        autocomplete="off"
        spellcheck={false}
        placeholder={words().search.station}
        aria-autocomplete="list"
        aria-expanded={expanded}
        aria-controls={list}
        aria-activedescendant={marked && `${list}-${active}`}
        value={value}
        onInput={(event) => change({ name: event.currentTarget.value }, true)}
        onKeyDown={onKeyDown}
        onClick={() => setOpen(true)}
        onBlur={() => setOpen(false)}
      />
      <div id={list} role="listbox" aria-label={words().search.suggestions} hidden={!expanded}>
        {stations.map(({ name, code, station, hint }, index) => (
          <div
            key={`${name} ${code} ${station}`}
            id={`${list}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onMouseDown={(event) => {
              event.preventDefault();
              change({ name, station }, false);
            }}
          >
            <bdi>{name}</bdi> <bdi class="hint">{[code, hint].filter(Boolean).join(" · ")}</bdi>
          </div>
        ))}
      </div>
    </div>
  );
}
