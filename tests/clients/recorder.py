"""A stand-in for Stripe that keeps every request, and answers just enough for Berth to go on."""

import json
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

from dev import Json

# Failed, so it leaves the whole payment still to be paid back.
EARLIER_REFUND: Json = {"id": "re_earlier", "status": "failed", "amount": 100, "currency": "eur", "metadata": {}}


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    version: str | None
    fields: list[tuple[str, str]]


class Recorder:
    def __init__(self) -> None:
        self.requests: list[Request] = []
        self.sessions: dict[str, Json] = {}

    def answer(self, request: Request) -> Json | None:
        """None for a call that it does not know."""
        self.requests.append(request)
        fields = dict(request.fields)
        match request.method, request.path.split("/")[2:]:
            case "POST", ["checkout", "sessions"]:
                return self.open_session(fields)
            case "GET", ["checkout", "sessions"]:
                intent = fields["payment_intent"]
                found = [each for each in self.sessions.values() if each.get("payment_intent") == intent]
                return {"data": found, "has_more": False}
            case "GET", ["checkout", "sessions", session]:
                return self.sessions[session]
            case "POST", ["checkout", "sessions", session, "expire"]:
                self.sessions[session]["status"] = "expired"
                return self.sessions[session]
            case "GET", ["refunds"] if "starting_after" in fields:
                return {"data": [], "has_more": False}
            case "GET", ["refunds"]:
                return {"data": [EARLIER_REFUND | {"payment_intent": fields["payment_intent"]}], "has_more": True}
            case "POST", ["refunds"]:
                sent = {"amount": int(fields["amount"]), "payment_intent": fields["payment_intent"]}
                return sent | {"id": "re_1", "status": "succeeded", "currency": "eur", "metadata": metadata(fields)}
        return None

    def open_session(self, fields: dict[str, str]) -> Json:
        session = f"cs_{len(self.sessions)}"
        self.sessions[session] = {
            "id": session,
            "url": f"https://checkout.invalid/{session}",
            "status": "open",
            "payment_status": "unpaid",
            "amount_total": int(fields["line_items[0][price_data][unit_amount]"]),
            "currency": fields["line_items[0][price_data][currency]"],
            "metadata": metadata(fields),
        }
        return self.sessions[session]

    def pay(self, session: str) -> Json:
        """Completes a session, and gives the event that tells of it."""
        self.sessions[session] |= {"status": "complete", "payment_status": "paid", "payment_intent": f"pi_{session}"}
        data = {"object": self.sessions[session]}
        return {"id": "evt_1", "object": "event", "type": "checkout.session.completed", "data": data}

    def dispute(self, session: str) -> Json:
        """The event of a dispute over all that was paid in a session."""
        paid = self.sessions[session]
        sent = {"payment_intent": paid["payment_intent"], "amount": paid["amount_total"], "currency": paid["currency"]}
        data = {"object": sent | {"id": "dp_1", "status": "needs_response"}}
        return {"id": "evt_2", "object": "event", "type": "charge.dispute.created", "data": data}

    def handler(self) -> type[BaseHTTPRequestHandler]:
        recorder = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                target = urlsplit(self.path)
                form = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
                fields = parse_qsl(f"{target.query}&{form}", keep_blank_values=True)
                found = recorder.answer(Request(self.command, target.path, self.headers["stripe-version"], fields))
                body = json.dumps(found).encode()
                self.send_response(200 if found else 404)
                self.send_header("content-length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_POST

        return Handler


def metadata(fields: dict[str, str]) -> dict[str, str]:
    prefix = "metadata["
    return {name[len(prefix) : -1]: value for name, value in fields.items() if name.startswith(prefix)}
