"""The gateway lets in the tokens that sign-in gets, and the requests that a shop's own pages make."""

import json
from collections.abc import Callable

import pytest

from harness.project import MANIFEST, TOOLS, Settings
from harness.templates import Synthesiser, Template

Templates = Callable[[str, str], Template]

ISSUER = "https://id.example.com/"
SERVE_STAFF = {route["function"] for route in MANIFEST["routes"] if route["access"] not in ("public", "buyer")}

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


@pytest.mark.parametrize(
    ("settings", "groups", "clerks", "inspectors"),
    [
        ({}, {"operators", "clerks", "inspectors"}, "clerks", "inspectors"),
        ({"OperatorGroup": "clerks", "InspectorGroup": "clerks"}, {"clerks"}, "clerks", "clerks"),
        ({"ClerkGroup": "desk", "InspectorGroup": "desk"}, {"operators", "desk"}, "desk", "desk"),
        ({"OidcIssuer": ISSUER, "OidcClientId": "site"}, set(), "", ""),
    ],
    ids=["defaults", "one group for all", "one for two roles", "another issuer grants no role unasked"],
)
def test_the_groups_that_are_made_and_trusted(
    synthesiser: Synthesiser, tool: str, settings: Settings, groups: set[str], clerks: str, inspectors: str
) -> None:
    template = synthesiser.template(tool, settings)
    assert {made["GroupName"] for made in template.resources().values() if "GroupName" in made} == groups
    assert template.told("BERTH_CLERK_GROUP") == dict.fromkeys(SERVE_STAFF, clerks)
    assert template.told("BERTH_INSPECTOR_GROUP") == dict.fromkeys(SERVE_STAFF, inspectors)


def test_each_role_may_be_a_scope(templates: Templates, tool: str) -> None:
    template = templates(tool, "own-issuer")
    for role, scope in (("OPERATOR", "berth:operate"), ("CLERK", "berth:serve"), ("INSPECTOR", "berth:inspect")):
        assert template.told(f"BERTH_{role}_SCOPE") == dict.fromkeys(SERVE_STAFF, scope)
