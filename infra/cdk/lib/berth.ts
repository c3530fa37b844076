/** The construct, which only joins its parts. */

import { CfnOutput } from "aws-cdk-lib";
import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import type { Distribution } from "aws-cdk-lib/aws-cloudfront";
import type { UserPool } from "aws-cdk-lib/aws-cognito";
import type { ITable } from "aws-cdk-lib/aws-dynamodb";
import type { Function as LambdaFunction } from "aws-cdk-lib/aws-lambda";
import { RetentionDays } from "aws-cdk-lib/aws-logs";
import type { Topic } from "aws-cdk-lib/aws-sns";
import { Construct } from "constructs";
import { Alarms } from "./alarms";
import { Api } from "./api";
import { addDashboard } from "./dashboard";
import { Edge } from "./edge";
import { Functions } from "./functions";
import { Identity, providerOrigins } from "./identity";
import type { FunctionName } from "./manifest";
import { Metrics } from "./metrics";
import { type BerthProps, contradictions, staffOf } from "./props";
import { Storage } from "./storage";

/** All of Berth. Its resources and outputs are named as the SAM template names them, so a stack holds one. */
export class Berth extends Construct {
  /** Where the API is, and with CloudFront the storefront. */
  readonly url: string;
  readonly api: HttpApi;
  readonly table: ITable;
  readonly functions: Record<FunctionName, LambdaFunction>;
  readonly alarmTopic: Topic;
  readonly userPool?: UserPool;
  readonly distribution?: Distribution;

  constructor(scope: Construct, id: string, props: BerthProps) {
    super(scope, id);
    const problems = contradictions(props);
    if (problems.length > 0) {
      throw new Error(`Berth: ${problems.join("; ")}`);
    }
    const logRetention = props.logRetention ?? RetentionDays.ONE_MONTH;
    const corsOrigins = props.corsOrigins ?? ["*"];

    const { table, queues, urlSecret, hashSecret, ticketSecret } = new Storage(this, "Storage", props);
    const api = new Api(this, "Api", corsOrigins);
    const edge =
      props.cloudFront &&
      new Edge(this, "Edge", { ...props.cloudFront, apiId: api.apiId, providerOrigins: providerOrigins(props.oidc) });
    const identity = new Identity(this, "Identity", props, edge?.url);
    const functions = new Functions(this, "Functions", {
      ...props,
      table,
      queues,
      secrets: {
        url: urlSecret,
        hash: hashSecret,
        ticket: ticketSecret,
        origin: edge?.originSecret,
        stripe: props.stripe?.secret,
      },
      identity,
      staff: staffOf(props),
      returnUrl: props.stripe?.returnUrl ?? (edge && `${edge.url}/#/reservations/{reservation}`),
      allowedOrigins: edge ? [...corsOrigins, edge.url] : corsOrigins,
      logRetention,
    }).byName;
    api.serve({ functions, identity, throttles: props.throttles, logRetention });

    const metrics = new Metrics(api.apiId, table.tableName);
    const alarms = new Alarms(this, "Alarms", metrics, props.alarmEmail);
    // One alarm goes off when the sweeper is silent.
    alarms.node.addDependency(functions.sweeper);
    addDashboard(this, metrics);

    this.url = edge?.url ?? api.apiEndpoint;
    this.api = api;
    this.table = table;
    this.functions = functions;
    this.alarmTopic = alarms.topic;
    this.userPool = identity.userPool;
    this.distribution = edge?.distribution;
    this.addOutputs({
      Url: this.url,
      Issuer: identity.issuer,
      ClientId: identity.clientId,
      UserPoolId: identity.userPool?.userPoolId,
      ApiId: api.apiId,
      TableName: table.tableName,
      UrlSecretArn: urlSecret.secretArn,
      HashSecretArn: hashSecret.secretArn,
      TicketSecretArn: ticketSecret.secretArn,
      AlarmTopicArn: alarms.topic.topicArn,
      SiteBucket: edge?.bucket.bucketName,
      SiteConfig: edge && identity.siteConfig,
    });
  }

  private addOutputs(outputs: Record<string, string | undefined>): void {
    for (const [key, value] of Object.entries(outputs)) {
      if (value) {
        new CfnOutput(this, `${key}Output`, { key, value });
      }
    }
  }
}
