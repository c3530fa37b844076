"""What each tool makes is what infra/manifest.json says, which `berth dev` and the Rust tests are held to as well."""

import json
import tomllib
from collections.abc import Callable
from typing import Any

import pytest

from harness.policies import Grant, grants
from harness.project import FUNCTIONS, INFRA, MANIFEST, TOOLS
from harness.templates import Template, sam_source
from harness.variants import BUS_ARN, STRIPE_ARN

Resources = dict[str, dict[str, Any]]

TABLE = "<DynamoDB::Table>.Arn"
DIRECTORY_ONLY = json.dumps({"ForAllValues:StringLike": {"dynamodb:LeadingKeys": ["directory#*"]}})
FROM_BERTH_ONLY = json.dumps({"ForAllValues:StringEquals": {"events:source": ["berth"]}})
LOOP_CAPS = {"sweeper": 16, "webhooks": 200}
SECRET_DESCRIPTIONS = {"url": "Signs", "hash": "Hashes", "ticket": "Holds", "origin": "Shows"}


@pytest.fixture(scope="module", params=TOOLS)
def made(request: pytest.FixtureRequest, templates: Callable[[str, str], Template]) -> Resources:
    """The variant that has every secret and a bus, and makes its own table."""
    return templates(request.param, "cognito").resources()


def secret_arn(made: Resources, secret: str) -> str:
    if secret == "stripe":
        return STRIPE_ARN
    [label] = [label for label in made if label.startswith(f"SecretsManager::Secret {SECRET_DESCRIPTIONS[secret]}")]
    return f"<{label}>"


def queue_arn(queue: str) -> str:
    return f"<SQS::Queue berth-{queue}>.Arn"


def function_arn(name: str) -> str:
    return f"<Lambda::Function berth-{name}>.Arn"


def test_routes_reach_their_functions_and_only_public_ones_need_no_token(made: Resources) -> None:
    found = {
        route["RouteKey"]: (route["Target"], route["AuthorizationType"], route.get("AuthorizerId"))
        for label, route in made.items()
        if label.startswith("ApiGatewayV2::Route ")
    }
    assert found == {
        route["key"]: (
            f"integrations/<ApiGatewayV2::Integration {function_arn(route['function'])}>",
            *(("NONE", None) if route["access"] == "public" else ("JWT", "<ApiGatewayV2::Authorizer>")),
        )
        for route in MANIFEST["routes"]
    }


def test_the_table_has_the_keys_and_the_index(made: Resources) -> None:
    table, spec = made["DynamoDB::Table"], MANIFEST["table"]
    [index] = table["GlobalSecondaryIndexes"]
    types = {attribute["AttributeName"]: attribute["AttributeType"] for attribute in table["AttributeDefinitions"]}
    for found, wanted in ((table, spec), (index, spec["index"])):
        keys = {key["KeyType"]: key["AttributeName"] for key in found["KeySchema"]}
        assert {"name": keys["HASH"], "type": types[keys["HASH"]]} == wanted["partition_key"]
        assert {"name": keys["RANGE"], "type": types[keys["RANGE"]]} == wanted["sort_key"]
    assert index["IndexName"] == spec["index"]["name"]
    assert index["Projection"] == {"ProjectionType": "INCLUDE", "NonKeyAttributes": spec["index"]["projected"]}
    assert table["TimeToLiveSpecification"] == {"AttributeName": spec["ttl_attribute"], "Enabled": True}


def test_what_cannot_be_made_again_outlives_the_stack(made: Resources) -> None:
    keys = [secret_arn(made, secret).strip("<>") for secret in ("hash", "ticket")]
    for label in ("DynamoDB::Table", "Cognito::UserPool", *keys):
        assert (made[label]["DeletionPolicy"], made[label]["UpdateReplacePolicy"]) == ("RetainExceptOnCreate", "Retain")
    assert made["DynamoDB::Table"]["PointInTimeRecoverySpecification"] == {"PointInTimeRecoveryEnabled": True}


