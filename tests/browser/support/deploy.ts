// A deploy in miniature: an issuer, and an edge before `berth dev`. The edge serves the deployed /config.json, lets the
// page reach the issuer, and plays the gateway's authorizer: it swaps a good token for one of `berth dev`.

import { type IncomingMessage, request, type ServerResponse } from "node:http";
import type { Berth } from "./berth";
import { Issuer, SITE_CLIENT } from "./issuer";
import { listen } from "./loopback";
import { test as base } from "./test";

export class Deploy {
  site = "";
  readonly issuer = new Issuer();
  /** Added to /config.json. */
  settings: { audience?: string; resource?: string } = {};
  /** The paths of the requests whose token the authorizer refused. */
  refused: string[] = [];
  close = async () => {};

  constructor(private readonly berth: Berth) {}

  async start(): Promise<void> {
    const edge = await listen((asked, answer) => this.serve(asked, answer).catch(() => answer.destroy()));
    this.site = edge.url;
    await this.issuer.start(edge.url);
    this.close = () => this.issuer.close().then(edge.close);
  }

  private async serve(asked: IncomingMessage, answer: ServerResponse): Promise<void> {
    if (asked.url === "/config.json") {
      const config = { auth: "oidc", issuer: this.issuer.url, client_id: SITE_CLIENT, scope: "openid" };
      answer.end(JSON.stringify({ ...config, ...this.settings }));
      return;
    }

    const headers = { ...asked.headers, host: new URL(this.berth.url).host, origin: this.berth.url };
    if (headers.authorization) {
      const claims = await this.issuer.verify(headers.authorization.replace("Bearer ", "")).catch(() => undefined);
      if (!claims?.sub) {
        this.refused.push(asked.url ?? "");
        answer.writeHead(401, { "content-type": "application/json" }).end('{"message":"Unauthorized"}');
        return;
      }
      headers.authorization = `Bearer ${await this.berth.token(claims.sub)}`;
    }

    const onward = request(this.berth.url + asked.url, { method: asked.method, headers }, (got) => {
      const own = String(got.headers["content-security-policy"] ?? "");
      const policy = own.replace("connect-src", `$& ${this.issuer.url}`);
      got.pipe(answer.writeHead(got.statusCode ?? 502, { ...got.headers, "content-security-policy": policy }));
    });
    asked.pipe(onward).on("error", () => answer.destroy());
  }
}

export const test = base.extend<{ deploy: Deploy; issuer: Issuer }>({
  deploy: async ({ berth, watch }, use) => {
    const deploy = new Deploy(berth);
    await deploy.start();
    watch.origins.add(deploy.site).add(deploy.issuer.url);
    await use(deploy);
    await deploy.close();
  },
  issuer: ({ deploy }, use) => use(deploy.issuer),
});
