"""A stack can trust an issuer that it did not make. A Cognito pool from outside the stack plays that part."""

from pathlib import Path

from harness.emulator import Emulator
from harness.processes import REGION
from harness.stack import Stack


def test_buyers_and_staff_come_from_the_given_issuer(emulator: Emulator, tmp_path: Path) -> None:
    cognito = emulator.client("cognito-idp")
    pool = cognito.create_user_pool(PoolName="outside")["UserPool"]["Id"]
    flows = ["ALLOW_ADMIN_USER_PASSWORD_AUTH"]
    client = cognito.create_user_pool_client(UserPoolId=pool, ClientName="shop", ExplicitAuthFlows=flows)
    for group in ("staff", "operators", "clerks", "gate"):
        cognito.create_group(UserPoolId=pool, GroupName=group)

    with Stack("sam", emulator, tmp_path) as stack:
        issuer = f"https://cognito-idp.{REGION}.amazonaws.com/{pool}"
        client_id = client["UserPoolClient"]["ClientId"]
        stack.create(OidcIssuer=issuer, OidcClientId=client_id, OperatorGroup="staff", InspectorGroup="gate")
        assert "UserPoolId" not in stack.outputs

        stack.sign_up("operator", "staff", pool).define_goods("outside", stock=1)
        # The default group means nothing once another is named.
        buyer = stack.sign_up("buyer", "operators", pool)
        assert buyer.send("GET", "/v1/admin/refunds").status_code == 403
        assert buyer.buy("outside")["sale"] == "outside"

        assert stack.sign_up("inspector", "gate", pool).get("/v1/admin/sales/outside/tickets")["items"] == []
        # No group of clerks was named, so the issuer's own is not Berth's.
        assert stack.sign_up("clerk", "clerks", pool).send("GET", "/v1/admin/sales").status_code == 403
