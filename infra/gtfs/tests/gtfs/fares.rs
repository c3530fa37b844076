//! What each journey of an imported sale costs, by the server's own pricing.

use berth_domain::{Definition, Sale, Span};
use serde_json::{Value, json};

use crate::fixture::{DAY, Fixture, STOPS, assert_refused};

/// Stops at these metres along the track, and one class with these fields.
fn line(metres: &[u32], fields: &Value) -> Fixture {
    let mut class = json!({"id": "second", "carriages": [{"name": "1", "seats": 8}]});
    class
        .as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    let mut fixture = Fixture::new()
        .file("stops.txt", &[STOPS])
        .calls(&[])
        .with("shape_dist_unit", "m")
        .with("classes", json!([class]));
    for (n, metres) in metres.iter().enumerate() {
        let time = format!("{}:{:02}:00", 8 + n / 60, n % 60);
        fixture = fixture
            .append("stops.txt", &[&format!("s{n},Stop {n},,45,5,,")])
            .append("stop_times.txt", &[&format!("t1,{n},s{n},{time},{time},,,{metres}")]);
    }
    fixture
}

/// The price of every journey, by its stops.
fn prices(fixture: &Fixture) -> Vec<(usize, usize, u64)> {
    let definition = Definition::parse(fixture.sale(DAY).to_string().as_bytes()).unwrap();
    let sale = Sale::new("sale".parse().unwrap(), definition).unwrap();
    let stock = sale.stock(None).unwrap();
    let stops = sale.stops().len();
    let pairs = (0..stops).flat_map(|from| (from + 1..stops).map(move |to| (from, to)));
    pairs
        .map(|(from, to)| (from, to, stock.class.fare(Span::new(from, to).unwrap())))
        .collect()
}

#[test]
fn the_minimum_is_a_journeys_and_is_not_paid_for_each_leg() {
    let fixture = line(&[0, 300, 600, 50_000], &json!({"fare_per_km": 10, "min_fare": 200}));
    assert_eq!(
        prices(&fixture),
        [
            (0, 1, 200),
            (0, 2, 200),
            (0, 3, 500),
            (1, 2, 200),
            (1, 3, 497),
            (2, 3, 494)
        ]
    );
}

#[test]
fn every_journey_of_the_longest_route_costs_its_own_distance_to_the_nearest_step() {
    let metres: Vec<u32> = (0..129).map(|n| n * 2_300 + n * n * 37 % 2_000).collect();
    let fixture = line(&metres, &json!({"fare_per_km": 11, "min_fare": 250, "fare_step": 50}));
    for (from, to, price) in prices(&fixture) {
        let thousandths = u64::from(metres[to] - metres[from]) * 11;
        assert_eq!(price, ((thousandths + 25_000) / 50_000 * 50).max(250), "{from} to {to}");
    }
}

#[test]
fn rounding_gives_no_ride_away_unless_the_template_says_so() {
    let price = |fields: Value| prices(&line(&[0, 300], &fields))[0].2;
    assert_eq!(price(json!({"fare_per_km": 10, "fare_step": 50})), 50);
    assert_eq!(price(json!({"fare_per_km": 10, "fare_step": 50, "min_fare": 0})), 0);
    assert_eq!(price(json!({"fare_per_km": 0, "fare_step": 50})), 0);
}

#[test]
fn the_base_fare_is_paid_once_and_counts_toward_the_minimum() {
    let fields = json!({"fare_per_km": 10, "base_fare": 100, "min_fare": 200, "fare_step": 10});
    assert_eq!(
        prices(&line(&[0, 4_000, 413_700], &fields)),
        [(0, 1, 200), (0, 2, 4240), (1, 2, 4200)]
    );
}

#[test]
fn types_and_offers_go_into_every_sale_and_protection_fits_its_route() {
    let offers = json!([{"id": "advance", "percent": 60, "quota": 2, "until_seconds_before_departure": 86_400}]);
    let types = json!([{"id": "child", "percent": 50}]);
    let protect = json!({"min_legs": 3, "until_seconds_before_departure": 3600});
    let fields =
        json!({"fare_per_km": 10, "offers": offers, "carriages": [{"name": "1", "seats": 8, "protect": protect}]});
    let sale = |metres: &[u32]| line(metres, &fields).with("passenger_types", types.clone()).sale(DAY);

    let long = sale(&[0, 1000, 2000, 3000, 4000]);
    assert_eq!(long["passenger_types"], types);
    assert_eq!(long["classes"][0]["offers"], offers);
    assert_eq!(long["classes"][0]["carriages"][0]["protect"], protect);
    let short = sale(&[0, 1000, 2000]);
    assert_eq!(short["classes"][0]["carriages"][0]["protect"]["min_legs"], 2);
}

#[test]
fn fares_that_contradict_each_other_are_refused() {
    for (fields, cause) in [
        (json!({"fare_step": 0}), "classes[0].fare_step"),
        (
            json!({"fare_step": 0.1}),
            "classes[0].fare_step: must be a whole number",
        ),
        (json!({"min_fare": -1}), "classes[0].min_fare"),
        (json!({"min_fare": u64::MAX}), "classes[0].min_fare"),
        (
            json!({"fare_step": 50, "min_fare": 120}),
            "min_fare: must be a multiple",
        ),
        (
            json!({"fare_step": 50, "base_fare": 120}),
            "base_fare: must be a multiple",
        ),
        (
            json!({"offers": [{"id": "a", "percent": 1001}]}),
            "classes[0].offers[0].percent",
        ),
        (json!({"minimum_fare": 100}), "minimum_fare"),
    ] {
        let mut fields = fields;
        fields["fare_per_km"] = 10.into();
        assert_refused(line(&[0, 1000], &fields).template(), cause);
    }
}
