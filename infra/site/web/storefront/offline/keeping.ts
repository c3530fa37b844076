import { useEffect, useState } from "preact/hooks";
import type { Reservation } from "../../shared/api/types";
import { installWorker } from "../../shared/offline/install";
import { person } from "../../shared/session";
import type { Face } from "../tickets/face";
import { forgetUnused, keep } from "./shelf";

let installing: Promise<boolean> | undefined;

/** Keeps a reservation's tickets on the device once they are `complete`, and says whether they would open there. */
export function useKeeping({ id, replaces, state }: Reservation, faces: Face[], complete: boolean): boolean {
  const [opens, setOpens] = useState(false);
  const text = JSON.stringify(faces);
  const owner = person.value?.id;
  const replaced = state === "confirmed" ? replaces : undefined;
  useEffect(() => {
    if (replaced) forgetUnused(replaced);
  }, [replaced]);
  useEffect(() => {
    if (!complete || !owner) return;
    if (!keep({ id, owner, faces: JSON.parse(text), keptAt: Date.now() })) return setOpens(false);
    installing ??= installWorker("storefront");
    installing.then(setOpens);
  }, [id, owner, text, complete]);
  return opens && faces.length > 0;
}
