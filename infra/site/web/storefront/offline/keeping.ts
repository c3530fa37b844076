import { useEffect, useState } from "preact/hooks";
import { installWorker } from "../../shared/offline/install";
import { person } from "../../shared/session";
import type { Face } from "../tickets/face";
import { keep } from "./shelf";

let installing: Promise<boolean> | undefined;

/** Keeps a reservation's tickets on the device once they are `complete`, and says whether they would open there. */
export function useKeeping(id: string, faces: Face[], complete: boolean): boolean {
  const [opens, setOpens] = useState(false);
  const text = JSON.stringify(faces);
  const owner = person.value?.id;
  useEffect(() => {
    if (!complete || !owner) return;
    if (!keep({ id, owner, faces: JSON.parse(text), keptAt: Date.now() })) return setOpens(false);
    installing ??= installWorker("storefront");
    installing.then(setOpens);
  }, [id, owner, text, complete]);
  return opens && faces.length > 0;
}
