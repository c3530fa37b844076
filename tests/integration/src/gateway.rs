//! The stand-in for API Gateway, over a real socket.

use berth_engine::Clock;
use berth_local::{Options, Storage, System, Throttle};
use berth_sim::START;
use reqwest::RequestBuilder;

use crate::{log::Log, shop::*};

pub(crate) struct Client {
    http: reqwest::Client,
    origin: String,
}

impl Client {
    pub(crate) fn new(system: &System) -> Self {
        let http = reqwest::Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .build()
            .unwrap();
        Self {
            http,
            origin: format!("http://{}", system.address),
        }
    }

    pub(crate) fn request(&self, line: &str) -> RequestBuilder {
        let (method, target) = line.split_once(' ').unwrap();
        self.http
            .request(method.parse().unwrap(), format!("{}{target}", self.origin))
    }

    async fn token(&self, who: &str) -> String {
        let request = self
            .request("POST /dev/tokens")
            .json(&json!({"sub": who, "admin": who == OPERATOR}));
        text(&request.send().await.unwrap().json::<Value>().await.unwrap()["token"]).to_owned()
    }

    pub(crate) async fn json(&self, who: &str, line: &str, body: &Value) -> Value {
        let request = self.request(line).bearer_auth(self.token(who).await);
        let request = if body.is_null() { request } else { request.json(body) };
        request.send().await.unwrap().json().await.unwrap()
    }

    pub(crate) async fn define_and_win(&self, definition: Value) -> Value {
        self.json(OPERATOR, "PUT /v1/admin/sales/s", &definition).await;
        let url = self.json("ann", "POST /v1/sales/s/expose-url", NONE).await["url"].clone();
        self.json("ann", &format!("POST {}", text(&url)), NONE).await
    }
}

/// A system whose clock stands still.
async fn start(options: Options) -> (System, Client) {
    let system = System::start(Options {
        clock: Clock::new(|| START),
        ..options
    })
    .await
    .unwrap();
    let client = Client::new(&system);
    (system, client)
}

