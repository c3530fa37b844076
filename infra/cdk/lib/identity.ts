/** Who signs the tokens: a Cognito pool, unless the operator brings an issuer. */

import { Aws, Fn, Stack } from "aws-cdk-lib";
import { AccountRecovery, type CfnUserPool, FeaturePlan, Mfa, OAuthScope, UserPool } from "aws-cdk-lib/aws-cognito";
import { Construct } from "constructs";
import { uniqueName } from "./names";
import { type BerthProps, type CognitoProps, type OidcProps, type Staff, staffOf } from "./props";
import { KEEP } from "./storage";

/** Where `berth login` listens. */
const LOGIN_REDIRECT = "http://localhost:8250/callback";

export class Identity extends Construct {
  readonly userPool?: UserPool;
  readonly issuer: string;
  readonly clientId: string;
  readonly audiences: readonly string[];
  /** The site's config.json. */
  readonly siteConfig: string;

  constructor(scope: Construct, id: string, props: BerthProps, siteUrl?: string) {
    super(scope, id);
    let provider = props.oidc;
    if (!provider) {
      this.userPool = this.makePool(props.cognito ?? {}, staffOf(props));
      provider = signInWith(this.userPool, siteUrl, props.cognito?.redirectUrls ?? []);
    }
    this.issuer = provider.issuer;
    this.clientId = provider.clientId;
    const askedFor = [provider.signInAudience, provider.signInResource].filter((name) => name !== undefined);
    this.audiences = [...(provider.audiences ?? [provider.clientId]), ...askedFor];
    this.siteConfig = Stack.of(this).toJsonString({
      auth: "oidc",
      issuer: this.issuer,
      client_id: this.clientId,
      scope: provider.scope ?? "openid",
      audience: provider.signInAudience,
      resource: provider.signInResource,
    });
  }

  private makePool({ allowSignUp = true, senderEmail }: CognitoProps, staff: Staff): UserPool {
    const pool = new UserPool(this, "Pool", {
      userPoolName: Aws.STACK_NAME,
      featurePlan: FeaturePlan.LITE,
      selfSignUpEnabled: allowSignUp,
      signInAliases: { email: true },
      signInCaseSensitive: false,
      keepOriginal: { email: true },
      accountRecovery: AccountRecovery.EMAIL_ONLY,
      passwordPolicy: {
        minLength: 12,
        requireLowercase: false,
        requireUppercase: false,
        requireDigits: false,
        requireSymbols: false,
      },
      mfa: Mfa.OPTIONAL,
      mfaSecondFactor: { otp: true, sms: false },
      // Reservations name their buyer by the id that this pool gave, so it is kept with the table.
      removalPolicy: KEEP,
    });
    const resource = pool.node.defaultChild as CfnUserPool;
    // The form that `signInWith` gives. The other one starts with `issuer-`, and the authorizer would refuse it.
    resource.issuerConfiguration = { type: "ORIGINAL" };
    if (senderEmail) {
      // UserPoolEmail.withSES cannot be used in a stack whose region is left open.
      resource.emailConfiguration = {
        emailSendingAccount: "DEVELOPER",
        from: senderEmail,
        sourceArn: Stack.of(this).formatArn({ service: "ses", resource: "identity", resourceName: senderEmail }),
      };
    }
    addGroups(pool, staff);
    return pool;
  }
}

/** A group that has several roles is made once. */
function addGroups(pool: UserPool, { operator, clerk, inspector }: Staff): void {
  const made = new Set<string>();
  for (const [id, { group }] of Object.entries({ Operators: operator, Clerks: clerk, Inspectors: inspector })) {
    if (group && !made.has(group)) {
      pool.addGroup(id, { groupName: group });
      made.add(group);
    }
  }
}

/** Gives the pool sign-in pages and the one public client of the site and of `berth login`. */
function signInWith(pool: UserPool, siteUrl: string | undefined, redirectUrls: readonly string[]): OidcProps {
  const pages = siteUrl ? [`${siteUrl}/`, `${siteUrl}/console.html`] : undefined;
  pool.addDomain("SignInPages", { cognitoDomain: { domainPrefix: uniqueName } });
  const client = pool.addClient("Client", {
    oAuth: {
      flows: { authorizationCodeGrant: true },
      scopes: [OAuthScope.OPENID],
      callbackUrls: [LOGIN_REDIRECT, ...(pages ?? []), ...redirectUrls],
      logoutUrls: pages,
    },
    // The admin flow needs AWS credentials. It is how a script gets a token.
    authFlows: { adminUserPassword: true, userSrp: true },
    preventUserExistenceErrors: true,
  });
  return { issuer: `https://${pool.userPoolProviderName}`, clientId: client.userPoolClientId };
}

/** What the site calls to sign someone in: the issuer for its metadata, and the token endpoint. */
export function providerOrigins(oidc?: OidcProps): string[] {
  if (!oidc) {
    return [
      `https://cognito-idp.${Aws.REGION}.${Aws.URL_SUFFIX}`,
      `https://${uniqueName}.auth.${Aws.REGION}.amazoncognito.com`,
    ];
  }
  const issuerOrigin = `https://${Fn.select(2, Fn.split("/", oidc.issuer))}`;
  return oidc.tokenOrigin ? [issuerOrigin, oidc.tokenOrigin] : [issuerOrigin];
}
