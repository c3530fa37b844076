"""The URL key changes under a running sale, and no function runs without what it needs."""

import secrets
import select
import socket
from pathlib import Path

import pytest

from harness.api import Caller, outcome
from harness.processes import background, eventually
from harness.project import FUNCTIONS, binary
from harness.stack import Stack

# An instance reads the key again after a minute.
REREAD_SECONDS = 150


def rotate(stack: Stack) -> None:
    secret = stack.outputs["UrlSecretArn"]
    stack.emulator.aws(
        "secretsmanager", "put-secret-value", "--secret-id", secret, "--secret-string", secrets.token_hex()
    )


def test_a_url_outlives_one_rotation_and_is_revoked_by_two(stack: Stack, operator: Caller, buyer: Caller) -> None:
    operator.define_goods("rotated", stock=2)
    old_url = buyer.sell_url("rotated")

    rotate(stack)
    # New instances know of the rotation at once.
    stack.restart("sell")
    assert outcome(buyer.attempt(old_url)) == "held"

    # This time the running instances must find out for themselves.
    rotate(stack)
    eventually("the old URL to fail", lambda: outcome(buyer.attempt(old_url)) == "bad_url", REREAD_SECONDS, pause=2)
    late = stack.sign_up("late")
    eventually("a new URL", lambda: outcome(late.attempt(late.sell_url("rotated"))) == "held", REREAD_SECONDS, pause=2)


def start(stack: Stack, function: str, settings: dict[str, str], log: Path) -> str | None:
    """Starts a function as Lambda would. None if it asks for work, else what it said before it gave up."""
    with socket.create_server(("127.0.0.1", 0)) as runtime:
        lambda_settings = {
            "AWS_LAMBDA_RUNTIME_API": f"127.0.0.1:{runtime.getsockname()[1]}",
            "AWS_LAMBDA_FUNCTION_NAME": function,
            "AWS_LAMBDA_FUNCTION_MEMORY_SIZE": "512",
            "AWS_LAMBDA_FUNCTION_VERSION": "$LATEST",
        }
        with background(
            binary(function), env={**stack.emulator.env, **lambda_settings, **settings}, log=log
        ) as process:
            eventually(
                "a start", lambda: process.poll() is not None or select.select([runtime], [], [], 0)[0], pause=0.05
            )
            if process.poll() is None:
                return None
    assert process.returncode != 0
    return log.read_text()


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_function_starts_as_deployed_but_not_without_a_setting(stack: Stack, function: str, tmp_path: Path) -> None:
    deployed = stack.environment(function)
    assert start(stack, function, deployed, tmp_path / "log") is None
    needed = ("BERTH_TABLE", "BERTH_STACK", "BERTH_URL_SECRET_ID", "BERTH_HASH_SECRET_ID", "BERTH_TICKET_SECRET_ID")
    for missing in [name for name in deployed if name in needed or name.endswith("_QUEUE_URL")]:
        rest = {name: value for name, value in deployed.items() if name != missing}
        assert missing in (start(stack, function, rest, tmp_path / "log") or "it started")


@pytest.mark.parametrize("setting", ["BERTH_URL_SECRET_ID", "BERTH_HASH_SECRET_ID", "BERTH_ORIGIN_SECRET_ID"])
@pytest.mark.parametrize("value", ["", "too short"], ids=["empty", "short"])
def test_a_function_refuses_to_start_on_a_weak_secret(stack: Stack, setting: str, value: str, tmp_path: Path) -> None:
    # Secrets Manager takes no empty string: an empty secret is one that was never given a value.
    content = {"SecretString": value} if value else {}
    made = stack.emulator.client("secretsmanager").create_secret(Name=f"weak-{secrets.token_hex(4)}", **content)
    said = start(stack, "sell", stack.environment("sell") | {setting: made["ARN"]}, tmp_path / "log")
    assert setting in (said or "it started")
