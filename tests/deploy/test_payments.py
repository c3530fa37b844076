"""What the functions are told about payments, and who hears when the provider refuses."""

import json
from collections.abc import Callable

import pytest

from harness.policies import Grant, grants
from harness.project import TOOLS
from harness.templates import Template

Templates = Callable[[str, str], Template]

STOREFRONT = "https://<CloudFront::Distribution>.DomainName"

pytestmark = pytest.mark.parametrize("tool", TOOLS)


@pytest.mark.parametrize(("variant", "rate"), [("own-issuer", "25"), ("cognito", "200")])
def test_those_who_call_stripe_know_its_limit(templates: Templates, tool: str, variant: str, rate: str) -> None:
    assert templates(tool, variant).told("BERTH_STRIPE_REQUESTS_PER_SECOND") == {"payment": rate, "sweeper": rate}


@pytest.mark.parametrize(
    ("variant", "origins"),
    [
        ("defaults", "*"),
        ("cognito", f"https://a.example.com,https://b.example.com,{STOREFRONT}"),
        ("own-issuer", "*,https://tickets.example.com"),
    ],
)
def test_a_checkout_may_return_to_the_cors_origins_and_the_storefront(
    templates: Templates, tool: str, variant: str, origins: str
) -> None:
    assert templates(tool, variant).told("BERTH_ALLOWED_ORIGINS") == {"payment": origins}


@pytest.mark.parametrize(("variant", "provider"), [("defaults", ""), ("cognito", "stripe")])
def test_admin_knows_the_provider(templates: Templates, tool: str, variant: str, provider: str) -> None:
    assert templates(tool, variant).told("BERTH_PAYMENT_PROVIDER") == {"admin": provider}


def test_the_sweeper_may_measure_its_backlog(templates: Templates, tool: str) -> None:
    [policy] = templates(tool, "defaults").resources()["IAM::Role sweeper"]["Policies"]
    assert Grant("sqs:GetQueueAttributes", "<SQS::Queue berth-chores>.Arn") in grants(policy["PolicyDocument"])


@pytest.mark.parametrize(
    ("name", "metric"), [("checkouts-refused", "CheckoutsRefused"), ("refunds-refused", "RefundsRefused")]
)
def test_one_refusal_sets_off_an_alarm(templates: Templates, tool: str, name: str, metric: str) -> None:
    alarm = templates(tool, "defaults").resources()[f"CloudWatch::Alarm berth-{name}"]
    assert (alarm["Namespace"], alarm["MetricName"], alarm["Statistic"]) == ("Berth", metric, "Sum")
    assert alarm["Dimensions"] == [{"Name": "Stack", "Value": "berth"}]
    assert (alarm["Threshold"], alarm["EvaluationPeriods"], alarm["AlarmActions"]) == (1, 1, ["<SNS::Topic>"])


def test_the_dashboard_draws_refusals_and_throttles(templates: Templates, tool: str) -> None:
    body = json.loads(templates(tool, "defaults").resources()["CloudWatch::Dashboard"]["DashboardBody"])
    lines = [line[:4] for widget in body["widgets"] for line in widget["properties"]["metrics"]]
    for metric in ("CheckoutsRefused", "CheckoutsThrottled", "RefundsRefused"):
        assert ["Berth", metric, "Stack", "berth"] in lines
