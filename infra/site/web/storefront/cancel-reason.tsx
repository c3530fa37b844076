import type { Sale } from "../shared/api/types";
import { words } from "../shared/words";

/** Why a sale was cancelled, in the operator's own words, if they gave any. */
export function CancelReason({ sale }: { sale?: Sale }) {
  return sale?.cancel_reason ? (
    <p>
      {words().sale.cancelReason} <bdi>{sale.cancel_reason}</bdi>
    </p>
  ) : null;
}
