//! The simulated cloud itself, on which every modelled figure rests: its units, its partitions and its pollers.

use std::time::Duration;

use berth_runtime::Function;
use berth_sim::{
    World,
    cloud::{MAX_RECEIVES, TABLE, TableSize, UNITS_AGREE, UNITS_DIFFER, Usage},
    pollers::DEPLOYED,
};
use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::time::sleep;
use yaml_rust2::{Yaml, YamlLoader};

fn key(name: &str) -> Value {
    json!({"pk": {"S": name}, "sk": {"S": "k"}})
}

/// Of exactly so many bytes.
fn item(name: &str, bytes: usize) -> Value {
    let mut item = key(name);
    item["doc"] = json!({"S": "x".repeat(bytes - "pksk".len() - name.len() - "kdoc".len())});
    item
}

fn due(name: &str, at: u32, group: &str) -> Value {
    let mut item = key(name);
    item["due_shard"] = json!({"S": "7"});
    item["due_at"] = json!({"N": at.to_string()});
    item["due_group"] = json!({"S": group});
    item
}

async fn call(world: &World, operation: &str, mut request: Value) -> u16 {
    request["TableName"] = TABLE.into();
    world.cloud.call(Function::Admin, operation, request).await.status
}

async fn usage(world: &World, operation: &str, request: Value) -> Usage {
    call(world, operation, request).await;
    world.cloud.take_usage().into_values().sum()
}

/// On the table and on the index.
async fn write_units(world: &World, operation: &str, request: Value) -> [f64; 2] {
    let usage = usage(world, operation, request).await;
    [usage.table_write_units(), usage.index_write_units]
}

fn put_if_absent(item: Value) -> Value {
    json!({"TableName": TABLE, "Item": item, "ConditionExpression": "attribute_not_exists(pk)"})
}

fn transaction(items: [Value; 2]) -> Value {
    json!({"TransactItems": items.map(|item| json!({"Put": put_if_absent(item)}))})
}

#[tokio::test(start_paused = true)]
async fn writes_cost_what_aws_says_and_the_embedded_database_counts() {
    let world = World::new(0).await.unwrap();
    let put = |item| ("PutItem", json!({"Item": item}));
    let update = |expression: &str| ("UpdateItem", json!({"Key": key("b"), "UpdateExpression": expression}));
    let delete = |name| ("DeleteItem", json!({"Key": key(name)}));
    let batch = [
        json!({"PutRequest": {"Item": item("e", 1025)}}),
        json!({"DeleteRequest": {"Key": key("d")}}),
    ];
    let steps = [
        ("1 KB", put(item("a", 1024)), [1, 0]),
        ("a byte more", put(item("a", 1025)), [2, 0]),
        ("shrinking", put(item("a", 100)), [2, 0]),
        ("entering the index", put(due("b", 1, "g")), [1, 1]),
        ("staying as it is", put(due("b", 1, "g")), [1, 0]),
        ("changing in place", put(due("b", 1, "h")), [1, 1]),
        ("moving", put(due("b", 2, "h")), [1, 2]),
        ("moving by an update", update("SET due_shard = due_group"), [1, 2]),
        ("leaving by an update", update("REMOVE due_at"), [1, 1]),
        ("coming back", put(due("b", 2, "h")), [1, 1]),
        ("leaving by a delete", delete("b"), [1, 1]),
        ("deleting nothing", delete("b"), [1, 0]),
        (
            "a transaction",
            ("TransactWriteItems", transaction([item("c", 2049), due("d", 1, "g")])),
            [8, 1],
        ),
        (
            "a batch",
            ("BatchWriteItem", json!({"RequestItems": {TABLE: batch}})),
            [3, 1],
        ),
    ];
    let count = steps.len() as u64;
    for (what, (operation, request), expected) in steps {
        assert_eq!(
            write_units(&world, operation, request).await,
            expected.map(f64::from),
            "{what}"
        );
    }

    let tally = world.weather.tally();
    assert_eq!((tally.get(UNITS_AGREE), tally.get(UNITS_DIFFER)), (Some(&count), None));
    let by_key = world.cloud.take_write_units_by_key();
    assert_eq!([by_key["a"], by_key["c"], by_key["d"]], [5.0, 6.0, 5.0]);
}

/// The embedded database reports no units for these.
#[tokio::test(start_paused = true)]
async fn a_failed_write_pays_for_its_items_by_their_size_and_nothing_for_the_index() {
    let world = World::new(0).await.unwrap();
    usage(&world, "PutItem", json!({"Item": item("a", 3000)})).await;

    let smaller = put_if_absent(item("a", 100));
    assert_eq!(write_units(&world, "PutItem", smaller).await, [3.0, 0.0]);
    let larger = put_if_absent(item("a", 4000));
    assert_eq!(write_units(&world, "PutItem", larger).await, [4.0, 0.0]);
    let cancelled = transaction([item("a", 100), due("b", 1, "g")]);
    assert_eq!(write_units(&world, "TransactWriteItems", cancelled).await, [8.0, 0.0]);
}

