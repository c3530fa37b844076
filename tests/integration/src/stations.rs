//! Stations with an identity, found as people type them.

use berth_runtime::Function;

use crate::{formats, shop::*};

/// Leaves its first stop on 2030-03-18.
fn calling_at(stations: Value) -> Value {
    let stations = stations.as_array().unwrap();
    let mut definition = train(1, 4, stations.len() - 1, NONE);
    for (index, station) in stations.iter().enumerate() {
        let fields = if station.is_string() {
            json!({"name": station})
        } else {
            station.clone()
        };
        definition["stops"][index] = berth_sim::sales::with(definition["stops"][index].take(), &fields);
    }
    definition
}

fn encoded(text: &str) -> String {
    text.bytes().map(|byte| format!("%{byte:02X}")).collect()
}

async fn suggested(shop: &Shop, query: &str) -> Value {
    shop.list("", &format!("/v1/stations?q={}", encoded(query))).await
}

async fn journeys(shop: &Shop, from: &str, to: &str) -> Value {
    let target = format!(
        "/v1/journeys?from={}&to={}&date=2030-03-18&limit=1",
        encoded(from),
        encoded(to)
    );
    shop.list("", &target).await
}

#[tokio::test(start_paused = true)]
async fn both_searches_find_a_station_as_people_type_it() {
    let shop = Shop::selling(calling_at(json!([
        {"name": "Köln Hbf", "code": "KK", "station": "de:8000207", "aliases": ["Cologne Central", "科隆"]},
        "Paris Montparnasse",
        "Paris Gare St-Lazare",
    ])))
    .await;
    for (queries, name) in [
        (
            &["koln", "KOELN", "köln h", "hbf", "central", "科", "kk", "de:8000207"][..],
            "Köln Hbf",
        ),
        (&["montparnasse", "mont paris"], "Paris Montparnasse"),
        (
            &["st lazare", "st-laz", "stlazare", "lazare", "paris lazare"],
            "Paris Gare St-Lazare",
        ),
    ] {
        for query in queries {
            assert_eq!(each(&suggested(&shop, query).await, "name"), json!([name]), "{query}");
        }
    }
    for query in ["parnasse", "de:8", "koln lazare", "-", "\u{301}x"] {
        assert_eq!(suggested(&shop, query).await, json!([]), "{query}");
    }

    for from in ["koeln hbf", "Koln-Hbf", "cologne central", "kk", "de:8000207"] {
        let found = journeys(&shop, from, "paris gare st lazare").await;
        assert_eq!(each(&each(&found, "from"), "station"), json!(["de:8000207"]), "{from}");
    }
    assert_eq!(journeys(&shop, "koeln hbf", "paris").await, json!([]));
}

#[tokio::test(start_paused = true)]
async fn namesakes_are_listed_apart_and_each_is_found_by_its_id() {
    let vancouver = |id: &str| json!({"name": "Vancouver", "station": id});
    let shop = Shop::selling(calling_at(json!([
        vancouver("1-23"),
        "Seattle",
        vancouver("12-3"),
        "Portland"
    ])))
    .await;
    assert_eq!(
        suggested(&shop, "vanc").await,
        json!([
            {"name": "Vancouver", "station": "1-23", "hint": "one stop from Seattle"},
            {"name": "Vancouver", "station": "12-3", "hint": "between Seattle and Portland"},
        ])
    );
    for (from, indexes) in [("1-23", json!([0])), ("12-3", json!([2])), ("Vancouver", json!([0, 2]))] {
        assert_eq!(
            each(&each(&journeys(&shop, from, "Portland").await, "from"), "index"),
            indexes
        );
    }
    assert_eq!(journeys(&shop, "Seattle", "1-23").await, json!([]));
    assert_eq!(
        shop.win("ann", json!({"from": "12-3"})).await["from"]["station"],
        "12-3"
    );

    shop.define("t", calling_at(json!([vancouver("9"), "Seattle"]))).await;
    let hints = each(&suggested(&shop, "vanc").await, "hint");
    assert_eq!(
        (text(&hints[0]), text(&hints[2])),
        ("one stop from Seattle (1-23)", "one stop from Seattle (9)")
    );
}

