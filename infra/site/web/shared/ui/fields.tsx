import type { ComponentChildren, ComponentProps } from "preact";
import { useId } from "preact/hooks";

interface Labelled {
  label: string;
  hint?: string;
  /** What is wrong with its value. It takes the hint's place. */
  error?: string;
}

export function Field({ label, hint, error, ...input }: Labelled & ComponentProps<"input">) {
  const id = useId();
  const note = error ?? hint;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input id={id} aria-describedby={note && `${id}-hint`} aria-invalid={error ? true : undefined} {...input} />
      {note && (
        <p id={`${id}-hint`} class={error ? "hint error" : "hint"}>
          {note}
        </p>
      )}
    </div>
  );
}

interface Choosing<T> {
  label: string;
  value: T;
  options: { value: T; content: ComponentChildren }[];
  onChange(value: T): void;
}

export function Select<T extends string | number>({ label, value, options, onChange }: Choosing<T>) {
  const id = useId();
  const choose = (index: number) => {
    const option = options[index];
    if (option) onChange(option.value);
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => choose(event.currentTarget.selectedIndex)}>
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.content}
          </option>
        ))}
      </select>
    </div>
  );
}

/** Radio buttons, drawn as the style sheet's `look` says. */
export function Choices<T extends string>({ label, look, value, options, onChange }: Choosing<T> & { look: string }) {
  const name = useId();
  return (
    <div class={`choices ${look}`} role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value}>
          <input type="radio" name={name} checked={option.value === value} onChange={() => onChange(option.value)} />
          {option.content}
        </label>
      ))}
    </div>
  );
}