#[tokio::test(start_paused = true)]
async fn the_embedded_database_counts_reads_as_aws_does() {
    let world = World::new(0).await.unwrap();
    for (name, sk, bytes) in [("a", "k", 4097), ("b", "k", 100), ("b", "l", 100)] {
        let mut item = item(name, bytes);
        item["sk"]["S"] = sk.into();
        usage(&world, "PutItem", json!({"Item": item})).await;
    }
    let get = |name, consistent| ("GetItem", json!({"Key": key(name), "ConsistentRead": consistent}));
    let batch = json!({"RequestItems": {TABLE: {"Keys": [key("a"), key("b")], "ConsistentRead": true}}});
    let query = json!({
        "KeyConditionExpression": "pk = :pk",
        "ExpressionAttributeValues": {":pk": {"S": "b"}},
        "ConsistentRead": true,
    });
    for (what, (operation, request), expected) in [
        ("4 KB and a byte", get("a", true), 2.0),
        ("eventually consistent", get("a", false), 1.0),
        ("absent", get("c", true), 1.0),
        ("a batch, rounded by item", ("BatchGetItem", batch), 3.0),
        ("a query, rounded once", ("Query", query), 1.0),
    ] {
        assert_eq!(usage(&world, operation, request).await.read_units, expected, "{what}");
    }
}

/// The write units that get through in a second, when twice what a new table takes is offered.
async fn units_written(table: TableSize, name: fn(usize) -> String) -> f64 {
    const ITEM_UNITS: usize = 20;
    let world = World::new(0).await.unwrap();
    world.cloud.resize_table(table);
    let put = async |number: usize| {
        sleep(Duration::from_micros(2500) * number as u32).await;
        call(
            &world,
            "PutItem",
            json!({"Item": item(&name(number), ITEM_UNITS * 1024)}),
        )
        .await
    };
    join_all((0..40).map(put)).await;
    world.cloud.spend_burst();
    world.cloud.take_usage();
    join_all((0..400).map(put)).await;
    world.cloud.take_usage()[&Function::Admin].write_units
}

#[tokio::test(start_paused = true)]
async fn keys_share_partitions_under_a_quota() {
    let low_quota = TableSize {
        quota: 2000,
        ..TableSize::RAISED
    };
    let one_key: fn(usize) -> String = |_| "hot".to_owned();
    let many_keys: fn(usize) -> String = |number| number.to_string();
    for (table, name, expected) in [
        (TableSize::RAISED, one_key, 1000.0),
        (TableSize::NEW, many_keys, 4000.0),
        (low_quota, many_keys, 2000.0),
        (TableSize::RAISED, many_keys, 8000.0),
    ] {
        let written = units_written(table, name).await;
        assert!((written / expected - 1.0).abs() < 0.05, "{table:?} took {written}");
    }
}

fn resources(template: &str) -> Yaml {
    let path = format!("{}/../../infra/{template}", env!("CARGO_MANIFEST_DIR"));
    YamlLoader::load_from_str(&std::fs::read_to_string(path).unwrap()).unwrap()[0]["Resources"].clone()
}

#[test]
fn the_pollers_are_those_of_the_template() {
    let functions = resources("template.yaml");
    let storage = resources("sam/storage.yaml");
    let mut deployed = Vec::new();
    for (function, resource) in functions.as_hash().unwrap() {
        let events = resource["Properties"]["Events"].as_hash().into_iter().flatten();
        for (_, event) in events.filter(|(_, event)| event["Type"].as_str() == Some("SQS")) {
            let poller = &event["Properties"];
            let output = poller["Queue"].as_str().unwrap().rsplit('.').next().unwrap();
            let name = output.strip_suffix("QueueArn").unwrap();
            let queue = &storage[format!("{name}Queue").as_str()]["Properties"];
            let numbers = [
                &poller["BatchSize"],
                &poller["MaximumBatchingWindowInSeconds"],
                &poller["ScalingConfig"]["MaximumConcurrency"],
                &queue["VisibilityTimeout"],
                &queue["RedrivePolicy"]["maxReceiveCount"],
            ];
            let numbers = numbers.map(|number| number.as_i64().unwrap_or(0) as u64);
            deployed.push((name.to_lowercase(), function.as_str().unwrap().to_owned(), numbers));
        }
    }

    let modelled = DEPLOYED.map(|poller| {
        let numbers = [
            poller.batch_size as u64,
            poller.window.as_secs(),
            poller.most_at_once as u64,
            poller.visibility.as_secs(),
            MAX_RECEIVES.into(),
        ];
        (poller.queue.to_owned(), format!("{:?}", poller.function), numbers)
    });
    assert_eq!(deployed, modelled);
}
