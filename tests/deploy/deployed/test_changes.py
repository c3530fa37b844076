"""A live sale is changed, emptied, cancelled and deleted, by the deployed functions and their jobs."""

from typing import Any

from harness.api import Caller, outcome
from harness.processes import eventually
from harness.stack import Stack
from harness.trains import DAY, FARE, train

STATIONS = ("Basel", "Liestal", "Luzern")


def classes(*carriages: dict[str, Any]) -> dict[str, Any]:
    [only] = train(1, STATIONS)["classes"]
    return {"classes": [only | {"carriages": carriages}]}


def run_job(operator: Caller, method: str, path: str, body: Any = None) -> tuple[int, list[Any]]:
    """How many reservations it dealt with, and those that it could not."""
    job = f"/v1/admin/jobs/{operator.call(method, path, body, status=202)['id']}"
    eventually(f"the job of {method} {path}", lambda: operator.get(job)["state"] == "done")
    ended = operator.get(job)
    return ended["done"], ended["failed"]


def test_a_sold_out_sale_sells_again_once_restocked_and_once_a_block_is_lifted(operator: Caller, buyer: Caller) -> None:
    sale = "/v1/admin/sales/restocked"
    operator.define_goods("restocked", stock=1, limit_per_buyer=0)
    block = operator.call("POST", f"{sale}/blocks", {"note": "Window display"}, status=201)
    assert [listed["id"] for listed in operator.get(f"{sale}/blocks")["items"]] == [block["id"]]
    url = buyer.sell_url("restocked")
    assert outcome(buyer.attempt(url)) == "sold_out"

    operator.call("PATCH", sale, {"classes": [{"id": "only", "stock": 2, "price": 500}]})
    eventually("the new unit to sell", lambda: outcome(buyer.attempt(url)) == "held")
    assert outcome(buyer.attempt(url)) == "sold_out"

    operator.call("DELETE", f"{sale}/blocks/{block['id']}")
    eventually("the blocked unit to sell", lambda: outcome(buyer.attempt(url)) == "held")
    assert operator.get(f"{sale}/blocks")["items"] == []


def test_a_train_is_delayed_reseated_cancelled_and_deleted(stack: Stack, operator: Caller, buyer: Caller) -> None:
    sale = "/v1/admin/sales/troubled"
    definition = train(1, STATIONS)
    operator.define("troubled", definition)
    won = buyer.buy("troubled")
    operator.report_payment(won)
    for lister, path in ((stack.anyone, "/v1/sales"), (operator, "/v1/admin/sales")):
        assert [found["id"] for found in lister.get(f"{path}?q=troubled&date={DAY}")["items"]] == ["troubled"]

    *earlier, last = definition["stops"]
    late = f"{DAY}T12:00:00+01:00"
    operator.call("PATCH", sale, {"stops": [*earlier, last | {"arrives_at": late}]})
    eventually("the ticket to follow", lambda: buyer.reservation(won)["to"]["arrives_at"] == late)
    assert buyer.reservation(won)["disrupted"]

    operator.call("PATCH", sale, classes({"name": "1", "seats": 1, "withdrawn": True}, {"name": "2", "seats": 1}))
    assert run_job(operator, "POST", f"{sale}/reseat") == (1, [])
    assert buyer.reservation(won)["items"][0]["carriage"] == "2"

    assert run_job(operator, "POST", f"{sale}/cancel", {"reason": "Landslide"}) == (1, [])
    [refund] = buyer.reservation(won)["refunds"]
    assert (refund["amount"], refund["reason"]) == (FARE, "sale_cancelled")
    assert operator.get(f"{sale}/audit")["damage"] == []

    assert operator.call("DELETE", sale, status=409)["code"] == "in_use"
    operator.call("POST", f"/v1/admin/refunds/{refund['id']}/settle", {})
    assert run_job(operator, "DELETE", sale) == (1, [])
    stack.anyone.call("GET", "/v1/sales/troubled", status=404)
    buyer.call("GET", f"/v1/reservations/{won['id']}", status=404)
