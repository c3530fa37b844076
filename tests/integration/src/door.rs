//! The lottery, the challenge, rate limits, degrading, and what a CDN may keep.

use berth_runtime::Function;
use berth_sim::{START, World};
use data_encoding::BASE64;
use futures_util::future::join_all;

use crate::shop::*;

async fn expose(shop: &Shop, who: &str, body: &Value) -> Answer {
    shop.ask(who, "POST /v1/sales/s/expose-url", body).await
}

#[tokio::test(start_paused = true)]
async fn asking_fifty_times_on_any_instance_gives_one_turn_and_writes_nothing() {
    let shop = Shop::selling(goods(
        1,
        &json!({"opens_at": START.plus_seconds(60), "spread_seconds": 3600}),
    ))
    .await;
    let stored = shop.cloud.scan();
    let answers = join_all((0..50).map(|_| expose(&shop, "ann", NONE))).await;
    let turn = &answers[0].body["retry_at"];
    assert!(
        answers
            .iter()
            .all(|answer| (&answer.body["reason"], &answer.body["retry_at"]) == (&json!("not_open"), turn))
    );
    wait(60).await;
    let waiting = expose(&shop, "ann", NONE).await.body;
    assert_eq!(
        (&waiting["reason"], &waiting["retry_at"], &waiting["url"]),
        (&json!("waiting"), turn, NONE)
    );
    wait(3600).await;
    assert_eq!(expose(&shop, "ann", NONE).await.body["exposed"], true);
    assert_eq!(shop.cloud.scan(), stored);
}

#[tokio::test(start_paused = true)]
async fn a_solved_challenge_admits_its_own_buyer_to_its_own_sale_for_ten_minutes() {
    let definition = goods(1, &json!({"challenge": "altcha", "challenge_difficulty": 2}));
    let shop = Shop::selling(definition.clone()).await;
    shop.define("t", definition).await;
    let challenge = serde_json::from_value(ok(shop.ask("ann", "GET /v1/sales/s/challenge", NONE).await)).unwrap();
    let solution = altcha::solve_challenge(altcha::SolveChallengeOptions::new(&challenge))
        .unwrap()
        .unwrap();
    let solved = json!({"challenge": challenge, "solution": solution});
    let body = |payload: &Value| json!({"challenge": BASE64.encode(payload.to_string().as_bytes())});
    assert_eq!(expose(&shop, "ann", &body(&solved)).await.body["exposed"], true);

    let mut unsolved = solved.clone();
    let mut eased = solved.clone();
    unsolved["solution"]["counter"] = (solution.counter + 1).into();
    eased["challenge"]["parameters"]["keyPrefix"] = "".into();
    for (who, body) in [
        ("bo", body(&solved)),
        ("ann", body(&unsolved)),
        ("ann", body(&eased)),
        ("ann", json!({})),
    ] {
        assert_eq!(expose(&shop, who, &body).await.outcome(), "challenge_failed");
    }
    assert_eq!(
        shop.ask("ann", "POST /v1/sales/t/expose-url", &body(&solved))
            .await
            .outcome(),
        "challenge_failed"
    );
    wait(600).await;
    assert_eq!(expose(&shop, "ann", &body(&solved)).await.outcome(), "challenge_failed");
}

#[tokio::test(start_paused = true)]
async fn a_rate_limit_holds_across_instances_and_is_then_enforced_from_memory() {
    let shop = Shop::selling(goods(
        100,
        &json!({"limit_per_buyer": 0, "rate_limit": {"requests": 5, "seconds": 60}}),
    ))
    .await;
    let url = shop.url("s", "ann").await;
    let hammer = || join_all((0..20).map(|_| shop.sell("ann", &url, NONE, None)));
    assert_eq!(outcomes(&hammer().await), json!({"won": 5, "rate_limited": 15}));

    shop.recycle();
    shop.sell("ann", &url, NONE, None).await;
    shop.cloud.take_usage();
    let refused = shop.sell("ann", &url, NONE, Some("k")).await;
    assert_eq!((refused.status, refused.headers["retry-after"].as_str()), (429, "60"));
    assert_eq!(shop.cloud.take_usage().get(&Function::Sell), None);

    shop.win("bo", json!({})).await;
    wait(60).await;
    assert_eq!(outcomes(&hammer().await), json!({"won": 5, "rate_limited": 15}));
}

