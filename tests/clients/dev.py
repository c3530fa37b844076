"""A running `berth dev`, and a bounded wait for what it does in the background."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import httpx

T = TypeVar("T")
Json = dict[str, Any]

LOOKS = 300
PAUSE_SECONDS = 0.1


class Dev:
    """Signed in as one operator, who is also the buyer."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.http = httpx.Client(base_url=url, timeout=30, trust_env=False)
        self.token: str = self.call("POST", "/dev/tokens", {"sub": "operator", "admin": True})["token"]
        self.http.headers["authorization"] = f"Bearer {self.token}"

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        response = self.http.request(method, path, json=body)
        assert response.is_success, f"{method} {path} answered {response.status_code}: {response.text}"
        return dict(response.json())

    def define(self, sale: str, definition: Json) -> None:
        common = {"name": sale, "currency": "EUR", "opens_at": "2020-01-01T00:00:00Z", "limit_per_buyer": 0}
        self.call("PUT", f"/v1/admin/sales/{sale}", common | definition)

    def buy(self, sale: str, request: Json) -> Json:
        """The reservation, once it is paid and has its tickets."""
        held = self.call("POST", self.call("POST", f"/v1/sales/{sale}/expose-url")["url"], request)
        payment = {"payment_id": held["id"], "amount": held["amount"], "currency": held["currency"]}
        self.call("POST", f"/v1/admin/reservations/{held['id']}/payments", payment)
        path = f"/v1/reservations/{held['id']}"
        eventually("the tickets", lambda: self.call("GET", path)["items"][0]["ticket"])
        return self.call("GET", path)


def eventually(what: str, look: Callable[[], T | None]) -> T:
    """The first true value of `look`."""
    for _ in range(LOOKS):
        if seen := look():
            return seen
        time.sleep(PAUSE_SECONDS)
    raise TimeoutError(f"waited in vain for {what}")
