use serde_json::json;

use crate::events::cursor_of;
use crate::mock::{Mock, Reply};
use crate::support::{Dev, eventually, goods, string};

fn receiver(status: u16) -> Mock {
    Mock::start(move |_, _| Reply::Json(status, json!({})))
}

fn sales_posted(receiver: &Mock) -> Vec<String> {
    receiver
        .seen()
        .iter()
        .map(|post| string(&post.body["data"]["sale"]))
        .collect()
}

#[test]
fn a_webhook_is_added_tested_changed_and_removed() {
    let dev = Dev::start();
    let good = receiver(200);
    let broken = receiver(500);
    assert_eq!(dev.run(&["webhook", "list"]).ok(), "There are no webhooks.\n");

    let added = dev.run(&["webhook", "add", "shop", &good.url]).ok();
    let secret = added.split_once("Secret: ").unwrap().1.trim();
    assert!(
        added.starts_with("Added shop") && secret.starts_with("whsec_"),
        "{added}"
    );
    dev.run(&["webhook", "test", "shop"]).ok();
    assert_eq!(good.seen()[0].body["type"], "webhook.test");

    let types = ["--type", "refund.due", "--type", "sale.created"];
    let changed = dev.run(&[&["webhook", "add", "shop", &broken.url, "--json"], &types[..]].concat());
    assert_eq!(changed.json()["secret"], secret);
    dev.run(&["webhook", "test", "shop"]).fails(1, "500");
    let listed = dev.run(&["webhook", "list"]).ok();
    assert!(
        listed.contains("refund.due, sale.created") && !listed.contains(secret),
        "{listed}"
    );

    assert_eq!(dev.run(&["webhook", "remove", "shop"]).ok(), "Removed shop.\n");
    assert_eq!(
        dev.run(&["webhook", "remove", "shop"]).ok(),
        "There is no webhook shop.\n"
    );
    dev.run(&["webhook", "test", "shop"]).fails(1, "not_found");
    dev.run(&["webhook", "add", "a/b", &good.url]).fails(2, "A-Z a-z 0-9");
    dev.run(&["webhook", "add", "shop", &good.url, "--type", "paid"])
        .fails(1, "reservation.confirmed");
}

#[tokio::test]
async fn the_list_shows_a_receiver_that_fails() {
    let dev = Dev::start();
    let broken = receiver(500);
    dev.run(&["webhook", "add", "shop", &broken.url]).ok();
    dev.create("teapot", &goods(1));
    let list = || dev.run(&["webhook", "list"]).ok();
    let listed = eventually(async || Some(list()).filter(|listed| listed.contains("FAILING"))).await;
    let failure = listed.lines().find(|line| line.contains("last failure")).unwrap();
    assert!(failure.split_once(": ").unwrap().1.contains("500"), "{listed}");
}

#[tokio::test]
async fn a_replay_sends_what_came_after_the_cursor_or_everything() {
    let dev = Dev::start();
    let shop = receiver(200);
    let feed_with = async |sale: &str| {
        dev.create(sale, &goods(1));
        eventually(async || Some(dev.run(&["events"])).filter(|read| read.out.contains(sale))).await
    };
    let cursor = cursor_of(&feed_with("first").await);
    feed_with("second").await;
    dev.run(&["webhook", "add", "shop", &shop.url]).ok();

    dev.run(&["webhook", "replay", "shop"]).fails(2, "--from-start");
    dev.run(&["webhook", "replay", "shop", "--cursor", &cursor]).ok();
    let posted = eventually(async || Some(sales_posted(&shop)).filter(|sales| !sales.is_empty())).await;
    assert!(posted.iter().all(|sale| sale == "second"), "{posted:?}");

    dev.run(&["webhook", "replay", "shop", "--from-start"]).ok();
    eventually(async || sales_posted(&shop).into_iter().find(|sale| sale == "first")).await;
}