#[tokio::test(start_paused = true)]
async fn a_station_that_gets_an_id_or_a_new_name_stays_one_station() {
    let shop = Shop::selling(calling_at(json!([{"name": "Penn", "code": "NYP"}, "Newark"]))).await;
    shop.define(
        "with-id",
        calling_at(json!([{"name": "Penn", "code": "NYP", "station": "7"}, "Newark"])),
    )
    .await;
    assert_eq!(each(&suggested(&shop, "nyp").await, "station"), json!(["7"]));
    assert_eq!(each(&suggested(&shop, "").await, "name"), json!(["Newark", "Penn"]));

    shop.define(
        "renamed",
        calling_at(json!([{"name": "Penn Station", "station": "7"}, "Newark"])),
    )
    .await;
    assert_eq!(each(&suggested(&shop, "penn").await, "name"), json!(["Penn Station"]));
    assert_eq!(
        each(&journeys(&shop, "7", "Newark").await, "sale"),
        json!(["renamed", "s", "with-id"])
    );
    assert_eq!(
        each(&journeys(&shop, "NYP", "Newark").await, "sale"),
        json!(["s", "with-id"])
    );
}

#[tokio::test(start_paused = true)]
async fn an_exact_code_or_name_comes_first_and_then_the_busier_however_many_match() {
    let mut halts: Vec<Value> = (0..60)
        .map(|number| json!(format!("Berlin Allee {number} Bergpark")))
        .collect();
    halts.extend([json!("Ber"), json!({"name": "Airport", "code": "BER"})]);
    let shop = Shop::selling(calling_at(halts.into())).await;
    for number in 0..8 {
        let other = if number < 3 { "Berlin Süd" } else { "Hamburg" };
        shop.define(&format!("t{number}"), calling_at(json!(["Berlin Zoo", other])))
            .await;
    }

    let first = ok(shop.ask("", "GET /v1/stations?q=ber&limit=4", NONE).await);
    assert_eq!(
        each(&first["items"], "name"),
        json!(["Ber", "Airport", "Berlin Zoo", "Berlin Süd"])
    );
    for (query, count) in [("ber&limit=7", 64), ("ber", 64), ("bergpark+allee&limit=9", 60)] {
        let all = each(&shop.list("", &format!("/v1/stations?q={query}")).await, "name");
        let all = all.as_array().unwrap();
        let distinct: std::collections::BTreeSet<&str> = all.iter().map(text).collect();
        assert_eq!((all.len(), distinct.len()), (count, count), "{query}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_stations_of_earlier_formats_are_found_at_once_and_soon_by_any_word() {
    for format in [1, 2] {
        let shop = formats::open(format).await;
        assert_eq!(
            suggested(&shop, "zro").await,
            json!([{"name": "Stop 0", "code": "ZRO"}])
        );
        assert_eq!(suggested(&shop, "stop 2").await, json!([{"name": "Stop 2"}]));
        shop.deliver();
        shop.sweep_after(5).await;
        assert_eq!(each(&suggested(&shop, "3").await, "name"), json!(["Stop 3"]));
        assert_eq!(each(&journeys(&shop, "zro", "stop-3").await, "sale"), json!(["s"]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_train_between_known_stations_writes_one_entry_for_each_stop() {
    let mut calls = Vec::new();
    for stops in [2, 6] {
        let station = |number| json!({"name": format!("Stop {number}"), "code": format!("C{number}"), "station": format!("id{number}")});
        let definition = calling_at((0..stops).map(station).collect());
        let shop = Shop::undelivered(definition.clone()).await;
        for number in 0..7 {
            shop.define(&format!("t{number}"), definition.clone()).await;
        }
        shop.cloud.take_usage();
        shop.define("ninth", definition).await;
        calls.push(shop.cloud.take_usage()[&Function::Admin].calls);
    }
    assert_eq!(calls[1] - calls[0], 4);
}
