// The reservation that this one replaces, and the one that has replaced it.

import { path } from "../../shared/api/http";
import { useLoad } from "../../shared/load";
import { admin } from "../api";
import type { FullReservation } from "../types";
import { ReservationLink } from "../ui/table";

/** Its id stands in for a reference that cannot be read. */
function Other({ id }: { id: string }) {
  const { data } = useLoad(id, () => admin<FullReservation>(path`/reservations/${id}`));
  return <ReservationLink id={id} reference={data?.reference} />;
}

function replacing(state: string, other: string) {
  const link = <Other id={other} />;
  if (state === "held") return <>Once it is paid, this replaces {link}, whose tickets are valid until then.</>;
  if (state === "expired" || state === "cancelled") return <>This was to replace {link}, and has not.</>;
  return <>This replaced {link} in an exchange.</>;
}

export function Exchanges({ reservation: { state, replaces, replaced_by } }: { reservation: FullReservation }) {
  return (
    <>
      {replaced_by && (
        <p class="notice warn">
          This was exchanged for <Other id={replaced_by} />.
        </p>
      )}
      {replaces && <p class="notice">{replacing(state, replaces)}</p>}
    </>
  );
}
