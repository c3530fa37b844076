/** What can be set on a `Berth`, and the rules between settings. */

import type { ICertificate } from "aws-cdk-lib/aws-certificatemanager";
import type { ITable } from "aws-cdk-lib/aws-dynamodb";
import type { IEventBus } from "aws-cdk-lib/aws-events";
import type { Architecture } from "aws-cdk-lib/aws-lambda";
import type { RetentionDays } from "aws-cdk-lib/aws-logs";
import type { ISecret } from "aws-cdk-lib/aws-secretsmanager";

export interface BerthProps {
  /** The folder that `cargo lambda build` fills, with a `NAME/bootstrap` for each function. */
  readonly binaries: string;
  /** What the binaries were built for. @default x86_64 */
  readonly architecture?: Architecture;
  /** An address to tell about alarms. */
  readonly alarmEmail?: string;
  /** Serves the storefront, the console and the API through CloudFront and a firewall. @default the API alone */
  readonly cloudFront?: CloudFrontProps;
  /** Origins whose pages may call the API. A checkout may also return to those that are named. @default any */
  readonly corsOrigins?: readonly string[];
  /** Settings of the Cognito pool, which is made unless `oidc` is given. */
  readonly cognito?: CognitoProps;
  /** Your own identity provider. */
  readonly oidc?: OidcProps;
  readonly operators?: OperatorProps;
  /** Who works in the back office. @default the group `clerks` of the Cognito pool; with `oidc`, nobody */
  readonly clerks?: RoleProps;
  /** Who checks tickets. @default the group `inspectors` of the Cognito pool; with `oidc`, nobody */
  readonly inspectors?: RoleProps;
  readonly stripe?: StripeProps;
  /** A bus in the stack's region that gets every event, with the source `berth`. */
  readonly eventBus?: IEventBus;
  readonly throttles?: ThrottleProps;
  readonly warmThroughput?: WarmThroughputProps;
  /** A restored table to use instead of making one. */
  readonly existingTable?: ITable;
  /** @default "info" */
  readonly logLevel?: LogLevel;
  /** @default one month */
  readonly logRetention?: RetentionDays;
}

export type LogLevel = "error" | "warn" | "info" | "debug";

export interface CloudFrontProps {
  /** Your own host name, and a certificate for it in us-east-1. */
  readonly domain?: { readonly name: string; readonly certificate: ICertificate };
  /** A web ACL, such as a `BerthFirewall`'s. @default one is made, which only a stack in us-east-1 can do */
  readonly webAclArn?: string;
  /** The limit of the web ACL that is made. @default 1200 */
  readonly requestsPerMinutePerIp?: number;
}

export interface CognitoProps {
  /** Whether buyers may make their own accounts. @default true */
  readonly allowSignUp?: boolean;
  /** An address verified in SES, in the stack's region. @default Cognito's own sender, with its small daily quota */
  readonly senderEmail?: string;
  /** Pages that sign-in may return to, beside the site's and `berth login`'s. */
  readonly redirectUrls?: readonly string[];
}

export interface OidcProps {
  /** The tokens' `iss`. */
  readonly issuer: string;
  /** The public client that the site and `berth login` sign in with. */
  readonly clientId: string;
  /** @default the client id */
  readonly audiences?: readonly string[];
  /** What the site asks for. @default "openid" */
  readonly scope?: string;
  /** The `audience` that the site asks for, as Auth0 needs. Tokens for it are accepted too. */
  readonly signInAudience?: string;
  /** The `resource` that the site asks for (RFC 8707). Tokens for it are accepted too. */
  readonly signInResource?: string;
  /** The token endpoint's origin, which the site must be allowed to call. @default the issuer's */
  readonly tokenOrigin?: string;
}

/** A token is an operator's if it has the group or the scope. An empty string turns either off. */
export interface OperatorProps {
  /** @default "operators" */
  readonly group?: string;
  /** @default "cognito:groups" */
  readonly groupsClaim?: string;
  readonly scope?: string;
}

/** A token has the role if it has the scope, or the group in the operators' `groupsClaim`. */
export interface RoleProps {
  readonly group?: string;
  readonly scope?: string;
}

export interface StripeProps {
  /** JSON with `api_key` and `webhook_secret`. Import it by its whole ARN. */
  readonly secret: ISecret;
  /** Where checkout returns; `{reservation}` stands for the id. @default the storefront */
  readonly returnUrl?: string;
  /** What Stripe allows the account on one endpoint. @default 25 */
  readonly requestsPerSecond?: number;
}

/** Limits for each route, over all callers. */
export interface ThrottleProps {
  /** For the routes that lead to a sale. @default 2000 */
  readonly sellRequestsPerSecond?: number;
  /** @default 1000 */
  readonly otherRequestsPerSecond?: number;
  /** @default 1000 */
  readonly burstRequests?: number;
}

/** Units a second to be ready for. Raising one is charged, and it can never be lowered. */
export interface WarmThroughputProps {
  readonly tableReadUnits?: number;
  readonly tableWriteUnits?: number;
  readonly indexWriteUnits?: number;
}

/** Who has each role. An empty group or scope matches nobody. */
export interface Staff {
  readonly groupsClaim: string;
  readonly operator: Required<RoleProps>;
  readonly clerk: Required<RoleProps>;
  readonly inspector: Required<RoleProps>;
}

export function staffOf({ operators, clerks, inspectors, oidc }: BerthProps): Staff {
  // At another issuer, a group that happens to have the default name must gain nothing.
  const role = (given: RoleProps | undefined, poolGroup: string) => ({
    group: given?.group || (oidc ? "" : poolGroup),
    scope: given?.scope ?? "",
  });
  return {
    groupsClaim: operators?.groupsClaim ?? "cognito:groups",
    operator: { group: operators?.group ?? "operators", scope: operators?.scope ?? "" },
    clerk: role(clerks, "clerks"),
    inspector: role(inspectors, "inspectors"),
  };
}

/** Each way in which the settings contradict one another. */
export function contradictions(props: BerthProps): string[] {
  const { group, scope } = staffOf(props).operator;
  const rules: [broken: unknown, problem: string][] = [
    [!group && !scope, "set an operators' group or scope, or nobody can define a sale"],
    [props.oidc && props.cognito, "Cognito's settings have no effect with an OIDC issuer"],
    [props.stripe && !props.stripe.returnUrl && !props.cloudFront, "Stripe needs a return URL or CloudFront"],
    [props.existingTable && props.warmThroughput, "warm throughput cannot be set on an existing table"],
  ];
  return rules.filter(([broken]) => broken).map(([, problem]) => problem);
}
