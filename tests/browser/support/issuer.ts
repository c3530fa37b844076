// A real OIDC issuer on loopback: npm's `oidc-provider`, which signs in whoever the test names, with no form.

import type { IncomingMessage, ServerResponse } from "node:http";
import { createLocalJWKSet, exportJWK, generateKeyPair, type JWTPayload, jwtVerify } from "jose";
import Provider, { type Configuration, errors, type KoaContextWithOIDC } from "oidc-provider";
import { listen } from "./loopback";

/** The API's name at the issuer. Nothing is ever sent to it. */
export const API = "urn:example:berth";
export const SITE_CLIENT = "site";
export const COMMAND_CLIENT = "command";

/** What a client must send to get a token for the API. With less it gets an opaque one. */
export type Needs = "nothing" | "audience" | "resource";

export class Issuer {
  url = "";
  /** The only person whom the issuer signs in or renews. */
  user: string | undefined = "buyer";
  tokenSeconds = 3600;
  needs: Needs = "nothing";
  encrypts = false;
  /** While set, this is the token endpoint's answer. */
  trouble?: { status: number; body: object };
  /** The grants that the issuer has honoured, the token requests that met trouble, and its sign-outs, in order. */
  log: string[] = [];
  close = async () => {};
  /** The claims of an access token, checked as API Gateway's authorizer checks them. */
  verify: (token: string) => Promise<JWTPayload> = () => Promise.reject(new Error("the issuer has not started"));

  async start(site: string): Promise<void> {
    const { url, close } = await listen((asked, answer) => serve(asked, answer));
    this.url = url;
    this.close = close;

    const { privateKey, publicKey } = await generateKeyPair("RS256");
    const keys = createLocalJWKSet({ keys: [{ ...(await exportJWK(publicKey)), kid: "test" }] });
    this.verify = async (token) => (await jwtVerify(token, keys, { issuer: url, audience: API })).payload;

    const jwks = { keys: [{ ...(await exportJWK(privateKey)), kid: "test" }] };
    const provider = new Provider(url, { ...this.configuration(site), jwks });
    provider.on("grant.success", ({ oidc }) => this.log.push(String(oidc.params?.grant_type)));
    provider.on("end_session.success", () => this.log.push("logout"));
    const standard = provider.callback();

    const serve = (asked: IncomingMessage, answer: ServerResponse) => {
      if (asked.url?.startsWith("/interaction/")) return this.signIn(provider, asked, answer);
      if (asked.url !== "/token" || !this.trouble) return standard(asked, answer);
      this.log.push("trouble");
      const headers = { "content-type": "application/json", "access-control-allow-origin": site };
      return answer.writeHead(this.trouble.status, headers).end(JSON.stringify(this.trouble.body));
    };
  }

  private configuration(site: string): Configuration {
    const pages = [`${site}/`, `${site}/console.html`];
    const hour = 3600;
    return {
      clientDefaults: { token_endpoint_auth_method: "none", grant_types: ["authorization_code", "refresh_token"] },
      clients: [
        { client_id: SITE_CLIENT, redirect_uris: pages, post_logout_redirect_uris: pages },
        { client_id: COMMAND_CLIENT, application_type: "native", redirect_uris: ["http://localhost/callback"] },
      ],
      clientBasedCORS: (_, origin) => origin === site,
      cookies: { keys: ["test"] },
      claims: { openid: ["sub", "email"] },
      extraParams: ["audience"],
      findAccount: (_, sub) =>
        sub === this.user ? { accountId: sub, claims: () => ({ sub, email: `${sub}@example.com` }) } : undefined,
      issueRefreshToken: () => true,
      // Each refresh token is good once, and a second use revokes the grant.
      rotateRefreshToken: true,
      ttl: {
        AccessToken: () => this.tokenSeconds,
        Grant: hour,
        IdToken: hour,
        Interaction: hour,
        RefreshToken: hour,
        Session: hour,
      },
      renderError(context, error) {
        context.body = error;
      },
      features: {
        // The library's own pages load fonts from elsewhere.
        devInteractions: { enabled: false },
        rpInitiatedLogout: {
          logoutSource(context, form) {
            context.body = `<!doctype html>${form}<button form="op.logoutForm" name="logout" value="yes">Leave</button>`;
          },
        },
        encryption: { enabled: true },
        resourceIndicators: {
          defaultResource: (context) => this.impliedResource(context) as string,
          // RFC 8707 has the client name the resource to the token endpoint too.
          useGrantedResource: () => this.needs !== "resource",
          getResourceServerInfo: (_, resource) => {
            if (resource !== API) throw new errors.InvalidTarget();
            const encrypt = { alg: "dir", enc: "A256GCM", key: Buffer.alloc(32) } as const;
            return { scope: "", accessTokenFormat: "jwt", jwt: this.encrypts ? { encrypt } : {} };
          },
        },
      },
    };
  }

  private impliedResource({ oidc }: KoaContextWithOIDC): unknown {
    return { nothing: API, audience: oidc.params?.audience, resource: undefined }[this.needs];
  }

  private async signIn(provider: Provider, asked: IncomingMessage, answer: ServerResponse): Promise<void> {
    const accountId = this.user;
    if (!accountId) return provider.interactionFinished(asked, answer, { error: "access_denied" });

    const { params } = await provider.interactionDetails(asked, answer);
    const grant = new provider.Grant({ accountId, clientId: String(params.client_id) });
    grant.addOIDCScope(String(params.scope));
    const consent = { grantId: await grant.save() };
    return provider.interactionFinished(asked, answer, { login: { accountId }, consent });
  }
}
