// The API reads signed JWTs only. Many issuers give one only when they are told which API it is for.

import { Problem } from "../api/problem";

const ADVICE =
  "Name the API to the issuer with the stack's OidcSignInAudience or OidcSignInResource, " +
  'which are "audience" and "resource" in /config.json.';

/** Why the API cannot read this access token, if its form alone tells. */
export function unreadable(token: string): Problem | undefined {
  const [header = "", ...rest] = token.split(".");
  const isJose = namesAlgorithm(header);
  if (isJose && rest.length === 2) return undefined;
  const form = isJose && rest.length === 4 ? "is encrypted" : "is not a JWT";
  return new Problem("token_unusable", 401, `The issuer's access token ${form}. ${ADVICE}`);
}

/** For a token that has just been issued, and that the API refuses all the same. */
export function refusedWhenNew(): Problem {
  return new Problem("token_unusable", 401, `The API refuses the issuer's new access token. ${ADVICE}`);
}

function namesAlgorithm(header: string): boolean {
  try {
    return typeof JSON.parse(atob(header.replaceAll("-", "+").replaceAll("_", "/"))).alg === "string";
  } catch {
    return false;
  }
}
