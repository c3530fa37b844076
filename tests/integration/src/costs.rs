//! The counted calls and units of one sale and one refusal. If these grow, so does every operator's bill.

use berth_runtime::Function;
use berth_sim::cloud::Usage;

use crate::shop::*;

/// What the sell function and the order writer use for one request.
async fn cost(shop: &Shop, who: &str, url: &str, key: Option<&str>, expected: &str) -> (Usage, Usage) {
    let settle = || tokio::time::sleep(std::time::Duration::from_millis(100));
    settle().await;
    shop.cloud.take_usage();
    assert_eq!(shop.sell(who, url, NONE, key).await.outcome(), expected);
    settle().await;
    let usage = shop.cloud.take_usage();
    let of = |function| usage.get(&function).copied().unwrap_or_default();
    (of(Function::Sell), of(Function::OrderWriter))
}

#[tokio::test(start_paused = true)]
async fn a_plain_sale_is_one_block_one_transaction_and_one_message_at_any_size() {
    let buyer = "4f0c2d1e-7a53-4b8e-9c36-2f6d8a1b5e70";
    for definition in [
        goods(50, NONE),
        goods(1_000_000, NONE),
        train(10, 64, 23, NONE),
        train(100, 100, 128, NONE),
    ] {
        let shop = Shop::selling(definition).await;
        shop.win("warms the instance", json!({})).await;
        let (sell, order) = cost(&shop, buyer, &shop.url("s", buyer).await, Some("k"), "won").await;
        assert_eq!(
            sell,
            Usage {
                calls: 3,
                queue_calls: 1,
                transactions: 1,
                write_units: 7.0,
                index_write_units: 1.0,
                read_units: 1.0
            }
        );
        assert_eq!(
            order,
            Usage {
                calls: 7,
                queue_calls: 0,
                transactions: 0,
                write_units: 3.0,
                index_write_units: 0.0,
                read_units: 4.0
            },
            "the order, its look-up entry, and a page of the feed to itself"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_warm_refusal_costs_nothing_or_with_a_key_one_read() {
    let shop = Shop::selling(goods(1, NONE)).await;
    shop.win("ann", json!({})).await;
    let url = shop.url("s", "bo").await;
    shop.sell("bo", &url, NONE, None).await;
    assert_eq!(cost(&shop, "bo", &url, None, "sold_out").await.0, Usage::default());
    assert_eq!(
        cost(&shop, "bo", &url, Some("k"), "sold_out").await.0,
        Usage {
            calls: 1,
            read_units: 1.0,
            ..Usage::default()
        }
    );

    wait(1).await;
    let renewed = cost(&shop, "bo", &url, None, "sold_out").await.0;
    assert_eq!(
        renewed,
        Usage {
            calls: 2,
            read_units: 2.0,
            ..Usage::default()
        },
        "the settings and the directory page"
    );
    shop.recycle();
    assert_eq!(cost(&shop, "cy", &url, Some("k"), "bad_url").await.0, Usage::default());
}

#[tokio::test(start_paused = true)]
async fn an_unknown_sale_is_answered_from_memory_until_it_is_defined() {
    let shop = Shop::selling(goods(1, NONE)).await;
    for _ in 0..20 {
        assert_eq!(shop.ask("ann", "POST /v1/sales/t/expose-url", NONE).await.status, 404);
    }
    assert_eq!(shop.cloud.take_usage()[&Function::ExposeUrl].calls, 1);
    shop.define("t", goods(1, NONE)).await;
    wait(1).await;
    shop.url("t", "ann").await;
}

#[tokio::test(start_paused = true)]
async fn a_search_costs_the_same_however_many_trains_run_elsewhere() {
    let mut costs = Vec::new();
    for others in [0, 30] {
        let shop = Shop::selling(train(1, 4, 1, NONE)).await;
        for number in 0..others {
            let mut elsewhere = train(1, 4, 1, NONE);
            elsewhere["stops"][number % 2]["name"] = "Elsewhere".into();
            shop.define(&format!("t{number}"), elsewhere).await;
        }
        assert_eq!(
            each(
                &shop
                    .list("", "/v1/journeys?from=stop+0&to=stop+1&date=2030-03-18")
                    .await,
                "sale"
            ),
            json!(["s"])
        );
        costs.push(shop.cloud.take_usage()[&Function::Query].calls);
    }
    assert_eq!(costs, [5, 5]);
}
