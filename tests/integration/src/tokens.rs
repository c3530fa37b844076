//! A transaction that is sent again under its `ClientRequestToken`, in the model of DynamoDB and through the SDK.

use berth_runtime::Function;
use berth_sim::cloud::TABLE;

use crate::shop::*;

/// Creates an item, always under the same token. Returns `ok` or the error's type.
async fn create(shop: &Shop, name: &str) -> String {
    let put = json!({
        "TableName": TABLE,
        "Item": {"pk": {"S": "test"}, "sk": {"S": name}},
        "ConditionExpression": "attribute_not_exists(pk)",
    });
    let request = json!({"TransactItems": [{"Put": put}], "ClientRequestToken": "token"});
    let reply = shop.cloud.call(Function::Sell, "TransactWriteItems", request).await;
    let answer: Value = serde_json::from_str(&reply.body).unwrap();
    let kind = answer["__type"].as_str().unwrap_or("ok");
    kind.rsplit('#').next().unwrap().to_owned()
}

#[tokio::test(start_paused = true)]
async fn a_committed_transaction_succeeds_again_without_effect_for_ten_minutes() {
    let shop = Shop::selling(goods(1, NONE)).await;
    assert_eq!(create(&shop, "a").await, "ok");
    shop.delete("test", "a");

    wait(599).await;
    assert_eq!(create(&shop, "a").await, "ok");
    assert_eq!(shop.items("test", "a").len(), 0);

    wait(1).await;
    assert_eq!(create(&shop, "a").await, "ok");
    assert_eq!(shop.items("test", "a").len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_token_is_refused_while_it_runs_and_with_other_parameters() {
    let shop = Shop::selling(goods(1, NONE)).await;
    let (first, second) = tokio::join!(biased; create(&shop, "a"), create(&shop, "a"));
    assert_eq!([first, second], ["ok", "TransactionInProgressException"]);
    assert_eq!(create(&shop, "b").await, "IdempotentParameterMismatchException");
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_transaction_is_tried_again() {
    let shop = Shop::selling(goods(1, NONE)).await;
    shop.put(&json!({"pk": {"S": "test"}, "sk": {"S": "a"}}));
    assert_eq!(create(&shop, "a").await, "TransactionCanceledException");
    shop.delete("test", "a");
    assert_eq!(create(&shop, "a").await, "ok");
    assert_eq!(shop.items("test", "a").len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_win_whose_reply_is_lost_is_announced_after_the_sdks_retry() {
    let shop = Shop::undelivered(goods(2, NONE)).await;
    let url = shop.url("s", "ann").await;
    shop.weather.set(Fault::ErrorAfterEffect, 1.0);
    assert_eq!(shop.sell("ann", &url, NONE, None).await.outcome(), "won");
    assert_eq!(shop.available("").await, 1);
    assert_eq!(shop.cloud.depth("orders").visible, 1);
}
