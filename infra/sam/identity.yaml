AWSTemplateFormatVersion: "2010-09-09"
Description: Who signs Berth's tokens, a Cognito pool unless the operator brings an issuer.

Parameters:
  Name: {Type: String}
  RootStackId: {Type: String}
  SiteUrl: {Type: String}
  AllowSignUp: {Type: String}
  SenderEmail: {Type: String}
  RedirectUrls: {Type: String}
  OperatorGroup: {Type: String}
  ClerkGroup: {Type: String}
  InspectorGroup: {Type: String}
  OidcIssuer: {Type: String}
  OidcClientId: {Type: String}
  OidcAudiences: {Type: String}
  OidcScope: {Type: String}
  OidcSignInAudience: {Type: String}
  OidcSignInResource: {Type: String}

Conditions:
  MakesPool: !Equals [!Ref OidcIssuer, ""]
  MakesGroup: !And [!Condition MakesPool, !Not [!Equals [!Ref OperatorGroup, ""]]]
  # A group that has several roles is made once.
  MakesClerks: !And [!Condition MakesPool, !Not [!Equals [!Ref ClerkGroup, !Ref OperatorGroup]]]
  MakesInspectors: !And
    - !Condition MakesPool
    - !Not [!Equals [!Ref InspectorGroup, !Ref OperatorGroup]]
    - !Not [!Equals [!Ref InspectorGroup, !Ref ClerkGroup]]
  AllowsSignUp: !Equals [!Ref AllowSignUp, "true"]
  HasSender: !Not [!Equals [!Ref SenderEmail, ""]]
  HasSite: !Not [!Equals [!Ref SiteUrl, ""]]
  HasRedirects: !Not [!Equals [!Ref RedirectUrls, ""]]
  HasAudiences: !Not [!Equals [!Ref OidcAudiences, ""]]
  AsksAudience: !Not [!Equals [!Ref OidcSignInAudience, ""]]
  AsksResource: !Not [!Equals [!Ref OidcSignInResource, ""]]

Resources:
  # Reservations name their buyer by the id that this pool gave, so it is kept with the table.
  Pool:
    Type: AWS::Cognito::UserPool
    Condition: MakesPool
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      UserPoolName: !Ref Name
      UserPoolTier: LITE
      # The form that the Issuer output has. The other one starts with `issuer-`, and the authorizer would refuse it.
      IssuerConfiguration: {Type: ORIGINAL}
      UsernameAttributes: [email]
      UsernameConfiguration: {CaseSensitive: false}
      AutoVerifiedAttributes: [email]
      UserAttributeUpdateSettings: {AttributesRequireVerificationBeforeUpdate: [email]}
      AccountRecoverySetting: {RecoveryMechanisms: [{Name: verified_email, Priority: 1}]}
      AdminCreateUserConfig: {AllowAdminCreateUserOnly: !If [AllowsSignUp, false, true]}
      Policies:
        PasswordPolicy:
          MinimumLength: 12
          RequireLowercase: false
          RequireUppercase: false
          RequireNumbers: false
          RequireSymbols: false
      MfaConfiguration: OPTIONAL
      EnabledMfas: [SOFTWARE_TOKEN_MFA]
      EmailConfiguration: !If
        - HasSender
        - EmailSendingAccount: DEVELOPER
          From: !Ref SenderEmail
          SourceArn: !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/${SenderEmail}
        - !Ref AWS::NoValue

  Operators:
    Type: AWS::Cognito::UserPoolGroup
    Condition: MakesGroup
    Properties:
      UserPoolId: !Ref Pool
      GroupName: !Ref OperatorGroup

  Clerks:
    Type: AWS::Cognito::UserPoolGroup
    Condition: MakesClerks
    Properties:
      UserPoolId: !Ref Pool
      GroupName: !Ref ClerkGroup

  Inspectors:
    Type: AWS::Cognito::UserPoolGroup
    Condition: MakesInspectors
    Properties:
      UserPoolId: !Ref Pool
      GroupName: !Ref InspectorGroup

  # The name must be unique across accounts. edge.yaml derives the same one for its content security policy.
  SignInPages:
    Type: AWS::Cognito::UserPoolDomain
    Condition: MakesPool
    Properties:
      UserPoolId: !Ref Pool
      Domain: !Sub ["berth-${Id}", {Id: !Select [2, !Split [/, !Ref RootStackId]]}]

  Client:
    Type: AWS::Cognito::UserPoolClient
    Condition: MakesPool
    Properties:
      UserPoolId: !Ref Pool
      SupportedIdentityProviders: [COGNITO]
      AllowedOAuthFlowsUserPoolClient: true
      AllowedOAuthFlows: [code]
      AllowedOAuthScopes: [openid]
      # The admin flow needs AWS credentials. It is how a script gets a token.
      ExplicitAuthFlows: [ALLOW_ADMIN_USER_PASSWORD_AUTH, ALLOW_USER_SRP_AUTH, ALLOW_REFRESH_TOKEN_AUTH]
      PreventUserExistenceErrors: ENABLED
      CallbackURLs: !Split
        - ","
        - !Sub
          - http://localhost:8250/callback${Site}${Others}
          - Site: !If [HasSite, !Sub ",${SiteUrl}/,${SiteUrl}/console.html", ""]
            Others: !If [HasRedirects, !Sub ",${RedirectUrls}", ""]
      LogoutURLs: !If [HasSite, [!Sub "${SiteUrl}/", !Sub "${SiteUrl}/console.html"], !Ref AWS::NoValue]

Outputs:
  UserPoolId: {Condition: MakesPool, Value: !Ref Pool}
  Issuer: {Value: !If [MakesPool, !Sub "https://${Pool.ProviderName}", !Ref OidcIssuer]}
  ClientId: {Value: !If [MakesPool, !Ref Client, !Ref OidcClientId]}
  Audiences:
    Value: !If
      - MakesPool
      - !Ref Client
      - !Sub
        - ${Listed}${Audience}${Resource}
        - Listed: !If [HasAudiences, !Ref OidcAudiences, !Ref OidcClientId]
          Audience: !If [AsksAudience, !Sub ",${OidcSignInAudience}", ""]
          Resource: !If [AsksResource, !Sub ",${OidcSignInResource}", ""]
  SiteConfig:
    Value: !If
      - MakesPool
      - !Sub '{"auth":"oidc","issuer":"https://${Pool.ProviderName}","client_id":"${Client}","scope":"openid"}'
      - !Sub
        - '{"auth":"oidc","issuer":"${OidcIssuer}","client_id":"${OidcClientId}","scope":"${OidcScope}"${Aud}${Res}}'
        - Aud: !If [AsksAudience, !Sub ',"audience":"${OidcSignInAudience}"', ""]
          Res: !If [AsksResource, !Sub ',"resource":"${OidcSignInResource}"', ""]
