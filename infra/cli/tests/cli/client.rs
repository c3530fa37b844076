//! What all commands share: usage, tokens, paging, repeats and errors.

use serde_json::json;

use crate::mock::{Mock, Reply, page};
use crate::support::{berth_at, finish};

#[test]
fn wrong_usage_exits_with_2_and_sends_nothing() {
    let mock = Mock::start(|_, _| Reply::HangUp);
    let import = |first, last| {
        [
            "import",
            "gtfs",
            "feed",
            "--template",
            "t",
            "--first-day",
            first,
            "--last-day",
            last,
        ]
    };
    let cases: &[(&[&str], &str)] = &[
        (&["sell"], "unrecognized subcommand"),
        (&["sale", "show"], "<ID>"),
        (&["sale", "show", "../health"], "../health"),
        (&["sale", "list", "--url", "localhost:8080"], "--url"),
        (&["sale", "list", "--token", "Bearer abc"], "--token"),
        (&["sale", "list", "--date", "3.6.2030"], "such as 2030-06-03"),
        (&["sale", "delay", "a", "--minutes", "99999999"], "--minutes"),
        (&["sale", "withdraw", "a"], "--carriage"),
        (&["sale", "add-carriage", "a", "9"], "--seats"),
        (&["sale", "block", "a"], "--quantity"),
        (&["sale", "block", "a", "--seat", "12A"], "such as B/12A"),
        (
            &["sale", "block", "a", "--list", "--note", "Crew"],
            "cannot be used with",
        ),
        (&["sale", "block", "a", "--lift", "../cancel"], "../cancel"),
        (&["sale", "prune", "--yes"], "--before"),
        (&["rush", "a", "--buyers", "0"], "--buyers"),
        (&["export", "a", "--format", "xls"], "csv, json"),
        (&["export", "a", "--format", "csv", "--json"], "--json cannot"),
        (&import("03-06-30", "2030-06-09"), "such as 2030-06-03"),
        (&import("2030-06-09", "2030-06-03"), "before the first"),
    ];
    for (args, cause) in cases {
        assert_eq!(mock.run(args).fails(2, cause), "");
    }
    assert!(mock.seen().is_empty());
}

#[test]
fn only_a_null_cursor_ends_a_list() {
    let mock = Mock::deployed(|request, _| match request.fields.get("cursor").map(String::as_str) {
        None => page(json!([{"id": "a"}]), Some("x+/= &")),
        Some("x+/= &") => page(json!([]), Some("y")),
        Some(_) => page(json!([{"id": "b"}]), None),
    });
    assert_eq!(
        mock.run(&["sale", "list", "--json"]).json(),
        json!([{"id": "a"}, {"id": "b"}])
    );
    assert_eq!(mock.seen().len(), 3);
}

#[test]
fn a_list_that_never_advances_is_an_error() {
    Mock::start(|_, _| page(json!([]), Some("x")))
        .run(&["sale", "list"])
        .fails(1, "the same page");
}

#[test]
fn passing_faults_are_repeated() {
    let mock = Mock::deployed(|_, earlier| match earlier {
        0 => Reply::Later(503, "busy", 0),
        1 => Reply::Later(429, "rate_limited", 1),
        2 => Reply::HangUp,
        _ => page(json!([]), None),
    });
    assert_eq!(mock.run(&["sale", "list"]).ok(), "There are no sales.\n");
}

#[test]
fn repeats_are_bounded_in_number_and_in_time() {
    for (retry_after, tries) in [(0, 10), (3600, 1)] {
        let mock = Mock::deployed(move |_, _| Reply::Later(503, "busy", retry_after));
        mock.run(&["sale", "list"]).fails(1, "503 busy");
        assert_eq!(mock.seen().len(), tries);
    }
}

#[test]
fn a_given_token_is_used_under_the_urls_path_and_is_never_shown() {
    let mock = Mock::start(|_, _| Reply::Json(401, json!({"message": "Unauthorized \u{1b}[2J"})));
    let mut command = berth_at(&format!("{}/stage/", mock.url), &["sale", "pause", "a"]);
    let finished = finish(command.env("BERTH_TOKEN", "s3cret\n"));
    assert!(
        !finished.err.contains("s3cret") && !finished.err.contains('\u{1b}'),
        "{finished:?}"
    );
    finished.fails(1, "may have expired");
    let [request] = mock.seen().try_into().unwrap();
    assert_eq!(request.path, "/stage/v1/admin/sales/a");
    assert_eq!(request.headers["authorization"], "Bearer s3cret");
    assert!(
        !finish(berth_at(&mock.url, &["--help"]).env("BERTH_TOKEN", "s3cret"))
            .ok()
            .contains("s3cret")
    );
}

#[test]
fn without_berth_dev_an_operators_command_asks_for_a_token() {
    let mock = Mock::start(|_, _| Reply::Json(404, json!({"message": "Not Found"})));
    finish(berth_at(&mock.url, &["sale", "pause", "a"]).env("BERTH_TOKEN", "")).fails(1, "set BERTH_TOKEN");
    assert_eq!(
        mock.seen().into_iter().map(|request| request.path).collect::<Vec<_>>(),
        ["/dev/tokens"]
    );
}

#[test]
fn loopback_is_reached_without_the_proxy() {
    let server = Mock::start(|_, _| page(json!([]), None));
    let proxy = Mock::start(|_, _| Reply::Json(400, json!({})));
    let mut command = berth_at(&server.url, &["sale", "list"]);
    command
        .env_remove("NO_PROXY")
        .env_remove("no_proxy")
        .env("HTTP_PROXY", &proxy.url)
        .env("http_proxy", &proxy.url);
    finish(&mut command).ok();
    assert!(proxy.seen().is_empty());
}
