//! Journeys, stations, groups, chosen seats and real names.

use crate::shop::*;

/// Three days across two offsets.
fn transcontinental(start_day: u32, hour: u32) -> Value {
    let at = |day: u32, hour: u32, offset: &str| format!("2030-06-{:02}T{hour:02}:30:00{offset}", start_day + day);
    let stops = json!([
        {"name": "Montréal", "code": "MTL", "departs_at": at(0, hour, "-04:00")},
        {"name": "Flag Stop"},
        {"name": "Winnipeg", "code": "WNPG", "arrives_at": at(2, 20, "-05:00"), "departs_at": at(2, 21 + hour % 2, "-05:00")},
        {"name": "Set Down", "board": false, "arrives_at": at(3, 1, "-05:00")},
        {"name": "Jasper", "arrives_at": at(3, 6, "-06:00")},
    ]);
    train(1, 2, 4, &json!({"stops": stops}))
}

#[tokio::test(start_paused = true)]
async fn a_stop_on_the_third_day_is_found_by_its_local_date_on_the_same_runs_seats() {
    let shop = Shop::selling(transcontinental(4, 9)).await;
    shop.define("earlier", transcontinental(4, 8)).await;
    shop.define("next-day", transcontinental(5, 9)).await;
    shop.win("ann", json!({"from": "mtl", "to": "JASPER"})).await;

    let found = shop
        .list("", "/v1/journeys?from=wnpg&to=jasper&date=2030-06-06&limit=1")
        .await;
    assert_eq!(
        each(&found, "sale"),
        json!(["earlier", "s"]),
        "in order of departure, though it is the 7th in UTC"
    );
    assert_eq!(
        found[1]["from"],
        json!({"index": 2, "name": "Winnipeg", "code": "WNPG", "departs_at": "2030-06-06T22:30:00-05:00"})
    );
    assert_eq!(
        found[1]["classes"],
        json!([{"id": "second", "available": 1, "exact": true, "with_seat_change": false, "price": 1998, "offers": []}])
    );

    for (query, count) in [
        ("from=MONTREAL&to=flag%20stop&date=2030-06-04", 2),
        ("from=Flag+Stop&to=Set+Down&date=2030-06-05", 1),
        ("from=Jasper&to=Winnipeg&date=2030-06-07", 0),
        ("from=Set+Down&to=Jasper&date=2030-06-07", 0),
    ] {
        assert_eq!(
            shop.list("", &format!("/v1/journeys?{query}"))
                .await
                .as_array()
                .unwrap()
                .len(),
            count,
            "{query}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn stations_are_found_by_code_or_the_start_of_their_name() {
    let shop = Shop::selling(transcontinental(4, 9)).await;
    let mut again = transcontinental(5, 9);
    again["stops"][4]["code"] = "JSP".into();
    shop.define("again", again).await;
    for (query, names) in [
        ("montre", json!(["Montréal"])),
        ("wnpg", json!(["Winnipeg"])),
        ("jasper", json!(["Jasper", "Jasper"])),
        ("x", json!([])),
        (
            "",
            json!(["Flag Stop", "Jasper", "Jasper", "Montréal", "Set Down", "Winnipeg"]),
        ),
    ] {
        assert_eq!(
            each(&shop.list("", &format!("/v1/stations?limit=1&q={query}")).await, "name"),
            names,
            "{query}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn groups_and_preferences_look_beyond_the_first_block() {
    let shop = Shop::selling(train(4, 40, 1, &json!({"limit_per_buyer": 0}))).await;
    let take = async |carriage: &str, letter: char, rows: std::ops::RangeInclusive<u32>| {
        let seats: Vec<_> = rows
            .map(|row| json!({"carriage": carriage, "seat": format!("{row}{letter}")}))
            .collect();
        shop.win("ann", json!({"seats": seats})).await;
    };
    // Only carriage 3 keeps window seats: one in row 9, and one beside a free seat in row 10.
    for carriage in ["1", "2", "3", "4"] {
        take(carriage, 'A', 1..=10).await;
        take(carriage, 'D', 1..=if carriage == "3" { 8 } else { 10 }).await;
    }
    take("3", 'C', 9..=9).await;

    let seats = async |body| {
        let items = shop.win("bo", body).await["items"].clone();
        (each(&items, "carriage"), each(&items, "seat"))
    };
    assert_eq!(
        seats(json!({"quantity": 2})).await,
        (json!(["3", "3"]), json!(["10C", "10D"]))
    );
    assert_eq!(
        seats(json!({"preference": "window"})).await,
        (json!(["3"]), json!(["9D"]))
    );
    let (_, across_the_aisle) = seats(json!({"quantity": 2})).await;
    assert_eq!(text(&across_the_aisle[0]).replace('B', "C"), text(&across_the_aisle[1]));
}

#[tokio::test(start_paused = true)]
async fn chosen_seats_are_all_or_nothing_and_go_to_their_passengers_in_order() {
    let shop = Shop::selling(train(1, 4, 2, NONE)).await;
    let choose = |names: &[&str]| {
        json!(
            names
                .iter()
                .map(|seat| json!({"carriage": "1", "seat": seat}))
                .collect::<Vec<_>>()
        )
    };
    let passengers = json!([{"name": "Ann"}, {"name": "Bo"}]);
    let won = shop
        .win(
            "ann",
            json!({"to": 1, "seats": choose(&["1D", "1a"]), "passengers": passengers}),
        )
        .await;
    assert_eq!(
        (each(&won["items"], "seat"), each(&won["items"], "passenger")),
        (json!(["1D", "1A"]), passengers)
    );
    assert_eq!(
        shop.buy("cy", json!({"seats": choose(&["1B", "1D"])})).await.outcome(),
        "seat_taken"
    );
    assert_eq!(
        each(&shop.list("", "/v1/sales/s/seats").await, "available"),
        json!([false, true, true, false])
    );
    assert_eq!(
        each(&shop.list("", "/v1/sales/s/seats?from=1").await, "available"),
        json!([true; 4].to_vec())
    );
}

#[tokio::test(start_paused = true)]
async fn a_document_is_held_until_its_own_item_is_released_and_is_never_stored() {
    let shop = Shop::selling(train(1, 8, 2, &json!({"real_name": true}))).await;
    let riding = |documents: &[&str]| json!({"passengers": documents.iter().map(|document| json!({"name": "P", "document": document})).collect::<Vec<_>>()});
    assert_eq!(
        shop.buy("ann", json!({"passengers": [{"name": "P"}]})).await.body["field"],
        "passengers[0].document"
    );
    let won = shop.win("ann", riding(&["E1234567", "F7654321"])).await;
    assert_eq!(won["items"][0]["passenger"]["document"], "…4567");
    assert!(!json!(shop.cloud.scan()).to_string().contains("1234567"));
    assert_eq!(
        shop.buy("bo", riding(&["e 123 4567"])).await.outcome(),
        "passenger_conflict"
    );

    shop.pay(&won, "p").await;
    ok(shop.act("ann", &won, "refund", json!({"items": [0]})).await);
    assert_eq!(
        shop.buy("bo", riding(&["F7654321"])).await.outcome(),
        "passenger_conflict"
    );
    shop.win("bo", riding(&["E1234567"])).await;
}
