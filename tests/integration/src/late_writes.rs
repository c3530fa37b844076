//! Writes that were sent before a sale changed, and land after the job that followed from the change.

use std::time::Duration;

use berth_runtime::Function;
use berth_sim::{START, cloud::Gate};
use tokio::time::sleep;

use crate::{changes::stops_later_by, shop::*};

#[tokio::test(start_paused = true)]
async fn a_late_payment_takes_no_seat_in_a_carriage_that_has_been_emptied() {
    let definition = train(2, 4, 1, NONE);
    let mut classes = definition["classes"].clone();
    classes[0]["carriages"][0]["withdrawn"] = true.into();
    let shop = Shop::selling(definition).await;
    let won = shop
        .win("ann", json!({"seats": [{"carriage": "1", "seat": "1A"}]}))
        .await;
    shop.sweep_after(1801).await;

    let gate = shop.cloud.gate(Function::Payment, "TransactWriteItems");
    let payment = json!({"payment_id": "late", "amount": won["amount"], "currency": "EUR"});
    let line = format!("POST /v1/admin/reservations/{}/payments", text(&won["id"]));
    // Its instance dies once the write is on its way.
    let held = tokio::select! {
        held = gate.reached() => held,
        answer = shop.ask(OPERATOR, &line, &payment) => panic!("{}", answer.body),
    };
    shop.patch(json!({"classes": classes})).await;
    let job = ok(shop.ask(OPERATOR, "POST /v1/admin/sales/s/reseat", NONE).await);
    wait(5).await;
    let job = ok(shop
        .ask(OPERATOR, &format!("GET /v1/admin/jobs/{}", text(&job["id"])), NONE)
        .await);
    assert_eq!(
        json!([job["state"], job["done"], job["failed"]]),
        json!(["done", 0, []])
    );
    drop(held);
    wait(1).await;

    let paid = shop.pay(&won, "late").await;
    assert_eq!(
        json!([paid["state"], paid["items"][0]["carriage"]]),
        json!(["confirmed", "2"])
    );
    shop.assert_sound().await;
}

const DAY: i32 = 86_400;

async fn delay(shop: &Shop, days: i32) {
    ok(shop
        .ask(OPERATOR, "PATCH /v1/admin/sales/s", &stops_later_by(days * DAY))
        .await);
}

/// Delays the train by a day, and holds back a write of the job that enters it in the lists again.
async fn stall_relisting(shop: &Shop, after_writes: usize) -> Gate {
    let gate = shop.cloud.gate_after(after_writes, Function::Sweeper, "PutItem");
    delay(shop, 1).await;
    gate.reached().await
}

fn listed_days(shop: &Shop) -> Vec<String> {
    let entries = [shop.lasting_items("departures#"), shop.lasting_items("finder#day#")].concat();
    let day = |entry: &Value| text(&entry["pk"]["S"]).rsplit('#').next().map(str::to_owned);
    entries.iter().filter_map(day).collect()
}

