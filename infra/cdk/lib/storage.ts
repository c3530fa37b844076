/** The table, the queues and the keys. */

import { Duration, RemovalPolicy } from "aws-cdk-lib";
import { AttributeType, BillingMode, type ITable, ProjectionType, Table } from "aws-cdk-lib/aws-dynamodb";
import type { ISecret } from "aws-cdk-lib/aws-secretsmanager";
import { Queue, QueueEncryption } from "aws-cdk-lib/aws-sqs";
import { Construct } from "constructs";
import { each, type Key, type Keyed, manifest, type QueueName, queueNames } from "./manifest";
import { named } from "./names";
import type { BerthProps, WarmThroughputProps } from "./props";
import { randomKey } from "./secrets";

/** Kept when the stack goes, unless its creation failed and there is nothing to keep. */
export const KEEP = RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE;

/** How each queue is read. Pollers are added slowly, so orders come in large batches; a chore is a batch already. */
export const POLLING: Record<QueueName, { batchSize: number; windowSeconds?: number; maxConcurrency: number }> = {
  orders: { batchSize: 100, windowSeconds: 1, maxConcurrency: 50 },
  chores: { batchSize: 1, maxConcurrency: 16 },
  events: { batchSize: 100, windowSeconds: 1, maxConcurrency: 50 },
  // One at a time, and more at once than the 8 lanes each of 20 webhooks and the bus: one that hangs holds up no other.
  webhooks: { batchSize: 1, maxConcurrency: 200 },
};

export class Storage extends Construct {
  readonly table: ITable;
  readonly queues: Record<QueueName, Queue>;
  readonly urlSecret: ISecret;
  readonly hashSecret: ISecret;
  readonly ticketSecret: ISecret;

  constructor(scope: Construct, id: string, props: BerthProps) {
    super(scope, id);
    this.table = props.existingTable ?? this.makeTable(props.warmThroughput ?? {});
    this.queues = each(queueNames, (name) => this.makeQueue(name));
    this.urlSecret = randomKey(this, "UrlSecret", "Signs Berth's sell URLs. May be rotated during a sale.");
    this.hashSecret = randomKey(
      this,
      "HashSecret",
      "Hashes Berth's documents and draws its lottery. Never change it; keep it with the table.",
      KEEP,
    );
    this.ticketSecret = randomKey(
      this,
      "TicketSecret",
      "Holds the keys that sign Berth's tickets, one a line. To rotate, add a new first line.",
      KEEP,
    );
  }

  private makeTable(warm: WarmThroughputProps): Table {
    const { index, ttl_attribute } = manifest.table;
    const table = new Table(this, "Table", {
      ...keysOf(manifest.table),
      billingMode: BillingMode.PAY_PER_REQUEST,
      timeToLiveAttribute: ttl_attribute,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      warmThroughput: warmed(warm.tableReadUnits, warm.tableWriteUnits),
      removalPolicy: KEEP,
    });
    table.addGlobalSecondaryIndex({
      ...keysOf(index),
      indexName: index.name,
      projectionType: ProjectionType.INCLUDE,
      nonKeyAttributes: index.projected,
      warmThroughput: warmed(undefined, warm.indexWriteUnits),
    });
    return table;
  }

  private makeQueue(name: QueueName): Queue {
    const encryption = QueueEncryption.SQS_MANAGED;
    const deadLetters = new Queue(this, `${name}-dead`, {
      queueName: named(`${name}-dead`),
      retentionPeriod: Duration.days(14),
      encryption,
    });
    return new Queue(this, name, {
      queueName: named(name),
      visibilityTimeout: visibilityOf(name),
      deadLetterQueue: { queue: deadLetters, maxReceiveCount: 5 },
      encryption,
    });
  }
}

/** Six timeouts plus the batch window, as Lambda advises: room to try a throttled batch again. */
function visibilityOf(queue: QueueName): Duration {
  const consumers = Object.values(manifest.functions).filter((spec) => spec.consumes === queue);
  const timeoutSeconds = Math.max(...consumers.map((spec) => spec.timeout_seconds));
  return Duration.seconds(6 * timeoutSeconds + (POLLING[queue].windowSeconds ?? 0));
}

function keysOf(keyed: Keyed) {
  const attribute = ({ name, type }: Key) => ({
    name,
    type: { S: AttributeType.STRING, N: AttributeType.NUMBER }[type],
  });
  return { partitionKey: attribute(keyed.partition_key), sortKey: attribute(keyed.sort_key) };
}

function warmed(reads?: number, writes?: number) {
  return reads || writes
    ? { readUnitsPerSecond: reads || undefined, writeUnitsPerSecond: writes || undefined }
    : undefined;
}
