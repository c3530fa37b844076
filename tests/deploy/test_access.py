"""The gateway lets in the tokens that sign-in gets, and the requests that a shop's own pages make."""

import json
from collections.abc import Callable

import pytest

from harness.project import MANIFEST, TOOLS, Settings
from harness.templates import Synthesiser, Template

Templates = Callable[[str, str], Template]

ISSUER = "https://id.example.com/"

pytestmark = pytest.mark.parametrize("tool", TOOLS)


def test_the_pool_issues_in_the_form_that_the_authorizer_expects(templates: Templates, tool: str) -> None:
    made = templates(tool, "defaults").resources()
    assert made["Cognito::UserPool"]["IssuerConfiguration"] == {"Type": "ORIGINAL"}
    assert made["ApiGatewayV2::Authorizer"]["JwtConfiguration"]["Issuer"] == "https://<Cognito::UserPool>.ProviderName"


@pytest.mark.parametrize(
    ("settings", "asked", "accepted"),
    [
        ({}, {}, ["site"]),
        ({"OidcSignInAudience": "api"}, {"audience": "api"}, ["site", "api"]),
        ({"OidcSignInResource": "urn:api", "OidcAudiences": "a,b"}, {"resource": "urn:api"}, ["a", "b", "urn:api"]),
    ],
)
def test_what_the_site_asks_for_is_accepted(
    synthesiser: Synthesiser, tool: str, settings: Settings, asked: dict[str, str], accepted: list[str]
) -> None:
    own_issuer = {"EnableCloudFront": "true", "OidcIssuer": ISSUER, "OidcClientId": "site"}
    template = synthesiser.template(tool, own_issuer | settings)
    always = {"auth": "oidc", "issuer": ISSUER, "client_id": "site", "scope": "openid"}
    assert json.loads(template.outputs()["SiteConfig"]) == always | asked
    assert template.resources()["ApiGatewayV2::Authorizer"]["JwtConfiguration"]["Audience"] == accepted


def test_another_origin_may_use_every_method_and_an_idempotency_key(templates: Templates, tool: str) -> None:
    cors = templates(tool, "defaults").resources()["ApiGatewayV2::Api"]["CorsConfiguration"]
    methods = {route["key"].split()[0] for route in MANIFEST["routes"]}
    assert methods | {"DELETE"} <= set(cors["AllowMethods"])
    assert {"authorization", "idempotency-key"} <= set(cors["AllowHeaders"])
