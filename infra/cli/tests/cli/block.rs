//! `berth sale block`.

use serde_json::{Value, json};

use crate::mock::{Mock, Reply};
use crate::support::{Dev, goods, string, train};

fn sizes(blocks: &Value) -> Vec<usize> {
    blocks
        .as_array()
        .unwrap()
        .iter()
        .map(|block| block["items"].as_array().unwrap().len())
        .collect()
}

#[test]
fn seats_are_blocked_listed_and_lifted() {
    let dev = Dev::start();
    dev.create("coast", &train(4));
    let command = "block coast --seat 1/1 --seat 1/2 --to 2 --note Crew --until 2090-01-01T00:00:00Z --key crew --json";
    let blocks = dev.sale(command).json();
    assert_eq!(dev.sale(command).json(), blocks);
    let id = string(&blocks[0]["id"]);

    let listed = dev.sale("block coast --list").ok();
    let row = format!("{id}  second  Stop 0  Stop 2  1/1 1/2  2090-01-01T00:00:00Z  Crew");
    assert_eq!(listed.lines().skip(1).collect::<Vec<_>>(), [row]);
    assert_eq!(dev.sale("block coast --seat 1/2 --seat 1/3").fails(1, "seat_taken"), "");
    dev.run(&["audit", "coast"]).ok();

    assert_eq!(
        dev.sale(&format!("block coast --lift {id}")).ok(),
        format!("Lifted {id}.\n")
    );
    assert_eq!(dev.sale("block coast --list").ok(), "There are no blocks.\n");
    assert_eq!(sizes(&dev.sale("block coast --seat 1/2 --seat 1/3 --json").json()), [2]);
}

#[test]
fn many_units_become_several_blocks_and_a_shortfall_says_how_far_it_got() {
    let dev = Dev::start();
    dev.create("teapot", &goods(70));
    assert_eq!(
        sizes(&dev.sale("block teapot --quantity 45 --json").json()),
        [20, 20, 5]
    );
    let partial = dev
        .sale("block teapot --quantity 30 --json")
        .fails(1, "only the first 20 were blocked");
    assert_eq!(sizes(&serde_json::from_str(&partial).unwrap()), [20]);
    assert_eq!(
        sizes(&dev.sale("block teapot --list --json").json())
            .iter()
            .sum::<usize>(),
        65
    );
}

#[test]
fn a_block_whose_answer_is_lost_is_asked_for_with_the_same_key() {
    let mock = Mock::start(|request, earlier| match (request.path.ends_with("/blocks"), earlier) {
        (true, 0) => Reply::HangUp,
        _ => Reply::Json(200, json!({})),
    });
    for _ in 0..2 {
        mock.run(&["sale", "block", "a", "--quantity", "1", "--token", "t"])
            .ok();
    }
    let keys = mock
        .seen()
        .into_iter()
        .filter_map(|mut request| request.headers.remove("idempotency-key"));
    let [first, repeat, next_command] = keys.collect::<Vec<_>>().try_into().unwrap();
    assert_eq!(first, repeat);
    assert_ne!(first, next_command);
}
