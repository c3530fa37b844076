use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::mock::{Mock, Reply, Request};
use crate::support::{Dev, Finished, Process, berth_at, eventually, goods, string};

fn events(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub(crate) fn cursor_of(finished: &Finished) -> String {
    let (_, cursor) = finished.err.split_once("Go on with: --cursor ").expect("a cursor");
    cursor.lines().next().unwrap().to_owned()
}

/// The sales of the events that the command prints, once there are some.
async fn sales(dev: &Dev, flags: &[&str]) -> Vec<String> {
    let read = || events(&dev.run(&[&["events", "--json"], flags].concat()).ok());
    let seen = eventually(async || Some(read()).filter(|seen| !seen.is_empty())).await;
    seen.iter().map(|event| string(&event["data"]["sale"])).collect()
}

#[tokio::test]
async fn it_goes_on_from_the_cursor_that_it_names_or_keeps_in_a_file() {
    let dev = Dev::start();
    let file = dev.files.path("cursor");
    dev.create("first", &goods(1));
    assert_eq!(sales(&dev, &[]).await, ["first"]);
    let all = dev.run(&["events"]);
    assert!(
        all.out.contains("sale.created") && all.out.contains("sale=first"),
        "{all:?}"
    );
    assert_eq!(dev.run(&["events", "--from-now", "--cursor-file", &file]).ok(), "");

    dev.create("second", &goods(1));
    assert_eq!(sales(&dev, &["--cursor", &cursor_of(&all)]).await, ["second"]);
    assert_eq!(sales(&dev, &["--from-now", "--cursor-file", &file]).await, ["second"]);
    assert_eq!(dev.run(&["events", "--cursor-file", &file]).ok(), "");

    dev.run(&["events", "--follow", "--cursor", "nonsense"])
        .fails(1, "malformed");
    let empty = dev.files.write("empty", "\n");
    dev.run(&["events", "--cursor-file", &empty])
        .fails(1, "holds no cursor");
}

/// A feed that is read at noon. The script is told how many pages were asked for before.
fn feed(script: impl Fn(&Request, usize) -> Reply + Send + 'static) -> Mock {
    Mock::start(move |request, earlier| match request.path.as_str() {
        "/v1/health" => Reply::Json(200, json!({"now": "2030-06-03T12:00:00Z"})),
        _ => script(request, earlier),
    })
}

fn one_event(id: &str, time: &str) -> Reply {
    let event = json!({"id": id, "timestamp": format!("2030-06-03T{time}:00Z")});
    Reply::Json(200, json!({"items": [event], "cursor": format!("after-{id}")}))
}

#[test]
fn following_outlasts_faults_and_ends_at_a_refusal_with_the_cursor() {
    let feed = feed(|_, earlier| match earlier {
        0 => one_event("a", "11:00"),
        1 => Reply::Json(500, json!({"code": "internal"})),
        2 => Reply::Json(200, json!("a proxy's page")),
        3 => Reply::Json(200, json!({"items": [], "cursor": "after-a"})),
        4 => one_event("b", "13:00"),
        _ => Reply::Json(401, json!({"code": "unauthenticated"})),
    });
    let finished = feed.run(&["events", "--follow", "--json", "--token", "t"]);
    assert_eq!(cursor_of(&finished), "after-b");
    let ids: Vec<String> = events(&finished.fails(1, "expired"))
        .iter()
        .map(|event| string(&event["id"]))
        .collect();
    assert_eq!(ids, ["a", "b"]);
    assert!(
        feed.seen()[2..6]
            .iter()
            .all(|request| request.fields["cursor"] == "after-a")
    );
}

#[test]
fn without_follow_a_feed_that_is_never_empty_ends_at_the_present() {
    let feed = feed(|_, earlier| one_event(&earlier.to_string(), if earlier < 2 { "11:00" } else { "13:00" }));
    assert_eq!(events(&feed.run(&["events", "--json", "--token", "t"]).ok()).len(), 3);
}

#[test]
fn the_cursor_does_not_pass_events_that_nobody_read() {
    let feed = feed(|_, _| one_event("a", "11:00"));
    let files = crate::support::Files::new();
    let file = files.write("cursor", "before");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = berth_at(
        &feed.url,
        &["events", "--follow", "--cursor-file", &file, "--token", "t"],
    );
    Process(command.stdout(writer).spawn().unwrap()).finish().ok();
    assert_eq!(std::fs::read_to_string(file).unwrap(), "before");
}

#[test]
fn following_prints_each_event_as_it_comes() {
    let dev = Dev::start();
    let mut follower = Process(berth_at(&dev.url, &["events", "--follow", "--json"]).spawn().unwrap());
    let mut lines = BufReader::new(follower.0.stdout.take().unwrap()).lines();
    for sale in ["first", "second"] {
        dev.create(sale, &goods(1));
        assert_eq!(events(&lines.next().unwrap().unwrap())[0]["data"]["sale"], sale);
    }
}
