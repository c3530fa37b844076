import { person } from "../../shared/session";
import { moment } from "../../shared/times";
import { counted } from "../text";
import { Table } from "../ui/table";
import { wordingOf } from "./answer";
import { device } from "./device";
import { readScans, scans } from "./uploads";

/** The scans of all sales that are not uploaded yet, and those that turned out to be wrong. */
export function WaitingScans() {
  const wrong = scans.value.filter(({ objection }) => objection);
  const waiting = scans.value.length - wrong.length;
  const dismiss = () => Promise.all(wrong.map(device.forgetScan)).then(readScans);
  return (
    <>
      {waiting > 0 && (
        <p class="notice warn">
          {counted(waiting, "scan")} to upload. {person.value ? "Open" : "Sign in and open"} this page when you have a
          signal.
        </p>
      )}
      {wrong.length > 0 && (
        <section class="card stack">
          <div class="spread">
            <h2>Admitted with no signal, but not good</h2>
            <button type="button" class="button small" onClick={dismiss}>
              Dismiss
            </button>
          </div>
          <Table
            label="Wrongly admitted"
            rows={wrong}
            columns={{
              Scanned: ({ at }) => moment(at, "medium"),
              Ticket: ({ code }) => <code>{code}</code>,
              Why: ({ objection = "" }) => wordingOf(objection).word,
            }}
          />
        </section>
      )}
    </>
  );
}
