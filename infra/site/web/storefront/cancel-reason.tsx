import { Fragment } from "preact";
import type { Sale } from "../shared/api/types";
import { words } from "../shared/words";

/** Why a sale was cancelled, in the operator's own words, if they gave any. Of several trains it says which. */
export function CancelReasons({ sales }: { sales: (Sale | undefined)[] }) {
  const text = words().sale;
  const cancelled = sales.flatMap((sale) => (sale?.state === "cancelled" ? [sale] : []));
  return (
    <>
      {cancelled.map(({ id, name, cancel_reason }) => (
        <Fragment key={id}>
          {sales.length > 1 && <p>{text.trainCancelled(name)}</p>}
          {cancel_reason && (
            <p>
              {text.cancelReason} <bdi>{cancel_reason}</bdi>
            </p>
          )}
        </Fragment>
      ))}
    </>
  );
}
