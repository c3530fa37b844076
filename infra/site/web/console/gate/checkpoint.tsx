import { useRef, useState } from "preact/hooks";
import { submitting, useAction } from "../../shared/action";
import { serverNow } from "../../shared/clock";
import { useLoad } from "../../shared/load";
import { installWorker } from "../../shared/offline/install";
import { person } from "../../shared/session";
import { moment } from "../../shared/times";
import { Field } from "../../shared/ui/fields";
import { lazy } from "../../shared/ui/lazy";
import { Refusal } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { counted, stopMoment } from "../text";
import { typed } from "../ui/form";
import { Answer, type Checked } from "./answer";
import { check, isReachable } from "./check";
import { device, type GateSale, type TicketList } from "./device";
import { download } from "./download";
import { claimsOf } from "./signature";
import { readScans } from "./uploads";

const Camera = lazy(async () => (await import("./camera")).Camera);

const BUZZ_MS = { admitted: [60], refused: [200, 100, 200] };

interface Props {
  sale: GateSale;
  list?: TicketList;
  onList(list?: TicketList): void;
}

export function Checkpoint(props: Props) {
  const { sale, list } = props;
  const [checked, setChecked] = useState<Checked>();
  const [hasCamera, setCamera] = useState(false);
  const action = useAction();
  const form = useRef<HTMLFormElement>(null);

  const scan = async (text: string) => {
    setChecked(undefined);
    const verdict = await check(sale.id, list, text);
    const isReal = ["admitted", "already_used", "revoked", "wrong_sale"].includes(verdict.result);
    setChecked({ ...verdict, at: serverNow(), claims: isReal ? claimsOf(text) : undefined });
    navigator.vibrate?.(verdict.result === "admitted" ? BUZZ_MS.admitted : BUZZ_MS.refused);
    if (verdict.isOffline) await readScans();
  };
  const take = (text: string) => {
    if (!action.working) action.run(() => scan(text.trim()));
    return !action.working;
  };
  // The field is emptied at once, since a hand scanner types the next code straight into it.
  const takeTyped = (fields: FormData) => {
    const text = typed(fields, "code");
    if (text && take(text)) form.current?.reset();
  };

  return (
    <div class="stack checkpoint">
      <div>
        <Title>{sale.name}</Title>
        <p class="hint">
          {sale.departsAt && `${stopMoment(sale.departsAt)} · `}
          <a href="#/gate">Another sale</a>
        </p>
      </div>
      <Answer sale={sale} checked={checked} isChecking={action.working} />
      <Refusal problem={action.problem} />
      {hasCamera && <Camera onRead={take} />}
      <button
        type="button"
        class={hasCamera ? "button large" : "button large primary"}
        onClick={() => setCamera(!hasCamera)}
      >
        {hasCamera ? "Stop the camera" : "Scan with the camera"}
      </button>
      <form ref={form} class="inline-form" onSubmit={submitting(takeTyped)}>
        <Field
          label="Ticket code"
          name="code"
          required
          autocomplete="off"
          autocapitalize="characters"
          spellcheck={false}
        />
        <button type="submit" class="button">
          Check
        </button>
      </form>
      <ListOnDevice {...props} />
    </div>
  );
}

/** Puts the page itself on the device. */
function Reopening() {
  const { data: isKept } = useLoad("worker", () => installWorker("console"));
  if (isKept === undefined) return <p class="hint">Putting this page on the device…</p>;
  return isKept ? (
    <p class="hint">This page also opens with no signal.</p>
  ) : (
    <p class="notice warn">Keep this tab open: the browser could not store the page.</p>
  );
}

function ListOnDevice({ sale, list, onList }: Props) {
  const action = useAction();
  const remove = () => device.forgetList(sale.id).then(() => onList(undefined));
  return (
    <section class="card stack">
      <h2>With no signal</h2>
      {list && (!isReachable.value || !person.value) && (
        <p class="notice warn">
          {person.value ? "The server cannot be reached" : "Nobody is signed in"}, so tickets are checked by the list.
        </p>
      )}
      <p class="hint">
        {list
          ? `This device has the list of ${counted(list.tickets.size, "ticket")} as of ${moment(new Date(list.downloadedAt).toISOString())}. It knows of no later refund, or scan by another gate.`
          : "Download the list while you have a signal. This device then checks tickets by itself whenever it has none."}
      </p>
      {list && <Reopening key={list.downloadedAt} />}
      <div class="actions">
        <button
          type="button"
          class="button small"
          disabled={!person.value}
          aria-busy={action.working}
          onClick={() => action.run(() => download(sale).then(onList))}
        >
          {list ? "Download it again" : "Download the list"}
        </button>
        {list && (
          <button type="button" class="button small" onClick={() => action.run(remove)}>
            Remove the list
          </button>
        )}
      </div>
      <Refusal problem={action.problem} />
    </section>
  );
}
