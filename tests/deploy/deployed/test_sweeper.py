"""Nothing but the deployed schedule wakes the sweeper."""

from typing import Any

import pytest

from harness.api import Caller, outcome
from harness.processes import eventually
from harness.stack import Stack

THREE_TICKS = 180


def test_an_unpaid_hold_expires_and_sells_again(
    stack: Stack, operator: Caller, buyer: Caller, abandoned: dict[str, Any]
) -> None:
    def is_free() -> bool:
        [unit] = operator.get("/v1/admin/sales/abandoned/seats?class=only")["items"]
        return not unit["owners"]

    eventually("the unit to be freed", is_free, THREE_TICKS, pause=2)
    assert buyer.reservation(abandoned)["state"] == "expired"
    patient = stack.sign_up("patient")
    url = patient.sell_url("abandoned")
    eventually("the unit to sell again", lambda: outcome(patient.attempt(url)) == "held")


@pytest.mark.parametrize("metric", ["RefundsDue", "WebhooksFailing"])
def test_each_tick_reports_what_an_alarm_watches(stack: Stack, metric: str) -> None:
    eventually(metric, lambda: any(f'"{metric}"' in line for line in stack.log_lines()), THREE_TICKS, pause=2)
