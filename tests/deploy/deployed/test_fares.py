"""An offer is quoted to anyone, and sold for that amount until its quota is used."""

from harness.api import Caller
from harness.stack import Stack


def test_an_offer_is_quoted_without_a_token_and_sold_once(stack: Stack, operator: Caller, buyer: Caller) -> None:
    only = {"id": "only", "stock": 5, "price": 500, "offers": [{"id": "early", "percent": 60, "quota": 1}]}
    operator.define("offered", {"kind": "goods", "classes": [only], "limit_per_buyer": 0})
    request = {"offer": "early"}
    assert stack.anyone.call("POST", "/v1/sales/offered/quote", request)["amount"] == 300

    url = buyer.sell_url("offered")
    assert buyer.call("POST", url, request, status=202)["amount"] == 300
    assert buyer.call("POST", url, request, status=409)["code"] == "sold_out"
