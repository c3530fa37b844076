// Narrowing a list of sales. The server does the searching, so a sale is found however many there are.

import { useEffect, useState } from "preact/hooks";
import type { Query } from "../../shared/api/http";
import { Field } from "../../shared/ui/fields";

const TYPING_PAUSE_MS = 250;
const DATE = /(?<=^|\s)(\d{4})[-/.](0?[1-9]|1[0-2])[-/.](0?[1-9]|[12]\d|3[01])(?=\s|$)/;

export interface Filter {
  words: string;
  /** The day on which a train sets out, as `2030-03-06`. */
  date?: string;
}

/** A date among the words counts as the date, unless one was picked. */
export function asQuery({ words, date }: Filter): Query {
  const [, year, month = "", day = ""] = words.match(DATE) ?? [];
  const typedDate = year && `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  const rest = words.replace(DATE, "").trim();
  return { q: rest || undefined, date: date || typedDate };
}

export function FilterFields({ filter, onChange }: { filter: Filter; onChange(filter: Filter): void }) {
  const [words, setWords] = useState(filter.words);
  useEffect(() => {
    if (words === filter.words) return undefined;
    const timer = setTimeout(() => onChange({ ...filter, words }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [words, filter, onChange]);

  return (
    <div class="pair">
      <Field
        label="Name, number or id"
        type="search"
        maxLength={200}
        value={words}
        onInput={({ currentTarget }) => setWords(currentTarget.value)}
      />
      <Field
        label="Day of departure"
        type="date"
        max="9999-12-31"
        defaultValue={filter.date}
        onChange={({ currentTarget }) => onChange({ words, date: currentTarget.value || undefined })}
      />
    </div>
  );
}
