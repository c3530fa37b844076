// Under `berth dev` anyone is whoever they say they are.

import { request } from "../api/http";
import { recall, remember } from "../storage";
import type { Provider, Role } from "./provider";

/** In the console, a name such as "Clerk 2" has that role, and any other is an operator's. */
function staffRole(name: string): string {
  return ["clerk", "inspector"].find((lesser) => name.toLowerCase().startsWith(lesser)) ?? "operator";
}

export function devProvider(role: Role): Provider {
  const key = `dev:${role}`;
  let session = recall<{ name: string; token: string }>(key);
  const resume = async () => session && { id: session.name, name: session.name };
  return {
    resume,
    async signIn(name) {
      const body = { sub: name, roles: role === "operator" ? [staffRole(name)] : [] };
      const { token } = await request<{ token: string }>("/dev/tokens", { method: "POST", body });
      session = { name, token };
      remember(key, session);
      return resume();
    },
    token: async () => session?.token,
  };
}
