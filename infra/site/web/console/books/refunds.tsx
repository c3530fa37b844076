// Money that is owed to buyers, and marking it as paid back by hand.

import { useRef } from "preact/hooks";
import { path } from "../../shared/api/http";
import type { Page } from "../../shared/api/types";
import { useGrowing } from "../../shared/load";
import { money } from "../../shared/money";
import { moment } from "../../shared/times";
import { State } from "../../shared/ui/labels";
import { More } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { admin, adminList, write } from "../api";
import { Bought } from "../reservations/reservation-table";
import { inWords } from "../text";
import type { FullReservation, OpenRefund } from "../types";
import { Live } from "../ui/live";
import { ReservationLink, Table } from "../ui/table";
import { Opener, Task } from "../ui/task";

/** Each costs a read of its reservation. */
const REFUNDS_A_STEP = 25;
const REFRESH_MS = 5_000;

/** A refund outlasts the reservation of a sale that was deleted. */
type Owed = OpenRefund & { of?: FullReservation };

/** `known` has the last reading, whose reservations need not be read again. */
async function readOwed(most: number, known: Owed[]): Promise<Page<Owed>> {
  const { items, next } = await adminList<OpenRefund>("/refunds", most);
  const reservationOf = async (id: string) =>
    known.find(({ of }) => of?.id === id)?.of ??
    (await admin<FullReservation>(path`/reservations/${id}`).catch(() => undefined));
  const owed = items.map(async (refund) => ({ ...refund, of: await reservationOf(refund.reservation) }));
  return { items: await Promise.all(owed), next };
}

export function Refunds() {
  const known = useRef<Owed[]>([]);
  const read = (most: number) => readOwed(most, known.current);
  const refunds = useGrowing("refunds", REFUNDS_A_STEP, read, { every: () => REFRESH_MS });
  known.current = refunds.data?.items ?? [];

  const settle = async ({ id }: Owed) => {
    await write("POST", path`/refunds/${id}/settle`);
    if (refunds.data) refunds.replace({ ...refunds.data, items: refunds.data.items.filter((open) => open.id !== id) });
  };

  return (
    <div class="stack">
      <Title>Refunds</Title>
      <div class="card stack">
        <Live load={refunds} everyMs={REFRESH_MS}>
          {({ items }) => (
            <Table
              label="Refunds that are owed"
              rows={items}
              none="No refunds are owed."
              columns={{
                Reference: ({ reservation, of }) => <ReservationLink id={reservation} reference={of?.reference} />,
                Buyer: ({ of }) => <bdi>{of?.buyer}</bdi>,
                Bought: ({ of }) => of && <Bought purchase={of} />,
                Booked: ({ of }) => of && moment(of.created_at),
                Owed: ({ amount, currency, reason }) => (
                  <>
                    {money(amount, currency)} <p class="hint">{inWords(reason)}</p>
                  </>
                ),
                State: ({ state, provider }) => (
                  <>
                    <State state={state} /> <p class="hint">{provider}</p>
                  </>
                ),
                Action: (refund) => <Settle refund={refund} onSettle={() => settle(refund)} />,
              }}
            />
          )}
        </Live>
        <More list={refunds} />
      </div>
    </div>
  );
}

function Settle({ refund, onSettle }: { refund: Owed; onSettle(): Promise<void> }) {
  if (refund.automatic && refund.state === "due") return <span class="hint">Berth is sending it</span>;
  return (
    <Opener label="Settle">
      {(close) => (
        <Task title="Settle this refund" confirm="It has been paid back" onConfirm={onSettle} onClose={close}>
          <p>
            This moves no money. First pay back <strong>{money(refund.amount, refund.currency)}</strong> of payment{" "}
            <code>{refund.payment_id}</code> at {refund.provider}, then record it here.
          </p>
        </Task>
      )}
    </Opener>
  );
}
