//! Journeys with one change of train.

use crate::{formats, shop::*};

/// A train of one seat from `"A 03T22:00+02, H 03T23:55+02"`, in June 2030. The offset is +02 if it is left out.
fn running(calls: &str) -> Value {
    let stop = |call: &str| {
        let (name, time) = call.split_once(' ').unwrap();
        let (clock, offset) = time.split_at("03T22:00".len());
        let offset = if offset.is_empty() { "+02" } else { offset };
        json!({"name": name, "departs_at": format!("2030-06-{clock}:00{offset}:00")})
    };
    let stops: Vec<Value> = calls.split(", ").map(stop).collect();
    train(1, 1, stops.len() - 1, &json!({"stops": stops}))
}

/// The first is the sale `s`.
async fn timetable(first: &str, others: &[(&str, &str)]) -> Shop {
    let shop = Shop::selling(running(first)).await;
    for (id, calls) in others {
        shop.define(id, running(calls)).await;
    }
    shop
}

async fn search(shop: &Shop, more: &str) -> Value {
    wait(1).await;
    shop.list("", &format!("/v1/connections?from=A&to=Z&date=2030-06-03{more}"))
        .await
}

/// Each connection as `first+second`.
async fn found(shop: &Shop, more: &str) -> Vec<String> {
    let sales = |found: &Value| [0, 1].map(|index| text(&found["segments"][index]["sale"])).join("+");
    search(shop, more).await.as_array().unwrap().iter().map(sales).collect()
}

#[tokio::test(start_paused = true)]
async fn a_change_after_midnight_is_found_within_the_limits_of_the_wait() {
    let onward = [
        ("tight", "H 04T00:00, Z 04T01:00"),
        ("good", "H 04T00:20, Z 04T01:20"),
        ("last", "H 04T11:55, Z 04T13:00"),
        ("too-late", "H 04T11:56, Z 04T12:30"),
    ];
    let shop = timetable("A 03T22:00, H 03T23:55", &onward).await;
    assert_eq!(found(&shop, "").await, ["s+good"]);
    assert_eq!(found(&shop, "&min_change_minutes=5").await, ["s+tight"]);
    assert_eq!(found(&shop, "&min_change_minutes=26").await, ["s+last"]);

    let connection = &search(&shop, "").await[0];
    let direct = shop.list("", "/v1/journeys?from=H&to=Z&date=2030-06-04").await;
    assert_eq!(connection["segments"][1], direct[1]);
    assert_eq!(
        (&connection["change_minutes"], &connection["in_seat"]),
        (&json!(25), &json!(false))
    );
}

#[tokio::test(start_paused = true)]
async fn times_are_compared_across_zones_and_a_ride_may_take_days() {
    let onward = [
        ("gone", "H 04T03:00+13, Z 04T20:00+13"),
        ("long", "H 03T05:00-11, M 05T05:00-11, Z 09T05:00+13"),
    ];
    let shop = timetable("A 03T23:00+09, H 03T10:00-05", &onward).await;
    assert_eq!(found(&shop, "").await, ["s+long"]);
}

#[tokio::test(start_paused = true)]
async fn a_better_way_hides_a_connection_only_while_it_has_seats() {
    let others = [
        ("fast", "H 03T09:30, Z 03T10:00"),
        ("slow", "H 03T09:30, Z 03T11:00"),
        ("direct", "A 03T08:00, Z 03T10:00"),
    ];
    let shop = timetable("A 03T08:00, H 03T09:00", &others).await;
    assert_eq!(found(&shop, "").await, [""; 0]);
    ok(shop.buy_from("direct", "ann", NONE).await);
    assert_eq!(found(&shop, "").await, ["s+fast"]);
    ok(shop.buy_from("fast", "ann", NONE).await);
    assert_eq!(found(&shop, "&limit=1").await, ["s+fast", "s+slow"]);
}

#[tokio::test(start_paused = true)]
async fn the_search_follows_delays_closings_cancellings_and_unlisting() {
    let onward = [
        ("1", "H 03T09:10, Z 03T10:00"),
        ("2", "H 03T09:30, Z 03T11:00"),
        ("3", "H 03T10:30, Z 03T12:00"),
        ("4", "H 03T11:30, Z 03T13:00"),
        ("5", "H 03T12:30, Z 03T14:00"),
    ];
    let shop = timetable("A 03T08:00, H 03T09:00", &onward).await;
    shop.patch(json!({"stops": running("A 03T08:00, H 03T09:05")["stops"]}))
        .await;
    assert_eq!(found(&shop, "").await, ["s+2"]);

    shop.run_job("POST /v1/admin/sales/2/cancel").await;
    ok(shop
        .ask(OPERATOR, "PATCH /v1/admin/sales/3", &json!({"listed": false}))
        .await);
    let closed = json!({"closes_at": berth_sim::START});
    ok(shop.ask(OPERATOR, "PATCH /v1/admin/sales/4", &closed).await);
    assert_eq!(found(&shop, "").await, ["s+4", "s+5"]);
}

