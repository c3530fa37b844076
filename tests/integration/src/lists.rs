//! Paging, which must lose and repeat nothing however short the store's pages are.

use crate::shop::*;

#[tokio::test(start_paused = true)]
async fn every_list_gives_the_same_items_at_any_limit() {
    let mut definition = train(3, 40, 2, &json!({"limit_per_buyer": 0}));
    let first = json!({"id": "first", "carriages": [{"name": "A", "seats": 5}], "leg_fares": [1, 1]});
    definition["classes"].as_array_mut().unwrap().push(first);
    let shop = Shop::selling(definition).await;
    for number in 0..9 {
        shop.define(&format!("g{number}"), goods(1, NONE)).await;
        let won = shop.win("ann", json!({"class": "second", "quantity": 3})).await;
        shop.act(
            OPERATOR,
            &won,
            "payments",
            json!({"payment_id": format!("p{number}"), "amount": 1, "currency": "EUR"}),
        )
        .await;
    }

    for (who, target, count) in [
        ("", "/v1/sales?kind=", 10),
        ("", "/v1/sales?kind=goods", 9),
        ("", "/v1/sales/s/seats?class=", 125),
        ("", "/v1/sales/s/seats?class=first", 5),
        ("ann", "/v1/reservations?", 9),
        (OPERATOR, "/v1/admin/sales/s/orders?", 9),
        (OPERATOR, "/v1/admin/sales/s/seats?", 125),
        (OPERATOR, "/v1/admin/refunds?", 9),
    ] {
        shop.weather.calm();
        let whole = shop.list(who, &format!("{target}&limit=1000")).await;
        assert_eq!(whole.as_array().unwrap().len(), count, "{target}");
        shop.weather.set(Fault::ShortPage, 1.0);
        shop.weather.set(Fault::UnprocessedKeys, 1.0);
        let sorted = |list: &Value| {
            list.as_array()
                .unwrap()
                .iter()
                .map(Value::to_string)
                .collect::<std::collections::BTreeSet<_>>()
        };
        let paged = shop.list(who, &format!("{target}&limit=7")).await;
        assert_eq!(
            (paged.as_array().unwrap().len(), sorted(&paged)),
            (count, sorted(&whole)),
            "{target}"
        );
    }
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn bad_parameters_are_named() {
    let shop = Shop::selling(train(1, 4, 2, NONE)).await;
    for (target, field) in [
        ("/v1/sales?limit=0", "limit"),
        ("/v1/sales?limit=1001", "limit"),
        ("/v1/sales?limit=ten", "limit"),
        ("/v1/sales?limit=1&limit=2", "limit"),
        ("/v1/sales?cursor=%00", "cursor"),
        ("/v1/reservations?cursor=MDp4", "cursor"),
        ("/v1/sales/s/seats?cursor=OTk5Og", "cursor"),
        ("/v1/admin/sales/s/evidence?cursor=MDp4", "cursor"),
        ("/v1/sales/s/availability?form=1", "form"),
        ("/v1/sales/s/availability?from=9", "from"),
        ("/v1/journeys?from=a&to=b", "date"),
        ("/v1/journeys?from=a&to=b&date=2030-02-30", "date"),
    ] {
        assert_eq!(
            shop.ask(OPERATOR, &format!("GET {target}"), NONE).await.body["field"],
            field,
            "{target}"
        );
    }
}
