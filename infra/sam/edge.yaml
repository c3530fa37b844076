AWSTemplateFormatVersion: "2010-09-09"
Description: CloudFront in front of Berth, with the site from S3 and the API under /v1.

Parameters:
  Name: {Type: String}
  RootStackId: {Type: String}
  Api: {Type: String}
  WebAclArn: {Type: String}
  DomainName: {Type: String}
  CertificateArn: {Type: String}
  OidcIssuer: {Type: String}
  OidcTokenOrigin: {Type: String}

Mappings:
  Managed:
    CachePolicy:
      Disabled: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad
      Optimized: 658327ea-f89d-4fab-a63d-7e88639e58f6
    OriginRequestPolicy:
      AllViewerExceptHost: b689b0a8-53d0-40ab-baf2-68738e2966ac
    ResponseHeadersPolicy:
      AnyOrigin: eaab4381-ed33-4a86-88ca-d9558dc6cd63

Conditions:
  HasDomain: !Not [!Equals [!Ref DomainName, ""]]
  UsesCognito: !Equals [!Ref OidcIssuer, ""]
  HasTokenOrigin: !Not [!Equals [!Ref OidcTokenOrigin, ""]]

Resources:
  # An HTTP API cannot have a firewall of its own, so the functions refuse whatever comes without this.
  OriginSecret:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: Shows Berth's functions that a request came through CloudFront.
      GenerateSecretString: {PasswordLength: 64, ExcludePunctuation: true}

  # Kept, because a bucket that holds files would fail the deletion of the stack.
  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: {AWS: "*"}
            Action: s3:*
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}
          # ListBucket makes a missing file a 404 rather than a 403.
          - Effect: Allow
            Principal: {Service: cloudfront.amazonaws.com}
            Action: [s3:GetObject, s3:ListBucket]
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
            Condition:
              StringEquals:
                AWS:SourceArn: !Sub arn:${AWS::Partition}:cloudfront::${AWS::AccountId}:distribution/${Distribution}

  BucketAccess:
    Type: AWS::CloudFront::OriginAccessControl
    Properties:
      OriginAccessControlConfig:
        Name: !Sub ["berth-${Id}", {Id: !Select [2, !Split [/, !Ref RootStackId]]}]
        OriginAccessControlOriginType: s3
        SigningBehavior: always
        SigningProtocol: sigv4

  # Keeps an answer only for as long as its Cache-Control says, and never passes a token on.
  # When the API fails, only the answer's own `stale-if-error=0` stops CloudFront from serving it for longer.
  PublicAnswers:
    Type: AWS::CloudFront::CachePolicy
    Properties:
      CachePolicyConfig:
        Name: !Sub ${Name}-${AWS::Region}
        MinTTL: 0
        DefaultTTL: 0
        MaxTTL: 300
        ParametersInCacheKeyAndForwardedToOrigin:
          EnableAcceptEncodingBrotli: true
          EnableAcceptEncodingGzip: true
          CookiesConfig: {CookieBehavior: none}
          QueryStringsConfig: {QueryStringBehavior: all}
          HeadersConfig:
            HeaderBehavior: whitelist
            Headers: [Origin, Access-Control-Request-Method, Access-Control-Request-Headers]

  Headers:
    Type: AWS::CloudFront::ResponseHeadersPolicy
    Properties:
      ResponseHeadersPolicyConfig:
        Name: !Sub ${Name}-${AWS::Region}
        SecurityHeadersConfig:
          StrictTransportSecurity: {AccessControlMaxAgeSec: 31536000, Override: true}
          ContentTypeOptions: {Override: true}
          FrameOptions: {FrameOption: DENY, Override: true}
          ReferrerPolicy: {ReferrerPolicy: no-referrer, Override: true}
          ContentSecurityPolicy:
            Override: true
            ContentSecurityPolicy: !Sub
              - >-
                default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' https:;
                connect-src 'self' ${Provider}; base-uri 'none'; form-action 'self'; frame-ancestors 'none';
                require-trusted-types-for 'script'
              - Provider: !If
                  - UsesCognito
                  - !Sub
                    - >-
                      https://cognito-idp.${AWS::Region}.${AWS::URLSuffix}
                      https://berth-${Id}.auth.${AWS::Region}.amazoncognito.com
                    - Id: !Select [2, !Split [/, !Ref RootStackId]]
                  - !Sub
                    - https://${Host}${TokenOrigin}
                    # The added slashes keep the index in range when there is no issuer.
                    - Host: !Select [2, !Split [/, !Sub "${OidcIssuer}//"]]
                      TokenOrigin: !If [HasTokenOrigin, !Sub " ${OidcTokenOrigin}", ""]

  Distribution:
    Type: AWS::CloudFront::Distribution
    Properties:
      DistributionConfig:
        Enabled: true
        Comment: !Ref Name
        HttpVersion: http2and3
        IPV6Enabled: true
        WebACLId: !Ref WebAclArn
        DefaultRootObject: index.html
        Aliases: !If [HasDomain, [!Ref DomainName], !Ref AWS::NoValue]
        ViewerCertificate: !If
          - HasDomain
          - {AcmCertificateArn: !Ref CertificateArn, SslSupportMethod: sni-only, MinimumProtocolVersion: TLSv1.2_2021}
          - !Ref AWS::NoValue
        Origins:
          - Id: site
            DomainName: !GetAtt Bucket.RegionalDomainName
            OriginAccessControlId: !GetAtt BucketAccess.Id
            S3OriginConfig: {OriginAccessIdentity: ""}
          - Id: api
            DomainName: !Sub ${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
            CustomOriginConfig: {OriginProtocolPolicy: https-only, OriginSSLProtocols: [TLSv1.2]}
            OriginCustomHeaders:
              - HeaderName: x-berth-origin
                HeaderValue: !Sub "{{resolve:secretsmanager:${OriginSecret}:SecretString:::}}"
        # CloudFront would otherwise repeat a passing error to everyone for ten seconds.
        CustomErrorResponses:
          - {ErrorCode: 404, ErrorCachingMinTTL: 0}
          - {ErrorCode: 414, ErrorCachingMinTTL: 0}
          - {ErrorCode: 500, ErrorCachingMinTTL: 0}
          - {ErrorCode: 501, ErrorCachingMinTTL: 0}
          - {ErrorCode: 502, ErrorCachingMinTTL: 0}
          - {ErrorCode: 503, ErrorCachingMinTTL: 0}
          - {ErrorCode: 504, ErrorCachingMinTTL: 0}
        DefaultCacheBehavior:
          TargetOriginId: site
          ViewerProtocolPolicy: redirect-to-https
          Compress: true
          CachePolicyId: !FindInMap [Managed, CachePolicy, Optimized]
          ResponseHeadersPolicyId: !Ref Headers
        CacheBehaviors:
          # A shop's page imports this from its own origin, which a browser allows only with a CORS header.
          - PathPattern: /berth.js
            TargetOriginId: site
            ViewerProtocolPolicy: redirect-to-https
            Compress: true
            CachePolicyId: !FindInMap [Managed, CachePolicy, Optimized]
            ResponseHeadersPolicyId: !FindInMap [Managed, ResponseHeadersPolicy, AnyOrigin]
          # The first match wins: what is not cached under /v1/sales, then the public GETs, then all the rest.
          - PathPattern: /v1/sales/*/challenge
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            Compress: true
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: !FindInMap [Managed, CachePolicy, Disabled]
            OriginRequestPolicyId: !FindInMap [Managed, OriginRequestPolicy, AllViewerExceptHost]
            ResponseHeadersPolicyId: !Ref Headers
          - PathPattern: /v1/sales/*/expose-url
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            Compress: true
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: !FindInMap [Managed, CachePolicy, Disabled]
            OriginRequestPolicyId: !FindInMap [Managed, OriginRequestPolicy, AllViewerExceptHost]
            ResponseHeadersPolicyId: !Ref Headers
          - PathPattern: /v1/sales/*/quote
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            Compress: true
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: !FindInMap [Managed, CachePolicy, Disabled]
            OriginRequestPolicyId: !FindInMap [Managed, OriginRequestPolicy, AllViewerExceptHost]
            ResponseHeadersPolicyId: !Ref Headers
          - PathPattern: /v1/sales/*/sell/*
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            Compress: true
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: !FindInMap [Managed, CachePolicy, Disabled]
            OriginRequestPolicyId: !FindInMap [Managed, OriginRequestPolicy, AllViewerExceptHost]
            ResponseHeadersPolicyId: !Ref Headers
          - PathPattern: /v1/connections
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            Compress: true
            AllowedMethods: [GET, HEAD, OPTIONS]
            CachePolicyId: !Ref PublicAnswers
            ResponseHeadersPolicyId: !Ref Headers
          - PathPattern: /v1/health
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            Compress: true
            AllowedMethods: [GET, HEAD, OPTIONS]
            CachePolicyId: !Ref PublicAnswers
            ResponseHeadersPolicyId: !Ref Headers
          - PathPattern: /v1/journeys
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            Compress: true
            AllowedMethods: [GET, HEAD, OPTIONS]
            CachePolicyId: !Ref PublicAnswers
            ResponseHeadersPolicyId: !Ref Headers
          - PathPattern: /v1/openapi.json
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            Compress: true
            AllowedMethods: [GET, HEAD, OPTIONS]
            CachePolicyId: !Ref PublicAnswers
            ResponseHeadersPolicyId: !Ref Headers
          - PathPattern: /v1/sales
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            Compress: true
            AllowedMethods: [GET, HEAD, OPTIONS]
            CachePolicyId: !Ref PublicAnswers
            ResponseHeadersPolicyId: !Ref Headers
          - PathPattern: /v1/sales/*
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            Compress: true
            AllowedMethods: [GET, HEAD, OPTIONS]
            CachePolicyId: !Ref PublicAnswers
            ResponseHeadersPolicyId: !Ref Headers
          - PathPattern: /v1/stations
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            Compress: true
            AllowedMethods: [GET, HEAD, OPTIONS]
            CachePolicyId: !Ref PublicAnswers
            ResponseHeadersPolicyId: !Ref Headers
          - PathPattern: /v1/ticket-keys
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            Compress: true
            AllowedMethods: [GET, HEAD, OPTIONS]
            CachePolicyId: !Ref PublicAnswers
            ResponseHeadersPolicyId: !Ref Headers
          - PathPattern: /v1/*
            TargetOriginId: api
            ViewerProtocolPolicy: https-only
            Compress: true
            AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
            CachePolicyId: !FindInMap [Managed, CachePolicy, Disabled]
            OriginRequestPolicyId: !FindInMap [Managed, OriginRequestPolicy, AllViewerExceptHost]
            ResponseHeadersPolicyId: !Ref Headers

Outputs:
  Url: {Value: !If [HasDomain, !Sub "https://${DomainName}", !Sub "https://${Distribution.DomainName}"]}
  ReturnUrl:
    Value: !Sub
      - https://${Host}/#/reservations/{reservation}
      - Host: !If [HasDomain, !Ref DomainName, !GetAtt Distribution.DomainName]
  Bucket: {Value: !Ref Bucket}
  OriginSecretArn: {Value: !GetAtt OriginSecret.Id}
