"""A purchase's events reach the feed, a webhook and the bus, through the deployed queues and functions."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pytest

from harness.api import Caller
from harness.bus import Bus
from harness.processes import eventually
from harness.receiver import Receiver, receiving
from harness.stack import Stack

Events = dict[str, dict[str, Any]]

WEBHOOK = "/v1/admin/webhooks/shop"
TYPES = ["reservation.confirmed", "reservation.held", "sale.created"]
# A promise of the API, and not a measure of speed.
IN_FORCE_SECONDS = 2
THREE_TICKS = 180


@dataclass(frozen=True)
class Purchase:
    won: dict[str, Any]
    cursor_before: str
    secret: str


@pytest.fixture(scope="module")
def receiver(stack: Stack, operator: Caller) -> Iterator[Receiver]:
    with receiving() as started:
        assert operator.call("PUT", WEBHOOK, {"url": started.url}, status=400)["code"] == "invalid"
        for function in ("admin", "webhooks"):
            stack.restart(function, BERTH_WEBHOOKS_TO_LOOPBACK="true")
        yield started
        operator.call("DELETE", WEBHOOK)


@pytest.fixture(scope="module")
def purchase(operator: Caller, buyer: Caller, receiver: Receiver) -> Purchase:
    cursor = operator.get("/v1/admin/events?from=now")["cursor"]
    secret = operator.call("PUT", WEBHOOK, {"url": receiver.url}, status=201)["secret"]
    time.sleep(IN_FORCE_SECONDS)
    receiver.failures_left = 1
    operator.define_goods("told", stock=1)
    won = buyer.buy("told")
    operator.report_payment(won)
    return Purchase(won, cursor, secret)


def once_whole(events: Iterable[dict[str, Any]]) -> Events | None:
    """The purchase's events by id, if none is missing."""
    found = {event["id"]: event for event in events if event["data"].get("sale") == "told"}
    return found if len(found) >= len(TYPES) else None


@pytest.fixture(scope="module")
def in_the_feed(operator: Caller, purchase: Purchase) -> Events:
    path = f"/v1/admin/events?cursor={purchase.cursor_before}"
    return eventually("the feed", lambda: once_whole(operator.get(path)["items"]), THREE_TICKS)


def test_the_feed_tells_of_each_step(in_the_feed: Events) -> None:
    assert sorted(event["type"] for event in in_the_feed.values()) == TYPES


def test_a_webhook_gets_them_signed_though_it_fails_once(
    operator: Caller, receiver: Receiver, purchase: Purchase, in_the_feed: Events
) -> None:
    assert eventually("the webhooks", lambda: once_whole(receiver.events(purchase.secret)), THREE_TICKS) == in_the_feed
    [listed] = operator.get("/v1/admin/webhooks")["items"]
    assert "503" in listed["last_failure"]


def test_the_bus_gets_the_same(bus: Bus, in_the_feed: Events) -> None:
    details = eventually("the bus", lambda: once_whole(entry["detail"] for entry in bus.received()), THREE_TICKS)
    assert details == in_the_feed
    assert all(entry["detail-type"] == entry["detail"]["type"] for entry in bus.received())


def test_a_test_event_is_signed_with_the_same_secret(operator: Caller, receiver: Receiver, purchase: Purchase) -> None:
    eventually("the one failure", lambda: receiver.failures_left == 0, THREE_TICKS)
    assert operator.call("POST", f"{WEBHOOK}/test") == {"delivered": True, "failure": None}
    assert "webhook.test" in [event["type"] for event in receiver.events(purchase.secret)]


def test_the_payment_is_in_the_ledger(operator: Caller, purchase: Purchase) -> None:
    [entry] = eventually("the entry", lambda: operator.get("/v1/admin/ledger?sale=told")["items"], THREE_TICKS)
    assert (entry["kind"], entry["amount"], entry["reservation"]) == ("payment", 500, purchase.won["id"])
