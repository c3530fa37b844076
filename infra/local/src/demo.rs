//! Sales to try things on, dated from today. The timetables and prices are made up.

use berth_domain::{Definition, Refusal, SaleId, Timestamp};
use berth_engine::{Engine, Error};
use chrono::{DateTime, Days, NaiveDate};
use serde_json::{Value, json};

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
const CAPITAL: [Call; 5] = [
    ("北京南", "VNP", 0),
    ("天津南", "TIP", 34),
    ("济南西", "JGK", 92),
    ("南京南", "NKH", 215),
    ("上海虹桥", "AOH", 278),
];

fn stops(calls: &[Call], day: NaiveDate, offset: &str) -> Vec<Value> {
    let at = |minutes: u32| format!("{day}T{:02}:{:02}:00{offset}", 9 + minutes / 60, minutes % 60);
    let stop = |(index, (name, code, minutes)): (usize, &Call)| {
        let arrives_at = (index > 0).then(|| at(minutes - 2));
        let departs_at = (index + 1 < calls.len()).then(|| at(*minutes));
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

fn sales(now: Timestamp) -> Vec<(String, Value)> {
    let today = DateTime::from_timestamp_millis(now.millis())
        .unwrap_or_default()
        .date_naive();
    let opened = now.plus_seconds(-60);
    let mut sales = Vec::new();
    for day in (1..=3).map(|days| today + Days::new(days)) {
        let classes = [
            class("standard", &["B", "C", "D"], 64, "AB_CD", &COAST, 20),
            class("first", &["A"], 30, "A_CD", &COAST, 35),
        ];
        let coast = json!({
            "kind": "train", "name": "Coast Express", "currency": "EUR", "opens_at": opened, "refund_fee_percent": 10,
            "stops": stops(&COAST, day, "+01:00"), "classes": classes,
        });
        let capital = json!({
            "kind": "train", "name": "G101", "currency": "CNY", "opens_at": opened, "refund_fee_percent": 5, "real_name": true,
            "stops": stops(&CAPITAL, day, "+08:00"), "classes": [class("second", &["1", "2"], 65, "ABC_DF", &CAPITAL, 200)],
        });
        sales.extend([(format!("coast-{day}"), coast), (format!("g101-{day}"), capital)]);
    }
    let sizes = ["40", "42", "44"].map(|size| json!({"id": size, "stock": 20, "price": 12_900}));
    let open = json!({"kind": "goods", "name": "Trail runners, first batch", "currency": "EUR", "opens_at": opened, "classes": sizes});
    let soon = json!({
        "kind": "goods", "name": "Field camera, numbered edition", "currency": "EUR", "opens_at": now.plus_seconds(120),
        "spread_seconds": 10, "challenge": "altcha", "classes": [{"id": "silver", "stock": 50, "price": 89_900}],
    });
    sales.extend([(format!("runners-{today}"), open), (format!("camera-{today}"), soon)]);
    sales
}

/// Defines those that an earlier start has not, and returns the ids of all.
pub(crate) async fn define(engine: &Engine) -> Result<Vec<SaleId>, Error> {
    let mut ids = Vec::new();
    for (id, definition) in sales(engine.now()) {
        let id = id.parse()?;
        match berth_engine::define::define(engine, &id, Definition::parse(definition.to_string().as_bytes())?).await {
            Ok(_) | Err(Error::Refused(Refusal::SaleExists)) => ids.push(id),
            Err(error) => return Err(error),
        }
    }
    Ok(ids)
}
