"""One stack for each tool, which its tests share. Each test sells a sale of its own."""

import secrets
from collections.abc import Iterator
from typing import Any

import pytest

from harness.api import Caller
from harness.bus import Bus
from harness.emulator import Emulator
from harness.project import TOOLS
from harness.stack import Stack


@pytest.fixture(scope="session", params=[pytest.param(tool, marks=pytest.mark.xdist_group(tool)) for tool in TOOLS])
def tool(request: pytest.FixtureRequest) -> str:
    return str(request.param)


@pytest.fixture(scope="session")
def bus(tool: str, emulator: Emulator) -> Bus:
    return Bus(emulator, f"{tool}-{secrets.token_hex(3)}")


@pytest.fixture(scope="session")
def stack(tool: str, emulator: Emulator, bus: Bus, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Stack]:
    with Stack(tool, emulator, tmp_path_factory.mktemp(tool)) as deployed:
        deployed.create(EventBus=bus.name)
        yield deployed


@pytest.fixture(scope="session")
def operator(stack: Stack) -> Caller:
    return stack.sign_up("operator", group="operators")


@pytest.fixture(scope="session")
def buyer(stack: Stack) -> Caller:
    return stack.sign_up("buyer")


@pytest.fixture(scope="session")
def inspector(stack: Stack) -> Caller:
    return stack.sign_up("inspector", group="inspectors")


@pytest.fixture(scope="session", autouse=True)
def abandoned(operator: Caller, buyer: Caller) -> dict[str, Any]:
    """A hold on the only unit of a sale. It is made first, so that the schedule comes round while other tests run."""
    operator.define_goods("abandoned", stock=1, hold_seconds=1)
    return buyer.buy("abandoned")
