"""Two trains are bought together, and exchanged with and without a payment, within the functions' permissions."""

from harness.api import Caller
from harness.stack import Stack


def train(hour: int, fare: int) -> dict[str, object]:
    stops = [{"name": f"Halt {at}", "departs_at": f"2090-06-05T{at}:00:00Z"} for at in (hour, hour + 1)]
    only = {"id": "only", "carriages": [{"name": "1", "seats": 2}], "leg_fares": [fare]}
    return {"kind": "train", "stops": stops, "classes": [only]}


def test_a_connection_is_exchanged_for_less_and_then_for_more(stack: Stack, operator: Caller, buyer: Caller) -> None:
    for sale, hour, fare in [("feeder", 10, 500), ("onward", 12, 500), ("direct", 14, 700), ("express", 16, 900)]:
        operator.define(sale, train(hour, fare))
    both = buyer.call("POST", buyer.sell_url("feeder"), {"then": [{"url": buyer.sell_url("onward")}]}, status=202)
    operator.report_payment(both)
    stack.anyone.call("POST", "/v1/sales/direct/quote", {"replaces": both["id"]}, status=401)

    cheaper = buyer.call("POST", buyer.sell_url("direct"), {"replaces": both["id"]}, status=202)
    dearer = buyer.call("POST", buyer.sell_url("express"), {"replaces": cheaper["id"]}, status=202)
    operator.report_payment(dearer)

    chain = [buyer.reservation(won) for won in (both, cheaper, dearer)]
    assert [(one["state"], one["amount"]) for one in chain] == [
        ("exchanged", 1000),
        ("exchanged", 0),
        ("confirmed", 200),
    ]
    [surplus] = chain[0]["refunds"]
    assert operator.call("POST", f"/v1/admin/refunds/{surplus['id']}/settle", {})["amount"] == 300
