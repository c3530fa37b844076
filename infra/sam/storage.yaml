AWSTemplateFormatVersion: "2010-09-09"
Description: Berth's table, queues and keys.

Parameters:
  Name: {Type: String}
  ExistingTableName: {Type: String}
  TableWarmReadUnits: {Type: Number}
  TableWarmWriteUnits: {Type: Number}
  IndexWarmWriteUnits: {Type: Number}
  EventBus: {Type: String}
  EventBusToColon: {Type: String}

Conditions:
  MakesTable: !Equals [!Ref ExistingTableName, ""]
  WarmsReads: !Not [!Equals [!Ref TableWarmReadUnits, "0"]]
  WarmsWrites: !Not [!Equals [!Ref TableWarmWriteUnits, "0"]]
  WarmsIndex: !Not [!Equals [!Ref IndexWarmWriteUnits, "0"]]
  HasBus: !Not [!Equals [!Ref EventBus, ""]]
  # A name has no colon.
  HasBusName: !Equals [!Ref EventBusToColon, !Ref EventBus]

Resources:
  Table:
    Type: AWS::DynamoDB::Table
    Condition: MakesTable
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: due_shard, AttributeType: S}
        - {AttributeName: due_at, AttributeType: "N"}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      GlobalSecondaryIndexes:
        - IndexName: due
          KeySchema:
            - {AttributeName: due_shard, KeyType: HASH}
            - {AttributeName: due_at, KeyType: RANGE}
          Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [due_group]}
          WarmThroughput: !If [WarmsIndex, {WriteUnitsPerSecond: !Ref IndexWarmWriteUnits}, !Ref AWS::NoValue]
      TimeToLiveSpecification: {AttributeName: ttl, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      WarmThroughput: !If
        - WarmsReads
        - ReadUnitsPerSecond: !Ref TableWarmReadUnits
          WriteUnitsPerSecond: !If [WarmsWrites, !Ref TableWarmWriteUnits, !Ref AWS::NoValue]
        - !If [WarmsWrites, {WriteUnitsPerSecond: !Ref TableWarmWriteUnits}, !Ref AWS::NoValue]

  # A visibility timeout is six of its function's timeouts plus the batch window, as Lambda advises:
  # room for a throttled batch to be tried again before its messages count another receive.
  OrdersQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${Name}-orders
      VisibilityTimeout: 181
      SqsManagedSseEnabled: true
      RedrivePolicy: {deadLetterTargetArn: !GetAtt OrdersDeadLetters.Arn, maxReceiveCount: 5}

  OrdersDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${Name}-orders-dead
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  ChoresQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${Name}-chores
      VisibilityTimeout: 360
      SqsManagedSseEnabled: true
      RedrivePolicy: {deadLetterTargetArn: !GetAtt ChoresDeadLetters.Arn, maxReceiveCount: 5}

  ChoresDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${Name}-chores-dead
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  EventsQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${Name}-events
      VisibilityTimeout: 181
      SqsManagedSseEnabled: true
      RedrivePolicy: {deadLetterTargetArn: !GetAtt EventsDeadLetters.Arn, maxReceiveCount: 5}

  EventsDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${Name}-events-dead
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  WebhooksQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${Name}-webhooks
      VisibilityTimeout: 360
      SqsManagedSseEnabled: true
      RedrivePolicy: {deadLetterTargetArn: !GetAtt WebhooksDeadLetters.Arn, maxReceiveCount: 5}

  WebhooksDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${Name}-webhooks-dead
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  UrlSecret:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: Signs Berth's sell URLs. May be rotated during a sale.
      GenerateSecretString: {PasswordLength: 64, ExcludePunctuation: true}

  # Any edit to GenerateSecretString draws a new value, which would orphan every hashed document in the table.
  HashSecret:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Description: Hashes Berth's documents and draws its lottery. Never change it; keep it with the table.
      GenerateSecretString: {PasswordLength: 64, ExcludePunctuation: true}

  # As above: a new value would void every signed ticket that is out.
  TicketSecret:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Description: Holds the keys that sign Berth's tickets, one a line. To rotate, add a new first line.
      GenerateSecretString: {PasswordLength: 64, ExcludePunctuation: true}

Outputs:
  TableName: {Value: !If [MakesTable, !Ref Table, !Ref ExistingTableName]}
  TableArn:
    Value: !If
      - MakesTable
      - !GetAtt Table.Arn
      - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${ExistingTableName}
  OrdersQueueUrl: {Value: !Ref OrdersQueue}
  OrdersQueueArn: {Value: !GetAtt OrdersQueue.Arn}
  ChoresQueueUrl: {Value: !Ref ChoresQueue}
  ChoresQueueArn: {Value: !GetAtt ChoresQueue.Arn}
  EventsQueueUrl: {Value: !Ref EventsQueue}
  EventsQueueArn: {Value: !GetAtt EventsQueue.Arn}
  WebhooksQueueUrl: {Value: !Ref WebhooksQueue}
  WebhooksQueueArn: {Value: !GetAtt WebhooksQueue.Arn}
  EventBusArn:
    Condition: HasBus
    Value: !If
      - HasBusName
      - !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:event-bus/${EventBus}
      - !Ref EventBus
  # Id is the ARN. So is Ref on AWS, but not on every emulator.
  UrlSecretArn: {Value: !GetAtt UrlSecret.Id}
  HashSecretArn: {Value: !GetAtt HashSecret.Id}
  TicketSecretArn: {Value: !GetAtt TicketSecret.Id}