async fn status(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn a_foreign_host_or_origin_is_refused() {
    let (system, api) = start(Options::default()).await;
    let port = system.address.port();
    for (name, value, expected) in [
        ("Host", format!("localhost:{port}"), 200),
        ("Origin", format!("http://127.0.0.1:{port}"), 200),
        ("Host", format!("rebound.example:{port}"), 403),
        ("Host", format!("127.0.0.1.example:{port}"), 403),
        ("Origin", "http://elsewhere.example".to_owned(), 403),
        ("Origin", "http://127.0.0.1:1".to_owned(), 403),
        ("Origin", "null".to_owned(), 403),
    ] {
        let request = api.request("POST /dev/tokens").json(&json!({"sub": "ann"}));
        assert_eq!(status(request.header(name, &value)).await, expected, "{name}: {value}");
    }
}

#[tokio::test]
async fn a_shops_page_on_an_allowed_origin_calls_the_api_and_gets_its_buyer_back() {
    const SHOP: &str = "http://localhost:5173";
    let (_system, api) = start(Options {
        cors_origins: vec![SHOP.to_owned()],
        ..Options::default()
    })
    .await;
    let preflight = api
        .request("OPTIONS /v1/sales/s/expose-url")
        .header("Origin", SHOP)
        .header("Access-Control-Request-Method", "POST")
        .header("Access-Control-Request-Headers", "authorization,idempotency-key");
    let allowed = preflight.send().await.unwrap().headers().clone();
    assert_eq!(allowed["access-control-allow-origin"], SHOP);
    assert_eq!(allowed["access-control-allow-headers"], "authorization,idempotency-key");
    let refused = api
        .request("GET /v1/sales/s")
        .header("Origin", SHOP)
        .send()
        .await
        .unwrap();
    assert_eq!(
        (
            refused.status().as_u16(),
            refused.headers()["access-control-allow-origin"].to_str().unwrap()
        ),
        (404, SHOP)
    );
    assert_eq!(
        status(api.request("GET /v1/sales").header("Origin", "http://localhost:5174")).await,
        403
    );

    let id = text(&api.define_and_win(goods(1, NONE)).await["id"]).to_owned();
    let checkout = async |url: &str| {
        api.json(
            "ann",
            &format!("POST /v1/reservations/{id}/checkout"),
            &json!({"return_url": url}),
        )
        .await
    };
    assert_eq!(checkout("http://localhost:5174/").await["field"], "return_url");
    let opened = checkout(&format!("{SHOP}/thanks/{{reservation}}")).await;
    let page = text(&opened["checkout_url"]).strip_prefix(&api.origin).unwrap();
    let paid = api.request(&format!("POST {page}")).send().await.unwrap();
    assert_eq!(paid.headers()["location"], format!("{SHOP}/thanks/{id}"));
}

#[tokio::test]
async fn only_this_systems_tokens_pass_and_only_an_operators_operate() {
    let (_ours, api) = start(Options::default()).await;
    let (_theirs, other) = start(Options::default()).await;
    for (token, expected) in [
        (api.token(OPERATOR).await, 200),
        (api.token("ann").await, 403),
        (other.token(OPERATOR).await, 401),
    ] {
        assert_eq!(
            status(api.request("GET /v1/admin/refunds").bearer_auth(token)).await,
            expected
        );
    }
}

#[tokio::test]
async fn bodies_are_limited_and_need_not_be_text() {
    let (_system, api) = start(Options::default()).await;
    let buyer = api.token("ann").await;
    let operator = api.token(OPERATOR).await;
    let define = |body: Vec<u8>| api.request("PUT /v1/admin/sales/s").bearer_auth(&operator).body(body);
    let padded = |json: String, length: usize| format!("{json}{}", " ".repeat(length - json.len())).into_bytes();
    assert_eq!(status(define(padded(goods(1, NONE).to_string(), 1 << 20))).await, 201);
    assert_eq!(status(define(vec![b' '; 5 << 20])).await, 413);
    assert_eq!(status(define(vec![0xff, 0xfe])).await, 400);
    for (length, expected) in [(64 << 10, 200), ((64 << 10) + 1, 413)] {
        let expose = api
            .request("POST /v1/sales/s/expose-url")
            .bearer_auth(&buyer)
            .body(padded("{}".to_owned(), length));
        assert_eq!(status(expose).await, expected);
    }
}

#[tokio::test]
async fn the_pretend_checkout_goes_through_the_real_rules() {
    let (_system, api) = start(Options::default()).await;
    let path = format!(
        "/v1/reservations/{}",
        text(&api.define_and_win(goods(1, NONE)).await["id"])
    );
    let checkout = api.json("ann", &format!("POST {path}/checkout"), NONE).await;
    let page = text(&checkout["checkout_url"]).strip_prefix(&api.origin).unwrap();
    assert!(
        api.request(&format!("GET {page}"))
            .send()
            .await
            .unwrap()
            .text()
            .await
            .unwrap()
            .contains("10.00 EUR")
    );
    for _ in 0..2 {
        assert_eq!(status(api.request(&format!("POST {page}"))).await, 303);
    }
    let paid = api.json("ann", &format!("GET {path}"), NONE).await;
    assert_eq!((&paid["state"], &paid["refunds"]), (&json!("confirmed"), &json!([])));
}

#[tokio::test]
async fn demo_sales_are_dated_from_today_and_one_folder_serves_one_process() {
    let folder = tempfile::tempdir().unwrap();
    let options = || Options {
        storage: Storage::Folder(folder.path().to_owned()),
        demo: true,
        ..Options::default()
    };
    let (_system, api) = start(options()).await;
    let journeys = api
        .json(
            "ann",
            "GET /v1/journeys?from=northgate&to=cote%20bleue&date=2030-03-18",
            NONE,
        )
        .await;
    assert_eq!(each(&journeys["items"], "sale"), json!(["coast-2030-03-18"]));
    assert!(format!("{:#}", System::start(options()).await.err().unwrap()).contains("another `berth dev`"));
}

#[tokio::test(start_paused = true)]
async fn the_token_bucket_allows_a_burst_and_then_its_rate() {
    let throttle = Throttle::new(2, 5);
    let admitted = || (0..10).filter(|_| throttle.admits()).count();
    assert_eq!(admitted(), 5);
    wait(1).await;
    assert_eq!(admitted(), 2);
    wait(60).await;
    assert_eq!(admitted(), 5);
}

#[test]
fn a_log_call_that_another_thread_reached_first_is_still_heard() {
    let (log, _logging) = Log::start();
    let call = || tracing::warn!("heard");
    std::thread::spawn(call).join().unwrap();
    call();
    assert_eq!(log.text().lines().count(), 1);
}

#[tokio::test]
async fn logs_name_the_request_and_reservation_and_never_a_token_or_a_passenger() {
    let (log, _logging) = Log::start();
    let (_system, api) = start(Options::default()).await;
    api.json(OPERATOR, "PUT /v1/admin/sales/s", &train(1, 4, 1, NONE)).await;
    let url = text(&api.json("ann", "POST /v1/sales/s/expose-url", NONE).await["url"]).to_owned();
    let passenger = json!({"name": "Private Name", "document": "PRIVATE123"});
    let won = api
        .json("ann", &format!("POST {url}"), &json!({"passengers": [passenger]}))
        .await;
    api.json("ann", &format!("POST {url}"), &json!({"passengers": "Private Name"}))
        .await;

    let log = log.text();
    let mut lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let span = lines.find(|line| line["message"] == "won").unwrap()["span"].clone();
    assert!(
        span["request"].is_string() && span["reservation"] == won["id"],
        "{span}"
    );
    for secret in [
        "Private",
        "PRIVATE",
        &api.token("ann").await,
        url.rsplit('/').next().unwrap(),
    ] {
        assert!(!log.contains(secret), "{secret} is in the log");
    }
}
