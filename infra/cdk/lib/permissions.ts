/** What a function may do: exactly the actions that the manifest lists, where CDK's grants would add more. */

import type { ITable } from "aws-cdk-lib/aws-dynamodb";
import type { IEventBus } from "aws-cdk-lib/aws-events";
import { PolicyStatement } from "aws-cdk-lib/aws-iam";
import type { ISecret } from "aws-cdk-lib/aws-secretsmanager";
import type { IQueue } from "aws-cdk-lib/aws-sqs";
import { type FunctionName, manifest, type QueueName, type SecretName } from "./manifest";

export interface Resources {
  readonly table: ITable;
  readonly queues: Record<QueueName, IQueue>;
  readonly secrets: Record<SecretName, ISecret | undefined>;
  readonly eventBus?: IEventBus;
}

/** Actions that are held to some partition keys. `query` may mark blocks as full, but touch no seat. */
const KEY_LIMITS: Partial<Record<FunctionName, Record<string, string[]>>> = {
  query: { UpdateItem: ["directory#*"] },
};

export function statementsOf(name: FunctionName, { table, queues, secrets, eventBus }: Resources): PolicyStatement[] {
  const spec = manifest.functions[name];
  const limits = KEY_LIMITS[name] ?? {};
  const statements: PolicyStatement[] = [];
  const allow = (service: string, actions: readonly string[], arn?: string, conditions?: Record<string, unknown>) => {
    if (arn && actions.length > 0) {
      const qualified = actions.map((action) => `${service}:${action}`);
      statements.push(new PolicyStatement({ actions: qualified, resources: [arn], conditions }));
    }
  };

  const onAnyKey = spec.table.filter((action) => !limits[action]);
  allow("dynamodb", onAnyKey, table.tableArn);
  for (const action of spec.table.filter((action) => limits[action])) {
    const onKeys = { "ForAllValues:StringLike": { "dynamodb:LeadingKeys": limits[action] } };
    allow("dynamodb", [action], table.tableArn, onKeys);
  }
  allow("dynamodb", spec.index, `${table.tableArn}/index/${manifest.table.index.name}`);
  for (const queue of spec.sends) {
    allow("sqs", ["SendMessage"], queues[queue].queueArn);
  }
  if (spec.consumes) {
    allow("sqs", ["DeleteMessage", "GetQueueAttributes", "ReceiveMessage"], queues[spec.consumes].queueArn);
  }
  for (const secret of spec.secrets) {
    allow("secretsmanager", ["GetSecretValue"], secrets[secret]?.secretArn);
  }
  if (name === "webhooks") {
    allow("events", ["PutEvents"], eventBus?.eventBusArn, {
      "ForAllValues:StringEquals": { "events:source": ["berth"] },
    });
  }
  return statements;
}
