use serde_json::{Value, json};

use crate::mock::{Mock, Reply, page};
use crate::support::{Dev, Process, berth_at, column, eventually, goods, rows, string, train};

#[tokio::test]
async fn names_in_any_script_stay_as_they_are_and_none_is_a_formula() {
    let dev = Dev::start();
    dev.create("coast", &train(10));
    let names = ["=1+1", "小蒋", "عبد الرحمن", "देवनागरी", "Mononym", "A \"B\", C\nD"];
    let won = dev
        .win(
            "coast",
            "@buyer",
            &json!({"passengers": names.map(|name| json!({"name": name}))}),
        )
        .await;
    dev.await_orders("coast", 1).await;

    let sheet = rows(&dev.run(&["export", "coast", "--format", "csv"]).ok());
    assert_eq!(column(&sheet, "name"), [&["'=1+1"], &names[1..]].concat());
    assert_eq!(column(&sheet, "buyer"), ["'@buyer"; 6]);
    assert_eq!(column(&sheet, "arrives_at"), ["2090-06-05T13:00:00+02:00"; 6]);
    let listed = dev.run(&["export", "coast", "--format", "json"]).json();
    for (index, name) in names.iter().enumerate() {
        assert_eq!(listed[index]["name"], *name);
        assert_eq!(sheet[index]["seat"], won["items"][index]["seat"]);
    }
}

#[tokio::test]
async fn the_passenger_list_has_who_travels_and_the_order_book_has_everything() {
    let dev = Dev::start();
    dev.create("coast", &train(10));
    let passengers = json!([{"name": "Refunded"}, {"name": "Travelling", "document": "X1234567"}]);
    let paid = string(&dev.win("coast", "a", &json!({"to": 2, "passengers": passengers})).await["id"]);
    let cancelled = string(
        &dev.win("coast", "b", &json!({"passengers": [{"name": "Cancelled"}]}))
            .await["id"],
    );
    let admin = dev.token("admin").await;
    let payment = json!({"payment_id": "p1", "amount": 600, "currency": "EUR"});
    dev.post(&format!("/v1/admin/reservations/{paid}/payments"), &admin, &payment)
        .await;
    dev.post(
        &format!("/v1/admin/reservations/{paid}/refund"),
        &admin,
        &json!({"items": [0]}),
    )
    .await;
    dev.post(
        &format!("/v1/reservations/{cancelled}/cancel"),
        &dev.token("b").await,
        &json!({}),
    )
    .await;

    let book = eventually(async || {
        let mut book = rows(&dev.run(&["export", "coast", "--list", "orders"]).ok());
        book.sort_by_key(|row| row["buyer"].clone());
        (column(&book, "state") == ["confirmed", "cancelled"]).then_some(book)
    })
    .await;
    assert_eq!(
        ["quantity", "amount", "refunds"].map(|name| column(&book, name)),
        [["2", "1"], ["600"; 2], ["300", "0"]]
    );
    let [passenger] = rows(&dev.run(&["export", "coast"]).ok()).try_into().unwrap();
    assert_eq!(
        ["name", "document", "to"].map(|name| &passenger[name]),
        ["Travelling", "…4567", "Stop 2"]
    );
    assert!(!passenger["ticket"].is_empty());
}

#[tokio::test]
async fn each_train_of_a_connection_lists_its_own_passengers_and_their_seat_changes() {
    let dev = Dev::start();
    dev.create("out", &train(2));
    let next_day = train(2).to_string().replace("06-05", "06-06");
    dev.create("back", &serde_json::from_str(&next_day).unwrap());
    for (seat, from, to) in [("1", 1, 3), ("2", 0, 1)] {
        let wish = json!({"from": from, "to": to, "seats": [{"carriage": "1", "seat": seat}]});
        dev.buy("out", seat, &wish).await;
    }
    let back = json!({"url": dev.sell_url("back", &dev.token("ann").await).await, "to": 1});
    let wish = json!({"seat_changes": 1, "passengers": [{"name": "Ann"}], "then": [back]});
    let both = dev.buy("out", "ann", &wish).await;

    let anns = async |sale: &str, list: &str| {
        let rows = eventually(async || {
            let mut rows = rows(&dev.run(&["export", sale, "--list", list]).ok());
            rows.retain(|row| row["buyer"] == "ann" && row["state"] == "confirmed");
            Some(rows).filter(|rows| !rows.is_empty())
        });
        let [row] = rows.await.try_into().unwrap();
        row
    };
    let (out, back) = (anns("out", "passengers").await, anns("back", "passengers").await);
    assert_eq!([&out["to"], &out["seat_changes"]], ["Stop 3", "Stop 1: 1/2"]);
    assert_eq!([&back["to"], &back["seat_changes"]], ["Stop 1", ""]);
    assert_eq!(anns("out", "orders").await["amount"], "700");
    assert_eq!(anns("back", "orders").await["amount"], "");

    let found = dev.run(&["find", &string(&both["reference"])]).ok();
    for part in ["out (Coast)", "back (Coast)", "from Stop 1: 1/2"] {
        assert!(found.contains(part), "{found}");
    }
}

