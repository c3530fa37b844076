//! Delays, and swapping a carriage.

use serde_json::{Value, json};

use crate::mock::{Mock, Reply};
use crate::support::{Dev, eventually, goods, string, train, with};

fn departures(sale: &Value) -> Vec<String> {
    sale["stops"]
        .as_array()
        .unwrap()
        .iter()
        .map(|stop| string(&stop["departs_at"]))
        .collect()
}

#[tokio::test]
async fn a_delay_moves_the_times_from_a_stop_on_and_reaches_the_ticket() {
    let dev = Dev::start();
    let mut definition = train(4);
    definition["stops"][2]["code"] = "8000105".into();
    definition["stops"][3] = json!({"name": "Zürich", "departs_at": "2090-06-05T23:30:00Z"});
    dev.create("coast", &definition);
    let ticket = dev.buy("coast", "ann", &json!({"from": 0, "to": 2})).await;

    let delayed = dev.sale("delay coast --minutes 90 --from 8000105 --json").json();
    assert_eq!(
        departures(&delayed)[1..],
        [
            "2090-06-05T11:00:00+02:00",
            "2090-06-05T13:30:00+02:00",
            "2090-06-06T01:00:00Z"
        ]
    );
    let followed = eventually(async || Some(dev.read(&ticket).await).filter(|read| read["disrupted"] == true)).await;
    assert_eq!(followed["to"]["arrives_at"], "2090-06-05T13:30:00+02:00");

    let recovered = dev.sale("delay coast --minutes -15 --from zurich").ok();
    assert!(
        recovered.ends_with("2.\n  stops[3].departs_at: \"2090-06-06T01:00:00Z\" -> \"2090-06-06T00:45:00Z\"\n"),
        "{recovered}"
    );
}

#[test]
fn a_delay_that_cannot_be_says_why_and_moves_nothing() {
    let dev = Dev::start();
    let mut ring = train(4);
    ring["stops"][3]["name"] = "Stop 0".into();
    dev.create("ring", &ring);
    dev.create("teapot", &goods(1));
    dev.create(
        "timeless",
        &with(
            train(4),
            json!({"stops": (0..4).map(|n| json!({"name": n.to_string()})).collect::<Value>()}),
        ),
    );

    dev.run(&["sale", "delay", "ring", "--minutes", "5", "--from", "stop 0"])
        .fails(1, "[0, 3]");
    dev.sale("delay ring --minutes 5 --from 4").fails(1, "no stop \"4\"");
    dev.sale("delay ring --minutes -61 --from 1").fails(1, "stops[1]");
    dev.sale("delay ring --minutes 5 --revision 7")
        .fails(1, "no longer at revision 7");
    dev.sale("delay teapot --minutes 5").fails(1, "no train");
    dev.sale("delay timeless --minutes 5").fails(1, "no times");
    assert_eq!(departures(&dev.current("ring")), departures(&ring));
}

#[test]
fn a_delay_whose_answer_is_lost_sends_the_same_times_and_never_adds_to_anothers() {
    let mock = Mock::start(|_, earlier| match earlier {
        0 => Reply::Json(200, with(train(4), json!({"id": "coast", "revision": 3}))),
        1 => Reply::HangUp,
        _ => Reply::Json(409, json!({"code": "changed"})),
    });
    mock.run(&["sale", "delay", "coast", "--minutes", "5", "--token", "t"])
        .fails(1, "no longer at revision 3");
    let [_, first, repeat] = mock.seen().try_into().unwrap();
    assert_eq!(first.body["revision"], 3);
    assert_eq!(first.body, repeat.body);
}

#[tokio::test]
async fn a_broken_carriage_is_three_commands_and_whoever_does_not_fit_is_named() {
    let dev = Dev::start();
    dev.create("coast", &train(3));
    let mut tickets = Vec::new();
    for buyer in ["ann", "bo", "cy"] {
        tickets.push(dev.buy("coast", buyer, &json!({})).await);
    }

    let withdrawn = dev.sale("withdraw coast --carriage 1").ok();
    assert!(
        withdrawn.ends_with("classes[second].carriages[1].withdrawn: (none) -> true\n"),
        "{withdrawn}"
    );
    dev.sale("add-carriage coast 9 --seats 2").ok();
    let report = dev.sale("reseat coast").fails(1, "1 reservation could not be moved");
    assert!(report.starts_with("Moved 2 reservations"), "{report}");
    for ticket in &tickets {
        let stayed = dev.read(ticket).await["items"][0]["carriage"] == "1";
        assert_eq!(report.contains(&string(&ticket["id"])), stayed, "{report}");
    }

    dev.sale("add-carriage coast 10 --like 1").ok();
    let job = dev.sale("reseat coast --json").json();
    assert_eq!(job["done"], 1);
    assert_eq!(job["failed"], json!([]));
    assert!(dev.sale("show coast").ok().contains("1 (withdrawn)"));
    dev.run(&["audit", "coast"]).ok();
}

#[test]
fn carriages_and_classes_are_added_withdrawn_and_restored_by_name() {
    let dev = Dev::start();
    let mut definition = train(4);
    let first =
        json!({"id": "first", "carriages": [{"name": "A", "seats": 6, "layout": "A_CD"}], "leg_fares": [1, 2, 3]});
    definition["classes"].as_array_mut().unwrap().push(first);
    dev.create("coast", &definition);

    let added = dev.sale("add-carriage coast B --like A --json").json();
    assert_eq!(
        added["classes"][1]["carriages"][1],
        json!({"name": "B", "seats": 6, "layout": "A_CD"})
    );
    assert!(dev.sale("add-carriage coast B --like A").ok().starts_with("Unchanged"));
    dev.sale("add-carriage coast B --like 1")
        .fails(1, "has a carriage B already");
    dev.sale("add-carriage coast C --seats 4")
        .fails(1, "--class must be one of: second, first");
    dev.sale("withdraw coast --carriage A --carriage Z")
        .fails(1, "no carriage \"Z\"");

    let withdrawn = dev.sale("withdraw coast --class second --carriage B --json").json();
    assert_eq!(withdrawn["classes"][0]["withdrawn"], true);
    assert_eq!(withdrawn["classes"][1]["carriages"][1]["withdrawn"], true);
    assert_eq!(
        dev.sale("restore coast --class second --carriage B --json").json()["classes"],
        added["classes"]
    );
}
