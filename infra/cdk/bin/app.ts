/** A CDK app with one Berth in it. docs/deploying.md lists its settings. */

import { App, Stack } from "aws-cdk-lib";
import { Certificate } from "aws-cdk-lib/aws-certificatemanager";
import { Table } from "aws-cdk-lib/aws-dynamodb";
import { EventBus, type IEventBus } from "aws-cdk-lib/aws-events";
import { Architecture } from "aws-cdk-lib/aws-lambda";
import { Secret } from "aws-cdk-lib/aws-secretsmanager";
import { Berth, BerthFirewall, type BerthProps, type CloudFrontProps, type StripeProps } from "../lib";
import { FIREWALL_REGION } from "../lib/firewall";
import { Settings } from "./settings";

/** It goes into a policy, where a wildcard would name more buses than one. */
const BUS = /^(arn:[a-z-]+:events:[a-z0-9-]+:\d{12}:event-bus\/)?[\w.-]{1,256}$/;

const app = new App();
const settings = new Settings(app);
const name = settings.optional("StackName") ?? "berth";
const env = { account: process.env.CDK_DEFAULT_ACCOUNT, region: process.env.CDK_DEFAULT_REGION };
const stack = new Stack(app, name, { env, crossRegionReferences: true });

const props: BerthProps = {
  binaries: settings.optional("Binaries") ?? "../../target/lambda",
  architecture: settings.choice("Architecture", ["x86_64", "arm64"]) === "arm64" ? Architecture.ARM_64 : undefined,
  alarmEmail: settings.optional("AlarmEmail"),
  cloudFront: settings.flag("EnableCloudFront") ? cloudFront() : undefined,
  corsOrigins: settings.list("CorsOrigins"),
  ...identity(),
  operators: {
    group: settings.text("OperatorGroup"),
    groupsClaim: settings.optional("GroupsClaim"),
    scope: settings.text("OperatorScope"),
  },
  clerks: { group: settings.optional("ClerkGroup"), scope: settings.optional("ClerkScope") },
  inspectors: { group: settings.optional("InspectorGroup"), scope: settings.optional("InspectorScope") },
  stripe: stripe(),
  eventBus: eventBus(),
  throttles: {
    sellRequestsPerSecond: settings.count("SellRequestsPerSecond"),
    otherRequestsPerSecond: settings.count("OtherRequestsPerSecond"),
    burstRequests: settings.count("BurstRequests"),
  },
  ...table(),
  logLevel: settings.choice("LogLevel", ["error", "warn", "info", "debug"]),
  logRetention: settings.count("LogRetentionDays"),
};
settings.refuseUnread();
new Berth(stack, "Berth", props);

function cloudFront(): CloudFrontProps {
  const host = settings.optional("DomainName");
  const certificate = () =>
    Certificate.fromCertificateArn(stack, "Certificate", settings.required("CertificateArn", "DomainName"));
  return { domain: host ? { name: host, certificate: certificate() } : undefined, ...firewall() };
}

/** Outside us-east-1, the web ACL gets a stack of its own there. */
function firewall(): CloudFrontProps {
  const webAclArn = settings.optional("WebAclArn");
  if (webAclArn) {
    return { webAclArn };
  }
  const limit = { requestsPerMinutePerIp: settings.count("RequestsPerMinutePerIp", 10) };
  if (env.region === FIREWALL_REGION) {
    return limit;
  }
  const there = new Stack(app, `${name}-firewall`, {
    env: { ...env, region: FIREWALL_REGION },
    crossRegionReferences: true,
  });
  return { webAclArn: new BerthFirewall(there, "Firewall", limit).webAclArn };
}

function identity(): Pick<BerthProps, "cognito" | "oidc"> {
  const issuer = settings.optional("OidcIssuer");
  if (!issuer) {
    const allowSignUp = settings.flag("AllowSignUp");
    return {
      cognito: {
        allowSignUp,
        senderEmail: settings.optional("SenderEmail"),
        redirectUrls: settings.list("RedirectUrls"),
      },
    };
  }
  return {
    oidc: {
      issuer,
      clientId: settings.required("OidcClientId", "OidcIssuer"),
      audiences: settings.list("OidcAudiences"),
      scope: settings.optional("OidcScope"),
      signInAudience: settings.optional("OidcSignInAudience"),
      signInResource: settings.optional("OidcSignInResource"),
      tokenOrigin: settings.optional("OidcTokenOrigin"),
    },
  };
}

function stripe(): StripeProps | undefined {
  const arn = settings.optional("StripeSecretArn");
  if (!arn) {
    return undefined;
  }
  return {
    secret: Secret.fromSecretCompleteArn(stack, "Stripe", arn),
    returnUrl: settings.optional("CheckoutReturnUrl"),
    requestsPerSecond: settings.count("StripeRequestsPerSecond"),
  };
}

function eventBus(): IEventBus | undefined {
  const bus = settings.matching("EventBus", BUS, "the name or the ARN of one bus");
  if (!bus) {
    return undefined;
  }
  return bus.startsWith("arn:")
    ? EventBus.fromEventBusArn(stack, "Bus", bus)
    : EventBus.fromEventBusName(stack, "Bus", bus);
}

function table(): Pick<BerthProps, "existingTable" | "warmThroughput"> {
  const existing = settings.optional("ExistingTableName");
  if (existing) {
    return { existingTable: Table.fromTableName(stack, "ExistingTable", existing) };
  }
  return {
    warmThroughput: {
      tableReadUnits: settings.count("TableWarmReadUnits", 0),
      tableWriteUnits: settings.count("TableWarmWriteUnits", 0),
      indexWriteUnits: settings.count("IndexWarmWriteUnits", 0),
    },
  };
}
