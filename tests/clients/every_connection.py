"""Compares `GET /v1/connections` with trying every pair of rides, for every pair of stations on one day.

Import a timetable into an empty `berth dev`, sell nothing, and run: python every_connection.py URL DATE
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import combinations, permutations

from dev import Dev, Json

SHORTEST_CHANGE = timedelta(minutes=10)
LONGEST_CHANGE = timedelta(hours=12)
MAX_PAGES = 1000

Times = tuple[datetime, datetime]
Ways = dict[tuple[str, str], set[Times]]


@dataclass(frozen=True)
class Ride:
    sale: str
    origin: str
    destination: str
    departs: datetime
    arrives: datetime


def listed(dev: Dev, path: str, query: dict[str, str]) -> Iterator[Json]:
    for _ in range(MAX_PAGES):
        page = dev.http.get(path, params=query).raise_for_status().json()
        yield from page["items"]
        if not page["next"]:
            return
        query = query | {"cursor": page["next"]}
    raise OverflowError(f"{path} has more than {MAX_PAGES} pages")


def times(origin: Json, destination: Json) -> Times:
    return datetime.fromisoformat(origin["departs_at"]), datetime.fromisoformat(destination["arrives_at"])


def every_ride(dev: Dev) -> Iterator[Ride]:
    for sale in listed(dev, "/v1/sales", {}):
        for origin, destination in combinations(dev.call("GET", f"/v1/sales/{sale['id']}")["stops"], 2):
            if origin.get("board", True) and destination.get("alight", True):
                yield Ride(sale["id"], origin["station"], destination["station"], *times(origin, destination))


def every_way(rides: list[Ride], date: str) -> tuple[Ways, Ways]:
    """The direct trains, and the connections."""
    leaving: dict[str, list[Ride]] = defaultdict(list)
    for ride in rides:
        leaving[ride.origin].append(ride)

    direct: Ways = defaultdict(set)
    connections: Ways = defaultdict(set)
    for first in (ride for ride in rides if ride.departs.date().isoformat() == date):
        direct[first.origin, first.destination].add((first.departs, first.arrives))
        for second in leaving[first.destination]:
            if second.sale != first.sale and SHORTEST_CHANGE <= second.departs - first.arrives <= LONGEST_CHANGE:
                connections[first.origin, second.destination].add((first.departs, second.arrives))
    return direct, connections


def unbeaten(connections: set[Times], direct: set[Times]) -> list[Times]:
    def is_beaten(way: Times) -> bool:
        return any(departs >= way[0] and arrives <= way[1] for departs, arrives in direct | (connections - {way}))

    return sorted(way for way in connections if not is_beaten(way))


def main(url: str, date: str) -> int:
    dev = Dev(url)
    rides = list(every_ride(dev))
    direct, connections = every_way(rides, date)
    stations = sorted({ride.origin for ride in rides} | {ride.destination for ride in rides})

    count = differences = 0
    for pair in permutations(stations, 2):
        expected = unbeaten(connections[pair], direct[pair])
        answer = listed(dev, "/v1/connections", {"from": pair[0], "to": pair[1], "date": date})
        found = [times(one["segments"][0]["from"], one["segments"][1]["to"]) for one in answer]
        count += len(expected)
        if found != expected:
            differences += 1
            print(f"{pair}: expected {expected}, and found {found}")
    print(f"{len(stations)} stations, {count} connections, {differences} pairs of stations that differ")
    return 1 if differences or not count else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
