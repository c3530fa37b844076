/** The alarms. docs/runbook.md says what to do about each. */

import { Duration } from "aws-cdk-lib";
import { Alarm, type AlarmProps, ComparisonOperator, TreatMissingData } from "aws-cdk-lib/aws-cloudwatch";
import { SnsAction } from "aws-cdk-lib/aws-cloudwatch-actions";
import { Topic } from "aws-cdk-lib/aws-sns";
import { EmailSubscription } from "aws-cdk-lib/aws-sns-subscriptions";
import { Construct } from "constructs";
import { functionNames, queueNames } from "./manifest";
import type { Metrics } from "./metrics";
import { named } from "./names";

const FIVE_MINUTES = Duration.minutes(5);

export class Alarms extends Construct {
  readonly topic: Topic;

  constructor(scope: Construct, id: string, metrics: Metrics, email?: string) {
    super(scope, id);
    this.topic = new Topic(this, "Topic");
    if (email) {
      this.topic.addSubscription(new EmailSubscription(email));
    }

    for (const queue of queueNames) {
      const dead = metrics.queue("ApproximateNumberOfMessagesVisible", `${queue}-dead`);
      this.add(`${queue}-dead-letters`, `A message of the ${queue} queue failed five times.`, {
        metric: dead.with({ statistic: "Maximum" }),
      });
      this.add(`${queue}-queue-age`, `The ${queue} queue is falling behind.`, {
        metric: metrics.queue("ApproximateAgeOfOldestMessage", queue).with({ statistic: "Maximum" }),
        // Messages for webhooks may be delayed by two minutes on purpose.
        threshold: queue === "webhooks" ? 300 : 120,
        evaluationPeriods: 3,
      });
    }
    for (const fn of functionNames) {
      this.add(`${fn}-errors`, "The function crashed, timed out or refused to start.", {
        metric: metrics.lambda("Errors", fn),
      });
      this.add(`${fn}-throttles`, "Lambda refused to run the function.", { metric: metrics.lambda("Throttles", fn) });
    }
    for (const [part, operation, metric] of [
      ["table", "read", metrics.table("ReadThrottleEvents")],
      ["table", "write", metrics.table("WriteThrottleEvents")],
      ["index", "write", metrics.index("WriteThrottleEvents")],
    ] as const) {
      this.add(`${part}-${operation}-throttles`, `DynamoDB throttled ${operation}s of the ${part}.`, {
        metric,
        evaluationPeriods: 2,
      });
    }
    this.add("faults", "A request was answered with 500.", { metric: metrics.berth("Faults") });
    this.add("api-errors", "One answer in twenty is a 5xx.", {
      metric: metrics.api("5xx").with({ statistic: "Average" }),
      threshold: 0.05,
      evaluationPeriods: 3,
    });
    this.add("checkouts-refused", "The payment provider refused to open a checkout.", {
      metric: metrics.berth("CheckoutsRefused"),
    });
    this.add("refunds-refused", "The payment provider refused a refund.", { metric: metrics.berth("RefundsRefused") });
    this.add("refunds-due", "Refunds have been owed for an hour.", {
      metric: metrics.berth("RefundsDue").with({ statistic: "Minimum", period: FIVE_MINUTES }),
      evaluationPeriods: 12,
    });
    this.add("webhooks-failing", "A webhook or the bus has done nothing but fail for 15 minutes.", {
      metric: metrics.berth("WebhooksFailing").with({ statistic: "Maximum", period: FIVE_MINUTES }),
    });
    this.add("events-given-up", "An event was not delivered in three days, and is no longer tried.", {
      metric: metrics.berth("EventsGivenUp"),
    });
    this.add("sweeper-silent", "The sweeper is not running, so holds do not expire.", {
      metric: metrics.lambda("Invocations", "sweeper").with({ period: FIVE_MINUTES }),
      comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
      treatMissingData: TreatMissingData.BREACHING,
      evaluationPeriods: 2,
    });
  }

  /** Unless told otherwise, an alarm goes off the first time its metric reaches one. */
  private add(name: string, alarmDescription: string, props: Pick<AlarmProps, "metric"> & Partial<AlarmProps>): void {
    new Alarm(this, name, {
      alarmName: named(name),
      alarmDescription,
      threshold: 1,
      evaluationPeriods: 1,
      treatMissingData: TreatMissingData.NOT_BREACHING,
      ...props,
    }).addAlarmAction(new SnsAction(this.topic));
  }
}
