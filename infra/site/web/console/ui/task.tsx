// A step that staff are asked about before it is sent.

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../../shared/action";
import { newKey } from "../api";
import { Form, Submit } from "./form";

export interface Closing {
  onClose(): void;
}

interface Props extends Closing {
  title: string;
  /** The label of the button that goes ahead. */
  confirm: string;
  /** It cannot be undone. */
  grave?: boolean;
  disabled?: boolean;
  /** `key` is the same for each try while the dialog is open, so the step is taken once. */
  onConfirm(fields: FormData, key: string): Promise<unknown>;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. It closes once `onConfirm` succeeds, and not while it runs. */
export function Task({ title, confirm, grave, disabled, onConfirm, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const action = useAction();
  const [key] = useState(newKey);
  const [triedToLeave, setTriedToLeave] = useState(false);
  const isSending = useRef(false);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  const send = async (fields: FormData) => {
    isSending.current = true;
    setTriedToLeave(false);
    try {
      await onConfirm(fields, key);
    } finally {
      isSending.current = false;
    }
    dialog.current?.close();
  };
  // A browser does not let a page refuse Escape twice running, so the dialog is opened again instead.
  const closed = () => {
    if (!isSending.current) return onClose();
    setTriedToLeave(true);
    dialog.current?.showModal();
  };

  const buttons = (
    <>
      <button type="button" class="button" onClick={() => dialog.current?.close()}>
        Go back
      </button>
      <Submit action={action} disabled={disabled} grave={grave}>
        {confirm}
      </Submit>
    </>
  );
  return (
    <dialog ref={dialog} aria-labelledby={heading} onClose={closed}>
      <Form action={action} onSubmit={send} buttons={buttons}>
        <h2 id={heading}>{title}</h2>
        {children}
        {triedToLeave && action.working && (
          <p class="notice warn" role="alert">
            This has been sent, and cannot be stopped now. Please wait for the answer.
          </p>
        )}
      </Form>
    </dialog>
  );
}

interface OpenerProps {
  label: string;
  /** Tells it from like buttons, for a screen reader. */
  about?: string;
  children(close: () => void): ComponentChildren;
}

/** A button that opens a task. */
export function Opener({ label, about, children }: OpenerProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        class="button small"
        aria-label={about && `${label} ${about}`}
        onClick={() => setOpen(true)}
      >
        {label}…
      </button>
      {isOpen && children(() => setOpen(false))}
    </>
  );
}
