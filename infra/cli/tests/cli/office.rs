//! Finding and erasing.

use serde_json::{Value, json};

use crate::support::{Dev, eventually, goods, string, train, with};

async fn found(dev: &Dev, query: &[&str]) -> String {
    let find = || dev.run(&[&["find"], query].concat()).ok();
    eventually(async || Some(find()).filter(|out| out != "No reservation matches.\n")).await
}

#[tokio::test]
async fn a_booking_is_found_by_what_its_buyer_has_and_can_be_recognised() {
    let dev = Dev::start();
    dev.create("coast", &train(4));
    let wish = json!({
        "from": 1,
        "passengers": [{"name": "Ann Lee"}, {"name": "小蒋\nBo"}],
        "contact": {"email": "ann+rail@example.com"},
    });
    let paid = dev.buy("coast", "auth0|a&b=c", &wish).await;
    let reference = string(&paid["reference"]).to_lowercase();

    let shown = found(&dev, &[&reference[..4], &reference[4..]]).await;
    for part in [
        "confirmed",
        "coast (Coast)",
        "Stop 1 2090-06-05 11:00 -> Stop 3 2090-06-05 13:00",
        "10.00 EUR",
        "Ann Lee, carriage 1, seat ",
        "小蒋\u{fffd}Bo",
    ] {
        assert!(shown.contains(part), "no {part:?} in {shown}");
    }
    for query in [
        "Ann+Rail@example.com",
        "auth0|a&b=c",
        &string(&paid["items"][1]["ticket"]),
    ] {
        assert_eq!(found(&dev, &[query]).await, shown);
    }

    let clerk = json!({"sub": "carla", "roles": ["clerk"]});
    let clerk = string(&dev.post("/dev/tokens", "none", &clerk).await["token"]);
    let listed = dev.run(&["find", &reference, "--json", "--token", &clerk]).json();
    assert_eq!(listed[0]["id"], paid["id"]);
    assert_eq!(dev.run(&["find", "nobody"]).ok(), "No reservation matches.\n");
}

#[tokio::test]
async fn erasing_says_what_it_will_touch_needs_a_yes_and_names_what_it_left() {
    let dev = Dev::start();
    dev.create("teapot", &with(goods(2), json!({"limit_per_buyer": 2})));
    let wish = json!({"contact": {"name": "Ysolde Quill", "email": "ysolde@example.com"}});
    let paid = dev.buy("teapot", "ann", &wish).await;
    let held = dev.win("teapot", "ann", &json!({})).await;
    found(&dev, &["ysolde@example.com"]).await;

    let unasked = dev.run(&["erase", "ann"]);
    assert!(unasked.err.contains("from 2 reservations in teapot"), "{unasked:?}");
    unasked.fails(1, "pass --yes");
    dev.run(&["erase", "ysolde@example.com", "--yes"])
        .fails(1, "not their buyer's id");
    assert_eq!(dev.read(&paid).await["contact"]["name"], "Ysolde Quill");

    let report = dev
        .run(&["erase", "ann", "--yes"])
        .fails(1, "1 reservation could not be erased");
    assert!(
        report.contains(&format!("(in_use): {}", string(&held["id"]))),
        "{report}"
    );
    assert!(!dev.run(&["export", "teapot"]).ok().contains("solde"));

    let cancel = format!("/v1/reservations/{}/cancel", string(&held["id"]));
    dev.post(&cancel, &dev.token("ann").await, &json!({})).await;
    let job: Value = dev.run(&["erase", "ann", "--yes", "--json"]).json();
    assert_eq!([&job["done"], &job["failed"]], [&json!(1), &json!([])]);
    assert_eq!(dev.run(&["find", "ann", "--json"]).json(), json!([]));
    dev.run(&["audit"]).ok();
}
