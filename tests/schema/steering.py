"""Puts real values into some generated requests. Random ids find nothing, and would try only the refusals."""

import hmac
import json
import time
from random import Random
from typing import Any

from schemathesis import Case

from servers import WEBHOOK_SECRET
from shop import (
    BLOCK,
    CONTACT,
    DAY,
    DISCOUNTED,
    GOODS,
    ON_SALE,
    OPERATOR,
    PARTY,
    PASSENGERS,
    SALES,
    TRAIN,
    WEBHOOK,
    Shop,
    payment,
)


def operation_id(case: Case[Any]) -> str:
    return str(case.operation.definition.raw["operationId"])


def steer(shop: Shop, case: Case[Any], awaits_success: bool) -> None:
    """Of four requests, one stays as it is, two get real ids, and one is made valid throughout.

    All are made valid while the operation has a success that has not been seen. Some get only a few requests, so
    chance alone would now and then leave one out.
    """
    # Drawn from the request, so that schemathesis gets the same again when it repeats one.
    dice = Random(repr((case.operation.label, case.path_parameters, case.query, case.body)))
    share = 3 if awaits_success else dice.randrange(4)
    if share > 0 or case.path_parameters.get("sale") in SALES:
        use_real_ids(shop, case, dice)
    if share == 3:
        make_valid(shop, case, dice)
    spare_the_fixtures(case)
    if share > 0 and operation_id(case) == "StripeWebhook" and isinstance(case.body, dict):
        now = int(time.time())
        tag = hmac.new(WEBHOOK_SECRET.encode(), f"{now}.{json.dumps(case.body)}".encode(), "sha256").hexdigest()
        case.headers["Stripe-Signature"] = f"t={now},v1={tag}"


def spare_the_fixtures(case: Case[Any]) -> None:
    """Schemathesis also tries ids that it has seen in answers, and later requests need these two."""
    match operation_id(case), case.path_parameters, case.body:
        case "DeleteWebhook", {"id": webhook}, _ if webhook == WEBHOOK:
            case.path_parameters = {"id": "another"}
        case "EraseBuyer", _, {"buyer": buyer} if buyer == OPERATOR:
            case.body = {"buyer": "walk-in"}


def use_real_ids(shop: Shop, case: Case[Any], dice: Random) -> None:
    match operation_id(case):
        case "DefineSale":
            case.path_parameters = {"sale": f"new-{dice.getrandbits(32)}"}
        case "ChangeSale":
            case.path_parameters = {"sale": "spare"}
        case "CancelSale" | "ReseatSale":
            case.path_parameters = {"sale": shop.fresh(dice.choice([GOODS, TRAIN]))}
        case "DeleteSale":
            case.path_parameters = {"sale": shop.fresh(dice.choice([GOODS, SALES["upcoming"]]))}
        case "CreateBlock" | "ListBlocks":
            case.path_parameters = {"sale": "blocked"}
        case "LiftBlock":
            case.path_parameters = {"sale": "blocked", "id": shop.block("blocked")}
        case "GetJob":
            case.path_parameters = {"id": dice.choice(shop.jobs)}
        case "Sell":
            sale = dice.choice(ON_SALE)
            case.path_parameters = {"sale": sale, "pass": shop.sell_url(sale).rpartition("/")[2]}
        case "JoinWaitlist":
            sale = shop.sold_out()
            case.path_parameters = {"sale": sale, "pass": shop.sell_url(sale).rpartition("/")[2]}
        case "GetWaitlistEntry":
            case.path_parameters = {"id": shop.waiting}
        case "LeaveWaitlist":
            case.path_parameters = {"id": shop.waiter(shop.sold_out())}
        case "ListWaiters":
            case.path_parameters = {"sale": "gone"}
        case "SellAtCounter" | "CheckIn":
            case.path_parameters = {"sale": dice.choice(ON_SALE)}
        case "AuditSale" | "ListEvidence" | "ListOrders" | "ListSeatOwners" | "ListTickets":
            case.path_parameters = {"sale": dice.choice(["quiet", "upcoming", "fares"])}
        case "SettleRefund":
            case.path_parameters = {"id": dice.choice(shop.refunds)}
        case "PutWebhook":
            case.path_parameters = {"id": dice.choice([WEBHOOK, "another"])}
        case "DeleteWebhook":
            case.path_parameters = {"id": "another"}
        case "TestWebhook" | "ReplayWebhook":
            case.path_parameters = {"id": WEBHOOK}
        case _ if "{id}" in case.path:
            case.path_parameters = {"id": dice.choice(shop.reservations)}
        case _ if "{sale}" in case.path:
            case.path_parameters = {"sale": dice.choice(list(SALES))}


