/** The functions, each with its role, its settings and what wakes it. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { Aws, Duration, RemovalPolicy } from "aws-cdk-lib";
import { ManagedPolicy, PolicyDocument, Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import {
  Architecture,
  type CfnFunction,
  Code,
  Function as LambdaFunction,
  RecursiveLoop,
  Runtime,
} from "aws-cdk-lib/aws-lambda";
import { LogGroup, type RetentionDays } from "aws-cdk-lib/aws-logs";
import { Schedule, ScheduleExpression } from "aws-cdk-lib/aws-scheduler";
import { LambdaInvoke } from "aws-cdk-lib/aws-scheduler-targets";
import { Construct } from "constructs";
import type { Identity } from "./identity";
import { each, type FunctionName, functionNames, manifest } from "./manifest";
import { named } from "./names";
import { type Resources, statementsOf } from "./permissions";
import type { LogLevel, Staff, StripeProps } from "./props";
import { POLLING } from "./storage";

/** The functions that put events on the bus, or wake the one that does. */
const KNOW_THE_BUS: readonly FunctionName[] = ["order-writer", "publisher", "sweeper", "webhooks"];

const ROLES = ["operator", "clerk", "inspector"] as const;

export interface FunctionsProps extends Resources {
  readonly binaries: string;
  readonly architecture?: Architecture;
  readonly identity: Pick<Identity, "issuer" | "audiences">;
  readonly staff: Staff;
  readonly stripe?: StripeProps;
  readonly returnUrl?: string;
  /** The origins that a checkout's own `return_url` may have. */
  readonly allowedOrigins: readonly string[];
  readonly logLevel?: LogLevel;
  readonly logRetention: RetentionDays;
}

export class Functions extends Construct {
  readonly byName: Record<FunctionName, LambdaFunction>;
  private readonly logGroup: LogGroup;
  private readonly writeLogs: ManagedPolicy;

  constructor(scope: Construct, id: string, props: FunctionsProps) {
    super(scope, id);
    // One group for all, so that one query follows a reservation from function to function.
    this.logGroup = new LogGroup(this, "Logs", {
      logGroupName: `/berth/${Aws.STACK_NAME}/functions`,
      retention: props.logRetention,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    this.writeLogs = new ManagedPolicy(this, "WriteLogs");
    this.logGroup.grantWrite(this.writeLogs);
    this.byName = each(functionNames, (name) => this.makeFunction(name, props));
    this.tickEachMinute(this.byName.sweeper);
    this.orderUpgrades();
  }

  private makeFunction(name: FunctionName, props: FunctionsProps): LambdaFunction {
    const { timeout_seconds, consumes, sends } = manifest.functions[name];
    const role = new Role(this, `${name}-role`, {
      assumedBy: new ServicePrincipal("lambda.amazonaws.com"),
      managedPolicies: [this.writeLogs],
      inlinePolicies: { [name]: new PolicyDocument({ statements: statementsOf(name, props) }) },
    });
    const fn = new LambdaFunction(this, name, {
      functionName: named(name),
      runtime: Runtime.PROVIDED_AL2023,
      architecture: props.architecture ?? Architecture.X86_64,
      handler: "bootstrap",
      code: codeIn(join(props.binaries, name)),
      memorySize: 512,
      timeout: Duration.seconds(timeout_seconds),
      environment: environmentOf(name, props),
      logGroup: this.logGroup,
      role,
      // A job or a webhook's lane sends itself a message for each slice. Lambda would cut that chain at about 16.
      recursiveLoop: consumes && sends.includes(consumes) ? RecursiveLoop.ALLOW : undefined,
    });
    if (consumes) {
      const { batchSize, windowSeconds, maxConcurrency } = POLLING[consumes];
      fn.addEventSourceMapping(consumes, {
        eventSourceArn: props.queues[consumes].queueArn,
        batchSize,
        maxBatchingWindow: windowSeconds ? Duration.seconds(windowSeconds) : undefined,
        maxConcurrency,
        reportBatchItemFailures: true,
      });
    }
    return fn;
  }

  /** `query` is replaced first and `sell` last, so that nothing is sold in a format that a function cannot yet read. */
  private orderUpgrades(): void {
    const resource = (name: FunctionName) => this.byName[name].node.defaultChild as CfnFunction;
    for (const name of ["order-writer", "payment", "sweeper", "admin", "publisher"] as const) {
      resource(name).addDependency(resource("query"));
      resource("sell").addDependency(resource(name));
    }
  }

  private tickEachMinute(sweeper: LambdaFunction): void {
    // The next tick does whatever a failed one left, so ticks are never retried and cannot pile up.
    const once = { maxEventAge: Duration.minutes(1), retryAttempts: 0 };
    sweeper.configureAsyncInvoke(once);
    new Schedule(this, "Tick", {
      scheduleName: named("sweeper"),
      schedule: ScheduleExpression.rate(Duration.minutes(1)),
      target: new LambdaInvoke(sweeper, once),
    });
  }
}

function codeIn(folder: string): Code {
  if (!existsSync(join(folder, "bootstrap"))) {
    throw new Error(`Berth: there is no bootstrap in ${folder}; build the functions with cargo lambda first`);
  }
  return Code.fromAsset(folder);
}

/** A function is told only about what it may use. An empty value turns a feature off. */
function environmentOf(name: FunctionName, props: FunctionsProps): Record<string, string> {
  const { sends, secrets } = manifest.functions[name];
  const environment: Record<string, string> = {
    BERTH_TABLE: props.table.tableName,
    BERTH_STACK: Aws.STACK_NAME,
    BERTH_LOG: props.logLevel ?? "info",
  };
  for (const queue of sends) {
    environment[`BERTH_${queue.toUpperCase()}_QUEUE_URL`] = props.queues[queue].queueUrl;
  }
  for (const secret of secrets) {
    environment[`BERTH_${secret.toUpperCase()}_SECRET_ID`] = props.secrets[secret]?.secretArn ?? "";
  }
  if (secrets.includes("stripe")) {
    environment.BERTH_RETURN_URL = props.returnUrl ?? "";
    environment.BERTH_STRIPE_REQUESTS_PER_SECOND = String(props.stripe?.requestsPerSecond ?? 25);
  }
  if (KNOW_THE_BUS.includes(name)) {
    environment.BERTH_EVENT_BUS = props.eventBus?.eventBusArn ?? "";
  }
  if (name === "query") {
    // The quote is public, so the gateway does not check the token that an exchange's quote comes with.
    environment.BERTH_ISSUER = props.identity.issuer;
    environment.BERTH_AUDIENCES = props.identity.audiences.join(",");
  }
  if (name === "payment") {
    environment.BERTH_ALLOWED_ORIGINS = props.allowedOrigins.join(",");
  }
  if (name === "admin") {
    environment.BERTH_PAYMENT_PROVIDER = props.stripe ? "stripe" : "";
  }
  if (manifest.routes.some((route) => route.function === name && ROLES.some((role) => role === route.access))) {
    environment.BERTH_GROUPS_CLAIM = props.staff.groupsClaim;
    for (const role of ROLES) {
      environment[`BERTH_${role.toUpperCase()}_GROUP`] = props.staff[role].group;
      environment[`BERTH_${role.toUpperCase()}_SCOPE`] = props.staff[role].scope;
    }
  }
  return environment;
}
