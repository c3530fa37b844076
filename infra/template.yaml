# Berth on AWS: the settings and the functions. The rest is nested, one subject a file, from sam/.
# tests/deploy/test_drift.py holds these templates, the CDK construct and manifest.json to one another.
AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Berth sells seats and goods to far more buyers than there is stock.

Parameters:
  Architecture:
    Description: Must be the value that `sam build` was given.
    Type: String
    Default: x86_64
    AllowedValues: [x86_64, arm64]
  AlarmEmail:
    Description: An address to tell about alarms.
    Type: String
    Default: ""
  EnableCloudFront:
    Description: Serve the storefront, the console and the API through CloudFront and a firewall.
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
  DomainName: {Description: Your own host name for CloudFront., Type: String, Default: ""}
  CertificateArn: {Description: A certificate in us-east-1 for DomainName., Type: String, Default: ""}
  WebAclArn: {Description: A web ACL for CloudFront. Needed outside us-east-1., Type: String, Default: ""}
  RequestsPerMinutePerIp:
    {Description: The limit of the web ACL that the stack makes., Type: Number, Default: 1200, MinValue: 10}
  CorsOrigins: {Description: Origins whose pages may call the API., Type: CommaDelimitedList, Default: "*"}
  AllowSignUp:
    Description: Let buyers make their own accounts in the Cognito pool.
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
  SenderEmail: {Description: An address verified in SES that Cognito sends from., Type: String, Default: ""}
  RedirectUrls: {Description: Further pages that Cognito may return to., Type: CommaDelimitedList, Default: ""}
  OidcIssuer:
    Description: Your own identity provider, instead of a Cognito pool.
    Type: String
    Default: ""
    AllowedPattern: (https://\S+)?
    ConstraintDescription: must start with https://
  OidcClientId: {Description: The public client at OidcIssuer that the site uses., Type: String, Default: ""}
  OidcAudiences: {Description: Accepted audiences if not OidcClientId., Type: CommaDelimitedList, Default: ""}
  OidcScope: {Description: What the site asks OidcIssuer for., Type: String, Default: openid}
  OidcSignInAudience:
    Description: The audience that sign-in asks OidcIssuer for. Tokens for it are accepted.
    Type: String
    Default: ""
    AllowedPattern: '[^\s,"\\]*'
    ConstraintDescription: must be one value, without spaces, quotes or backslashes
  OidcSignInResource:
    Description: The resource that sign-in asks OidcIssuer for. Tokens for it are accepted.
    Type: String
    Default: ""
    AllowedPattern: '[^\s,"\\]*'
    ConstraintDescription: must be one value, without spaces, quotes or backslashes
  OidcTokenOrigin: {Description: The token endpoint's origin if not the issuer's., Type: String, Default: ""}
  OperatorGroup: {Description: Members of this group are operators., Type: String, Default: operators}
  GroupsClaim: {Description: The claim that lists groups., Type: String, Default: "cognito:groups", MinLength: 1}
  OperatorScope: {Description: Tokens with this scope are operators'., Type: String, Default: ""}
  ClerkGroup:
    Description: Members of this group are clerks. Empty means clerks in the Cognito pool, and nobody at OidcIssuer.
    Type: String
    Default: ""
  ClerkScope: {Description: Tokens with this scope are clerks'., Type: String, Default: ""}
  InspectorGroup:
    Description: Members of this group check tickets. Empty means inspectors in the pool, and nobody at OidcIssuer.
    Type: String
    Default: ""
  InspectorScope: {Description: Tokens with this scope are inspectors'., Type: String, Default: ""}
  StripeSecretArn:
    Description: The whole ARN of a secret with Stripe's api_key and webhook_secret.
    Type: String
    Default: ""
    AllowedPattern: (arn:[a-z-]+:secretsmanager:\S+)?
    ConstraintDescription: must be the ARN of a secret, not the key itself
  StripeRequestsPerSecond:
    {Description: What Stripe allows the account on one endpoint., Type: Number, Default: 25, MinValue: 1}
  CheckoutReturnUrl: {Description: Where checkout returns if not to the storefront., Type: String, Default: ""}
  EventBus:
    Description: The name or ARN of an EventBridge bus in this region that gets every event.
    Type: String
    Default: ""
    AllowedPattern: ((arn:[a-z-]+:events:[a-z0-9-]+:\d{12}:event-bus/)?[\w.-]{1,256})?
    ConstraintDescription: must be the name or the ARN of one bus
  SellRequestsPerSecond:
    {Description: Throttle of each route that leads to a sale., Type: Number, Default: 2000, MinValue: 1}
  OtherRequestsPerSecond: {Description: Throttle of each other route., Type: Number, Default: 1000, MinValue: 1}
  BurstRequests: {Description: Burst that each route's throttle allows., Type: Number, Default: 1000, MinValue: 1}
  TableWarmReadUnits:
    {Description: 0 or at least 12000. Charged and never lowered., Type: Number, Default: 0, MinValue: 0}
  TableWarmWriteUnits:
    {Description: 0 or at least 4000. Charged and never lowered., Type: Number, Default: 0, MinValue: 0}
  IndexWarmWriteUnits:
    {Description: 0 or at least 4000. Charged and never lowered., Type: Number, Default: 0, MinValue: 0}
  ExistingTableName: {Description: A restored table to use instead of making one., Type: String, Default: ""}
  LogLevel:
    {Description: What the functions log., Type: String, Default: info, AllowedValues: [error, warn, info, debug]}
  LogRetentionDays:
    Description: How long logs are kept.
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 7, 14, 30, 60, 90, 180, 365, 731, 1827, 3653]

Rules:
  SomeoneOperates:
    Assertions:
      - Assert: !Or [!Not [!Equals [!Ref OperatorGroup, ""]], !Not [!Equals [!Ref OperatorScope, ""]]]
        AssertDescription: Set OperatorGroup or OperatorScope, or nobody can define a sale.
  IssuerHasClient:
    RuleCondition: !Not [!Equals [!Ref OidcIssuer, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref OidcClientId, ""]]
        AssertDescription: OidcIssuer needs OidcClientId.
  CheckoutReturns:
    RuleCondition: !Not [!Equals [!Ref StripeSecretArn, ""]]
    Assertions:
      - Assert: !Or [!Equals [!Ref EnableCloudFront, "true"], !Not [!Equals [!Ref CheckoutReturnUrl, ""]]]
        AssertDescription: StripeSecretArn needs CheckoutReturnUrl or EnableCloudFront.
  DomainIsServed:
    RuleCondition: !Not [!Equals [!Ref DomainName, ""]]
    Assertions:
      - Assert: !And [!Equals [!Ref EnableCloudFront, "true"], !Not [!Equals [!Ref CertificateArn, ""]]]
        AssertDescription: DomainName needs CertificateArn and EnableCloudFront.
  FirewallHasRegion:
    RuleCondition: !And [!Equals [!Ref EnableCloudFront, "true"], !Equals [!Ref WebAclArn, ""]]
    Assertions:
      - Assert: !Equals [!Ref AWS::Region, us-east-1]
        AssertDescription: Outside us-east-1, deploy sam/firewall.yaml there and pass its output as WebAclArn.

Conditions:
  HasEdge: !Equals [!Ref EnableCloudFront, "true"]
  MakesFirewall: !And [!Condition HasEdge, !Equals [!Ref WebAclArn, ""]]
  HasStripe: !Not [!Equals [!Ref StripeSecretArn, ""]]
  HasBus: !Not [!Equals [!Ref EventBus, ""]]
  MakesPool: !Equals [!Ref OidcIssuer, ""]
  # Only in our own pool: at another issuer, a group that happens to have such a name must gain nothing.
  DefaultClerks: !And [!Condition MakesPool, !Equals [!Ref ClerkGroup, ""]]
  DefaultInspectors: !And [!Condition MakesPool, !Equals [!Ref InspectorGroup, ""]]
  ReturnsToSite: !And [!Condition HasEdge, !Equals [!Ref CheckoutReturnUrl, ""]]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [!Ref Architecture]
    MemorySize: 512
    LoggingConfig: {LogGroup: !GetAtt Roles.Outputs.LogGroupName}
    Environment:
      Variables:
        BERTH_TABLE: !GetAtt Storage.Outputs.TableName
        BERTH_STACK: !Ref AWS::StackName
        BERTH_LOG: !Ref LogLevel

# An upgrade replaces Query first and Sell last, so that nothing is sold in a format that a function cannot yet read.
Resources:
  ExposeUrl:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: expose-url}}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-expose-url
      CodeUri: ../functions/expose-url
      Timeout: 10
      Role: !GetAtt Roles.Outputs.ExposeUrl
      Environment:
        Variables:
          BERTH_URL_SECRET_ID: !GetAtt Storage.Outputs.UrlSecretArn
          BERTH_HASH_SECRET_ID: !GetAtt Storage.Outputs.HashSecretArn
          BERTH_ORIGIN_SECRET_ID: !If [HasEdge, !GetAtt Edge.Outputs.OriginSecretArn, ""]

  Sell:
    Type: AWS::Serverless::Function
    DependsOn: [OrderWriter, Payment, Sweeper, Admin, Publisher]
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: sell}}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-sell
      CodeUri: ../functions/sell
      Timeout: 10
      Role: !GetAtt Roles.Outputs.Sell
      Environment:
        Variables:
          BERTH_ORDERS_QUEUE_URL: !GetAtt Storage.Outputs.OrdersQueueUrl
          BERTH_EVENTS_QUEUE_URL: !GetAtt Storage.Outputs.EventsQueueUrl
          BERTH_URL_SECRET_ID: !GetAtt Storage.Outputs.UrlSecretArn
          BERTH_HASH_SECRET_ID: !GetAtt Storage.Outputs.HashSecretArn
          BERTH_TICKET_SECRET_ID: !GetAtt Storage.Outputs.TicketSecretArn
          BERTH_ORIGIN_SECRET_ID: !If [HasEdge, !GetAtt Edge.Outputs.OriginSecretArn, ""]

  OrderWriter:
    Type: AWS::Serverless::Function
    DependsOn: Query
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: order-writer}}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-order-writer
      CodeUri: ../functions/order-writer
      Timeout: 30
      Role: !GetAtt Roles.Outputs.OrderWriter
      Environment:
        Variables:
          BERTH_CHORES_QUEUE_URL: !GetAtt Storage.Outputs.ChoresQueueUrl
          BERTH_EVENTS_QUEUE_URL: !GetAtt Storage.Outputs.EventsQueueUrl
          BERTH_WEBHOOKS_QUEUE_URL: !GetAtt Storage.Outputs.WebhooksQueueUrl
          BERTH_EVENT_BUS: !If [HasBus, !GetAtt Storage.Outputs.EventBusArn, ""]
      Events:
        Orders:
          Type: SQS
          Properties:
            Queue: !GetAtt Storage.Outputs.OrdersQueueArn
            BatchSize: 100 # Pollers are added slowly, so each takes much at once.
            MaximumBatchingWindowInSeconds: 1
            ScalingConfig: {MaximumConcurrency: 50}
            FunctionResponseTypes: [ReportBatchItemFailures]

  Query:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: query}}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-query
      CodeUri: ../functions/query
      Timeout: 15
      Role: !GetAtt Roles.Outputs.Query
      Environment:
        Variables:
          BERTH_TICKET_SECRET_ID: !GetAtt Storage.Outputs.TicketSecretArn
          BERTH_ORIGIN_SECRET_ID: !If [HasEdge, !GetAtt Edge.Outputs.OriginSecretArn, ""]
          # The quote is public, so the gateway does not check the token that an exchange's quote comes with.
          BERTH_ISSUER: !GetAtt Identity.Outputs.Issuer
          BERTH_AUDIENCES: !GetAtt Identity.Outputs.Audiences

  Payment:
    Type: AWS::Serverless::Function
    DependsOn: Query
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: payment}}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-payment
      CodeUri: ../functions/payment
      Timeout: 25
      Role: !GetAtt Roles.Outputs.Payment
      Environment:
        Variables:
          BERTH_CHORES_QUEUE_URL: !GetAtt Storage.Outputs.ChoresQueueUrl
          BERTH_EVENTS_QUEUE_URL: !GetAtt Storage.Outputs.EventsQueueUrl
          BERTH_STRIPE_SECRET_ID: !Ref StripeSecretArn
          BERTH_STRIPE_REQUESTS_PER_SECOND: !Ref StripeRequestsPerSecond
          BERTH_RETURN_URL: !If [ReturnsToSite, !GetAtt Edge.Outputs.ReturnUrl, !Ref CheckoutReturnUrl]
          BERTH_ALLOWED_ORIGINS: !If
            - HasEdge
            - !Join [",", [!Join [",", !Ref CorsOrigins], !GetAtt Edge.Outputs.Url]]
            - !Join [",", !Ref CorsOrigins]
          BERTH_OPERATOR_GROUP: !Ref OperatorGroup
          BERTH_GROUPS_CLAIM: !Ref GroupsClaim
          BERTH_OPERATOR_SCOPE: !Ref OperatorScope
          BERTH_CLERK_GROUP: !If [DefaultClerks, clerks, !Ref ClerkGroup]
          BERTH_CLERK_SCOPE: !Ref ClerkScope
          BERTH_INSPECTOR_GROUP: !If [DefaultInspectors, inspectors, !Ref InspectorGroup]
          BERTH_INSPECTOR_SCOPE: !Ref InspectorScope
          BERTH_TICKET_SECRET_ID: !GetAtt Storage.Outputs.TicketSecretArn
          BERTH_ORIGIN_SECRET_ID: !If [HasEdge, !GetAtt Edge.Outputs.OriginSecretArn, ""]

  Sweeper:
    Type: AWS::Serverless::Function
    DependsOn: Query
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: sweeper}}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-sweeper
      CodeUri: ../functions/sweeper
      Timeout: 60
      Role: !GetAtt Roles.Outputs.Sweeper
      # A job sends itself a message for each slice, and Lambda would cut that chain after about 16.
      RecursiveLoop: Allow
      Environment:
        Variables:
          BERTH_ORDERS_QUEUE_URL: !GetAtt Storage.Outputs.OrdersQueueUrl
          BERTH_CHORES_QUEUE_URL: !GetAtt Storage.Outputs.ChoresQueueUrl
          BERTH_EVENTS_QUEUE_URL: !GetAtt Storage.Outputs.EventsQueueUrl
          BERTH_WEBHOOKS_QUEUE_URL: !GetAtt Storage.Outputs.WebhooksQueueUrl
          BERTH_EVENT_BUS: !If [HasBus, !GetAtt Storage.Outputs.EventBusArn, ""]
          BERTH_STRIPE_SECRET_ID: !Ref StripeSecretArn
          BERTH_STRIPE_REQUESTS_PER_SECOND: !Ref StripeRequestsPerSecond
          BERTH_RETURN_URL: !If [ReturnsToSite, !GetAtt Edge.Outputs.ReturnUrl, !Ref CheckoutReturnUrl]
      # The next tick does whatever a failed one left, so ticks are never retried and cannot pile up.
      EventInvokeConfig: {MaximumEventAgeInSeconds: 60, MaximumRetryAttempts: 0}
      Events:
        Tick:
          Type: ScheduleV2
          Properties:
            Name: !Sub ${AWS::StackName}-sweeper
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumEventAgeInSeconds: 60, MaximumRetryAttempts: 0}
        Chores:
          Type: SQS
          Properties:
            Queue: !GetAtt Storage.Outputs.ChoresQueueArn
            BatchSize: 1 # Each message is already a batch of reservations.
            ScalingConfig: {MaximumConcurrency: 16}
            FunctionResponseTypes: [ReportBatchItemFailures]

  Admin:
    Type: AWS::Serverless::Function
    DependsOn: Query
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: admin}}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-admin
      CodeUri: ../functions/admin
      Timeout: 29
      Role: !GetAtt Roles.Outputs.Admin
      Environment:
        Variables:
          BERTH_ORDERS_QUEUE_URL: !GetAtt Storage.Outputs.OrdersQueueUrl
          BERTH_CHORES_QUEUE_URL: !GetAtt Storage.Outputs.ChoresQueueUrl
          BERTH_EVENTS_QUEUE_URL: !GetAtt Storage.Outputs.EventsQueueUrl
          BERTH_WEBHOOKS_QUEUE_URL: !GetAtt Storage.Outputs.WebhooksQueueUrl
          BERTH_HASH_SECRET_ID: !GetAtt Storage.Outputs.HashSecretArn
          BERTH_PAYMENT_PROVIDER: !If [HasStripe, stripe, ""]
          BERTH_OPERATOR_GROUP: !Ref OperatorGroup
          BERTH_GROUPS_CLAIM: !Ref GroupsClaim
          BERTH_OPERATOR_SCOPE: !Ref OperatorScope
          BERTH_CLERK_GROUP: !If [DefaultClerks, clerks, !Ref ClerkGroup]
          BERTH_CLERK_SCOPE: !Ref ClerkScope
          BERTH_INSPECTOR_GROUP: !If [DefaultInspectors, inspectors, !Ref InspectorGroup]
          BERTH_INSPECTOR_SCOPE: !Ref InspectorScope
          BERTH_TICKET_SECRET_ID: !GetAtt Storage.Outputs.TicketSecretArn
          BERTH_ORIGIN_SECRET_ID: !If [HasEdge, !GetAtt Edge.Outputs.OriginSecretArn, ""]

  Publisher:
    Type: AWS::Serverless::Function
    DependsOn: Query
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: publisher}}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-publisher
      CodeUri: ../functions/publisher
      Timeout: 30
      Role: !GetAtt Roles.Outputs.Publisher
      Environment:
        Variables:
          BERTH_CHORES_QUEUE_URL: !GetAtt Storage.Outputs.ChoresQueueUrl
          BERTH_WEBHOOKS_QUEUE_URL: !GetAtt Storage.Outputs.WebhooksQueueUrl
          BERTH_EVENT_BUS: !If [HasBus, !GetAtt Storage.Outputs.EventBusArn, ""]
      Events:
        Events:
          Type: SQS
          Properties:
            Queue: !GetAtt Storage.Outputs.EventsQueueArn
            BatchSize: 100
            MaximumBatchingWindowInSeconds: 1
            ScalingConfig: {MaximumConcurrency: 50}
            FunctionResponseTypes: [ReportBatchItemFailures]

  Webhooks:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: rust-cargolambda, BuildProperties: {Binary: webhooks}}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-webhooks
      CodeUri: ../functions/webhooks
      Timeout: 60
      Role: !GetAtt Roles.Outputs.Webhooks
      # A lane with more to deliver sends itself a message.
      RecursiveLoop: Allow
      Environment:
        Variables:
          BERTH_WEBHOOKS_QUEUE_URL: !GetAtt Storage.Outputs.WebhooksQueueUrl
          BERTH_HASH_SECRET_ID: !GetAtt Storage.Outputs.HashSecretArn
          BERTH_EVENT_BUS: !If [HasBus, !GetAtt Storage.Outputs.EventBusArn, ""]
      Events:
        WakeUps:
          Type: SQS
          Properties:
            Queue: !GetAtt Storage.Outputs.WebhooksQueueArn
            BatchSize: 1 # In a batch, a receiver that hangs would hold up the others.
            ScalingConfig: {MaximumConcurrency: 200} # More than the 8 lanes each of 20 webhooks and the bus.
            FunctionResponseTypes: [ReportBatchItemFailures]

  # Not beside its routes: they need the identity provider, which needs the site's address, which needs this.
  Api:
    Type: AWS::ApiGatewayV2::Api
    Properties:
      Name: !Ref AWS::StackName
      ProtocolType: HTTP
      CorsConfiguration:
        AllowOrigins: !Ref CorsOrigins
        AllowMethods: [DELETE, GET, PATCH, POST, PUT]
        AllowHeaders: [authorization, content-type, idempotency-key, if-none-match]
        ExposeHeaders: [etag, retry-after]
        MaxAge: 7200

  Routes:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: sam/routes.yaml
      Parameters:
        Name: !Ref AWS::StackName
        Api: !Ref Api
        Issuer: !GetAtt Identity.Outputs.Issuer
        Audiences: !GetAtt Identity.Outputs.Audiences
        ExposeUrlArn: !GetAtt ExposeUrl.Arn
        SellArn: !GetAtt Sell.Arn
        QueryArn: !GetAtt Query.Arn
        PaymentArn: !GetAtt Payment.Arn
        AdminArn: !GetAtt Admin.Arn
        SellRequestsPerSecond: !Ref SellRequestsPerSecond
        OtherRequestsPerSecond: !Ref OtherRequestsPerSecond
        BurstRequests: !Ref BurstRequests
        LogRetentionDays: !Ref LogRetentionDays

  Storage:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: sam/storage.yaml
      Parameters:
        Name: !Ref AWS::StackName
        ExistingTableName: !Ref ExistingTableName
        TableWarmReadUnits: !Ref TableWarmReadUnits
        TableWarmWriteUnits: !Ref TableWarmWriteUnits
        IndexWarmWriteUnits: !Ref IndexWarmWriteUnits
        EventBus: !Ref EventBus
        EventBusToColon: !Select [0, !Split [":", !Ref EventBus]] # A condition cannot split text.

  Roles:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: sam/roles.yaml
      Parameters:
        Name: !Ref AWS::StackName
        Table: !GetAtt Storage.Outputs.TableArn
        OrdersQueue: !GetAtt Storage.Outputs.OrdersQueueArn
        ChoresQueue: !GetAtt Storage.Outputs.ChoresQueueArn
        EventsQueue: !GetAtt Storage.Outputs.EventsQueueArn
        WebhooksQueue: !GetAtt Storage.Outputs.WebhooksQueueArn
        EventBus: !If [HasBus, !GetAtt Storage.Outputs.EventBusArn, ""]
        UrlSecret: !GetAtt Storage.Outputs.UrlSecretArn
        HashSecret: !GetAtt Storage.Outputs.HashSecretArn
        TicketSecret: !GetAtt Storage.Outputs.TicketSecretArn
        OriginSecret: !If [HasEdge, !GetAtt Edge.Outputs.OriginSecretArn, ""]
        StripeSecret: !Ref StripeSecretArn
        LogRetentionDays: !Ref LogRetentionDays

  Identity:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: sam/identity.yaml
      Parameters:
        Name: !Ref AWS::StackName
        RootStackId: !Ref AWS::StackId
        SiteUrl: !If [HasEdge, !GetAtt Edge.Outputs.Url, ""]
        AllowSignUp: !Ref AllowSignUp
        SenderEmail: !Ref SenderEmail
        RedirectUrls: !Join [",", !Ref RedirectUrls]
        OperatorGroup: !Ref OperatorGroup
        ClerkGroup: !If [DefaultClerks, clerks, !Ref ClerkGroup]
        InspectorGroup: !If [DefaultInspectors, inspectors, !Ref InspectorGroup]
        OidcIssuer: !Ref OidcIssuer
        OidcClientId: !Ref OidcClientId
        OidcAudiences: !Join [",", !Ref OidcAudiences]
        OidcScope: !Ref OidcScope
        OidcSignInAudience: !Ref OidcSignInAudience
        OidcSignInResource: !Ref OidcSignInResource

  Firewall:
    Type: AWS::CloudFormation::Stack
    Condition: MakesFirewall
    Properties:
      TemplateURL: sam/firewall.yaml
      Parameters: {RequestsPerMinutePerIp: !Ref RequestsPerMinutePerIp}

  Edge:
    Type: AWS::CloudFormation::Stack
    Condition: HasEdge
    Properties:
      TemplateURL: sam/edge.yaml
      Parameters:
        Name: !Ref AWS::StackName
        RootStackId: !Ref AWS::StackId
        Api: !Ref Api
        WebAclArn: !If [MakesFirewall, !GetAtt Firewall.Outputs.WebAclArn, !Ref WebAclArn]
        DomainName: !Ref DomainName
        CertificateArn: !Ref CertificateArn
        OidcIssuer: !Ref OidcIssuer
        OidcTokenOrigin: !Ref OidcTokenOrigin

  Monitoring:
    Type: AWS::CloudFormation::Stack
    DependsOn: Sweeper # One alarm goes off when it is silent.
    Properties:
      TemplateURL: sam/monitoring.yaml
      Parameters:
        Name: !Ref AWS::StackName
        Api: !Ref Api
        TableName: !GetAtt Storage.Outputs.TableName
        AlarmEmail: !Ref AlarmEmail

