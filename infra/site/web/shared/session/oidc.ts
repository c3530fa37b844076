// Sign-in by OIDC's authorization code flow with PKCE. Tokens stay in this tab's session storage.

import { type User, UserManager, WebStorageStateStore } from "oidc-client-ts";
import { replaceRoute } from "../route";
import { unreadable } from "./audience";
import type { OidcConfig, Person, Provider, Role } from "./provider";
import { Tokens } from "./tokens";

/** `onEnded` is called when the issuer says that the session is over. */
export function oidcProvider(config: OidcConfig, role: Role, onEnded: () => void): Provider {
  // A setting that was left empty is not sent.
  const resource = config.resource || undefined;
  const page = location.origin + (role === "operator" ? "/console.html" : "/");
  const store = new WebStorageStateStore({ store: sessionStorage, prefix: `oidc:${role}:` });
  const manager = new UserManager({
    authority: config.issuer,
    client_id: config.client_id,
    scope: config.scope,
    resource,
    extraQueryParams: config.audience ? { audience: config.audience } : {},
    extraTokenParams: resource ? { resource } : {},
    redirect_uri: page,
    post_logout_redirect_uri: page,
    automaticSilentRenew: false,
    requestTimeoutInSeconds: 15,
    stateStore: store,
    userStore: store,
  });
  const tokens = new Tokens(manager, role, onEnded);

  return {
    async resume() {
      if (!new URLSearchParams(location.search).has("state")) return personOf(await manager.getUser());
      const answer = location.href;
      // The code leaves the address bar and the history whether or not it turns out to be good.
      replaceRoute(page);
      const user = await manager.signinRedirectCallback(answer);
      replaceRoute(page + fragment(user.state));

      const problem = unreadable(user.access_token);
      if (problem) {
        await manager.removeUser();
        throw problem;
      }
      tokens.received(user);
      return personOf(user);
    },
    async signIn() {
      await manager.signinRedirect({ state: location.hash });
      return undefined;
    },
    token: () => tokens.current(),
    replaceToken: (refused) => tokens.replace(refused),
    expectRush(rush) {
      tokens.rush = rush;
    },
    async signOut() {
      const id_token_hint = (await manager.getUser())?.id_token;
      await manager.removeUser();
      if (!(await manager.metadataService.getEndSessionEndpoint())) return;
      // Cognito reads `client_id` and `logout_uri` in place of the standard parameters.
      const extraQueryParams = { client_id: config.client_id, logout_uri: page };
      await manager.signoutRedirect({ id_token_hint, extraQueryParams });
    },
  };
}

function fragment(state: unknown): string {
  return typeof state === "string" && state.startsWith("#") ? state : "";
}

function personOf(user: User | null): Person | undefined {
  if (!user) return undefined;
  const { sub, name, preferred_username, email } = user.profile;
  return { id: sub, name: name ?? preferred_username ?? email };
}
