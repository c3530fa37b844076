"""Sales, reservations and all else that the generated requests are to find, made through the API."""

import time
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any

import requests

Json = dict[str, Any]

DAY = (datetime.now(UTC) + timedelta(days=2)).date().isoformat()
COMMON: Json = {
    "currency": "EUR",
    "opens_at": "2020-01-01T00:00:00Z",
    "limit_per_buyer": 0,
    "refundable": True,
    "signed_tickets": True,
}
GOODS: Json = COMMON | {"kind": "goods", "name": "Drop", "classes": [{"id": "standard", "stock": 500, "price": 900}]}
TRAIN: Json = COMMON | {
    "kind": "train",
    "name": "Coast Express",
    "refund_fee_percent": 10,
    "stops": [
        {"name": "Northgate", "code": "NGT", "departs_at": f"{DAY}T09:00:00+01:00"},
        {"name": "Côte Bleue"},
        {"name": "Southport", "code": "SPT", "arrives_at": f"{DAY}T11:00:00+01:00"},
    ],
    "classes": [
        {"id": "standard", "leg_fares": [400, 500], "carriages": [{"name": "A", "seats": 200, "layout": "AB_CD"}]}
    ],
}
GUARDED: Json = {"challenge": "altcha", "challenge_difficulty": 1, "rate_limit": {"requests": 5, "seconds": 60}}
DESCRIBED: Json = {"description": "Brass", "image_url": "https://shop.invalid/a.png", "metadata": {"sku": "1"}}
OFFERS: list[Json] = [{"id": "early", "name": "Early", "percent": 50, "quota": 100, "refundable": False}]
FARES: Json = {
    "passenger_types": [{"id": "child", "name": "Child", "percent": 50}],
    "classes": [TRAIN["classes"][0] | {"base_fare": 100, "offers": OFFERS}],
}
WAITED_FOR: Json = {"waitlist": True, "classes": [{"id": "standard", "stock": 1, "price": 900}]}
CARRIAGES: list[Json] = [{"name": name, "seats": 200, "layout": "AB_CD"} for name in "ABCDEFGHIJ"]
ONWARD_STOPS: list[Json] = [
    {"name": "Southport", "code": "SPT", "departs_at": f"{DAY}T11:30:00+01:00"},
    {"name": "Saltmarsh"},
    {"name": "Land's End", "arrives_at": f"{DAY}T13:00:00+01:00"},
]
SALES: dict[str, Json] = {
    # Most requests that are steered buy from these two, which must last the whole run.
    "train": TRAIN | {"classes": [TRAIN["classes"][0] | {"carriages": CARRIAGES}]},
    "goods": GOODS | {"classes": [GOODS["classes"][0] | {"stock": 2000}]},
    "onward": TRAIN | {"name": "Branch Line", "stops": ONWARD_STOPS},
    "guarded": GOODS | GUARDED,
    "upcoming": GOODS | {"opens_at": f"{DAY}T00:00:00Z"},
    # Nothing is sold here after the start, so auditing it stays quick.
    "quiet": TRAIN,
    "described": GOODS | DESCRIBED,
    "fares": TRAIN | FARES,
    # Its one unit is held from the start, so whoever joins its list waits.
    "gone": GOODS | WAITED_FOR,
    # The only one of these that generated requests may change.
    "spare": TRAIN,
    # The only one in which they may block seats.
    "blocked": TRAIN,
}
OPERATOR = "operator"
ON_SALE = ["train", "goods"]
# Any other is removed at once: it would take one of the 20 places, and be sent every event.
WEBHOOK = "kept"
TICKETS = 3
LOOKS = 300
BLOCK: Json = {"note": "Crew", "until": f"{DAY}T08:00:00+01:00"}
ADDRESS: Json = {"lines": ["1 Quay Street"], "city": "Northgate", "postal_code": "01234", "country": "FR"}
CONTACT: Json = {"name": "Ann", "email": "ann@example.com", "phone": "+33 1 23 45 67 89", "address": ADDRESS}
PASSENGERS: list[Json] = [{"name": "Ann", "document": "E1234567"}, {"name": "小蒋"}]
PARTY: Json = {"passengers": PASSENGERS, "contact": CONTACT, "metadata": {"cart": "7"}}
DISCOUNTED: Json = {"offer": "early", "passengers": [{"name": "Ann"}, {"type": "child"}]}