def test_the_functions_and_their_timeouts(made: Resources) -> None:
    found = {fn["FunctionName"]: fn["Timeout"] for label, fn in made.items() if label.startswith("Lambda::Function ")}
    assert found == {f"berth-{name}": spec["timeout_seconds"] for name, spec in MANIFEST["functions"].items()}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_may_do_exactly_what_is_listed(made: Resources, name: str) -> None:
    spec = MANIFEST["functions"][name]
    wanted = {
        Grant(f"dynamodb:{action}", TABLE, DIRECTORY_ONLY if (name, action) == ("query", "UpdateItem") else "null")
        for action in spec["table"]
    }
    index = f"{TABLE}/index/{MANIFEST['table']['index']['name']}"
    wanted |= {Grant(f"dynamodb:{action}", index) for action in spec["index"]}
    wanted |= {Grant("sqs:SendMessage", queue_arn(queue)) for queue in spec["sends"]}
    wanted |= {Grant("secretsmanager:GetSecretValue", secret_arn(made, secret)) for secret in spec["secrets"]}
    if queue := spec.get("consumes"):
        polling = ("ReceiveMessage", "DeleteMessage", "GetQueueAttributes")
        wanted |= {Grant(f"sqs:{action}", queue_arn(queue)) for action in polling}
    if name == "webhooks":
        wanted.add(Grant("events:PutEvents", BUS_ARN, FROM_BERTH_ONLY))

    role = made[f"IAM::Role {name}"]
    assert made[f"Lambda::Function berth-{name}"]["Role"] == f"<IAM::Role {name}>.Arn"
    assert {grant for policy in role["Policies"] for grant in grants(policy["PolicyDocument"])} == wanted
    assert role["ManagedPolicyArns"] == ["<IAM::ManagedPolicy>"]
    assert f"<IAM::Role {name}>" not in made.get("IAM::Policy", {}).get("Roles", [])


def test_the_shared_policy_only_writes_the_log(made: Resources) -> None:
    log = "<Logs::LogGroup /berth/berth/functions>.Arn"
    wanted = {Grant("logs:CreateLogStream", log), Grant("logs:PutLogEvents", log)}
    assert grants(made["IAM::ManagedPolicy"]["PolicyDocument"]) == wanted


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_is_told_of_its_queues_and_secrets_and_no_others(made: Resources, name: str) -> None:
    spec = MANIFEST["functions"][name]
    environment = made[f"Lambda::Function berth-{name}"]["Environment"]["Variables"]
    found = {key: value for key, value in environment.items() if key.endswith(("_QUEUE_URL", "_SECRET_ID"))}
    queues = {f"BERTH_{queue.upper()}_QUEUE_URL": f"<SQS::Queue berth-{queue}>" for queue in spec["sends"]}
    secrets = {f"BERTH_{secret.upper()}_SECRET_ID": secret_arn(made, secret) for secret in spec["secrets"]}
    assert found == queues | secrets
    assert (environment["BERTH_TABLE"], environment["BERTH_STACK"]) == ("<DynamoDB::Table>", "berth")


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if "consumes" in MANIFEST["functions"][name]])
def test_a_queue_fails_one_message_at_a_time_and_outwaits_its_function(made: Resources, name: str) -> None:
    spec = MANIFEST["functions"][name]
    queue = made[f"SQS::Queue berth-{spec['consumes']}"]
    mapping = made[f"Lambda::EventSourceMapping {queue_arn(spec['consumes'])}"]
    assert mapping["FunctionName"] == f"<Lambda::Function berth-{name}>"
    assert mapping["FunctionResponseTypes"] == ["ReportBatchItemFailures"]
    assert queue["VisibilityTimeout"] == 6 * spec["timeout_seconds"] + mapping.get("MaximumBatchingWindowInSeconds", 0)
    assert queue["RedrivePolicy"] == {
        "deadLetterTargetArn": queue_arn(f"{spec['consumes']}-dead"),
        "maxReceiveCount": 5,
    }


@pytest.mark.parametrize("name", FUNCTIONS)
def test_only_a_function_that_feeds_its_own_queue_may_loop_and_it_is_capped(made: Resources, name: str) -> None:
    spec = MANIFEST["functions"][name]
    loops = spec.get("consumes") in spec["sends"]
    assert made[f"Lambda::Function berth-{name}"].get("RecursiveLoop") == ("Allow" if loops else None)
    if loops:
        mapping = made[f"Lambda::EventSourceMapping {queue_arn(spec['consumes'])}"]
        assert mapping["ScalingConfig"] == {"MaximumConcurrency": LOOP_CAPS[name]}


def test_the_sweeper_ticks_each_minute(made: Resources) -> None:
    schedule = made["Scheduler::Schedule"]
    assert (schedule["ScheduleExpression"], schedule["Target"]["Arn"]) == ("rate(1 minute)", function_arn("sweeper"))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_sam_builds_each_function_from_its_own_crate(name: str) -> None:
    function = sam_source()["Resources"][name.title().replace("-", "")]
    crate = tomllib.loads((INFRA / function["Properties"]["CodeUri"] / "Cargo.toml").read_text())
    assert function["Properties"]["FunctionName"] == {"Fn::Sub": "${AWS::StackName}-" + name}
    assert function["Metadata"] == {"BuildMethod": "rust-cargolambda", "BuildProperties": {"Binary": name}}
    assert name in [binary["name"] for binary in crate["bin"]]
