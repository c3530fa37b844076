//! The examples of docs/fares.md, and what the commands show of types, offers and quotas.

use reqwest::Method;
use serde_json::{Value, json};

use crate::ledger::entries_since;
use crate::support::{Dev, column, eventually, goods, rows, string, with};

/// The text under a heading of the page.
fn section(heading: &str) -> String {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/fares.md")).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with(heading));
    section.unwrap().to_owned()
}

fn definition(section: &str) -> Value {
    let (_, rest) = section.split_once("```json").unwrap();
    serde_json::from_str(rest.split_once("```").unwrap().0).unwrap()
}

fn amounts(priced: &Value) -> [String; 2] {
    let items = priced["items"].as_array().unwrap().iter();
    let items: Vec<String> = items.map(|item| item["amount"].to_string()).collect();
    [items.join(", "), priced["amount"].to_string()]
}

#[tokio::test]
async fn the_examples_of_the_docs_cost_what_they_say() {
    let dev = Dev::start();
    for (sale, heading, requests) in [("night", "A railway", 5), ("lamp", "A shop", 4)] {
        let section = section(heading);
        dev.create(sale, &definition(&section));
        let table: Vec<&str> = section.lines().filter(|line| line.starts_with("| `{")).collect();
        assert_eq!(table.len(), requests);

        for (number, row) in table.iter().enumerate() {
            let cells: Vec<&str> = row.split('|').map(|cell| cell.trim_matches([' ', '`'])).collect();
            let wish: Value = serde_json::from_str(cells[1]).unwrap();
            let token = dev.token(&format!("buyer-{number}")).await;
            let request = dev.request(Method::POST, &dev.sell_url(sale, &token).await);
            let answer = request.bearer_auth(&token).json(&wish).send().await.unwrap();
            let answer: Value = answer.json().await.unwrap();
            if cells[2].is_empty() {
                assert_eq!(answer["code"], cells[3], "{row}");
                continue;
            }
            let quote = dev.post(&format!("/v1/sales/{sale}/quote"), &token, &wish).await;
            assert_eq!(amounts(&quote), cells[2..4], "{row}");
            assert_eq!(amounts(&answer), cells[2..4], "{row}");
        }
    }
    dev.run(&["audit"]).ok();
}

#[tokio::test]
async fn show_audit_export_and_ledger_have_the_offer_and_the_types() {
    let dev = Dev::start();
    dev.create("night", &definition(&section("A railway")));
    let wish = json!({"class": "seat", "offer": "advance", "passengers": [{"name": "Ann"}, {"type": "child"}]});
    let paid = dev.buy("night", "ann", &wish).await;

    let show = || {
        dev.sale("show night")
            .ok()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let shown = eventually(async || Some(show()).filter(|shown| shown.contains("6 of 8 left"))).await;
    for part in [
        "seat advance 6 3932 6 of 8 left no",
        "seat flexible 62 8580 none in full",
        "child 50 Child, 4 to 14",
        "S (for 2 legs or more",
    ] {
        assert!(shown.contains(part), "no {part:?} in {shown}");
    }
    let audit = dev.run(&["audit", "night"]).ok();
    assert!(
        audit.contains("offer advance of seat: 2 taken of a quota of 8"),
        "{audit}"
    );

    let passengers = rows(&dev.run(&["export", "night"]).ok());
    assert_eq!(column(&passengers, "type"), ["", "child"]);
    assert_eq!(column(&passengers, "offer"), ["advance"; 2]);
    let orders = rows(&dev.run(&["export", "night", "--list", "orders"]).ok());
    assert_eq!([&orders[0]["offer"], &orders[0]["types"]], ["advance", "child"]);

    let day = string(&entries_since(&dev, &paid, 1).await["entries"][0]["date"]);
    let ledger = rows(&dev.run(&["ledger", "--first-day", &day, "--last-day", &day]).ok());
    assert_eq!([&ledger[0]["offer"], &ledger[0]["types"]], ["advance", "child"]);
}

#[test]
fn a_whole_definition_puts_back_the_defaults_of_what_it_leaves_out() {
    let dev = Dev::start();
    dev.create("plain", &goods(1));
    let fields = json!({
        "signed_tickets": true, "collect": ["email"], "exchangeable": true, "exchange_fee": 100,
        "passenger_types": [{"id": "student", "percent": 90}],
    });
    dev.create("fancy", &with(goods(1), fields.clone()));

    let edited = dev.edit("fancy", &goods(1), &["--json"]).json();
    let plain = dev.current("plain");
    for field in fields.as_object().unwrap().keys() {
        assert_eq!(edited[field], plain[field], "{field}");
    }
}

#[test]
fn an_edit_names_an_offer_by_its_id() {
    let dev = Dev::start();
    let mut lamp = definition(&section("A shop"));
    dev.create("lamp", &lamp);
    lamp["classes"][0]["offers"][0]["quota"] = 5.into();
    let report = dev.edit("lamp", &lamp, &[]).ok();
    assert!(
        report.contains("classes[brass].offers[early].quota: 3 -> 5"),
        "{report}"
    );
}
