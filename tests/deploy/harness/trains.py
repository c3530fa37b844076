"""The train that the deployed tests sell."""

from datetime import UTC, datetime, timedelta
from typing import Any

FARE = 3000
DAY = (datetime.now(UTC) + timedelta(days=30)).date().isoformat()


def train(seats: int, stations: tuple[str, str, str]) -> dict[str, Any]:
    first, middle, last = stations
    return {
        "kind": "train",
        "stops": [
            {"name": first, "departs_at": f"{DAY}T08:00:00+01:00"},
            {"name": middle, "arrives_at": f"{DAY}T09:00:00+01:00", "departs_at": f"{DAY}T09:05:00+01:00"},
            {"name": last, "arrives_at": f"{DAY}T10:00:00+01:00"},
        ],
        "classes": [{"id": "second", "carriages": [{"name": "1", "seats": seats}], "leg_fares": [1000, FARE - 1000]}],
    }
