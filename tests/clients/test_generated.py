"""A purchase with each client that `run` has generated. The type checkers have read both before they run."""

import re
import subprocess
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

import pytest

from berth_client import AuthenticatedClient
from berth_client.api.buyer import expose_url, get_reservation, sell
from berth_client.api.operator import define_sale, list_evidence, report_payment
from berth_client.models import Class, Definition, Kind, PaymentReport, Problem, SellRequest
from dev import Dev, eventually

T = TypeVar("T")

TICKET = re.compile(r"[0-9A-Z]{26}")


@pytest.fixture
def client(dev: Dev) -> Iterator[AuthenticatedClient]:
    with AuthenticatedClient(dev.url, dev.token, httpx_args={"trust_env": False}) as opened:
        yield opened


def answer(parsed: T | Problem | None) -> T:
    assert parsed is not None
    assert not isinstance(parsed, Problem), parsed
    return parsed


def define(client: AuthenticatedClient, sale: str, opens_in_year: int) -> None:
    """Gives only what is required."""
    definition = Definition(
        kind=Kind.GOODS,
        name="Drop",
        currency="EUR",
        opens_at=datetime(opens_in_year, 1, 1, tzinfo=UTC),
        classes=[Class(id="standard", stock=1, price=900)],
    )
    answer(define_sale.sync(sale, client=client, body=definition))


def test_python_buys_a_ticket_and_reads_the_evidence(client: AuthenticatedClient) -> None:
    define(client, "python", opens_in_year=2020)
    exposure = answer(expose_url.sync("python", client=client))
    assert exposure.exposed is True

    pass_ = exposure.url.rpartition("/")[2]
    held = answer(sell.sync("python", pass_, client=client, body=SellRequest(), idempotency_key="first"))
    payment = PaymentReport(payment_id="cash-python", amount=held.amount, currency=held.currency)
    answer(report_payment.sync(held.id, client=client, body=payment))

    ticket = eventually("a ticket", lambda: answer(get_reservation.sync(held.id, client=client)).items[0].ticket)
    assert TICKET.fullmatch(ticket)

    facts = answer(list_evidence.sync("python", client=client)).items
    assert "seat" in [fact.type_ for fact in facts]


def test_python_tells_that_a_sale_is_not_open(client: AuthenticatedClient) -> None:
    define(client, "later", opens_in_year=datetime.now(UTC).year + 2)
    exposure = answer(expose_url.sync("later", client=client))
    assert exposure.exposed is False
    assert exposure.reason == "not_open"


def test_typescript_buys_a_ticket(dev: Dev) -> None:
    script = Path(__file__).parent / "generated" / "purchase.js"
    printed = subprocess.check_output(["node", script, dev.url, dev.token], text=True, timeout=120)
    assert TICKET.fullmatch(printed.strip())