#[test]
fn a_sale_without_orders_is_a_header_or_an_empty_array() {
    let dev = Dev::start();
    dev.create("teapot", &goods(1));
    let sheet = dev.run(&["export", "teapot"]).ok();
    assert!(
        sheet.starts_with("\u{feff}name,document,") && sheet.lines().count() == 1,
        "{sheet}"
    );
    assert_eq!(dev.run(&["export", "teapot", "--json"]).json(), json!([]));
}

/// An order book of one order a page, that fails after three pages or ends there.
fn order_book(fails: bool) -> Mock {
    Mock::start(
        move |request, _| match request.fields.get("cursor").map_or(0, |cursor| cursor.parse().unwrap()) {
            3 if fails => Reply::Json(500, json!({"detail": "broken"})),
            3 => page(json!([]), None),
            n => page(
                json!([{"id": n, "state": "held", "items": [{}]}]),
                Some(&(n + 1).to_string()),
            ),
        },
    )
}

#[test]
fn pages_join_into_one_file() {
    let book = order_book(false);
    assert_eq!(
        column(&rows(&book.run(&["export", "a", "--token", "t"]).ok()), "order"),
        ["0", "1", "2"]
    );
    assert_eq!(
        book.run(&["export", "a", "--token", "t", "--json"]).json()[2]["order"],
        2
    );
}

#[test]
fn pages_are_written_as_they_come_and_a_broken_export_is_not_valid_json() {
    let written = order_book(true)
        .run(&["export", "a", "--token", "t", "--json"])
        .fails(1, "broken");
    assert!(serde_json::from_str::<Value>(&written).is_err());
    assert_eq!(serde_json::from_str::<Vec<Value>>(&(written + "]")).unwrap().len(), 3);
}

#[test]
fn a_closed_pipe_ends_the_export_quietly() {
    let book = order_book(true);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let finished = Process(
        berth_at(&book.url, &["export", "a", "--token", "t"])
            .stdout(writer)
            .spawn()
            .unwrap(),
    )
    .finish();
    assert_eq!((finished.code, finished.err.as_str()), (Some(0), ""));
    assert_eq!(book.seen().len(), 2, "the sale and one page");
}

#[tokio::test]
async fn the_contact_comes_last_and_stays_text() {
    let dev = Dev::start();
    dev.create("teapot", &goods(1));
    let address = json!({"lines": ["朝阳区 1 号", "=A1"], "city": "Dresden", "postal_code": "01067", "country": "DE"});
    let contact = json!({"name": "@Ann", "email": "ann@example.com", "phone": "+49 351 1234", "address": address});
    let wish = json!({"contact": contact, "metadata": {"gift": "=1+1"}});
    let won = dev.win("teapot", "ann", &wish).await;
    dev.await_orders("teapot", 1).await;

    for (list, released) in [
        (
            "passengers",
            "name,document,class,carriage,seat,from,departs_at,to,arrives_at,state,ticket,amount,currency,reservation,order,buyer,",
        ),
        (
            "orders",
            "order,reservation,buyer,state,created_at,class,from,departs_at,to,arrives_at,quantity,amount,refunds,currency,",
        ),
    ] {
        let sheet = dev.run(&["export", "teapot", "--list", list]).ok();
        assert!(sheet.starts_with(&format!("\u{feff}{released}")), "{sheet}");
        let [row] = rows(&sheet).try_into().unwrap();
        assert_eq!(
            ["contact_name", "phone", "address", "postal_code", "metadata"].map(|name| &row[name]),
            [
                "'@Ann",
                "'+49 351 1234",
                "朝阳区 1 号\n'=A1",
                "'01067",
                r#"{"gift":"=1+1"}"#
            ]
        );
        assert_eq!(row["reference"].trim_start_matches('\''), won["reference"]);
    }
    let listed = dev.run(&["export", "teapot", "--json"]).json();
    assert_eq!(listed[0]["postal_code"], "01067");
    assert_eq!(listed[0]["metadata"], wish["metadata"]);
}