class Shop:
    """One operator, who is also the buyer."""

    def __init__(self, url: str, receiver_url: str) -> None:
        self.url = url
        self.receiver_url = receiver_url
        self.session = requests.Session()
        self.token: str = self.post("/dev/tokens", {"sub": OPERATOR, "admin": True})["token"]
        self.session.headers["authorization"] = f"Bearer {self.token}"
        self.numbers = count()
        self.call("PUT", f"/v1/admin/webhooks/{WEBHOOK}", {"url": receiver_url})
        for sale, definition in SALES.items():
            self.call("PUT", f"/v1/admin/sales/{sale}", definition)
        self.reservations = [
            make(sale)
            for sale in ("quiet", "goods")
            for make in (self.held, self.cancelled, self.paid, self.partly_refunded)
        ]
        self.refunds = [refund["id"] for refund in self.call("GET", "/v1/admin/refunds")["items"]]
        # One stays due, so that the list of refunds is never empty.
        self.partly_refunded("train")
        # These stay in force, for the list of blocks and for the audit.
        self.block("blocked")
        self.block("quiet")
        self.jobs = [self.post(f"/v1/admin/sales/{self.fresh(GOODS)}/cancel")["id"], self.failing_job()]
        self.reservations.append(self.disrupted())
        self.tickets = [self.ticket(self.paid("train")) for _ in range(TICKETS)]
        self.reservations.append(self.post(self.sell_url("fares"), DISCOUNTED)["id"])
        self.reservations.extend(self.exchanged())
        self.post(self.sell_url("gone"), {})
        self.waiting = self.waiter("gone")

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        response = self.session.request(method, self.url + path, json=body, timeout=30)
        if not response.ok:
            raise RuntimeError(f"{method} {path} answered {response.status_code}: {response.text}")
        return dict(response.json())

    def post(self, path: str, body: Json | None = None) -> Json:
        return self.call("POST", path, body)

    def sell_url(self, sale: str) -> str:
        return str(self.post(f"/v1/sales/{sale}/expose-url")["url"])

    def held(self, sale: str) -> str:
        return str(self.post(self.sell_url(sale), PARTY)["id"])

    def cancelled(self, sale: str) -> str:
        return str(self.post(f"/v1/reservations/{self.held(sale)}/cancel")["id"])

    def paid(self, sale: str) -> str:
        reservation = self.held(sale)
        return str(self.post(f"/v1/admin/reservations/{reservation}/payments", payment(reservation))["id"])

    def partly_refunded(self, sale: str) -> str:
        return str(self.post(f"/v1/reservations/{self.paid(sale)}/refund", {"items": [1]})["id"])

    def exchanged(self) -> list[str]:
        """A reservation that was exchanged for one in which a passenger changes seats, and that one."""
        [only] = TRAIN["classes"]
        sale = self.fresh(TRAIN | {"classes": [only | {"carriages": [{"name": "1", "seats": 3}]}]})
        for seat, journey in [("1", {"from": 1}), ("2", {"to": 1})]:
            self.post(self.sell_url(sale), journey | {"seats": [{"carriage": "1", "seat": seat}]})
        old = self.paid("quiet")
        return [old, self.post(self.sell_url(sale), {"replaces": old, "seat_changes": 1})["id"]]

    def ticket(self, reservation: str) -> str:
        """Its first, which comes with its order."""
        for _ in range(LOOKS):
            if ticket := self.call("GET", f"/v1/reservations/{reservation}")["items"][0].get("signed_ticket"):
                return str(ticket)
            time.sleep(0.1)
        raise TimeoutError(f"{reservation} got no ticket")

    def waiter(self, sale: str) -> str:
        return str(self.post(f"{self.sell_url(sale)}/wait", {})["id"])

    def sold_out(self) -> str:
        """A sale whose list has room: a buyer may wait only five times in each."""
        sale = self.fresh(SALES["gone"])
        self.post(self.sell_url(sale), {})
        return sale

    def fresh(self, definition: Json) -> str:
        """A sale that nothing else needs."""
        sale = f"fresh-{next(self.numbers)}"
        self.call("PUT", f"/v1/admin/sales/{sale}", definition)
        return sale

    def block(self, sale: str) -> str:
        return str(self.post(f"/v1/admin/sales/{sale}/blocks", BLOCK)["id"])

    def remove_other_webhooks(self) -> None:
        for webhook in self.call("GET", "/v1/admin/webhooks")["items"]:
            if webhook["url"] != self.receiver_url:
                raise SystemExit(f"a webhook was given {webhook['url']!r}, which is not our receiver")
            if webhook["id"] != WEBHOOK:
                self.call("DELETE", f"/v1/admin/webhooks/{webhook['id']}")

    def failing_job(self) -> str:
        """Reseats a party that has nowhere to go."""
        sale = self.fresh(TRAIN)
        self.paid(sale)
        [only] = TRAIN["classes"]
        withdrawn = [carriage | {"withdrawn": True} for carriage in only["carriages"]]
        self.call("PATCH", f"/v1/admin/sales/{sale}", {"classes": [only | {"carriages": withdrawn}]})
        return str(self.post(f"/v1/admin/sales/{sale}/reseat")["id"])

    def disrupted(self) -> str:
        sale = self.fresh(TRAIN)
        reservation = self.paid(sale)
        *earlier, last = TRAIN["stops"]
        late = last | {"arrives_at": f"{DAY}T13:00:00+01:00"}
        self.call("PATCH", f"/v1/admin/sales/{sale}", {"stops": [*earlier, late]})
        return reservation


def payment(payment_id: str) -> Json:
    """What a party of two costs in any of the sales."""
    return {"payment_id": payment_id, "amount": 1800, "currency": "EUR"}
