"""A client of Berth's HTTP API that fails on any answer but the expected one."""

import time
import uuid
from dataclasses import dataclass, replace
from typing import Any

import httpx

BUSY_TRIES = 20


@dataclass(frozen=True)
class Caller:
    http: httpx.Client
    token: str | None = None

    def with_token(self, token: str) -> "Caller":
        return replace(self, token=token)

    def send(self, method: str, path: str, body: Any = None, headers: dict[str, str] | None = None) -> httpx.Response:
        """Repeats the request while the answer is `busy`, as a client is meant to."""
        headers = (headers or {}) | ({"authorization": f"Bearer {self.token}"} if self.token else {})
        for _ in range(BUSY_TRIES):
            answer = self.http.request(method, path, json=body, headers=headers)
            if answer.status_code != 503:
                break
            time.sleep(1)
        return answer

    def call(self, method: str, path: str, body: Any = None, status: int = 200) -> Any:
        answer = self.send(method, path, body, {"idempotency-key": str(uuid.uuid4())})
        assert answer.status_code == status, f"{method} {path}: {answer.status_code} {answer.text}"
        return answer.json()

    def get(self, path: str) -> Any:
        return self.call("GET", path)

    def define(self, sale: str, definition: dict[str, Any]) -> None:
        common = {"name": sale, "currency": "EUR", "opens_at": "2020-01-01T00:00:00Z"}
        self.call("PUT", f"/v1/admin/sales/{sale}", common | definition, status=201)

    def define_goods(self, sale: str, stock: int, **more: Any) -> None:
        self.define(sale, {"kind": "goods", "classes": [{"id": "only", "stock": stock, "price": 500}], **more})

    def sell_url(self, sale: str) -> str:
        return str(self.call("POST", f"/v1/sales/{sale}/expose-url", {})["url"])

    def attempt(self, url: str) -> dict[str, Any]:
        """The reservation that was won, or the problem."""
        answer = self.send("POST", url, {}, {"idempotency-key": str(uuid.uuid4())})
        assert answer.status_code in (202, 403, 409), f"{answer.status_code} {answer.text}"
        return dict(answer.json())

    def buy(self, sale: str) -> dict[str, Any]:
        won = self.attempt(self.sell_url(sale))
        assert won.get("state") == "held", won
        return won

    def reservation(self, won: dict[str, Any]) -> Any:
        return self.get(f"/v1/reservations/{won['id']}")

    def report_payment(self, won: dict[str, Any]) -> None:
        payment = {"payment_id": f"till-{won['id']}", "amount": won["amount"], "currency": "EUR"}
        self.call("POST", f"/v1/admin/reservations/{won['id']}/payments", payment)

    def check_in(self, sale: str, ticket: str) -> str:
        return str(self.call("POST", f"/v1/admin/sales/{sale}/check-ins", {"ticket": ticket})["result"])


def connect(url: str, headers: dict[str, str] | None = None) -> httpx.Client:
    return httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False)


def outcome(attempted: dict[str, Any]) -> str:
    """`held` for a win, else the problem's code."""
    return str(attempted.get("code") or attempted["state"])
