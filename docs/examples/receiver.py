"""Records one shipment for each paid reservation. Needs `pip install httpx standardwebhooks`."""

import os
import sqlite3
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
from standardwebhooks import Webhook, WebhookVerificationError

MAX_BODY_BYTES = 65_536
webhook = Webhook(os.environ["BERTH_WEBHOOK_SECRET"])
berth = httpx.Client(base_url=os.environ["BERTH_URL"], headers={"authorization": f"Bearer {os.environ['BERTH_TOKEN']}"})
shop = sqlite3.connect("shop.db", isolation_level=None)
shop.execute("CREATE TABLE IF NOT EXISTS shipments (event TEXT PRIMARY KEY, reservation TEXT, quantity INTEGER)")


class Receiver(BaseHTTPRequestHandler):
    timeout = 10

    def do_POST(self) -> None:
        try:
            body = self.rfile.read(min(abs(int(self.headers.get("content-length", 0))), MAX_BODY_BYTES))
            event = webhook.verify(body, dict(self.headers))
        except (WebhookVerificationError, ValueError):
            return self.send_error(400)

        if event["type"] == "reservation.confirmed":
            # Events come in any order, so ask what is true now. If that fails, so does the post, and Berth tries again.
            reservation = berth.get(f"/v1/admin/reservations/{event['data']['reservation']}").raise_for_status().json()
            if quantity := sum(not item["refunded"] for item in reservation["items"]):
                # A repeat has the same id, and so adds no second row.
                row = (event["id"], reservation["id"], quantity)
                shop.execute("INSERT OR IGNORE INTO shipments VALUES (?, ?, ?)", row)
        self.send_response(204)
        self.end_headers()


server = HTTPServer(("127.0.0.1", int(os.environ.get("PORT", 9000))), Receiver)
print(f"http://127.0.0.1:{server.server_port}/", flush=True)
server.serve_forever()
