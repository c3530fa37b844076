# What each function may do: the actions that manifest.json lists for it, and writing its log.
# A transaction needs the action of each of its items, and sending a batch needs SendMessage.
AWSTemplateFormatVersion: "2010-09-09"
Description: The roles of Berth's functions.

Parameters:
  Name: {Type: String}
  Table: {Type: String}
  OrdersQueue: {Type: String}
  ChoresQueue: {Type: String}
  EventsQueue: {Type: String}
  WebhooksQueue: {Type: String}
  EventBus: {Type: String}
  UrlSecret: {Type: String}
  HashSecret: {Type: String}
  TicketSecret: {Type: String}
  OriginSecret: {Type: String}
  StripeSecret: {Type: String}
  LogRetentionDays: {Type: Number}

Conditions:
  HasOrigin: !Not [!Equals [!Ref OriginSecret, ""]]
  HasStripe: !Not [!Equals [!Ref StripeSecret, ""]]
  HasBus: !Not [!Equals [!Ref EventBus, ""]]

Resources:
  # One group for all, so that one query follows a reservation from function to function.
  LogGroup:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /berth/${Name}/functions
      RetentionInDays: !Ref LogRetentionDays

  WriteLogs:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt LogGroup.Arn}

  ExposeUrl:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref WriteLogs]
      Policies:
        - PolicyName: expose-url
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Resource: !Ref Table
                Action:
                  - dynamodb:GetItem
                  - dynamodb:Query
              - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref UrlSecret}
              - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref HashSecret}
              - !If
                - HasOrigin
                - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref OriginSecret}
                - !Ref AWS::NoValue

  Sell:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref WriteLogs]
      Policies:
        - PolicyName: sell
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Resource: !Ref Table
                Action:
                  - dynamodb:BatchGetItem
                  - dynamodb:GetItem
                  - dynamodb:PutItem
                  - dynamodb:Query
                  - dynamodb:UpdateItem
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref OrdersQueue}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref EventsQueue}
              - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref UrlSecret}
              - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref HashSecret}
              - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref TicketSecret}
              - !If
                - HasOrigin
                - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref OriginSecret}
                - !Ref AWS::NoValue

  OrderWriter:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref WriteLogs]
      Policies:
        - PolicyName: order-writer
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Resource: !Ref Table
                Action:
                  - dynamodb:BatchGetItem
                  - dynamodb:DeleteItem
                  - dynamodb:GetItem
                  - dynamodb:PutItem
                  - dynamodb:Query
                  - dynamodb:UpdateItem
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref ChoresQueue}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref EventsQueue}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref WebhooksQueue}
              - Effect: Allow
                Resource: !Ref OrdersQueue
                Action: [sqs:DeleteMessage, sqs:GetQueueAttributes, sqs:ReceiveMessage]

  Query:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref WriteLogs]
      Policies:
        - PolicyName: query
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Resource: !Ref Table
                Action:
                  - dynamodb:BatchGetItem
                  - dynamodb:GetItem
                  - dynamodb:Query
              # It may mark blocks as full, but can touch no seat and no reservation.
              - Effect: Allow
                Resource: !Ref Table
                Action: dynamodb:UpdateItem
                Condition:
                  ForAllValues:StringLike: {dynamodb:LeadingKeys: ["directory#*"]}
              - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref TicketSecret}
              - !If
                - HasOrigin
                - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref OriginSecret}
                - !Ref AWS::NoValue

  Payment:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref WriteLogs]
      Policies:
        - PolicyName: payment
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Resource: !Ref Table
                Action:
                  - dynamodb:BatchGetItem
                  - dynamodb:DeleteItem
                  - dynamodb:GetItem
                  - dynamodb:PutItem
                  - dynamodb:Query
                  - dynamodb:UpdateItem
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref ChoresQueue}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref EventsQueue}
              - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref TicketSecret}
              - !If
                - HasStripe
                - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref StripeSecret}
                - !Ref AWS::NoValue
              - !If
                - HasOrigin
                - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref OriginSecret}
                - !Ref AWS::NoValue

  Sweeper:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref WriteLogs]
      Policies:
        - PolicyName: sweeper
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Resource: !Ref Table
                Action:
                  - dynamodb:BatchGetItem
                  - dynamodb:DeleteItem
                  - dynamodb:GetItem
                  - dynamodb:PutItem
                  - dynamodb:Query
                  - dynamodb:UpdateItem
              - {Effect: Allow, Action: dynamodb:Query, Resource: !Sub "${Table}/index/due"}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref ChoresQueue}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref OrdersQueue}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref EventsQueue}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref WebhooksQueue}
              - Effect: Allow
                Resource: !Ref ChoresQueue
                Action: [sqs:DeleteMessage, sqs:GetQueueAttributes, sqs:ReceiveMessage]
              - !If
                - HasStripe
                - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref StripeSecret}
                - !Ref AWS::NoValue

  Admin:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref WriteLogs]
      Policies:
        - PolicyName: admin
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Resource: !Ref Table
                Action:
                  - dynamodb:BatchGetItem
                  - dynamodb:DeleteItem
                  - dynamodb:GetItem
                  - dynamodb:PutItem
                  - dynamodb:Query
                  - dynamodb:UpdateItem
              - {Effect: Allow, Action: dynamodb:Query, Resource: !Sub "${Table}/index/due"}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref ChoresQueue}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref OrdersQueue}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref EventsQueue}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref WebhooksQueue}
              - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref HashSecret}
              - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref TicketSecret}
              - !If
                - HasOrigin
                - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref OriginSecret}
                - !Ref AWS::NoValue

  Publisher:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref WriteLogs]
      Policies:
        - PolicyName: publisher
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Resource: !Ref Table
                Action:
                  - dynamodb:BatchGetItem
                  - dynamodb:DeleteItem
                  - dynamodb:GetItem
                  - dynamodb:PutItem
                  - dynamodb:Query
                  - dynamodb:UpdateItem
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref ChoresQueue}
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref WebhooksQueue}
              - Effect: Allow
                Resource: !Ref EventsQueue
                Action: [sqs:DeleteMessage, sqs:GetQueueAttributes, sqs:ReceiveMessage]

  Webhooks:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref WriteLogs]
      Policies:
        - PolicyName: webhooks
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Resource: !Ref Table
                Action:
                  - dynamodb:BatchGetItem
                  - dynamodb:DeleteItem
                  - dynamodb:PutItem
                  - dynamodb:Query
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !Ref WebhooksQueue}
              - Effect: Allow
                Resource: !Ref WebhooksQueue
                Action: [sqs:DeleteMessage, sqs:GetQueueAttributes, sqs:ReceiveMessage]
              - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref HashSecret}
              - !If
                - HasBus
                - Effect: Allow
                  Resource: !Ref EventBus
                  Action: events:PutEvents
                  Condition:
                    ForAllValues:StringEquals: {events:source: [berth]}
                - !Ref AWS::NoValue

Outputs:
  LogGroupName: {Value: !Ref LogGroup}
  ExposeUrl: {Value: !GetAtt ExposeUrl.Arn}
  Sell: {Value: !GetAtt Sell.Arn}
  OrderWriter: {Value: !GetAtt OrderWriter.Arn}
  Query: {Value: !GetAtt Query.Arn}
  Payment: {Value: !GetAtt Payment.Arn}
  Sweeper: {Value: !GetAtt Sweeper.Arn}
  Admin: {Value: !GetAtt Admin.Arn}
  Publisher: {Value: !GetAtt Publisher.Arn}
  Webhooks: {Value: !GetAtt Webhooks.Arn}