Outputs:
  Url:
    Description: BERTH_URL. With CloudFront, also the storefront.
    Value: !If [HasEdge, !GetAtt Edge.Outputs.Url, !GetAtt Api.ApiEndpoint]
  Issuer: {Description: BERTH_ISSUER, Value: !GetAtt Identity.Outputs.Issuer}
  ClientId: {Description: BERTH_CLIENT_ID, Value: !GetAtt Identity.Outputs.ClientId}
  UserPoolId: {Condition: MakesPool, Value: !GetAtt Identity.Outputs.UserPoolId}
  ApiId: {Value: !Ref Api}
  TableName: {Value: !GetAtt Storage.Outputs.TableName}
  UrlSecretArn: {Value: !GetAtt Storage.Outputs.UrlSecretArn}
  HashSecretArn: {Value: !GetAtt Storage.Outputs.HashSecretArn}
  TicketSecretArn: {Value: !GetAtt Storage.Outputs.TicketSecretArn}
  AlarmTopicArn: {Value: !GetAtt Monitoring.Outputs.TopicArn}
  SiteBucket: {Condition: HasEdge, Value: !GetAtt Edge.Outputs.Bucket}
  SiteConfig: {Condition: HasEdge, Value: !GetAtt Identity.Outputs.SiteConfig}
