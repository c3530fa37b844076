// When to renew an access token. An issuer allows far fewer renewals a second than an opening has buyers, so each
// is made early, at a random time, and away from the opening. Times are in milliseconds, all on one clock.

/** The usual time is between these shares of the token's life, which leaves a tenth of it for trying again. */
const EARLIEST_SHARE = 0.6;
const LATEST_SHARE = 0.9;
/** The issuer is left to those who are signing in, from this long before an opening... */
const BEFORE_OPENING_MS = 2 * 60_000;
/** ...until the last winner has had this long to get to the checkout. */
const AFTER_LAST_TURN_MS = 5 * 60_000;
/** Bringing a crowd's renewals forward into less time than this would itself be a stampede. */
const LEAST_WINDOW_MS = 5 * 60_000;
const FIRST_BACK_OFF_MS = 5_000;
const LONGEST_BACK_OFF_MS = 120_000;

/** After this many failures in a row, a token is renewed only for a request that needs it. */
export const MAX_FAILURES = 8;

export interface Lease {
  issuedAt: number;
  expiresAt: number;
  /** A random number from 0 to 1, drawn once for each token. */
  luck: number;
}

export interface Rush {
  opensAt: number;
  lastTurnAt: number;
  /** When the page learned of it. */
  knownAt: number;
}

export function rushEndsAt(rush: Rush): number {
  return rush.lastTurnAt + AFTER_LAST_TURN_MS;
}

export function renewAt({ issuedAt, expiresAt, luck }: Lease, rush?: Rush): number {
  const life = expiresAt - issuedAt;
  const usual = issuedAt + life * (EARLIEST_SHARE + (LATEST_SHARE - EARLIEST_SHARE) * luck);
  if (!rush) return usual;

  const quietFrom = rush.opensAt - BEFORE_OPENING_MS;
  if (usual < quietFrom || usual >= rushEndsAt(rush)) return usual;

  // A token from any earlier than this could itself fall due in the rush.
  const earliest = Math.max(rushEndsAt(rush) - life * EARLIEST_SHARE, rush.knownAt, issuedAt);
  const window = quietFrom - earliest;
  if (window < LEAST_WINDOW_MS) return usual;
  // Renewals keep their order, so they stay as evenly spread as they were.
  return earliest + (window * (usual - quietFrom)) / (rushEndsAt(rush) - quietFrom);
}

/** The pause after `failures` in a row. `luck` is a random number from 0 to 1. */
export function backOffMs(failures: number, luck: number): number {
  return Math.min(FIRST_BACK_OFF_MS * 2 ** (failures - 1), LONGEST_BACK_OFF_MS) * (0.25 + 0.75 * luck);
}
