# docs/runbook.md says what to do about each alarm.
AWSTemplateFormatVersion: "2010-09-09"
Description: Berth's alarms and dashboard.

Parameters:
  Name: {Type: String}
  Api: {Type: String}
  TableName: {Type: String}
  AlarmEmail: {Type: String}

Conditions:
  HasEmail: !Not [!Equals [!Ref AlarmEmail, ""]]

Resources:
  Topic:
    Type: AWS::SNS::Topic

  Email:
    Type: AWS::SNS::Subscription
    Condition: HasEmail
    Properties: {TopicArn: !Ref Topic, Protocol: email, Endpoint: !Ref AlarmEmail}

  OrdersDeadLetters:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-orders-dead-letters
      AlarmDescription: A message of the orders queue failed five times.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !Sub "${Name}-orders-dead"}]
      Statistic: Maximum
      Period: 60

  OrdersQueueAge:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-orders-queue-age
      AlarmDescription: The orders queue is falling behind.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 120
      EvaluationPeriods: 3
      TreatMissingData: notBreaching
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !Sub "${Name}-orders"}]
      Statistic: Maximum
      Period: 60

  ChoresDeadLetters:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-chores-dead-letters
      AlarmDescription: A message of the chores queue failed five times.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !Sub "${Name}-chores-dead"}]
      Statistic: Maximum
      Period: 60

  ChoresQueueAge:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-chores-queue-age
      AlarmDescription: The chores queue is falling behind.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 120
      EvaluationPeriods: 3
      TreatMissingData: notBreaching
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !Sub "${Name}-chores"}]
      Statistic: Maximum
      Period: 60

  ExposeUrlAlarms:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: function-alarms.yaml
      Parameters: {Function: !Sub "${Name}-expose-url", Topic: !Ref Topic}

  SellAlarms:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: function-alarms.yaml
      Parameters: {Function: !Sub "${Name}-sell", Topic: !Ref Topic}

  OrderWriterAlarms:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: function-alarms.yaml
      Parameters: {Function: !Sub "${Name}-order-writer", Topic: !Ref Topic}

  QueryAlarms:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: function-alarms.yaml
      Parameters: {Function: !Sub "${Name}-query", Topic: !Ref Topic}

  PaymentAlarms:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: function-alarms.yaml
      Parameters: {Function: !Sub "${Name}-payment", Topic: !Ref Topic}

  SweeperAlarms:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: function-alarms.yaml
      Parameters: {Function: !Sub "${Name}-sweeper", Topic: !Ref Topic}

  AdminAlarms:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: function-alarms.yaml
      Parameters: {Function: !Sub "${Name}-admin", Topic: !Ref Topic}

  PublisherAlarms:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: function-alarms.yaml
      Parameters: {Function: !Sub "${Name}-publisher", Topic: !Ref Topic}

  WebhooksAlarms:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: function-alarms.yaml
      Parameters: {Function: !Sub "${Name}-webhooks", Topic: !Ref Topic}

  EventAlarms:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: event-alarms.yaml
      Parameters: {Name: !Ref Name, Topic: !Ref Topic}

  TableReadThrottles:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-table-read-throttles
      AlarmDescription: DynamoDB throttled reads of the table.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 2
      TreatMissingData: notBreaching
      Namespace: AWS/DynamoDB
      MetricName: ReadThrottleEvents
      Dimensions: [{Name: TableName, Value: !Ref TableName}]
      Statistic: Sum
      Period: 60

  TableWriteThrottles:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-table-write-throttles
      AlarmDescription: DynamoDB throttled writes of the table.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 2
      TreatMissingData: notBreaching
      Namespace: AWS/DynamoDB
      MetricName: WriteThrottleEvents
      Dimensions: [{Name: TableName, Value: !Ref TableName}]
      Statistic: Sum
      Period: 60

  IndexWriteThrottles:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-index-write-throttles
      AlarmDescription: DynamoDB throttled writes of the index.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 2
      TreatMissingData: notBreaching
      Namespace: AWS/DynamoDB
      MetricName: WriteThrottleEvents
      Dimensions: [{Name: GlobalSecondaryIndexName, Value: due}, {Name: TableName, Value: !Ref TableName}]
      Statistic: Sum
      Period: 60

  Faults:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-faults
      AlarmDescription: A request was answered with 500.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      Namespace: Berth
      MetricName: Faults
      Dimensions: [{Name: Stack, Value: !Ref Name}]
      Statistic: Sum
      Period: 60

  ApiErrors:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-api-errors
      AlarmDescription: One answer in twenty is a 5xx.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 0.05
      EvaluationPeriods: 3
      TreatMissingData: notBreaching
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref Api}]
      Statistic: Average
      Period: 60

  CheckoutsRefused:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-checkouts-refused
      AlarmDescription: The payment provider refused to open a checkout.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      Namespace: Berth
      MetricName: CheckoutsRefused
      Dimensions: [{Name: Stack, Value: !Ref Name}]
      Statistic: Sum
      Period: 60

  RefundsRefused:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-refunds-refused
      AlarmDescription: The payment provider refused a refund.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      Namespace: Berth
      MetricName: RefundsRefused
      Dimensions: [{Name: Stack, Value: !Ref Name}]
      Statistic: Sum
      Period: 60

  RefundsDue:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-refunds-due
      AlarmDescription: Refunds have been owed for an hour.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 12
      TreatMissingData: notBreaching
      Namespace: Berth
      MetricName: RefundsDue
      Dimensions: [{Name: Stack, Value: !Ref Name}]
      Statistic: Minimum
      Period: 300

  SweeperSilent:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-sweeper-silent
      AlarmDescription: The sweeper is not running, so holds do not expire.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      EvaluationPeriods: 2
      TreatMissingData: breaching
      Namespace: AWS/Lambda
      MetricName: Invocations
      Dimensions: [{Name: FunctionName, Value: !Sub "${Name}-sweeper"}]
      Statistic: Sum
      Period: 300

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardName: !Sub ${Name}-${AWS::Region}
      DashboardBody: !Sub |
        {"start": "-PT1H", "widgets": [
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Wins, lost races and faults", "stat": "Sum", "metrics": [
              ["Berth", "Wins", "Stack", "${Name}"],
              ["Berth", "LostRaces", "Stack", "${Name}"],
              ["Berth", "Faults", "Stack", "${Name}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Refusals by cause", "stat": "Sum", "metrics": [
              [{"expression": "SEARCH('{Berth,Cause,Stack} MetricName=\"Refusals\" Stack=\"${Name}\"', 'Sum', 60)"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Order delay, p99 (ms)", "stat": "p99", "metrics": [
              ["Berth", "OrderDelay", "Stack", "${Name}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Requests", "stat": "Sum", "metrics": [
              ["AWS/ApiGateway", "Count", "ApiId", "${Api}"],
              ["AWS/ApiGateway", "4xx", "ApiId", "${Api}"],
              ["AWS/ApiGateway", "5xx", "ApiId", "${Api}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Latency, p99 (ms)", "stat": "p99", "metrics": [
              ["AWS/ApiGateway", "Latency", "ApiId", "${Api}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Refunds due", "stat": "Maximum", "metrics": [
              ["Berth", "RefundsDue", "Stack", "${Name}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Refused or throttled by the payment provider", "stat": "Sum", "metrics": [
              ["Berth", "CheckoutsRefused", "Stack", "${Name}"],
              ["Berth", "CheckoutsThrottled", "Stack", "${Name}"],
              ["Berth", "RefundsRefused", "Stack", "${Name}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Event delay, p99 (ms)", "stat": "p99", "metrics": [
              ["Berth", "EventDelay", "Stack", "${Name}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Webhooks failing", "stat": "Maximum", "metrics": [
              ["Berth", "WebhooksFailing", "Stack", "${Name}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Events given up", "stat": "Sum", "metrics": [
              ["Berth", "EventsGivenUp", "Stack", "${Name}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Concurrency", "stat": "Maximum", "metrics": [
              ["AWS/Lambda", "ConcurrentExecutions", "FunctionName", "${Name}-admin"],
              ["AWS/Lambda", "ConcurrentExecutions", "FunctionName", "${Name}-expose-url"],
              ["AWS/Lambda", "ConcurrentExecutions", "FunctionName", "${Name}-order-writer"],
              ["AWS/Lambda", "ConcurrentExecutions", "FunctionName", "${Name}-payment"],
              ["AWS/Lambda", "ConcurrentExecutions", "FunctionName", "${Name}-publisher"],
              ["AWS/Lambda", "ConcurrentExecutions", "FunctionName", "${Name}-query"],
              ["AWS/Lambda", "ConcurrentExecutions", "FunctionName", "${Name}-sell"],
              ["AWS/Lambda", "ConcurrentExecutions", "FunctionName", "${Name}-sweeper"],
              ["AWS/Lambda", "ConcurrentExecutions", "FunctionName", "${Name}-webhooks"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Function errors", "stat": "Sum", "metrics": [
              ["AWS/Lambda", "Errors", "FunctionName", "${Name}-admin"],
              ["AWS/Lambda", "Errors", "FunctionName", "${Name}-expose-url"],
              ["AWS/Lambda", "Errors", "FunctionName", "${Name}-order-writer"],
              ["AWS/Lambda", "Errors", "FunctionName", "${Name}-payment"],
              ["AWS/Lambda", "Errors", "FunctionName", "${Name}-publisher"],
              ["AWS/Lambda", "Errors", "FunctionName", "${Name}-query"],
              ["AWS/Lambda", "Errors", "FunctionName", "${Name}-sell"],
              ["AWS/Lambda", "Errors", "FunctionName", "${Name}-sweeper"],
              ["AWS/Lambda", "Errors", "FunctionName", "${Name}-webhooks"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Function throttles", "stat": "Sum", "metrics": [
              ["AWS/Lambda", "Throttles", "FunctionName", "${Name}-admin"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${Name}-expose-url"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${Name}-order-writer"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${Name}-payment"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${Name}-publisher"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${Name}-query"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${Name}-sell"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${Name}-sweeper"],
              ["AWS/Lambda", "Throttles", "FunctionName", "${Name}-webhooks"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Table units a minute", "stat": "Sum", "metrics": [
              ["AWS/DynamoDB", "ConsumedReadCapacityUnits", "TableName", "${TableName}"],
              ["AWS/DynamoDB", "ConsumedWriteCapacityUnits", "TableName", "${TableName}"],
              ["AWS/DynamoDB", "ConsumedWriteCapacityUnits", "GlobalSecondaryIndexName", "due",
                "TableName", "${TableName}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Table throttles and conflicts", "stat": "Sum", "metrics": [
              ["AWS/DynamoDB", "ReadThrottleEvents", "TableName", "${TableName}"],
              ["AWS/DynamoDB", "WriteThrottleEvents", "TableName", "${TableName}"],
              ["AWS/DynamoDB", "WriteThrottleEvents", "GlobalSecondaryIndexName", "due", "TableName", "${TableName}"],
              ["AWS/DynamoDB", "TransactionConflict", "TableName", "${TableName}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Oldest message (s)", "stat": "Maximum", "metrics": [
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${Name}-orders"],
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${Name}-chores"],
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${Name}-events"],
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${Name}-webhooks"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"region": "${AWS::Region}", "period": 60,
            "title": "Messages waiting", "stat": "Maximum", "metrics": [
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${Name}-orders"],
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${Name}-chores"],
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${Name}-events"],
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${Name}-webhooks"],
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${Name}-orders-dead"],
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${Name}-chores-dead"],
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${Name}-events-dead"],
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${Name}-webhooks-dead"]]}}
        ]}

Outputs:
  TopicArn: {Value: !Ref Topic}
