"""The key that signs tickets is rotated and retired as the runbook says."""

import secrets

import jwt

from harness.api import Caller
from harness.processes import eventually
from harness.stack import Stack


def put_keys(stack: Stack, *keys: str) -> None:
    secret = stack.outputs["TicketSecretArn"]
    stack.emulator.client("secretsmanager").put_secret_value(SecretId=secret, SecretString="\n".join(keys))
    # New instances know of it at once, where running ones would take a minute.
    for function in ("query", "admin"):
        stack.restart(function)


def published(stack: Stack) -> list[jwt.PyJWK]:
    return jwt.PyJWKSet.from_dict(stack.anyone.get("/v1/ticket-keys")).keys


def test_a_ticket_outlives_a_rotation_and_not_its_keys_retirement(
    stack: Stack, operator: Caller, buyer: Caller, inspector: Caller
) -> None:
    operator.define_goods("signed", stock=2, limit_per_buyer=2, signed_tickets=True)
    first, second = buyer.buy("signed"), buyer.buy("signed")
    for won in (first, second):
        operator.report_payment(won)

    def signed(won: dict[str, str]) -> str:
        return str(eventually("a signed ticket", lambda: buyer.reservation(won)["items"][0]["signed_ticket"]))

    used_early, kept = signed(first), signed(second)
    [old_public] = published(stack)
    assert jwt.decode(kept, old_public, algorithms=["EdDSA"])["sale"] == "signed"

    old = stack.emulator.client("secretsmanager").get_secret_value(SecretId=stack.outputs["TicketSecretArn"])
    new = secrets.token_hex()
    put_keys(stack, new, old["SecretString"])
    [new_public] = [key for key in published(stack) if key.key_id != old_public.key_id]
    assert len(published(stack)) == 2
    assert inspector.check_in("signed", used_early) == "admitted"

    put_keys(stack, new)
    assert [key.key_id for key in published(stack)] == [new_public.key_id]
    assert inspector.check_in("signed", kept) == "unknown"
    shown_again = signed(second)
    assert jwt.decode(shown_again, new_public, algorithms=["EdDSA"])["sale"] == "signed"
    assert inspector.check_in("signed", shown_again) == "admitted"
