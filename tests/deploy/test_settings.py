"""The templates are valid, and settings that cannot work are refused before anything is deployed."""

import json
import re
from collections.abc import Callable
from pathlib import Path

import pytest

from harness.processes import CommandError, Env, run
from harness.project import FUNCTIONS, INFRA, ROOT, TOOLS, Settings
from harness.templates import Synthesiser, Template, sam_source
from harness.variants import STRIPE_ARN, VARIANTS


def test_sam_finds_its_template_valid(offline: Env) -> None:
    assert "is a valid SAM Template" in run("sam", "validate", "--lint", env=offline, cwd=INFRA)


def test_the_nested_templates_and_what_cdk_writes_pass_the_linter(
    templates: Callable[[str, str], Template], offline: Env, tmp_path: Path
) -> None:
    synthesised = tmp_path / "cdk.json"
    synthesised.write_text(json.dumps(templates("cdk", "cognito").body))
    # W3002 is a nested template that SAM has yet to upload. W3005 is a needless DependsOn, of which CDK writes many.
    files = [synthesised, *(INFRA / "sam").glob("*.yaml")]
    assert run("cfn-lint", *files, "--ignore-checks", "W3002", "W3005", env=offline) == ""


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"OperatorGroup": ""}, "nobody can define a sale"),
        ({"OidcIssuer": "https://id.example.com"}, "OidcIssuer needs OidcClientId"),
        ({"StripeSecretArn": STRIPE_ARN}, "needs (CheckoutReturnUrl|a return URL)"),
        ({"EnableCloudFront": "true", "DomainName": "tickets.example.com"}, "DomainName needs CertificateArn"),
        ({"EventBus": "shop-*"}, "EventBus must be the name or the ARN of one bus"),
    ],
)
def test_contradictions_are_refused(synthesiser: Synthesiser, tool: str, settings: Settings, reason: str) -> None:
    with pytest.raises(CommandError, match=reason):
        synthesiser.template(tool, settings)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"EnableCloudfront": "true"}, "unknown, or without effect .*: EnableCloudfront"),
        ({"BurstRequests": "many"}, "BurstRequests must be a whole number"),
        ({"Binaries": "missing"}, "no bootstrap in missing/admin"),
    ],
)
def test_the_cdk_app_names_a_wrong_setting(synthesiser: Synthesiser, settings: Settings, reason: str) -> None:
    with pytest.raises(CommandError, match=reason):
        synthesiser.template("cdk", settings)


def test_outside_us_east_1_sam_asks_for_a_web_acl(synthesiser: Synthesiser) -> None:
    with pytest.raises(CommandError, match="pass its output as WebAclArn"):
        synthesiser.sam({"EnableCloudFront": "true"}, "eu-west-1")
    made = synthesiser.sam(VARIANTS["own-issuer"], "eu-west-1").resources()
    assert made["CloudFront::Distribution"]["DistributionConfig"]["WebACLId"] == VARIANTS["own-issuer"]["WebAclArn"]


def test_outside_us_east_1_cdk_gives_the_web_acl_a_stack_of_its_own(synthesiser: Synthesiser) -> None:
    firewall = synthesiser.cdk({"EnableCloudFront": "true"}, "eu-west-1", stack="berth-firewall")
    assert "AWS::WAFv2::WebACL" in [resource["Type"] for resource in firewall.body["Resources"].values()]


def test_the_manual_covers_every_parameter_output_and_alarm(templates: Callable[[str, str], Template]) -> None:
    def quoted_in(page: str) -> set[str]:
        return set(re.findall(r"`([\w-]+)`", (ROOT / "docs" / page).read_text()))

    source, made = sam_source(), templates("sam", "defaults").resources().values()
    assert {*source["Parameters"], *source["Outputs"]} <= quoted_in("deploying.md")
    alarms = {alarm["AlarmName"].removeprefix("berth-") for alarm in made if "AlarmName" in alarm}
    any_function = f"^({'|'.join(FUNCTIONS)})-(?=errors|throttles)"
    assert {re.sub(any_function, "FUNCTION-", name) for name in alarms} <= quoted_in("runbook.md")
