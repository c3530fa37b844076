"""A train is defined, rushed, paid for and audited, through the gateway and with Cognito's tokens."""

import json
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pytest

from harness.api import Caller, outcome
from harness.processes import eventually, run
from harness.project import MANIFEST, binary
from harness.stack import Stack
from harness.trains import DAY, FARE, train

BUYERS, SEATS = 60, 20
# Each request in flight is a process of the emulator's.
AT_ONCE = 12

Attempt = tuple[Caller, dict[str, Any]]


@pytest.fixture(scope="module")
def attempts(stack: Stack, operator: Caller) -> list[Attempt]:
    operator.define("rushed", train(SEATS, ("Lyon", "Dijon", "Paris")))
    with ThreadPoolExecutor(AT_ONCE) as pool:
        buyers = list(pool.map(stack.sign_up, (f"rusher-{n}" for n in range(BUYERS))))
        urls = list(pool.map(lambda buyer: buyer.sell_url("rushed"), buyers))
        return list(zip(buyers, pool.map(Caller.attempt, buyers, urls), strict=True))


@pytest.fixture(scope="module")
def winners(attempts: list[Attempt]) -> list[Attempt]:
    return [(buyer, won) for buyer, won in attempts if outcome(won) == "held"]


def test_sixty_buyers_share_twenty_seats(attempts: list[Attempt], winners: list[Attempt]) -> None:
    assert Counter(outcome(attempted) for _, attempted in attempts) == {"held": SEATS, "sold_out": BUYERS - SEATS}
    assert len({won["items"][0]["seat"] for _, won in winners}) == SEATS


def test_each_win_becomes_one_order(operator: Caller, winners: list[Attempt]) -> None:
    def book() -> list[str] | None:
        orders = operator.get("/v1/admin/sales/rushed/orders")["items"]
        return sorted(order["reservation"] for order in orders) if len(orders) >= SEATS else None

    assert eventually("every order", book) == sorted(won["id"] for _, won in winners)


def test_a_payment_gives_a_ticket_and_a_refund_frees_the_seat(stack: Stack, operator: Caller, buyer: Caller) -> None:
    operator.define("refunded", train(1, ("Nantes", "Angers", "Tours")))
    won = buyer.buy("refunded")
    payment = {"payment_id": "till-1", "amount": FARE, "currency": "EUR"}
    assert operator.call("POST", f"/v1/admin/reservations/{won['id']}/payments", payment)["state"] == "confirmed"
    eventually("the ticket", lambda: buyer.reservation(won)["items"][0]["ticket"])

    refunded = buyer.call("POST", f"/v1/reservations/{won['id']}/refund", {})
    [refund] = refunded["refunds"]
    assert (refunded["state"], refund["amount"], refund["state"]) == ("refunded", FARE, "due")
    eventually("the refund to be listed", lambda: operator.get("/v1/admin/refunds")["items"])
    assert operator.call("POST", f"/v1/admin/refunds/{refund['id']}/settle", {})["state"] == "done"

    next_buyer = stack.sign_up("next")
    url = next_buyer.sell_url("refunded")
    eventually("the seat to sell again", lambda: outcome(next_buyer.attempt(url)) == "held")


def test_anyone_can_find_a_train_and_see_its_seats(stack: Stack, operator: Caller, buyer: Caller) -> None:
    operator.define("found", train(2, ("Zürich HB", "Olten", "Bern")))
    taken = buyer.buy("found")["items"][0]["seat"]

    assert stack.anyone.get("/v1/stations?q=zur")["items"] == [{"name": "Zürich HB"}]
    [journey] = stack.anyone.get(f"/v1/journeys?from=Zürich HB&to=Olten&date={DAY}")["items"]
    assert (journey["sale"], journey["classes"][0]["price"]) == ("found", 1000)
    assert stack.anyone.get(f"/v1/connections?from=Zuerich HB&to=Bern&date={DAY}") == {"items": [], "next": None}
    seats = stack.anyone.get("/v1/sales/found/seats")["items"]
    assert {seat["seat"]: seat["available"] for seat in seats} == {"1": taken != "1", "2": taken != "2"}


def test_private_routes_need_a_token_and_the_staffs_routes_a_role(stack: Stack, buyer: Caller) -> None:
    for route in MANIFEST["routes"]:
        method, path = re.sub(r"\{\w+\}", "any", route["key"]).split()
        if route["access"] != "public":
            assert stack.anyone.send(method, path).status_code == 401, route
        if route["access"] not in ("public", "buyer"):
            assert buyer.call(method, path, status=403)["code"] == "forbidden", route


@pytest.mark.usefixtures("attempts")
def test_the_audit_passes(stack: Stack, operator: Caller) -> None:
    assert operator.token
    env = {**stack.emulator.env, "BERTH_URL": stack.api_url, "BERTH_TOKEN": operator.token}
    assert "rushed" in run(binary("berth"), "audit", "rushed", "--json", env=env)
    audit = operator.get("/v1/admin/sales/rushed/audit")
    assert (audit["ok"], audit["reservations"], audit["damage"]) == (True, SEATS, [])


@pytest.mark.usefixtures("attempts")
def test_the_functions_report_the_metrics_that_the_dashboard_draws(stack: Stack) -> None:
    def reported() -> set[tuple[str, ...]]:
        records = [json.loads(line) for line in stack.log_lines() if '"CloudWatchMetrics"' in line]
        return {
            (directive["Namespace"], metric["Name"], *(record[name] for name in sorted(dimensions)))
            for record in records
            for directive in record["_aws"]["CloudWatchMetrics"]
            for metric in directive["Metrics"]
            for dimensions in directive["Dimensions"]
        }

    # Only the order writer reports OrderDelay, so this also shows that orders came through the queue.
    wanted = {
        ("Berth", "Wins", stack.name),
        ("Berth", "OrderDelay", stack.name),
        ("Berth", "EventDelay", stack.name),
        ("Berth", "Refusals", "sold_out", stack.name),
    }
    eventually(f"the metrics {wanted}", lambda: wanted <= reported())
