// Forms whose controls are named as the API names their fields, so that a refusal shows at the control that caused it.

import { type ComponentChildren, type ComponentProps, createContext } from "preact";
import { useContext, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Action, submitting } from "../../shared/action";
import { Problem } from "../../shared/api/problem";
import { capitalised } from "../text";
import { cause, Trouble } from "./trouble";

const Refused = createContext<Problem | undefined>(undefined);

/** A mistake that the page finds itself, in the shape of the API's. */
export function mistake(field: string, detail: string): Problem {
  return new Problem("invalid", 400, detail, { field });
}

/** What was typed into a field, or undefined if that is nothing. */
export function typed(fields: FormData, name: string): string | undefined {
  return String(fields.get(name) ?? "").trim() || undefined;
}

interface FormProps {
  action: Action;
  onSubmit(fields: FormData): Promise<unknown>;
  buttons: ComponentChildren;
  /** Leaves all checking to `onSubmit`. The browser cannot point at a control that is folded away. */
  noValidate?: boolean;
  children: ComponentChildren;
}

export function Form({ action, onSubmit, buttons, noValidate, children }: FormProps) {
  const form = useRef<HTMLFormElement>(null);
  const [shownAtControl, setShownAtControl] = useState(false);
  useLayoutEffect(() => {
    const control = action.problem && form.current?.querySelector<HTMLElement>("[aria-invalid=true]");
    setShownAtControl(Boolean(control));
    control?.closest("details")?.setAttribute("open", "");
    control?.focus();
  }, [action.problem]);

  const submit = submitting((fields) => action.run(() => onSubmit(fields)));
  return (
    <form ref={form} class="stack" noValidate={noValidate} onSubmit={submit}>
      <Refused.Provider value={action.problem}>{children}</Refused.Provider>
      <Trouble problem={shownAtControl ? undefined : action.problem} />
      <div class="actions end">{buttons}</div>
    </form>
  );
}

interface Described {
  label: string;
  name: string;
  hint?: string;
}

interface Wiring {
  id: string;
  name: string;
  "aria-invalid": boolean;
  "aria-describedby"?: string;
}

function Labelled({ label, name, hint, control }: Described & { control(wiring: Wiring): ComponentChildren }) {
  const id = useId();
  const problem = useContext(Refused);
  const error = problem?.more.field === name ? capitalised(cause(problem)) : undefined;
  const note = `${id}-note`;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {control({ id, name, "aria-invalid": error !== undefined, "aria-describedby": (error ?? hint) && note })}
      {error ? (
        <p id={note} class="mistake" role="alert">
          {error}
        </p>
      ) : (
        hint && (
          <p id={note} class="hint">
            {hint}
          </p>
        )
      )}
    </div>
  );
}

export function Input({ label, name, hint, ...rest }: Described & ComponentProps<"input">) {
  return <Labelled {...{ label, name, hint }} control={(wiring) => <input {...wiring} {...rest} />} />;
}

export function TextArea({ label, name, hint, ...rest }: Described & ComponentProps<"textarea">) {
  return <Labelled {...{ label, name, hint }} control={(wiring) => <textarea {...wiring} {...rest} />} />;
}

interface MenuProps<T> extends Described {
  value: T;
  options: [value: T, text: string][];
  onChange(value: T): void;
}

export function Menu<T>({ value, options, onChange, ...described }: MenuProps<T>) {
  const choose = (place: number) => {
    const option = options[place];
    if (option) onChange(option[0]);
  };
  const control = (wiring: Wiring) => (
    <select
      {...wiring}
      value={options.findIndex(([own]) => own === value)}
      onChange={({ currentTarget }) => choose(currentTarget.selectedIndex)}
    >
      {Array.from(options.entries(), ([place, [, text]]) => (
        <option key={place} value={place}>
          {text}
        </option>
      ))}
    </select>
  );
  return <Labelled {...described} control={control} />;
}

interface CheckProps {
  checked: boolean;
  onChange(checked: boolean): void;
  children: ComponentChildren;
}

export function Check({ checked, onChange, children }: CheckProps) {
  return (
    <label class="check">
      <input type="checkbox" checked={checked} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      <span>{children}</span>
    </label>
  );
}

interface SubmitProps {
  action: Action;
  disabled?: boolean;
  /** It cannot be undone. */
  grave?: boolean;
  children: ComponentChildren;
}

export function Submit({ action, disabled, grave, children }: SubmitProps) {
  return (
    <button
      type="submit"
      class={grave ? "button grave" : "button primary"}
      disabled={disabled}
      aria-busy={action.working}
    >
      {children}
    </button>
  );
}