#[tokio::test(start_paused = true)]
async fn no_write_that_the_next_delay_overtakes_brings_an_entry_back() {
    for writes in 0..10 {
        let shop = Shop::selling(train(1, 4, 1, NONE)).await;
        let held = stall_relisting(&shop, writes).await;
        delay(&shop, 2).await;
        wait(10).await;
        drop(held);
        shop.sweep_after(60).await;

        assert_eq!(listed_days(&shop), ["2030-03-20"; 3], "after {writes} writes");
        for (date, found) in [("2030-03-19", json!([])), ("2030-03-20", json!(["s"]))] {
            let journeys = format!("/v1/journeys?from=stop+0&to=stop+1&date={date}");
            assert_eq!(each(&shop.list("", &journeys).await, "sale"), found);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn no_write_that_the_deletion_overtakes_brings_an_entry_back() {
    for writes in 0..10 {
        let shop = Shop::selling(train(1, 4, 1, &json!({"opens_at": START.plus_seconds(600)}))).await;
        let held = stall_relisting(&shop, writes).await;
        shop.run_job("DELETE /v1/admin/sales/s").await;
        drop(held);
        shop.sweep_after(60).await;

        for list in ["departures#", "finder#", "sales"] {
            assert_eq!(shop.lasting_items(list), [Value::Null; 0], "after {writes} writes");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_train_that_goes_back_to_its_old_times_has_its_old_entries_for_good() {
    let shop = Shop::selling(train(1, 4, 1, NONE)).await;
    for days in [1, 0] {
        delay(&shop, days).await;
        wait(5).await;
    }
    assert_eq!(listed_days(&shop), ["2030-03-18"; 3]);
    assert_eq!(
        each(&shop.list("", "/v1/sales?date=2030-03-18").await, "id"),
        json!(["s"])
    );
}

#[tokio::test(start_paused = true)]
async fn a_definition_that_its_deletion_overtakes_takes_its_entries_back() {
    let shop = Shop::selling(goods(1, NONE)).await;
    let definition = train(1, 4, 1, &json!({"opens_at": START.plus_seconds(600)}));
    // It reads its stations just before it enters itself, and the SDK tries that twice.
    let [first, second] = [(); 2].map(|()| shop.cloud.gate(Function::Admin, "BatchGetItem"));
    let deleting = async {
        let _held = (first.reached().await, second);
        let job = ok(shop.ask(OPERATOR, "DELETE /v1/admin/sales/t", NONE).await);
        for _ in 0..100 {
            sleep(Duration::from_millis(30)).await;
            if shop.job(&job).await["state"] == "done" {
                break;
            }
        }

        assert_eq!(shop.job(&job).await["state"], "done");
    };
    let (defined, ()) = tokio::join!(shop.ask(OPERATOR, "PUT /v1/admin/sales/t", &definition), deleting);

    assert_eq!(defined.outcome(), "sale_exists");
    assert_eq!(listed_days(&shop), [""; 0]);
    assert_eq!(shop.items("sales", "t"), [Value::Null; 0]);
}

#[tokio::test(start_paused = true)]
async fn an_order_that_lands_after_its_sale_was_deleted_leaves_no_buyer_behind() {
    let shop = Shop::selling(goods(1, NONE)).await;
    wait(1).await;
    // The first is the feed's page. The SDK gives up on the second, and sends it again.
    let gate = shop.cloud.gate_after(1, Function::OrderWriter, "PutItem");
    shop.win("ysolde", json!({})).await;
    let held = gate.reached().await;
    shop.run_job("POST /v1/admin/sales/s/cancel").await;
    shop.run_job("DELETE /v1/admin/sales/s").await;
    drop(held);
    wait(1).await;

    assert!(!json!(shop.cloud.scan()).to_string().contains("ysolde"));
    assert_eq!(shop.lasting_items("orders#"), [Value::Null; 0]);
}

#[tokio::test(start_paused = true)]
async fn no_write_of_a_matcher_brings_it_back_for_a_deleted_sale() {
    // It takes its lease, notes its turn, watches the directory's page, and lets go.
    for writes in 0..4 {
        let shop = Shop::undelivered(goods(1, &json!({"waitlist": true}))).await;
        let gate = shop.cloud.gate_after(writes, Function::Sweeper, "UpdateItem");
        shop.deliver();
        let held = gate.reached().await;
        shop.run_job("POST /v1/admin/sales/s/cancel").await;
        shop.run_job("DELETE /v1/admin/sales/s").await;
        drop(held);
        shop.sweep_after(60).await;
        assert_eq!(shop.items("matcher#", ""), [Value::Null; 0], "after {writes} writes");
        assert_eq!(
            shop.lasting_items("directory#"),
            [Value::Null; 0],
            "after {writes} writes"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_summary_that_lands_after_its_sale_was_deleted_expires() {
    let shop = Shop::selling(goods(200, NONE)).await;
    let gate = shop.cloud.gate(Function::Sell, "UpdateItem");
    let (held, _) = tokio::join!(gate.reached(), shop.rush(201, json!({})));
    shop.run_job("POST /v1/admin/sales/s/cancel").await;
    shop.run_job("DELETE /v1/admin/sales/s").await;
    drop(held);
    wait(1).await;

    assert_eq!(shop.lasting_items("directory#"), [Value::Null; 0]);
}