def make_valid(shop: Shop, case: Case[Any], dice: Random) -> None:
    case.query = {}
    body = None
    match operation_id(case):
        case "DefineSale":
            case.path_parameters["sale"] = dice.choice([case.path_parameters["sale"], "goods"])
            body = SALES["goods"] if case.path_parameters["sale"] == "goods" else TRAIN
        case "ChangeSale":
            body = {"paused": dice.random() < 0.5}
        case "CancelSale":
            body = {"reason": "Storm"}
        case "DeleteSale":
            case.path_parameters = {"sale": shop.fresh(SALES["upcoming"])}
        case "ReseatSale":
            case.path_parameters = {"sale": shop.fresh(TRAIN)}
        case "CreateBlock":
            body = BLOCK
        case "ReseatReservation":
            case.path_parameters, body = {"id": shop.paid("train")}, {}
        case "Quote" | "QuoteAtCounter":
            case.path_parameters, body = {"sale": "fares"}, DISCOUNTED
            body = dice.choice([body, {"replaces": shop.paid("train")}])
        case "ExposeUrl" | "JoinWaitlist":
            body = {}
        case "Sell":
            body = PARTY
        case "Cancel" | "CancelAsOperator":
            case.path_parameters = {"id": shop.held(dice.choice(ON_SALE))}
        case "Checkout":
            case.path_parameters, body = {"id": shop.held(dice.choice(ON_SALE))}, {}
        case "Refund" | "RefundAsOperator":
            case.path_parameters, body = {"id": shop.paid(dice.choice(ON_SALE))}, {"items": [0]}
        case "ReportPayment":
            body = payment(f"payment-{dice.getrandbits(32)}")
        case "StripeWebhook":
            session = {"id": "cs_1", "status": "expired", "payment_status": "unpaid"}
            metadata = {"berth_reservation": dice.choice(shop.reservations)}
            body = {"type": "checkout.session.expired", "data": {"object": session | {"metadata": metadata}}}
        case "PutWebhook":
            body = {"url": shop.receiver_url, "types": ["reservation.confirmed"]}
        case "ReplayWebhook":
            body = {"cursor": shop.call("GET", "/v1/admin/events?limit=10")["cursor"]}
        case "ListLedger":
            case.query = {"sale": "quiet"}
        case "SetContact":
            case.path_parameters, body = {"id": shop.held("goods")}, {"contact": CONTACT}
        case "EditReservation":
            case.path_parameters, body = {"id": shop.paid("train")}, {"passengers": PASSENGERS[::-1]}
        case "FindReservations":
            case.query = {"q": dice.choice([CONTACT["email"], *shop.reservations])}
        case "SellAtCounter":
            body = PARTY | {"buyer": "walk-in", "payment": {"payment_id": f"cash-{dice.getrandbits(32)}"}}
        case "CheckIn":
            body = {"ticket": dice.choice(shop.tickets)}
        case "EraseBuyer":
            body = {"buyer": "walk-in"}
        case "GetChallenge":
            case.path_parameters = {"sale": "guarded"}
        case "ListJourneys":
            case.query = {"from": "ngt", "to": dice.choice(["cote bleue", "Southport"]), "date": DAY}
        case "ListConnections":
            case.query = {"from": "ngt", "to": "land's end", "date": DAY}
        case "ListSeats" | "ListOrders" | "ListTickets":
            case.path_parameters = {"sale": "quiet"}
    if body is not None:
        case.body, case.media_type = body, "application/json"
