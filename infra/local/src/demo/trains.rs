//! A main line in both directions, a branch that connects with it, and a line that sells by name.

use berth_domain::Timestamp;
use jiff::civil::Date;
use serde_json::{Value, json};

use super::Demo;

/// A station's name, its code, and minutes after the first departure.
type Call = (&'static str, &'static str, u32);

const COAST: [Call; 8] = [
    ("Northgate", "NGT", 0),
    ("Mill Bridge", "MLB", 24),
    ("Saltmarsh", "SLT", 51),
    ("Côte Bleue", "CTB", 83),
    ("Harbour Junction", "HBJ", 110),
    ("Three Oaks", "TOK", 147),
    ("Lighthouse Bay", "LHB", 176),
    ("Southport", "SPT", 205),
];
const ISLAND: [Call; 3] = [
    ("Harbour Junction", "HBJ", 0),
    ("Causeway", "CSW", 22),
    ("Gull Island", "GUL", 48),
];
const CAPITAL: [Call; 5] = [
    ("北京南", "VNP", 0),
    ("天津南", "TIP", 34),
    ("济南西", "JGK", 92),
    ("南京南", "NKH", 215),
    ("上海虹桥", "AOH", 278),
];

pub(super) fn on(day: Date, now: Timestamp) -> [Demo; 4] {
    let opened = now.plus_seconds(-60);
    let northbound = reversed(&COAST);
    [
        coast("coast", "Coast Express", &COAST, 9 * 60, day, opened),
        coast("north", "Coast Express, northbound", &northbound, 16 * 60, day, opened),
        island(day, opened),
        capital(day, opened),
    ]
}

fn coast(id: &str, name: &str, calls: &[Call], leaves: u32, day: Date, opened: Timestamp) -> Demo {
    let mut standard = class("standard", &["B", "C", "D"], 64, "AB_CD", calls, 20);
    standard["offers"] = json!([
        {"id": "saver", "name": "Saver", "percent": 60, "quota": 12, "refundable": false, "exchangeable": false},
        {"id": "flexible", "name": "Flexible", "percent": 120, "refund_fee_percent": 0, "exchange_fee": 0},
    ]);
    Demo {
        id: format!("{id}-{day}"),
        definition: json!({
            "kind": "train", "name": name, "currency": "EUR", "opens_at": opened,
            "refund_fee_percent": 10, "exchange_fee": 300, "passenger_types": children(),
            "stops": stops(calls, day, leaves, "+01:00"),
            "classes": [standard, class("first", &["A"], 30, "A_CD", calls, 35)],
        }),
        blocks: Vec::new(),
    }
}

/// No seat of its dome is free for the whole way, so that takes a change of seat or the waiting list.
fn island(day: Date, opened: Timestamp) -> Demo {
    let mut dome = class("dome", &["1"], 4, "A_D", &ISLAND, 40);
    dome["name"] = json!("Glass dome");
    let block = |leg: usize, seats: [&str; 2]| {
        let seats = seats.map(|seat| json!({"carriage": "1", "seat": seat}));
        json!({"class": "dome", "from": leg, "to": leg + 1, "seats": seats, "note": "Kept for the guides"})
    };
    Demo {
        id: format!("island-{day}"),
        definition: json!({
            "kind": "train", "name": "Island Line", "currency": "EUR", "opens_at": opened,
            "description": "A slow railcar over the causeway. It waits at Harbour Junction for the Coast Express.",
            "passenger_types": children(), "waitlist": true, "signed_tickets": true,
            "stops": stops(&ISLAND, day, 11 * 60 + 10, "+01:00"),
            "classes": [class("standard", &["2"], 40, "AB_CD", &ISLAND, 20), dome],
        }),
        blocks: vec![block(0, ["1A", "1D"]), block(1, ["2A", "2D"])],
    }
}

fn capital(day: Date, opened: Timestamp) -> Demo {
    Demo {
        id: format!("g101-{day}"),
        definition: json!({
            "kind": "train", "name": "G101", "currency": "CNY", "opens_at": opened,
            "refund_fee_percent": 5, "real_name": true, "waitlist": true,
            "stops": stops(&CAPITAL, day, 9 * 60, "+08:00"),
            "classes": [class("second", &["1", "2"], 65, "ABC_DF", &CAPITAL, 200)],
        }),
        blocks: Vec::new(),
    }
}

fn children() -> Value {
    json!([{"id": "child", "name": "Child, 4 to 14", "percent": 50}])
}

fn reversed(calls: &[Call]) -> Vec<Call> {
    let length = calls.last().map_or(0, |(.., minutes)| *minutes);
    let back = calls.iter().rev();
    back.map(|&(name, code, minutes)| (name, code, length - minutes))
        .collect()
}

/// `leaves` is in minutes after midnight.
fn stops(calls: &[Call], day: Date, leaves: u32, offset: &str) -> Vec<Value> {
    let at = |minutes: u32| format!("{day}T{:02}:{:02}:00{offset}", minutes / 60, minutes % 60);
    let stop = |(index, (name, code, minutes)): (usize, &Call)| {
        let arrives_at = (index > 0).then(|| at(leaves + minutes - 2));
        let departs_at = (index + 1 < calls.len()).then(|| at(leaves + minutes));
        json!({"name": name, "code": code, "arrives_at": arrives_at, "departs_at": departs_at})
    };
    calls.iter().enumerate().map(stop).collect()
}

fn class(id: &str, carriages: &[&str], seats: u32, layout: &str, calls: &[Call], fare_a_minute: u32) -> Value {
    let carriages: Vec<_> = carriages
        .iter()
        .map(|name| json!({"name": name, "seats": seats, "layout": layout}))
        .collect();
    let leg_fares: Vec<_> = calls
        .windows(2)
        .map(|leg| (leg[1].2 - leg[0].2) * fare_a_minute)
        .collect();
    json!({"id": id, "carriages": carriages, "leg_fares": leg_fares})
}
