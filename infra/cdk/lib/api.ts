/** The HTTP API. The gateway checks that a token is good; a function, that it has the role. */

import { Aws, Duration, RemovalPolicy } from "aws-cdk-lib";
import { AccessLogFormat } from "aws-cdk-lib/aws-apigateway";
import {
  type CfnStage,
  CorsHttpMethod,
  HttpApi,
  type HttpMethod,
  LogGroupLogDestination,
} from "aws-cdk-lib/aws-apigatewayv2";
import { HttpJwtAuthorizer } from "aws-cdk-lib/aws-apigatewayv2-authorizers";
import { HttpLambdaIntegration } from "aws-cdk-lib/aws-apigatewayv2-integrations";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import { LogGroup, type RetentionDays } from "aws-cdk-lib/aws-logs";
import type { Construct } from "constructs";
import type { Identity } from "./identity";
import { each, type FunctionName, functionNames, manifest, methodAndPath } from "./manifest";
import type { ThrottleProps } from "./props";

/** The functions whose routes lead to a sale, and so meet the rush. */
const SELLING: readonly FunctionName[] = ["expose-url", "sell"];

/** CDK names a function's integration after the first route that uses it. These go first, so that the names last. */
const NAMING_ROUTES = [
  "POST /v1/sales/{sale}/expose-url",
  "POST /v1/sales/{sale}/sell/{pass}",
  "GET /v1/health",
  "POST /v1/reservations/{id}/checkout",
  "PUT /v1/admin/sales/{sale}",
];

/** The route and not the path, which may hold a signed pass. */
const ACCESS_LOG = {
  request: "$context.requestId",
  route: "$context.routeKey",
  status: "$context.status",
  ms: "$context.responseLatency",
  ip: "$context.identity.sourceIp",
  sub: "$context.authorizer.claims.sub",
  error: "$context.error.message",
  authorizer_error: "$context.authorizer.error",
  integration_error: "$context.integrationErrorMessage",
};

export interface ServeProps {
  readonly functions: Record<FunctionName, IFunction>;
  readonly identity: Identity;
  readonly throttles?: ThrottleProps;
  readonly logRetention: RetentionDays;
}

export class Api extends HttpApi {
  constructor(scope: Construct, id: string, corsOrigins: readonly string[]) {
    super(scope, id, {
      apiName: Aws.STACK_NAME,
      createDefaultStage: false,
      corsPreflight: {
        allowOrigins: [...corsOrigins],
        allowMethods: [
          CorsHttpMethod.DELETE,
          CorsHttpMethod.GET,
          CorsHttpMethod.PATCH,
          CorsHttpMethod.POST,
          CorsHttpMethod.PUT,
        ],
        allowHeaders: ["authorization", "content-type", "idempotency-key", "if-none-match"],
        exposeHeaders: ["etag", "retry-after"],
        maxAge: Duration.hours(2),
      },
    });
  }

  /** A second step, because routes need the identity provider, which needs the site, which needs this API. */
  serve({ functions, identity, throttles, logRetention }: ServeProps): void {
    const { sellRequestsPerSecond = 2000, otherRequestsPerSecond = 1000, burstRequests = 1000 } = throttles ?? {};
    const accessLog = new LogGroup(this, "AccessLog", {
      logGroupName: `/aws/vendedlogs/berth/${Aws.STACK_NAME}/api`,
      retention: logRetention,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    const stage = this.addStage("Stage", {
      stageName: "$default",
      autoDeploy: true,
      throttle: { rateLimit: otherRequestsPerSecond, burstLimit: burstRequests },
      accessLogSettings: {
        destination: new LogGroupLogDestination(accessLog),
        format: AccessLogFormat.custom(JSON.stringify(ACCESS_LOG)),
      },
    });

    const jwt = new HttpJwtAuthorizer("jwt", identity.issuer, { jwtAudience: [...identity.audiences] });
    const integrations = each(
      functionNames,
      (name) => new HttpLambdaIntegration(name, functions[name], { scopePermissionToRoute: false }),
    );
    const routeSettings: Record<string, object> = {};
    const naming = manifest.routes.filter((route) => NAMING_ROUTES.includes(route.key));
    const others = manifest.routes.filter((route) => !NAMING_ROUTES.includes(route.key));
    for (const route of [...naming, ...others]) {
      const [method, path] = methodAndPath(route);
      const added = this.addRoutes({
        path,
        methods: [method as HttpMethod],
        integration: integrations[route.function],
        authorizer: route.access === "public" ? undefined : jwt,
      });
      if (SELLING.includes(route.function)) {
        routeSettings[route.key] = { ThrottlingRateLimit: sellRequestsPerSecond, ThrottlingBurstLimit: burstRequests };
        // A route must exist before its settings.
        stage.node.addDependency(...added);
      }
    }
    (stage.node.defaultChild as CfnStage).routeSettings = routeSettings;
  }
}
