"""A clerk and an inspector do their work with tokens of the pool's own groups, and nothing more."""

import re

import jwt
import pytest

from harness.api import Caller
from harness.processes import eventually
from harness.project import MANIFEST
from harness.stack import Stack


@pytest.fixture(scope="module")
def clerk(stack: Stack) -> Caller:
    return stack.sign_up("clerk", group="clerks")


def test_a_clerk_sells_for_cash_and_finds_the_booking_and_an_inspector_admits_it_once(
    operator: Caller, clerk: Caller, inspector: Caller
) -> None:
    operator.define_goods("counter", stock=1)
    request = {"payment": {"payment_id": "cash-1"}, "contact": {"email": "ann@example.com"}}
    sold = clerk.call("POST", "/v1/admin/sales/counter/sell", request, status=202)
    assert sold["state"] == "confirmed"

    path = f"/v1/admin/reservations/{sold['id']}"
    ticket = eventually("the ticket", lambda: clerk.get(path)["items"][0]["ticket"])
    [found] = eventually("the look-up", lambda: clerk.get(f"/v1/admin/reservations?q={sold['reference']}")["items"])
    assert found["id"] == sold["id"]

    assert [inspector.check_in("counter", ticket) for _ in range(2)] == ["admitted", "already_used"]
    assert {subject(clerk), subject(inspector)} <= {step.get("by") for step in operator.get(path)["history"]}


def subject(caller: Caller) -> str:
    return str(jwt.decode(caller.token or "", options={"verify_signature": False})["sub"])


def test_each_is_kept_from_the_routes_above_their_role(clerk: Caller, inspector: Caller) -> None:
    kept_out = {"operator": [clerk, inspector], "clerk": [inspector]}
    for route in MANIFEST["routes"]:
        method, path = re.sub(r"\{\w+\}", "any", route["key"]).split()
        for caller in kept_out.get(route["access"], []):
            assert caller.call(method, path, status=403)["code"] == "forbidden", route
