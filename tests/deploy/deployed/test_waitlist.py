"""Stock that comes back reaches a waiter, through the deployed queues and the sweeper."""

from harness.api import Caller
from harness.processes import eventually
from harness.stack import Stack

THREE_TICKS = 180


def test_a_cancelled_hold_is_offered_to_the_waiter(stack: Stack, operator: Caller, buyer: Caller) -> None:
    operator.define_goods("awaited", stock=1, waitlist=True)
    won = buyer.buy("awaited")
    waiter = stack.sign_up("waiter")
    entry = waiter.call("POST", f"{waiter.sell_url('awaited')}/wait", {}, status=201)

    buyer.call("POST", f"/v1/reservations/{won['id']}/cancel", {})

    offered = eventually("the offer", lambda: waiter.get(f"/v1/waitlist/{entry['id']}")["reservation"], THREE_TICKS)
    assert waiter.get(f"/v1/reservations/{offered}")["state"] == "held"
