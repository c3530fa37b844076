//! A searcher may take older answers, and nobody else is given them.

use berth_domain::Timestamp;
use berth_runtime::Function;

use crate::shop::*;

const JOURNEYS: &str = "GET /v1/journeys?from=stop+0&to=stop+1&date=2030-03-18";

/// A train of 128 seats in two blocks, which has been on sale for an hour.
async fn shop() -> Shop {
    let shop = Shop::selling(train(2, 64, 1, &json!({"limit_per_buyer": 0}))).await;
    wait(3600).await;
    shop
}

async fn search(shop: &Shop, more: &str) -> Value {
    ok(shop.ask("", &format!("{JOURNEYS}{more}"), NONE).await)["items"][0].clone()
}

async fn seats_found(shop: &Shop, more: &str) -> Value {
    search(shop, more).await["classes"][0]["available"].clone()
}

#[tokio::test(start_paused = true)]
async fn an_older_count_reads_no_seats_shows_its_age_and_ends_in_time() {
    let shop = shop().await;
    let first = search(&shop, "&max_age=30").await;
    shop.win("ann", json!({})).await;
    wait(28).await;

    shop.cloud.take_usage();
    let older = search(&shop, "&max_age=30").await;
    assert_eq!(older["classes"], first["classes"]);
    let as_of: Timestamp = serde_json::from_value(older["as_of"].clone()).unwrap();
    assert_eq!(shop.clock.now().millis_since(as_of) / 1000, 28);
    let calls = shop.cloud.take_usage()[&Function::Query].calls;
    assert_eq!(calls, 4, "two stations, the departures and the sale's settings");

    wait(1).await;
    let later = search(&shop, "&max_age=30").await;
    assert_eq!(later["classes"][0]["available"], 127);
    assert!(later["as_of"].is_null());
}

#[tokio::test(start_paused = true)]
async fn whoever_does_not_ask_for_an_older_count_gets_none() {
    let shop = shop().await;
    search(&shop, "&max_age=300").await;
    shop.win("ann", json!({})).await;
    wait(1).await;
    assert_eq!(seats_found(&shop, "").await, 127);

    shop.win("bo", json!({})).await;
    wait(1).await;
    assert_eq!(shop.available("").await, 126);
}

#[tokio::test(start_paused = true)]
async fn the_last_few_seats_and_a_change_of_the_sale_show_at_once() {
    let shop = shop().await;
    for _ in 0..6 {
        shop.win("ann", json!({"quantity": 20})).await;
    }
    assert_eq!(seats_found(&shop, "&max_age=300").await, 8);
    shop.win("ann", json!({"quantity": 8})).await;
    wait(1).await;
    assert_eq!(seats_found(&shop, "&max_age=300").await, 0);

    shop.patch(json!({"paused": true})).await;
    wait(1).await;
    assert_eq!(search(&shop, "&max_age=300").await["state"], "paused");
}

#[tokio::test(start_paused = true)]
async fn a_cache_may_keep_stations_for_longer_and_never_a_list_of_trains() {
    let shop = shop().await;
    search(&shop, "&max_age=30").await;
    wait(20).await;
    for (line, seconds) in [("GET /v1/stations?q=st", 29), (JOURNEYS, 1)] {
        let answer = shop.ask("", &format!("{line}&max_age=30"), NONE).await;
        let expected = format!("public, max-age={seconds}, stale-if-error=0");
        assert_eq!(answer.headers["cache-control"], expected);

        let refused = shop.ask("", &format!("{line}&max_age=301"), NONE).await;
        assert_eq!(refused.outcome(), "invalid");
    }
}

#[tokio::test(start_paused = true)]
async fn availability_tells_a_page_whether_to_read_the_sale_again() {
    let shop = shop().await;
    shop.patch(json!({"paused": true})).await;
    wait(1).await;
    let sale = ok(shop.ask("", "GET /v1/sales/s", NONE).await);
    let availability = ok(shop.ask("", "GET /v1/sales/s/availability", NONE).await);
    assert_eq!(availability["revision"], sale["revision"]);
    assert_eq!(availability["state"], "paused");
}
