"""Sets of settings that between them use every parameter and take each branch of the templates."""

from harness.processes import ACCOUNT
from harness.project import Settings

STRIPE_ARN = f"arn:aws:secretsmanager:us-east-1:{ACCOUNT}:secret:stripe-AbCdEf"
BUS_ARN = f"arn:aws:events:us-east-1:{ACCOUNT}:event-bus/shop"
OTHER_ACCOUNTS_BUS_ARN = "arn:aws:events:us-east-1:111111111111:event-bus/central"

VARIANTS: dict[str, Settings] = {
    "defaults": {},
    "cognito": {
        "EnableCloudFront": "true",
        "RequestsPerMinutePerIp": "300",
        "StripeSecretArn": STRIPE_ARN,
        "StripeRequestsPerSecond": "200",
        "EventBus": "shop",
        "AlarmEmail": "alarms@example.com",
        "AllowSignUp": "false",
        "SenderEmail": "tickets@example.com",
        "RedirectUrls": "https://a.example.com/,https://b.example.com/",
        "CorsOrigins": "https://a.example.com,https://b.example.com",
        "OperatorGroup": "staff",
        "InspectorGroup": "gate",
        "Architecture": "arm64",
        "SellRequestsPerSecond": "9000",
        "OtherRequestsPerSecond": "700",
        "BurstRequests": "5000",
        "TableWarmReadUnits": "20000",
        "TableWarmWriteUnits": "30000",
        "IndexWarmWriteUnits": "8000",
        "LogLevel": "warn",
        "LogRetentionDays": "90",
    },
    "own-issuer": {
        "EnableCloudFront": "true",
        "WebAclArn": f"arn:aws:wafv2:us-east-1:{ACCOUNT}:global/webacl/own/0123",
        "DomainName": "tickets.example.com",
        "CertificateArn": f"arn:aws:acm:us-east-1:{ACCOUNT}:certificate/0123",
        "OidcIssuer": "https://id.example.com/realms/shop",
        "OidcClientId": "site",
        "OidcAudiences": "berth,site",
        "OidcScope": "openid berth",
        "OidcSignInAudience": "https://api.example.com",
        "OidcSignInResource": "urn:example:berth",
        "OidcTokenOrigin": "https://tokens.example.com",
        "OperatorGroup": "",
        "GroupsClaim": "roles",
        "OperatorScope": "berth:operate",
        "ClerkGroup": "counter",
        "ClerkScope": "berth:serve",
        "InspectorScope": "berth:inspect",
        "StripeSecretArn": STRIPE_ARN,
        "CheckoutReturnUrl": "https://shop.example.com/orders/{reservation}",
        "EventBus": OTHER_ACCOUNTS_BUS_ARN,
        "ExistingTableName": "restored",
    },
}
