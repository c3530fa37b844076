// Paying for a hold, or giving it up.

import { useState } from "preact/hooks";
import { submitting } from "../../shared/action";
import { money } from "../../shared/money";
import { Dialog } from "../../shared/ui/dialog";
import { Refusal } from "../../shared/ui/notice";
import { words } from "../../shared/words";
import { type Acting, send } from "./acting";
import { useCheckout } from "./checkout";
import { ContactFields, collectedBy, saveContact } from "./contact";

export function Payment(acting: Acting) {
  const { reservation: text, contact } = words();
  const { reservation, sales, load } = acting;
  const collect = collectedBy(sales);
  const [cancelling, setCancelling] = useState(false);
  // A checkout that opened just now must not carry off a buyer who is about to cancel.
  const paying = useCheckout(reservation.id, !cancelling, load.reload);
  const pay = (fields: FormData) =>
    paying.start(collect.length > 0 ? () => saveContact(reservation, fields) : undefined);

  return (
    <>
      <form class="stack" onSubmit={submitting(pay)}>
        {collect.length > 0 && (
          <>
            <h2>{contact.title}</h2>
            <ContactFields collect={collect} contact={reservation.contact} />
          </>
        )}
        <Refusal problem={paying.problem} />
        <div class="actions">
          <button type="submit" class="button primary large" aria-busy={paying.working}>
            {text.pay(money(reservation.amount, reservation.currency))}
          </button>
          <button type="button" class="button large" onClick={() => setCancelling(true)}>
            {text.cancel}
          </button>
        </div>
      </form>
      {cancelling && (
        <Dialog
          title={text.cancel}
          confirm={text.cancel}
          onConfirm={() => send(acting, "cancel")}
          onClose={() => setCancelling(false)}
        >
          <p>{text.cancelWarning}</p>
        </Dialog>
      )}
    </>
  );
}
