/** CloudFront in front, with the site from S3 and the API under /v1. */

import { Aws, Duration } from "aws-cdk-lib";
import * as cloudfront from "aws-cdk-lib/aws-cloudfront";
import { HttpOrigin, S3BucketOrigin } from "aws-cdk-lib/aws-cloudfront-origins";
import { BlockPublicAccess, Bucket } from "aws-cdk-lib/aws-s3";
import type { ISecret } from "aws-cdk-lib/aws-secretsmanager";
import { Construct } from "constructs";
import { BerthFirewall } from "./firewall";
import { regionalName, uniqueName } from "./names";
import { apiPaths } from "./paths";
import type { CloudFrontProps } from "./props";
import { randomKey } from "./secrets";
import { KEEP } from "./storage";

/** CloudFront would otherwise repeat these passing errors to everyone for ten seconds. */
const UNCACHED_ERRORS = [404, 414, 500, 501, 502, 503, 504];

export interface EdgeProps extends CloudFrontProps {
  readonly apiId: string;
  /** The only origins but its own that the site may call. */
  readonly providerOrigins: readonly string[];
}

export class Edge extends Construct {
  readonly distribution: cloudfront.Distribution;
  readonly bucket: Bucket;
  /** An HTTP API cannot have a firewall of its own, so the functions refuse whatever comes without this. */
  readonly originSecret: ISecret;
  readonly url: string;

  constructor(scope: Construct, id: string, props: EdgeProps) {
    super(scope, id);
    const { domain } = props;
    this.originSecret = randomKey(
      this,
      "OriginSecret",
      "Shows Berth's functions that a request came through CloudFront.",
    );
    // Kept, because a bucket that holds files would fail the deletion of the stack.
    this.bucket = new Bucket(this, "Site", {
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      enforceSSL: true,
      removalPolicy: KEEP,
    });
    const everywhere = { compress: true, responseHeadersPolicy: this.securityHeaders(props.providerOrigins) };
    const site = {
      ...everywhere,
      origin: this.siteOrigin(),
      viewerProtocolPolicy: cloudfront.ViewerProtocolPolicy.REDIRECT_TO_HTTPS,
    };
    const anyOrigin = cloudfront.ResponseHeadersPolicy.CORS_ALLOW_ALL_ORIGINS_WITH_PREFLIGHT_AND_SECURITY_HEADERS;
    this.distribution = new cloudfront.Distribution(this, "Distribution", {
      comment: Aws.STACK_NAME,
      httpVersion: cloudfront.HttpVersion.HTTP2_AND_3,
      webAclId: props.webAclArn ?? new BerthFirewall(this, "Firewall", props).webAclArn,
      domainNames: domain && [domain.name],
      certificate: domain?.certificate,
      minimumProtocolVersion: domain && cloudfront.SecurityPolicyProtocol.TLS_V1_2_2021,
      defaultRootObject: "index.html",
      errorResponses: UNCACHED_ERRORS.map((httpStatus) => ({ httpStatus, ttl: Duration.seconds(0) })),
      defaultBehavior: site,
      // A shop's page imports this from its own origin, which a browser allows only with a CORS header.
      additionalBehaviors: { "/berth.js": { ...site, responseHeadersPolicy: anyOrigin } },
    });
    this.forwardApi(props.apiId, everywhere);
    this.url = `https://${domain?.name ?? this.distribution.distributionDomainName}`;
  }

  private siteOrigin(): cloudfront.IOrigin {
    return S3BucketOrigin.withOriginAccessControl(this.bucket, {
      originId: "site",
      originAccessControl: new cloudfront.S3OriginAccessControl(this, "SiteAccess", {
        originAccessControlName: uniqueName,
      }),
      // Listing makes a missing file a 404 rather than a 403.
      originAccessLevels: [cloudfront.AccessLevel.READ, cloudfront.AccessLevel.LIST],
    });
  }

  private forwardApi(apiId: string, everywhere: cloudfront.AddBehaviorOptions): void {
    const origin = new HttpOrigin(`${apiId}.execute-api.${Aws.REGION}.${Aws.URL_SUFFIX}`, {
      originId: "api",
      // Only a reference enters the template; CloudFormation looks the value up.
      customHeaders: { "x-berth-origin": this.originSecret.secretValue.unsafeUnwrap() },
    });
    const shared = {
      allowedMethods: cloudfront.AllowedMethods.ALLOW_GET_HEAD_OPTIONS,
      cachePolicy: this.publicAnswers(),
    };
    const passedOn = {
      allowedMethods: cloudfront.AllowedMethods.ALLOW_ALL,
      cachePolicy: cloudfront.CachePolicy.CACHING_DISABLED,
      originRequestPolicy: cloudfront.OriginRequestPolicy.ALL_VIEWER_EXCEPT_HOST_HEADER,
    };
    for (const { pattern, cached } of apiPaths()) {
      this.distribution.addBehavior(pattern, origin, {
        ...everywhere,
        ...(cached ? shared : passedOn),
        viewerProtocolPolicy: cloudfront.ViewerProtocolPolicy.HTTPS_ONLY,
      });
    }
  }

  /**
   * Keeps an answer only for as long as its Cache-Control says, and never passes a token on.
   * When the API fails, only the answer's own `stale-if-error=0` stops CloudFront from serving it for longer.
   */
  private publicAnswers(): cloudfront.CachePolicy {
    return new cloudfront.CachePolicy(this, "PublicAnswers", {
      cachePolicyName: regionalName,
      minTtl: Duration.seconds(0),
      defaultTtl: Duration.seconds(0),
      maxTtl: Duration.minutes(5),
      enableAcceptEncodingBrotli: true,
      enableAcceptEncodingGzip: true,
      queryStringBehavior: cloudfront.CacheQueryStringBehavior.all(),
      headerBehavior: cloudfront.CacheHeaderBehavior.allowList(
        "Origin",
        "Access-Control-Request-Method",
        "Access-Control-Request-Headers",
      ),
    });
  }

  private securityHeaders(providerOrigins: readonly string[]): cloudfront.ResponseHeadersPolicy {
    const contentSecurityPolicy = [
      "default-src 'none'",
      "script-src 'self'",
      "style-src 'self'",
      "img-src 'self' https:",
      `connect-src 'self' ${providerOrigins.join(" ")}`,
      "base-uri 'none'",
      "form-action 'self'",
      "frame-ancestors 'none'",
      "require-trusted-types-for 'script'",
    ].join("; ");
    return new cloudfront.ResponseHeadersPolicy(this, "Headers", {
      responseHeadersPolicyName: regionalName,
      securityHeadersBehavior: {
        strictTransportSecurity: { accessControlMaxAge: Duration.days(365), override: true },
        contentTypeOptions: { override: true },
        frameOptions: { frameOption: cloudfront.HeadersFrameOption.DENY, override: true },
        referrerPolicy: { referrerPolicy: cloudfront.HeadersReferrerPolicy.NO_REFERRER, override: true },
        contentSecurityPolicy: { contentSecurityPolicy, override: true },
      },
    });
  }
}
