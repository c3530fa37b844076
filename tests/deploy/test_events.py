"""Where a stack's events may go, and who hears when they do not arrive."""

import json
from collections.abc import Callable

import pytest

from harness.policies import grants
from harness.project import FUNCTIONS, TOOLS
from harness.templates import Template
from harness.variants import BUS_ARN, OTHER_ACCOUNTS_BUS_ARN, VARIANTS

Templates = Callable[[str, str], Template]

# Each feed shard of 20 webhooks and of the bus.
LANES = 8 * 21

pytestmark = pytest.mark.parametrize("tool", TOOLS)


@pytest.mark.parametrize(
    ("variant", "bus"), [("defaults", ""), ("cognito", BUS_ARN), ("own-issuer", OTHER_ACCOUNTS_BUS_ARN)]
)
def test_one_function_may_put_events_on_the_one_bus(templates: Templates, tool: str, variant: str, bus: str) -> None:
    template = templates(tool, variant)
    made = template.resources()
    allowed = [
        (name, grant.action, grant.resource)
        for name in FUNCTIONS
        for grant in grants(made[f"IAM::Role {name}"]["Policies"][0]["PolicyDocument"])
        if grant.action.startswith("events:")
    ]
    assert allowed == ([("webhooks", "events:PutEvents", bus)] if bus else [])
    assert template.told("BERTH_EVENT_BUS") == dict.fromkeys(["order-writer", "publisher", "sweeper", "webhooks"], bus)


@pytest.mark.parametrize("variant", VARIANTS)
def test_no_setting_lets_a_stack_post_to_loopback(templates: Templates, tool: str, variant: str) -> None:
    assert templates(tool, variant).told("BERTH_WEBHOOKS_TO_LOOPBACK") == {}


def test_receivers_that_hang_cannot_take_every_instance(templates: Templates, tool: str) -> None:
    mapping = templates(tool, "defaults").resources()["Lambda::EventSourceMapping <SQS::Queue berth-webhooks>.Arn"]
    assert mapping["BatchSize"] == 1
    assert mapping["ScalingConfig"]["MaximumConcurrency"] > LANES


@pytest.mark.parametrize(
    ("name", "metric"), [("webhooks-failing", "WebhooksFailing"), ("events-given-up", "EventsGivenUp")]
)
def test_one_failing_receiver_sets_off_an_alarm_and_is_drawn(
    templates: Templates, tool: str, name: str, metric: str
) -> None:
    made = templates(tool, "defaults").resources()
    alarm = made[f"CloudWatch::Alarm berth-{name}"]
    assert (alarm["Namespace"], alarm["MetricName"]) == ("Berth", metric)
    assert (alarm["Threshold"], alarm["EvaluationPeriods"], alarm["AlarmActions"]) == (1, 1, ["<SNS::Topic>"])
    graphs = json.loads(made["CloudWatch::Dashboard"]["DashboardBody"])["widgets"]
    lines = [line[:4] for graph in graphs for line in graph["properties"]["metrics"]]
    assert ["Berth", metric, "Stack", "berth"] in lines
