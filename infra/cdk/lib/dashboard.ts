/** The dashboard: the sale first, then what carries it. */

import { Aws, Duration } from "aws-cdk-lib";
import { Dashboard, GraphWidget, type IMetric, type Metric, SearchExpression } from "aws-cdk-lib/aws-cloudwatch";
import type { Construct } from "constructs";
import { functionNames, queueNames } from "./manifest";
import type { Metrics } from "./metrics";
import { regionalName } from "./names";

export function addDashboard(scope: Construct, metrics: Metrics): void {
  const berth = (...names: string[]) => names.map((name) => metrics.berth(name));
  const api = (...names: string[]) => names.map((name) => metrics.api(name));
  const table = (...names: string[]) => names.map((name) => metrics.table(name));
  const functions = (name: string) => functionNames.map((fn) => metrics.lambda(name, fn));
  const queues = (name: string, which: readonly string[]) => which.map((queue) => metrics.queue(name, queue));
  const refusals = new SearchExpression({
    expression: `SEARCH('{Berth,Cause,Stack} MetricName="Refusals" Stack="${Aws.STACK_NAME}"', 'Sum', 60)`,
    label: "",
    period: Duration.minutes(1),
  });
  const everyQueue = [...queueNames, ...queueNames.map((queue) => `${queue}-dead`)];

  const graphs: Record<string, IMetric[]> = {
    "Wins, lost races and faults": berth("Wins", "LostRaces", "Faults"),
    "Refusals by cause": [refusals],
    "Order delay, p99 (ms)": taken("p99", berth("OrderDelay")),
    Requests: api("Count", "4xx", "5xx"),
    "Latency, p99 (ms)": taken("p99", api("Latency")),
    "Refunds due": taken("Maximum", berth("RefundsDue")),
    "Refused or throttled by the payment provider": berth("CheckoutsRefused", "CheckoutsThrottled", "RefundsRefused"),
    "Event delay, p99 (ms)": taken("p99", berth("EventDelay")),
    "Webhooks failing": taken("Maximum", berth("WebhooksFailing")),
    "Events given up": berth("EventsGivenUp"),
    Concurrency: taken("Maximum", functions("ConcurrentExecutions")),
    "Function errors": functions("Errors"),
    "Function throttles": functions("Throttles"),
    "Table units a minute": [
      ...table("ConsumedReadCapacityUnits", "ConsumedWriteCapacityUnits"),
      metrics.index("ConsumedWriteCapacityUnits"),
    ],
    "Table throttles and conflicts": [
      ...table("ReadThrottleEvents", "WriteThrottleEvents"),
      metrics.index("WriteThrottleEvents"),
      metrics.table("TransactionConflict"),
    ],
    "Oldest message (s)": taken("Maximum", queues("ApproximateAgeOfOldestMessage", queueNames)),
    "Messages waiting": taken("Maximum", queues("ApproximateNumberOfMessagesVisible", everyQueue)),
  };
  new Dashboard(scope, "Dashboard", {
    dashboardName: regionalName,
    start: "-PT1H",
    widgets: [Object.entries(graphs).map(([title, left]) => new GraphWidget({ title, left, width: 8 }))],
  });
}

function taken(statistic: string, metrics: Metric[]): Metric[] {
  return metrics.map((metric) => metric.with({ statistic }));
}
