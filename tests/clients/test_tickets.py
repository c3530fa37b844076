"""A signed ticket is a JWS that PyJWT verifies with the published keys, and check-in takes no imitation of one."""

import uuid

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from jwt.utils import base64url_decode

from dev import Dev, Json

STOPS = [
    {"name": "Northgate", "departs_at": "2099-03-06T09:00:00+01:00"},
    {"name": "Côte Bleue", "arrives_at": "2099-03-06T10:00:00+01:00", "departs_at": "2099-03-06T10:02:00+01:00"},
    {"name": "Southport", "arrives_at": "2099-03-06T11:00:00+01:00"},
]
CLASSES = [{"id": "second", "leg_fares": [400, 500], "carriages": [{"name": "7", "seats": 20}]}]


@pytest.fixture(scope="module", autouse=True)
def train(dev: Dev) -> None:
    dev.define("signed", {"kind": "train", "stops": STOPS, "classes": CLASSES, "signed_tickets": True})


@pytest.fixture
def item(dev: Dev) -> Json:
    return dict(dev.buy("signed", {"from": 1, "to": 2})["items"][0])


def key_of(dev: Dev, token: str) -> jwt.PyJWK:
    keys = jwt.PyJWKSet.from_dict(dev.call("GET", "/v1/ticket-keys"))
    return keys[jwt.get_unverified_header(token)["kid"]]


def check_in(dev: Dev, ticket: str) -> str:
    headers = {"idempotency-key": str(uuid.uuid4())}
    answer = dev.http.post("/v1/admin/sales/signed/check-ins", json={"ticket": ticket}, headers=headers)
    return str(answer.raise_for_status().json()["result"])


def test_pyjwt_verifies_a_ticket_and_reads_its_seat(dev: Dev, item: Json) -> None:
    token = item["signed_ticket"]
    assert jwt.decode(token, key_of(dev, token), algorithms=["EdDSA"]) == {
        "ticket": item["ticket"],
        "sale": "signed",
        "class": "second",
        "from": 1,
        "to": 2,
        "carriage": "7",
        "seat": item["seat"],
    }


def test_an_imitation_is_unknown_and_leaves_the_real_ticket_unused(dev: Dev, item: Json) -> None:
    token = item["signed_ticket"]
    claims = jwt.decode(token, options={"verify_signature": False})
    named = {"kid": jwt.get_unverified_header(token)["kid"]}
    [published] = dev.call("GET", "/v1/ticket-keys")["keys"]
    header, payload, signature = token.split(".")
    other_seat = jwt.encode(claims | {"seat": "20"}, "", "none").split(".")[1]

    imitations = {
        "alg none": jwt.encode(claims, "", "none", named),
        "no signature": f"{header}.{payload}.",
        "another key": jwt.encode(claims, Ed25519PrivateKey.generate(), "EdDSA", named),
        "the public key as an HMAC's": jwt.encode(claims, base64url_decode(published["x"]), "HS256", named),
        "other claims": f"{header}.{other_seat}.{signature}",
    }
    results = {name: check_in(dev, imitation) for name, imitation in imitations.items()}
    assert results == dict.fromkeys(imitations, "unknown")
    assert check_in(dev, token) == "admitted"