#[tokio::test(start_paused = true)]
async fn staying_on_board_takes_no_time_to_change() {
    let onward = [("next", "H 03T09:00, Z 03T10:00"), ("other", "H 03T09:01, Z 03T09:30")];
    let shop = timetable("A 03T08:00, H 03T09:00", &onward).await;
    assert_eq!(found(&shop, "").await, [""; 0]);
    shop.patch(json!({"continues_as": ["next"]})).await;
    assert_eq!(found(&shop, "&min_change_minutes=60").await, ["s+next"]);
    assert_eq!(search(&shop, "").await[0]["in_seat"], true);
}

#[tokio::test(start_paused = true)]
async fn a_change_is_made_at_one_station_and_not_between_namesakes() {
    let mut feeder = running("A 03T08:00, H 03T09:00");
    feeder["stops"][1]["station"] = "north".into();
    let shop = Shop::selling(feeder).await;
    for (id, station, calls) in [
        ("namesake", json!("south"), "H 03T09:20, Z 03T10:00"),
        ("renamed", json!("north"), "Hub 03T09:20, Z 03T11:00"),
        ("without-id", Value::Null, "H 03T09:40, Z 03T12:00"),
    ] {
        let mut onward = running(calls);
        onward["stops"][0]["station"] = station;
        shop.define(id, onward).await;
    }
    assert_eq!(found(&shop, "").await, ["s+renamed"]);
    assert_eq!(found(&shop, "&min_change_minutes=30").await, ["s+without-id"]);
}

#[tokio::test(start_paused = true)]
async fn more_trains_than_one_request_checks_still_give_the_connection_that_runs() {
    let shop = timetable("A 03T08:00, H 03T09:00", &[("runs", "H 03T13:00, Z 03T14:00")]).await;
    for minute in 0..110 {
        let mut hidden = running(&format!("H 03T10:00, Z 03T{}:{:02}", 11 + minute / 60, minute % 60));
        hidden["listed"] = false.into();
        shop.define(&format!("hidden-{minute}"), hidden).await;
    }
    assert_eq!(found(&shop, "").await, ["s+runs"]);
}

#[tokio::test(start_paused = true)]
async fn an_end_with_more_trains_than_a_search_reads_is_refused() {
    let stops: Vec<String> = (0..128).map(|index| format!("M{index} 03T09:00")).collect();
    let shop = timetable(&format!("A 03T08:00, {}", stops.join(", ")), &[]).await;
    let entries = shop.items("departures#", "");
    let at_the_origin = entries.iter().find(|entry| entry["stop"]["N"] == "0").unwrap();
    for copy in 0..200_000 / 129 {
        let mut entry = at_the_origin.clone();
        entry["sk"]["S"] = format!("{}#{copy}", text(&entry["sk"]["S"])).into();
        shop.put(&entry);
    }
    let refusal = shop
        .ask("", "GET /v1/connections?from=A&to=Z&date=2030-06-03", NONE)
        .await;
    assert_eq!(refusal.body["field"], "from", "{}", refusal.body);
}

#[tokio::test(start_paused = true)]
async fn a_bad_search_names_its_parameter() {
    let shop = timetable("A 03T08:00, H 03T09:00", &[]).await;
    for (parameter, value) in [
        ("min_change_minutes", "-1"),
        ("min_change_minutes", "721"),
        ("cursor", "MDp4"),
    ] {
        let line = format!("GET /v1/connections?from=A&to=Z&date=2030-06-03&{parameter}={value}");
        assert_eq!(shop.ask("", &line, NONE).await.body["field"], parameter);
    }
}

#[tokio::test(start_paused = true)]
async fn a_train_of_an_earlier_format_soon_connects() {
    for format in [1, 2] {
        let shop = formats::open(format).await;
        shop.deliver();
        shop.define("feeder", {
            let stops = json!([
                {"name": "A", "departs_at": "2030-03-18T15:00:00Z"},
                {"name": "Stop 1", "arrives_at": "2030-03-18T16:00:00Z"},
            ]);
            train(1, 1, 1, &json!({"stops": stops}))
        })
        .await;
        shop.sweep_after(5).await;
        let found = shop.list("", "/v1/connections?from=A&to=stop+3&date=2030-03-18").await;
        assert_eq!(each(&found[0]["segments"], "sale"), json!(["feeder", "s"]));
    }
}
