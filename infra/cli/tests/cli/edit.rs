//! `berth sale edit`.

use serde_json::{Value, json};

use crate::support::{Dev, goods, train, with};

fn standard(stock: u32, price: u32) -> Value {
    json!({"classes": [{"id": "standard", "stock": stock, "price": price}]})
}

#[test]
fn a_patch_is_shown_first_and_then_applied_once() {
    let dev = Dev::start();
    dev.create("teapot", &with(goods(3), json!({"hold_seconds": 60})));
    let patch = standard(5, 1500);
    let changes = "  classes[standard].price: 1000 -> 1500\n  classes[standard].stock: 3 -> 5\n";

    assert_eq!(
        dev.edit("teapot", &patch, &["--dry-run"]).ok(),
        format!("Dry run: teapot would change.\n{changes}")
    );
    let planned = dev.edit("teapot", &patch, &["--dry-run", "--json"]).json();
    assert_eq!(
        planned["changes"][1],
        json!({"field": "classes[standard].stock", "from": 3, "to": 5})
    );
    assert_eq!(dev.current("teapot")["revision"], 0);

    assert_eq!(
        dev.edit("teapot", &patch, &[]).ok(),
        format!("Changed teapot, which is now at revision 1.\n{changes}")
    );
    assert!(dev.edit("teapot", &patch, &[]).ok().starts_with("Unchanged"));
    assert_eq!(dev.current("teapot")["hold_seconds"], 60);
}

#[test]
fn a_whole_definition_resets_what_it_leaves_out_but_not_a_pause() {
    let dev = Dev::start();
    let extras = json!({
        "description": "Cast iron", "image_url": "https://shop.example/t.png", "metadata": {"sku": "7"}, "listed": false,
        "closes_at": "2090-01-01T00:00:00Z", "hold_seconds": 60, "limit_per_buyer": 4, "refundable": true,
        "refund_fee_percent": 5, "spread_seconds": 9, "challenge": "altcha", "rate_limit": {"requests": 1, "seconds": 1},
    });
    dev.create("teapot", &with(goods(3), extras));
    dev.create("plain", &goods(3));
    dev.sale("pause teapot").ok();

    let edited = dev.edit("teapot", &goods(3), &["--json"]).json();
    let own = json!({"id": "teapot", "state": "paused", "paused": true, "revision": 2});
    assert_eq!(edited, with(dev.current("plain"), own));
}

#[test]
fn what_show_prints_can_be_edited_but_undoes_no_later_change() {
    let dev = Dev::start();
    dev.create("coast", &train(4));
    dev.create("other", &train(4));
    let shown = dev.sale("show coast --json").json();
    assert!(dev.edit("coast", &shown, &[]).ok().starts_with("Unchanged"));
    dev.edit("other", &shown, &[]).fails(1, "the file is of the sale coast");

    let renamed = with(shown.clone(), json!({"name": "Coast Express"}));
    assert!(
        dev.edit("coast", &renamed, &[])
            .ok()
            .ends_with("  name: \"Coast\" -> \"Coast Express\"\n")
    );
    assert!(dev.edit("coast", &renamed, &[]).ok().starts_with("Unchanged"));
    for flags in [&[][..], &["--dry-run"]] {
        dev.edit("coast", &shown, flags).fails(1, "no longer at revision 0");
    }
    assert_eq!(dev.current("coast")["name"], "Coast Express");
}

#[test]
fn a_refusal_names_the_field_and_the_way_in_a_dry_run_too() {
    let dev = Dev::start();
    dev.create("teapot", &goods(100));
    let cases = [
        (standard(50, 1000), "classes[0].stock", "block"),
        (json!({"name": "New", "currency": "CHF"}), "currency", "another sale"),
        (json!({"kind": "train"}), "kind", "another sale"),
        (json!({"nmae": "New"}), "nmae", "unknown field"),
        (
            with(goods(100), json!({"hold_seconds": "60"})),
            "hold_seconds",
            "whole number",
        ),
        (json!({"name": "New", "revision": "0"}), "revision", "whole number"),
        (json!([goods(100)]), "body", "JSON object"),
    ];
    for (contents, field, way) in cases {
        for flags in [&[][..], &["--dry-run"]] {
            let finished = dev.edit("teapot", &contents, flags);
            assert!(finished.err.contains(way), "{finished:?}");
            assert_eq!(finished.fails(1, field), "");
        }
    }
    assert_eq!(dev.current("teapot")["revision"], 0);
}

#[test]
fn a_field_that_is_given_twice_is_refused() {
    let dev = Dev::start();
    dev.create("teapot", &goods(3));
    let shown = dev.sale("show teapot --json").ok();
    let file = dev
        .files
        .write("twice.json", shown.replace("\"price\"", "\"price\": 900, \"price\""));
    dev.run(&["sale", "edit", "teapot", &file])
        .fails(1, "duplicate field `price`");
}

#[test]
fn a_train_that_opens_after_it_has_run_gets_a_warning() {
    let dev = Dev::start();
    let late = json!({"opens_at": "2091-01-01T00:00:00Z"});
    let file = dev.files.write("late.json", with(train(4), late.clone()).to_string());
    dev.create("coast", &train(4));
    for finished in [
        dev.run(&["sale", "create", "late", &file]),
        dev.edit("coast", &late, &["--dry-run"]),
        dev.edit("coast", &late, &[]),
        dev.sale("pause coast"),
    ] {
        assert!(finished.err.starts_with("warning: opens_at"), "{finished:?}");
        assert!(!finished.ok().contains("warning"));
    }
}
