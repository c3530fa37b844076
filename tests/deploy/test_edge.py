"""What CloudFront is told to do. No emulator passes requests through it, so its settings are read instead."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Any

import pytest

from harness.project import INFRA, MANIFEST, TOOLS
from harness.templates import Template

Templates = Callable[[str, str], Template]

CACHING_DISABLED = "4135ea2d-6df8-44a3-9df3-4b5a84be39ad"
ALL_VIEWER_EXCEPT_HOST = "b689b0a8-53d0-40ab-baf2-68738e2966ac"
# CloudFront keeps other errors only if they carry a max-age.
ERRORS_KEPT_BY_DEFAULT = [404, 414, 500, 501, 502, 503, 504]
COGNITO = "https://cognito-idp.us-east-1.amazonaws.com https://berth-0123-abcd.auth.us-east-1.amazoncognito.com"

pytestmark = pytest.mark.parametrize("tool", TOOLS)


def behaviour_for(path: str, distribution: dict[str, Any]) -> dict[str, Any]:
    matching = (found for found in distribution["CacheBehaviors"] if fnmatchcase(path, found["PathPattern"]))
    return dict(next(matching, distribution["DefaultCacheBehavior"]))


# A sale may be named like a part of a route.
@pytest.mark.parametrize("segment", ["G101", "sell", "challenge"])
def test_only_public_gets_are_cached_and_the_rest_keep_their_token(
    templates: Templates, tool: str, segment: str
) -> None:
    distribution = templates(tool, "cognito").resources()["CloudFront::Distribution"]["DistributionConfig"]
    for route in MANIFEST["routes"]:
        method, path = re.sub(r"\{\w+\}", segment, route["key"]).split()
        behaviour = behaviour_for(path, distribution)
        policies = (behaviour["CachePolicyId"], behaviour.get("OriginRequestPolicyId"))
        assert behaviour["TargetOriginId"] == "api", route
        assert method in behaviour["AllowedMethods"], route
        if (method, route["access"]) == ("GET", "public"):
            assert policies == ("<CloudFront::CachePolicy>", None), route
        else:
            assert policies == (CACHING_DISABLED, ALL_VIEWER_EXCEPT_HOST), route


def test_the_firewall_limits_buyers_but_not_the_gates_or_the_counters(templates: Templates, tool: str) -> None:
    """All of a venue's scanners may share one address."""
    [rule] = templates(tool, "cognito").resources()["WAFv2::WebACL"]["Rules"]
    unless = rule["Statement"]["RateBasedStatement"]["ScopeDownStatement"]["NotStatement"]["Statement"]
    exempt = re.compile(unless["RegexMatchStatement"]["RegexString"])
    for route in MANIFEST["routes"]:
        path = route["key"].split()[1]
        trusted = route["access"] not in ("public", "buyer") or path == "/v1/webhooks/stripe"
        assert bool(exempt.search(path)) == trusted, route


def test_nothing_is_cached_for_longer_than_its_answer_allows(templates: Templates, tool: str) -> None:
    policy = templates(tool, "cognito").resources()["CloudFront::CachePolicy"]["CachePolicyConfig"]
    assert (policy["MinTTL"], policy["DefaultTTL"]) == (0, 0)
    assert policy["ParametersInCacheKeyAndForwardedToOrigin"]["QueryStringsConfig"] == {"QueryStringBehavior": "all"}


def test_no_error_is_kept_or_replaced(templates: Templates, tool: str) -> None:
    distribution = templates(tool, "cognito").resources()["CloudFront::Distribution"]["DistributionConfig"]
    wanted = [{"ErrorCode": code, "ErrorCachingMinTTL": 0} for code in ERRORS_KEPT_BY_DEFAULT]
    assert distribution["CustomErrorResponses"] == wanted


def test_the_apis_own_cache_control_is_left_as_it_is(templates: Templates, tool: str) -> None:
    """It carries `stale-if-error=0`, for CloudFront and for any cache behind it."""
    headers = templates(tool, "cognito").resources()["CloudFront::ResponseHeadersPolicy"]["ResponseHeadersPolicyConfig"]
    assert headers.keys() == {"Name", "SecurityHeadersConfig"}


@pytest.mark.parametrize(
    ("variant", "provider"), [("cognito", COGNITO), ("own-issuer", "https://id.example.com https://tokens.example.com")]
)
def test_the_content_security_policy_is_the_sites_own_plus_the_identity_provider(
    templates: Templates, tool: str, variant: str, provider: str
) -> None:
    [literal] = re.findall(r'CONTENT_SECURITY_POLICY: &str =\s*"([^"]+)"', (INFRA / "site/src/lib.rs").read_text())
    own = re.sub(r"\\\n\s*", "", literal)
    headers = templates(tool, variant).resources()["CloudFront::ResponseHeadersPolicy"]["ResponseHeadersPolicyConfig"]
    sent = headers["SecurityHeadersConfig"]["ContentSecurityPolicy"]["ContentSecurityPolicy"]
    assert sent == own.replace("connect-src 'self'", f"connect-src 'self' {provider}")


def test_sign_in_returns_to_both_pages_and_to_the_command_line(templates: Templates, tool: str) -> None:
    template = templates(tool, "cognito")
    site, made = template.outputs()["Url"], template.resources()
    wanted = {f"{site}/", f"{site}/console.html", "http://localhost:8250/callback"}
    assert wanted <= set(made["Cognito::UserPoolClient"]["CallbackURLs"])
    assert f"https://{made['Cognito::UserPoolDomain']['Domain']}.auth." in COGNITO
