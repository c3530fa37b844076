import type { Rush } from "./renewal";

export type Role = "buyer" | "operator";

export interface OidcConfig {
  auth: "oidc";
  issuer: string;
  client_id: string;
  scope: string;
  /** Which API the token is for, as Auth0 and others ask to be told. */
  audience?: string;
  /** The same by RFC 8707. */
  resource?: string;
}

/** The content of /config.json. */
export type Config = { auth: "dev" } | OidcConfig;

export interface Person {
  /** The token's `sub`. */
  id: string;
  name?: string;
}

export interface Provider {
  resume(): Promise<Person | undefined>;
  /** Answers nobody if it leaves for another site instead. */
  signIn(name: string): Promise<Person | undefined>;
  token(): Promise<string | undefined>;
  /** Another token in place of one that the API refused, or none if the session is over. */
  replaceToken?(refused: string): Promise<string | undefined>;
  /** Names the opening that renewals must keep clear of, by the device's clock. */
  expectRush?(rush: Rush | undefined): void;
  /** Does not return if it leaves for another site. */
  signOut?(): Promise<void>;
}
