"""Every request that Berth sends to Stripe fits the parameter types of Stripe's own package."""

import hmac
import json
import re
import time

import pytest
import stripe
from stripe.params import RefundCreateParams, RefundListParams
from stripe.params.checkout import SessionCreateParams, SessionExpireParams, SessionListParams, SessionRetrieveParams

from dev import Dev, Json, eventually
from recorder import Recorder, Request
from servers import WEBHOOK_SECRET
from stripe_types import faults, nested

CREATE_SESSION = "POST /v1/checkout/sessions"
PARAMETERS: dict[str, type] = {
    CREATE_SESSION: SessionCreateParams,
    "GET /v1/checkout/sessions": SessionListParams,
    "GET /v1/checkout/sessions/ID": SessionRetrieveParams,
    "POST /v1/checkout/sessions/ID/expire": SessionExpireParams,
    "GET /v1/refunds": RefundListParams,
    "POST /v1/refunds": RefundCreateParams,
}
TRAIN: Json = {
    "kind": "train",
    "name": "Coast Express",
    "currency": "EUR",
    "opens_at": "2020-01-01T00:00:00Z",
    "stops": [{"name": "Northgate"}, {"name": "Côte Bleue"}],
    "classes": [{"id": "standard", "leg_fares": [900], "carriages": [{"name": "A", "seats": 4}]}],
}


def endpoint(request: Request) -> str:
    return request.method + " " + re.sub(r"cs_\d+", "ID", request.path)


def check_out(dev: Dev) -> tuple[str, str]:
    """The path of a new hold, and the id of its session."""
    held = dev.call("POST", dev.call("POST", "/v1/sales/stripe/expose-url")["url"])
    reservation = f"/v1/reservations/{held['id']}"
    return reservation, dev.call("POST", f"{reservation}/checkout")["checkout_url"].rpartition("/")[2]


def deliver(dev: Dev, event: Json) -> None:
    body, now = json.dumps(event), int(time.time())
    signature = hmac.new(WEBHOOK_SECRET.encode(), f"{now}.{body}".encode(), "sha256").hexdigest()
    headers = {"stripe-signature": f"t={now},v1={signature}"}
    dev.http.post("/v1/webhooks/stripe", content=body, headers=headers).raise_for_status()


@pytest.fixture(scope="module")
def sent(dev: Dev, recorder: Recorder) -> list[Request]:
    """What Berth sends for a hold that is cancelled, one that is refunded, and one whose dispute comes first."""
    dev.call("PUT", "/v1/admin/sales/stripe", TRAIN)

    cancelled, abandoned = check_out(dev)
    dev.call("POST", f"{cancelled}/cancel")
    eventually("the session's end", lambda: recorder.sessions[abandoned]["status"] == "expired")

    refunded, paid = check_out(dev)
    deliver(dev, recorder.pay(paid))
    dev.call("POST", f"{refunded}/refund")
    eventually("the refund", lambda: dev.call("GET", refunded)["refunds"][0]["state"] != "due")

    disputed, unreported = check_out(dev)
    recorder.pay(unreported)
    deliver(dev, recorder.dispute(unreported))
    eventually("the dispute", lambda: dev.call("GET", disputed)["refunds"])
    return recorder.requests


def test_every_endpoint_is_called_and_no_other(sent: list[Request]) -> None:
    assert {endpoint(request) for request in sent} == PARAMETERS.keys()


def test_every_request_fits_its_type(sent: list[Request]) -> None:
    for request in sent:
        assert faults(nested(request.fields), PARAMETERS[endpoint(request)]) == [], request


def test_the_types_are_those_of_the_version_that_berth_asks_for(sent: list[Request]) -> None:
    assert {request.version for request in sent} == {stripe.api_version}


def test_the_parameters_that_berth_depends_on_are_among_those_checked(sent: list[Request]) -> None:
    fields = dict(field for request in sent for field in request.fields)
    assert fields["managed_payments[enabled]"] == "false"
    assert fields["starting_after"] == "re_earlier"
    assert {"expires_at", "line_items[0][price_data][product_data][description]"} <= fields.keys()


@pytest.mark.parametrize(
    ("name", "value", "fault"),
    [
        ("managed_payment[enabled]", "false", "managed_payment is unknown"),
        ("idempotency_key", "1", "idempotency_key is unknown"),
        ("line_items[0][price_data][product_data][title]", "A", "[product_data][title] is unknown"),
        ("line_items[1][price_data][unit_amount]", "900", "line_items[1][price_data][currency] is missing"),
        ("line_items[first][quantity]", "1", "line_items cannot have the keys 0, first"),
        ("mode", "purchase", "mode cannot be 'purchase'"),
        ("expires_at", "2030-01-01", "expires_at cannot be '2030-01-01'"),
        ("managed_payments[enabled]", "no", "managed_payments[enabled] cannot be 'no'"),
        ("after_expiration", "false", "after_expiration cannot be 'false'"),
        ("metadata[deep][er]", "1", "cannot have the keys"),
    ],
)
def test_a_request_with_one_wrong_parameter_is_caught(sent: list[Request], name: str, value: str, fault: str) -> None:
    real = next(request for request in sent if endpoint(request) == CREATE_SESSION)
    spoilt = dict(real.fields) | {name: value}
    [found] = faults(nested(list(spoilt.items())), SessionCreateParams)
    assert fault in found
