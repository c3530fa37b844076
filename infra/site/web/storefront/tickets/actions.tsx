// Paying for, cancelling and refunding a reservation.

import { useState } from "preact/hooks";
import { path } from "../../shared/api/http";
import type { Reservation } from "../../shared/api/types";
import { money } from "../../shared/money";
import { post } from "../../shared/session";
import { Dialog } from "../../shared/ui/dialog";
import { Refusal } from "../../shared/ui/notice";
import { RefundDialog } from "../../shared/ui/refund-dialog";
import { words } from "../../shared/words";
import { saleLink } from "../sale/stops";
import { useCheckout } from "./checkout";
import { useFreeRefundUntil } from "./disruption";
import { PrintButton } from "./ticket";

interface Props {
  reservation: Reservation;
  payable: boolean;
  onChange(reservation: Reservation): void;
  /** The API refused, so what is on the page may be out of date. */
  onStale(): void;
}

export function Actions({ reservation, payable, onChange, onStale }: Props) {
  const { reservation: text, refund } = words();
  const { id, state, items, amount, currency } = reservation;
  const [asking, setAsking] = useState<"cancel" | "refund">();
  const free = useFreeRefundUntil(reservation) !== undefined;
  // A checkout that opened just now must not carry off a buyer who is about to cancel.
  const paying = useCheckout(id, payable && asking !== "cancel", onStale);

  const send = (action: string, body?: unknown) =>
    post<Reservation>(path`/v1/reservations/${id}/${action}`, body).catch((problem) => {
      onStale();
      throw problem;
    });

  return (
    <>
      <Refusal problem={paying.problem} />
      <div class="actions">
        {payable && (
          <>
            <button type="button" class="button primary large" aria-busy={paying.working} onClick={paying.start}>
              {text.pay(money(amount, currency))}
            </button>
            <button type="button" class="button large" onClick={() => setAsking("cancel")}>
              {text.cancel}
            </button>
          </>
        )}
        {items.some(({ ticket }) => ticket) && <PrintButton />}
        {state === "confirmed" && (free || reservation.refundable) && (
          <button type="button" class="button" onClick={() => setAsking("refund")}>
            {free ? refund.startFree : refund.start}
          </button>
        )}
        {state !== "held" && state !== "confirmed" && (
          <a class="button" href={saleLink(reservation)}>
            {text.again}
          </a>
        )}
      </div>
      {asking === "cancel" && (
        <Dialog
          title={text.cancel}
          confirm={text.cancel}
          onConfirm={() => send("cancel").then(onChange)}
          onClose={() => setAsking(undefined)}
        >
          <p>{text.cancelWarning}</p>
        </Dialog>
      )}
      {asking === "refund" && (
        <RefundDialog
          purchase={reservation}
          feePercent={free ? 0 : reservation.refund_fee_percent}
          onRefund={(items) => send("refund", { items }).then(onChange)}
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
}