#[tokio::test(start_paused = true)]
async fn a_throttled_store_gets_busy_with_jitter_and_is_then_left_alone() {
    let shop = Shop::selling(goods(100, &json!({"limit_per_buyer": 0}))).await;
    let url = shop.url("s", "ann").await;
    ok(shop.sell("ann", &url, NONE, None).await);
    shop.weather.set(Fault::HotPartition, 1.0);
    assert_eq!(shop.sell("ann", &url, NONE, None).await.outcome(), "busy");

    shop.cloud.take_usage();
    let mut waits = std::collections::BTreeSet::new();
    for _ in 0..20 {
        waits.insert(shop.sell("ann", &url, NONE, Some("k")).await.headers["retry-after"].clone());
    }
    assert_eq!(
        (json!(waits), shop.cloud.take_usage().get(&Function::Sell)),
        (json!(["1", "2", "3"]), None)
    );
    shop.weather.calm();
    wait(1).await;
    ok(shop.sell("ann", &url, NONE, None).await);
}

#[tokio::test(start_paused = true)]
async fn a_slow_store_gets_busy_before_the_function_is_killed() {
    // One block with 92 seats stored takes four short pages or more, and the sale a fifth.
    let shop = Shop::selling(train(1, 95, 1, &json!({"limit_per_buyer": 0}))).await;
    for quantity in [20, 20, 20, 20, 12] {
        shop.win("ann", json!({"quantity": quantity})).await;
    }
    let url = shop.url("s", "ann").await;
    shop.weather.set(Fault::ShortPage, 1.0);
    let crawl = async {
        for _ in 0..20 {
            let _held = shop.cloud.gate(Function::Sell, "Query").reached().await;
            tokio::time::sleep(std::time::Duration::from_millis(1950)).await;
        }
    };
    shop.recycle();
    tokio::select! {
        biased;
        () = crawl => panic!("the seller never gave up"),
        answer = shop.sell("ann", &url, NONE, None) => assert_eq!(answer.outcome(), "busy"),
    }
}

#[tokio::test(start_paused = true)]
async fn a_patch_changes_only_what_it_names_and_a_bad_one_nothing() {
    let shop = Shop::selling(goods(
        1,
        &json!({"closes_at": START.plus_seconds(600), "spread_seconds": 5}),
    ))
    .await;
    let patch = async |body: Value| shop.insist(OPERATOR, "PATCH /v1/admin/sales/s", &body).await;
    tokio::join!(patch(json!({"paused": true})), patch(json!({"closes_at": null})));
    for (body, field) in [
        (json!({"closes_at": "2020-01-01T00:00:00Z"}), "closes_at"),
        (json!({"paused": null}), "paused"),
        (json!({"kind": "train"}), "kind"),
    ] {
        assert_eq!(patch(body).await.body["field"], field);
    }
    let sale = ok(shop.ask("", "GET /v1/sales/s", NONE).await);
    assert_eq!(
        [&sale["state"], &sale["closes_at"], &sale["spread_seconds"]],
        [&json!("paused"), NONE, &json!(5)]
    );
    assert_eq!(expose(&shop, "ann", NONE).await.body["reason"], "paused");
}

#[tokio::test(start_paused = true)]
async fn public_answers_may_be_cached_for_a_second_and_private_ones_never() {
    let shop = Shop::selling(train(1, 4, 1, NONE)).await;
    for target in [
        "sales",
        "sales/s",
        "sales/s/availability",
        "sales/s/seats",
        "stations",
        "journeys?from=a&to=b&date=2030-01-01",
    ] {
        let mut request = World::request("", &format!("GET /v1/{target}"), NONE);
        let first = shop.call(request.clone()).await;
        assert_eq!(
            first.headers["cache-control"], "public, max-age=1, stale-if-error=0",
            "{target}"
        );
        request.headers.insert(
            "if-none-match".to_owned(),
            format!("\"other\", W/{}", first.headers["etag"]),
        );
        assert_eq!(shop.call(request).await.status, 304, "{target}");
    }
    for target in [
        "health",
        "reservations",
        "sales/s/challenge",
        "sales/unknown",
        "admin/refunds",
    ] {
        assert_eq!(
            shop.ask(OPERATOR, &format!("GET /v1/{target}"), NONE).await.headers["cache-control"],
            "no-store"
        );
    }
}
