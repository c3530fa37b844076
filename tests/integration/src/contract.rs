//! Holds what the functions do to what the manifest allows them.

use berth_runtime::Function;

use crate::{ending::win_after_deleting, shop::*, story::tell_the_story, webhooks};

#[tokio::test(start_paused = true)]
async fn a_rate_window_is_cleaned_up_by_the_tables_ttl() {
    let shop = Shop::selling(goods(1, &json!({"rate_limit": {"requests": 1, "seconds": 1}}))).await;
    shop.win("ann", json!({})).await;
    assert!(shop.items("rate#", "")[0][berth_store::TTL_ATTRIBUTE]["N"].is_string());
}

/// Emulators do not enforce IAM as AWS does, so this takes each function through all that it can do.
#[tokio::test(start_paused = true)]
async fn each_function_may_do_exactly_what_it_does() {
    let shop = tell_the_story().await;
    shop.define("large", goods(2001, &json!({"limit_per_buyer": 0}))).await;
    while shop.items("directory#large", "").is_empty() {
        ok(shop.buy_from("large", "ann", &json!({"quantity": 16})).await);
    }
    for _ in 0..40 {
        ok(shop.buy_from("large", "ann", &json!({"quantity": 16})).await);
        ok(shop.ask("", "GET /v1/sales/large/availability", NONE).await);
        if shop
            .cloud
            .actions(Function::Query, "table")
            .contains(&"UpdateItem".to_owned())
        {
            break;
        }
        wait(1).await;
    }

    // Lost orders, and late payments that one instance of the sweeper finds by asking.
    let mut pending = Vec::new();
    for who in ["bo", "cy"] {
        shop.weather.set(Fault::SendFailed, 1.0);
        let won = ok(shop.buy_from("large", who, &json!({})).await);
        shop.weather.calm();
        let url = ok(shop.act(who, &won, "checkout", json!({})).await)["checkout_url"].clone();
        pending.push((shop.stripe.complete(text(&url), true).unwrap(), won));
    }
    shop.sweep_after(1800).await;
    let engine = shop.wiring(Function::Sweeper).engine();
    for (completed, won) in &pending {
        shop.stripe.clear(completed, true);
        let found = engine
            .store
            .reservations(&[text(&won["id"]).parse().unwrap()])
            .await
            .unwrap();
        berth_engine::chase::chase(&engine, found).await.unwrap();
        assert_eq!(shop.read(won).await["state"], "confirmed");
        wait(1).await;
    }
    win_after_deleting(&shop).await;
    // A win in a sale with a list, whose order is written after that was cancelled.
    shop.define("over", goods(1, &json!({"waitlist": true}))).await;
    shop.weather.set(Fault::SendFailed, 1.0);
    ok(shop.buy_from("over", "stale", &json!({})).await);
    shop.weather.calm();
    shop.run_job("POST /v1/admin/sales/over/cancel").await;
    shop.sweep_after(5).await;
    let block = ok(shop
        .ask(OPERATOR, "POST /v1/admin/sales/s/blocks", &json!({"quantity": 1}))
        .await);
    let lift = format!("DELETE /v1/admin/sales/s/blocks/{}", text(&block["id"]));
    ok(shop.ask(OPERATOR, &lift, NONE).await);
    let traveller = json!({"passengers": [{"name": "Di", "document": "D1234567"}]});
    ok(shop
        .act(OPERATOR, &shop.win("di", traveller).await, "reseat", json!({}))
        .await);
    shop.receivers
        .behave(&webhooks::url("down"), berth_sim::receivers::Manner::Answers(200));
    webhooks::add(&shop, "all", Value::Null).await;
    shop.patch(json!({"spread_seconds": 1})).await;
    ok(shop.ask(OPERATOR, "DELETE /v1/admin/webhooks/all", NONE).await);
    for target in [
        "sales/s",
        "sales/s/availability",
        "admin/sales/s/audit",
        "admin/refunds",
    ] {
        ok(shop.ask(OPERATOR, &format!("GET /v1/{target}"), NONE).await);
        wait(1).await;
    }

    for function in Function::ALL {
        let allowed = function.spec();
        let used = |resource| shop.cloud.actions(function, resource);
        let sends: Vec<_> = ["chores", "events", "orders", "webhooks"]
            .into_iter()
            .filter(|queue| !used(queue).is_empty())
            .collect();
        let needed = json!([used("table"), used("index"), sends]);
        assert_eq!(
            needed,
            json!([allowed.table, allowed.index, allowed.sends]),
            "{function:?}"
        );
    }
}
