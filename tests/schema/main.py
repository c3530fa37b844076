"""Runs schemathesis, and fails also if some documented success was never seen and so never checked."""

import json
import os
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import schemathesis
from schemathesis import Case, HookContext, Response
from schemathesis.cli import schemathesis as command_line

from confinement import confined_to
from servers import Receiver, Stripe, berth_dev, serving
from shop import Json, Shop
from steering import operation_id, steer

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
OPTIONS = [
    f"--checks={','.join(CHECKS)}",
    "--seed=1",
    "--max-examples=20",
    "--phases=examples,coverage,fuzzing",
    "--generation-database=none",
    "--max-redirects=0",
    "--request-timeout=30",
    # These judge the speed of the machine and of the generator, not the API.
    "--suppress-health-check=all",
    "--warnings=off",
]


def documented_successes(document: Json) -> set[tuple[str, int]]:
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    return {
        (each["operationId"], int(status)) for each in operations for status in each["responses"] if status[0] == "2"
    }


def check(shop: Shop, arguments: list[str]) -> bool:
    document = shop.call("GET", "/v1/openapi.json")
    # Given the document's URL, schemathesis would leave out the operation that serves it.
    Path("openapi.json").write_text(json.dumps(document))
    expected = documented_successes(document)
    seen: set[tuple[str, int]] = set()

    @schemathesis.hook
    def before_call(context: HookContext, case: Case[Any], kwargs: Json) -> None:
        awaits_success = any(operation == operation_id(case) for operation, _ in expected - seen)
        steer(shop, case, awaits_success)
        kwargs["auth"] = confined_to(shop.receiver_url)

    @schemathesis.hook
    def after_call(context: HookContext, case: Case[Any], response: Response) -> None:
        own = case.method.lower() == case.operation.method.lower()
        # An empty list shows nothing of its items' shape.
        if own and response.status_code < 300 and response.json().get("items") != []:
            seen.add((operation_id(case), response.status_code))
        if response.status_code == 201 and operation_id(case) == "PutWebhook":
            shop.remove_other_webhooks()

    target = ["openapi.json", f"--url={shop.url}", f"--header=Authorization: Bearer {shop.token}"]
    try:
        command_line(["run", *target, *OPTIONS, *arguments])
    except SystemExit as end:
        passed = not end.code

    for operation, status in sorted(expected - seen):
        print(f"{operation} never answered {status} with content, so that answer was not checked")
    print(f"{len(expected & seen)} of {len(expected)} documented successes were seen")
    return passed and expected <= seen


def main(binary: str, *arguments: str) -> int:
    os.environ["no_proxy"] = "127.0.0.1"
    # Schemathesis keeps its caches in the working folder.
    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        serving(Stripe) as stripe_url,
        serving(Receiver) as receiver_url,
        berth_dev(binary, Path(folder, "data"), stripe_url) as url,
    ):
        return 0 if check(Shop(url, receiver_url), list(arguments)) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
