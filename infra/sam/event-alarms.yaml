AWSTemplateFormatVersion: "2010-09-09"
Description: The alarms of Berth's events, from their queues to their receivers.

Parameters:
  Name: {Type: String}
  Topic: {Type: String}

Resources:
  EventsDeadLetters:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-events-dead-letters
      AlarmDescription: A message of the events queue failed five times.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !Sub "${Name}-events-dead"}]
      Statistic: Maximum
      Period: 60

  EventsQueueAge:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-events-queue-age
      AlarmDescription: The events queue is falling behind.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 120
      EvaluationPeriods: 3
      TreatMissingData: notBreaching
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !Sub "${Name}-events"}]
      Statistic: Maximum
      Period: 60

  WebhooksDeadLetters:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-webhooks-dead-letters
      AlarmDescription: A message of the webhooks queue failed five times.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !Sub "${Name}-webhooks-dead"}]
      Statistic: Maximum
      Period: 60

  WebhooksQueueAge:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-webhooks-queue-age
      AlarmDescription: The webhooks queue is falling behind.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 300 # Its messages may be delayed by two minutes on purpose.
      EvaluationPeriods: 3
      TreatMissingData: notBreaching
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !Sub "${Name}-webhooks"}]
      Statistic: Maximum
      Period: 60

  WebhooksFailing:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-webhooks-failing
      AlarmDescription: A webhook or the bus has done nothing but fail for 15 minutes.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      Namespace: Berth
      MetricName: WebhooksFailing
      Dimensions: [{Name: Stack, Value: !Ref Name}]
      Statistic: Maximum
      Period: 300

  EventsGivenUp:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${Name}-events-given-up
      AlarmDescription: An event was not delivered in three days, and is no longer tried.
      AlarmActions: [!Ref Topic]
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      EvaluationPeriods: 1
      TreatMissingData: notBreaching
      Namespace: Berth
      MetricName: EventsGivenUp
      Dimensions: [{Name: Stack, Value: !Ref Name}]
      Statistic: Sum
      Period: 60
