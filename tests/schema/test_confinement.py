"""The confinement is tried on requests that are never sent, before any that are."""

import json
import unittest
from typing import Any

from requests import Request

from confinement import MALFORMED, confined_to

RECEIVER = "http://127.0.0.1:1/hook"
OTHER = "https://other.invalid/"
WEBHOOK = "/v1/admin/webhooks/a"


def as_sent(path: str, **body: Any) -> Any:
    prepared = Request("PUT", f"http://127.0.0.1:2{path}", auth=confined_to(RECEIVER), **body).prepare()
    assert isinstance(prepared.body, bytes)
    assert prepared.headers["content-length"] == str(len(prepared.body))
    return prepared.body


class Confinement(unittest.TestCase):
    def test_a_url_is_replaced_and_the_rest_is_kept(self) -> None:
        sent = as_sent(WEBHOOK, json={"url": OTHER, "types": ["sale.created"]})
        assert json.loads(sent) == {"url": RECEIVER, "types": ["sale.created"]}

    def test_so_is_one_in_an_array_of_fields(self) -> None:
        assert json.loads(as_sent(WEBHOOK, json=[OTHER, None])) == [RECEIVER, None]

    def test_so_is_one_that_is_given_twice(self) -> None:
        assert OTHER.encode() not in as_sent(WEBHOOK, data=f'{{"url": "{OTHER}", "url": 1}}')

    def test_so_is_one_that_comes_by_another_route(self) -> None:
        assert json.loads(as_sent("/v1/admin/sales/../%77ebhooks/a", json={"url": OTHER})) == {"url": RECEIVER}

    def test_what_cannot_be_read_is_not_sent(self) -> None:
        assert as_sent(WEBHOOK, data=f'{{"url": "{OTHER}"') == MALFORMED

    def test_other_routes_are_left_alone(self) -> None:
        assert as_sent("/v1/webhooks/stripe", data=b'{"url":  "a"}') == b'{"url":  "a"}'
