//! Finding sales, with an operator's token and without.

use serde_json::{Value, json};

use crate::mock::{Mock, Reply, page};
use crate::support::{Dev, goods, train, with};

fn first_column(table: &str) -> Vec<&str> {
    table
        .lines()
        .skip(1)
        .filter_map(|line| line.split(' ').next())
        .collect()
}

#[test]
fn sales_are_found_by_word_and_day() {
    let dev = Dev::start();
    let next_day: Value = serde_json::from_str(&train(4).to_string().replace("06-05", "06-06")).unwrap();
    dev.create("a", &with(train(4), json!({"name": "Night & Day", "listed": false})));
    dev.create("b", &with(next_day, json!({"name": "Night Owl"})));
    dev.create("c", &goods(1));

    assert_eq!(first_column(&dev.sale("list nig").ok()), ["a", "b"]);
    assert_eq!(first_column(&dev.sale("list night & day").ok()), ["a"]);
    assert_eq!(first_column(&dev.sale("list 茶壶").ok()), ["c"]);
    assert_eq!(first_column(&dev.sale("list --date 2090-06-06").ok()), ["b"]);
    assert!(
        dev.sale("list night --date 2090-06-05")
            .ok()
            .ends_with("Night & Day (unlisted)\n")
    );
    assert_eq!(dev.sale("list owl --date 2090-06-05").ok(), "No sale matches.\n");
}

#[tokio::test]
async fn an_operator_lists_and_audits_unlisted_sales_and_anyone_else_gets_the_rest() {
    let dev = Dev::start();
    dev.create("hidden", &with(goods(1), json!({"listed": false})));
    dev.create("shown", &goods(2));
    assert_eq!(
        dev.sale("list --json").json(),
        json!([dev.current("hidden"), dev.current("shown")])
    );
    assert_eq!(dev.run(&["audit", "--json"]).json()["sales"][0]["sale"], "hidden");

    let as_buyer = dev.run(&["sale", "list", "--json", "--token", &dev.token("buyer").await]);
    assert!(as_buyer.err.contains("unlisted sales are left out"), "{as_buyer:?}");
    assert_eq!(as_buyer.json(), json!([dev.current("shown")]));
}

#[test]
fn a_stack_of_an_earlier_release_is_listed_as_before() {
    let mock = Mock::start(|request, _| match request.path.as_str() {
        "/v1/sales" => page(json!([{"id": "a"}]), None),
        _ => Reply::Json(404, json!({"message": "Not Found"})),
    });
    assert_eq!(first_column(&mock.run(&["sale", "list", "--token", "t"]).ok()), ["a"]);
}

#[test]
fn a_sale_that_cannot_be_read_is_listed_and_the_audit_goes_on_past_it() {
    let mock = Mock::start(|request, _| match request.path.as_str() {
        "/v1/admin/sales" => page(
            json!([{"id": "a", "state": "unreadable"}, {"id": "b", "state": "open"}]),
            None,
        ),
        "/v1/sales" => page(json!([{"id": "b", "classes": []}]), None),
        "/v1/admin/sales/b/evidence" => page(json!([]), None),
        _ => Reply::Json(500, json!({"code": "internal"})),
    });
    let listed = mock.run(&["sale", "list", "--json", "--token", "t"]).json();
    assert_eq!(
        listed,
        json!([{"id": "a", "state": "unreadable"}, {"id": "b", "classes": []}])
    );
    let report = mock.run(&["audit", "--token", "t"]).fails(1, "");
    assert!(
        report.starts_with("a: DAMAGED") && report.contains("b: sound"),
        "{report}"
    );
}
