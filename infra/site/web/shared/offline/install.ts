interface TrustedTypes {
  createPolicy(name: string, rules: { createScriptURL(): string }): { createScriptURL(input: string): string };
}

/** Where both scopes fit an address, the longer one has it. */
const WORKERS = {
  storefront: { script: "/sw.js", scope: "/" },
  console: { script: "/console-sw.js", scope: "/console" },
};

/** Whether the page can start with no signal. A browser may have no service workers, or refuse one. */
export async function installWorker(page: keyof typeof WORKERS): Promise<boolean> {
  const { script, scope } = WORKERS[page];
  try {
    // The security policy wants a script's address vouched for.
    const { trustedTypes } = window as { trustedTypes?: TrustedTypes };
    const policy = trustedTypes?.createPolicy("worker", { createScriptURL: () => script });
    const { active, installing, waiting } = await navigator.serviceWorker.register(
      policy?.createScriptURL("") ?? script,
      { scope },
    );
    const worker = active ?? waiting ?? installing;
    return worker !== null && (await comesToWork(worker));
  } catch {
    return false;
  }
}

/** Not `serviceWorker.ready`, which the other page's worker may satisfy, and which a failure leaves waiting for ever. */
async function comesToWork(worker: ServiceWorker): Promise<boolean> {
  while (worker.state !== "activated" && worker.state !== "redundant") {
    await new Promise((changed) => worker.addEventListener("statechange", changed, { once: true }));
  }
  return worker.state === "activated";
}
