// Keeps an OIDC session's access token good. Only the issuer's `invalid_grant` ends the session: after any other
// failure the old token serves while it lasts, and the renewal is tried again.

import { ErrorResponse, type User, type UserManager } from "oidc-client-ts";
import { asProblem, Problem } from "../api/problem";
import { Stored } from "../storage";
import { backOffMs, type Lease, MAX_FAILURES, type Rush, renewAt, rushEndsAt } from "./renewal";

/** A token this near its end could lapse on the way, so a request waits for a new one. */
const LAPSING_MS = 5_000;
const CHECK_EVERY_MS = 1_000;

const leases = new Stored<Lease>("lease");

export class Tokens {
  rush?: Rush;
  #renewal?: Promise<User | null>;
  #failures = 0;
  #notBefore = 0;

  constructor(
    private readonly manager: UserManager,
    private readonly role: string,
    private readonly onEnded: () => void,
  ) {
    // Not one long timer, which would stand still while the device sleeps.
    setInterval(() => this.#renewIfDue(), CHECK_EVERY_MS);
  }

  /** Starts the clock of a token that the issuer has just given. */
  received({ expires_at }: User): void {
    const lease = expires_at ? { issuedAt: Date.now(), expiresAt: expires_at * 1000, luck: Math.random() } : undefined;
    leases.set(this.role, lease);
    this.#failures = 0;
    this.#notBefore = 0;
  }

  async current(): Promise<string | undefined> {
    const user = await this.manager.getUser();
    const lapsing = user?.expires_at !== undefined && user.expires_at * 1000 - Date.now() < LAPSING_MS;
    return (lapsing && user.refresh_token ? await this.#renew() : user)?.access_token;
  }

  /** Another token in place of one that the API refused, or none if the session cannot give one. */
  async replace(refused: string): Promise<string | undefined> {
    const user = await this.manager.getUser();
    if (user?.access_token !== refused) return user?.access_token;
    return user.refresh_token ? (await this.#renew())?.access_token : undefined;
  }

  async #renewIfDue(): Promise<void> {
    const lease = leases.get(this.role);
    if (!lease || this.#failures >= MAX_FAILURES) return;
    // A tab that was left and forgotten does not keep its session alive.
    const awaitsRush = this.rush !== undefined && Date.now() < rushEndsAt(this.rush);
    if (document.hidden && !awaitsRush) return;
    if (Date.now() < Math.max(renewAt(lease, this.rush), this.#notBefore)) return;

    // A failure has been counted, and nobody is waiting to hear of it.
    if ((await this.manager.getUser())?.refresh_token) await this.#renew().catch(() => undefined);
  }

  /** A refresh token may be good for one use only, so all who want a renewal share one. */
  #renew(): Promise<User | null> {
    this.#renewal ??= this.#askIssuer().finally(() => {
      this.#renewal = undefined;
    });
    return this.#renewal;
  }

  async #askIssuer(): Promise<User | null> {
    try {
      const user = await this.manager.signinSilent({ resource: this.manager.settings.resource });
      if (user) this.received(user);
      return user;
    } catch (error) {
      if (error instanceof ErrorResponse && error.error === "invalid_grant") {
        await this.manager.removeUser();
        this.onEnded();
        return null;
      }
      this.#failures += 1;
      this.#notBefore = Date.now() + backOffMs(this.#failures, Math.random());
      // As a 429, because the request that needed the token was not sent and may be tried again.
      throw new Problem("renewal_failed", 429, asProblem(error).detail);
    }
  }
}
