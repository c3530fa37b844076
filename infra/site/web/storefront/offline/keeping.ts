import { useEffect, useState } from "preact/hooks";
import { person } from "../../shared/session";
import type { Face } from "../tickets/face";
import { keep } from "./shelf";

interface TrustedTypes {
  createPolicy(name: string, rules: { createScriptURL(): string }): { createScriptURL(input: string): string };
}

const WORKER = "/sw.js";

let installing: Promise<boolean> | undefined;

/** Whether the page can start with no signal. A browser may have no service workers, or refuse one. */
async function installWorker(): Promise<boolean> {
  try {
    // The security policy wants a script's address vouched for.
    const { trustedTypes } = window as { trustedTypes?: TrustedTypes };
    const policy = trustedTypes?.createPolicy("worker", { createScriptURL: () => WORKER });
    await navigator.serviceWorker.register(policy?.createScriptURL("") ?? WORKER);
    await navigator.serviceWorker.ready;
    return true;
  } catch {
    return false;
  }
}

/** Keeps a reservation's tickets on the device once they are `complete`, and says whether they would open there. */
export function useKeeping(id: string, faces: Face[], complete: boolean): boolean {
  const [opens, setOpens] = useState(false);
  const text = JSON.stringify(faces);
  const owner = person.value?.id;
  useEffect(() => {
    if (!complete || !owner) return;
    if (!keep({ id, owner, faces: JSON.parse(text), keptAt: Date.now() })) return setOpens(false);
    installing ??= installWorker();
    installing.then(setOpens);
  }, [id, owner, text, complete]);
  return opens && faces.length > 0;
}
