//! The search for connections against trying every pair of rides, on generated timetables.

use std::collections::BTreeSet;

use berth_domain::Timestamp;
use berth_sim::World;

use crate::shop::*;

/// Each station's offset, in hours.
const STATIONS: [i64; 6] = [0, 0, -5, 9, 2, -10];
const TRAINS: usize = 36;
/// Times are minutes since 2030-06-02T00:00:00Z, and the search is for the day after.
const EPOCH: Timestamp = Timestamp::from_millis(1_906_588_800_000);
const DAY: i64 = 24 * 60;

struct Call {
    station: usize,
    arrives: i64,
    departs: i64,
    board: bool,
    alight: bool,
}

struct Train {
    calls: Vec<Call>,
    continues_as: Option<usize>,
    /// The leg on which its only seat is taken.
    sold: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Ride {
    train: usize,
    from: usize,
    to: usize,
}

#[derive(Debug)]
struct Way {
    rides: Vec<Ride>,
    times: (i64, i64),
    has_seats: bool,
}

/// Times are coarse, so that many ways are equal and many changes are just long enough.
fn generate(world: &World) -> Vec<Train> {
    let draw = |most: usize| world.weather.between(0..=most);
    let chance = |chance: f64| world.weather.chance(chance);
    let mut trains: Vec<Train> = Vec::new();
    for number in 0..TRAINS {
        let mut station = draw(STATIONS.len() - 1);
        let mut time = 12 * 60 + 60 * draw(44) as i64;
        if let Some(before) = trains.last_mut().filter(|_| chance(0.2)) {
            before.continues_as = Some(number);
            let last = before.calls.last().unwrap();
            (station, time) = (last.station, last.arrives);
        }

        let legs = 1 + draw(3);
        let mut calls = Vec::new();
        for stop in 0..=legs {
            let departs = time + 30 * draw(1) as i64;
            calls.push(Call {
                station,
                arrives: time,
                departs,
                board: stop == 0 || chance(0.9),
                alight: stop == legs || chance(0.9),
            });
            station = (station + 1 + draw(STATIONS.len() - 2)) % STATIONS.len();
            time = departs + if chance(0.1) { 30 * 60 } else { 30 + 30 * draw(3) as i64 };
        }
        let sellable = (0..legs).find(|leg| calls[*leg].board && calls[leg + 1].alight);
        trains.push(Train {
            calls,
            continues_as: None,
            sold: sellable.filter(|_| chance(0.4)),
        });
    }
    trains
}

async fn define(shop: &Shop, number: usize, run: &Train) {
    let stop = |call: &Call| {
        let offset = STATIONS[call.station];
        let local = |minutes: i64| {
            format!(
                "{:.19}{offset:+03}:00",
                EPOCH.plus_seconds(60 * (minutes + 60 * offset)).to_string()
            )
        };
        json!({
            "name": format!("S{}", call.station), "board": call.board, "alight": call.alight,
            "arrives_at": local(call.arrives), "departs_at": local(call.departs),
        })
    };
    let fields = json!({
        "stops": run.calls.iter().map(stop).collect::<Vec<_>>(),
        "continues_as": Vec::from_iter(run.continues_as.map(|next| next.to_string())),
    });
    shop.define(&number.to_string(), train(1, 1, run.calls.len() - 1, &fields))
        .await;
    if let Some(leg) = run.sold {
        ok(shop
            .buy_from(&number.to_string(), "ann", &json!({"from": leg, "to": leg + 1}))
            .await);
    }
}

fn every_way(trains: &[Train], from: usize, to: usize, min_change: i64) -> Vec<Way> {
    let mut rides = Vec::new();
    for (train, run) in trains.iter().enumerate() {
        for from in (0..run.calls.len()).filter(|stop| run.calls[*stop].board) {
            let ends = (from + 1..run.calls.len()).filter(|stop| run.calls[*stop].alight);
            rides.extend(ends.map(|to| Ride { train, from, to }));
        }
    }
    let start = |ride: &Ride| &trains[ride.train].calls[ride.from];
    let end = |ride: &Ride| &trains[ride.train].calls[ride.to];
    let sets_out = |ride: &&Ride| start(ride).station == from && (start(ride).departs + 60 * STATIONS[from]) / DAY == 1;
    let arrives = |ride: &Ride| {
        let before = &trains[ride.train].calls[ride.from + 1..ride.to];
        end(ride).station == to && !before.iter().any(|call| call.alight && call.station == to)
    };
    let connect = |first: &Ride, second: &Ride| {
        let run = &trains[first.train];
        let in_seat = run.continues_as == Some(second.train) && first.to + 1 == run.calls.len() && second.from == 0;
        let least = if in_seat { 0 } else { min_change };
        let station = end(first).station;
        first.train != second.train
            && station == start(second).station
            && ![from, to].contains(&station)
            && (least..=12 * 60).contains(&(start(second).departs - end(first).arrives))
    };

    let mut ways = Vec::new();
    for first in rides.iter().filter(sets_out) {
        ways.extend(arrives(first).then(|| vec![*first]));
        let seconds = rides.iter().filter(|second| arrives(second) && connect(first, second));
        ways.extend(seconds.map(|second| vec![*first, *second]));
    }
    let is_free = |ride: &Ride| {
        trains[ride.train]
            .sold
            .is_none_or(|leg| !(ride.from..ride.to).contains(&leg))
    };
    let way = |rides: Vec<Ride>| Way {
        times: (start(&rides[0]).departs, end(rides.last().unwrap()).arrives),
        has_seats: rides.iter().all(is_free),
        rides,
    };
    ways.into_iter().map(way).collect()
}

fn is_beaten(way: &Way, ways: &[Way]) -> bool {
    let is_no_worse = |other: &&Way| other.has_seats && other.times.0 >= way.times.0 && other.times.1 <= way.times.1;
    let is_better = |other: &Way| other.times != way.times || other.rides.len() == 1 || !way.has_seats;
    ways.iter().filter(is_no_worse).any(is_better)
}

fn rides_of(connection: &Value) -> Vec<Ride> {
    let ride = |segment: &Value| Ride {
        train: text(&segment["sale"]).parse().unwrap(),
        from: segment["from"]["index"].as_u64().unwrap() as usize,
        to: segment["to"]["index"].as_u64().unwrap() as usize,
    };
    connection["segments"].as_array().unwrap().iter().map(ride).collect()
}

#[tokio::test(start_paused = true)]
async fn the_search_lists_exactly_the_connections_that_nothing_beats() {
    let mut seen = Vec::new();
    for (seed, min_change, limit) in [(1, 10, 25), (2, 30, 2), (3, 0, 3)] {
        let shop = Shop(World::new(seed).await.unwrap());
        let trains = generate(&shop);
        for (number, run) in trains.iter().enumerate() {
            define(&shop, number, run).await;
        }

        let pairs = (0..STATIONS.len()).flat_map(|from| (0..STATIONS.len()).map(move |to| (from, to)));
        for (from, to) in pairs.filter(|(from, to)| from != to) {
            let ways = every_way(&trains, from, to, min_change);
            let right: Vec<&Way> = ways
                .iter()
                .filter(|way| way.rides.len() == 2 && !is_beaten(way, &ways))
                .collect();
            let target = format!(
                "/v1/connections?from=S{from}&to=S{to}&date=2030-06-03&min_change_minutes={min_change}&limit={limit}"
            );

            let mut listed = Vec::new();
            for connection in shop.list("", &target).await.as_array().unwrap() {
                let way = right.iter().find(|way| way.rides == rides_of(connection));
                let way = way.unwrap_or_else(|| panic!("seed {seed}, {target}: {connection} is not in {right:?}"));
                listed.push(way.times);
                seen.push((way.has_seats, connection["in_seat"] == true));
            }
            let times = BTreeSet::from_iter(right.iter().map(|way| way.times));
            assert_eq!(listed, Vec::from_iter(times), "seed {seed}, {target}");
        }
    }
    assert!(seen.len() > 100, "only {} connections were compared", seen.len());
    assert_eq!(
        BTreeSet::from_iter(seen).len(),
        4,
        "with and without seats, changing and staying on board"
    );
}
