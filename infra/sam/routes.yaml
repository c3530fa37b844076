# The routes of manifest.json. The gateway checks that a token is good; a function, that it has the role.
AWSTemplateFormatVersion: "2010-09-09"
Description: The routes, authorizer and stage of Berth's HTTP API.

Parameters:
  Name: {Type: String}
  Api: {Type: String}
  Issuer: {Type: String}
  Audiences: {Type: CommaDelimitedList}
  ExposeUrlArn: {Type: String}
  SellArn: {Type: String}
  QueryArn: {Type: String}
  PaymentArn: {Type: String}
  AdminArn: {Type: String}
  SellRequestsPerSecond: {Type: Number}
  OtherRequestsPerSecond: {Type: Number}
  BurstRequests: {Type: Number}
  LogRetentionDays: {Type: Number}

Resources:
  Authorizer:
    Type: AWS::ApiGatewayV2::Authorizer
    Properties:
      ApiId: !Ref Api
      Name: jwt
      AuthorizerType: JWT
      IdentitySource: [$request.header.Authorization]
      JwtConfiguration: {Issuer: !Ref Issuer, Audience: !Ref Audiences}

  AccessLog:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/vendedlogs/berth/${Name}/api
      RetentionInDays: !Ref LogRetentionDays

  Stage:
    Type: AWS::ApiGatewayV2::Stage
    DependsOn: [ChallengeRoute, ExposeUrlRoute, JoinWaitlistRoute, SellRoute] # A route must exist before its settings.
    Properties:
      ApiId: !Ref Api
      StageName: $default
      AutoDeploy: true
      AccessLogSettings:
        DestinationArn: !GetAtt AccessLog.Arn
        # The route and not the path, which may hold a signed pass.
        Format: "{\
          \"request\":\"$context.requestId\",\
          \"route\":\"$context.routeKey\",\
          \"status\":\"$context.status\",\
          \"ms\":\"$context.responseLatency\",\
          \"ip\":\"$context.identity.sourceIp\",\
          \"sub\":\"$context.authorizer.claims.sub\",\
          \"error\":\"$context.error.message\",\
          \"authorizer_error\":\"$context.authorizer.error\",\
          \"integration_error\":\"$context.integrationErrorMessage\"}"
      DefaultRouteSettings: {ThrottlingRateLimit: !Ref OtherRequestsPerSecond, ThrottlingBurstLimit: !Ref BurstRequests}
      RouteSettings:
        POST /v1/sales/{sale}/expose-url:
          {ThrottlingRateLimit: !Ref SellRequestsPerSecond, ThrottlingBurstLimit: !Ref BurstRequests}
        GET /v1/sales/{sale}/challenge:
          {ThrottlingRateLimit: !Ref SellRequestsPerSecond, ThrottlingBurstLimit: !Ref BurstRequests}
        POST /v1/sales/{sale}/sell/{pass}:
          {ThrottlingRateLimit: !Ref SellRequestsPerSecond, ThrottlingBurstLimit: !Ref BurstRequests}
        POST /v1/sales/{sale}/sell/{pass}/wait:
          {ThrottlingRateLimit: !Ref SellRequestsPerSecond, ThrottlingBurstLimit: !Ref BurstRequests}

  # Generated from the handlers by `BERTH_BLESS=1 cargo test --workspace`.

  ExposeUrl:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      {ApiId: !Ref Api, IntegrationType: AWS_PROXY, IntegrationUri: !Ref ExposeUrlArn, PayloadFormatVersion: "2.0"}
  ExposeUrlPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref ExposeUrlArn
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*/*/*
  ExposeUrlRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/sales/{sale}/expose-url
      ApiId: !Ref Api
      Target: !Sub integrations/${ExposeUrl}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  ChallengeRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/sales/{sale}/challenge
      ApiId: !Ref Api
      Target: !Sub integrations/${ExposeUrl}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer

  Sell:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      {ApiId: !Ref Api, IntegrationType: AWS_PROXY, IntegrationUri: !Ref SellArn, PayloadFormatVersion: "2.0"}
  SellPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref SellArn
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*/*/*
  SellRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/sales/{sale}/sell/{pass}
      ApiId: !Ref Api
      Target: !Sub integrations/${Sell}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  JoinWaitlistRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/sales/{sale}/sell/{pass}/wait
      ApiId: !Ref Api
      Target: !Sub integrations/${Sell}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer

  Query:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      {ApiId: !Ref Api, IntegrationType: AWS_PROXY, IntegrationUri: !Ref QueryArn, PayloadFormatVersion: "2.0"}
  QueryPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref QueryArn
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*/*/*
  HealthRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/health
      ApiId: !Ref Api
      Target: !Sub integrations/${Query}
      AuthorizationType: NONE
  OpenApiRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/openapi.json
      ApiId: !Ref Api
      Target: !Sub integrations/${Query}
      AuthorizationType: NONE
  GetTicketKeysRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/ticket-keys
      ApiId: !Ref Api
      Target: !Sub integrations/${Query}
      AuthorizationType: NONE
  ListSalesRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/sales
      ApiId: !Ref Api
      Target: !Sub integrations/${Query}
      AuthorizationType: NONE
  ShowSaleRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/sales/{sale}
      ApiId: !Ref Api
      Target: !Sub integrations/${Query}
      AuthorizationType: NONE
  QuoteRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/sales/{sale}/quote
      ApiId: !Ref Api
      Target: !Sub integrations/${Query}
      AuthorizationType: NONE
  AvailabilityRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/sales/{sale}/availability
      ApiId: !Ref Api
      Target: !Sub integrations/${Query}
      AuthorizationType: NONE
  SeatsRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/sales/{sale}/seats
      ApiId: !Ref Api
      Target: !Sub integrations/${Query}
      AuthorizationType: NONE
  JourneysRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/journeys
      ApiId: !Ref Api
      Target: !Sub integrations/${Query}
      AuthorizationType: NONE
  ListConnectionsRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/connections
      ApiId: !Ref Api
      Target: !Sub integrations/${Query}
      AuthorizationType: NONE
  StationsRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/stations
      ApiId: !Ref Api
      Target: !Sub integrations/${Query}
      AuthorizationType: NONE
  ListReservationsRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/reservations
      ApiId: !Ref Api
      Target: !Sub integrations/${Query}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  ShowReservationRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/reservations/{id}
      ApiId: !Ref Api
      Target: !Sub integrations/${Query}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  ListWaitlistEntriesRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/waitlist
      ApiId: !Ref Api
      Target: !Sub integrations/${Query}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  GetWaitlistEntryRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/waitlist/{id}
      ApiId: !Ref Api
      Target: !Sub integrations/${Query}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer

  Payment:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      {ApiId: !Ref Api, IntegrationType: AWS_PROXY, IntegrationUri: !Ref PaymentArn, PayloadFormatVersion: "2.0"}
  PaymentPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref PaymentArn
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*/*/*
  CheckoutRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/reservations/{id}/checkout
      ApiId: !Ref Api
      Target: !Sub integrations/${Payment}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  SetContactRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: PATCH /v1/reservations/{id}
      ApiId: !Ref Api
      Target: !Sub integrations/${Payment}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  CancelRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/reservations/{id}/cancel
      ApiId: !Ref Api
      Target: !Sub integrations/${Payment}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  RefundRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/reservations/{id}/refund
      ApiId: !Ref Api
      Target: !Sub integrations/${Payment}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  LeaveWaitlistRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/waitlist/{id}/leave
      ApiId: !Ref Api
      Target: !Sub integrations/${Payment}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  StripeWebhookRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/webhooks/stripe
      ApiId: !Ref Api
      Target: !Sub integrations/${Payment}
      AuthorizationType: NONE
  AdminRecordPaymentRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/admin/reservations/{id}/payments
      ApiId: !Ref Api
      Target: !Sub integrations/${Payment}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  AdminRefundRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/admin/reservations/{id}/refund
      ApiId: !Ref Api
      Target: !Sub integrations/${Payment}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  CancelAsOperatorRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/admin/reservations/{id}/cancel
      ApiId: !Ref Api
      Target: !Sub integrations/${Payment}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  AdminListRefundsRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/refunds
      ApiId: !Ref Api
      Target: !Sub integrations/${Payment}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  AdminSettleRefundRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/admin/refunds/{id}/settle
      ApiId: !Ref Api
      Target: !Sub integrations/${Payment}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer

  Admin:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      {ApiId: !Ref Api, IntegrationType: AWS_PROXY, IntegrationUri: !Ref AdminArn, PayloadFormatVersion: "2.0"}
  AdminPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref AdminArn
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*/*/*
  AdminDefineSaleRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: PUT /v1/admin/sales/{sale}
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  AdminChangeSaleRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: PATCH /v1/admin/sales/{sale}
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  ListAllSalesRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/sales
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  ListImportsRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/imports
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  GetImportRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/sales/{sale}/import
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  CancelSaleRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/admin/sales/{sale}/cancel
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  DeleteSaleRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: DELETE /v1/admin/sales/{sale}
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  ReseatSaleRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/admin/sales/{sale}/reseat
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  GetJobRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/jobs/{id}
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  CreateBlockRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/admin/sales/{sale}/blocks
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  ListBlocksRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/sales/{sale}/blocks
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  LiftBlockRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: DELETE /v1/admin/sales/{sale}/blocks/{id}
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  ReseatReservationRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/admin/reservations/{id}/reseat
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  AdminOrdersRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/sales/{sale}/orders
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  AdminSeatsRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/sales/{sale}/seats
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  ListWaitersRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/sales/{sale}/waitlist
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  AdminEvidenceRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/sales/{sale}/evidence
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  AdminAuditRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/sales/{sale}/audit
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  AdminShowReservationRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/reservations/{id}
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  FindReservationsRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/reservations
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  EditReservationRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: PATCH /v1/admin/reservations/{id}
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  SellAtCounterRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/admin/sales/{sale}/sell
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  QuoteAtCounterRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/admin/sales/{sale}/quote
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  CheckInRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/admin/sales/{sale}/check-ins
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  ListTicketsRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/sales/{sale}/tickets
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  EraseBuyerRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/admin/erasures
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  ListEventsRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/events
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  ListLedgerRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/ledger
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  CatchUpRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/admin/catch-up
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  PutWebhookRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: PUT /v1/admin/webhooks/{id}
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  ListWebhooksRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: GET /v1/admin/webhooks
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  DeleteWebhookRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: DELETE /v1/admin/webhooks/{id}
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  TestWebhookRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/admin/webhooks/{id}/test
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
  ReplayWebhookRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      RouteKey: POST /v1/admin/webhooks/{id}/replay
      ApiId: !Ref Api
      Target: !Sub integrations/${Admin}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
