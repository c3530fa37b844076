"""A released stack updates in place: whatever it was given or made still has its name, and so is not replaced."""

import json
from collections.abc import Callable
from pathlib import Path

import pytest

from harness.policies import listed
from harness.project import TOOLS
from harness.templates import Template

# Of the first release, with the settings of the `cognito` variant. Names may be added, but never removed.
RELEASED = json.loads((Path(__file__).parent / "released.json").read_text())


@pytest.mark.parametrize("tool", TOOLS)
def test_no_parameter_output_or_logical_id_is_gone(templates: Callable[[str, str], Template], tool: str) -> None:
    root = templates(tool, "cognito")
    names = {
        "Parameters": list(root.body["Parameters"]),
        "Outputs": list(root.body["Outputs"]),
        "Resources": [path + name for path, stack in root.stacks().items() for name in stack.body["Resources"]],
    }
    for section, released in RELEASED[tool].items():
        assert set(released) - set(names[section]) == set(), section


@pytest.mark.parametrize("tool", TOOLS)
def test_query_is_upgraded_first_and_sell_last(templates: Callable[[str, str], Template], tool: str) -> None:
    root = templates(tool, "defaults")

    def function(logical_id: str) -> str:
        return root.label(logical_id).removeprefix("Lambda::Function berth-")

    waits_for = {
        function(name): {function(other) for other in listed(resource.get("DependsOn", []))}
        for name, resource in root.body["Resources"].items()
        if resource["Type"] == "AWS::Lambda::Function"
    }
    writers = {"order-writer", "payment", "sweeper", "admin", "publisher"}
    assert writers <= waits_for["sell"]
    assert all("query" in waits_for[writer] for writer in writers)
