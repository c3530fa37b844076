"""Both stacks have room to grow. `run -k limits -rP` prints how much they take."""

from collections.abc import Callable

import pytest

from harness.limits import LIMITS, Growth, exceeded, size, usage
from harness.project import TOOLS
from harness.templates import Template, sam_source

Templates = Callable[[str, str], Template]

HEADROOM = Growth(routes=35, functions=2)
# The most that CloudFormation takes in the request itself, and not from S3.
INLINE_BYTES = 51_200


@pytest.mark.parametrize("tool", TOOLS)
def test_more_routes_and_functions_fit(templates: Templates, tool: str) -> None:
    largest = templates(tool, "cognito")
    grown = usage(largest, HEADROOM)
    print("now", usage(largest, Growth(routes=0, functions=0)), "\ngrown", grown)
    assert exceeded(grown) == set()


@pytest.mark.parametrize("tool", TOOLS)
def test_far_too_many_do_not(templates: Templates, tool: str) -> None:
    grown = usage(templates(tool, "cognito"), Growth(routes=4000, functions=200))
    # CDK makes no parameter or output for a function.
    assert exceeded(grown) == LIMITS.keys() - ({"parameters", "outputs"} if tool == "cdk" else set())


def test_sams_own_template_can_be_sent_without_s3() -> None:
    assert size(HEADROOM.of(sam_source())) <= INLINE_BYTES


def test_cdk_sends_its_template_through_s3(templates: Templates) -> None:
    assert templates("cdk", "cognito").upload_url.startswith("s3://")
