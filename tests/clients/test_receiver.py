"""The documentation's receiver, run as it is. It verifies Berth's webhooks with the `standardwebhooks` package."""

import os
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import httpx
import pytest
from standardwebhooks import Webhook

from dev import Dev, eventually
from servers import Receiver, serving

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "receiver.py"
WEBHOOK = "/v1/admin/webhooks/shipping"
TYPES = ["reservation.confirmed"]
# A promise of the API, and not a measure of speed.
IN_FORCE_SECONDS = 2


@dataclass(frozen=True)
class Example:
    url: str
    folder: Path

    def shipments(self, reservation: str) -> list[int]:
        """The quantity of each."""
        with closing(sqlite3.connect(self.folder / "shop.db")) as shop:
            return [
                row[0] for row in shop.execute("SELECT quantity FROM shipments WHERE reservation = ?", [reservation])
            ]

    def posts_taken(self) -> int:
        return (self.folder / "log").read_text().count('" 204 ')


@pytest.fixture
def example(dev: Dev, tmp_path: Path) -> Iterator[Example]:
    # It needs the secret to start, and has no address until then. The secret outlasts a change of address.
    with serving(Receiver) as stand_in, (tmp_path / "log").open("w") as log:
        secret = dev.call("PUT", WEBHOOK, {"url": stand_in, "types": TYPES})["secret"]
        env = os.environ | {"BERTH_URL": dev.url, "BERTH_TOKEN": dev.token, "BERTH_WEBHOOK_SECRET": secret}
        env |= {"PORT": "0", "no_proxy": "127.0.0.1"}
        with subprocess.Popen(
            [sys.executable, EXAMPLE], env=env, cwd=tmp_path, stdout=subprocess.PIPE, stderr=log, text=True
        ) as process:
            try:
                assert process.stdout
                url = process.stdout.readline().strip()
                assert url, (tmp_path / "log").read_text()
                dev.call("PUT", WEBHOOK, {"url": url, "types": TYPES})
                time.sleep(IN_FORCE_SECONDS)
                yield Example(url, tmp_path)
            finally:
                dev.http.delete(WEBHOOK)
                process.kill()


def test_a_paid_reservation_is_shipped_once_though_its_event_comes_twice(dev: Dev, example: Example) -> None:
    before = dev.call("GET", "/v1/admin/events?from=now")["cursor"]
    dev.define("shipped", {"kind": "goods", "classes": [{"id": "lamp", "stock": 2, "price": 900}]})
    paid = dev.buy("shipped", {"quantity": 2})["id"]
    assert eventually("a shipment", lambda: example.shipments(paid)) == [2]

    taken = eventually("the answer to the post", example.posts_taken)
    dev.call("POST", f"{WEBHOOK}/replay", {"cursor": before})
    eventually("the repeat", lambda: example.posts_taken() > taken)
    assert example.shipments(paid) == [2]


def test_a_test_event_is_taken(dev: Dev, example: Example) -> None:
    assert dev.call("POST", f"{WEBHOOK}/test") == {"delivered": True, "failure": None}
    assert example.posts_taken() >= 1


def test_a_post_with_another_secret_or_none_is_refused(example: Example) -> None:
    body, now = '{"id": "evt", "type": "webhook.test"}', datetime.now(UTC)
    signed = {
        "webhook-id": "evt",
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(bytes(32)).sign("evt", now, body),
    }
    for headers in (signed, {}):
        assert httpx.post(example.url, content=body, headers=headers, trust_env=False).status_code == 400
